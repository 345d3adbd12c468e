package pages

import (
	"net/url"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// subjectView is the page of a machine or of a model.
type subjectView struct {
	Kind, Name, Counts, Studies ui.HTML
	// Unknown marks the page of the runs that name no machine, or no model.
	Unknown bool
	// Brief has the first values of a machine's specification.
	Brief    []ui.HTML
	Sections []section
	Notes    ui.Block
}

func (subjectView) Template() string { return "subject" }

func (p *page) machine(s *subject) {
	p.heading = s.label
	spec := lo.Map(p.specs[s.name], func(d schema.Detail, _ int) ui.Term { return ui.Term{Name: ui.Name(d.Name), Value: ui.Text(d.Value)} })
	brief := lo.Map(first(p.specs[s.name], 3), func(d schema.Detail, _ int) ui.HTML { return ui.Name(d.Value) })
	p.subject(subjectView{Brief: brief}, s, byMachine, views.ForMachine(s.results), section{"spec", "Specification", ui.Terms(spec)})
}

func (p *page) model(s *subject) {
	p.heading = s.label
	p.subject(subjectView{}, s, byModel, views.ForModel(s.results), section{"quants", "Quants", p.quants(s.results)})
}

// subject renders what the pages of machines and models share: own is the kind of
// the subject, and extra is the section that only that kind has.
func (p *page) subject(v subjectView, s *subject, own *side, questions []views.View, extra section) {
	other := otherSide[own]
	v.Notes, v.Counts = p.ownNotes(own.Name, s.name), counts(lo.CoalesceSliceOrEmpty(withoutCopies(s.runs), s.runs), other)
	v.Kind, v.Name, v.Studies, v.Unknown = ui.Text(own.Label), ui.Text(s.label), p.studyLinks(s.runs), s.name == ""
	sections, verdict, _ := p.questions(questions)
	load, curves := p.curves(s.results, curveOptions{side: other})
	explore := explorePath + "?" + url.Values{own.Name: {layout.Slug(s.name)}, "status": {"all"}}.Encode()
	runs := ui.Stack(ui.Note(ui.F("**Not like for like:** rows can differ in workload and status. %s.", p.link(explore, "Filter them in Explore"))),
		p.runTable("All runs", s.runs, 30, other))
	v.Sections = filled(append(sections, []section{
		{"load", "Under load", load}, {"curves", "Curves", curves}, {"failures", "What failed or did not fit", p.failures(s.runs, other)},
		extra, {"history", "History", p.histories(s.runs, other)}, {"runs", "All runs", runs},
	}...))
	p.render(verdict, v)
}

func counts(runs []*schema.Run, other *side) ui.HTML {
	parts := []ui.HTML{ui.Count(len(runs), "run")}
	if n := lo.CountBy(runs, (*schema.Run).Counts); n < len(runs) {
		parts = append(parts, ui.Int(n)+" complete and unique")
	}
	if n := len(namesOf(runs, func(r *schema.Run) string { return other.Fact(r).Value })); n > 0 {
		parts = append(parts, ui.Text(plain.Count(n, show.DimensionNoun(other.Dimension))))
	}
	return ui.Join(" · ", append(parts, ui.Count(distinct(runs, compare.WorkloadOf), "workload"))...)
}

func (p *page) studyLinks(runs []*schema.Run) ui.HTML {
	studies := lo.Map(runs, func(r *schema.Run, _ int) *schema.Study { return p.studies[r.Study] })
	links := lo.Map(lo.Uniq(lo.Compact(studies)), func(s *schema.Study, _ int) ui.HTML { return p.studyLink(s) })
	return p.shortList("Studies", links, 20)
}
