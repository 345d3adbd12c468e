package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// MaxCells bounds the rows × columns × figures of a table that is written, as every cell is.
const MaxCells = 1_000_000

// A Query asks for a table of any dimensions against any others.
type Query struct {
	// Without Columns, the table is a ranking of its rows.
	Rows, Columns []Dimension
	// Measures has one entry for each layer. Without any, a table shows the Figures of
	// its own results, up to MostFigures of them, and at least one.
	Measures    []Measure
	MostFigures int
	Where       []Filter
	// First is the workload of the first table, in place of the one that fills most cells.
	First *Workload
	// Baseline is the arm that the standings are drawn against, if any.
	Baseline string
}

// Narrow adds filters, each in place of any on the same dimension. A filter on the
// workload also lifts the query's choice of one.
func (q Query) Narrow(where []Filter) Query {
	for _, f := range where {
		q.Where = append(lo.Reject(q.Where, func(old Filter, _ int) bool { return old.Dimension == f.Dimension }), f)
		if f.OfWorkload() {
			q.First = nil
		}
	}
	return q
}

// Axes returns the dimensions of the rows, then those of the columns.
func (q Query) Axes() []Dimension { return slices.Concat(q.Rows, q.Columns) }

// RanksDown reports a table whose rivals are its rows: it has no columns, or they are
// models or workloads, which do different work.
func (q Query) RanksDown() bool {
	if len(q.Columns) == 0 {
		return true
	}
	return len(setupOnly(q.Rows)) > 0 && (ByModel.In(q.Columns) || slices.ContainsFunc(q.Columns, Dimension.OfWorkload))
}

// OneSetupPerRow reports a ranking that chooses its own figures. Each of its rows has the figures
// of the setup that leads it, so that one setup's speed never stands beside another's quality.
func (q Query) OneSetupPerRow() bool { return len(q.Columns) == 0 && len(q.Measures) < 2 }

// Rivals returns the dimensions whose values compete.
func (q Query) Rivals() []Dimension {
	if q.RanksDown() {
		return setupOnly(q.Rows)
	}
	return setupOnly(q.Columns)
}

// Shared returns the part of a workload that is no row or column.
func (q Query) Shared(w Workload) Workload {
	for _, dims := range [][]Dimension{q.Rows, q.Columns} {
		for _, d := range dims {
			if d.OfWorkload() {
				w = d.Without(w)
			}
		}
	}
	return w
}

// Tests groups results by their Shared workload.
func (q Query) Tests(results []*Result) [][]*Result {
	if !slices.ContainsFunc(q.Axes(), Dimension.OfWorkload) {
		return GroupBy(results, ByWorkload)
	}
	return Partition(results, func(r *Result) Key { return KeyFor(q.Shared(r.Workload)) })
}

func setupOnly(dims []Dimension) []Dimension {
	return slices.DeleteFunc(slices.Clone(dims), Dimension.OfWorkload)
}

// A place is the keys of a row and of a column.
type place [2]Key

func (q Query) place(r *Result) place { return place{KeyOf(q.Rows, r), KeyOf(q.Columns, r)} }

// A Table is the answer to a Query under one workload. Its layers share their rows and columns.
type Table struct {
	Query         Query
	Rows, Columns []Head
	Layers        []*Layer
	// Results are those that its cells cover.
	Results []*Result

	lead *Layer
}

// A Head is a row or column, known by a result that has its values.
type Head struct {
	*Result
	key Key
}

// Lead returns the layer that chooses the workload and the order of a ranking: that
// of decode where prefill stands before it, and otherwise the first.
func (t *Table) Lead() *Layer { return t.lead }

func leadOf(measures []Measure) int {
	if measures[0].Metric != schema.PrefillTPS {
		return 0
	}
	return max(0, slices.IndexFunc(measures, func(m Measure) bool { return m.Metric == schema.DecodeTPS }))
}

// newTable lays out one test, or a generation test and its prompt test.
func (s *selection) newTable(tests ...*test) *Table {
	t := &Table{Query: s.query}
	for _, own := range tests {
		t.Results = append(t.Results, own.results...)
	}
	measures := s.query.Measures
	if len(measures) == 0 {
		measures = Figures(t.Results, max(1, s.query.MostFigures))
	}
	testOf := func(m Measure) *test {
		own, _ := lo.Find(tests, func(own *test) bool { return own.figures(m) > 0 })
		return cmp.Or(own, tests[0])
	}
	first := measures[leadOf(measures)]
	lead := newLayer(t, first, testOf(first))
	t.lead = lead
	for _, m := range measures {
		switch {
		case m == first:
			t.Layers = append(t.Layers, lead)
		case t.Query.OneSetupPerRow():
			t.Layers = append(t.Layers, lead.follower(m, testOf(m)))
		default:
			t.Layers = append(t.Layers, newLayer(t, m, testOf(m)))
		}
	}
	s.addCrashes(t)
	t.Rows, t.Columns = t.heads(t.Query.Rows, 0), t.heads(t.Query.Columns, 1)
	for _, l := range t.Layers {
		l.Standings = standingsOf(t.Query, l.measured())
	}
	if len(t.Query.Columns) == 0 && len(lead.Boards) == 1 {
		ranked := lo.KeyBy(lead.measured(), func(c *Cell) Key { return c.at[0] })
		slices.SortStableFunc(t.Rows, func(a, b Head) int {
			return absentLast(lo.FromPtr(ranked[a.key]).Value, lo.FromPtr(ranked[b.key]).Value)
		})
	}
	return t
}

// heads lists the rows (side 0) or columns (side 1) that any layer fills.
func (t *Table) heads(dims []Dimension, side int) []Head {
	// A head takes its text from a result with measured lengths, as those are marked.
	byKey := map[Key]*Result{}
	for _, l := range t.Layers {
		for at, cell := range l.cells {
			r, old := cell.Result, byKey[at[side]]
			if old == nil || r != old && cmp.Or(TrueFirst(!r.Crashed(), !old.Crashed()), TrueFirst(r.Run.Workload.Measured, old.Run.Workload.Measured),
				strings.Compare(r.Run.ID, old.Run.ID)) < 0 {
				byKey[at[side]] = r
			}
		}
	}
	heads := lo.MapToSlice(byKey, func(key Key, r *Result) Head { return Head{r, key} })
	slices.SortFunc(heads, func(a, b Head) int { return compareIn(dims, a.Result, b.Result) })
	return heads
}

func compareIn(dims []Dimension, a, b *Result) int {
	for _, d := range dims {
		if c := d.compare(a, b); c != 0 {
			return c
		}
	}
	return 0
}
