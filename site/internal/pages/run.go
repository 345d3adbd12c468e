package pages

import (
	"cmp"
	"strings"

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
		text += ui.F(" <b>Do not rely on its %s</b> (%s).", names(tainted, 5, func(m *schema.Metric) string { return show.Noun(m.Name) }),
			names(tainted, 2, func(m *schema.Metric) string { return string(m.Taint) }))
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

// setup lists what was measured, marking what the result file itself did not say.
func (p *page) setup(r *schema.Run) ui.HTML {
	pairs := make([]ui.HTML, 0, 16)
	var unknown []string
	fact := func(name string, f *schema.Fact, body ui.HTML) {
		if f.Value == "" {
			unknown = append(unknown, name)
			return
		}
		if !strings.EqualFold(f.Spelling, f.Value) && name != "date" && (name != compare.Version && name != compare.Backend || f.Spelling != r.Engine.Spelling) {
			body += ui.Small(ui.If("“%s”", ui.Text(f.Spelling)))
		}
		pairs = append(pairs, ui.Pair(ui.Text(name), origin(f.From)+body))
	}
	for i, f := range compare.Facts(r) {
		switch name := compare.FactNames[i]; {
		case name == compare.Hardware && f.Value == "":
			pairs = append(pairs, ui.Pair("hardware", p.link(byMachine.path(""), "unknown")))
		case name == compare.Model && f.Value == "":
			pairs = append(pairs, ui.Pair("model", p.link(byModel.path(""), "unknown")))
		case name == compare.Hardware:
			fact(name, f, p.sideLink(byMachine, r))
		case name == compare.Model:
			fact(name, f, p.sideLink(byModel, r))
		case name == compare.Accelerator:
			fact(name, f, ui.Text(cmp.Or(p.accelerator(r), f.Value)))
		case name == compare.Engine && f.Value == "" && f.Spelling != "":
			pairs = append(pairs, ui.Pair("engine", ui.F("not recorded<small>“%s”</small>", ui.Text(f.Spelling))))
		default:
			fact(name, f, ui.Text(f.Value))
		}
	}
	pairs = append(pairs, settingPairs(r.Settings), ui.Pair("workload", workloadText(r)))
	fact("date", &r.Date, ui.Name(strings.Replace(r.Date.Value, "T", " ", 1)))
	return ui.Pairs(append(pairs, p.provenance(r), ui.Pair("not recorded", ui.Text(strings.Join(unknown, ", "))))...)
}

// settingPairs gives each setting a line or, where there are many, a few words.
func settingPairs(settings []schema.Setting) ui.HTML {
	const many, most = 8, 200
	parts := make([]ui.HTML, 0, len(settings))
	for _, s := range first(settings, most) {
		if name := ui.Name(show.Factor(s.Name)); len(settings) > many {
			parts = append(parts, ui.F("<span>%s <b>%s</b>%s</span>", name, ui.Name(s.Value), origin(s.From)))
		} else {
			parts = append(parts, ui.Pair(name, origin(s.From)+ui.Name(s.Value)))
		}
	}
	if len(settings) > many {
		return ui.Pair("settings", ui.F(`<p class="settings">%s</p>`, ui.Join(" ", parts...)))
	}
	return ui.Join("", parts...)
}

func origin(from schema.Origin) ui.HTML {
	if from == schema.FromFile {
		return ""
	}
	return ui.F(`<span class="tag side" title="Stated by the archive's owner, not by the result file">%s</span>`, ui.Text(from.String()))
}

func workloadText(r *schema.Run) ui.HTML {
	text := ui.Name(compare.WorkloadOf(r).String())
	if r.Workload.Stated {
		text = origin(schema.FromSidecar) + text
	}
	if r.Workload.Measured && r.Workload.Suite == "" {
		text += ui.Small("lengths are rounded measured averages")
	}
	return text
}

func (p *page) provenance(r *schema.Run) ui.HTML {
	var study, status, credit ui.HTML
	if s := p.studies[r.Study]; s != nil {
		study = p.studyLink(s) + ui.If(", arm %s", ui.Name(r.Arm))
	}
	if r.StatusText != string(r.Status) {
		status = ui.If("“%s”", ui.Name(r.StatusText))
	}
	if f := p.files[r.Source.File]; f != nil {
		credit = ui.Join(", ", ui.Name(f.Credit.Publisher), ui.Name(f.Credit.Licence))
	}
	return ui.Pair("label", ui.Text(r.Label)) + ui.Pair("status given", status) + ui.Pair("study", study) +
		ui.Pair("source", p.sourceLink(r.Source.File, r.Source.Line)+ui.Small(ui.Join(" ", ui.Text(r.Source.Format), ui.Text(r.Source.Pointer)))) + ui.Pair("credit", credit)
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

// nearest lists the runs of the same model and workload that stand next to this
// one when sorted by machine and quant.
func (p *page) nearest(rec *record) ui.HTML {
	reach := 3
	if p.lean {
		reach = 1
	}
	own := compare.Entry{Run: rec.Run, Metric: compare.Headline(rec.Run)}
	if len(rec.peers) < 2 || own.Metric == nil {
		return ""
	}
	from := max(0, min(rec.place-reach, len(rec.peers)-2*reach-1))
	peers := compare.Filter(first(rec.peers[from:], 2*reach+1), func(r *schema.Run) bool { return r != rec.Run })
	t := &ui.Table{Head: []ui.Cell{ui.Words("Run"), ui.Words("Differs in"), ui.Num(ui.Text(show.Heading(own.Metric.Name))), ui.Num("Against this run")}}
	for _, r := range peers {
		figure, against := absentCell(r, own.Metric.Name), ui.Num("")
		if m := cmp.Or(compare.InCohort(r, own.Metric.Cohort), compare.Figure(r, own.Metric.Name)); m != nil {
			figure = ui.Num(value(m))
			if own.Metric.Rank > 0 && m.Rank > 0 {
				against = ui.Num(ratio(compare.Entry{Run: r, Metric: m}, own))
			}
		}
		t.Add(ui.Words(p.markedRun(r)), ui.Words(differences(rec.Run, r)), figure, against)
	}
	shown := p.table("Nearest runs", t.Trim(), len(peers))
	if p.lean {
		return shown
	}
	return shown + ui.Note(p.compareLink("Compare them side by side →", append([]*schema.Run{rec.Run}, peers...)...))
}

// differences words the values of b that differ from those of a.
func differences(a, b *schema.Run) ui.HTML {
	var parts []string
	moved := a.Hardware.Value != b.Hardware.Value
	for i, f := range compare.Factors(a, b) {
		switch v := f.Values[1]; {
		case !f.Varies() || v == "" || moved && f.Name == compare.Accelerator:
		case i < len(compare.FactNames):
			parts = append(parts, v)
		default:
			parts = append(parts, show.Factor(f.Name)+" "+v)
		}
	}
	if len(parts) > 4 {
		parts = append(parts[:4], "…")
	}
	return ui.Text(cmp.Or(show.Short(strings.Join(parts, ", "), 200), "nothing that it recorded"))
}
