package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// An Axis is a number that varies along a curve while all else stays fixed: a part of the
// workload, or a setting.
type Axis struct {
	Dimension
	// Noun is a phrase such as "prompt length". Unit is empty for a setting.
	Noun, Unit string
}

// WorkloadAxes are those along which a workload can vary.
var WorkloadAxes = []Axis{
	{ByField(schema.FieldDepth), "depth", "tokens"},
	{ByField(schema.FieldInputTokens), "prompt length", "tokens"},
	{ByField(schema.FieldOutputTokens), "output length", "tokens"},
	{ByField(schema.FieldConcurrency), "concurrency", "users"},
	{ByField(schema.FieldRate), "request rate", "req/s"},
}

// SettingAxis returns the axis of a setting whose values are numbers.
func SettingAxis(d Dimension) Axis { return Axis{Dimension: d, Noun: d.Label} }

// IsLoad reports an axis of users or of a request rate.
func (a Axis) IsLoad() bool { return a.Name == schema.FieldConcurrency || a.Name == schema.FieldRate }

// Along returns where a workload lies on an axis of the workload, and false if it is not on it.
// Under a rate or a ramp, the users are only a limit.
func (a Axis) Along(w Workload) (x float64, ok bool) {
	switch a.Name {
	case schema.FieldDepth:
		return float64(w.Depth), true
	case schema.FieldInputTokens:
		x = float64(w.Input)
	case schema.FieldOutputTokens:
		x = float64(w.Output)
	case sweptLoad(w):
		if x = w.Rate; x == 0 {
			x = float64(w.Concurrency)
		}
	}
	return x, x > 0
}

// sweptLoad names the load that a sweep with this workload would vary, if any.
func sweptLoad(w Workload) string {
	switch {
	case w.Ramp != schema.Ramp{}:
		return ""
	case w.Rate > 0:
		return schema.FieldRate
	case w.Concurrency > 0:
		return schema.FieldConcurrency
	}
	return ""
}

func (a Axis) place(r *Result) (x float64, ok bool) {
	if a.OfSetup() {
		return a.Number(r.Run)
	}
	return a.Along(r.Workload)
}

// A Curve is one setup's results at two places or more on an axis, in rising order. It also
// has those that failed or are not ranked.
type Curve struct {
	Axis Axis
	// Workload is the rest of the results' workload.
	Workload Workload
	Results  []*Result
}

// At returns where one of its results lies.
func (c *Curve) At(r *Result) float64 {
	x, _ := c.Axis.place(r)
	return x
}

// Curves finds the curves along an axis.
func Curves(results []*Result, axis Axis) (curves []*Curve) {
	type key struct {
		setup, part string
		rest        Workload
	}
	var placed []*Result
	places := map[float64]bool{}
	for _, r := range results {
		if x, ok := axis.place(r); ok && r.Run.DuplicateOf == "" && r.Run.SupersededBy == "" && ModelKey(r.Run) != "" {
			placed, places[x] = append(placed, r), true
		}
	}
	if len(places) < 2 {
		return nil
	}
	for _, own := range lo.PartitionBy(placed, func(r *Result) key {
		k := key{r.Setup, r.Case, axis.Without(r.Workload)}
		if axis.OfSetup() {
			k.setup = SetupKey(r.Run, axis.Dimension, ByArm)
		}
		return k
	}) {
		for _, own := range axis.splitArms(own) {
			if len(own) < 2 {
				continue
			}
			c := &Curve{axis, axis.Without(own[0].Workload), own}
			slices.SortStableFunc(own, func(a, b *Result) int {
				return cmp.Or(cmp.Compare(c.At(a), c.At(b)), cmp.Compare(b.Run.Date.Value, a.Run.Date.Value))
			})
			if c.Results = slices.CompactFunc(own, func(a, b *Result) bool { return c.At(a) == c.At(b) }); len(c.Results) > 1 {
				curves = append(curves, c)
			}
		}
	}
	return curves
}

// splitArms keeps arms apart where several have one value of a setting. Something
// unrecorded then differs, so the rest of their names must match.
func (a Axis) splitArms(results []*Result) [][]*Result {
	if !a.OfSetup() || Distinct(results, a.Dimension) == len(results) {
		return [][]*Result{results}
	}
	return lo.PartitionBy(results, func(r *Result) string { return strings.ReplaceAll(r.Run.Arm, a.Short+"="+a.Of(r), "") })
}

// Sweeps finds the curves along a load.
func Sweeps(results []*Result) (sweeps []*Curve) {
	for _, axis := range WorkloadAxes {
		if axis.IsLoad() {
			sweeps = append(sweeps, Curves(results, axis)...)
		}
	}
	return sweeps
}

// TypicalChange returns the median factor by which a measure changes between two places, over
// the n curves that have like, ranked figures at both.
func TypicalChange(curves []*Curve, m Measure, from, to float64) (factor float64, n int) {
	factors := lo.FilterMap(curves, func(c *Curve, _ int) (float64, bool) { return c.change(m, from, to) })
	if len(factors) == 0 {
		return 0, 0
	}
	slices.Sort(factors)
	return medianGain(factors), len(factors)
}

func (c *Curve) change(m Measure, from, to float64) (float64, bool) {
	at := func(x float64) *Value {
		if r, ok := lo.Find(c.Results, func(r *Result) bool { return c.At(r) == x }); ok {
			return r.RankedValue(m)
		}
		return nil
	}
	a, b := at(from), at(to)
	if a == nil || b == nil || a.kind() != b.kind() || a.Metric.Value <= 0 {
		return 0, false
	}
	return b.Metric.Value / a.Metric.Value, true
}

// SortCurves orders curves by their best ranked figure.
func SortCurves(curves []*Curve, m Measure) {
	best := map[*Curve]*Value{}
	for _, c := range curves {
		best[c] = slices.MinFunc(lo.Map(c.Results, func(r *Result, _ int) *Value { return r.RankedValue(m) }), absentLast)
	}
	slices.SortStableFunc(curves, func(a, b *Curve) int { return absentLast(best[a], best[b]) })
}
