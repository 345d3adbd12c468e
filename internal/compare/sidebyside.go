package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Row is one metric of several runs, side by side.
type Row struct {
	Name, Case, Suite string
	// Values has one entry for each run, which is nil where the run has no such figure.
	Values []*Value
}

// Pair sets a run's figure against the first run's. Its Outcome is empty for that run itself, and where either is absent.
func (r Row) Pair(run int) Pair {
	if run == 0 || r.Values[0] == nil || r.Values[run] == nil {
		return Pair{}
	}
	return newPair(r.Values[0], r.Values[run])
}

// SideBySide lines up the metrics by which ranked runs can be better or worse, in the order of the
// catalogue. A run shows its leading figure, unless another is in the first run's cohort.
func SideBySide(runs []*schema.Run) (rows []Row) {
	for j, r := range runs {
		for i := range r.Metrics {
			m := &r.Metrics[i]
			if schema.Define(m.Name).Better == schema.Neutral {
				continue
			}
			at := slices.IndexFunc(rows, func(row Row) bool { return row.Name == m.Name && row.Case == m.Case && row.Suite == m.Suite })
			if at < 0 {
				at, rows = len(rows), append(rows, Row{m.Name, m.Case, m.Suite, make([]*Value, len(runs))})
			}
			if values := rows[at].Values; values[j] == nil || j > 0 && values[0] != nil && m.Cohort == values[0].Metric.Cohort {
				values[j] = Alone(Entry{r, m})
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(schema.Position(a.Name)-schema.Position(b.Name), TrueFirst(a.Case == "", b.Case == ""))
	})
	return rows
}

// Pooled is SideBySide with each run's figures replaced by its result's. Runs of one
// result, and a run that is no part of its result's figure, keep their own.
func Pooled(runs []*schema.Run, x *Index) []Row {
	results := lo.Map(runs, func(r *schema.Run, _ int) *Result { return x.Of(r) })
	rows := SideBySide(runs)
	for _, row := range rows {
		for j, v := range row.Values {
			if r := results[j]; v != nil && v.Ranked && r != nil && lo.Count(results, r) == 1 && slices.Contains(r.Runs, v.Run) {
				row.Values[j] = r.Like(v.Entry)
			}
		}
	}
	return rows
}
