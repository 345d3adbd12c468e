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

// speedAgainstQuality plots a ranking's results with their frontier, where they share a suite of checks.
// Where they are too many, it keeps the frontier and an even sample of the rest, and says so.
func (p *page) speedAgainstQuality(t *compare.Table) ui.Block {
	const limit, maxLabel = 150, 36
	boards := t.Lead().Boards
	if len(t.Query.Columns) > 0 || len(boards) != 1 || len(boards[0].Ranked) < 3 {
		return nil
	}
	// Equal quality everywhere leaves no trade-off to draw.
	points := compare.QualityPoints(boards[0])
	if len(points) < 3 || points[0].Quality.Value == points[len(points)-1].Quality.Value {
		return nil
	}
	caption := ui.F("%s against quality%s. The line joins the setups that no other beats on both.",
		figureName(points[0].Metric), ui.If(" on %s", ui.Name(points[0].Quality.Suite)))
	by := byMachine
	if distinct(points, func(pt compare.Point) string { return by.Text(pt.Run) }) == 1 {
		by = byModel
	}
	front := compare.Frontier(points)
	if len(points) > limit {
		caption += ui.F(" The other points are an even sample of %s; %s has them all.", ui.Count(len(points), "setup"), p.link(explorePath, "Explore"))
		points = thin(points, front, limit)
	}
	groups := lo.PartitionBy(points, func(pt compare.Point) string { return by.label(pt.Run) })
	crowded := len(groups) > chart.Palette
	if crowded {
		groups = [][]compare.Point{points}
	}
	// The frontier's points are named. Colours tell their machines.
	labels := map[compare.Point]string{}
	names := show.Names(lo.Map(front, func(pt compare.Point, _ int) *compare.Result { return pt.Result }), compare.ByMachine)
	for _, pt := range front {
		if labels[pt] = names[pt.Result]; labels[pt] == "" || len(labels[pt]) > maxLabel {
			labels[pt] = show.Join(" ", show.Model(pt.Run), pt.Run.Quant.Value)
		}
	}
	series := make([]chart.Series, len(groups))
	for i, group := range groups {
		series[i] = chart.Series{Name: by.label(group[0].Run), Colour: i}
		if crowded {
			series[i].Name = "setups"
		} else if by == byMachine {
			series[i].Colour = p.colour(group[0].Run)
		}
		for _, pt := range group {
			tip := show.Join(", ", show.Amount(pt.Metric), show.Speculation(pt.Entry), show.Amount(pt.Quality), ui.Label(show.Engine(pt.Run)))
			series[i].Points = append(series[i].Points, chart.Point{X: scaled(pt.Metric), Y: scaled(pt.Quality), Label: labels[pt],
				Href: p.runHref(pt.Run), Tip: ui.Label(show.Title(pt.Run)) + ": " + tip})
		}
	}
	line := lo.Map(front, func(pt compare.Point, _ int) chart.Point {
		return chart.Point{X: scaled(pt.Metric), Y: scaled(pt.Quality)}
	})
	options, err := chart.Scatter(metricAxis(points[0].Metric.Name), metricAxis(schema.Quality), series, line)
	return ui.Subsection("Speed against quality", p.chart(caption, options, err))
}

// thin returns the points to keep, and others at even steps up to the limit.
func thin(points, keep []compare.Point, limit int) []compare.Point {
	sample, steps := slices.Clone(keep), limit-len(keep)
	for i := range steps {
		sample = append(sample, points[(2*i+1)*len(points)/(2*steps)])
	}
	return lo.Uniq(sample)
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
