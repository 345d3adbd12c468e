package pages

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/urls"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// subjectView is the page of a machine or of a model.
type subjectView struct {
	Kind, Name, Brief, Counts, Spec, Answer, Notes, Boards, Tests, Quants ui.HTML
	Effects, Curves, History, Failures, Studies, Explore, Runs            ui.HTML
}

func (p *page) machine(s *subject) {
	v, answer := p.subject(s, byMachine)
	var spec []ui.HTML
	for _, d := range first(p.specs[s.name], 12) {
		spec = append(spec, ui.F("<div>%s</div>", ui.Pair(ui.Name(d.Name), ui.Text(d.Value))))
	}
	var brief []ui.HTML
	for _, d := range first(p.specs[s.name], 3) {
		brief = append(brief, ui.Name(d.Value))
	}
	v.Brief = ui.Join(" &ensp;|&ensp; ", brief...)
	v.Spec, v.Notes = ui.If(`<dl class="spec">%s</dl>`, ui.Join("", spec...)), p.ownNotes("hardware", s.name)
	p.render("subject", answer, v)
}

func (p *page) model(s *subject) {
	v, answer := p.subject(s, byModel)
	v.Notes, v.Quants = p.ownNotes("model", s.name), p.quants(s.runs)
	p.render("subject", answer, v)
}

// subject builds what the pages of machines and models share: own is the kind of
// the subject, and the other side is what it ranks.
func (p *page) subject(s *subject, own side) (v subjectView, answer ui.HTML) {
	other := own.other()
	p.heading = s.label
	v = subjectView{Kind: ui.Text(own.title), Name: ui.Text(s.label), Counts: counts(s.runs, other)}
	answer, v.Boards = p.boards(s.runs, other)
	if v.Boards == "" {
		v.Answer = ui.Answer(answer)
	}
	if s.name == "" {
		v.Answer += ui.Note("These runs do not say what they were measured on or with, so they need not share it. A sidecar can name it.")
	}
	v.Tests = p.tests(s.runs, other)
	v.Runs = p.runTable("All runs", s.runs, 250, other)
	v.Effects = p.effects(s.runs, other)
	v.Curves = p.curves(s.runs, p.axesOf(s.runs), "", "")
	v.History = p.histories(s.runs, other)
	v.Failures = p.failures(s.runs, other)
	v.Studies = p.studyLinks(s.runs)
	v.Explore = p.exploreLink(url.Values{own.param: {urls.Slug(s.name)}, "status": {"all"}}, "Filter them in Explore")
	return v, answer
}

func counts(runs []*schema.Run, other side) ui.HTML {
	parts := []ui.HTML{ui.Count(len(runs), "run"), ui.Int(len(compare.Filter(runs, (*schema.Run).Counts))) + " complete and unique"}
	if n := distinct(compare.Filter(runs, func(r *schema.Run) bool { return other.name(r) != "" }), other.name); n > 0 && other.param == byModel.param {
		parts = append(parts, ui.Count(n, "model"))
	} else if n > 0 {
		parts = append(parts, ui.Count(n, "machine"))
	}
	return ui.Join(" · ", append(parts, ui.Count(distinct(runs, compare.WorkloadOf), "workload"))...)
}

// listed are the metrics that a table of unlike runs has columns for.
var listed = []string{
	schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.TotalOutputTPS, schema.Quality, schema.E2E, schema.CombinedTPS, schema.TPOT,
}

// runTable lists runs of any workloads, with a column for each given side.
func (p *page) runTable(title string, runs []*schema.Run, limit int, sides ...side) ui.HTML {
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("Run")}}
	for _, s := range sides {
		t.Head = append(t.Head, ui.Words(ui.Text(s.title)))
	}
	t.Head = append(t.Head, ui.Words("Workload"))
	var columns []*schema.Metric
	for _, name := range listed {
		if like := commonFigure(runs, name); like != nil && len(columns) < 5 {
			columns = append(columns, like)
			t.Head = append(t.Head, heading(like))
		}
	}
	t.Head = append(t.Head, ui.Words("Date"))
	for _, r := range runs {
		row := make([]ui.Cell, 0, len(t.Head))
		row = append(row, ui.Words(p.markedRun(r)))
		for i, s := range sides {
			cell := ui.Cell{Body: ui.Name(s.label(r)), Class: "n"}
			if i == len(sides)-1 {
				cell.Body += ui.Small(ui.Name(show.Join(" · ", r.Quant.Value, show.Engine(r))))
			}
			row = append(row, cell)
		}
		row = append(row, ui.Words(ui.Name(compare.WorkloadOf(r).String())))
		for _, like := range columns {
			row = append(row, figureCell(r, like))
		}
		t.Add(append(row, dateCell(r))...)
	}
	return p.table(title, t.Trim(), limit)
}

func dateCell(r *schema.Run) ui.Cell {
	if r.Date.Value == "" {
		return ui.Known("")
	}
	return ui.Cell{Body: ui.Name(compare.Day(r)), Class: "date"}
}

// quants sums up a model's quants. Sizes and memory are ranges over runs.
func (p *page) quants(runs []*schema.Run) ui.HTML {
	quant := func(r *schema.Run) string { return r.Quant.Value }
	groups := compare.GroupBy(runs, quant)
	slices.SortFunc(groups, func(a, b []*schema.Run) int { return compare.Natural(quant(a[0]), quant(b[0])) })
	sizes := []string{schema.WeightsMemory, schema.GPUMemory, schema.HostMemory}
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("Quant"), ui.Num("Runs"), ui.Words("Measured on")}}
	for _, name := range sizes {
		t.Head = append(t.Head, ui.Num(ui.Text(show.Heading(name))))
	}
	suites := qualityColumns(runs)
	for _, like := range suites {
		t.Head = append(t.Head, heading(like))
	}
	for _, g := range groups {
		row := []ui.Cell{ui.Words(ui.Name(cmp.Or(quant(g[0]), "not recorded"))), ui.Num(ui.Int(len(g))), ui.Words(names(g, 3, show.Hardware))}
		for _, name := range sizes {
			row = append(row, span(g, func(r *schema.Run) *schema.Metric { return p.sizeOf(r, name) }))
		}
		for _, like := range suites {
			row = append(row, span(g, func(r *schema.Run) *schema.Metric { return compare.RankedIn(r, like.Cohort) }))
		}
		t.Add(row...)
	}
	if t.Trim(); len(groups) == 1 && len(t.Head) <= 3+len(suites) {
		return ""
	}
	return p.table("Quants", t, 40)
}

// sizeOf returns a run's figure for memory, or that of its arm.
func (b *Book) sizeOf(r *schema.Run, name string) *schema.Metric {
	if m := r.Metric(name); m != nil || b.studies[r.Study] == nil {
		return m
	}
	for _, arm := range b.studies[r.Study].Arms {
		if arm.Name == r.Arm {
			return (&schema.Run{Metrics: arm.Metrics}).Metric(name)
		}
	}
	return nil
}

// qualityColumns returns a figure from each of the first cohorts of quality.
func qualityColumns(runs []*schema.Run) []*schema.Metric {
	var columns []*schema.Metric
	for _, r := range runs {
		m := r.Metric(schema.Quality)
		if m != nil && m.Rank > 0 && len(columns) < 3 && !slices.ContainsFunc(columns, func(c *schema.Metric) bool { return c.Suite == m.Suite }) {
			columns = append(columns, m)
		}
	}
	return columns
}

// span shows the lowest and the highest of the runs' figures.
func span(runs []*schema.Run, figure func(*schema.Run) *schema.Metric) ui.Cell {
	var low, high *schema.Metric
	for _, r := range runs {
		m := figure(r)
		if m != nil && (low == nil || m.Value < low.Value) {
			low = m
		}
		if m != nil && (high == nil || m.Value > high.Value) {
			high = m
		}
	}
	switch {
	case low == nil:
		return ui.NotRecorded
	case value(low) == value(high):
		return ui.Num(value(low))
	}
	return ui.Num(value(low) + "–" + value(high))
}

// failures lists the runs that failed, or in which requests did.
func (p *page) failures(runs []*schema.Run, s side) ui.HTML {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Run"), ui.Words(ui.Text(s.title)), ui.Words("What happened")}}
	for _, r := range runs {
		findings := p.runs[r.ID].findings
		i := slices.IndexFunc(findings, func(f *schema.Finding) bool { return f.Rule == schema.RuleIncomplete })
		if i < 0 && r.Status != schema.Failed {
			continue
		}
		what := cmp.Or(r.StatusText, "failed")
		if i >= 0 {
			what = findings[i].Message
		}
		t.Add(ui.Words(p.markedRun(r)), ui.Words(p.sideLink(s, r)+ui.Small(ui.Name(show.Join(" · ", r.Quant.Value, show.Engine(r))))), ui.Words(ui.Text(what)))
	}
	return p.table("Failed attempts", t, 20)
}

func (p *page) studyLinks(runs []*schema.Run) ui.HTML {
	var links []ui.HTML
	for _, g := range compare.GroupBy(runs, func(r *schema.Run) string { return r.Study }) {
		if s := p.studies[g[0].Study]; s != nil && len(links) < 20 {
			links = append(links, p.studyLink(s))
		}
	}
	return ui.List(links)
}
