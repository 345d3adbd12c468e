package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// maxPaired bounds the runs of one machine, model and workload that are paired
// with each other, as pairing is quadratic. The last ones are taken.
const maxPaired = 100

// An Effect is a pair of runs that differ in one recorded factor.
type Effect struct {
	// From is empty where only the second run recorded the factor.
	Factor, From, To string
	// Before and After are the headline figures, which share a cohort.
	Before, After Entry
	// OneSided names the other factors that only one run recorded, any of which
	// may be the real cause. Blank names those that neither did.
	OneSided, Blank []string
}

// Pair returns the figures of both runs for another metric, if they share a
// cohort and may be ranked.
func (e *Effect) Pair(name string) (before, after Entry, ok bool) {
	m := Figure(e.Before.Run, name)
	if m == nil || m.Rank == 0 {
		return Entry{}, Entry{}, false
	}
	other := RankedIn(e.After.Run, m.Cohort)
	return Entry{e.Before.Run, m}, Entry{e.After.Run, other}, other != nil
}

// size is the larger of the changes in speed and quality.
func (e *Effect) size() float64 {
	change := func(a, b *schema.Metric) float64 { return math.Abs(a.Value-b.Value) / max(a.Value, b.Value, 1e-9) }
	size := change(e.Before.Metric, e.After.Metric)
	if before, after, ok := e.Pair(schema.Quality); ok {
		size = max(size, change(before.Metric, after.Metric))
	}
	return size
}

// Effects finds the pairs of ranked runs, on one machine with one model and
// workload, that differ in one recorded factor. Of the pairs that show the same
// change it keeps the best documented. Those come first, then larger effects.
func Effects(runs []*schema.Run) []Effect {
	type place struct {
		hardware, model, scope string
		workload               Workload
	}
	var all []Effect
	for _, group := range lo.PartitionBy(lo.Filter(runs, func(r *schema.Run, _ int) bool { return r.Counts() }), func(r *schema.Run) place {
		return place{r.Hardware.Key(), r.Model.Key(), SetupScope(r), WorkloadOf(r)}
	}) {
		all = append(all, effectsWithin(group[max(0, len(group)-maxPaired):])...)
	}
	slices.SortStableFunc(all, func(a, b Effect) int {
		if c := cmp.Compare(len(a.OneSided), len(b.OneSided)); c != 0 {
			return c
		}
		return cmp.Compare(b.size(), a.size())
	})
	return all
}

func effectsWithin(runs []*schema.Run) []Effect {
	type change struct{ factor, from, to, quant, backend string }
	var effects []Effect
	index := map[change]int{}
	for i, a := range runs {
		for _, b := range runs[i+1:] {
			e, ok := effectOf(a, b)
			if !ok {
				continue
			}
			key := change{e.Factor, e.From, e.To, e.After.Run.Quant.Value, e.After.Run.Backend.Value}
			if j, seen := index[key]; !seen {
				index[key] = len(effects)
				effects = append(effects, e)
			} else if cmp.Or(len(e.OneSided)-len(effects[j].OneSided), len(e.Blank)-len(effects[j].Blank)) < 0 {
				effects[j] = e
			}
		}
	}
	return effects
}

func effectOf(a, b *schema.Run) (Effect, bool) {
	var differing, oneSided []Factor
	var blank []string
	for _, f := range Factors(a, b) {
		switch {
		case f.Same():
		case len(differing) > 0 && f.Field.Follows == differing[0].Field.Name:
		case f.Differs():
			differing = append(differing, f)
		case f.Blank():
			blank = append(blank, f.Name)
		default:
			oneSided = append(oneSided, f)
		}
	}
	// A setting that one run adds to an otherwise equal record is a change too.
	if len(differing) == 0 && len(oneSided) == 1 && oneSided[0].Field.Kind == schema.KindSetting {
		differing, oneSided = oneSided, nil
	}
	if len(differing) != 1 {
		return Effect{}, false
	}
	f := differing[0]
	from, to := f.Values[0], f.Values[1]
	if changeOrder(from, to) > 0 {
		a, b, from, to = b, a, to, from
	}
	before := Headline(a)
	if before == nil || before.Rank == 0 {
		return Effect{}, false
	}
	after := RankedIn(b, before.Cohort)
	e := Effect{Factor: f.Name, From: from, To: to, Before: Entry{a, before}, After: Entry{b, after}, Blank: blank}
	for _, other := range oneSided {
		e.OneSided = append(e.OneSided, other.Name)
	}
	return e, after != nil
}

// changeOrder reads a change from unrecorded or off to on, and from small to large.
func changeOrder(a, b string) int {
	stage := func(v string) int { return slices.Index([]string{"off", ""}, v) }
	return cmp.Or(cmp.Compare(stage(b), stage(a)), names.Compare(a, b))
}
