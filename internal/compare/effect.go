package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// maxPaired is the most results of one machine, model and workload that are each
// tried against every other. In a larger group, a result is paired with the next
// one that records all the same but for one factor.
const maxPaired = 60

// An Effect is a pair of results that differ in one recorded factor.
type Effect struct {
	// From is empty where only the second run recorded the factor.
	Factor, From, To string
	// Pair has the headline figures before the change, A, and after it.
	Pair
	// OneSided names the other factors that only one run recorded, any of which
	// may be the real cause. Blank names those that neither did.
	OneSided, Blank []string
}

// size is the larger of the changes in speed and quality.
func (e *Effect) size() float64 {
	change := func(a, b *schema.Metric) float64 { return math.Abs(a.Value-b.Value) / max(a.Value, b.Value, 1e-9) }
	size := change(e.A.Metric, e.B.Metric)
	if quality, ok := pairValues(e.A.Result, e.B.Result, Measure{Metric: schema.Quality}); ok {
		size = max(size, change(quality.A.Metric, quality.B.Metric))
	}
	return size
}

// EffectsOf finds the pairs of results, on one machine with one model and
// workload, that differ in one recorded factor. Of the pairs that show the same
// change it keeps one of a single day, and then the best documented. The best
// documented come first, then larger effects.
func EffectsOf(results []*Result) []Effect {
	type place struct {
		hardware, model, scope string
		workload               Workload
	}
	ranked := lo.Filter(results, func(r *Result, _ int) bool { return r.Headline != nil && r.Headline.Ranked })
	var all []Effect
	for _, group := range lo.PartitionBy(ranked, func(r *Result) place {
		return place{r.Run.Hardware.Key(), r.Run.Model.Key(), SetupScope(r.Run), r.Workload}
	}) {
		all = append(all, effectsWithin(group)...)
	}
	type sized struct {
		Effect
		size float64
	}
	list := lo.Map(all, func(e Effect, _ int) sized { return sized{e, e.size()} })
	slices.SortStableFunc(list, func(a, b sized) int {
		return cmp.Or(len(a.OneSided)-len(b.OneSided), cmp.Compare(b.size, a.size))
	})
	return lo.Map(list, func(s sized, _ int) Effect { return s.Effect })
}

func effectsWithin(results []*Result) []Effect {
	type change struct{ factor, from, to, quant, backend string }
	var effects []Effect
	index := map[change]int{}
	for _, c := range candidatePairs(results) {
		e, ok := effectOf(c[0], c[1])
		if !ok {
			continue
		}
		key := change{e.Factor, e.From, e.To, e.B.Run.Quant.Value, e.B.Run.Backend.Value}
		if j, seen := index[key]; !seen {
			index[key] = len(effects)
			effects = append(effects, e)
		} else if old := &effects[j]; cmp.Or(trueFirst(e.SameDay, old.SameDay), len(e.OneSided)-len(old.OneSided), len(e.Blank)-len(old.Blank)) < 0 {
			effects[j] = e
		}
	}
	return effects
}

func candidatePairs(results []*Result) (pairs [][2]*Result) {
	if len(results) <= maxPaired {
		for i, a := range results {
			for _, b := range results[i+1:] {
				pairs = append(pairs, [2]*Result{a, b})
			}
		}
		return pairs
	}
	for _, d := range Varying(results) {
		for _, same := range lo.PartitionBy(results, d.matchKey) {
			slices.SortStableFunc(same, func(a, b *Result) int { return changeOrder(d.Text(a.Run), d.Text(b.Run)) })
			for i := 1; i < len(same); i++ {
				pairs = append(pairs, [2]*Result{same[i-1], same[i]})
			}
		}
	}
	return pairs
}

func effectOf(a, b *Result) (Effect, bool) {
	var differing, oneSided []Factor
	var blank []string
	for _, f := range Factors(a.Run, b.Run) {
		switch {
		case len(differing) > 1:
			return Effect{}, false
		case f.Same(), f.Name == ArmName:
		case len(differing) > 0 && f.Follows == differing[0].Name && !differing[0].Setting:
		case f.Differs():
			differing = append(differing, f)
		case f.Blank():
			blank = append(blank, f.Name)
		default:
			oneSided = append(oneSided, f)
		}
	}
	// A setting that one run adds to an otherwise equal record is a change too.
	if len(differing) == 0 && len(oneSided) == 1 && oneSided[0].Setting {
		differing, oneSided = oneSided, nil
	}
	if len(differing) == 0 && a.Run.Arm != b.Run.Arm && a.Run.Study == b.Run.Study {
		differing = []Factor{{Name: ArmName, Values: []string{a.Run.Arm, b.Run.Arm}}}
	}
	if len(differing) != 1 {
		return Effect{}, false
	}
	f := differing[0]
	from, to := f.Values[0], f.Values[1]
	if changeOrder(from, to) > 0 {
		a, b, from, to = b, a, to, from
	}
	p, ok := PairOf(a, b, Measure{Metric: a.Headline.Metric.Name})
	if !ok {
		return Effect{}, false
	}
	e := Effect{Factor: f.Name, From: from, To: to, Pair: p, Blank: blank}
	for _, other := range oneSided {
		e.OneSided = append(e.OneSided, other.Name)
	}
	return e, true
}

// changeOrder reads a change from unrecorded or off to on, and from small to large.
func changeOrder(a, b string) int {
	stage := func(v string) int { return slices.Index([]string{"off", ""}, v) }
	return cmp.Or(cmp.Compare(stage(b), stage(a)), names.Compare(a, b))
}
