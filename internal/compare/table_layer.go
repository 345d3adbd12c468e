package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// NotRecorded is the Reason of a cell whose result lacks the measure.
const NotRecorded = "not recorded"

// A choice is the leaderboards that can stand in one layer.
type choice struct {
	workload       Workload
	boards         []*Leaderboard
	cells, figures int
}

// choices groups leaderboards by what they share, those that fill most cells first.
func (q Query) choices(boards []*Leaderboard) []choice {
	var list []choice
	for _, group := range lo.PartitionBy(boards, func(b *Leaderboard) Workload { return q.shared(b.Workload) }) {
		c, filled := choice{workload: q.shared(group[0].Workload), boards: group}, map[[2]string]bool{}
		for _, b := range group {
			c.figures += len(b.Ranked) + len(b.Apart)
			for _, p := range b.Ranked {
				filled[q.place(p.Result)] = true
			}
		}
		c.cells = len(filled)
		list = append(list, c)
	}
	slices.SortFunc(list, func(a, b choice) int {
		if c := cmp.Or(b.cells-a.cells, b.figures-a.figures); c != 0 {
			return c
		}
		return a.workload.Compare(b.workload)
	})
	return list
}

func (t *Table) layer(results []*Result, m Measure, near *Workload) *Layer {
	q := t.Query
	l := &Layer{Measure: m, Table: t, cells: map[[2]string]*Cell{}}
	choices := q.choices(Leaderboards(results, m))
	chosen := 0
	if near != nil {
		w := q.shared(*near)
		l.Workload = w
		if chosen = slices.IndexFunc(choices, func(c choice) bool { return c.workload == w }); chosen < 0 {
			chosen = slices.IndexFunc(choices, func(c choice) bool { return mirrors(c.workload, w) })
		}
		if chosen < 0 {
			chosen = slices.IndexFunc(choices, func(c choice) bool { return companions(c.workload, w) })
		}
	}
	for i, c := range choices {
		if l.Workloads = append(l.Workloads, c.workload); i == chosen {
			l.Workload, l.Boards = c.workload, c.boards
		} else {
			l.Omitted += c.figures
		}
	}
	for _, b := range l.Boards {
		l.fill(b)
	}
	l.markBest()
	return l
}

// put adds a result to its cell. The first that is put there is the one shown.
func (l *Layer) put(c Cell) {
	key := l.Table.Query.place(c.Result)
	if l.cells[key] == nil {
		l.cells[key] = &c
	}
	l.cells[key].Covers = append(l.cells[key].Covers, c.Result)
}

func (l *Layer) fill(b *Leaderboard) {
	for _, p := range b.Ranked {
		l.put(Cell{State: Measured, Value: p.Value, Result: p.Result})
	}
	for _, v := range b.Apart {
		if reason := Barred(v.Entry); !v.Result.Failed() {
			if reason == "" {
				reason = WhyApart(v.Entry, b.Ranked[0].Entry)
			}
			l.put(Cell{State: Unranked, Value: v, Result: v.Result, Reason: reason})
		}
	}
	for _, r := range b.Without {
		if !r.Failed() {
			l.put(Cell{State: Unranked, Result: r, Reason: cmp.Or(Standing(r.Run), NotRecorded)})
		}
	}
}

// addFailures enters the failed results. One that crashed before it said what it
// was running stands for every workload that agrees with what it does state.
func (l *Layer) addFailures(results []*Result, where []Filter) {
	q := l.Table.Query
	l.failures = map[string][]*Result{}
	ofWorkload := lo.Filter(q.axes(), func(d Dimension, _ int) bool { return d.Kind == schema.KindWorkload })
	anyWorkload := len(l.Boards) == 0 && l.Workload == Workload{}
	for _, r := range results {
		if !r.Failed() || !r.Run.Workload.Applies(l.Measure.Metric) {
			continue
		}
		stated, shared := r.Workload.Scope == "", q.shared(r.Workload)
		passes := lo.EveryBy(where, func(f Filter) bool {
			return f.Keeps(r.Run) || !stated && (f.Name == WorkloadName || f.Field.Text(r.Run) == "")
		})
		switch {
		case stated && (shared == l.Workload && (passes || len(ofWorkload) == 0) || anyWorkload && passes):
			l.put(Cell{State: Failed, Result: r})
		case !stated && passes && (anyWorkload || agrees(shared, l.Workload)):
			key := keyOf(setupOnly(q.Rows), r.Run) + "\x02" + keyOf(setupOnly(q.Columns), r.Run)
			l.failures[key] = append(l.failures[key], r)
		}
	}
}

// agrees reports whether a workload has all that a partly stated one states.
func agrees(partial, w Workload) bool {
	same := func(stated, other int) bool { return stated == Unknown || stated == other }
	return partial.Task == w.Task && same(partial.Input, w.Input) && same(partial.Output, w.Output) &&
		(same(partial.Concurrency, w.Concurrency) || partial.Concurrency == 1 && w.Concurrency == Unknown) &&
		(partial.Depth == 0 || partial.Depth == w.Depth) && (partial.Rate == 0 || partial.Rate == w.Rate) &&
		(partial.Dataset == "" || partial.Dataset == w.Dataset)
}

func (l *Layer) failureAt(row, column Head) *Result {
	if len(l.failures) == 0 {
		return nil
	}
	q := l.Table.Query
	fits := func(dims []Dimension, head Head, r *Result) bool {
		return lo.EveryBy(dims, func(d Dimension) bool {
			if d.Name == WorkloadName {
				return agrees(r.Workload, WorkloadOf(head.Run))
			}
			return d.Kind != schema.KindWorkload || d.Field.Text(r.Run) == "" || d.Key(r.Run) == d.Key(head.Run)
		})
	}
	failed, _ := lo.Find(l.failures[keyOf(setupOnly(q.Rows), row.Run)+"\x02"+keyOf(setupOnly(q.Columns), column.Run)],
		func(r *Result) bool { return fits(q.Rows, row, r) && fits(q.Columns, column, r) })
	return failed
}

func (l *Layer) markBest() {
	type line struct {
		key      string
		workload Workload
	}
	rows, columns := map[line][]*Cell{}, map[line][]*Cell{}
	for key, c := range l.cells {
		if c.State == Measured {
			row, column := line{key[0], c.Result.Workload}, line{key[1], c.Result.Workload}
			rows[row], columns[column] = append(rows[row], c), append(columns[column], c)
		}
	}
	if len(l.Table.Query.Columns) == 0 {
		rows = columns
	}
	leaderOf := func(cells []*Cell) *Cell {
		return slices.MinFunc(cells, func(a, b *Cell) int { return bestFirst(a.Value.Entry, b.Value.Entry) })
	}
	for _, cells := range rows {
		leader := leaderOf(cells)
		for _, c := range cells {
			if c.Best = len(cells) > 1 && Tie(c.Value.Entry, leader.Value.Entry); c != leader {
				c.Against = c.Value.Against(leader.Value)
			}
		}
	}
	for _, cells := range columns {
		leader := leaderOf(cells)
		for _, c := range cells {
			c.BestInColumn = len(cells) > 1 && Tie(c.Value.Entry, leader.Value.Entry)
		}
	}
}
