package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// health sums up how much of the archive can be relied on.
func (p *page) health() ui.HTML {
	runs := p.archive.Runs
	var left []ui.HTML
	for _, g := range lo.PartitionBy(runs, compare.Standing) {
		if why := compare.Standing(g[0]); why != "" {
			left = append(left, ui.Int(len(g))+" "+ui.Text(why))
		}
	}
	text := ui.F("**%s of %s** are complete and unique, and only those are ranked.", ui.Int(len(filter(runs, (*schema.Run).Counts))), ui.Count(len(runs), "run"))
	if len(left) == 0 {
		text = "Every run is complete and unique."
	}
	return ui.Join(" ", text, ui.If("The rest are there to read, marked: %s.", ui.List(left)),
		ui.F("The %s has %s, and %s says what to measure next.", p.link(auditPath, "audit"), findingCounts(p.archive.Findings), p.link(gapsPath, "Gaps")))
}
