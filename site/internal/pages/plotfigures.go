package pages

import (
	"cmp"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// plotFigures returns a measure along all curves: one figure for each clock and statistic
// of which some curve has two points.
func (p *page) plotFigures(curves []*compare.Curve, m compare.Measure) []chart.PlotFigure {
	var figures []chart.PlotFigure
	type kind struct {
		stat, suite string
		clock       schema.Clock
	}
	index, drawable := map[kind]int{}, map[int]bool{}
	for i, c := range curves {
		values, counts := make([]*compare.Value, len(c.Results)), map[int]int{}
		for j, pt := range c.Results {
			v := pt.Value(m)
			if values[j] = v; v == nil || !v.Ranked {
				continue
			}
			k := kind{v.Metric.Stat, v.Metric.Suite, v.Metric.Clock}
			if !lo.HasKey(index, k) {
				index[k], figures = len(figures), append(figures, p.plotFigure(m, v.Metric, len(figures), len(curves)))
			}
			f := &figures[index[k]]
			if f.Cells[i] == nil {
				f.Cells[i] = make([]*chart.PlotCell, len(c.Results))
			}
			f.Cells[i][j] = &chart.PlotCell{Value: v.Metric.Value, Note: show.Repeats(v)}
			if v.Run != pt.Run {
				f.Cells[i][j].Link = p.runHref(v.Run)
			}
			counts[index[k]]++
			drawable[index[k]] = drawable[index[k]] || counts[index[k]] > 1
		}
		for n := range counts {
			explainGaps(figures[n].Cells[i], c.Results, values)
		}
	}
	return lo.Filter(figures, func(_ chart.PlotFigure, i int) bool { return drawable[i] })
}

// explainGaps says why a curve has no point where it has a result, unless the figure was just not recorded.
func explainGaps(cells []*chart.PlotCell, points []*compare.Result, values []*compare.Value) {
	for j, pt := range points {
		switch v := values[j]; {
		case cells[j] != nil:
		case pt.Failed():
			cells[j] = &chart.PlotCell{Absent: ui.Label(show.Failure(pt))}
		case v != nil:
			cells[j] = &chart.PlotCell{Absent: ui.Label(cmp.Or(compare.Barred(v.Entry), show.Basis(v.Metric)))}
		}
	}
}

// plotFigure describes the nth kind of a measure's figures, which are like the given one.
func (p *page) plotFigure(m compare.Measure, like *schema.Metric, n, curves int) chart.PlotFigure {
	d, unlabelled := schema.Define(m.Metric), *like
	if m.Stat != "" {
		unlabelled.Stat = schema.StatSingle // The label has it.
	}
	f := chart.PlotFigure{
		Metric: m.Metric, Kind: m.Metric + " " + show.Basis(like),
		Slug: m.String(), Label: show.Join(" ", d.Label, m.Stat), Heading: show.MeasureHeading(m), Noun: show.MeasureNoun(m),
		Basis: ui.Label(show.Basis(&unlabelled)), Display: d.Display(), Better: int(d.Better), Timed: d.Timed,
		Speculative: compare.SpeculationAffects(m.Metric), Cells: make([][]*chart.PlotCell, curves),
	}
	if n > 0 {
		f.Slug, f.Label = f.Slug+"-"+strconv.Itoa(n+1), f.Label+" ("+f.Basis+")"
	}
	if d.Timed && d.Scope == schema.PerMachine {
		f.Role = chart.Throughput
	} else if d.Timed {
		f.Role = chart.Latency
	}
	for _, t := range p.archive.Targets {
		if t.Metric == m.Metric && (t.Stat == m.Stat || t.Stat == like.Stat) {
			f.Targets = append(f.Targets, t.Limit)
		}
	}
	return f
}
