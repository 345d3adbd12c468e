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

	// Case is set by SplitCases, and names the part of the runs that its figures are of.
	Case string

	workloadKey string
	// An Index sets keys, and leading, which has the figure for each of the metrics that a repeat has.
	keys    []Key
	metrics []string
	leading []*Value
	// pooled has the figures of a result with repeats, by Measure and by kind, each made once.
	pooled *sync.Map
}

// SplitCases replaces each result that has a measure only for its cases by one result for each case.
func SplitCases(results []*Result, m Measure) (split []*Result) {
	for _, r := range results {
		v := r.Value(m)
		if v == nil || v.Metric.Case == "" {
			split = append(split, r)
			continue
		}
		for _, name := range lo.Uniq(lo.Map(v.Run.Metrics, func(f schema.Metric, _ int) string { return f.Case })) {
			part := *r
			part.Case, part.pooled, part.metrics = name, nil, nil
			if part.Headline = part.Value(m); name != "" && part.Headline != nil {
				split = append(split, &part)
			}
		}
	}
	return split
}

// Representatives returns the Run of each result.
func Representatives(results []*Result) []*schema.Run {
	return lo.Map(results, func(r *Result, _ int) *schema.Run { return r.Run })
}

// ResultsOf returns the Result of each figure.
func ResultsOf(values []*Value) []*Result {
	return lo.Map(values, func(v *Value, _ int) *Result { return v.Result })
}

// All returns the earlier, current and excluded runs.
func (r *Result) All() []*schema.Run { return slices.Concat(r.Earlier, r.Runs, r.Excluded) }

// Outdated reports one of its runs that is from before the last lasting change.
func (r *Result) Outdated(run *schema.Run) bool {
	return len(r.Earlier) > 0 && run.Counts() && run.Day() < r.Runs[0].Day()
}

// Ranked reports a result whose headline may be ranked.
func (r *Result) Ranked() bool { return r.Headline != nil && r.Headline.Ranked }

// Failed reports a result that has only runs which failed.
func (r *Result) Failed() bool { return len(r.Runs) == 0 && r.Run.Status == schema.Failed }

// Crashed reports a result that failed before it stated its whole workload.
func (r *Result) Crashed() bool { return r.Failed() && r.Workload.Scope != "" }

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
	r.Run, r.Headline = lo.LastOrEmpty(r.candidates()), nil
	if r.Headline = r.commonest(Headline); r.Headline != nil {
		r.Run = r.Headline.Run
	}
}

// Days splits a result, with its history, into one result for each day.
func (r *Result) Days() []*Result {
	all := r.All()
	sortByDate(all)
	return lo.Map(lo.PartitionBy(all, (*schema.Run).Day), func(runs []*schema.Run, _ int) *Result { return r.part(runs) })
}

// part returns the result of some runs of the same test.
func (r *Result) part(runs []*schema.Run) *Result {
	part := &Result{Setup: r.Setup, Workload: r.Workload, Case: r.Case, workloadKey: r.workloadKey}
	for _, run := range runs {
		if run.Counts() {
			part.Runs = append(part.Runs, run)
		} else {
			part.Excluded = append(part.Excluded, run)
		}
	}
	part.summarise()
	return part
}
