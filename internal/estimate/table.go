package estimate

import (
	"sync"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// largestTable bounds the rows × columns of a table with estimates, as the work grows with their square.
const largestTable = 4000

// Cells returns a function that estimates a cell of a table from the ratios between its other
// cells, by the indexes of its row and column. Such an estimate has no Setup.
func (e *Estimator) Cells(l *compare.Layer) func(row, column int) Estimate {
	t, q := l.Table, l.Table.Query
	if len(t.Rows)*len(t.Columns) > largestTable || !Supports(l.Measure.Metric) {
		return func(int, int) Estimate { return Estimate{} }
	}
	cells := sync.OnceValue(func() *grid { return e.newGrid(l.Values(), q.Rows, q.Columns) })
	requantised := new(schema.Run)
	return func(row, column int) Estimate {
		runOf := func(d compare.Dimension) *schema.Run {
			if d.In(q.Columns) {
				return t.Columns[column].Run
			}
			return t.Rows[row].Run
		}
		machine, weights := runOf(compare.ByMachine), runOf(compare.ByModel)
		if quant := runOf(compare.ByQuant).Quant; quant.Key() != weights.Quant.Key() && compare.ByQuant.In(q.Axes()) {
			requantised.Setup = weights.Setup
			weights = requantised
			weights.Quant, weights.ModelSize.Bytes = quant, 0
		}
		est := e.begin(machine, weights)
		if est.Fit != TooLarge {
			at := place{compare.KeyOf(q.Rows, t.Rows[row].Result), compare.KeyOf(q.Columns, t.Columns[column].Result)}
			cells().fill(&est, &cell{place: at, sizes: est.Sizes}, Ratios)
		}
		return est
	}
}
