package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/aclements/go-moremath/stats"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Result is the repeats of one recorded setup under one workload. It is the unit
// of every ranking, table, curve and sentence. It does not change once it is made.
type Result struct {
	// Setup is equal for results of one recorded setup. It is not for display.
	Setup    string
	Workload Workload
	// Run stands for the result: the median run by Headline, if there is one.
	Run *schema.Run
	// Headline is the figure that the result is known by, or nil.
	Headline *Value
	// Runs are the repeats since the last lasting change, and Earlier those before
	// it. Excluded are the runs that do not count. All are oldest first.
	Runs, Earlier, Excluded []*schema.Run

	// found remembers the figures of a result with many runs, by Measure and by kind. Each
	// takes a pass over the runs, and the page of each run may ask for it.
	found *sync.Map
}

// manyRuns is the number of runs from which a result remembers its figures.
const manyRuns = 8

// Results pools runs. Neither the results nor their order depend on that of the
// runs, which need not be ranked.
func Results(runs []*schema.Run) []*Result {
	type key struct {
		setup    string
		workload Workload
		// alone keeps apart runs of an unknown model, which need not be the same one.
		alone string
	}
	index := map[key]*Result{}
	var results []*Result
	for _, run := range runs {
		if run.OtherForm {
			continue
		}
		k := key{SetupKey(run, ""), WorkloadOf(run), lo.Ternary(run.Model.Value == "" && run.Arm == "", run.ID, "")}
		r := index[k]
		if r == nil {
			r = &Result{Setup: k.setup, Workload: k.workload}
			index[k], results = r, append(results, r)
		}
		r.add(run)
	}
	for _, r := range results {
		sortByDate(r.Runs)
		sortByDate(r.Excluded)
		r.summarise()
		r.splitHistory()
		if len(r.Runs)+len(r.Excluded) >= manyRuns {
			r.found = new(sync.Map)
		}
	}
	slices.SortFunc(results, func(a, b *Result) int {
		if c := strings.Compare(a.Setup, b.Setup); c != 0 {
			return c
		}
		return cmp.Or(a.Workload.Compare(b.Workload), strings.Compare(a.Run.ID, b.Run.ID))
	})
	return results
}

// ByRun finds the result of each run.
func ByRun(results []*Result) map[*schema.Run]*Result {
	index := make(map[*schema.Run]*Result, len(results))
	for _, r := range results {
		for _, run := range r.All() {
			index[run] = r
		}
	}
	return index
}

// inOrderOf is Results, in the order of each one's first run.
func inOrderOf(runs []*schema.Run) []*Result {
	resultOf := ByRun(Results(runs))
	return lo.Compact(lo.Uniq(lo.Map(runs, func(r *schema.Run, _ int) *Result { return resultOf[r] })))
}

// Representatives returns the Run of each result.
func Representatives(results []*Result) []*schema.Run {
	return lo.Map(results, func(r *Result, _ int) *schema.Run { return r.Run })
}

// All returns the earlier, current and excluded runs.
func (r *Result) All() []*schema.Run { return slices.Concat(r.Earlier, r.Runs, r.Excluded) }

// Failed reports a result that has only runs which failed.
func (r *Result) Failed() bool { return len(r.Runs) == 0 && r.Run.Status == schema.Failed }

func (r *Result) add(run *schema.Run) {
	if run.Counts() {
		r.Runs = append(r.Runs, run)
	} else {
		r.Excluded = append(r.Excluded, run)
	}
}

func sortByDate(runs []*schema.Run) {
	slices.SortFunc(runs, func(a, b *schema.Run) int {
		return cmp.Or(strings.Compare(a.Date.Value, b.Date.Value), strings.Compare(a.ID, b.ID))
	})
}

// candidates returns the runs that figures come from: those that count, else
// those that at least did not fail, else the rest.
func (r *Result) candidates() []*schema.Run {
	if len(r.Runs) > 0 {
		return r.Runs
	}
	if ran := lo.Filter(r.Excluded, func(run *schema.Run, _ int) bool { return run.Status != schema.Failed }); len(ran) > 0 {
		return ran
	}
	return r.Excluded
}

func (r *Result) summarise() {
	r.Run, r.Headline = lo.LastOrEmpty(r.candidates()), r.commonest(Headline)
	if r.Headline != nil {
		r.Run = r.Headline.Run
	}
}

// Days splits a result, with its history, into one result for each day.
func (r *Result) Days() []*Result {
	all := r.All()
	sortByDate(all)
	return lo.Map(lo.PartitionBy(all, (*schema.Run).Day), func(runs []*schema.Run, _ int) *Result { return r.part(runs) })
}

func (r *Result) part(runs []*schema.Run) *Result {
	part := &Result{Setup: r.Setup, Workload: r.Workload}
	for _, run := range runs {
		part.add(run)
	}
	part.summarise()
	return part
}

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
}

// Value returns the result's figure, or nil if no repeat has it. Where repeats
// differ in clock or statistic, those of the commonest kind make the figure.
func (r *Result) Value(m Measure) *Value {
	if r.found == nil {
		return r.commonest(m.Of)
	}
	return remember(r, m, func() *Value { return r.commonest(m.Of) })
}

// remember returns a copy of what find gave when it was first called for a key.
func remember[K Measure | kind](r *Result, key K, find func() *Value) *Value {
	known, ok := r.found.Load(key)
	if !ok {
		known, _ = r.found.LoadOrStore(key, sync.OnceValue(find))
	}
	if v := known.(func() *Value)(); v != nil {
		return new(*v)
	}
	return nil
}

// Parts returns the figure for the whole run or, where there is none, that of each case.
func (r *Result) Parts(m Measure) []*Value {
	first := r.Value(m)
	if first == nil {
		return nil
	}
	if first.Metric.Case == "" || m.Case != "" {
		return []*Value{first}
	}
	return lo.FilterMap(Parts(first.Run, m.Metric), func(part *schema.Metric, _ int) (*Value, bool) {
		m.Case = part.Case
		v := r.Value(m)
		return v, v != nil
	})
}

// Like returns the result's figure with the metric, statistic, case, suite and
// clock of another, or nil.
func (r *Result) Like(other Entry) *Value { return r.ofKind(other.kind()) }

func (r *Result) ofKind(k kind) *Value {
	if r.found == nil {
		return r.valueOf(k)
	}
	return remember(r, k, func() *Value { return r.valueOf(k) })
}

func (r *Result) commonest(pick func(*schema.Run) *schema.Metric) *Value {
	runs := r.candidates()
	if len(runs) == 1 {
		if m := pick(runs[0]); m != nil {
			return r.median([]Entry{{runs[0], m}})
		}
		return nil
	}
	votes := map[kind]int{}
	for _, run := range runs {
		if m := pick(run); m != nil {
			// One figure that may be ranked outvotes all that may not.
			votes[kindOf(run, m)] += lo.Ternary(Rankable(run, m), len(runs)+1, 1)
		}
	}
	if len(votes) == 0 {
		return nil
	}
	return r.valueOf(commonestKind(votes))
}

func commonestKind(votes map[kind]int) kind {
	return slices.MinFunc(lo.Keys(votes), func(a, b kind) int { return cmp.Or(votes[b]-votes[a], a.compare(b)) })
}

// compare breaks a tie between kinds: the whole run and the median come first.
func (k kind) compare(o kind) int {
	return cmp.Or(schema.Position(k.name)-schema.Position(o.name), strings.Compare(k.part, o.part),
		trueFirst(k.stat == schema.StatMedian, o.stat == schema.StatMedian), strings.Compare(k.stat, o.stat),
		cmp.Compare(k.clock, o.clock), strings.Compare(k.suite, o.suite), strings.Compare(k.scope, o.scope))
}

func trueFirst(a, b bool) int { return lo.Ternary(a, 0, 1) - lo.Ternary(b, 0, 1) }

func (r *Result) valueOf(k kind) *Value {
	var ranked, barred []Entry
	for _, run := range r.candidates() {
		if m := k.of(run); m != nil && Rankable(run, m) {
			ranked = append(ranked, Entry{run, m})
		} else if m != nil {
			barred = append(barred, Entry{run, m})
		}
	}
	return r.median(lo.Ternary(len(ranked) > 0, ranked, barred))
}

// median sorts entries of one kind, and returns nil if there are none.
func (r *Result) median(entries []Entry) *Value {
	n := len(entries)
	if n == 0 {
		return nil
	}
	if n > 1 {
		better := betterOf(entries[0])
		slices.SortFunc(entries, func(a, b Entry) int { return inDirection(a, b, better) })
	}
	span := func(skip int) (float64, float64) {
		a, b := entries[skip].Metric.Value, entries[n-1-skip].Metric.Value
		return min(a, b), max(a, b)
	}
	v := &Value{Entry: entries[n/2], Result: r, Repeats: n}
	v.Ranked = Rankable(v.Run, v.Metric)
	v.Min, v.Max = span(0)
	// The middle half, or the median's 95% confidence interval once that is narrower.
	v.low, v.high = span(max(n/4, int(float64(n)/2-math.Sqrt(float64(n)))))
	return v
}

// bestFirst orders figures of one metric. Equal ones go by run id.
func bestFirst(a, b Entry) int { return inDirection(a, b, betterOf(a)) }

func betterOf(e Entry) int { return int(cmp.Or(schema.Define(e.Metric.Name).Better, schema.Higher)) }

func inDirection(a, b Entry, better int) int {
	if a.Metric.Value == b.Metric.Value {
		return strings.Compare(a.Run.ID, b.Run.ID)
	}
	return cmp.Compare(b.Metric.Value, a.Metric.Value) * better
}

// Against compares a result's figure with a reference. A gap is too noisy to tell
// where the middle ranges of the repeats overlap or, for two single runs, where
// Welch's t-test cannot confirm it.
func (v *Value) Against(reference *Value) Verdict {
	verdict := judge(v.Entry, reference.Entry, func() bool {
		if v.Repeats == 1 && reference.Repeats == 1 {
			return withinNoise(v.Entry, reference.Entry)
		}
		low, high := v.interval()
		otherLow, otherHigh := reference.interval()
		return low <= otherHigh && otherLow <= high
	})
	if verdict.Outcome != Incomparable {
		verdict.SpreadUnknown = !v.noiseKnown() || !reference.noiseKnown()
	}
	return verdict
}

func (v *Value) noiseKnown() bool { return v.Repeats > 1 || NoiseKnown(v.Entry) }

// interval is the middle of the repeats, or two standard errors around a single run.
func (v *Value) interval() (low, high float64) {
	if noise, ok := NoiseOf(v.Entry); ok && v.Repeats == 1 {
		margin := stats.StdNormal.InvCDF(1-alpha/2) * math.Sqrt(noise.variance/noise.n)
		return v.low - margin, v.high + margin
	}
	return v.low, v.high
}

func (e Entry) kind() kind { return kindOf(e.Run, e.Metric) }
