package compare

import (
	"cmp"
	"slices"
	"strings"
	"sync"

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

// ByWorkload groups results by their workload, in the order of each one's first result.
func ByWorkload(results []*Result) [][]*Result {
	if len(results) > 0 && lo.EveryBy(results, func(r *Result) bool { return r.Workload == results[0].Workload }) {
		return [][]*Result{results}
	}
	return lo.PartitionBy(results, func(r *Result) Workload { return r.Workload })
}

// Representatives returns the Run of each result.
func Representatives(results []*Result) []*schema.Run {
	return lo.Map(results, func(r *Result, _ int) *schema.Run { return r.Run })
}

// All returns the earlier, current and excluded runs.
func (r *Result) All() []*schema.Run { return slices.Concat(r.Earlier, r.Runs, r.Excluded) }

// Failed reports a result that has only runs which failed.
func (r *Result) Failed() bool { return len(r.Runs) == 0 && r.Run.Status == schema.Failed }

// Crashed reports a result that failed before it stated its whole workload.
func (r *Result) Crashed() bool { return r.Failed() && r.Workload.Scope != "" }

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

// MayStandFor reports whether the result Crashed, and what it did state agrees with w.
func (r *Result) MayStandFor(w Workload) bool {
	return r.Crashed() && agrees(r.Workload, w)
}
