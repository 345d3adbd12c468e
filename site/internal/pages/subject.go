package pages

import (
	"net/url"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// subjectView is the page of a machine or of a model.
type subjectView struct {
	Kind, Name, Counts, Studies ui.HTML
	// Unknown marks the page of the runs that name no machine, or no model.
	Unknown bool
	// Brief has the first values of Spec.
	Brief []ui.HTML
	Spec  []ui.Term
	// Explore is the address of the runs in Explore.
	Explore string

	Rankings, Notes, Load, Curves, HeadToHeads, Effects, Quants, History, Failures, Runs ui.Block
}

func (subjectView) Template() string { return "subject" }

func (p *page) machine(s *subject) {
	v, answer := p.subject(s, byMachine)
	for i, d := range p.specs[s.name] {
		v.Spec = append(v.Spec, ui.Term{Name: ui.Name(d.Name), Value: ui.Text(d.Value)})
		if i < 3 {
			v.Brief = append(v.Brief, ui.Name(d.Value))
		}
	}
	v.Notes = p.ownNotes("hardware", s.name)
	p.render(answer, v)
}

func (p *page) model(s *subject) {
	v, answer := p.subject(s, byModel)
	v.Notes = p.ownNotes("model", s.name)
	p.render(answer, v)
}

// subject builds what the pages of machines and models share: own is the kind of
// the subject, and the other side is what it ranks.
func (p *page) subject(s *subject, own side) (v subjectView, answer ui.HTML) {
	other := own.other()
	p.heading = s.label
	v = subjectView{Kind: ui.Text(own.title), Name: ui.Text(s.label), Counts: counts(s.runs, other), Unknown: s.name == ""}
	results := s.results
	effects := compare.EffectsOf(results)
	dims := rivalMatchers(effects)
	answer, v.Rankings = p.rankings(results, other, dims)
	v.Runs = p.runTable("All runs", s.runs, 30, other)
	v.HeadToHeads = p.headToHeads(results, dims)
	v.Effects = p.effects(effects, other)
	loads, axes := subjectAxes(results)
	v.Load = p.axisTabs("sweep", results, loads, curveOptions{side: &other})
	v.Curves = p.axisTabs("curve", results, axes, curveOptions{side: &other})
	v.History = p.histories(s.runs, other)
	if own.param == byModel.param {
		v.Quants = p.quants(results)
	}
	v.Failures = p.failures(s.runs, other)
	v.Studies = p.studyLinks(s.runs)
	v.Explore = p.href(explorePath + "?" + url.Values{own.param: {layout.Slug(s.name)}, "status": {"all"}}.Encode())
	return v, answer
}

func counts(runs []*schema.Run, other side) ui.HTML {
	parts := []ui.HTML{ui.Count(len(runs), "run")}
	if n := lo.CountBy(runs, (*schema.Run).Counts); n < len(runs) {
		parts = append(parts, ui.Int(n)+" complete and unique")
	}
	if n := distinct(filter(runs, func(r *schema.Run) bool { return other.name(r) != "" }), other.name); n > 0 && other.param == byModel.param {
		parts = append(parts, ui.Count(n, "model"))
	} else if n > 0 {
		parts = append(parts, ui.Count(n, "machine"))
	}
	return ui.Join(" · ", append(parts, ui.Count(distinct(runs, compare.WorkloadOf), "workload"))...)
}

func (p *page) studyLinks(runs []*schema.Run) ui.HTML {
	var links []ui.HTML
	for _, g := range lo.PartitionBy(runs, func(r *schema.Run) string { return r.Study }) {
		if s := p.studies[g[0].Study]; s != nil {
			links = append(links, p.studyLink(s))
		}
	}
	return p.shortList("Studies", links, 20)
}
