package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
)

// NotRecorded is the Reason of a cell whose result lacks the measure.
const NotRecorded = "not recorded"

// A Layer is one measure's figures in a table.
type Layer struct {
	Table   *Table
	Measure Measure
	// Workload is what all cells share. It lacks the parts that are rows or columns.
	Workload Workload
	// OmittedResults have the measure under OmittedWorkloads other workloads. Only Tabulate counts them.
	OmittedResults, OmittedWorkloads int
	// Boards ranks the layer's results, with one leaderboard for each workload in it.
	Boards    []*Leaderboard
	Standings Standings
	// Follows marks a layer of which any cell does.
	Follows bool

	cells map[place]*Cell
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
	// Result may be nil only for a cell that was not run.
	Result *Result
	// Reason says why a cell is unranked, such as "partial" or "other clock".
	Reason string
	// Covers holds every result of the cell, with Result first.
	Covers []*Result
	// Follows marks a cell that shows the setup that leads its row, and not the best that it covers.
	Follows bool
	// Star marks the best of a contest, and what ties with it.
	Star bool
	// Against is the verdict on a cell against the best of its contest. It is empty for
	// that cell itself, and outside a contest.
	Against Verdict

	at      place
	rival   *Rival
	contest contest
}

// Cell returns the cell at an index into the table's rows and columns.
func (l *Layer) Cell(row, column int) Cell {
	if cell := l.cells[place{l.Table.Rows[row].key, l.Table.Columns[column].key}]; cell != nil {
		return *cell
	}
	return Cell{State: NotRun}
}

// Values returns the ranked figures of all that the cells cover, the best of each workload first.
func (l *Layer) Values() (values []*Value) {
	for _, b := range l.Boards {
		values = append(values, b.Ranked...)
	}
	return values
}

func newLayer(t *Table, m Measure, own *test) *Layer {
	l := &Layer{Table: t, Measure: m, Workload: own.workload, Boards: Leaderboards(own.results, m), cells: map[place]*Cell{}}
	put := func(c Cell) { l.put(t.Query.place(c.Result), c) }
	for _, b := range l.Boards {
		for _, v := range b.Ranked {
			put(Cell{State: Measured, Value: v, Result: v.Result})
		}
		for _, v := range b.Apart {
			reason := Barred(v.Entry)
			if reason == "" {
				reason = WhyApart(v.Entry, b.Ranked[0].Entry)
			}
			if !v.Result.Failed() {
				put(Cell{State: Unranked, Value: v, Result: v.Result, Reason: reason})
			}
		}
	}
	// Where workloads are rows, a prompt test is no row of a table of decode.
	rest := lo.Filter(own.results, func(r *Result, _ int) bool {
		return (r.Value(m) == nil || r.Failed()) && (own.workload == r.Workload || r.Run.Workload.Applies(m.Metric))
	})
	failed, others := lo.FilterReject(rest, func(r *Result, _ int) bool { return r.Failed() })
	for _, r := range others {
		put(Cell{State: Unranked, Result: r, Reason: cmp.Or(Exclusion(r.Run), NotRecorded)})
	}
	for _, r := range failed {
		put(Cell{State: Failed, Result: r})
	}
	return l
}

// follower makes the layer of another measure for the setups that this one shows. Its
// cells still cover the other setups. A row without a figure here is free to show any.
func (l *Layer) follower(m Measure, all *test) *Layer {
	leaderOf := func(r *Result) *Cell { return l.cells[l.Table.Query.place(r)] }
	others, shown := lo.FilterReject(all.results, func(r *Result, _ int) bool {
		c := leaderOf(r)
		return c != nil && c.Value != nil && BySetup.KeyOf(c.Result) != BySetup.KeyOf(r)
	})
	next := newLayer(l.Table, m, &test{workload: all.workload, results: shown})
	for _, r := range others {
		at := l.Table.Query.place(r)
		next.put(at, Cell{State: NotRun, Result: r})
		next.cells[at].Follows, next.Follows = true, true
	}
	return next
}

// put adds a result to a cell. The first that is put there is the one shown.
func (l *Layer) put(at place, c Cell) {
	shown := l.cells[at]
	if shown == nil {
		c.at = at
		shown = new(c)
		l.cells[at] = shown
	}
	shown.Covers = append(shown.Covers, c.Result)
}

// measured returns the cells that have a ranked figure, in no order.
func (l *Layer) measured() []*Cell {
	return slices.DeleteFunc(lo.Values(l.cells), func(c *Cell) bool { return c.State != Measured })
}

// BestAmong returns the figures that are best, or tie with the best, among two or more like ones of a row or of a column.
// In the direction in which the rivals compete, those are the stars.
func (l *Layer) BestAmong(rows bool) map[*Value]bool {
	q, best := l.Table.Query, map[*Value]bool{}
	line, stars := q.Columns, q.RanksDown()
	if rows {
		line, stars = q.Rows, !stars || len(q.Columns) == 0
	}
	line = append(slices.Clip(line), ByWorkload, ByCase)
	for _, cells := range Partition(l.measured(), func(c *Cell) Key { return KeyOf(line, c.Result) }) {
		sortBestFirst(cells)
		for _, c := range cells {
			best[c.Value] = stars && c.Star || !stars && len(cells) > 1 && Tie(c.entry(), cells[0].entry())
		}
	}
	return best
}

func (c *Cell) entry() Entry { return c.Value.Entry }
