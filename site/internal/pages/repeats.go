package pages

import (
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// repeats shows old against new for a run that re-measures another, and for
// each that re-measures it.
func (p *page) repeats(rec *record) ui.Block {
	var all ui.Block
	if old := p.runs[rec.Remeasures]; old != nil {
		all = p.oldAgainstNew(old.Run, rec.Run)
	} else if rec.Remeasures != "" {
		all = ui.Paragraph(ui.F("This run re-measures %s, which is no longer in the archive.", ui.Name(rec.Remeasures)))
	}
	const shown = 3
	earlier := max(0, len(rec.repeats)-shown)
	for _, repeat := range slices.Backward(rec.repeats[earlier:]) {
		all = ui.Stack(all, p.oldAgainstNew(rec.Run, repeat))
	}
	return ui.Stack(all, ui.Note(ui.If("Also re-measured by %s.", p.runList("Re-measurements", rec.repeats[:earlier], 20))))
}

func (p *page) oldAgainstNew(old, repeat *schema.Run) ui.Block {
	var status ui.HTML
	switch {
	case gaps.Answers(old, repeat):
		status = ui.F(" on the same hardware and model, which **answers** the old run's gaps")
	case !repeat.Counts():
		status = ui.F(", but does not count (%s), so the gaps stay **open**", ui.Text(compare.Exclusion(repeat)))
	default:
		status = ui.F(", as %s. That is not known to be the same hardware and model, so the gaps stay **open**", ui.Name(show.Title(repeat)))
	}
	t := &ui.Table{Head: []ui.Cell{ui.Words("Figure"), ui.Num("Old" + ui.Small(ui.Name(old.Day()))),
		ui.Num("New" + ui.Small(ui.Name(repeat.Day()))), ui.Num("New against old")}}
	pair := []*schema.Run{old, repeat}
	if was, now := compare.WorkloadOf(old), compare.WorkloadOf(repeat); was != now {
		t.Add(ui.Words("Workload"), ui.Num(ui.Name(was.String())), ui.Num(ui.Name(now.String())), ui.Num(""))
	}
	for _, row := range compare.SideBySide(pair) {
		if row.Case != "" && (old.Metric(row.Name) != nil || row.Values[0] == nil) {
			continue
		}
		cells := []ui.Cell{ui.Words(ui.Text(show.Heading(row.Name)) + ui.Small(ui.Name(show.Join(", ", row.Case, row.Suite))))}
		for i, v := range row.Values {
			if v == nil {
				cells = append(cells, absentCell(pair[i], row.Name))
			} else {
				cells = append(cells, ui.Num(value(v.Metric)+ui.Small(ui.Name(show.Basis(v.Metric)))))
			}
		}
		against := ui.Num("")
		if p := row.Pair(1); p.Outcome != "" {
			against = ui.Num(change(p))
		}
		t.Add(append(cells, against)...)
	}
	return ui.Stack(ui.Paragraph(ui.F("%s re-measures %s%s. %s", p.runLink(repeat), p.runLink(old), status,
		p.compareLink("Compare their setups →", pair...))),
		p.table("Old against new", t, 40))
}
