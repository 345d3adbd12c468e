package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// maxTried bounds the results of each side among which the closest two are looked for.
const maxTried = 32

// Wanted is a measurement that would make a matched pair: that of Like, with the
// dimension changed to the value that Other has.
type Wanted struct {
	Like, Other *Result
	// Diff is what else differs between the two.
	Diff Diff
	// Near has their figures, as A and B of the head-to-head, if they are a near pair: they
	// differ only in the engine's version and in settings that one of them does not record.
	Near *Pair
}

// Wanted finds the two results that come closest to a pair. It is nil if there is a pair
// already. It asks no machine for a backend that it has not used, as it may have none.
func (v *Versus) Wanted() (best *Wanted) {
	if len(v.Pairs) > 0 {
		return nil
	}
	var least []int
	for _, a := range v.closest(v.as, v.bs) {
		for _, b := range v.closest(v.bs, v.as) {
			w := &Wanted{Like: a, Other: b, Diff: DiffOf(a.Run, b.Run, v.Dimension)}
			if v.Dimension == ByMachine && ByBackend.In(w.Diff.Changed) {
				continue
			}
			facts := lo.CountBy(w.Diff.All(), func(d Dimension) bool { return d.Kind == schema.KindSetup && d != ByVersion })
			changed := lo.CountBy(w.Diff.Changed, func(d Dimension) bool { return d.Kind == schema.KindSetting })
			if p, ok := PairOf(a, b, v.Measure); ok && facts+changed == 0 {
				w.Near = &p
			}
			if a.Workload.Scope != "" || v.Dimension == ByMachine && a.Run.Backend.Value != "" && b.Run.Backend.Value == "" {
				w.Like, w.Other = b, a
			}
			apart := lo.Count([]bool{a.Run.Model.Key() != b.Run.Model.Key(), a.Workload != b.Workload, w.Like.Workload.Scope != ""}, true)
			if distance := []int{apart, facts, changed, len(w.Diff.All())}; best == nil || slices.Compare(distance, least) < 0 {
				best, least = w, distance
			}
		}
	}
	return best
}

// closest returns a bounded number of one side's results: first those whose main facts and
// workload the other side has too, and of those the best.
func (v *Versus) closest(own, others []*Result) []*Result {
	levels := [][]Dimension{{ByModel, ByWorkload}, {ByModel, ByWorkload, ByMachine, ByQuant, ByEngine, ByBackend}}
	shared := map[*Result]int{}
	for _, dims := range levels {
		theirs := SeenIn(others, lo.Without(dims, v.Dimension)...)
		for _, r := range own {
			if theirs(r) {
				shared[r]++
			}
		}
	}
	sorted := slices.SortedFunc(slices.Values(own), func(a, b *Result) int {
		return cmp.Or(shared[b]-shared[a], a.Workload.Compare(b.Workload), bestFirst(a.Value(v.Measure).Entry, b.Value(v.Measure).Entry))
	})
	return sorted[:min(len(sorted), maxTried)]
}

// Unpaired sets each recorded value of a dimension that is in no matched pair against the
// value with the most results.
func Unpaired(results []*Result, d Dimension, m Measure) (list []*Versus) {
	ranked := lo.Filter(rankedIn(results, m), func(r *Result, _ int) bool { return d.Of(r) != "" })
	sides := GroupBy(ranked, d)
	if len(sides) < 2 {
		return nil
	}
	paired := map[string]bool{}
	for _, same := range lo.PartitionBy(ranked, d.match) {
		values := GroupBy(same, d)
		for _, own := range values[1:] {
			for _, two := range d.partners(values[0], own) {
				if _, ok := PairOf(two[0], two[1], m); ok {
					paired[d.Of(two[0])], paired[d.Of(two[1])] = true, true
				}
			}
		}
	}
	slices.SortFunc(sides, func(a, b []*Result) int { return cmp.Or(len(b)-len(a), names.Compare(d.Of(a[0]), d.Of(b[0]))) })
	first := sides[0]
	for i, own := range sides[1:] {
		if !paired[d.Of(own[0])] || i == 0 && !paired[d.Of(first[0])] {
			list = append(list, &Versus{Dimension: d, Measure: m, A: d.TextOf(first[0]), B: d.TextOf(own[0]), as: first, bs: own})
		}
	}
	return list
}
