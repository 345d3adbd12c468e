package pages

import (
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// normal answers whether a run's number is normal, as `benchbook explain` does, and links
// to the pages that hold its peers.
func (p *page) normal(rec *record) ui.Block {
	r, at := rec.Run, p.positions()[rec.Run]
	var position, limit, repeats, inputs ui.HTML
	var ahead []ui.HTML
	workload := "?workload=" + script.WorkloadSlug(compare.WorkloadOf(r))
	links := ui.Join(" · ", p.link(layout.ModelURL(r.Model.String())+workload, "This model's ranking"),
		p.link(script.ExploreURL(r), "Its other tests on this machine"), p.compareLink("Compare", r))
	if at != nil {
		position = p.sentence(show.Position(r, at))
		for _, s := range show.Ahead(at) {
			ahead = append(ahead, p.sentence(s))
		}
		if at.Repeats > 1 {
			repeats = p.link(p.runPaths[at.Run]+"#pooled", "All its repeats →")
		}
	}
	if r.Bandwidth.Known() {
		limit = ui.If("%s ", p.sentence(show.Limit(r))) + p.link(methodPath+"#limit", "About the limit")
		for _, line := range show.LimitInputs(r.Bandwidth) {
			inputs += ui.Small(ui.Text(line))
		}
	}
	expected := p.sentence(show.Normal(r, p.estimator.Expected(r)))
	return ui.Stack(ui.Paragraph(ui.Join(" ", expected, position, repeats)), ui.Paragraph(limit+inputs),
		ui.Fold("What is ahead of it", ui.Bullets(ahead...)), ui.Note(links))
}

// pooled lists the runs of a result, on the page of the run that stands for it.
func (p *page) pooled(rec *record) ui.Block {
	at := p.positions()[rec.Run]
	if at == nil || at.Run != rec.Run || len(at.Result.All()) < 2 {
		return nil
	}
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("Run"), heading(at.Metric), ui.Words("Date")}}
	for _, r := range at.Result.All() {
		date := ui.Known(r.Day())
		if at.Result.Outdated(r) {
			date.Body += ui.Tag("off", "before a lasting change")
		}
		figure := figureCell(r, at.Metric)
		figure.Body += exclusionTag(r)
		if r == at.Run {
			figure.Body += ui.Tag("best", "median")
		}
		t.Add(ui.Words(p.toRun(r, ui.Name(r.ID))), figure, date)
	}
	return p.table("Repeats", t.Trim(), 30)
}
