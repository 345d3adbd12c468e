package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// maxViews bounds the views that are chosen. The pages of machines and models show the rest.
const maxViews = 8

const machinesView = "machines"

var (
	byMachine = By(schema.FieldHardware)
	byModel   = By(schema.FieldModel)
	bySubject = By(schema.FieldHardware, schema.FieldModel)
)

// A proposal is a view with what it covers.
type proposal struct {
	View
	// results are the ranked ones that it selects, under any workload.
	results []*Result
	// cells counts those that its first table fills, and figures those of all its tables.
	cells, figures int
}

// A chooser proposes views of load tests, or of the other tests.
type chooser struct {
	underLoad bool
	// ranked has the results with a ranked headline, and all also the others.
	ranked, all []*Result
	// ofRanked selects from ranked, and ofFailed from the failures among all.
	ofRanked, ofFailed selector
	// ofFailedMachines selects from the failures on machines that have no ranked result.
	ofFailedMachines selector
}

func newChooser(results []*Result, underLoad bool) chooser {
	c := chooser{underLoad: underLoad, all: ofKind(results, underLoad)}
	c.ranked = lo.Filter(c.all, func(r *Result, _ int) bool { return r.Headline != nil && r.Headline.Ranked })
	c.ofRanked, c.ofFailed = newSelector(c.ranked), newSelector(lo.Filter(c.all, func(r *Result, _ int) bool { return r.Failed() }))
	c.ofFailedMachines = newSelector(withOtherValues(c.ofFailed.results, c.ranked, byMachine[0]))
	return c
}

func chooseViews(results []*Result) []View {
	var all []proposal
	for _, underLoad := range []bool{false, true} {
		c := newChooser(results, underLoad)
		views := slices.Concat(c.machineViews(), c.contestViews())
		all = slices.Concat(all, views, c.rankings(views))
	}
	slices.SortStableFunc(all, func(a, b proposal) int { return b.figures - a.figures })
	// A study has a page of its own, and a tiny table says little beside a full one, unless
	// it alone compares its machines.
	fullest := lo.Max(lo.Map(all, func(p proposal, _ int) int { return p.cells }))
	worthwhile := lo.Filter(all, func(p proposal, _ int) bool {
		large := p.cells >= min(4, fullest/2) || p.Name == machinesView
		return large && p.cells > 1 && slices.ContainsFunc(p.results, func(r *Result) bool { return r.Run.Study == "" })
	})
	if len(worthwhile) > 0 {
		all = worthwhile
	}
	names, titles := map[string]int{}, map[string]int{}
	return lo.Map(lo.Slice(all, 0, maxViews), func(p proposal, _ int) View {
		if names[p.Name]++; names[p.Name] > 1 {
			p.Name += "-" + strconv.Itoa(names[p.Name])
		}
		if titles[p.Title]++; titles[p.Title] > 1 {
			p.Title += " (" + p.scope() + ")"
		}
		return p.View
	})
}

// scope tells a view from an earlier one of the same title, by its models and its columns.
func (p proposal) scope() string {
	models := cmp.Or(listOf(p.results, byModel[0], 2), plain.Count(countBy(p.results, byModel), "model"))
	if columns := p.Query.Columns; len(columns) == 1 && (columns[0].Name == schema.FieldBackend || columns[0].Name == schema.FieldEngine) {
		return models + " on " + cmp.Or(listOf(p.results, columns[0], 2), plain.Count(countBy(p.results, columns), columns[0].Name))
	}
	return models
}

// propose shows prefill beside decode, or the first token beside a load test's total,
// where half of the fullest workload's results have it.
func (c chooser) propose(name, title string, rows, columns []Dimension, where []Filter) proposal {
	results := c.ofRanked.where(where)
	q := Query{Rows: rows, Columns: columns, Where: c.withFailures(where)}
	lead := c.firstWorkload(results, where, q)
	w := lead[0].Workload
	if q.Measures = []Measure{Lead(lead)}; q.shared(w) == w {
		q.Workload = &w
	} else {
		lead = results
	}
	common := func(metric string) bool {
		return 2*lo.CountBy(results, func(r *Result) bool {
			return (r.Workload == w || companions(r.Workload, w) || q.Workload == nil) && Figure(r.Run, metric) != nil
		}) >= len(lead)
	}
	switch first := q.Measures[0].Metric; {
	case first == schema.DecodeTPS && common(schema.PrefillTPS):
		q.Measures = slices.Insert(q.Measures, 0, Measure{Metric: schema.PrefillTPS})
	case first != schema.TTFT && c.underLoad && common(schema.TTFT):
		q.Measures = append(q.Measures, Measure{Metric: schema.TTFT})
	}
	figures := len(lo.UniqBy(results, func(r *Result) lo.Tuple2[[2]string, Workload] { return lo.T2(q.place(r), r.Workload) }))
	return proposal{View{name, title, q, &c.underLoad}, results, countBy(lead, q.axes()), figures}
}

// firstWorkload returns the results of the workload that a view opens with. A failure
// fills a cell too, and a ranking prefers a named dataset that is nearly as full.
func (c chooser) firstWorkload(results []*Result, where []Filter, q Query) []*Result {
	ran := lo.Keyify(lo.Map(results, func(r *Result, _ int) Workload { return r.Workload }))
	failed := lo.Filter(c.ofFailed.where(where), func(r *Result, _ int) bool { return lo.HasKey(ran, r.Workload) })
	lead := fullestWorkload(slices.Concat(results, failed), q.axes())
	if named := lo.Filter(results, func(r *Result, _ int) bool { return r.Workload.Dataset != "" }); len(q.Columns) == 0 && len(named) > 0 {
		if own := fullestWorkload(named, q.Rows); 4*countBy(own, q.Rows) >= 3*countBy(lead, q.Rows) {
			return own
		}
	}
	return lo.Reject(lead, func(r *Result, _ int) bool { return r.Failed() })
}

// withFailures widens each filter by the values that only failed where the other filters
// pass, such as a backend that crashed with every model.
func (c chooser) withFailures(where []Filter) []Filter {
	return lo.Map(where, func(f Filter, i int) Filter {
		if len(where) > 1 {
			failed := c.onlyFailed(f.Dimension, slices.Delete(slices.Clone(where), i, i+1))
			f.Values = slices.Concat(f.Values, only(failed, f.Dimension)[0].Values)
		}
		return f
	})
}

// onlyFailed returns the failures that pass filters, and whose value of a dimension no
// ranked result that passes them has. A machine must have no ranked result at all.
func (c chooser) onlyFailed(d Dimension, where []Filter) []*Result {
	if d.Name == schema.FieldHardware {
		return c.ofFailedMachines.where(where)
	}
	failed := c.ofFailed.where(where)
	if len(failed) == 0 {
		return nil
	}
	return withOtherValues(failed, c.ofRanked.where(where), d)
}

// withOtherValues returns the results whose value of a dimension is known, and is not among the others'.
func withOtherValues(results, others []*Result, d Dimension) []*Result {
	taken := lo.Keyify(keysOf(others, []Dimension{d}))
	return lo.Filter(results, func(r *Result, _ int) bool { return d.Key(r.Run) != "" && !lo.HasKey(taken, d.Key(r.Run)) })
}

// rankings has one for each machine with a model that no other view shows.
func (c chooser) rankings(others []proposal) (views []proposal) {
	shown := map[string]bool{}
	for _, p := range others {
		for _, r := range p.results {
			shown[keyOf(bySubject, r.Run)] = true
		}
	}
	for _, own := range splitBy(c.ranked, byMachine) {
		if left := lo.Filter(own, func(r *Result, _ int) bool { return !shown[keyOf(bySubject, r.Run)] }); len(left) > 0 {
			rows := modelAxis(own)
			rows = append(rows, separating(fullestWorkload(own, rows), rows, 2, nil)...)
			name, title := "models", "What runs fastest"+on(own)+"?"
			if c.underLoad {
				name, title = "load", "What serves a load best"+on(own)+"?"
			}
			view := c.propose(name, title, rows, nil, only(own, byMachine...))
			// It must earn its place by what it adds.
			view.cells = min(view.cells, countBy(left, rows))
			view.figures = min(view.figures, len(left))
			views = append(views, view)
		}
	}
	return views
}

// separating returns up to limit dimensions of a setup, each of which tells apart results
// that the base and the earlier ones do not. Accept, if set, can refuse a list.
func separating(results []*Result, base []Dimension, limit int, accept func([]Dimension) bool) (added []Dimension) {
	count := func(dims []Dimension) int { return countBy(results, slices.Concat(base, dims, By(WorkloadName))) }
	for _, d := range Varying(results) {
		more := append(slices.Clip(added), d)
		if len(added) < limit && d.Follows == "" && count(more) > count(added) && (accept == nil || accept(more)) {
			added = more
		}
	}
	return added
}

// fullestWorkload returns the results of the workload that fills most cells, or of one at
// depth 0 that comes close. A test that only processes a prompt is shown beside another,
// and so comes last.
func fullestWorkload(results []*Result, axes []Dimension) []*Result {
	groups := lo.GroupBy(results, func(r *Result) Workload { return r.Workload })
	sizes := lo.MapValues(groups, func(group []*Result, _ Workload) int { return countBy(group, axes) })
	most := lo.Max(lo.Values(sizes))
	shallow := func(w Workload) bool { return w.Depth == 0 && 4*sizes[w] >= 3*most }
	return groups[slices.MinFunc(lo.Keys(groups), func(a, b Workload) int {
		return cmp.Or(trueFirst(a.Output != 0, b.Output != 0), trueFirst(shallow(a), shallow(b)), sizes[b]-sizes[a], a.Compare(b))
	})]
}

func countBy(results []*Result, dims []Dimension) int { return len(keysOf(results, dims)) }

func keysOf(results []*Result, dims []Dimension) []string {
	return lo.Uniq(lo.Map(results, func(r *Result, _ int) string { return keyOf(dims, r.Run) }))
}

func splitBy(results []*Result, dims []Dimension) [][]*Result {
	return lo.PartitionBy(results, func(r *Result) string { return keyOf(dims, r.Run) })
}

// only keeps to the values that the results have.
func only(results []*Result, dims ...Dimension) []Filter {
	return lo.Map(dims, func(d Dimension, _ int) Filter {
		return Filter{d, lo.Map(d.Values(results), func(r *schema.Run, _ int) string { return d.Text(r) })}
	})
}

// listOf names the values of a dimension, or is empty if one is unknown or they are over limit.
func listOf(results []*Result, d Dimension, limit int) string {
	values := only(results, d)[0].Values
	if len(values) > limit || slices.Contains(values, "") {
		return ""
	}
	return strings.Join(values, " and ")
}

// on names the machine in a title, if the results have just one.
func on(results []*Result) string {
	machine := listOf(results, byMachine[0], 1)
	return lo.Ternary(machine == "", "", " on "+machine)
}

// modelAxis is the model, with the quant if any result has one.
func modelAxis(results []*Result) []Dimension {
	if slices.ContainsFunc(results, func(r *Result) bool { return r.Run.Quant.Value != "" }) {
		return By(schema.FieldModel, schema.FieldQuant)
	}
	return By(schema.FieldModel)
}
