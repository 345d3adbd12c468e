package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/schema"
)

const (
	tellsApart     = "this tells otherwise equal runs apart; rename the setting to what it is"
	expertParallel = schema.SettingPrefix + "expert_parallel"
	// maxTags bounds the words that get a rule each. More are names of single runs.
	maxTags = 8
)

var (
	// repeatMark matches what only numbers the repeats of a test: a count, a time or a hash.
	repeatMark = regexp.MustCompile(`(?i)^((run|rep|repeat|trial|try|take|iter|round|r)?[-_ ]?\d[\d._:TZ-]*|run|copy|again|retry|rerun|[a-z]|[0-9a-f]*\d[0-9a-f]{5,}|[0-9a-f]{5,}\d[0-9a-f]*)$`)
	nameWord   = regexp.MustCompile(`[^-_=, ]+`)
	nameField  = regexp.MustCompile(`[^_ ]+(_[^_ ]+)*`)
)

// collisions returns the sets of files that hold runs of one setup and workload.
func (a *analysis) collisions() [][]*file {
	var keys []string
	groups := map[string][]*file{}
	for _, f := range a.files {
		for _, r := range f.runs {
			if r.DuplicateOf != "" || r.Status == schema.Failed {
				continue
			}
			var key strings.Builder
			for _, fd := range r.Fields() {
				if fd.Kind != schema.KindDate {
					key.WriteString(fd.Name + "\x00" + fd.Key(r) + "\x00")
				}
			}
			if group := groups[key.String()]; len(group) == 0 || group[len(group)-1] != f {
				if groups[key.String()] = append(group, f); len(group) == 1 {
					keys = append(keys, key.String())
				}
			}
		}
	}
	return lo.Map(keys, func(key string, _ int) []*file { return groups[key] })
}

// variants proposes settings for the folders and words that tell equal runs apart.
func (a *analysis) variants() {
	const rounds = 6 // One setting may leave runs that a second tells apart.
	for i, before := 0, -1; i < rounds && before < len(a.Rules); i++ {
		before = len(a.Rules)
		a.folderVariants()
		a.wordVariants()
	}
}

// neutralName returns a setting that none of the files has yet.
func neutralName(files []*file) string {
	for n := 1; ; n++ {
		name := schema.SettingPrefix + "variant" + lo.Ternary(n > 1, "_"+strconv.Itoa(n), "")
		if !slices.ContainsFunc(files, func(f *file) bool { return len(f.values(name)) > 0 }) {
			return name
		}
	}
}

// differingFolder returns the outermost folder in which two paths of one depth
// differ by more than a date or a count, or -1.
func differingFolder(f, g *file) int {
	if len(f.parts) != len(g.parts) {
		return -1
	}
	telling := func(part string) bool {
		part = strings.Trim(part, separators)
		return part != "" && !repeatMark.MatchString(part) && dated.find(part) == nil
	}
	for i := range len(f.parts) - 1 {
		if f.parts[i] != g.parts[i] {
			return lo.Ternary(f.unread[i] != g.unread[i] && (telling(f.unread[i]) || telling(g.unread[i])), i, -1)
		}
	}
	return -1
}

func (a *analysis) folderVariants() {
	siblings := map[string][]string{} // The folders that differ, by their parent.
	for _, group := range a.collisions() {
		for _, g := range group[1:] {
			if i := differingFolder(group[0], g); i >= 0 {
				parent := strings.Join(g.parts[:i], "/")
				siblings[parent] = lo.Uniq(append(siblings[parent], group[0].parts[i], g.parts[i]))
			}
		}
	}
	var readings []reading
	for _, f := range a.files {
		for i, part := range f.parts[:len(f.parts)-1] {
			folders := siblings[strings.Join(f.parts[:i], "/")]
			if !slices.Contains(folders, part) {
				continue
			}
			// The folder's value is what is unread of it, less the words that all share.
			s := span{i, max(sharedPrefix(folders), len(part)-len(strings.TrimLeft(f.unread[i], separators))), len(part)}
			if s.start < s.end {
				readings = append(readings, reading{f, i, []value{{text: f.text(s)}}, []string{part[:s.start]}})
			}
			break
		}
	}
	name := neutralName(lo.Map(readings, func(r reading, _ int) *file { return r.file }))
	for i, r := range readings {
		r.values[0].field = name
		readings[i].shapes = []string{pathmatch.Escape(r.shapes[0]) + "{" + name + "}", pathmatch.Escape(r.file.parts[r.part])}
	}
	a.adopt(readings, tellsApart)
}

// sharedPrefix returns the length of the whole words that all texts start with.
func sharedPrefix(texts []string) (length int) {
	for i := range len(texts[0]) {
		if slices.ContainsFunc(texts, func(text string) bool { return !strings.HasPrefix(text, texts[0][:i+1]) }) {
			break
		}
		if strings.ContainsRune("-_ ", rune(texts[0][i])) {
			length = i + 1
		}
	}
	return length
}

// tags returns the unread words of a file's name, or its fields if double underscores part them.
func (f *file) tags() map[string]span {
	last, tags := len(f.parts)-1, map[string]span{}
	for _, at := range lo.Ternary(strings.Contains(f.name(), "__"), nameField, nameWord).FindAllStringIndex(f.unread[last], -1) {
		if s := (span{last, at[0], at[1]}); fold(f.text(s)) != "" && !repeatMark.MatchString(f.text(s)) {
			tags[f.text(s)] = s
		}
	}
	return tags
}

// tellingTags counts, for each word, the sets of equal runs in one folder that it divides.
func (a *analysis) tellingTags(tags map[*file]map[string]span) map[string]int {
	telling := map[string]int{}
	for _, group := range a.collisions() {
		for _, files := range lo.GroupBy(group, func(f *file) string { return strings.TrimSuffix(f.id, f.name()) }) {
			for _, f := range files[1:] {
				// Names that differ by more than a word each are those of two tests,
				// which one word is enough to tell apart.
				own, other := lo.Difference(lo.Keys(tags[f]), lo.Keys(tags[files[0]]))
				if len(own) <= 1 && len(other) <= 1 {
					for _, tag := range append(own, other...) {
						telling[tag]++
					}
				} else {
					telling[slices.Min(lo.Ternary(len(own) > 0, own, other))]++
				}
			}
		}
	}
	return telling
}

func (a *analysis) wordVariants() {
	tags := lo.SliceToMap(a.files, func(f *file) (*file, map[string]span) { return f, f.tags() })
	telling := a.tellingTags(tags)
	order := lo.Keys(telling)
	slices.SortFunc(order, func(x, y string) int { return cmp.Or(telling[y]-telling[x], cmp.Compare(x, y)) })
	if len(order) > maxTags {
		a.ask("Runs of one setup differ by these words of their files' names: %s. If they are settings, capture them with {settings.NAME}.", examples(order))
		return
	}
	for _, tag := range order {
		files := lo.Filter(a.files, func(f *file, _ int) bool { return lo.HasKey(tags[f], tag) })
		v, why := value{neutralName(files), tag}, tellsApart
		if strings.EqualFold(tag, "ep") {
			v, why = value{expertParallel, "on"}, "ep tells otherwise equal runs apart"
			a.withoutExpertParallel(files)
		}
		a.adopt(lo.Map(files, func(f *file, _ int) reading { return f.constant(tags[f][tag], v) }), why)
	}
}

// withoutExpertParallel turns the setting off for the engine whose files have "ep" in
// their names, so that its effect can be seen. The rule for those files follows.
func (a *analysis) withoutExpertParallel(with []*file) {
	var readings []reading
	for _, f := range a.files {
		if at := engineWord.find(f.name()); at != nil && f.lacks(expertParallel) && f.runs[0].Engine.Value == with[0].runs[0].Engine.Value {
			readings = append(readings, f.constant(span{len(f.parts) - 1, at[2], at[3]}, value{expertParallel, "off"}))
		}
	}
	a.adoptIfFew(readings, "the same engine, unless the name has ep")
}
