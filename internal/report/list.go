package report

import (
	"cmp"
	"io"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// maxName bounds a name in a cell. Ids are never cut, as commands take them.
const maxName = 48

// List writes a row for each run, with its result's figure and rank, as "text" or "markdown".
func List(out io.Writer, runs []*schema.Run, ranks map[*schema.Run]compare.RunRank, format string) error {
	var rows [][]string
	workloads, pooled := map[compare.Workload]bool{}, false
	for _, r := range runs {
		w, s := compare.WorkloadOf(r), ranks[r]
		workloads[w] = true
		figure, of, repeats, rank, quality := "none", "", "", "", ""
		status := cmp.Or(compare.Exclusion(r), string(schema.Complete))
		if s.Earlier {
			status += ", before a lasting change"
		}
		if m := s.Figure(); m != nil {
			figure = show.Amount(m)
			of = show.Short(show.Join(", ", show.Noun(m.Name), m.Case, show.Speculation(compare.Entry{Run: r, Metric: m})), maxName)
			status = show.Join(", ", status, string(m.Taint))
		}
		if s.Value != nil {
			rank = plain.Int(s.Place) + "/" + plain.Int(s.Of)
			if s.Value.Repeats > 1 {
				repeats, pooled = show.Repeats(s.Value)+"; this one "+show.Value(s.Own.Name, s.Own.Value), true
			}
		}
		if m := r.Metric(schema.Quality); m != nil {
			quality = show.Amount(m)
		}
		rows = append(rows, []string{
			r.ID, show.Short(cmp.Or(r.Hardware.String(), "unknown"), maxName), show.Short(cmp.Or(r.Model.String(), "unknown"), maxName),
			show.Short(r.Quant.Value, maxName), show.Short(w.Describe(r), maxName), figure, of, repeats, rank, quality, status,
		})
	}
	d := newDocument(format)
	head := []string{"Run", "Hardware", "Model", "Quant", "Workload", "Figure", "Of", "Repeats", "Rank", "Quality", "Status"}
	d.table(head, rows, 5, 8, 9)
	if len(workloads) > 1 {
		d.paragraph("These runs differ in workload, so they are not like for like. A rank is among like figures in the whole archive.")
	}
	if pooled {
		d.paragraph("Repeats of one setup share the figure and rank of their median run.")
	}
	return d.write(out)
}
