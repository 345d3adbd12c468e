package estimate

import (
	"sync"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// largestTable bounds the rows × columns of a table with estimates, as the work grows with their square.
const largestTable = 4000

// Cells returns a function that estimates a cell of a table from the ratios between its other
// cells, by the indexes of its row and column. The Setup of such an estimate holds until the next call.
func (e *Estimator) Cells(l *compare.Layer) func(row, column int) Estimate {
	t, q := l.Table, l.Table.Query
	if len(t.Rows)*len(t.Columns) > largestTable || !Supports(l.Measure.Metric) {
		return func(int, int) Estimate { return Estimate{} }
	}
	cells := sync.OnceValue(func() *grid { return e.newGrid(l.Values(), q.Rows, q.Columns) })
	// The cells of a row or column mostly share their machine and weights.
	begun, scratch := map[[3]*schema.Run]*Estimate{}, new(schema.Run)
	return func(row, column int) Estimate {
		runOf := func(d compare.Dimension) *schema.Run {
			if d.In(q.Columns) {
				return t.Columns[column].Run
			}
			return t.Rows[row].Run
		}
		runs := [3]*schema.Run{runOf(compare.ByMachine), runOf(compare.ByModel), runOf(compare.ByQuant)}
		if begun[runs] == nil {
			setup := runs[0]
			if runs[1] != setup || runs[2] != setup {
				setup = setUp(scratch, runs[0], runs[1])
			}
			if compare.ByQuant.In(q.Axes()) && runs[2].Quant.Key() != setup.Quant.Key() {
				setup.Quant, setup.ModelSize.Bytes = runs[2].Quant, 0
			}
			begun[runs] = new(e.begin(setup))
		}
		est := *begun[runs]
		if est.Fit != TooLarge {
			at := place{compare.KeyOf(q.Rows, t.Rows[row].Result), compare.KeyOf(q.Columns, t.Columns[column].Result)}
			cells().fill(&est, &cell{place: at, sizes: est.Sizes}, Ratios)
		}
		return est
	}
}
