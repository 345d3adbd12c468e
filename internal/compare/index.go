package compare

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// An Index holds an archive's results. It is built once, and then only read.
type Index struct {
	Results []*Result
	byRun   map[*schema.Run]*Result
}

// NewIndex pools runs into results.
func NewIndex(runs []*schema.Run) *Index {
	x := &Index{Results: Results(runs), byRun: make(map[*schema.Run]*Result, len(runs))}
	parallel.Each(x.Results, func(_ int, r *Result) {
		r.keys = keysOf(r)
		r.poolLeading()
	})
	for _, r := range x.Results {
		for _, run := range r.All() {
			x.byRun[run] = r
		}
	}
	return x
}

// Of returns the result that a run is part of. It is nil for another form of a test.
func (x *Index) Of(run *schema.Run) *Result { return x.byRun[run] }

// A Test is equal for the repeats of one setup under one workload.
type Test struct {
	setup    string
	Workload Workload
	// alone keeps apart runs of an unknown model, which need not be the same one.
	alone string
}

// TestOf disregards some dimensions of the setup.
func TestOf(r *schema.Run, except ...Dimension) Test {
	k := Test{setup: SetupKey(r, except...), Workload: WorkloadOf(r)}
	if ModelKey(r) == "" {
		k.alone = r.ID
	}
	return k
}

// Pool makes one result of runs, whatever their dates.
func Pool(runs []*schema.Run) *Result {
	w := WorkloadOf(runs[0])
	return (&Result{Setup: SetupKey(runs[0]), Workload: w, workloadKey: w.Key()}).part(runs)
}

// Results pools runs, for a caller that needs no Index. Neither the results nor their
// order depend on that of the runs, which need not be ranked.
func Results(runs []*schema.Run) (results []*Result) {
	listed := lo.Reject(runs, func(r *schema.Run, _ int) bool { return r.OtherForm })
	groups := Partition(listed, func(r *schema.Run) Key { return KeyFor(TestOf(r)) })
	results = make([]*Result, len(groups))
	parallel.Each(groups, func(i int, repeats []*schema.Run) {
		sortByDate(repeats)
		results[i] = Pool(repeats)
		if results[i].splitHistory(); len(results[i].Runs) > 1 {
			results[i].pooled = new(sync.Map)
		}
	})
	slices.SortFunc(results, func(a, b *Result) int {
		if c := strings.Compare(a.Setup, b.Setup); c != 0 {
			return c
		}
		return cmp.Or(a.Workload.Compare(b.Workload), strings.Compare(a.Run.ID, b.Run.ID))
	})
	return results
}
