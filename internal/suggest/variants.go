package suggest

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

const (
	// maxCounter is the largest bare number that may be the count of a repeat.
	maxCounter = 20
	// maxVariants bounds the parts of paths that are made settings.
	maxVariants = 6
	// inName is the level of a file's name, however deep it lies. That of a folder is its depth.
	inName = math.MaxInt
)

// A word is a text in one level of the paths.
type word struct {
	level int
	text  string
}

func (f *file) wordAt(s span) word {
	if s.part == f.last() {
		return word{inName, f.text(s)}
	}
	return word{s.part, f.text(s)}
}

// variants makes a setting of the words that tell otherwise equal runs apart, so that they are not pooled as repeats.
// It takes one level of the paths at a time, from the outermost.
func (a *analysis) variants() (rules []rule) {
	for range maxVariants {
		telling := map[word]bool{}
		for _, group := range a.collisions() {
			markTelling(group, telling)
		}
		if len(telling) == 0 {
			break
		}
		level := lo.MinBy(lo.Keys(telling), func(x, y word) bool { return x.level < y.level }).level
		wanted := a.phrases(level, telling)
		if level != inName {
			if needed, left := a.factRules(named(wanted), false, ""); len(needed) > fewRules || left != nil {
				wanted = a.wholeFolders(wanted, level)
			}
		}
		for _, r := range wanted {
			r.file.consume(r.at)
		}
		rules = append(a.state(named(wanted), "tells equal runs apart"), rules...)
	}
	return rules
}

// named makes some readings those of a setting that none of their files has yet.
func named(wanted []reading) []reading {
	name := schema.SettingPrefix + "variant"
	for n := 2; slices.ContainsFunc(wanted, func(r reading) bool { return !r.file.lacks(name) }); n++ {
		name = schema.SettingPrefix + "variant_" + strconv.Itoa(n)
	}
	return lo.Map(wanted, func(r reading, _ int) reading { return reading{r.file, value{name, r.file.text(r.at)}, r.at, r.at} })
}

// phrases reads the first telling words in a level of each path. The folders beside one that has some get a value too.
func (a *analysis) phrases(level int, telling map[word]bool) []reading {
	read := func(f *file, _ int) (reading, bool) {
		var phrase span
		for _, s := range f.words() {
			switch w := f.wordAt(s); {
			case w.level != level || !telling[w]:
			case phrase == span{}:
				phrase = s
			case !fieldBreak.MatchString(f.unread[s.part][phrase.end:s.start]):
				phrase.end = s.end
			}
		}
		return reading{file: f, at: phrase}, phrase != span{}
	}
	inFolders := lo.Filter(a.results, func(f *file, _ int) bool { return level < f.last() })
	for _, siblings := range lo.PartitionBy(inFolders, func(f *file) string { return path.Join(f.parts[:level]...) }) {
		if len(lo.FilterMap(siblings, read)) > 0 {
			markTelling(siblings, telling)
		}
	}
	return lo.FilterMap(a.results, read)
}

// wholeFolders widens some readings to the whole names of all folders in their level. That takes one rule, but may set repeats apart.
func (a *analysis) wholeFolders(narrow []reading, level int) []reading {
	common := layout.CommonFolder(lo.Map(narrow, func(r reading, _ int) string { return r.file.id }))
	return lo.FilterMap(a.results, func(f *file, _ int) (reading, bool) {
		return reading{file: f, at: f.whole(min(level, f.last()))}, level < f.last() && layout.Within(f.id, common)
	})
}

// collisions returns the sets of files that hold runs of one setup and workload. A document's
// name says nothing of the rows of its tables.
func (a *analysis) collisions() [][]*file {
	byKey := map[string][]*file{}
	for _, f := range a.results {
		for _, r := range f.runs {
			if f.isProse() && r.Model.From == schema.FromFile || r.DuplicateOf != "" || r.Status == schema.Failed {
				continue
			}
			var key strings.Builder
			for _, fd := range r.Fields() {
				if fd.Kind != schema.KindDate {
					key.WriteString(fd.Name + blank + fd.Key(r) + blank)
				}
			}
			byKey[key.String()] = append(byKey[key.String()], f)
		}
	}
	return lo.FilterMap(lo.Values(byKey), func(files []*file, _ int) ([]*file, bool) {
		files = slices.Compact(files)
		return files, len(files) > 1
	})
}

var (
	pathWord = regexp.MustCompile(`[^-_=,. ()\x00]+(?:\.\d+)*`)
	// fieldBreak matches what ends a field of a name: two underscores, or something that was read.
	fieldBreak = regexp.MustCompile(`__|\x00`)
	wordsIn    = names.Memo(func(text string) [][]int { return pathWord.FindAllStringIndex(text, -1) })
)

// words returns the unread words of a path, without the marks of repeats and the numbers that the file states.
func (f *file) words() (words []span) {
	for part, text := range f.unread {
		for _, at := range names.Repeats.Find(text) {
			f.consume(span{part, at[0], at[1]})
		}
		for _, at := range wordsIn(f.unread[part]) {
			s := span{part, at[0], at[1]}
			states := func(fd schema.Field) bool { return fd.Text(f.runs[0]) == f.text(s) }
			if !grid.IsNumber(f.text(s)) || !slices.ContainsFunc(schema.WorkloadFields(), states) {
				words = append(words, s)
			}
		}
	}
	return words
}

// markTelling marks the words that not all files of a group have.
func markTelling(group []*file, telling map[word]bool) {
	var all []word
	holders := map[string]int{}
	for _, f := range group {
		own := lo.Map(f.words(), func(s span, _ int) word { return f.wordAt(s) })
		all = append(all, own...)
		for _, w := range lo.UniqBy(own, func(w word) string { return w.text }) {
			holders[w.text]++
		}
	}
	all = slices.DeleteFunc(lo.Uniq(all), func(w word) bool { return holders[w.text] == len(group) })
	// Small numbers in a row count repeats. Others, such as 4, 8 and 16, are a setting's values.
	counters := map[word]int{}
	for _, w := range all {
		if n, err := strconv.Atoi(w.text); err == nil && n <= maxCounter {
			counters[w] = n
		}
	}
	counts := lo.UniqValues(counters)
	for _, w := range all {
		if !lo.HasKey(counters, w) || slices.Max(counts)-slices.Min(counts) >= len(counts) {
			telling[w] = true
		}
	}
}
