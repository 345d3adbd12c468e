package pages

import (
	"cmp"
	"path"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// cause says in a word or two why a run did not finish.
func cause(r *schema.Run) string {
	switch {
	case r.Failure.Cause != "" && r.Failure.Cause != schema.OtherFailure:
		return r.Failure.String()
	case r.Status == schema.Failed:
		return show.Failed
	}
	return "incomplete"
}

func failedRuns(runs []*schema.Run) []*schema.Run {
	return filter(withoutCopies(runs), func(r *schema.Run) bool { return r.Status == schema.Failed })
}

// incomplete returns the audit's message on a run in which requests failed, or "".
func (p *page) incomplete(r *schema.Run) string {
	f, _ := lo.Find(p.runs[r.ID].findings, func(f *schema.Finding) bool { return f.Rule == schema.RuleIncomplete })
	return lo.FromPtr(f).Message
}

// failures lists the runs that failed, and then those in which requests did.
func (p *page) failures(runs []*schema.Run, s *side) ui.Block {
	partial := filter(withoutCopies(runs), func(r *schema.Run) bool { return r.Status != schema.Failed && p.incomplete(r) != "" })
	all := append(failedRuns(runs), partial...)
	return ui.Stack(ui.Paragraph(ui.If("Runs that did not finish: **%s**.", tallyBy(all, cause))),
		p.table("What failed or did not fit", p.failureTable(all, s), 20))
}

// failureTable names each run by the given sides, and says what happened.
func (p *page) failureTable(runs []*schema.Run, sides ...*side) *ui.Table {
	t := &ui.Table{Class: "sort failures", Head: []ui.Cell{ui.Words("Setup"), ui.Words("Workload"), ui.Words("What happened"), ui.Words("Where")}}
	for _, r := range runs {
		tag := ui.Tag("warn", cause(r))
		if r.Status == schema.Failed {
			tag = ui.Tag("bad", cause(r))
		}
		name := ui.Join(" · ", lo.Map(sides, func(s *side, _ int) ui.HTML { return p.sideLink(s, r) })...)
		t.Add(ui.Words(ui.Join(" ", name, ui.Name(r.Quant.Value))+ui.Small(ui.Name(p.Detail(r)))), ui.Known(show.Workload(compare.WorkloadOf(r), r)),
			ui.Words(p.toRun(r, tag)+ui.Small(ui.Text(cmp.Or(r.Failure.Text, p.incomplete(r), r.StatusText)))),
			ui.Words(ui.Small(ui.External(p.sourceURL(r.Source.File, r.Source.Line), ui.Name(path.Base(r.Source.File))))))
	}
	return t.Trim()
}
