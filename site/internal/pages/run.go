package pages

import (
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// runView is the page of one run.
type runView struct {
	ID, Title, Answer, Tiles, Notes, Gates, Findings, Repeats, Chart, Siblings ui.HTML
	Setup, Figures, Requests, Details, Caveats, Nearest, Command               ui.HTML
}

func (p *page) run(rec *record) {
	r := rec.Run
	p.heading = show.Handle(r) + ": " + show.Title(r)
	answer := p.trust(rec)
	v := runView{
		ID: ui.Text(r.ID), Title: ui.Text(show.Title(r)), Answer: answer, Tiles: p.tiles(r), Notes: p.ownNotes("run", r.ID),
		Setup: p.setup(r), Figures: p.figures(r), Gates: p.gates(r.Gates), Findings: p.findingList(rec.findings),
		Repeats: p.repeats(rec), Siblings: p.siblingTests(rec), Nearest: p.nearest(rec), Command: ui.Command(gaps.Command(r)),
		Chart: p.runChart(rec), Requests: p.requests(r), Details: p.details(r.Details, r.Source.Pointer), Caveats: texts(r.Notes),
	}
	if f := p.files[r.Source.File]; f != nil && len(f.Runs) == 1 {
		v.Caveats += texts(f.Notes)
	}
	p.render("run", runSummary(r), v)
}

// trust answers whether a run's figures can be relied on.
func (p *page) trust(rec *record) ui.HTML {
	r := rec.Run
	var text ui.HTML
	switch {
	case r.DuplicateOf != "":
		text = ui.F("<b>A duplicate</b> of %s. The measurement counts once, there.", p.idLink(r.DuplicateOf))
	case r.SupersededBy != "":
		text = ui.F("<b>Superseded</b> by %s, and no longer ranked.", p.idLink(r.SupersededBy))
	case r.Status == schema.Complete:
		text = "<b>Complete.</b>"
	case r.Status == schema.Failed:
		text = "<b>Failed.</b> It has no result to rank."
	case r.Status == schema.Partial:
		text = "<b>Partial.</b> Not all of its requests ran, so it is not ranked."
	case r.Status == schema.Probe:
		text = "<b>A probe.</b> It was a quick check and not a measurement, so it is not ranked."
	default:
		text = "<b>Only reported.</b> Its raw data is lost, so it is not ranked."
	}
	if n := failedGates(r.Gates); n > 0 {
		text += ui.F(" It <b>failed %s of %s</b> that its publisher set.", ui.Int(n), ui.Count(len(r.Gates), "gate"))
	}
	var tainted []*schema.Metric
	for i := range r.Metrics {
		if r.Metrics[i].Taint != "" {
			tainted = append(tainted, &r.Metrics[i])
		}
	}
	if len(tainted) > 0 {
		text += ui.F(" <b>Do not rely on its %s</b> (%s).", nameList(tainted, 5, func(m *schema.Metric) string { return show.Noun(m.Name) }),
			nameList(tainted, 2, func(m *schema.Metric) string { return string(m.Taint) }))
	}
	if m := compare.Headline(r); m != nil && m.Rank > 0 {
		if len(p.cohorts[m.Cohort].Ranked) > 1 {
			text += ui.F(" Its %s ranks %s on %s.", ui.Text(show.Noun(m.Name)), p.rank(m), workloadName(compare.WorkloadOf(r)))
		} else {
			text += " No other run is like enough to rank it against."
		}
	}
	if len(rec.copies) > 0 {
		text += ui.F(" It stands in the archive again as %s.", p.runList(rec.copies, 3))
	}
	return text
}

// tiles shows the few figures that a run is known by.
func (p *page) tiles(r *schema.Run) ui.HTML {
	var tiles []ui.HTML
	limit := 5
	if p.lean {
		limit = 1
	}
	for _, name := range listed {
		m := compare.Figure(r, name)
		if m == nil || len(tiles) == limit {
			continue
		}
		label := schema.Define(name).Label
		if users := r.Workload.Concurrency; users != nil && *users > 1 && name == schema.DecodeTPS {
			label += ", each of " + plain.Int(*users) + " users"
		} else if name == schema.TotalOutputTPS {
			label += ", whole machine"
		}
		tiles = append(tiles, ui.F("<p>%s<b>%s</b>%s", ui.Text(label), amount(m), ui.Small(ui.Join(", ", checks(m), ui.Name(basis(m)))+ui.Tag("warn", string(m.Taint)))))
	}
	return ui.If(`<div class="tiles">%s</div>`, ui.Join("", tiles...))
}

func (p *page) gates(gates []schema.Gate) ui.HTML {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Gate"), ui.Words("Observed"), ui.Words("Result")}}
	for _, g := range gates {
		t.Add(ui.Words(ui.Name(g.Name)), ui.Words(ui.Text(g.Observed)), ui.Words(gateTag(g)))
	}
	return p.table("Gates", t.Trim(), 40)
}

func gateTag(g schema.Gate) ui.HTML {
	if g.Met {
		return ui.Tag("best", "met")
	}
	return ui.Tag("bad", "failed")
}

// details lists recorded facts that are not compared. Their pointers are shown
// below the given one.
func (p *page) details(details []schema.Detail, base string) ui.HTML {
	t := &ui.Table{Class: "words", Head: []ui.Cell{ui.Num("Name"), ui.Num("Value"), ui.Num("Source")}}
	for _, d := range details {
		if p.lean {
			d.Pointer = ""
		}
		t.Add(ui.Num(ui.Name(d.Name)), ui.Num(ui.Text(d.Value)), ui.Num(pointer(d.Pointer, base)))
	}
	return p.table("Details", t.Trim(), 100)
}

// runSummary describes a run in a link preview or a feed.
func runSummary(r *schema.Run) ui.HTML {
	w, m := workloadName(compare.WorkloadOf(r)), compare.Headline(r)
	if m == nil {
		return ui.Text(string(r.Status)) + ", on " + w
	}
	return ui.Join(" ", amount(m), ui.Text(show.Noun(m.Name)), "on", w, ui.If("(%s)", ui.Text(compare.Barred(compare.Entry{Run: r, Metric: m}))))
}
