package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxArmColumns bounds the arms or conditions that stand side by side.
const maxArmColumns = 10

type studyView struct {
	Title, Counts, Answer ui.HTML
	Headline              *headline

	Notes, Results, Sweeps, Curves, Factors, Facts ui.Block
	Failures, Claims, Caveats, Details, Runs       ui.Block
}

func (studyView) Template() string { return "study" }

func (p *page) study(s *schema.Study) {
	p.heading = studyTitle(s)
	d := newDesign(s)
	answer := p.sentence(show.Study(d.Study))
	v := studyView{Title: ui.Text(p.heading), Answer: answer, Notes: p.ownNotes("study", s.ID)}
	v.Counts = ui.Join(" · ", p.subjectsOf(heads(d.started()), byModel), p.subjectsOf(heads(d.started()), byMachine), ui.Count(len(d.Arms), "arm"), ui.Count(len(s.Runs), "run"))
	v.Runs = p.runTable("Runs", s.Runs, 100)
	v.Results = p.studyResults(d)
	v.Headline, v.Claims = p.claims(s)
	v.Factors = p.factors(d)
	v.Facts, v.Sweeps, v.Curves = p.armFacts(d), p.sweeps(d), p.curves(s.Runs, compare.WorkloadAxes(), d.Lead.Metric, s.Baseline)
	v.Failures = p.failures(s.Runs, byModel)
	v.Details = p.details(s.Details, "")
	caveats := slices.Clone(s.Notes)
	for _, file := range lo.UniqMap(s.Runs, func(r *schema.Run, _ int) string { return r.Source.File }) {
		if f := p.files[file]; f != nil {
			caveats = append(caveats, f.Notes...)
		}
	}
	v.Caveats = p.caveats(lo.Uniq(caveats))
	p.render(answer, v)
}

func (p *page) subjectsOf(runs []*schema.Run, s side) ui.HTML {
	links := lo.Map(lo.UniqBy(runs, s.name), func(r *schema.Run, _ int) ui.HTML { return p.sideLink(s, r) })
	return p.shortList(s.title+"s", links, 5)
}
