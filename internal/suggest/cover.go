package suggest

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/schema"
)

// A reading is a value that a rule should give a file.
type reading struct {
	file *file
	value
	// at is the word of the path that says so, and is empty if none does. The value's own text
	// stands in it at capture, unless that is empty.
	at, capture span
}

// A candidate is a pattern, and the value that its rule states, if any.
type candidate struct {
	pattern string
	states  value
}

// maxRules bounds the rules for one field, as paths that need more have no pattern that a person could
// check. The minor fields are worth only fewRules.
const maxRules, fewRules = 24, 3

var minorFields = []string{schema.FieldEngineVersion, schema.FieldDate}

// A search is for few patterns that give some files their readings.
type search struct {
	// files are all that a pattern might fit, and wanted has the readings that they may get.
	files  []*file
	wanted map[*file][]reading
	// candidates lists what could give a reading, best first. Harms judges any value that is not wanted.
	candidates func(reading) []candidate
	harms      func(f *file, v value, captured bool) bool
}

// try returns the readings that a candidate gives, or nil if it does harm or is too long for a pattern.
func (s search) try(c candidate) (met []reading) {
	p, err := pathmatch.Compile(c.pattern)
	if err != nil {
		return nil
	}
	for _, f := range s.files {
		texts, ok := p.Match(f.id)
		if !ok || !layout.Reaches(c.pattern, f.id) {
			continue
		}
		values := []value{c.states}
		if texts != nil {
			values = lo.ZipBy2(p.Names, texts, func(field, text string) value { return value{field, text} })
		}
		for _, v := range values {
			if r, ok := lo.Find(s.wanted[f], func(r reading) bool { return r.field == v.field && r.normalised() == v.normalised() }); ok {
				met = append(met, r)
			} else if s.harms(f, v, texts != nil) {
				return nil
			}
		}
	}
	return met
}

// cover returns few rules that meet the needs, and the fields that it leaves out as they would take too many. For each
// open need it takes the first candidate that meets most.
func (s search) cover(needs []reading) (chosen []rule, left []string) {
	open, tried, count := lo.Keyify(needs), map[candidate][]reading{}, map[string]int{}
	for _, need := range needs {
		if !lo.HasKey(open, need) {
			continue
		}
		if count[need.field]++; count[need.field] > maxRules || count[need.field] > fewRules && slices.Contains(minorFields, need.field) {
			chosen, left = s.cover(lo.Filter(needs, func(r reading, _ int) bool { return r.field != need.field }))
			return chosen, append(left, need.field)
		}
		best, most := candidate{}, 0
		for _, c := range s.candidates(need) {
			if most < len(open) && !lo.HasKey(tried, c) {
				tried[c] = s.try(c)
			}
			gain := lo.CountBy(tried[c], func(r reading) bool { return lo.HasKey(open, r) })
			if gain > most && slices.Contains(tried[c], need) {
				best, most = c, gain
			}
		}
		for _, r := range tried[best] {
			delete(open, r)
		}
		if most > 0 { // Not even a file's own path fits it if that is too long for a pattern.
			chosen = append(chosen, rule{match: []string{best.pattern}, states: []value{best.states}, gives: tried[best]})
		}
	}
	return chosen, nil
}

// factRules covers the readings that change their files, with rules that change no other. Unless override is set, they only fill gaps.
func (a *analysis) factRules(wanted []reading, override bool, ground string) (rules []rule, left []string) {
	changes := (*file).takes
	if override {
		changes = (*file).differs
	}
	byFile := lo.GroupBy(wanted, func(r reading) *file { return r.file })
	spellings := lo.CountValuesBy(lo.UniqBy(wanted, func(r reading) value { return r.value }), func(r reading) string { return r.field })
	candidates := func(r reading) []candidate {
		// A field with one value is stated, so that its pattern keeps the word that it rests on.
		capturable := func(o reading, _ int) bool { return o.capture != span{} && spellings[o.field] > 1 }
		return a.candidates(r, lo.Filter(byFile[r.file], capturable))
	}
	harms := func(f *file, v value, captured bool) bool { return changes(f, v) || captured && f.contradicts(v) }
	needs := lo.Filter(wanted, func(r reading, _ int) bool { return changes(r.file, r.value) })
	chosen, left := search{a.results, byFile, candidates, harms}.cover(needs)
	for _, same := range lo.PartitionBy(chosen, func(r rule) string { return r.match[0] }) {
		r := rule{match: same[0].match, weak: !override, ground: ground}
		for _, c := range same {
			r.states, r.gives = lo.Compact(append(r.states, c.states...)), append(r.gives, c.gives...)
		}
		rules = append(rules, r)
	}
	return rules, left
}

// ruleFor gives a rule few patterns that fit some files, and of the others only those that it may. Without any, it returns none.
func (a *analysis) ruleFor(r rule, files []*file, mayFit func(*file) bool) []rule {
	r.gives = lo.Map(files, func(f *file, _ int) reading { return reading{file: f} })
	candidates := func(need reading) []candidate {
		patterns := pathmatch.Fitting(need.file.id)
		slices.SortStableFunc(patterns, func(x, y string) int { return max(len(x), lineWidth/2) - max(len(y), lineWidth/2) })
		return lo.FilterMap(patterns, func(pattern string, _ int) (candidate, bool) {
			return candidate{pattern: pattern}, !strings.HasSuffix(pattern, "**") // That would also fit the scripts that come later.
		})
	}
	harms := func(f *file, _ value, _ bool) bool { return !mayFit(f) }
	chosen, _ := search{a.files, lo.GroupBy(r.gives, func(r reading) *file { return r.file }), candidates, harms}.cover(r.gives)
	if r.match = lo.Map(chosen, func(c rule, _ int) string { return c.match[0] }); len(chosen) == 0 {
		a.ask(Question{Text: "These files are alike, but their paths have no pattern. Can they go into one folder?", Samples: ids(files)})
		return nil
	}
	return []rule{r}
}
