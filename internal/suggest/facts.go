package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// askForFact asks for a fact that some files lack. The answer goes before the fact's text. As it applies to all that
// a pattern fits, files that mention different values of the fact are asked about apart, and rows that do are left to the owner.
func (a *analysis) askForFact(text string, fact value, files []*file) {
	open := lo.Filter(files, func(f *file, _ int) bool {
		return f.lacks(fact.field) && slices.ContainsFunc(f.runs, (*schema.Run).Counts)
	})
	mentioned := lo.SliceToMap(open, func(f *file) (*file, []string) { return f, a.mentions(f, fact.field) })
	mixed, alike := lo.FilterReject(open, func(f *file, _ int) bool { return len(mentioned[f]) > 1 })
	if len(mixed) > 0 {
		const format = "The rows of %s may differ in their %s, so no one answer fits. State it in a column, or with `where` or `under`."
		advice := fmt.Sprintf(format, examples(ids(mixed)), strings.ToLower(field(fact.field).Label))
		a.ask(Question{Text: advice, Samples: differences(runsIn(mixed)), weight: len(runsIn(mixed))})
	}
	for _, group := range lo.PartitionBy(alike, func(f *file) string { return mentioned[f][0] }) {
		a.askAboutGroup(text, fact, group)
	}
}

// mentions returns what the runs of a file hint at of a field, in their names, their path and their headings. Equal hints count once.
func (a *analysis) mentions(f *file, name string) []string {
	var document []byte
	if f.isDocument() {
		document = a.sample(f.path, f.encoding)
	}
	outline := grid.NewOutline(document)
	return lo.Uniq(lo.Map(f.runs, func(r *schema.Run, _ int) string {
		headings := lo.FilterMap(outline.Above(r.Source.Line), func(t grid.Title, _ int) (string, bool) { return t.Text, !t.Sentence })
		return strings.Join(names.Mentions(name, slices.Concat(namesOf(r), f.parts, headings)), " ")
	}))
}

// askAboutGroup asks for a fact of the most files that one pattern fits. The others are asked about once that is answered.
func (a *analysis) askAboutGroup(text string, fact value, files []*file) {
	wanted := lo.Map(files, func(f *file, _ int) reading { return reading{file: f, value: value{fact.field, blank}} })
	rules, _ := a.factRules(wanted, false, answered)
	if len(rules) == 0 {
		return
	}
	best := slices.MaxFunc(rules, func(x, y rule) int { return runsOf(x.gives) - runsOf(y.gives) })
	files = lo.Map(best.gives, func(r reading, _ int) *file { return r.file })
	q := Question{Text: "About the results in " + best.match[0] + ": " + text, weight: runsOf(best.gives)}
	q.Samples = lo.CoalesceSliceOrEmpty(differences(runsIn(files)), ids(files))
	if field(fact.field).Kind == schema.KindWorkload {
		q.weight /= 4 // Tables often have no one length.
	}
	q.record = func(answer string) edit {
		return addAnswered(rule{match: best.match, weak: true, states: []value{{fact.field, answer + fact.text}}})
	}
	a.ask(q)
}

func runsIn(files []*file) []*schema.Run {
	return lo.FlatMap(files, func(f *file, _ int) []*schema.Run { return f.runs })
}

func runsOf(list []reading) int {
	return lo.SumBy(list, func(r reading) int { return len(r.file.runs) })
}

// namesOf returns the words that a run has for its setup, as its file spells them.
func namesOf(r *schema.Run) []string {
	facts := lo.Map(schema.SetupFields(), func(fd schema.Field, _ int) string { return cmp.Or(fd.Fact(r).Spelling, fd.Fact(r).Value) })
	settings := lo.Map(r.Settings, func(s schema.Setting, _ int) string { return s.Value })
	return slices.DeleteFunc(slices.Concat(facts, settings, []string{r.Label}), func(t string) bool { return t == "" || grid.IsNumber(t) })
}

// differences returns the names that only some of the runs have. They show the owner whether one answer fits all.
func differences(runs []*schema.Run) []string {
	all := lo.FlatMap(runs, func(r *schema.Run, _ int) []string { return lo.UniqBy(namesOf(r), letters) })
	holders := lo.CountValuesBy(all, letters)
	return lo.Filter(lo.UniqBy(all, letters), func(name string, _ int) bool { return holders[letters(name)] < len(runs) })
}
