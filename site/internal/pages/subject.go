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
	Kind, Name, Brief, Counts, Spec, Answer, Notes, Boards, Tests, Quants ui.HTML
	Effects, Curves, History, Failures, Studies, Explore, Runs            ui.HTML
}

func (p *page) machine(s *subject) {
	v, answer := p.subject(s, byMachine)
	var spec []ui.HTML
	for _, d := range first(p.specs[s.name], 12) {
		spec = append(spec, ui.F("<div>%s</div>", ui.Pair(ui.Name(d.Name), ui.Text(d.Value))))
	}
	var brief []ui.HTML
	for _, d := range first(p.specs[s.name], 3) {
		brief = append(brief, ui.Name(d.Value))
	}
	v.Brief = ui.Join(" &ensp;|&ensp; ", brief...)
	v.Spec, v.Notes = ui.If(`<dl class="spec">%s</dl>`, ui.Join("", spec...)), p.ownNotes("hardware", s.name)
	p.render("subject", answer, v)
}

func (p *page) model(s *subject) {
	v, answer := p.subject(s, byModel)
	v.Notes, v.Quants = p.ownNotes("model", s.name), p.quants(s.runs)
	p.render("subject", answer, v)
}

// subject builds what the pages of machines and models share: own is the kind of
// the subject, and the other side is what it ranks.
func (p *page) subject(s *subject, own side) (v subjectView, answer ui.HTML) {
	other := own.other()
	p.heading = s.label
	v = subjectView{Kind: ui.Text(own.title), Name: ui.Text(s.label), Counts: counts(s.runs, other)}
	answer, v.Boards = p.boards(s.runs, other)
	if v.Boards == "" {
		v.Answer = ui.Answer(answer)
	}
	if s.name == "" {
		v.Answer += ui.Note("These runs do not say what they were measured on or with, so they need not share it. A sidecar can name it.")
	}
	v.Tests = p.tests(s.runs, other)
	v.Runs = p.runTable("All runs", s.runs, 250, other)
	v.Effects = p.effects(s.runs, other)
	v.Curves = p.curves(s.runs, p.axesOf(s.runs), "", "")
	v.History = p.histories(s.runs, other)
	v.Failures = p.failures(s.runs, other)
	v.Studies = p.studyLinks(s.runs)
	v.Explore = p.exploreLink(url.Values{own.param: {layout.Slug(s.name)}, "status": {"all"}}, "Filter them in Explore")
	return v, answer
}

func counts(runs []*schema.Run, other side) ui.HTML {
	parts := []ui.HTML{ui.Count(len(runs), "run"), ui.Int(len(filter(runs, (*schema.Run).Counts))) + " complete and unique"}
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
		if s := p.studies[g[0].Study]; s != nil && len(links) < 20 {
			links = append(links, p.studyLink(s))
		}
	}
	return ui.List(links)
}
