package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// findingCounts counts as `benchbook validate` does: each error, and the causes of warnings and notes.
func findingCounts(findings []schema.Finding) ui.HTML {
	if len(findings) == 0 {
		return "no findings"
	}
	open, accepted := lo.FilterReject(lo.ToSlicePtr(findings), func(f *schema.Finding, _ int) bool { return f.Accepted == "" })
	levels := lo.GroupBy(open, func(f *schema.Finding) schema.Level { return f.Level })
	parts := []ui.HTML{
		ui.Count(len(levels[schema.Error]), "error"), ui.Count(len(schema.ByCause(levels[schema.Warning])), "warning"),
		ui.Count(len(schema.ByCause(levels[schema.Note])), "note"),
	}
	if len(accepted) > 0 {
		parts = append(parts, ui.Count(len(accepted), "accepted finding"))
	}
	return ui.List(parts)
}

func levelTag(f *schema.Finding) ui.HTML {
	switch {
	case f.Accepted != "":
		return ui.Tag("off", "accepted")
	case f.Level == schema.Error:
		return ui.Tag("bad", string(f.Level))
	case f.Level == schema.Warning:
		return ui.Tag("warn", string(f.Level))
	}
	return ui.Tag("off", string(f.Level))
}

// findingList shows the findings about one run. What to do about them is for the owner, on the Audit page.
func (p *page) findingList(findings []*schema.Finding) ui.Block {
	items := make([]ui.HTML, 0, len(findings))
	for _, f := range findings {
		related := lo.Map(f.Related, func(id string, _ int) ui.HTML { return p.idLink(id) })
		rule := p.link(auditPath+"#"+string(f.Rule), ui.Text(string(f.Rule)))
		see := ui.If("See %s.", p.shortList("Related runs", related, 3))
		items = append(items,
			ui.Join(" ", levelTag(f), rule, worded(f.Message, f.Fields), see)+ui.Small(ui.If("Accepted: %s", ui.Text(f.Accepted))))
	}
	return p.list("Findings", items, 30)
}
