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

// qualityChart plots each speed of a workload against quality within one suite.
func (p *page) qualityChart(st *standings, s side) ui.Block {
	quality := st.board(schema.Quality)
	if quality == nil {
		return nil
	}
	var tabs []ui.Tab
	for _, name := range lo.Uniq([]string{st.boards[0].measure.Metric, schema.PrefillTPS, schema.TTFT, schema.E2E}) {
		speed := st.board(name)
		if speed == nil || speed == quality {
			continue
		}
		points := lo.FilterMap(quality.Ranked, func(q compare.Placed, _ int) (compare.Point, bool) {
			if v := speed.values[q.Result.Setup]; speed.places[q.Result.Setup] > 0 {
				return compare.Point{Run: v.Run, X: v.Metric, Y: q.Metric}, true
			}
			return compare.Point{}, false
		})
		tabs = append(tabs, ui.Tab{Slug: name, Label: speed.label(), Body: p.qualityFigure(points, s)})
	}
	return ui.Subsection("Speed against quality", ui.Tabs("speed", "Speed", tabs))
}

// qualityFigure plots points that have the best quality first.
func (p *page) qualityFigure(points []compare.Point, s side) ui.Block {
	// Equal quality everywhere leaves no trade-off to draw.
	if len(points) < 3 || points[0].Y.Value == points[len(points)-1].Y.Value {
		return nil
	}
	x, y := points[0].X, points[0].Y
	workload := compare.WorkloadOf(points[0].Run).Describe(points[0].Run)
	return p.frontierFigure(ui.F("%s on %s, against quality%s. The line joins the setups that no other beats on both.",
		figureName(x), ui.Name(workload), lo.Ternary(y.Suite == workload, "", ui.If(" on %s", ui.Name(y.Suite)))), points, p.bySide(s))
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
func (p *page) frontierFigure(caption ui.HTML, points []compare.Point, g grouping) ui.Block {
	const limit = 150
	front := compare.Frontier(points)
	if len(points) > limit {
		caption += ui.F(" The other points are an even sample of %s; %s has them all.", ui.Count(len(points), "setup"), p.link(explorePath, "Explore"))
		points = thin(points, front, limit)
	}
	groups := lo.PartitionBy(points, func(pt compare.Point) string { return g.name(pt.Run) })
	crowded := len(groups) > chart.Palette
	if crowded {
		groups = [][]compare.Point{points}
	}
	labels := frontierLabels(front)
	series := make([]chart.Series, len(groups))
	for i, group := range groups {
		series[i] = chart.Series{Name: g.name(group[0].Run), Colour: i}
		if crowded {
			series[i].Name = "setups"
		} else if g.colour != nil {
			series[i].Colour = g.colour(group[0].Run)
		}
		for _, pt := range group {
			point := pointOf(pt, show.Title(pt.Run))
			point.Href = p.href(p.runs[pt.Run.ID].path)
			point.Label, point.Tip = labels[pt.Run], show.Join(", ", point.Tip, ui.Label(show.Engine(pt.Run)))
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

// frontierLabels names the points of a frontier by their models, quants and what else sets them
// apart. Colours tell their machines.
func frontierLabels(front []compare.Point) map[*schema.Run]string {
	const maxLabel = 36
	results := compare.Results(lo.Map(front, func(pt compare.Point, _ int) *schema.Run { return pt.Run }))
	labels := map[*schema.Run]string{}
	for i, name := range show.Names(results, compare.By(schema.FieldHardware, schema.FieldAccelerator)...) {
		r := results[i].Run
		if name == "" || len(name) > maxLabel {
			name = show.Join(" ", show.Model(r), r.Quant.Value)
		}
		labels[r] = name
	}
	return labels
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

// pointOf places two figures, with a tooltip that starts with a name.
func pointOf(pt compare.Point, name string) chart.Point {
	return chart.Point{X: scaled(pt.X), Y: scaled(pt.Y),
		Tip: ui.Label(name) + ": " + show.Join(", ", show.Amount(pt.X), show.Speculation(compare.Entry{Run: pt.Run, Metric: pt.X}), show.Amount(pt.Y))}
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
