package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

func isReadme(file string) bool { return strings.HasPrefix(strings.ToLower(path.Base(file)), "readme") }

// samples lets a data file's run supersede a README's sample output of the same test.
func samples(rep *report, drafts []*format.Draft) {
	pasted := func(d *format.Draft) bool { return d.Source.Format != "table" && isReadme(d.Source.File) }
	if !slices.ContainsFunc(drafts, pasted) {
		return
	}
	type test struct {
		format, model string
		load          schema.Load
	}
	testOf := func(d *format.Draft) test { return test{d.Source.Format, d.Model.Key(), d.Workload.Load()} }
	isData := func(d *format.Draft, _ int) bool {
		return d.Counts() && !isReadme(d.Source.File) && d.Model.Value != ""
	}
	data := lo.GroupBy(lo.Filter(drafts, isData), testOf)
	for _, d := range drafts {
		if !pasted(d) || !d.Counts() {
			continue
		}
		alike := data[testOf(d)]
		if i := slices.IndexFunc(alike, func(other *format.Draft) bool { return holdsTest(other.Run, d.Run) }); i >= 0 {
			d.SupersededBy = alike[i].ID
			f := rep.add(d.Run, schema.RuleDuplicate, schema.Note,
				"is sample output of a test that a data file holds, so "+alike[i].ID+" counts in its place",
				"Nothing. To count it as a repeat, save it in a file of its own.")
			f.Related = []string{alike[i].ID}
		}
	}
}

// holdsTest reports whether a run has all that a sample states of its setup and workload.
func holdsTest(run, sample *schema.Run) bool {
	return !slices.ContainsFunc(sample.Fields(), func(f schema.Field) bool {
		switch {
		case f.Kind == schema.KindDate || f.Key(sample) == "" || f.Key(sample) == f.Key(run):
			return false
		case schema.IsLength(f.Name) && run.Workload.AskedOutput > 0:
			return run.Workload.AskedInput != sample.Workload.AskedInput || run.Workload.AskedOutput != sample.Workload.AskedOutput
		}
		return true
	})
}
