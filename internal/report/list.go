package report

import (
	"cmp"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// maxName bounds a name in a cell. Ids are never cut, as commands take them.
const maxName = 48

// List has a row for each ranked run, with the figure that pick returns for it.
func List(runs []*schema.Run, cohorts compare.Cohorts, pick func(*schema.Run) *schema.Metric) *Table {
	t := &Table{
		head:  []string{"Run", "Hardware", "Model", "Quant", "Workload", "Figure", "Of", "Rank", "Quality", "Status"},
		right: []bool{false, false, false, false, false, true, false, true, true, false},
	}
	workloads := map[compare.Workload]bool{}
	for _, r := range runs {
		w := compare.WorkloadOf(r)
		workloads[w] = true
		figure, of, rank, quality := "none", "", "", ""
		status := cmp.Or(compare.Standing(r), string(schema.Complete))
		if m := pick(r); m != nil {
			figure, of = show.Amount(m), show.Short(show.Join(", ", show.Noun(m.Name), m.Case), maxName)
			if m.Rank > 0 {
				rank = plain.Int(m.Rank) + "/" + plain.Int(len(cohorts[m.Cohort].Ranked))
			}
			status = show.Join(", ", status, string(m.Taint))
		}
		if m := r.Metric(schema.Quality); m != nil {
			quality = show.Amount(m)
		}
		t.rows = append(t.rows, []string{
			r.ID, show.Short(cmp.Or(r.Hardware.String(), "unknown"), maxName), show.Short(cmp.Or(r.Model.String(), "unknown"), maxName),
			show.Short(r.Quant.Value, maxName), show.Short(w.String(), maxName), figure, of, rank, quality, status,
		})
	}
	t.dropEmpty()
	if len(workloads) > 1 {
		t.notes = []string{"These runs differ in workload, so they are not like for like. A rank is among like figures in the whole archive."}
	}
	return t
}
