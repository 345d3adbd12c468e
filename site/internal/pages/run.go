package pages

import (
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// run shows what a run's file says. Another form of a test leaves its rank, repeats and charts
// to the form that counts, and also the setup, figures and details that it shares with that.
// The page has no template, as executing one for each run took a tenth of a site's build.
func (p *page) run(rec *record) {
	r := rec.Run
	p.workload = compare.WorkloadOf(r).Describe(r)
	p.heading = show.Title(r) + ", " + p.workload + " (" + show.Handle(r) + ")"
	top := ui.F(`<p class="kind">Run %s</p><h1>%s</h1><p class="counts">%s</p>`, ui.Text(r.ID), ui.Text(show.Title(r)),
		ui.Join(" · ", ui.Name(p.workload), ui.Name(show.Engine(r)), ui.Name(r.Day())))

	counting := new(schema.Run)
	var setup, checks, chart, repeats, pooled ui.Block
	if original := p.runs[r.DuplicateOf]; r.OtherForm && original != nil && compare.SetupKey(r) == compare.SetupKey(original.Run) {
		counting, setup = original.Run, ui.Terms(p.provenance(r))
	} else {
		top, setup = top+tiles(r), p.setup(r)
	}
	if !r.OtherForm {
		again := ui.Section("command", "Measure it again", ui.Markup(ui.Command(gaps.Command(r))))
		checks = ui.Stack(ui.Columns(ui.Section("normal", "Is this normal?", p.normal(rec)), again),
			ui.Section("commands", "How it was run", commands(r)))
		chart, repeats, pooled = p.runChart(r), p.repeats(rec), p.pooled(rec)
	}
	p.render(runSummary(r), ui.Stack(
		ui.Markup(top), ui.Answer(p.trust(rec)), checks, p.ownNotes("run", r.ID),
		ui.Section("repeats", "Old against new", repeats),
		ui.Columns(ui.Section("setup", "Setup", setup), ui.Stack(
			ui.Section("findings", "Findings", p.findingList(rec.findings)),
			ui.Section("gates", "The publisher's gates", p.gates(r.Gates)),
			chart,
		)),
		ui.Section("pooled", "Repeats of this test", pooled),
		ui.Section("caveats", "The publisher's notes", p.caveats(lo.Without(p.notesOf(r), p.notesOf(counting)...))),
		ui.Section("requests", "Requests", p.requests(r)),
		ui.Section("figures", "Every figure", p.figures(r, counting)),
		ui.Fold("Also recorded", p.details(detailsBeyond(r, counting), r.Source.Pointer)),
	))
}

// notesOf returns the publisher's notes on a run, and those on its file if that has no other.
func (p *page) notesOf(r *schema.Run) []string {
	if f := p.files[r.Source.File]; f != nil && len(f.Runs) == 1 {
		return slices.Concat(r.Notes, f.Notes)
	}
	return r.Notes
}

// detailsBeyond returns the details of a run that another does not have.
func detailsBeyond(r, other *schema.Run) []schema.Detail {
	return filter(r.Details, func(d schema.Detail) bool {
		return !slices.ContainsFunc(other.Details, func(o schema.Detail) bool { return o.Name == d.Name && o.Value == d.Value })
	})
}

// details lists recorded facts that are not compared. Their pointers are shown
// below the given one.
func (p *page) details(details []schema.Detail, base string) ui.Block {
	t := &ui.Table{Class: "words", Head: []ui.Cell{ui.Num("Name"), ui.Num("Value"), ui.Num("Source")}}
	for _, d := range details {
		t.Add(ui.Num(ui.Name(d.Name)), ui.Num(ui.Text(show.Detail(d.Value))), ui.Num(pointer(d.Pointer, base)))
	}
	return p.table("Details", t.Trim(), 100)
}

// commands shows the server's and the benchmark's command behind a run. It is nil if neither is known.
func commands(r *schema.Run) (all ui.Block) {
	for _, c := range flags.Commands(r) {
		all = ui.Stack(all, ui.Note(ui.F("**%s.** %s", ui.Text(c.Role), ui.Text(c.Note))), ui.Markup(ui.Command(c.Line)))
	}
	return all
}

// trust answers whether a run's figures can be relied on.
func (p *page) trust(rec *record) ui.HTML {
	r := rec.Run
	var text ui.HTML
	switch {
	case r.OtherForm:
		text = ui.F("**Another form** of %s: the same test, as %s has it. It counts once, there.",
			p.idLink(r.DuplicateOf), ui.Name(path.Base(r.Source.File)))
	case r.DuplicateOf != "":
		text = ui.F("**A duplicate** of %s. The measurement counts once, there.", p.idLink(r.DuplicateOf))
	case r.SupersededBy != "":
		text = ui.F("**Superseded** by %s, and no longer ranked.", p.idLink(r.SupersededBy))
	case r.Status == schema.Complete:
		text = ui.F("**Complete.**")
	case r.Status == schema.Failed:
		text = ui.F("**Failed**%s. It has no result to rank.", ui.If(": %s", ui.Text(r.Failure.String())))
	case r.Status == schema.Partial:
		text = ui.F("**Partial.** Not all of its requests ran, so it is not ranked.")
	case r.Status == schema.Probe:
		text = ui.F("**A probe.** It was a quick check and not a measurement, so it is not ranked.")
	default:
		text = ui.F("**Only reported.** Its raw data is lost, so it is not ranked.")
	}
	if n := r.FailedGates(); n > 0 {
		text += ui.F(" It **failed %s of %s** that its publisher set.", ui.Int(n), ui.Count(len(r.Gates), "gate"))
	}
	var tainted []*schema.Metric
	for i := range r.Metrics {
		if r.Metrics[i].Taint != "" {
			tainted = append(tainted, &r.Metrics[i])
		}
	}
	if len(tainted) > 0 {
		text += ui.F(" **Do not rely on its %s** (%s).", nameList(tainted, func(m *schema.Metric) string { return show.Noun(m.Name) }),
			nameList(tainted, func(m *schema.Metric) string { return string(m.Taint) }))
	}
	if len(rec.copies) > 0 {
		text += ui.F(" It stands in the archive again as %s.", p.runList("Duplicates", rec.copies, 3))
	}
	if n := len(rec.findings); n > 0 {
		return text + ui.F(" The audit has %s about it.", ui.Link("#findings", ui.Count(n, "finding")))
	}
	return text + " The audit found nothing."
}

// A tile is one of the figures at the top of a page.
type tile struct{ Label, Figure, Basis ui.HTML }

// Markup is the tile's element.
func (t tile) Markup() ui.HTML {
	return ui.F("<p>%s<b>%s</b>%s</p>", t.Label, t.Figure, ui.Small(t.Basis))
}

// tiles shows the few figures that a run is known by.
func tiles(r *schema.Run) ui.HTML {
	var tiles []ui.HTML
	for _, name := range mainMetrics(r) {
		m := compare.Figure(r, name)
		if m == nil {
			continue
		}
		label := schema.Define(name).Label
		if users := r.Workload.Concurrency; users != nil && *users > 1 && name == schema.DecodeTPS {
			label += ", each of " + plain.Int(*users) + " users"
		} else if name == schema.TotalOutputTPS {
			label += ", whole machine"
		}
		marks := ui.Tag("warn", string(m.Taint)) + ui.Tag("off", show.Speculation(compare.Entry{Run: r, Metric: m}))
		tiles = append(tiles, tile{ui.Text(label), amount(m), ui.Join(", ", checks(m), ui.Name(basis(m))) + marks}.Markup())
	}
	return ui.If(`<div class="tiles">%s</div>`, ui.Join("", tiles...))
}

// runSummary describes a run in a link preview or a feed.
func runSummary(r *schema.Run) ui.HTML {
	workload, m := ui.If(", on %s", ui.Name(compare.WorkloadOf(r).String())), compare.Headline(r)
	if m == nil {
		return ui.Text(string(r.Status)) + workload
	}
	return ui.F("%s %s%s%s", amount(m), ui.Text(show.Noun(m.Name)), workload, ui.If(" (%s)", ui.Text(compare.Barred(compare.Entry{Run: r, Metric: m}))))
}

func (p *page) gates(gates []schema.Gate) ui.Block {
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
