package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A contest is the measured cells of one row or column.
type contest struct {
	// ranked is best first. It is empty where the cells have several workloads.
	ranked []compare.Placed
	// best has the figures that the engine marks, and names the head of each figure.
	best  []*compare.Value
	names map[*compare.Value]func() string
}

func newContest(size int, cell func(int) compare.Cell, isBest func(compare.Cell) bool, name func(int) string) contest {
	c := contest{names: map[*compare.Value]func() string{}}
	var values []*compare.Value
	best := map[*compare.Value]bool{}
	for i := range size {
		if own := cell(i); own.State == compare.Measured {
			values, best[own.Value] = append(values, own.Value), isBest(own)
			c.names[own.Value] = func() string { return name(i) }
		}
	}
	if distinct(values, func(v *compare.Value) compare.Workload { return v.Result.Workload }) == 1 {
		c.ranked = compare.Place(values)
		c.best = lo.FilterMap(c.ranked, func(p compare.Placed, _ int) (*compare.Value, bool) { return p.Value, best[p.Value] })
	}
	return c
}

func (g *grid) rowContest(l *compare.Layer, row int) contest {
	return newContest(len(g.Columns), func(column int) compare.Cell { return l.Cell(row, column) }, g.isBest,
		func(column int) string {
			return winnerName(g.Query.Columns, g.Columns, g.Columns[column])
		})
}

func (g *grid) columnContest(l *compare.Layer, column int) contest {
	if !g.down {
		return contest{}
	}
	return newContest(len(g.Rows), func(row int) compare.Cell { return l.Cell(row, column) }, g.isBest,
		func(row int) string { return winnerName(g.Query.Rows, g.Rows, g.Rows[row]) })
}

func (g *grid) isBest(c compare.Cell) bool { return lo.Ternary(g.down, c.BestInColumn, c.Best) }

// winner names the best, with its lead over the next and what else may explain that.
func (g *grid) winner(c contest) ui.Cell {
	name := func(v *compare.Value, _ int) string { return c.names[v]() }
	cell := func(body, detail ui.HTML) ui.Cell { return ui.Cell{Body: body + ui.Small(detail), Class: "t winner"} }
	switch {
	case len(c.best) == 0:
		return ui.Num("")
	case len(c.best) > 1:
		return cell(ui.Hint(show.List(lo.Map(c.best, name)), ui.Span("tied", "tie of "+ui.Int(len(c.best)))), "")
	}
	top, next := c.best[0], c.ranked[1].Value
	v := top.Against(next)
	if v.Outcome == compare.Noisy {
		return cell(ui.Hint(name(top, 0)+" or "+name(next, 0), ui.Span("tied", ui.Text(show.Outcome(v.Outcome)))), "")
	}
	lead := show.Ratio(v.Gain)
	if v.Gain == 0 || show.Unit(top.Metric.Name) == "%" {
		lead = show.Change(top.Metric, next.Metric)
	}
	var caveat ui.HTML
	switch {
	case show.Speculation(top.Entry) != show.Speculation(next.Entry):
		recorded := compare.SpeculationOf(top.Run) != compare.SpeculationUnrecorded && compare.SpeculationOf(next.Run) != compare.SpeculationUnrecorded
		caveat = lo.Ternary[ui.HTML](recorded, "speculation differs", "speculation may differ")
	case !g.Matched(top.Result, next.Result):
		caveat = "setups differ"
	}
	g.marks.lead = true
	return cell(ui.Name(name(top, 0))+ui.Unit(ui.Text(lead)), caveat)
}

// gridMarks notes what a grid has shown, so that its key explains no more.
type gridMarks struct{ star, lead, noisy, repeats, several, speculation, unranked bool }

func (m gridMarks) key(down bool) ui.HTML {
	when := func(shown bool, text ui.HTML) ui.HTML { return lo.Ternary(shown, text, "") }
	return ui.Join(" ",
		when(m.star, ui.F("★ marks the best of a %s, and what is within 2% of it.", lo.Ternary[ui.HTML](down, "column", "row"))),
		when(m.lead, "A winner's lead is over the next."),
		when(m.noisy, "≈ marks a gap to the best that is too noisy to tell."),
		when(m.repeats, "Of repeats, the median run is shown, with their count and range."),
		when(m.several, "Where a cell covers several setups, it shows the best and names it."),
		when(m.speculation, "A tag beside a figure names the speculation that may have raised it; a run without one may not have recorded it."),
		when(m.unranked, "A grey figure is not ranked, for the reason under it."))
}

// cell shows a figure with all that travels with it, or why there is none.
func (g *grid) cell(l *compare.Layer, c compare.Cell, rivals contest) ui.Cell {
	switch {
	case c.State == compare.NotRun:
		return ui.NotRun
	case c.State == compare.Failed:
		return g.failedCell(c.Result.Run)
	case c.Value == nil && !c.Result.Run.Workload.Applies(l.Measure.Metric):
		return ui.NotApplicable
	case c.Value == nil:
		return ui.Cell{Body: g.toRun(c.Result.Run, ui.Text(c.Reason)), Class: "tried"}
	case c.State == compare.Unranked:
		g.marks.unranked = true
		return ui.Cell{Body: g.toRun(c.Value.Run, value(c.Value.Metric)) + resultTags(c.Value) + ui.Small(ui.Text(c.Reason)), Class: "tried"}
	}
	v, cell := c.Value, ui.Cell{}
	var mark, bar ui.HTML
	if len(rivals.ranked) > 1 {
		top := rivals.ranked[0].Value
		if len(g.Query.Columns) == 0 {
			bar = ui.Bar(v.Metric.Value/cmp.Or(max(top.Metric.Value, lo.LastOrEmpty(rivals.ranked).Metric.Value), 1), g.colour(v.Run))
		} else if g.down {
			cell.Class = ui.Heat(0.6 * compare.Gain(v.Metric, top.Metric))
		}
		if v.Against(top).Outcome == compare.Noisy {
			mark, g.marks.noisy = ui.Noisy, true
		}
	}
	if g.isBest(c) {
		cell.Class, mark, g.marks.star = "won", ui.Star, true
	}
	g.marks.repeats = g.marks.repeats || v.Repeats > 1
	g.marks.speculation = g.marks.speculation || show.Speculation(v.Entry) != ""
	var quant ui.HTML
	if g.quants {
		quant = ui.Name(v.Run.Quant.Value)
	}
	cell.Body = g.toRun(v.Run, value(v.Metric)) + mark + resultTags(v) + bar + ui.Small(ui.Text(show.Repeats(v))) +
		ui.Small(ui.Join(" · ", quant, g.quality(l, v))) + ui.Small(g.setupOf(c))
	return cell
}

// setupOf names the setup that a cell shows, if it covers several that count.
func (g *grid) setupOf(c compare.Cell) ui.HTML {
	covers := filter(c.Covers, func(r *compare.Result) bool { return len(r.Runs) > 0 })
	if len(covers) < 2 {
		return ""
	}
	g.marks.several = true
	name := show.Names(covers, compare.By(schema.FieldQuant)...)[slices.Index(covers, c.Result)]
	text := show.Join(": ", "best of "+plain.Int(len(covers)), name)
	return ui.Hint(text, ui.Name(text))
}

// quality gives a speed's score on the same suite, as a fast setup may be a broken one.
func (g *grid) quality(l *compare.Layer, v *compare.Value) ui.HTML {
	suite := v.Result.Workload.Suite
	if l != g.Lead() || suite == "" || slices.ContainsFunc(g.Layers, func(l *compare.Layer) bool { return l.Measure.Metric == schema.Quality }) {
		return ""
	}
	if q := v.Result.Value(compare.Measure{Metric: schema.Quality, Suite: suite}); q != nil {
		return amount(q.Metric) + " quality"
	}
	return ""
}

// failedCell links to a failed run by its cause. The source's own words show on hover.
func (p *page) failedCell(r *schema.Run) ui.Cell {
	cell, cause := ui.Cell{Class: ui.Failed.Class}, ui.Failed.Body
	if causeKnown(r) {
		cause = ui.Text(r.Failure.String())
	}
	if r.Failure.Cause == schema.OutOfMemory {
		cell.Class += " memory"
	}
	cell.Body = p.toRun(r, ui.Hint(cmp.Or(r.Failure.Text, r.StatusText, string(r.Status)), cause))
	return cell
}
