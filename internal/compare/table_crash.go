package compare

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// addCrashes enters the failed results that did not state their workload. A crash belongs
// to a cell whose row and column both tried a workload that agrees with it. A row or column
// that has nothing but crashes is added to the first such table.
func (s *selection) addCrashes(t *Table) {
	if len(s.crashes) == 0 {
		return
	}
	sides := [2][]Dimension{t.Query.Rows, t.Query.Columns}
	facts := [2][]Dimension{mainFacts(sides[0]), mainFacts(sides[1])}
	// tried has one result of each row and column, by their facts.
	var tried [2]map[Key][]*Result
	for side, dims := range sides {
		heads := lo.UniqBy(t.Results, func(r *Result) Key { return KeyOf(dims, r) })
		tried[side] = lo.GroupBy(heads, func(r *Result) Key { return KeyOf(facts[side], r) })
	}
	empty := len(t.Results) == 0
	for _, crash := range s.crashes {
		var keys [2][]Key
		for side, dims := range sides {
			own := KeyOf(facts[side], crash)
			if keys[side] = headsFor(crash, dims, tried[side][own]); empty || !s.ran[side][own] && !s.entered[crash] {
				keys[side] = []Key{KeyOf(dims, crash)}
			}
		}
		layers := lo.Filter(t.Layers, func(l *Layer, _ int) bool {
			return empty || crash.Run.Workload.Applies(l.Measure.Metric) && agrees(t.Query.Shared(crash.Workload), l.Workload)
		})
		if len(layers) == 0 || len(keys[0]) == 0 || len(keys[1]) == 0 {
			continue
		}
		t.Results, s.entered[crash] = append(t.Results, crash), true
		for _, l := range layers {
			for _, row := range keys[0] {
				for _, column := range keys[1] {
					l.put(place{row, column}, Cell{State: Failed, Result: crash})
				}
			}
		}
	}
}

// mainFacts keeps the dimensions that a crash mostly knows. It seldom records a version or a setting.
func mainFacts(dims []Dimension) []Dimension {
	return lo.Filter(dims, func(d Dimension, _ int) bool { return d.Kind == schema.KindSetup && d.Follows == "" })
}

// headsFor returns the keys of the heads that a crash may belong to: those with its very setup or,
// without any, those that agree with all that it states.
func headsFor(crash *Result, dims []Dimension, heads []*Result) (keys []Key) {
	setup := setupOnly(dims)
	same := lo.Filter(heads, func(r *Result, _ int) bool { return KeyOf(setup, r) == KeyOf(setup, crash) })
	if len(same) > 0 {
		heads = same
	}
	for _, r := range heads {
		contradicts := slices.ContainsFunc(setup, func(d Dimension) bool { return d.Of(crash) != "" && d.Of(crash) != d.Of(r) })
		if !contradicts && (len(setup) == len(dims) || agrees(crash.Workload, r.Workload)) {
			keys = append(keys, KeyOf(dims, r))
		}
	}
	return keys
}

// agrees reports whether a workload has all that a partly stated one states.
func agrees(partial, w Workload) bool {
	same := func(stated, other int) bool { return stated == Unknown || stated == other }
	return partial.Task == w.Task && same(partial.Input, w.Input) && same(partial.Output, w.Output) &&
		(same(partial.Concurrency, w.Concurrency) || partial.Concurrency == 1 && w.Concurrency == Unknown) &&
		(partial.Depth == 0 || partial.Depth == w.Depth) && (partial.Rate == 0 || partial.Rate == w.Rate) &&
		(partial.Dataset == "" || partial.Dataset == w.Dataset)
}
