package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Capacity is the highest measured load of a sweep up to which every target
// holds. Nothing is interpolated.
type Capacity struct {
	*Curve
	// Passed is the result at that load, and nil if the lowest load misses a target.
	Passed *Result
	// Stopped is the result at the next load. It is nil if the highest load passed,
	// so that the capacity is a lower bound.
	Stopped *Result
	// Target is the one that Stopped does not meet, and Figure its figure there.
	// Figure is nil if it was not recorded, and may be one that is not Ranked.
	Target schema.Target
	Figure *Value
}

// AtLeast reports that the highest measured load still passed.
func (c Capacity) AtLeast() bool { return c.Stopped == nil }

// Unrecorded reports that the sweep cannot be judged: its lowest load ran, but
// lacks a target's figure.
func (c Capacity) Unrecorded() bool { return c.Passed == nil && c.Figure == nil && !c.Stopped.Failed() }

// Capacity returns the sweep's capacity under the targets. A load that failed, or whose
// figure is missing or does not count, does not pass.
func (s *Curve) Capacity(targets []schema.Target) Capacity {
	c := Capacity{Curve: s}
	for _, r := range s.Results {
		for _, t := range targets {
			if v := r.Value(TargetMeasure(t)); !v.Counts() || !t.Holds(v.Metric.Value) {
				c.Stopped, c.Target, c.Figure = r, t, v
				return c
			}
		}
		c.Passed = r
	}
	return c
}

// Counts reports a figure that can meet a target. Unlike a ranked one, it needs no better direction.
func (v *Value) Counts() bool { return v != nil && v.Run.Counts() && v.Metric.Taint == "" }

// CostMetrics are the costs of a million output tokens, and of a million of all tokens.
var CostMetrics = []string{schema.CostPerMillion, schema.CostOfAllTokens}

// CostUnderLoad returns one of the CostMetrics of a result, which may be nil, if it can be ranked.
// A cost from one user's decode rate leaves out the wait, and is unlike that of a load.
func CostUnderLoad(r *Result, metric string) *Value {
	if r == nil {
		return nil
	}
	if v := r.RankedValue(Measure{Metric: metric}); v != nil && v.Run.Metric(schema.TotalOutputTPS) != nil {
		return v
	}
	return nil
}

// load orders capacities: those that cannot be judged are lowest.
func (c Capacity) load() float64 {
	switch {
	case c.Passed != nil:
		return c.At(c.Passed)
	case c.Unrecorded():
		return -1
	}
	return 0
}

// A CapacityTable ranks the sweeps of one workload. capacity.js does the same for a reader's targets.
type CapacityTable struct {
	Targets []schema.Target
	// Rows has the cheapest first, and then those without a cost by their load.
	Rows []Capacity
	// Cost is the metric that they are sorted by. It is empty if no row has it.
	Cost string
	// Leaders counts the first rows that tie in cost, or else have the same load. It is 0 if none passes.
	Leaders int
}

// RankCapacities ranks sweeps by one of the CostMetrics, or with "" by load alone.
func RankCapacities(sweeps []*Curve, targets []schema.Target, cost string) *CapacityTable {
	t, costs := &CapacityTable{Targets: targets}, map[*Curve]*Value{}
	for _, s := range sweeps {
		c := s.Capacity(targets)
		if v := CostUnderLoad(c.Passed, cost); v != nil {
			costs[s], t.Cost = v, cost
		}
		t.Rows = append(t.Rows, c)
	}
	slices.SortStableFunc(t.Rows, func(a, b Capacity) int {
		x, y := costs[a.Curve], costs[b.Curve]
		if x != nil && y != nil && x.Metric.Value != y.Metric.Value {
			return cmp.Compare(x.Metric.Value, y.Metric.Value)
		}
		return cmp.Or(TrueFirst(x != nil, y != nil), cmp.Compare(b.load(), a.load()), TrueFirst(a.AtLeast(), b.AtLeast()))
	})
	t.Leaders = lo.CountBy(t.Rows, func(c Capacity) bool {
		if least := costs[t.Rows[0].Curve]; least != nil {
			return costs[c.Curve] != nil && Tie(costs[c.Curve].Entry, least.Entry)
		}
		return c.Passed != nil && c.load() == t.Rows[0].load()
	})
	return t
}

// LikeSweeps groups the sweeps by their workload and kind of load, the fullest group first.
func LikeSweeps(results []*Result) [][]*Curve {
	type key struct {
		load string
		rest Workload
	}
	groups := lo.PartitionBy(Sweeps(results), func(s *Curve) key { return key{s.Axis.Name, s.Workload} })
	size := func(sweeps []*Curve) int { return lo.SumBy(sweeps, func(s *Curve) int { return len(s.Results) }) }
	slices.SortStableFunc(groups, func(a, b []*Curve) int { return size(b) - size(a) })
	return groups
}
