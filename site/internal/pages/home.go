package pages

import (
	"github.com/benchbook/benchbook/site/internal/ui"
)

type homeView struct {
	Title, Description, Counts ui.HTML
	Empty                      bool

	Grids, Studies, Machines, Models, Health, Notes ui.Block
}

func (homeView) Template() string { return "home" }

func (p *page) home() {
	p.heading = p.title
	v := homeView{Title: ui.Text(p.title), Description: ui.Text(p.archive.Config.Description), Empty: len(p.archive.Runs) == 0}
	v.Notes = p.ownNotes("home", "")
	v.Machines, v.Models = p.directory(p.machines, byMachine, machinesPath), p.directory(p.models, byModel, modelsPath)
	v.Counts = ui.Join(" · ", p.link(explorePath, ui.Count(len(p.archive.Runs), "run")),
		p.link(machinesPath, ui.Count(named(p.machines), "machine")), p.link(modelsPath, ui.Count(named(p.models), "model")))
	summary := v.Counts
	if boards, all := homeSelection(p.archive.Runs); len(boards) > 0 {
		summary = p.homeAnswer(boards[0].Workload, boards[0].Ranked)
		v.Grids = p.workloadTabs(boards, p.homeBoard)
		if all > len(boards) {
			v.Grids = ui.Stack(v.Grids, ui.Note(ui.F("These are %s of %s; the rest are on the pages of their %s and %s.",
				ui.Int(len(boards)), ui.Count(all, "workload"), p.link(machinesPath, "machines"), p.link(modelsPath, "models"))))
		}
	} else if !v.Empty {
		v.Grids = ui.Answer(p.nothingRanked(p.archive.Runs))
	}
	v.Studies, v.Health = p.studyCards(), ui.Paragraph(p.health())
	p.render(ui.Join(" ", v.Description, summary), v)
}

func named(subjects []*subject) int {
	return len(filter(subjects, func(s *subject) bool { return s.name != "" }))
}
