package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	// minSweepPlaces is the fewest places at which a setup must have been measured for
	// the home page to draw its curve.
	minSweepPlaces = 3
	// maxHomeWorkloads and maxHomePoints, for each workload, bound the home page's curves.
	// The pages of machines and models have all.
	maxHomeWorkloads = 4
	maxHomePoints    = 600
)

// A sweepGroup holds each setup's results along one axis, with the rest of the
// workload fixed. The longest sweep comes first.
type sweepGroup [][]*compare.Result

// weight favours a few long sweeps over many short ones.
func (g sweepGroup) weight() int {
	return lo.SumBy(g, func(sweep []*compare.Result) int { return len(sweep) - minSweepPlaces + 1 })
}

// bounded returns the results of the longest sweeps, up to maxHomePoints or one sweep.
func (g sweepGroup) bounded() (results []*compare.Result) {
	for i, sweep := range g {
		if i > 0 && len(results)+len(sweep) > maxHomePoints {
			break
		}
		results = append(results, sweep...)
	}
	return results
}

// sweepGroups finds the sweeps along an axis among results that are grouped by workload.
// The group with the highest weight comes first.
func sweepGroups(byWorkload [][]*compare.Result, axis compare.Axis) (groups []sweepGroup) {
	onAxis := filter(byWorkload, func(same []*compare.Result) bool { return lo.T3(axis.Place(same[0])).C })
	for _, places := range lo.PartitionBy(onAxis, func(same []*compare.Result) compare.Workload { return lo.T3(axis.Place(same[0])).B }) {
		if len(places) < minSweepPlaces {
			continue
		}
		sweeps := filter(lo.PartitionBy(lo.Flatten(places), func(r *compare.Result) string { return r.Setup }),
			func(sweep []*compare.Result) bool { return len(sweep) >= minSweepPlaces })
		if len(sweeps) > 0 {
			slices.SortStableFunc(sweeps, func(a, b []*compare.Result) int { return len(b) - len(a) })
			groups = append(groups, sweeps)
		}
	}
	slices.SortStableFunc(groups, func(a, b sweepGroup) int { return b.weight() - a.weight() })
	return groups
}

// mainSweeps returns the axis whose first group has the highest weight, of those whose
// sweeps hold at least a tenth of the results. Without one, there are no groups.
func mainSweeps(results []*compare.Result) (axis compare.Axis, groups []sweepGroup) {
	byWorkload := compare.ByWorkload(results)
	for _, a := range compare.WorkloadAxes() {
		own := sweepGroups(byWorkload, a)
		swept := lo.SumBy(own, func(g sweepGroup) int { return len(lo.Flatten(g)) })
		if len(own) > 0 && 10*swept >= len(results) && (groups == nil || own[0].weight() > groups[0].weight()) {
			axis, groups = a, own
		}
	}
	return axis, groups
}

// homeCurves draws the sweeps that the archive is mostly about. Its Body is nil if there are none.
func (p *page) homeCurves() homeSection {
	axis, groups := mainSweeps(p.results)
	var views []workloadView
	for _, set := range curveSets(lo.FlatMap(first(groups, maxHomeWorkloads), func(g sweepGroup, _ int) []*compare.Result { return g.bounded() }), axis) {
		results := set.results()
		views = append(views, workloadView{Workload: set.workload, Runs: compare.Representatives(results),
			Body: ui.Stack(ui.Answer(curveAnswer(set, compare.Lead(results))), p.plots(set, curveOptions{side: &byModel}))})
	}
	return homeSection{ID: "curves", Title: ui.F("How does speed change with %s?", ui.Text(axis.Name)), Body: p.workloadPicker("curves", views)}
}

// curveAnswer says how the figures change between the two ends that most curves share.
func curveAnswer(set *curveSet, lead compare.Measure) ui.HTML {
	ends := func(c *curve) [2]float64 { return [2]float64{c.points[0].x, c.points[len(c.points)-1].x} }
	typical := slices.MaxFunc(lo.PartitionBy(set.curves, ends), func(a, b []*curve) int { return len(a) - len(b) })[0]
	from, to := typical.points[0], typical.points[len(typical.points)-1]
	text := changeBetween(set.curves, lead, from.x, to.x)
	if set.axis.IsLoad() && lead.Metric != schema.TTFT {
		text = ui.Join(", and ", text, changeBetween(set.curves, compare.Measure{Metric: schema.TTFT}, from.x, to.x))
	}
	if text == "" {
		return ""
	}
	place := func(pt curvePoint) ui.HTML {
		in, out := compare.Rounded(pt.Run)
		rounded := in && set.axis.Field == schema.FieldInputTokens || out && set.axis.Field == schema.FieldOutputTokens
		return lo.Ternary[ui.HTML](rounded, "≈", "") + placeText(pt.x)
	}
	return ui.F("Raising the %s from %s to %s %s changes %s%s.", ui.Text(set.axis.Name), place(from), place(to), ui.Text(set.axis.Unit),
		text, lo.Ternary(len(set.curves) > 1, ui.F(", in those of the %s that have both points", ui.Count(len(set.curves), "curve")), ""))
}

// changeBetween gives the range of a measure's ratios between two places, over the curves
// that have like, ranked figures at both.
func changeBetween(curves []*curve, m compare.Measure, from, to float64) ui.HTML {
	at := func(c *curve, x float64) *schema.Metric {
		if pt, ok := lo.Find(c.points, func(pt curvePoint) bool { return pt.x == x }); ok {
			if v := c.value(pt, m); v != nil && v.Ranked && v.Metric.Value > 0 {
				return v.Metric
			}
		}
		return nil
	}
	var ratios []float64
	for _, c := range curves {
		if a, b := at(c, from), at(c, to); a != nil && b != nil && a.Stat == b.Stat && a.Clock == b.Clock {
			ratios = append(ratios, b.Value/a.Value)
		}
	}
	if len(ratios) == 0 {
		return ""
	}
	span := show.Join(" to ", lo.Uniq([]string{show.Ratio(slices.Min(ratios)), show.Ratio(slices.Max(ratios))})...)
	return ui.F("%s by a factor of **%s**", ui.Text(show.MeasureNoun(m)), ui.Text(span))
}
