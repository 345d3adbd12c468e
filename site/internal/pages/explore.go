package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// This file has the two pages that scripts draw: Explore and Compare.

type exploreView struct {
	// Table is for readers without scripts. Cut is its length, unless it has every run.
	Table ui.Block
	Cut   int
}

func (exploreView) Template() string { return "explore" }

func (p *page) explore() {
	const rows = 200
	p.heading = "Explore"
	v := exploreView{Table: p.runTable("Runs", first(p.archive.Runs, rows), rows, byMachine, byModel)}
	if len(p.archive.Runs) > rows {
		v.Cut = rows
	}
	p.scripts = []string{"data/explore.js", "assets/explore.js"}
	p.render("Search, filter and sort every run, and set targets for speed, latency and quality.", v)
}

type compareView struct{ Examples ui.Block }

func (compareView) Template() string { return "compare" }

func (p *page) compare() {
	p.heading = "Compare"
	var examples []ui.HTML
	for _, model := range first(p.models, 5) {
		boards := compare.Leaderboards(model.results, compare.Lead(model.results))
		if len(boards) == 0 || len(boards[0].Ranked) < 2 {
			continue
		}
		runs := lo.Map(boards[0].Ranked, func(v *compare.Value, _ int) *schema.Run { return v.Run })
		title := ui.F("The best setups of %s: %s", ui.Name(model.label), ui.Name(boards[0].Workload.Describe(runs...)))
		if best := lo.UniqBy(runs, byMachine.Text); len(best) > 1 {
			runs = best
		}
		examples = append(examples, p.compareLink(title, first(runs, 4)...))
	}
	p.scripts = []string{"data/explore.js", "assets/compare.js"}
	p.render("Two to six runs side by side, with what differs between them.", compareView{ui.Bullets(examples...)})
}
