package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// gapsView is the page of what to measure next.
type gapsView struct {
	Answer, Counts        ui.HTML
	Runs, Cells, Answered ui.Block
}

func (gapsView) Template() string { return "gaps" }

func (p *page) gaps() {
	p.heading = "Gaps"
	answered, open := lo.FilterReject(gaps.FindWith(p.archive, p.estimator), func(g gaps.Gap, _ int) bool { return g.Answered })
	v := gapsView{Answer: "Nothing is waiting to be measured."}
	if len(open) > 0 {
		v.Answer = ui.F("Of %s, the most useful to close is **%s**. %s",
			ui.Count(len(open), "open gap"), p.gapName(open[0]), worded(open[0].Reason, open[0].Fields))
	}
	runs, cells := lo.FilterReject(open, func(g gaps.Gap, _ int) bool { return g.Run != nil })
	v.Runs, v.Cells = p.gapTable("Runs to measure again", runs), p.gapTable("Not measured yet", cells)
	link := func(id string, list []gaps.Gap, text ui.HTML) ui.HTML {
		if len(list) == 0 {
			return ""
		}
		return ui.Link("#"+id, ui.Int(len(list))+" "+text)
	}
	v.Counts = ui.Join(" · ", link("runs", runs, "to measure again"), link("cells", cells, "not measured yet"),
		link("answered", answered, "answered"))
	t := &ui.Table{Head: []ui.Cell{ui.Words("Run"), ui.Words("The gap"), ui.Words("Answered by")}}
	for _, g := range answered {
		by := p.runLink(g.AnsweredBy) + ui.Small(ui.Name(g.AnsweredBy.Day()))
		t.Add(ui.Words(p.gapName(g)), ui.Words(worded(g.Reason, g.Fields)), ui.Words(by))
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
			// An unstated workload is named by its file, which the command has.
			workload := ""
			if w := compare.WorkloadOf(g.Run); w.Scope == "" {
				workload = w.Describe(g.Run)
			}
			name += exclusionTag(g.Run) + ui.Small(ui.Name(show.Join(" · ", show.Engine(g.Run), workload, show.Handle(g.Run))))
		}
		t.Add(ui.Words(name), ui.Words(worded(g.Reason, g.Fields)+ui.Command(g.Measure)+ui.Command(g.Command)))
	}
	return p.table(title, t, 20)
}
