package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A Versus compares two values of one dimension over the pairs of results that
// differ in it alone.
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

	near   func() []Pair
	wanted func() *Wanted
}

// Wanted returns the one measurement that would give a head-to-head its first pair, or nil.
// It is found on demand.
func (v *Versus) Wanted() *Wanted {
	if v.wanted == nil {
		return nil
	}
	return v.wanted()
}

// Near returns the near pairs of a head-to-head that has no pair. They are found on
// demand, as few such head-to-heads are put in words. See nearPairs.
func (v *Versus) Near() []Pair {
	if v.near == nil {
		return nil
	}
	return v.near()
}

// Swapped returns the same head-to-head with A and B exchanged.
func (v *Versus) Swapped() *Versus {
	swapped := &Versus{Dimension: v.Dimension, Measure: v.Measure, A: v.B, B: v.A, wanted: v.wanted}
	swap := func(p Pair, _ int) Pair { return Pair{p.B, p.A, p.A.Against(p.B), p.SameDay} }
	swapped.Pairs, swapped.near = lo.Map(v.Pairs, swap), func() []Pair { return lo.Map(v.Near(), swap) }
	swapped.tally()
	return swapped
}

// Wanted is a measurement that would make a pair: that of Like, with the dimension
// changed to the value that Other has.
type Wanted struct{ Like, Other *Result }

// A side is the results that have one value of a dimension, and a ranked figure.
type side struct {
	text    string
	results []*Result
	matches map[int][]*Result
}

func (d *Matcher) side(text string, results []*Result, m Measure) side {
	ranked := lo.Filter(results, func(r *Result, _ int) bool {
		v := r.Value(m)
		return v != nil && v.Ranked
	})
	if len(results) > 0 {
		text = d.Text(results[0].Run)
	}
	return side{text, ranked, lo.GroupBy(ranked, d.group)}
}

// Compare sets value b of a setup's dimension against value a. The values match as
// those of a Filter do.
func (d *Matcher) Compare(results []*Result, a, b string, m Measure) *Versus {
	having := func(value string) side {
		return d.side(value, Select(results, []Filter{{d.Dimension, []string{value}}}), m)
	}
	return d.versus(having(a), having(b), m)
}

// Compare is Matcher.Compare, for one question.
func Compare(results []*Result, d Dimension, a, b string, m Measure) *Versus {
	return NewMatcher(d).Compare(results, a, b, m)
}

// HeadToHeads is Matcher.HeadToHeads, for one question.
func HeadToHeads(results []*Result, d Dimension, m Measure) []*Versus {
	return NewMatcher(d).HeadToHeads(results, m)
}

// maxRoundRobin is the most values that are each compared with every other.
const maxRoundRobin = 8

// HeadToHeads compares the recorded values of a dimension with each other, as opponents
// chooses. Those with most pairs come first, and those with none last. B is the one that is ahead.
func (d *Matcher) HeadToHeads(results []*Result, m Measure) []*Versus {
	var sides []side
	for _, group := range lo.PartitionBy(results, func(r *Result) string { return d.Key(r.Run) }) {
		if s := d.side("", group, m); len(s.results) > 0 && (s.text != "" || d.Kind == schema.KindSetting) {
			sides = append(sides, s)
		}
	}
	slices.SortFunc(sides, func(a, b side) int { return cmp.Or(len(b.results)-len(a.results), names.Compare(a.text, b.text)) })
	var all []*Versus
	for _, two := range opponents(sides) {
		a, b := sides[two[0]], sides[two[1]]
		v := d.versus(a, b, m)
		if v.Ratio > 0 && v.Ratio < 1 {
			v = d.versus(b, a, m)
		}
		all = append(all, v)
	}
	slices.SortStableFunc(all, func(a, b *Versus) int { return len(b.Pairs) - len(a.Pairs) })
	return all
}

// opponents returns the indexes of the sides to compare, which have the most results first.
// Few sides all meet. Of many, those meet that have results which match, but where many
// match at once they meet only the first. A side that meets none before it meets the first of all.
func opponents(sides []side) (pairs [][2]int) {
	matching := map[int][]int{}
	for i, s := range sides {
		for group := range s.matches {
			matching[group] = append(matching[group], i)
		}
	}
	for j, s := range sides {
		earlier := lo.Range(min(j, maxRoundRobin))
		if len(sides) > maxRoundRobin && j > 0 {
			earlier = nil
			for group := range s.matches {
				others := lo.Ternary(len(matching[group]) > maxRoundRobin, matching[group][:1], matching[group])
				earlier = append(earlier, lo.Filter(others, func(i, _ int) bool { return i < j })...)
			}
			earlier = lo.CoalesceSliceOrEmpty(lo.Uniq(earlier), []int{0})
		}
		pairs = append(pairs, lo.Map(earlier, func(i, _ int) [2]int { return [2]int{i, j} })...)
	}
	slices.SortFunc(pairs, func(p, q [2]int) int { return slices.Compare(p[:], q[:]) })
	return pairs
}

func (d Dimension) versus(a, b side, m Measure) *Versus {
	v := &Versus{Dimension: d, Measure: m, A: a.text, B: b.text}
	for key := range lo.Ternary(len(a.matches) < len(b.matches), a.matches, b.matches) {
		for _, c := range d.partners(a.matches[key], b.matches[key]) {
			if p, ok := PairOf(c[0], c[1], m); ok {
				v.Pairs = append(v.Pairs, p)
			}
		}
	}
	slices.SortFunc(v.Pairs, func(p, q Pair) int {
		return cmp.Or(trueFirst(p.SameDay, q.SameDay), p.A.Result.Workload.Compare(q.A.Result.Workload), strings.Compare(p.A.Result.Setup, q.A.Result.Setup))
	})
	if v.tally(); len(v.Pairs) == 0 {
		v.wanted = sync.OnceValue(func() *Wanted { return d.wanted(a.results, b.results) })
		v.near = sync.OnceValue(func() []Pair { return d.nearPairs(a.results, b.results, m) })
	}
	return v
}

func (v *Versus) tally() {
	var logs []float64
	for _, p := range v.Pairs {
		v.Difference += (p.B.Metric.Value - p.A.Metric.Value) / float64(len(v.Pairs))
		if p.Gain > 0 {
			logs = append(logs, math.Log(p.Gain))
		}
	}
	count := func(o Outcome) int { return lo.CountBy(v.Pairs, func(p Pair) bool { return p.Outcome == o }) }
	v.Wins, v.Ties, v.Losses, v.Noisy = count(Better), count(Tied), count(Worse), count(Noisy)
	if len(logs) > 0 {
		v.Ratio = math.Exp(lo.Mean(logs))
	}
}

// wanted proposes to repeat a result of one side on the other, preferring a model and
// workload that the other has run. It asks no machine for a backend that it has not
// used, as it may have none. It looks at a bounded number of results.
func (d Dimension) wanted(as, bs []*Result) (best *Wanted) {
	most := -1
	for _, sides := range [][2][]*Result{{as, bs}, {bs, as}} {
		for _, a := range lo.Slice(sides[0], 0, maxPaired) {
			for _, b := range lo.Slice(sides[1], 0, maxPaired) {
				x, y := a.Run, b.Run
				if d.Name == schema.FieldHardware && x.Backend.Value != "" && x.Backend.Value != y.Backend.Value {
					continue
				}
				shared := lo.Count([]bool{x.Quant.Value == y.Quant.Value, x.Engine.Value == y.Engine.Value, x.Backend.Value == y.Backend.Value}, true) +
					4*lo.Count([]bool{x.Model.Key() == y.Model.Key(), a.Workload == b.Workload, a.Workload.Scope == ""}, true)
				if shared > most {
					best, most = &Wanted{a, b}, shared
				}
			}
		}
	}
	return best
}
