package pages

import (
	"cmp"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// nearest lists the runs of the same model and workload that stand next to this
// one when sorted by machine and quant.
func (p *page) nearest(rec *record) ui.HTML {
	reach := 3
	if p.lean {
		reach = 1
	}
	own := compare.Entry{Run: rec.Run, Metric: compare.Headline(rec.Run)}
	if len(rec.peers) < 2 || own.Metric == nil {
		return ""
	}
	from := max(0, min(rec.place-reach, len(rec.peers)-2*reach-1))
	peers := filter(first(rec.peers[from:], 2*reach+1), func(r *schema.Run) bool { return r != rec.Run })
	t := &ui.Table{Head: []ui.Cell{ui.Words("Run"), ui.Words("Differs in"), ui.Num(ui.Text(show.Heading(own.Metric.Name))), ui.Num("Against this run")}}
	for _, r := range peers {
		figure, against := absentCell(r, own.Metric.Name), ui.Num("")
		if m := cmp.Or(compare.InCohort(r, own.Metric.Cohort), compare.Figure(r, own.Metric.Name)); m != nil {
			figure = ui.Num(value(m))
			if own.Metric.Rank > 0 && m.Rank > 0 {
				against = ui.Num(ratio(compare.Entry{Run: r, Metric: m}, own))
			}
		}
		t.Add(ui.Words(p.markedRun(r)), ui.Words(differences(rec.Run, r)), figure, against)
	}
	shown := p.table("Nearest runs", t.Trim(), len(peers))
	if p.lean {
		return shown
	}
	return shown + ui.Note(p.compareLink("Compare them side by side →", append([]*schema.Run{rec.Run}, peers...)...))
}

// differences words the values of b that differ from those of a.
func differences(a, b *schema.Run) ui.HTML {
	var parts []string
	moved := a.Hardware.Value != b.Hardware.Value
	for i, f := range compare.Factors(a, b) {
		switch v := f.Values[1]; {
		case !f.Varies() || v == "" || moved && f.Name == compare.Accelerator:
		case i < len(compare.FactNames):
			parts = append(parts, v)
		default:
			parts = append(parts, show.Factor(f.Name)+" "+v)
		}
	}
	if len(parts) > 4 {
		parts = append(parts[:4], "…")
	}
	return ui.Text(cmp.Or(show.Short(strings.Join(parts, ", "), 200), "nothing that it recorded"))
}
