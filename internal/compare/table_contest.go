package compare

import (
	"slices"

	"github.com/samber/lo"
)

// Rivals returns the dimensions whose values compete: the columns, or else the rows.
func (t *Table) Rivals() []Dimension {
	return lo.Ternary(t.RanksAcross(), t.Query.Columns, t.Query.Rows)
}

// Matched reports whether two results differ only in the table's Rivals, and in what
// follows from those.
func (t *Table) Matched(a, b *Result) bool {
	rivals := t.Rivals()
	if len(rivals) == 1 && rivals[0].OfSetup() {
		d := rivals[0]
		return d.matchKey(a) == d.matchKey(b) && len(d.partners([]*Result{a}, []*Result{b})) > 0
	}
	return a.Workload == b.Workload && lo.EveryBy(Varying([]*Result{a, b}), func(d Dimension) bool {
		return slices.ContainsFunc(rivals, func(r Dimension) bool { return r.Name == d.Name || r.follows(d.Field) })
	})
}

// Wins counts for each column the rows in which it is best or tied for that. It looks only
// at rows whose measured cells are two or more and all Matched, and returns their number.
func (l *Layer) Wins() (wins []int, rows int) {
	t := l.Table
	wins = make([]int, len(t.Columns))
	for row := range t.Rows {
		cells := lo.Times(len(t.Columns), func(column int) Cell { return l.Cell(row, column) })
		measured := lo.Filter(cells, func(c Cell, _ int) bool { return c.State == Measured })
		if len(measured) < 2 || !lo.EveryBy(measured[1:], func(c Cell) bool { return t.Matched(measured[0].Result, c.Result) }) {
			continue
		}
		rows++
		for column, c := range cells {
			wins[column] += lo.Ternary(c.Best, 1, 0)
		}
	}
	return wins, rows
}
