package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxCurveColumns is the most places that stand side by side in a table without scripts.
const maxCurveColumns = 40

// plotTable shows a plot's first figure.
func plotTable(plot *chart.Plot) ui.Block {
	f := plot.Figures[0]
	xs := slices.Sorted(slices.Values(lo.Uniq(lo.FlatMap(plot.Curves, func(c chart.PlotCurve, _ int) []float64 { return c.Xs }))))
	wide := len(xs) <= maxCurveColumns
	t := &ui.Table{Head: []ui.Cell{ui.Words(ui.F("%s by %s", ui.Text(f.Heading), ui.Text(plot.Axis.Noun)) + ui.Small(ui.Text(f.Basis)))}}
	if wide {
		t.Head = append(t.Head, lo.Map(xs, func(x float64, _ int) ui.Cell { return ui.Num(ui.Text(show.Place(x))) })...)
	} else {
		t.Head = append(t.Head, ui.Num(ui.Text(plot.Axis.Noun)), ui.Num(ui.Text(f.Label)))
	}
	for i, c := range plot.Curves {
		name := ui.Words(ui.Text(show.Join(" · ", c.Group, c.Name)))
		if f.Speculative {
			name.Body += ui.Tag("off", c.Speculation)
		}
		row := []ui.Cell{name}
		if wide {
			row = append(row, slices.Repeat([]ui.Cell{ui.NotRun}, len(xs))...)
		}
		for j, x := range c.Xs {
			cell := ui.NotRecorded
			if f.Cells[i] != nil && f.Cells[i][j] != nil {
				figure := f.Cells[i][j]
				cell = ui.Num(ui.Link(cmp.Or(figure.Link, c.Links[j]), ui.Text(cmp.Or(figure.Absent, show.Value(f.Metric, figure.Value)))) + ui.Small(ui.Text(figure.Note)))
			}
			if wide {
				row[1+slices.Index(xs, x)] = cell
			} else {
				t.Add(name, ui.Num(ui.Text(show.Place(x))), cell)
			}
		}
		if wide {
			t.Add(row...)
		}
	}
	return t.Whole()
}
