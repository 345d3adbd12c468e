package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// qualityChart plots each speed of a board against quality within one suite.
func (p *page) qualityChart(b *compare.Board, s side) ui.Block {
	var tabs []ui.Tab
	for i, name := range []string{b.Ranked[0].Metric.Name, schema.PrefillTPS, schema.TTFT, schema.E2E} {
		ranked := b.Ranked
		if i > 0 {
			if name == tabs[0].Slug {
				continue
			}
			ranked = compare.Ranking(b.Runs(), compare.Named(name))
		}
		tabs = append(tabs, ui.Tab{Slug: name, Label: schema.Define(name).Label, Body: p.qualityFigure(compare.AgainstQuality(ranked), s)})
	}
	return ui.Subsection("Speed against quality", ui.Tabs("speed", "Speed", tabs))
}

func (p *page) qualityFigure(points []compare.Point, s side) ui.Block {
	// Equal quality everywhere leaves no trade-off to draw.
	if len(points) < 3 || points[0].Y.Value == points[len(points)-1].Y.Value {
		return nil
	}
	other := s.other()
	label := func(r *schema.Run) string { return show.Join(" ", r.Quant.Value, show.Handle(r)) }
	if distinct(points, func(pt compare.Point) string { return other.name(pt.Run) }) > 1 {
		label = func(r *schema.Run) string { return show.Join(" ", other.label(r), r.Quant.Value) }
	}
	x, y := points[0].X, points[0].Y
	return p.frontierFigure(ui.F("%s against quality on %s. The line joins the runs that no other beats on both.",
		figureName(x), ui.Name(y.Suite)), points, p.bySide(s), label)
}

// A grouping says which series a run belongs to.
type grouping struct {
	name func(*schema.Run) string
	// colour is nil where series take the palette's colours in turn.
	colour func(*schema.Run) int
}

func (p *page) bySide(s side) grouping {
	if s.param == byMachine.param {
		return grouping{s.label, p.colour}
	}
	return grouping{name: s.label}
}

// frontierFigure plots points with their frontier. Where they are too many, it
// keeps the frontier and an even sample of the rest, and says so.
func (p *page) frontierFigure(caption ui.HTML, points []compare.Point, g grouping, label func(*schema.Run) string) ui.Block {
	const limit = 150
	front := compare.Frontier(points)
	if len(points) > limit {
		caption += ui.F(" The other points are an even sample of %s; %s has them all.", ui.Count(len(points), "run"), p.link(explorePath, "Explore"))
		points = thin(points, front, limit)
	}
	groups := lo.PartitionBy(points, func(pt compare.Point) string { return g.name(pt.Run) })
	crowded := len(groups) > chart.Palette
	if crowded {
		groups = [][]compare.Point{points}
	}
	series := make([]chart.Series, len(groups))
	for i, group := range groups {
		series[i] = chart.Series{Name: g.name(group[0].Run), Colour: i}
		if crowded {
			series[i].Name = "runs"
		} else if g.colour != nil {
			series[i].Colour = g.colour(group[0].Run)
		}
		for _, pt := range group {
			point := p.point(pt)
			if slices.Contains(front, pt) {
				point.Label = label(pt.Run)
			}
			series[i].Points = append(series[i].Points, point)
		}
	}
	line := make([]chart.Point, len(front))
	for i, pt := range front {
		line[i] = chart.Point{X: scaled(pt.X), Y: scaled(pt.Y)}
	}
	options, err := chart.Scatter(metricAxis(points[0].X.Name), metricAxis(points[0].Y.Name), series, line)
	return p.chart(caption, options, err)
}

// thin returns the points to keep, and others at even steps up to the limit.
func thin(points, keep []compare.Point, limit int) []compare.Point {
	sample, steps := slices.Clone(keep), limit-len(keep)
	for i := range steps {
		if pt := points[(2*i+1)*len(points)/(2*steps)]; !slices.Contains(keep, pt) {
			sample = append(sample, pt)
		}
	}
	return sample
}

func (p *page) point(pt compare.Point) chart.Point {
	return chart.Point{
		X: scaled(pt.X), Y: scaled(pt.Y), Href: p.href(p.runs[pt.Run.ID].path),
		Tip: ui.Label(show.Title(pt.Run)) + " (" + ui.Label(show.Handle(pt.Run)) + "): " + show.Amount(pt.X) + ", " + show.Amount(pt.Y),
	}
}

func scaled(m *schema.Metric) float64 { return m.Value * show.Scale(m.Name) }

func metricAxis(metric string) chart.Axis {
	axis := chart.Axis{Name: show.Heading(metric)}
	if metric == schema.Quality {
		axis.Tight, axis.Max = true, 100
	}
	if schema.Define(metric).Better == schema.Lower {
		axis.Name += " (lower is better)"
	}
	return axis
}
