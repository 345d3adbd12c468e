package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// health sums up how much of the archive can be relied on.
func (p *page) health() ui.Block {
	runs := withoutCopies(p.archive.Runs)
	counting := filter(runs, (*schema.Run).Counts)
	text := ui.F("**%s of %s** are complete, and only those are ranked.", ui.Int(len(counting)), ui.Count(len(runs), "run"))
	if len(counting) == len(runs) {
		text = "Every run is complete."
	}
	if results := lo.CountBy(p.index.Results, func(r *compare.Result) bool { return len(r.Runs) > 0 }); results < len(counting) {
		text += ui.F(" With repeats pooled, they make %s.", ui.Count(results, "result"))
	}
	rest := filter(runs, func(r *schema.Run) bool { return !r.Counts() && r.Status != schema.Failed })
	var gated []ui.HTML
	for _, r := range runs {
		if n := r.FailedGates(); n > 0 {
			gated = append(gated, ui.F("%s (%s of %s)", p.toRun(r, ui.Name(show.Title(r))), ui.Int(n), ui.Int(len(r.Gates))))
		}
	}
	var copies ui.HTML
	if n := len(p.archive.Runs) - len(runs); n > 0 {
		copies = ui.F("Not counted: %s.", p.link(auditPath+"#duplicates", ui.Count(n, "duplicate")))
	}
	return ui.Stack(ui.Paragraph(text), ui.Bullets(
		p.failureSummary(failedRuns(runs)),
		ui.If("There to read, but not ranked: %s.", tallyBy(rest, compare.Exclusion)),
		ui.If("Failed a gate that the publisher set: %s.", p.shortList("Runs that failed a gate", gated, 3)),
		copies,
		ui.F("The %s has %s, and %s says what to measure next.",
			p.link(auditPath, "audit"), findingCounts(p.archive.Findings), p.link(gapsPath, "Gaps")),
	))
}

// tallyBy counts runs by a word, the commonest first, as "3 partial and 1 probe".
func tallyBy(runs []*schema.Run, word func(*schema.Run) string) ui.HTML {
	groups := lo.PartitionBy(runs, word)
	slices.SortStableFunc(groups, func(a, b []*schema.Run) int { return len(b) - len(a) })
	return ui.List(lo.Map(groups, func(g []*schema.Run, _ int) ui.HTML { return ui.Int(len(g)) + " " + ui.Text(word(g[0])) }))
}

// failureSummary counts failed runs by cause, and links to a page with all of them.
func (p *page) failureSummary(failed []*schema.Run) ui.HTML {
	if len(failed) == 0 {
		return ""
	}
	all := p.continueTable("Failed runs", p.failureTable(failed, byMachine, byModel), 0)
	known := filter(failed, func(r *schema.Run) bool { return cause(r) != show.Failed })
	return ui.F("**%s**%s.", p.link(all, ui.Count(len(failed), "run")+" failed"), ui.If(" (%s)", tallyBy(known, cause)))
}
