package pages

import (
	"cmp"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// mainMetrics returns the metrics that runs are known by, with the owner's own that they have.
func mainMetrics(runs ...*schema.Run) []string {
	names := []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.TotalOutputTPS, schema.Quality, schema.Perplexity}
	for _, own := range schema.OwnMetrics(runs) {
		names = append(names, own.Name)
	}
	return append(names, schema.E2E, schema.CombinedTPS, schema.RequestOutputTPS, schema.TPOT)
}

// maxListed is the most figures in a row of such a table. A run's page has all.
const maxListed = 5

// runTable lists runs of any workloads. A row is named by the given sides, quant and engine.
func (p *page) runTable(title string, runs []*schema.Run, limit int, sides ...*side) ui.Block {
	t := &ui.Table{Class: "sort runs", Head: []ui.Cell{ui.Words("Setup"), ui.Words("Workload")}}
	var columns []*schema.Metric
	for _, name := range mainMetrics(runs...) {
		if like := commonFigure(runs, name); like != nil && len(columns) < maxListed {
			columns = append(columns, like)
			t.Head = append(t.Head, heading(like))
		}
	}
	t.Head = append(t.Head, ui.Words("Date"), ui.Words("Run"))
	for _, r := range runs {
		name := ui.Join(" · ", lo.Map(sides, func(s *side, _ int) ui.HTML { return ui.Name(s.label(r)) })...)
		detail := ui.Name(show.Join(" · ", r.Quant.Value, p.Detail(r)))
		if name == "" {
			name, detail = cmp.Or(detail, ui.Name(show.Title(r))), ""
		}
		row := make([]ui.Cell, 0, len(t.Head))
		row = append(row, ui.Words(name+ui.Small(detail)), ui.Words(ui.Name(compare.WorkloadOf(r).Describe(r))))
		for _, like := range columns {
			cell := figureCell(r, like)
			if like.Name == schema.DecodeTPS && !cell.Absent {
				cell.Body += ui.Small(ui.Tag("off", show.Speculation(compare.Entry{Run: r, Metric: like})))
			}
			row = append(row, cell)
		}
		t.Add(append(row, dateCell(r), ui.Words(p.markedRun(r)))...)
	}
	return p.table(title, t.Trim(), limit)
}

func dateCell(r *schema.Run) ui.Cell {
	if r.Date.Value == "" {
		return ui.Known("")
	}
	return ui.Cell{Body: ui.Name(r.Day()), Class: "date"}
}
