package pages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// curveOptions adjusts the curves of a page.
type curveOptions struct {
	// lead is the metric to open on, and baseline the arm that gains are measured
	// against. Either may be empty.
	lead, baseline string
	// only keeps to the lead.
	only bool
	// side is what many curves are grouped by, with the quant. It may be nil.
	side *side
}

// curves shows how the figures of runs change along axes.
func (p *page) curves(runs []*schema.Run, axes []compare.Axis, lead, baseline string) ui.Block {
	return p.axisTabs("curve", compare.Results(runs), axes, curveOptions{lead: lead, baseline: baseline})
}

// axisTabs offers a choice of the axes that have curves, and for each a choice of workloads.
func (p *page) axisTabs(param string, results []*compare.Result, axes []compare.Axis, o curveOptions) ui.Block {
	type axisViews struct {
		axis compare.Axis
		sets []*curveSet
	}
	var all []axisViews
	for _, axis := range axes {
		if sets := curveSets(results, axis); len(sets) > 0 {
			all = append(all, axisViews{axis, sets})
		}
	}
	slices.SortStableFunc(all, func(a, b axisViews) int {
		return lo.Ternary(a.axis.IsSetting() || b.axis.IsSetting(), 0, b.sets[0].points()-a.sets[0].points())
	})
	tabs := lo.Map(all, func(a axisViews, _ int) ui.Tab {
		slug := layout.Slug("by-" + strings.ReplaceAll(cmp.Or(a.axis.Field, a.axis.Name), "_", "-"))
		return ui.Tab{Slug: slug, Label: "By " + show.Factor(a.axis.Name), Body: p.workloadPicker(slug, p.curveViews(results, a.sets, o))}
	})
	return p.tabs(param, "Curves", tabs)
}

// curveViews makes a view of each workload's curves. A load sweep also says what load it bears.
func (p *page) curveViews(results []*compare.Result, sets []*curveSet, o curveOptions) []workloadView {
	var sweeps map[compare.Workload][]*compare.Sweep
	if axis := sets[0].axis; axis.IsLoad() {
		along := filter(compare.Sweeps(results), func(s *compare.Sweep) bool { return s.Load == axis.Field })
		sweeps = lo.GroupBy(along, func(s *compare.Sweep) compare.Workload { return s.Workload })
	}
	return lo.Map(sets, func(set *curveSet, _ int) workloadView {
		answer, table := p.capacities(sweeps[set.workload])
		runs := compare.Representatives(set.results())
		return workloadView{Workload: set.workload, Runs: runs, Body: ui.Stack(answer, p.plots(set, o), table, sweptElsewhere(sweeps, set.workload))}
	})
}

// sweptElsewhere counts the setups that have a sweep, but none under this workload.
func sweptElsewhere(sweeps map[compare.Workload][]*compare.Sweep, w compare.Workload) ui.Block {
	setup := func(s *compare.Sweep) string { return s.Results[0].Setup }
	if n := distinct(lo.Flatten(lo.Values(sweeps)), setup) - distinct(sweeps[w], setup); n > 0 {
		return ui.Note(ui.F("Swept only under other workloads, which the menus above offer: %s.", ui.Count(n, "setup")))
	}
	return nil
}

// subjectAxes returns the axes of load apart from the others: those of the workload, and
// the settings that have three numbers or more. Two are an effect, and not yet a curve.
func subjectAxes(results []*compare.Result) (loads, others []compare.Axis) {
	loads, others = lo.FilterReject(compare.WorkloadAxes(), func(a compare.Axis, _ int) bool { return a.IsLoad() })
	for _, d := range compare.Varying(results) {
		if d.Kind == schema.KindSetting && len(lo.UniqBy(results, func(r *compare.Result) float64 { return lo.T2(d.Number(r.Run)).A })) > 2 {
			others = append(others, compare.SettingAxis(d.Short))
		}
	}
	return loads, others
}

// A curveSet is the curves that share an axis and the rest of their workload.
type curveSet struct {
	axis     compare.Axis
	workload compare.Workload
	curves   []*curve
}

// A curve is one setup, or one case of it, by rising place on an axis.
type curve struct {
	part   string
	points []curvePoint
}

// A curvePoint's result may be one that failed, or is not ranked.
type curvePoint struct {
	x float64
	*compare.Result
}

func (s *curveSet) points() int {
	return lo.SumBy(s.curves, func(c *curve) int { return len(c.points) })
}

// longest returns the most points that a curve has.
func (s *curveSet) longest() int {
	return lo.Max(lo.Map(s.curves, func(c *curve, _ int) int { return len(c.points) }))
}

func (s *curveSet) results() []*compare.Result {
	return lo.FlatMap(s.curves, func(c *curve, _ int) []*compare.Result {
		return lo.Map(c.points, func(pt curvePoint, _ int) *compare.Result { return pt.Result })
	})
}

// curveSets finds the curves of each figure that a result is known by. The fullest set comes
// first, but after those with more than two points on a curve.
func curveSets(results []*compare.Result, axis compare.Axis) []*curveSet {
	if !axis.Varies(compare.Representatives(results)) {
		return nil
	}
	metrics := lo.Uniq(lo.FilterMap(results, func(r *compare.Result, _ int) (string, bool) {
		if r.Headline == nil {
			return "", false
		}
		return r.Headline.Metric.Name, true
	}))
	families := lo.FlatMap(metrics, func(metric string, _ int) []compare.Family {
		return compare.Curves(results, axis, compare.Measure{Metric: metric})
	})
	if len(families) == 0 {
		return nil
	}
	bySetup := lo.GroupBy(results, func(r *compare.Result) string { return r.Setup })
	var sets []*curveSet
	for _, same := range lo.PartitionBy(families, func(f compare.Family) compare.Workload { return f.Workload }) {
		set := newCurveSet(same)
		if !axis.IsSetting() {
			set.addUnranked(bySetup)
		}
		if !axis.IsSetting() || slices.ContainsFunc(set.curves, func(c *curve) bool { return len(c.points) > 2 }) {
			sets = append(sets, set)
		}
	}
	prompt := func(s *curveSet) int { return lo.Ternary(s.workload.Output == 0, 1, 0) }
	slices.SortFunc(sets, func(a, b *curveSet) int {
		if c := cmp.Or(prompt(a)-prompt(b), min(b.longest(), 3)-min(a.longest(), 3), b.points()-a.points()); c != 0 {
			return c
		}
		return a.workload.Compare(b.workload)
	})
	return sets
}

// newCurveSet joins families of one workload, in which a setup may stand several times.
func newCurveSet(families []compare.Family) *curveSet {
	set := &curveSet{axis: families[0].Axis, workload: families[0].Workload}
	seen := map[[2]string]bool{}
	for _, f := range families {
		for _, c := range f.Curves {
			if key := [2]string{c[0].Result.Setup, c[0].Metric.Case}; !seen[key] {
				seen[key] = true
				set.curves = append(set.curves, &curve{key[1], lo.Map(c, func(pt compare.CurvePoint, _ int) curvePoint { return curvePoint{pt.X, pt.Result} })})
			}
		}
	}
	return set
}

// addUnranked gives each curve every result of its setup that lies on it, so that its
// table can say why a point is missing.
func (s *curveSet) addUnranked(bySetup map[string][]*compare.Result) {
	for _, c := range s.curves {
		c.points = lo.FilterMap(bySetup[c.points[0].Setup], func(r *compare.Result, _ int) (curvePoint, bool) {
			x, rest, ok := s.axis.Place(r)
			return curvePoint{x, r}, ok && rest == s.workload
		})
		slices.SortFunc(c.points, func(a, b curvePoint) int { return cmp.Compare(a.x, b.x) })
	}
}

// family shows the curves of one figure.
func (p *page) family(f compare.Family, baseline string) ui.Block {
	return p.plots(newCurveSet([]compare.Family{f}), curveOptions{lead: f.Curves[0][0].Metric.Name, only: true, baseline: baseline})
}
