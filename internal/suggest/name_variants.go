package suggest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

const (
	expertParallel = schema.SettingPrefix + "expert_parallel"
	// maxPhrases bounds the values of a setting from file names. More are names of single runs.
	maxPhrases = 8
)

var (
	nameWord  = regexp.MustCompile(`[^-_=,. ]+(\.\d[^-_=,. ]*)*`)
	nameField = regexp.MustCompile(`[^_ ]+(_[^_ ]+)*`)
)

// nameVariants reads as a setting the words of file names that tell equal runs apart.
func (a *analysis) nameVariants(groups [][]*file) {
	worded := a.wordedNames()
	phrases, tests := tellingPhrases(groups, worded)
	if len(tests) <= maxPhrases && a.nameTests(worded, tests) {
		return // The next round sees which runs are still equal.
	}
	crowded := map[string]bool{}
	if len(phrases) > maxPhrases {
		// One folder with many names does not keep the settings of the others from being read.
		byFolder := lo.GroupBy(lo.FlatMap(groups, func(group []*file, _ int) [][]*file { return lo.PartitionBy(group, (*file).folder) }),
			func(files []*file) string { return files[0].folder() })
		var few, many []string
		for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
			own, _ := tellingPhrases(byFolder[folder], worded)
			if crowded[folder] = len(lo.Union(few, own)) > maxPhrases; crowded[folder] {
				many = append(many, own...)
			} else {
				few = lo.Union(few, own)
			}
		}
		a.ask("Equal runs differ by these words of their files' names. If they are settings, capture them with {settings.NAME}:", examples(many))
		if phrases = few; len(few) == 0 {
			return
		}
	}
	spans := map[*file]span{}
	files := lo.Filter(a.files, func(f *file, _ int) (ok bool) {
		spans[f], ok = f.longestPhrase(worded[f].spans, phrases)
		return ok && !crowded[f.folder()]
	})
	parallel, others := lo.FilterReject(files, func(f *file, _ int) bool { return strings.EqualFold(f.text(spans[f]), "ep") })
	name := neutralName(others)
	if len(parallel) > 0 {
		a.withoutExpertParallel(parallel)
		a.adopt(lo.Map(parallel, func(f *file, _ int) reading { return f.constant(spans[f], value{expertParallel, "on"}) }))
	}
	a.adopt(lo.Map(others, func(f *file, _ int) reading {
		if len(phrases) == 1 {
			return f.constant(spans[f], value{name, f.text(spans[f])})
		}
		return f.captured(spans[f], name)
	}), tellsApart)
	for _, f := range files {
		f.consume(spans[f])
	}
}

// words returns the unread words of a file's name, or its fields if double underscores
// part them. Counters and hashes are left out.
func (f *file) words() (words []span) {
	last := len(f.parts) - 1
	for _, at := range lo.Ternary(strings.Contains(f.name(), "__"), nameField, nameWord).FindAllStringIndex(f.unread[last], -1) {
		if s := (span{last, at[0], at[1]}); fold(f.text(s)) != "" && !repeatMark.MatchString(f.text(s)) {
			words = append(words, s)
		}
	}
	return words
}

// A wordedName is a file's name as words.
type wordedName struct {
	spans []span
	texts []string
	// sweep marks the files of a folder whose names differ only in numbers, and whose workloads differ.
	sweep bool
}

func (a *analysis) wordedNames() map[*file]wordedName {
	all := lo.SliceToMap(a.files, func(f *file) (*file, wordedName) {
		spans := f.words()
		return f, wordedName{spans: spans, texts: lo.Map(spans, func(s span, _ int) string { return f.text(s) })}
	})
	for _, alike := range lo.GroupBy(a.files, func(f *file) string { return path.Dir(f.id) + "/" + strings.Join(all[f].texts, " ") }) {
		sweep := len(lo.KeyBy(alike, func(f *file) compare.Workload { return compare.WorkloadOf(f.runs[0]) })) > 1
		for _, f := range alike {
			all[f] = wordedName{all[f].spans, all[f].texts, sweep}
		}
	}
	return all
}

// tellingPhrases returns what is left of the names of equal runs in one folder,
// without the words at either end that they all have. Where a sweep passes through the
// load of a test with a wholly different name, that name is one of tests, not of variants.
func tellingPhrases(groups [][]*file, worded map[*file]wordedName) (variants, tests []string) {
	for _, group := range groups {
		for _, files := range lo.PartitionBy(group, (*file).folder) {
			shared := lo.Intersect(lo.Map(files, func(f *file, _ int) []string { return worded[f].texts })...)
			unrelated := len(shared) == 0 && lo.EveryBy(files, func(f *file) bool { return f.unread[len(f.parts)-1] == stem(f.name()) })
			sweeps, single := lo.FilterReject(files, func(f *file, _ int) bool { return worded[f].sweep })
			phrase := func(f *file, _ int) (string, bool) {
				own := lo.Reject(worded[f].spans, func(s span, _ int) bool { return slices.Contains(shared, f.text(s)) })
				return f.name()[lo.FirstOrEmpty(own).start:lo.LastOrEmpty(own).end], len(own) > 0
			}
			if names := lo.FilterMap(single, phrase); unrelated && len(sweeps) > 0 && len(names) > 0 {
				tests = append(tests, names...)
			} else {
				variants = append(variants, lo.FilterMap(files, phrase)...)
			}
		}
	}
	return lo.Uniq(variants), lo.Uniq(tests)
}

// longestPhrase finds the longest of some phrases among the words of a file's name.
func (f *file) longestPhrase(words []span, phrases []string) (best span, ok bool) {
	for i, first := range words {
		for _, last := range words[i:] {
			if s := (span{first.part, first.start, last.end}); s.end-s.start > best.end-best.start && slices.Contains(phrases, f.text(s)) {
				best, ok = s, true
			}
		}
	}
	return best, ok
}

// nameTests makes the names of tests those of their workloads, and reports whether there were any.
func (a *analysis) nameTests(worded map[*file]wordedName, tests []string) bool {
	readings := lo.FilterMap(a.files, func(f *file, _ int) (reading, bool) {
		s, ok := f.longestPhrase(worded[f].spans, tests)
		return f.constant(s, value{schema.FieldSuite, f.text(s)}), ok && f.lacks(schema.FieldSuite)
	})
	return len(readings) > 0 && a.adoptUpTo(fewRules, readings, "keeps this test apart from a sweep with the same load")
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
	a.adoptUpTo(fewRules, readings, "the rule for ep overrules this")
}
