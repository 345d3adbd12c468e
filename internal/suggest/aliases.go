package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

var digitRuns = regexp.MustCompile(`\d+`)

// similarNames merges names that differ only in case or punctuation. Their numbers
// must be the same, so that 1.5B stays apart from 15B.
func (a *analysis) similarNames() {
	for _, fd := range schema.SetupFields() {
		if fd.Name == schema.FieldEngineVersion {
			continue
		}
		var all []string
		for _, f := range a.files {
			for _, r := range f.runs {
				if fact := fd.Fact(r); fact.Value != "" && !fact.Generic {
					all = append(all, fact.Value)
				}
			}
		}
		counts := lo.CountValues(all)
		for _, group := range lo.PartitionBy(lo.Uniq(all), func(name string) string {
			return fold(strings.ReplaceAll(name, "+", "plus")) + " " + strings.Join(digitRuns.FindAllString(name, -1), " ")
		}) {
			// A served name is mostly in lower case, so a name with capitals is the model's own.
			lower := func(name string) int { return lo.Ternary(name == strings.ToLower(name), 1, 0) }
			best := slices.MinFunc(group, func(x, y string) int { return cmp.Or(lower(x)-lower(y), counts[y]-counts[x], cmp.Compare(x, y)) })
			for _, name := range group {
				a.alias(fd.Name, name, best, "spellings of one name")
			}
		}
	}
}

// alias proposes that one spelling of a field becomes another.
func (a *analysis) alias(field, from, to, evidence string) {
	if from != to && !slices.ContainsFunc(a.aliases, func(o alias) bool { return o.field == field && o.from == from }) {
		a.aliases = append(a.aliases, alias{field, from, to, evidence})
	}
}
