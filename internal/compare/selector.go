package compare

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A selector selects from the same results many times. It looks only at the results of the
// machines that the filters keep, so a selection for each machine takes linear time in all.
type selector struct {
	results []*Result
	// places has the indexes of each machine's results.
	places [][]int
}

func newSelector(results []*Result) selector {
	return selector{results, lo.PartitionBy(lo.Range(len(results)), func(i int) string { return results[i].Run.Hardware.Key() })}
}

// where is Select.
func (s selector) where(filters []Filter) []*Result {
	ofMachine, others := lo.FilterReject(filters, func(f Filter, _ int) bool { return f.Name == schema.FieldHardware })
	kept := lo.Flatten(lo.Filter(s.places, func(own []int, _ int) bool {
		return lo.EveryBy(ofMachine, func(f Filter) bool { return f.Keeps(s.results[own[0]].Run) })
	}))
	slices.Sort(kept)
	return Select(lo.Map(kept, func(i, _ int) *Result { return s.results[i] }), others)
}
