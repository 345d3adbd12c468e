package pages

import (
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// listed are the metrics that a table of unlike runs has columns for.
var listed = []string{
	schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.TotalOutputTPS, schema.Quality, schema.E2E, schema.CombinedTPS, schema.TPOT,
}

// runTable lists runs of any workloads, with a column for each given side.
func (p *page) runTable(title string, runs []*schema.Run, limit int, sides ...side) ui.Block {
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("Run")}}
	for _, s := range sides {
		t.Head = append(t.Head, ui.Words(ui.Text(s.title)))
	}
	t.Head = append(t.Head, ui.Words("Workload"))
	var columns []*schema.Metric
	for _, name := range listed {
		if like := commonFigure(runs, name); like != nil {
			columns = append(columns, like)
			t.Head = append(t.Head, heading(like))
		}
	}
	t.Head = append(t.Head, ui.Words("Date"))
	for _, r := range runs {
		row := make([]ui.Cell, 0, len(t.Head))
		row = append(row, ui.Words(p.markedRun(r)))
		for i, s := range sides {
			cell := ui.Cell{Body: ui.Name(s.label(r)), Class: "n"}
			if i == len(sides)-1 {
				cell.Body += ui.Small(ui.Name(show.Join(" · ", r.Quant.Value, show.Engine(r))))
			}
			row = append(row, cell)
		}
		row = append(row, ui.Words(ui.Name(compare.WorkloadOf(r).String())))
		for _, like := range columns {
			row = append(row, figureCell(r, like))
		}
		t.Add(append(row, dateCell(r))...)
	}
	return p.table(title, t.Trim(), limit)
}

func dateCell(r *schema.Run) ui.Cell {
	if r.Date.Value == "" {
		return ui.Known("")
	}
	return ui.Cell{Body: ui.Name(r.Day()), Class: "date"}
}
