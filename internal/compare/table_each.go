package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// TabulateEach answers a query once for each workload in which it has a figure. The
// first table has the workloads of Tabulate's. As every workload has its table, no
// layer counts any as omitted.
func TabulateEach(results []*Result, q Query) []*Table {
	first := Tabulate(results, q)
	q = first.Query
	results = Select(results, lo.Filter(q.Where, func(f Filter, _ int) bool { return f.Kind != schema.KindWorkload }))
	// A crash that did not state its workload may belong to any.
	crashes, results := lo.FilterReject(results, func(r *Result, _ int) bool { return r.Crashed() })
	groups := lo.GroupBy(results, func(r *Result) Workload { return q.shared(r.Workload) })

	var tables []*Table
	shown := map[Workload]bool{}
	add := func(workloads []Workload) {
		own := q
		own.Workload = &workloads[0]
		chosen := slices.Clone(crashes)
		for _, w := range lo.Uniq(workloads) {
			chosen, shown[w] = append(chosen, groups[w]...), true
		}
		tables = append(tables, Tabulate(chosen, own))
	}
	layers := append([]*Layer{first.Lead()}, first.Layers...)
	if filled := lo.FilterMap(layers, func(l *Layer, _ int) (Workload, bool) { return l.Workload, len(l.Boards) > 0 }); len(filled) > 0 {
		add(filled)
	} else if len(first.Rows) > 0 {
		tables = append(tables, first)
	}
	for _, l := range layers {
		for _, w := range l.Workloads {
			if !shown[w] {
				add(withCompanions(w, first.Layers, groups))
			}
		}
	}
	return tables
}

// withCompanions adds, for each layer that lacks a workload, the companion test of the
// same length, or else the one that most of the same setups ran.
func withCompanions(w Workload, layers []*Layer, groups map[Workload][]*Result) []Workload {
	list := []Workload{w}
	if !w.SinglePhase() || len(layers) < 2 {
		return list
	}
	setups := lo.Keyify(lo.Map(groups[w], func(r *Result, _ int) string { return r.Setup }))
	shared := func(other Workload) int {
		return lo.CountBy(groups[other], func(r *Result) bool { return lo.HasKey(setups, r.Setup) })
	}
	for _, l := range layers {
		others := lo.Filter(l.Workloads, func(other Workload, _ int) bool { return companions(w, other) })
		if len(others) > 0 && !slices.Contains(others, w) {
			list = append(list, slices.MaxFunc(others, func(a, b Workload) int {
				return cmp.Or(trueFirst(mirrors(w, b), mirrors(w, a)), shared(a)-shared(b))
			}))
		}
	}
	return list
}

// mirrors reports companions of one length, such as pp512 and tg512.
func mirrors(a, b Workload) bool {
	return companions(a, b) && a.Input == b.Output && a.Output == b.Input
}

// Results returns those that the table's cells cover, in the order of its layers.
func (t *Table) Results() []*Result {
	var results []*Result
	for _, l := range t.Layers {
		for _, b := range l.Boards {
			results = append(results, b.Results()...)
			results = append(append(results, lo.Map(b.Apart, func(v *Value, _ int) *Result { return v.Result })...), b.Without...)
		}
		for _, key := range slices.Sorted(slices.Values(lo.Keys(l.failures))) {
			results = append(results, l.failures[key]...)
		}
	}
	return lo.Uniq(results)
}

// With returns the table of the same results and workload for another measure.
func (t *Table) With(m Measure) *Table {
	q := t.Query
	q.Measures = []Measure{m}
	return Tabulate(t.Results(), q)
}
