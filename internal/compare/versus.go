package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A Versus compares two values of one dimension over matched pairs: results that
// differ in it alone, and in what follows from it.
type Versus struct {
	Dimension Dimension
	Measure   Measure
	// A and B are the values, for display. One is empty if it is the unrecorded value.
	A, B string
	// Pairs has those of one day first.
	Pairs []Pair
	// Ratio is the geometric mean of B's gains, and 0 without a pair. Difference is
	// the mean of B's figures less A's.
	Ratio, Difference float64
	// Wins are B's. The four add up to the pairs.
	Wins, Ties, Losses, Noisy int

	// as and bs are each side's results with a ranked figure.
	as, bs []*Result
}

// Compare sets value b of a setup's dimension against value a. The values match as
// those of a Filter do.
func Compare(results []*Result, d Dimension, a, b string, m Measure) *Versus {
	v := &Versus{Dimension: d, Measure: m}
	side := func(value string) (string, []*Result) {
		own := Select(results, []Filter{{d, []string{value}}})
		if len(own) > 0 {
			value = d.Text(own[0].Run)
		}
		return value, rankedIn(own, m)
	}
	v.A, v.as = side(a)
	v.B, v.bs = side(b)
	others := lo.GroupBy(v.bs, d.match)
	for _, own := range lo.PartitionBy(v.as, d.match) {
		for _, two := range d.partners(own, others[d.match(own[0])]) {
			// Two owners' machines of one name need not be alike.
			oneMachine := d == ByMachine || ownerOf(two[0].Run) == ownerOf(two[1].Run)
			if p, ok := PairOf(two[0], two[1], m); ok && oneMachine {
				v.Pairs = append(v.Pairs, p)
			}
		}
	}
	slices.SortFunc(v.Pairs, func(p, q Pair) int {
		x, y := p.A.Result, q.A.Result
		return cmp.Or(TrueFirst(p.SameDay, q.SameDay), x.Workload.Compare(y.Workload), strings.Compare(x.Setup, y.Setup))
	})
	for _, p := range v.Pairs {
		v.Difference += (p.B.Metric.Value - p.A.Metric.Value) / float64(len(v.Pairs))
	}
	counts := lo.CountValuesBy(v.Pairs, func(p Pair) Outcome { return p.Outcome })
	v.Wins, v.Ties, v.Losses, v.Noisy, v.Ratio = counts[Better], counts[Tied], counts[Worse], counts[Noisy], meanGain(v.Pairs)
	return v
}

// rankedIn returns the results of a known model that have a ranked figure.
func rankedIn(results []*Result, m Measure) []*Result {
	return lo.Filter(results, func(r *Result, _ int) bool { return r.RankedValue(m) != nil && ModelKey(r.Run) != "" })
}

// meanGain returns the geometric mean of the pairs' gains, or 0.
func meanGain(pairs []Pair) float64 {
	var logs []float64
	for _, p := range pairs {
		if p.Gain > 0 {
			logs = append(logs, math.Log(p.Gain))
		}
	}
	if len(logs) == 0 {
		return 0
	}
	return math.Exp(lo.Mean(logs))
}

// Decider returns the one pair of three or more without which the side that is ahead on
// average would not be, and the mean of the others. It is nil if there is none.
func (v *Versus) Decider() (pair *Pair, without float64) {
	margin := schema.Define(v.Measure.Metric).Display().TieMargin
	ahead := func(ratio float64) int {
		if min(ratio, 1/ratio) >= 1-margin {
			return 0
		}
		return cmp.Compare(ratio, 1)
	}
	if len(v.Pairs) < minException || v.Ratio == 0 || ahead(v.Ratio) == 0 {
		return nil, 0
	}
	sorted := slices.SortedFunc(slices.Values(v.Pairs), func(p, q Pair) int { return ahead(v.Ratio) * cmp.Compare(q.Gain, p.Gain) })
	if without = meanGain(sorted[1:]); without == 0 || ahead(without) == ahead(v.Ratio) {
		return nil, 0
	}
	return &sorted[0], without
}

// A match is equal for results that differ only in one dimension, in what follows
// from it, and in their arms.
type match struct{ setup, workload string }

func (d Dimension) match(r *Result) match { return match{SetupKey(r.Run, d, ByArm), r.workloadKey} }

// partners pairs off results that match. An arm is a difference, so arms must be
// equal, unless they are the only two of one study: then the dimension is what
// sets them apart.
func (d Dimension) partners(as, bs []*Result) (pairs [][2]*Result) {
	if len(as) == 0 || len(bs) == 0 {
		return nil
	}
	if d == ByArm || len(as) == 1 && len(bs) == 1 && as[0].Run.Study == bs[0].Run.Study {
		return [][2]*Result{closestInTime(as, bs)}
	}
	others := lo.GroupBy(bs, ByArm.Of)
	for _, own := range GroupBy(as, ByArm) {
		if theirs := others[own[0].Run.Arm]; len(theirs) > 0 {
			pairs = append(pairs, closestInTime(own, theirs))
		}
	}
	return pairs
}

// closestInTime chooses among results that differ in what follows from the
// dimension, such as an engine's versions: those of the last shared day, else the latest.
func closestInTime(as, bs []*Result) [2]*Result {
	day := func(r *Result, _ int) string { return r.Run.Day() }
	shared := lo.Max(lo.Intersect(lo.Map(as, day), lo.Map(bs, day)))
	onShared := func(r *Result) bool { return shared != "" && r.Run.Day() == shared }
	latest := func(results []*Result) *Result {
		return slices.MaxFunc(results, func(a, b *Result) int {
			return cmp.Or(TrueFirst(onShared(b), onShared(a)), strings.Compare(a.Run.Date.Value, b.Run.Date.Value),
				names.Compare(a.Run.EngineVersion.Value, b.Run.EngineVersion.Value), strings.Compare(a.Setup, b.Setup))
		})
	}
	return [2]*Result{latest(as), latest(bs)}
}
