package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Query asks for a table of any dimensions against any others.
type Query struct {
	// Without Columns, the table is a ranking of its rows.
	Rows, Columns []Dimension
	// Measures has one entry for each layer. Without any, the results' Lead is shown.
	Measures []Measure
	Where    []Filter
	// Workload chooses one of a layer's Workloads, in place of the fullest. Layers
	// that lack it take the most similar: pp512 goes with tg128 at the same depth.
	Workload *Workload
}

// A Table is the answer to a Query. Its layers share their rows and columns.
type Table struct {
	Query         Query
	Rows, Columns []Head
	Layers        []*Layer
}

// A Head is a row or column, with a text for each of its dimensions. A text is empty
// where the value is unknown.
type Head struct {
	Texts []string
	// Run is one that has these values.
	Run *schema.Run
	key string
}

// A Layer is one measure's figures in a table.
type Layer struct {
	Table   *Table
	Measure Measure
	// Workload is what all cells share. It lacks the parts that are rows or columns.
	Workload Workload
	// Workloads lists those in which the measure was recorded, the fullest first.
	// Omitted counts the results that have the measure under one of the others.
	Workloads []Workload
	Omitted   int
	// Boards ranks the layer's results, with one leaderboard for each workload in it.
	Boards []*Leaderboard

	cells map[[2]string]*Cell
	// failures holds failed results whose workload is not fully stated, by the
	// values of their setups in the table's dimensions.
	failures map[string][]*Result
}

// State says what a cell holds.
type State string

// The states of a cell.
const (
	Measured State = "measured"
	Unranked State = "unranked"
	Failed   State = "failed"
	NotRun   State = "not-run"
)

// A Cell is the best result of one row and column.
type Cell struct {
	State State
	// Value is nil unless the cell is measured, or unranked with a figure.
	Value *Value
	// Result is nil only for a cell that was not run.
	Result *Result
	// Reason says why a cell is unranked, such as "partial" or "other clock".
	Reason string
	// Covers holds every result of the cell. Where it has several, name Result.
	Covers []*Result
	// Best marks the leader of two or more like figures in a row, or in a table without
	// columns, and what ties with it. BestInColumn does so for a column.
	Best, BestInColumn bool
	// Against is the verdict on a measured cell against the leader of its row. It is
	// empty for the leader itself.
	Against Verdict
}

// Cell returns the cell at an index into the table's rows and columns.
func (l *Layer) Cell(row, column int) Cell {
	r, c := l.Table.Rows[row], l.Table.Columns[column]
	if cell := l.cells[[2]string{r.key, c.key}]; cell != nil {
		return *cell
	}
	if failed := l.failureAt(r, c); failed != nil {
		return Cell{State: Failed, Result: failed, Covers: []*Result{failed}}
	}
	return Cell{State: NotRun}
}

// Values returns the figures that the cells show, by row and column.
func (l *Layer) Values() []*Value {
	keys := lo.Keys(l.cells)
	slices.SortFunc(keys, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	return lo.FilterMap(keys, func(k [2]string, _ int) (*Value, bool) { return l.cells[k].Value, l.cells[k].Value != nil })
}

// RanksDown reports a table whose rivals are its rows, as its columns are models or
// workloads. Show BestInColumn there, and not Best.
func (t *Table) RanksDown() bool {
	return slices.ContainsFunc(t.Query.Columns, func(d Dimension) bool { return d.Name == schema.FieldModel || d.Kind == schema.KindWorkload })
}

// RanksAcross reports a table whose rivals are its columns.
func (t *Table) RanksAcross() bool { return len(t.Query.Columns) > 0 && !t.RanksDown() }

// Lead returns the layer that chooses the workload and the order of a ranking: that
// of decode where prefill stands before it, and otherwise the first.
func (t *Table) Lead() *Layer { return t.Layers[t.Query.lead()] }

func (q Query) lead() int {
	if q.Measures[0].Metric != schema.PrefillTPS {
		return 0
	}
	return max(0, slices.IndexFunc(q.Measures, func(m Measure) bool { return m.Metric == schema.DecodeTPS }))
}

// Narrow adds filters, each in place of any on the same dimension. A filter on the
// workload also lifts the query's choice of one.
func (q Query) Narrow(where []Filter) Query {
	for _, f := range where {
		q.Where = append(lo.Reject(q.Where, func(old Filter, _ int) bool { return old.Name == f.Name }), f)
		if f.Kind == schema.KindWorkload {
			q.Workload = nil
		}
	}
	return q
}

func (q Query) axes() []Dimension { return slices.Concat(q.Rows, q.Columns) }

// shared returns the part of a workload that is no row or column.
func (q Query) shared(w Workload) Workload {
	for _, dims := range [][]Dimension{q.Rows, q.Columns} {
		for _, d := range dims {
			w = d.without(w)
		}
	}
	return w
}

func keyOf(dims []Dimension, r *schema.Run) string {
	return strings.Join(lo.Map(dims, func(d Dimension, _ int) string { return d.Key(r) }), "\x01")
}

func (q Query) place(r *Result) [2]string {
	return [2]string{keyOf(q.Rows, r.Run), keyOf(q.Columns, r.Run)}
}

// Tabulate answers a query. Unless the workload is a row or column, each layer keeps
// to one workload.
func Tabulate(results []*Result, q Query) *Table {
	if slices.ContainsFunc(q.axes(), func(d Dimension) bool { return d.Kind == schema.KindDate }) {
		results = byDay(results)
	}
	ofWorkload, ofSetup := lo.FilterReject(q.Where, func(f Filter, _ int) bool { return f.Kind == schema.KindWorkload })
	candidates := Select(results, ofSetup)
	selected := Select(candidates, ofWorkload)
	if len(q.Measures) == 0 {
		q.Measures = []Measure{Lead(selected)}
	}
	t := &Table{Query: q, Layers: make([]*Layer, len(q.Measures))}
	first, near := q.lead(), q.Workload
	for n := range q.Measures {
		i := (first + n) % len(q.Measures)
		l := t.layer(selected, q.Measures[i], near)
		if len(l.Boards) == 0 && near != nil && near.SinglePhase() {
			// A filter that names the generation test also means its prompt test.
			l = t.layer(lo.Filter(candidates, func(r *Result, _ int) bool { return companions(*near, r.Workload) }), q.Measures[i], near)
		}
		if t.Layers[i] = l; len(l.Boards) > 0 && (n == 0 || near == nil) {
			near = &l.Workload
		}
		l.addFailures(candidates, ofWorkload)
	}
	t.Rows, t.Columns = t.heads(q.Rows, 0), t.heads(q.Columns, 1)
	if len(q.Columns) == 0 {
		t.sortByFigure()
	}
	return t
}

// companions reports whether two single-phase tests differ only in their lengths.
func companions(a, b Workload) bool {
	single := a.SinglePhase() && b.SinglePhase()
	a.Input, a.Output = b.Input, b.Output
	return single && a == b
}

// heads lists the rows (side 0) or columns (side 1) that any layer fills.
func (t *Table) heads(dims []Dimension, side int) []Head {
	runs := map[string]*schema.Run{}
	add := func(key string, r *schema.Run) {
		if old := runs[key]; old == nil || cmp.Or(trueFirst(r.Workload.Measured, old.Workload.Measured), strings.Compare(r.ID, old.ID)) < 0 {
			runs[key] = r
		}
	}
	for _, l := range t.Layers {
		for key, cell := range l.cells {
			add(key[side], cell.Result.Run)
		}
	}
	setup := setupOnly(dims)
	present := lo.Keyify(lo.Map(lo.Values(runs), func(r *schema.Run, _ int) string { return keyOf(setup, r) }))
	for _, l := range t.Layers {
		for _, r := range lo.Flatten(lo.Values(l.failures)) {
			if _, ok := present[keyOf(setup, r.Run)]; !ok {
				add(keyOf(dims, r.Run), r.Run)
			}
		}
	}
	heads := lo.MapToSlice(runs, func(key string, r *schema.Run) Head {
		return Head{lo.Map(dims, func(d Dimension, _ int) string { return d.Text(r) }), r, key}
	})
	slices.SortFunc(heads, func(a, b Head) int {
		for _, d := range dims {
			if c := d.compare(a.Run, b.Run); c != 0 {
				return c
			}
		}
		return 0
	})
	return heads
}

func setupOnly(dims []Dimension) []Dimension {
	return lo.Filter(dims, func(d Dimension, _ int) bool { return d.Kind != schema.KindWorkload })
}

// sortByFigure puts the rows of a ranking best first, if they share a workload.
func (t *Table) sortByFigure() {
	l := t.Lead()
	if len(l.Boards) != 1 {
		return
	}
	slices.SortStableFunc(t.Rows, func(a, b Head) int {
		x, y := l.cells[[2]string{a.key}], l.cells[[2]string{b.key}]
		hasX, hasY := x != nil && x.State == Measured, y != nil && y.State == Measured
		if hasX && hasY {
			return bestFirst(x.Value.Entry, y.Value.Entry)
		}
		return trueFirst(hasX, hasY)
	})
}
