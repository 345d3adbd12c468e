package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A test is the results that can stand in one layer: their workloads differ only in
// what is a row or column.
type test struct {
	workload Workload
	results  []*Result
	// cells counts those that its ranked figures fill.
	cells int
}

// figures counts the results that have a measure.
func (t *test) figures(m Measure) int {
	return lo.CountBy(t.results, func(r *Result) bool { return r.Value(m) != nil })
}

// A selection is the results that pass a query's filters.
type selection struct {
	query Query
	// tests have the first table's first. Beside has those that only a filter on the
	// workload leaves out, as one that names a generation test also means its prompt test.
	tests, beside []*test
	// crashes did not state their workload.
	crashes []*Result
	// ran has, for rows and for columns, the facts of the results that stated their workload.
	ran [2]map[Key]bool
	// entered has the crashes that are in a table.
	entered map[*Result]bool
}

func newSelection(results []*Result, q Query) *selection {
	if slices.ContainsFunc(q.Axes(), func(d Dimension) bool { return d.Kind == schema.KindDate }) {
		results = byDay(results)
	}
	ofWorkload, ofSetup := lo.FilterReject(q.Where, func(f Filter, _ int) bool { return f.OfWorkload() })
	crashes, stated := lo.FilterReject(Select(results, ofSetup), func(r *Result, _ int) bool { return r.Crashed() })
	s := &selection{query: q, ran: [2]map[Key]bool{{}, {}}, entered: map[*Result]bool{}}
	for _, r := range crashes {
		if lo.EveryBy(ofWorkload, func(f Filter) bool {
			return f.matcher()(r.Run) || f.Dimension == ByWorkload || f.Field.Text(r.Run) == ""
		}) {
			s.crashes = append(s.crashes, r)
		}
	}
	if len(s.crashes) > 0 {
		rows, columns := mainFacts(q.Rows), mainFacts(q.Columns)
		for _, r := range stated {
			s.ran[0][KeyOf(rows, r)], s.ran[1][KeyOf(columns, r)] = true, true
		}
	}
	selected := Select(stated, ofWorkload)
	if len(q.Measures) == 0 && q.MostFigures == 0 {
		s.query.Measures = []Measure{Lead(selected)}
	}
	s.tests = s.testsOf(selected)
	if len(ofWorkload) > 0 {
		s.beside = s.testsOf(stated)
	}
	return s
}

// testsOf groups results into tests, the fullest first. With stated measures, it leaves out
// the tests that have neither one of those nor a failure.
func (s *selection) testsOf(results []*Result) (tests []*test) {
	q := s.query
	for _, own := range q.Tests(results) {
		ranked := lo.Filter(own, func(r *Result, _ int) bool {
			if len(q.Measures) == 0 {
				return r.Ranked()
			}
			return r.RankedValue(q.Measures[leadOf(q.Measures)]) != nil
		})
		t := &test{q.Shared(own[0].Workload), own, Distinct(ranked, q.Axes()...)}
		if len(q.Measures) == 0 || slices.ContainsFunc(q.Measures, t.has) {
			tests = append(tests, t)
		}
	}
	isFirst := func(t *test) bool { return q.First != nil && t.workload == q.Shared(*q.First) }
	// A prompt test is shown beside a generation test, and so comes after those.
	leads := func(t *test) bool { return t.cells > 0 && (t.workload.Output != 0 || len(q.Measures) > 0) }
	slices.SortFunc(tests, func(a, b *test) int {
		if c := cmp.Or(TrueFirst(isFirst(a), isFirst(b)), TrueFirst(leads(a), leads(b)), b.cells-a.cells, len(b.results)-len(a.results)); c != 0 {
			return c
		}
		return a.workload.Compare(b.workload)
	})
	return tests
}

func (t *test) has(m Measure) bool {
	return slices.ContainsFunc(t.results, func(r *Result) bool { return r.Value(m) != nil || r.Failed() && r.Run.Workload.Applies(m.Metric) })
}

// withCompanion adds the prompt test that goes with a generation test, or the reverse: that
// of the same length, or else the one that most of the same setups ran.
func (s *selection) withCompanion(t *test) []*test {
	if !t.workload.SinglePhase() || max(len(s.query.Measures), s.query.MostFigures) < 2 {
		return []*test{t}
	}
	sameSetup := SeenIn(t.results, BySetup)
	var best *test
	most := -1
	for _, other := range slices.Concat(s.tests, s.beside) {
		w, o := t.workload, other.workload
		if !o.SinglePhase() || (w.Input == 0) == (o.Input == 0) {
			continue
		}
		mirrors := w.Input == o.Output && w.Output == o.Input
		if w.Input, w.Output = o.Input, o.Output; w != o {
			continue
		}
		if mirrors {
			return []*test{t, other}
		}
		if shared := lo.CountBy(other.results, sameSetup); shared > most {
			best, most = other, shared
		}
	}
	return lo.Compact([]*test{t, best})
}

// Tabulate answers a query under one workload, and counts what that leaves out.
func Tabulate(results []*Result, q Query) *Table {
	s := newSelection(results, q)
	if len(s.tests) == 0 {
		return s.newTable(&test{})
	}
	t := s.newTable(s.withCompanion(s.tests[0])...)
	for _, l := range t.Layers {
		for _, other := range s.tests {
			if n := other.figures(l.Measure); n > 0 && other.workload != l.Workload {
				l.OmittedResults += n
				l.OmittedWorkloads++
			}
		}
	}
	return t
}

// TabulateEach answers a query once for each workload, so that every result which it
// selects is in a table. The first table is that of Tabulate.
func TabulateEach(results []*Result, q Query) (tables []*Table) {
	s, shown := newSelection(results, q), map[Workload]bool{}
	for _, t := range s.tests {
		if !shown[t.workload] {
			tests := s.withCompanion(t)
			shown[tests[len(tests)-1].workload] = true
			tables = append(tables, s.newTable(tests...))
		}
	}
	if s.crashes = slices.DeleteFunc(s.crashes, func(r *Result) bool { return s.entered[r] }); len(s.crashes) > 0 {
		tables = append(tables, s.newTable(&test{}))
	}
	return tables
}
