package pages

import (
	"cmp"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

type homeView struct {
	Title, Description, Counts ui.HTML
	Empty                      bool
	Sections                   []section
	// NotShown counts the results that no table of the page has, if there are any.
	NotShown ui.HTML

	Studies, Machines, Models, Health, Notes ui.Block
}

func (homeView) Template() string { return "home" }

func (p *page) home() {
	p.heading = p.title
	v := homeView{Title: ui.Text(p.title), Description: ui.Text(p.archive.Config.Description), Empty: len(p.archive.Runs) == 0}
	v.Notes = p.ownNotes("home", "")
	v.Machines, v.Models = p.directory(p.machines, byMachine, machinesPath), p.directory(p.models, byModel, modelsPath)
	counts := []ui.HTML{p.link(explorePath, ui.Count(len(withoutCopies(p.archive.Runs)), "run"))}
	if n := named(p.machines, byMachine); n > 0 {
		counts = append(counts, p.link(machinesPath, ui.Count(n, "machine")))
	}
	if n := named(p.models, byModel); n > 0 {
		counts = append(counts, p.link(modelsPath, ui.Count(n, "model")))
	}
	if n := len(failedRuns(p.archive.Runs)); n > 0 {
		counts = append(counts, ui.Link("#health", ui.Int(n)+" failed"))
	}
	v.Counts = ui.Join(" · ", counts...)
	sections, verdict, shown := p.questions(views.Home(p.archive.Views, p.index.Results))
	v.Sections = append(sections, filled([]section{p.homeCurves(), p.homeCapacity()})...)
	if n := lo.CountBy(p.index.Results, func(r *compare.Result) bool { return !shown[r] && r.Run.DuplicateOf == "" }); n > 0 {
		v.NotShown = ui.Count(n, "result")
	}
	v.Studies, v.Health = p.studyCards(), p.health()
	p.render(ui.Join(" ", v.Description, cmp.Or(verdict, v.Counts)), v)
}

// homeCurves draws the sweeps that the archive is mostly about. Its Body is nil if there are none.
func (p *page) homeCurves() section {
	sets := views.MainCurves(p.index.Results)
	if len(sets) == 0 {
		return section{}
	}
	workloads := lo.Map(sets, func(set views.CurveSet, _ int) workloadView {
		results := set.Results()
		return workloadView{Workload: set[0].Workload, Runs: compare.Representatives(results),
			Body: ui.Stack(ui.Answer(p.sentence(show.Curves(set, compare.Lead(results)))), p.plots(set, curveOptions{side: byModel}))}
	})
	return section{"curves", ui.F("How does speed change with %s?", ui.Text(sets[0][0].Axis.Noun)), p.workloadPicker("curves", workloads)}
}

// named counts machines or models. Those with a vague name are kept apart by file, but may be one, and count once.
func named(subjects []*subject, s *side) int {
	known := filter(subjects, func(sub *subject) bool { return sub.name != "" })
	return distinct(known, func(sub *subject) string { return s.Fact(sub.runs[0]).Value })
}

// withoutCopies leaves out duplicates, so that a count has each test once.
func withoutCopies(runs []*schema.Run) []*schema.Run {
	return filter(runs, func(r *schema.Run) bool { return r.DuplicateOf == "" })
}
