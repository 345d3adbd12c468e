package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// An Axis is a quantity that varies along a curve while all else stays fixed.
type Axis struct {
	// Name is a phrase such as "prompt length", or the name of a setting.
	Name, Unit string
	// Field names the workload's field, and is empty for a setting.
	Field string
	// extract splits a workload into the quantity and the rest. It is nil for
	// a setting.
	extract func(Workload) (x float64, rest Workload, ok bool)
}

// WorkloadAxes returns the axes along which a workload can vary.
func WorkloadAxes() []Axis {
	return []Axis{
		{"depth", "tokens", schema.FieldDepth, func(w Workload) (x float64, rest Workload, ok bool) {
			x, w.Depth = float64(w.Depth), 0
			return x, w, true
		}},
		{"prompt length", "tokens", schema.FieldInputTokens, func(w Workload) (x float64, rest Workload, ok bool) {
			x, w.Input = float64(w.Input), Unknown
			return x, w, x > 0
		}},
		{"output length", "tokens", schema.FieldOutputTokens, func(w Workload) (x float64, rest Workload, ok bool) {
			x, w.Output = float64(w.Output), Unknown
			return x, w, x > 0
		}},
		{"concurrency", "users", schema.FieldConcurrency, func(w Workload) (x float64, rest Workload, ok bool) {
			x, w.Concurrency = float64(w.Concurrency), Unknown
			return x, w, x > 0
		}},
		{"request rate", "req/s", schema.FieldRate, func(w Workload) (x float64, rest Workload, ok bool) {
			x, w.Rate = w.Rate, 0
			return x, w, x > 0
		}},
	}
}

// SettingAxis returns the axis of a setting whose values are numbers.
func SettingAxis(name string) Axis { return Axis{Name: name} }

// IsSetting reports whether the axis varies the setup, and not the workload.
func (a Axis) IsSetting() bool { return a.extract == nil }

// IsLoad reports an axis of users or of a request rate.
func (a Axis) IsLoad() bool { return a.Field == schema.FieldConcurrency || a.Field == schema.FieldRate }

// Place returns where a result lies on the axis, and the rest of its workload.
func (a Axis) Place(r *Result) (x float64, rest Workload, ok bool) { return a.place(r.Run) }

// Varies reports whether the runs lie at more than one place on the axis.
func (a Axis) Varies(runs []*schema.Run) bool {
	seen, first := false, 0.0
	for _, r := range runs {
		if x, _, ok := a.place(r); ok && seen && x != first {
			return true
		} else if ok {
			seen, first = true, x
		}
	}
	return false
}

// A Curve is one figure of one setup along an axis, by rising X.
type Curve []CurvePoint

// A CurvePoint is a result's figure at one place on an axis.
type CurvePoint struct {
	X float64
	*Value
}

// A Family is the curves that may share a chart: they have the same metric,
// statistic and clock, and the same workload apart from the axis.
type Family struct {
	Axis     Axis
	Workload Workload
	Curves   []Curve
}

// Families is Curves for the results of runs, in the order of the runs.
func Families(runs []*schema.Run, axis Axis, metric string) []Family {
	return Curves(inOrderOf(runs), axis, Measure{Metric: metric})
}

// Curves returns the curves of a measure that have two points or more. They use
// whole-run figures, or each case where a run has only those.
func Curves(results []*Result, axis Axis, m Measure) []Family {
	type placed struct {
		CurvePoint
		rest Workload
	}
	var points []placed
	for _, r := range results {
		x, rest, ok := axis.place(r.Run)
		if !ok {
			continue
		}
		for _, v := range r.Parts(m) {
			if v.Ranked {
				points = append(points, placed{CurvePoint{x, v}, rest})
			}
		}
	}
	type family struct {
		rest Workload
		kind kind
	}
	var families []Family
	for _, group := range lo.PartitionBy(points, func(p placed) family {
		k := kindOf(p.Run, p.Metric)
		k.part = ""
		return family{p.rest, k}
	}) {
		all := make(Curve, len(group))
		for i, p := range group {
			all[i] = p.CurvePoint
		}
		if curves := axis.split(all); len(curves) > 0 {
			families = append(families, Family{axis, group[0].rest, curves})
		}
	}
	return families
}

func (a Axis) place(r *schema.Run) (x float64, rest Workload, ok bool) {
	if !a.IsSetting() {
		return a.extract(WorkloadOf(r))
	}
	x, ok = schema.SettingField(a.Name).Number(r)
	return x, WorkloadOf(r), ok
}

// split separates points by setup and case.
func (a Axis) split(points Curve) []Curve {
	if !slices.ContainsFunc(points, func(p CurvePoint) bool { return p.X != points[0].X }) {
		return nil
	}
	except := ""
	if a.IsSetting() {
		except = a.Name
	}
	key := func(p CurvePoint) string { return SetupKey(p.Run, except) + p.Metric.Case }
	place := func(p CurvePoint) string { return key(p) + "\x00" + p.Run.Setting(except) }
	if except != "" && slices.ContainsFunc(lo.PartitionBy(points, place), severalArms) {
		// Something unrecorded sets arms apart, so the rest of their names must match.
		recorded := key
		key = func(p CurvePoint) string {
			return recorded(p) + "\x00" + strings.ReplaceAll(p.Run.Arm, except+"="+p.Run.Setting(except), "")
		}
	}
	var curves []Curve
	for _, c := range lo.PartitionBy(points, key) {
		slices.SortStableFunc(c, func(p, q CurvePoint) int {
			return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(q.Run.Date.Value, p.Run.Date.Value))
		})
		if c = slices.CompactFunc(c, func(p, q CurvePoint) bool { return p.X == q.X }); len(c) > 1 {
			curves = append(curves, c)
		}
	}
	return curves
}

func severalArms(points Curve) bool {
	return slices.ContainsFunc(points, func(p CurvePoint) bool { return p.Run.Arm != points[0].Run.Arm })
}

// Parts returns a run's leading figure of a name for the whole run or, where it
// has none, that of each case.
func Parts(r *schema.Run, name string) []*schema.Metric {
	if m := r.Metric(name); m != nil {
		return []*schema.Metric{m}
	}
	var parts []*schema.Metric
	for i := range r.Metrics {
		if m := &r.Metrics[i]; m.Name == name && (len(parts) == 0 || parts[len(parts)-1].Case != m.Case) {
			parts = append(parts, m)
		}
	}
	return parts
}
