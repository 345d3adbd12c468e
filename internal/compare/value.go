package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Value is one figure of a result. Its Entry is the median run's: of two middle
// runs, the worse.
type Value struct {
	Entry
	Result *Result
	// Repeats counts the runs behind the figure, which range from Min to Max.
	Repeats  int
	Min, Max float64
	// Ranked is false for a figure that may not win or enter a ratio; Barred says why.
	Ranked bool

	// low and high bound the middle of the repeats.
	low, high float64
	// like is equal for figures of one kind.
	like Key
}

// Value returns the result's figure, or nil if no repeat has it. Where repeats
// differ in clock or statistic, those of the commonest kind make the figure.
func (r *Result) Value(m Measure) *Value {
	if r.Case != "" && m.Case == "" {
		if v := r.commonest(Measure{m.Metric, m.Stat, r.Case}.Of); v != nil {
			return v
		}
		if v := r.commonest(m.Of); v != nil && v.Metric.Case == "" {
			return v
		}
		return nil
	}
	if r.metrics != nil && !isComputed(m.Metric) {
		i := slices.Index(r.metrics, m.Metric)
		if i < 0 {
			return nil
		} else if m.Stat == "" && m.Case == "" {
			return r.leading[i]
		}
	}
	return remember(r, m, func() *Value { return r.commonest(m.Of) })
}

// poolLeading finds each metric's figure ahead of its many uses, while the runs are in the processor's cache.
func (r *Result) poolLeading() {
	metrics := make([]string, 0, 16)
	for _, run := range r.candidates() {
		for _, figures := range [][]schema.Metric{run.Metrics, run.Derived} {
			for i := range figures {
				if name := figures[i].Name; !slices.Contains(metrics, name) {
					metrics = append(metrics, name)
				}
			}
		}
	}
	r.leading = lo.Map(metrics, func(name string, _ int) *Value { return r.Value(Measure{Metric: name}) })
	r.metrics = slices.Clone(metrics)
}

// RankedValue is Value, but nil for a figure that may not be ranked.
func (r *Result) RankedValue(m Measure) *Value {
	if v := r.Value(m); v != nil && v.Ranked {
		return v
	}
	return nil
}

// remember pools a result's repeats only once for each key.
func remember[K Measure | kind](r *Result, key K, find func() *Value) *Value {
	if r.pooled == nil {
		return find()
	}
	known, ok := r.pooled.Load(key)
	if !ok {
		known, _ = r.pooled.LoadOrStore(key, find())
	}
	return known.(*Value)
}

// Like returns the result's figure with the metric, statistic, case, suite and
// clock of another, or nil.
func (r *Result) Like(other Entry) *Value { return r.ofKind(other.kind()) }

func (r *Result) ofKind(k kind) *Value {
	return remember(r, k, func() *Value { return r.valueOf(k) })
}

func (r *Result) commonest(pick func(*schema.Run) *schema.Metric) *Value {
	runs := r.candidates()
	if len(runs) == 1 {
		m := pick(runs[0])
		if m == nil {
			return nil
		} else if r.Headline != nil && r.Headline.Metric == m && r.Headline.Result == r {
			return r.Headline
		}
		return r.median([]Entry{{runs[0], m}})
	}
	votes := map[kind]int{}
	for _, run := range runs {
		if m := pick(run); m != nil && Rankable(run, m) {
			// One figure that may be ranked outvotes all that may not.
			votes[kindOf(run, m)] += len(runs) + 1
		} else if m != nil {
			votes[kindOf(run, m)]++
		}
	}
	if len(votes) == 0 {
		return nil
	}
	return r.valueOf(commonestKind(votes))
}

// commonestKind returns the zero kind if there is no vote.
func commonestKind(votes map[kind]int) (best kind) {
	most := 0
	for k, n := range votes {
		if cmp.Or(most-n, k.compare(best)) < 0 {
			best, most = k, n
		}
	}
	return best
}

// compare breaks a tie between kinds: the whole run and the median come first.
func (k kind) compare(o kind) int {
	return cmp.Or(schema.Position(k.name)-schema.Position(o.name), strings.Compare(k.part, o.part),
		TrueFirst(k.stat == schema.StatMedian, o.stat == schema.StatMedian), strings.Compare(k.stat, o.stat),
		cmp.Compare(k.clock, o.clock), strings.Compare(k.suite, o.suite), strings.Compare(k.scope, o.scope))
}

// TrueFirst orders true before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (r *Result) valueOf(k kind) *Value {
	ranked, barred := r.entriesOf(k)
	return r.median(lo.CoalesceSliceOrEmpty(ranked, barred))
}

// entriesOf returns the repeats' figures of one kind, oldest first: those that may be ranked, and the others.
func (r *Result) entriesOf(k kind) (ranked, barred []Entry) {
	for _, run := range r.candidates() {
		if m := k.of(run); m != nil && Rankable(run, m) {
			ranked = append(ranked, Entry{run, m})
		} else if m != nil {
			barred = append(barred, Entry{run, m})
		}
	}
	return ranked, barred
}

// entries returns the figures behind a ranked value, oldest first.
func (v *Value) entries() []Entry {
	ranked, _ := v.Result.entriesOf(v.kind())
	return ranked
}

// median sorts entries of one kind, and returns nil if there are none.
func (r *Result) median(entries []Entry) *Value {
	n := len(entries)
	if n == 0 {
		return nil
	}
	sortBestFirst(entries)
	span := func(skip int) (float64, float64) {
		a, b := entries[skip].Metric.Value, entries[n-1-skip].Metric.Value
		return min(a, b), max(a, b)
	}
	v := &Value{Entry: entries[n/2], Result: r, Repeats: n, like: KeyFor(entries[0].kind())}
	v.Ranked = Rankable(v.Run, v.Metric)
	v.Min, v.Max = span(0)
	// The middle half, or the median's 95% confidence interval once that is narrower.
	v.low, v.high = span(max(n/4, int(float64(n)/2-math.Sqrt(float64(n)))))
	return v
}

// bestFirst orders figures of one metric. Equal ones go by run id.
func bestFirst(a, b Entry) int { return inDirection(a, b, betterOf(a)) }

// absentLast is bestFirst for figures that may be nil.
func absentLast(a, b *Value) int {
	if a == nil || b == nil {
		return TrueFirst(a != nil, b != nil)
	}
	return bestFirst(a.Entry, b.Entry)
}

func betterOf(e Entry) int { return int(cmp.Or(schema.Define(e.Metric.Name).Better, schema.Higher)) }

func inDirection(a, b Entry, better int) int {
	if a.Metric.Value == b.Metric.Value {
		return strings.Compare(a.Run.ID, b.Run.ID)
	}
	return cmp.Compare(b.Metric.Value, a.Metric.Value) * better
}

func (e Entry) kind() kind { return kindOf(e.Run, e.Metric) }

// Alone returns a run's figure as that of a result without other repeats.
func Alone(e Entry) *Value { return (*Result)(nil).median([]Entry{e}) }

// OrderKinds orders figures by their case, statistic, clock and suite. It is 0 for
// like figures. Of kinds that are equally common, a leaderboard ranks the first.
func OrderKinds(a, b Entry) int { return a.kind().compare(b.kind()) }

// Kind is equal for figures that have the same metric, statistic, case, suite and clock.
func (v *Value) Kind() Key { return v.like }
