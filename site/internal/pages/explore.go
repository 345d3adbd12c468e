package pages

import (
	"github.com/benchbook/benchbook/site/internal/ui"
)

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
