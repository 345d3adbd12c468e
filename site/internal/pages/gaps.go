package pages

import (
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// gapsView is the page of what to measure next.
type gapsView struct {
	Answer                ui.HTML
	Runs, Cells, Answered ui.Block
}

func (gapsView) Template() string { return "gaps" }

func (p *page) gaps() {
	p.heading = "Gaps"
	all := gaps.Find(p.archive)
	open := filter(all, func(g gaps.Gap) bool { return !g.Answered })
	answered := all[len(open):]
	v := gapsView{Answer: "Nothing is waiting to be measured."}
	if len(open) > 0 {
		v.Answer = ui.F("Of %s, the most useful to close is **%s**. %s",
			ui.Count(len(open), "open gap"), p.gapName(open[0]), worded(open[0].Reason, open[0].Fields))
	}
	runs := filter(open, func(g gaps.Gap) bool { return g.Run != nil })
	v.Runs = p.gapTable("Runs to measure again", runs)
	v.Cells = p.gapTable("Not measured yet", filter(open, func(g gaps.Gap) bool { return g.Run == nil }))
	t := &ui.Table{Head: []ui.Cell{ui.Words("Run"), ui.Words("The gap"), ui.Words("Answered by")}}
	for _, g := range answered {
		t.Add(ui.Words(p.gapName(g)), ui.Words(worded(g.Reason, g.Fields)), ui.Words(p.runLink(g.AnsweredBy)+ui.Small(ui.Name(g.AnsweredBy.Day()))))
	}
	v.Answered = p.table("Answered", t, 25)
	p.render(v.Answer, v)
}

func (p *page) gapName(g gaps.Gap) ui.HTML {
	if g.Run != nil {
		return p.toRun(g.Run, ui.Name(show.Title(g.Run)))
	}
	return ui.F("%s on %s", p.link(byModel.path(g.Model), ui.Name(g.Model)), p.link(byMachine.path(g.Hardware), ui.Name(g.Hardware)))
}

func (p *page) gapTable(title string, list []gaps.Gap) ui.Block {
	t := &ui.Table{Class: "gaps", Head: []ui.Cell{ui.Words("What"), ui.Words("Why, and the command")}}
	for _, g := range list {
		name := p.gapName(g)
		if g.Run != nil {
			name += standingTag(g.Run) + ui.Small(ui.Name(show.Join(" · ", show.Engine(g.Run), compare.WorkloadOf(g.Run).String(), show.Handle(g.Run))))
		}
		t.Add(ui.Words(name), ui.Words(worded(g.Reason, g.Fields)+ui.Command(g.Command)))
	}
	return p.table(title, t, 20)
}
