package pages

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// failures lists the runs that failed, or in which requests did.
func (p *page) failures(runs []*schema.Run, s side) ui.Block {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Run"), ui.Words(ui.Text(s.title)), ui.Words("What happened")}}
	for _, r := range runs {
		findings := p.runs[r.ID].findings
		i := slices.IndexFunc(findings, func(f *schema.Finding) bool { return f.Rule == schema.RuleIncomplete })
		if i < 0 && r.Status != schema.Failed {
			continue
		}
		what := cmp.Or(r.StatusText, "failed")
		if i >= 0 {
			what = findings[i].Message
		}
		t.Add(ui.Words(p.markedRun(r)), ui.Words(p.sideLink(s, r)+ui.Small(ui.Name(show.Join(" · ", r.Quant.Value, show.Engine(r))))), ui.Words(ui.Text(what)))
	}
	return p.table("Failed attempts", t, 20)
}
