package pages

import (
	"cmp"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// nearest lists the runs of the same model and workload that stand next to this
// one when sorted by machine and quant.
func (p *page) nearest(rec *record) ui.Block {
	own := compare.Entry{Run: rec.Run, Metric: compare.Headline(rec.Run)}
	if len(rec.peers) < 2 || own.Metric == nil {
		return nil
	}
	from := max(0, min(rec.place-maxCompared/2, len(rec.peers)-maxCompared))
	peers := filter(first(rec.peers[from:], maxCompared), func(r *schema.Run) bool { return r != rec.Run })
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
	links := p.compareLink("Compare them side by side →", append([]*schema.Run{rec.Run}, peers...)...)
	if len(rec.peers) > maxCompared {
		links += " · " + p.link(byModel.path(byModel.name(rec.Run))+"?workload="+script.WorkloadSlug(compare.WorkloadOf(rec.Run)),
			ui.F("All %s of this model and workload →", ui.Count(len(rec.peers), "run")))
	}
	return ui.Stack(p.table("Nearest runs", t.Trim(), len(peers)), ui.Note(links))
}

// differences words the values of b that differ from those of a.
func differences(a, b *schema.Run) ui.HTML {
	var parts []string
	moved := a.Hardware.String() != b.Hardware.String()
	for i, f := range compare.Factors(a, b) {
		switch v := f.Values[1]; {
		case !f.Varies() || v == "" || moved && f.Name == schema.FieldAccelerator:
		case i < len(schema.SetupFields()):
			parts = append(parts, v)
		default:
			parts = append(parts, show.Factor(f.Name)+" "+v)
		}
	}
	if len(parts) > 4 {
		parts = append(parts[:4], plain.Int(len(parts)-4)+" more")
	}
	return ui.Text(cmp.Or(show.Short(strings.Join(parts, ", "), 200), "nothing that it recorded"))
}
