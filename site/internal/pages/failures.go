package pages

import (
	"cmp"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

func causeKnown(r *schema.Run) bool {
	return r.Failure.Cause != "" && r.Failure.Cause != schema.OtherFailure
}

// failures lists the runs that failed, and then those in which requests did.
func (p *page) failures(runs []*schema.Run, s side) ui.Block {
	incomplete := func(r *schema.Run) string {
		if f, ok := lo.Find(p.runs[r.ID].findings, func(f *schema.Finding) bool { return f.Rule == schema.RuleIncomplete }); ok {
			return f.Message
		}
		return ""
	}
	cause := func(r *schema.Run) string {
		return lo.Ternary(!causeKnown(r), lo.Ternary(r.Status == schema.Failed, "failed", "incomplete"), r.Failure.String())
	}
	all := runs
	runs = filter(runs, func(r *schema.Run) bool {
		return r.DuplicateOf == "" && (r.Status == schema.Failed || incomplete(r) != "")
	})
	if len(runs) == 0 {
		return nil
	}
	failed, partly := lo.FilterReject(runs, func(r *schema.Run, _ int) bool { return r.Status == schema.Failed })
	runs = slices.Concat(failed, partly)

	// The settings that set each apart, also from the runs that did finish.
	results, settings := compare.Results(all), map[*schema.Run]string{}
	known := compare.By(append(lo.Map(schema.SetupFields(), func(f schema.Field, _ int) string { return f.Name }), compare.ArmName)...)
	for i, name := range show.Names(results, known...) {
		for _, r := range results[i].All() {
			settings[r] = name
		}
	}

	t := &ui.Table{Class: "sort failures", Head: []ui.Cell{ui.Words("Setup"), ui.Words("Workload"), ui.Words("What happened"), ui.Words("Where")}}
	for _, r := range runs {
		var workload string
		if w := compare.WorkloadOf(r); w.Scope == "" {
			workload = w.Describe(r)
		} else if w.Depth > 0 {
			workload = show.DimensionValue(compare.By(schema.FieldDepth)[0], compare.By(schema.FieldDepth)[0].Text(r))
		}
		t.Add(ui.Words(p.sideLink(s, r)+ui.If(" %s", ui.Name(r.Quant.Value))+ui.Small(ui.Name(show.Join(" · ", show.Engine(r), r.Arm, settings[r])))), ui.Known(workload),
			ui.Words(p.toRun(r, lo.Ternary(r.Status == schema.Failed, ui.Tag("bad", cause(r)), ui.Tag("warn", cause(r))))+ui.Small(ui.Text(cmp.Or(r.Failure.Text, incomplete(r), r.StatusText)))),
			ui.Words(ui.Small(ui.External(p.sourceURL(r.Source.File, r.Source.Line), ui.Name(path.Base(r.Source.File))))))
	}
	causes := lo.Map(lo.PartitionBy(runs, cause), func(same []*schema.Run, _ int) ui.HTML { return ui.Int(len(same)) + " " + ui.Text(cause(same[0])) })
	return ui.Stack(ui.Paragraph(ui.F("Runs that did not finish: **%s**.", ui.List(causes))), p.table("What failed or did not fit", t.Trim(), 20))
}
