package compare

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Pair is the figures of two results in one cohort, with the verdict on B.
type Pair struct {
	A, B *Value
	Verdict
	// SameDay marks figures of runs that were made on one day.
	SameDay bool
}

// PairOf compares two results of one workload, if both have a figure that may be
// ranked. It takes the runs of the last day on which both ran, as much that goes
// unrecorded changes between days. A result of three repeats or more keeps its
// median, unless that day lies in its history.
func PairOf(a, b *Result, m Measure) (Pair, bool) {
	if day := lastSharedDay(a, b); day != "" {
		if p, ok := pairValues(a.onDay(day), b.onDay(day), m); ok {
			return p, true
		}
	}
	return pairValues(a, b, m)
}

func lastSharedDay(a, b *Result) (last string) {
	if len(a.Runs)+len(a.Earlier) == 1 && len(b.Runs)+len(b.Earlier) == 1 {
		return ""
	}
	days := lo.Keyify(lo.Map(slices.Concat(a.Earlier, a.Runs), func(r *schema.Run, _ int) string { return r.Day() }))
	for _, r := range slices.Concat(b.Earlier, b.Runs) {
		if _, shared := days[r.Day()]; shared {
			last = max(last, r.Day())
		}
	}
	return last
}

// onDay returns the result as it stood on a day on which it ran. Among three runs or
// more, no single one makes the figure.
func (r *Result) onDay(day string) *Result {
	on := func(run *schema.Run) bool { return run.Day() == day }
	if len(r.Earlier) == 0 && lo.EveryBy(r.Runs, on) {
		return r
	}
	if len(r.Runs)+len(r.Earlier) < 3 {
		return r.part(lo.Filter(slices.Concat(r.Earlier, r.Runs), func(run *schema.Run, _ int) bool { return on(run) }))
	}
	first := slices.IndexFunc(r.Earlier, on)
	if first < 0 || len(r.Earlier) < 2 {
		return r
	}
	if n := lo.CountBy(r.Earlier, on); n > 1 {
		return r.part(r.Earlier[first : first+n])
	}
	return r.part(lo.Slice(r.Earlier, first-1, first+2))
}

func pairValues(a, b *Result, m Measure) (Pair, bool) {
	x, y := a.Value(m), b.Value(m)
	if x == nil || y == nil {
		return Pair{}, false
	}
	// Try both kinds, in an order that does not depend on which side is A.
	for _, k := range slices.SortedFunc(slices.Values([]kind{x.kind(), y.kind()}), kind.compare) {
		if x, y := a.ofKind(k), b.ofKind(k); x != nil && y != nil {
			p := newPair(x, y)
			return p, p.Outcome != Incomparable
		}
	}
	return Pair{}, false
}

func newPair(a, b *Value) Pair {
	return Pair{a, b, b.Against(a), a.Run.Day() != "" && a.Run.Day() == b.Run.Day()}
}

// Swapped returns the pair with the verdict on A.
func (p Pair) Swapped() Pair { return newPair(p.B, p.A) }
