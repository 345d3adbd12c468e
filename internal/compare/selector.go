package compare

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A selector answers many selections from one list of results, without going through
// all of them for each machine.
type selector struct {
	results []*Result
	// places has the indexes of the results that each name of a machine may select.
	places map[string][]int
}

func newSelector(results []*Result) selector {
	s := selector{results, map[string][]int{}}
	for i, r := range results {
		for _, name := range lo.Uniq([]string{fold(r.Run.Hardware.String()), fold(r.Run.Hardware.Value)}) {
			s.places[name] = append(s.places[name], i)
		}
	}
	return s
}

// where is Select.
func (s selector) where(filters []Filter) []*Result {
	machines, ok := lo.Find(filters, func(f Filter) bool { return f.Name == schema.FieldHardware })
	if !ok {
		return Select(s.results, filters)
	}
	kept := lo.FlatMap(machines.Values, func(name string, _ int) []int { return s.places[fold(name)] })
	slices.Sort(kept)
	return Select(lo.Map(slices.Compact(kept), func(i, _ int) *Result { return s.results[i] }), filters)
}
