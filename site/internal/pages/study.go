package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

type studyView struct {
	Title, Counts ui.HTML
	Headline      *headline
	Answer, Notes ui.Block
	Sections      []section
}

func (studyView) Template() string { return "study" }

func studyTitle(s *schema.Study) string { return cmp.Or(s.Title, s.ID) }

// studyVerdict says what a study showed.
func (p *page) studyVerdict(s *schema.Study) ui.HTML {
	study := views.StudyOf(s)
	lead := show.AnswerOf(study.Main(study.Lead).Table()).Lead()
	return ui.F("%s: %s", ui.Text(schema.Define(lead.Measure.Metric).Label), p.sentence(lead.Verdict))
}

func (p *page) study(s *schema.Study) {
	p.heading = studyTitle(s)
	study := views.StudyOf(s)
	results := lo.Flatten(study.Arms)
	v := studyView{Title: ui.Text(p.heading), Notes: p.ownNotes("study", s.ID)}
	runs := compare.Representatives(started(study))
	v.Counts = ui.Join(" · ", p.subjectsOf(runs, byModel), p.subjectsOf(runs, byMachine), ui.Count(len(study.Arms), "arm"), ui.Count(len(s.Runs), "run"))
	figures := func(param string, view func(compare.Measure) views.View) ui.Block {
		var tabs []ui.Tab
		for _, m := range filter(compare.Offered(results, study.Lead), func(m compare.Measure) bool { return m.Stat == "" }) {
			tabs = append(tabs, ui.Tab{Slug: m.Metric, Label: schema.Define(m.Metric).Label, Body: p.answer(param, show.AnswerOf(view(m).Table()))})
		}
		return p.tabs(param, "Figure", tabs)
	}
	v.Answer = figures("metric", study.Main)
	var all, claims ui.Block
	if study.HasControls() {
		all = figures("all", study.All)
	}
	v.Headline, claims = p.claims(s)
	load, curves := p.curves(results, curveOptions{lead: study.Lead, baseline: s.Baseline})
	caveats := slices.Clone(s.Notes)
	for _, file := range lo.Uniq(lo.Map(s.Runs, func(r *schema.Run, _ int) string { return r.Source.File })) {
		if f := p.files[file]; f != nil {
			caveats = append(caveats, f.Notes...)
		}
	}
	v.Sections = filled([]section{
		{"results", "With the control arms", all}, {"load", "Under load", load}, {"curves", "Curves", curves},
		{"factors", "What varies", p.factors(study)}, {"facts", "Quality, memory and start-up", p.armFacts(study)},
		{"failures", "Failed attempts", p.failures(s.Runs, byModel)}, {"claims", "The publisher's claims", claims},
		{"caveats", "The publisher's caveats", p.caveats(lo.Uniq(caveats))}, {"details", "Also recorded", p.details(s.Details, "")},
		{"runs", "All runs", p.runTable("Runs", s.Runs, 100)},
	})
	p.render(p.studyVerdict(s), v)
}

func filled(sections []section) []section {
	return filter(sections, func(s section) bool { return s.Body != nil })
}

// started returns a result of each arm that did not fail outright, or of all if every one did.
// An arm whose server never came up could record next to nothing.
func started(s *views.Study) []*compare.Result {
	arms := filter(s.Arms, func(arm []*compare.Result) bool { return !lo.EveryBy(arm, (*compare.Result).Failed) })
	return lo.Map(lo.CoalesceSliceOrEmpty(arms, s.Arms), func(arm []*compare.Result, _ int) *compare.Result { return arm[0] })
}

func (p *page) armName(s *views.Study, arm []*compare.Result) ui.HTML {
	name := ui.Name(cmp.Or(show.NameBy(s.Rivals, arm[0]).String(), show.BaseSetup))
	if len(arm) == 1 {
		name = p.toRun(arm[0].Run, name)
	}
	if s.Baseline != "" && arm[0].Run.Arm == s.Baseline {
		name += ui.Tag("off", "baseline")
	}
	return name
}

// factors shows what sets the arms apart, and once what they share.
func (p *page) factors(s *views.Study) ui.Block {
	ran := started(s)
	var same, blank []ui.HTML
	for _, f := range compare.Factors(compare.Representatives(ran)...) {
		if f.Same() {
			same = append(same, ui.Name(show.Factor(f.Name))+" "+ui.Bold(ui.Name(f.Values[0])))
		} else if f.Blank() {
			blank = append(blank, ui.Name(show.Factor(f.Name)))
		}
	}
	constants := ui.Join(" ", ui.If("The same in every arm that ran: %s.", ui.Join(", ", same...)), ui.If("Not recorded: %s.", ui.Join(", ", blank...)))
	varying := filter(compare.Varying(ran), func(d compare.Dimension) bool { return d != compare.ByArm })
	if len(varying) == 0 && len(ran) > 1 {
		return ui.Paragraph("No recorded setting sets the arms apart: only their names do. " + constants)
	} else if len(varying) == 0 {
		return ui.Paragraph(constants)
	}
	t := &ui.Table{Head: []ui.Cell{ui.Words("Arm")}}
	for _, d := range varying {
		t.Head = append(t.Head, ui.Words(ui.Name(show.DimensionNoun(d))))
	}
	for _, arm := range s.Arms {
		row := []ui.Cell{ui.Words(p.toRun(arm[0].Run, ui.Name(cmp.Or(arm[0].Run.Arm, show.Handle(arm[0].Run)))))}
		for _, d := range varying {
			row = append(row, ui.Known(d.TextOf(arm[0])))
		}
		t.Add(row...)
	}
	return ui.Stack(p.table("Arms", t, 60), ui.Paragraph(constants))
}

func (p *page) subjectsOf(runs []*schema.Run, s *side) ui.HTML {
	links := lo.Map(lo.UniqBy(runs, s.Text), func(r *schema.Run, _ int) ui.HTML { return p.sideLink(s, r) })
	return p.shortList(s.Label+"s", links, 5)
}
