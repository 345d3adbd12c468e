package pages

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

type homeView struct {
	Title, Description, Counts ui.HTML
	Empty                      bool
	Sections                   []homeSection
	// HasViews is false where the archive has too little for any view.
	HasViews bool

	Others, Studies, Machines, Models, Health, Notes ui.Block
}

// A homeSection answers one question. For one of the archive's views, Explore is its
// address there, and Body is nil if no result passes its filters.
type homeSection struct {
	ID, Explore string
	Title       ui.HTML
	Body        ui.Block
}

func (homeView) Template() string { return "home" }

func (p *page) home() {
	p.heading = p.title
	v := homeView{Title: ui.Text(p.title), Description: ui.Text(p.archive.Config.Description), Empty: len(p.archive.Runs) == 0}
	v.Notes = p.ownNotes("home", "")
	v.Machines, v.Models = p.directory(p.machines, byMachine, machinesPath), p.directory(p.models, byModel, modelsPath)
	v.Counts = ui.Join(" · ", p.link(explorePath, ui.Count(len(withoutCopies(p.archive.Runs)), "run")),
		p.link(machinesPath, ui.Count(named(p.machines), "machine")), p.link(modelsPath, ui.Count(named(p.models), "model")), p.failedCount())
	sections, answer, shown := p.homeViews()
	v.Sections, v.HasViews = sections, len(sections) > 0
	if curves := p.homeCurves(); curves.Body != nil {
		v.Sections = slices.Insert(v.Sections, min(1, len(v.Sections)), curves)
	}
	if capacity := p.homeCapacity(); capacity.Body != nil {
		v.Sections = append(v.Sections, capacity)
	}
	v.Others, v.Studies, v.Health = p.otherResults(shown), p.studyCards(), p.health()
	p.render(ui.Join(" ", v.Description, cmp.Or(answer, v.Counts)), v)
}

// homeViews returns a section for each view, the first one's answer, and the results in all of them.
func (p *page) homeViews() (sections []homeSection, answer ui.HTML, shown []*compare.Result) {
	for _, view := range compare.Views(p.archive.Views, p.results) {
		tables := view.Tables(p.results)
		own := homeSection{ID: "view-" + layout.Slug(view.Name), Title: ui.Text(view.Title)}
		switch {
		case len(tables) == 0:
		case answer == "":
			sentence, _ := show.Table(tables[0])
			answer, own.Explore = p.sentence(sentence), pivotLink(tables[0])
			own.Body = p.gridPicker("", tables, p.speedAgainstQuality)
		default:
			own.Body, own.Explore = p.gridPicker(layout.Slug(view.Name), tables, nil), pivotLink(tables[0])
		}
		for _, t := range tables {
			shown = append(shown, t.Results()...)
		}
		sections = append(sections, own)
	}
	return sections, answer, shown
}

func named(subjects []*subject) int {
	return len(filter(subjects, func(s *subject) bool { return s.name != "" }))
}

// withoutCopies leaves out duplicates, so that a count has each test once.
func withoutCopies(runs []*schema.Run) []*schema.Run {
	return filter(runs, func(r *schema.Run) bool { return r.DuplicateOf == "" })
}

// pivotLink is the address of Explore with a table's rows, columns, figure and workload,
// and those of its filters that Explore has.
func pivotLink(t *compare.Table) string {
	names := func(dims []compare.Dimension) string {
		return strings.Join(lo.Map(dims, func(d compare.Dimension, _ int) string { return d.Name }), ",")
	}
	query := url.Values{"rows": {names(t.Query.Rows)}, "cols": {names(t.Query.Columns)}, "figure": {t.Lead().Measure.String()}}
	if values := t.Lead().Values(); len(values) > 0 {
		r := values[0].Run
		query.Set("at", script.WorkloadSlug(values[0].Result.Workload))
		for _, f := range t.Query.Where {
			if f.Fact(r) != nil && f.OfSetup() && len(f.Values) == 1 {
				query.Set(f.Short, layout.Slug(f.Text(r)))
			}
		}
	}
	return explorePath + "?" + lo.OmitBy(query, func(_ string, v []string) bool { return v[0] == "" }).Encode()
}

// speedAgainstQuality plots a table's results, where they share a suite of checks.
func (p *page) speedAgainstQuality(t *compare.Table) ui.Block {
	boards := t.Lead().Boards
	if len(boards) != 1 || t.Lead().Measure.Metric == schema.Quality {
		return nil
	}
	return ui.Subsection("Speed against quality", p.qualityFigure(compare.QualityPoints(boards[0]), byMachine))
}

// otherResults has a row for each model on each machine that no view shows, with
// the leading figure of its fullest workload.
func (p *page) otherResults(shown []*compare.Result) ui.Block {
	const rows = 12
	pair := func(r *compare.Result) [2]string { return [2]string{r.Run.Hardware.Key(), r.Run.Model.Key()} }
	seen := lo.KeyBy(shown, pair)
	t := &ui.Table{Head: []ui.Cell{ui.Words("Model"), ui.Words("Machine"), ui.Words("Workload"), ui.Words("Figure"), ui.Num("Results")}}
	counting, rest := lo.FilterReject(filter(p.results, func(r *compare.Result) bool { return seen[pair(r)] == nil }), func(r *compare.Result, _ int) bool {
		return len(r.Runs) > 0
	})
	for _, own := range lo.PartitionBy(append(counting, rest...), pair) {
		r, figure := p.leadingFigure(own)
		t.Add(ui.Words(p.sideLink(byModel, r.Run)+ui.Small(ui.Name(show.Join(" · ", r.Run.Quant.Value, show.Engine(r.Run))))),
			ui.Words(p.swatch(r.Run.Hardware.String())+p.sideLink(byMachine, r.Run)), ui.Words(ui.Name(r.Workload.Describe(r.Run))), figure, ui.Num(ui.Int(len(own))))
	}
	return p.table("Other results", t.Trim(), rows)
}

// leadingFigure picks the best result of the fullest workload, or any if none is ranked.
func (p *page) leadingFigure(results []*compare.Result) (*compare.Result, ui.Cell) {
	r := results[max(0, slices.IndexFunc(results, func(r *compare.Result) bool { return r.Headline != nil }))]
	v := r.Headline
	if boards := compare.Leaderboards(results, compare.Lead(results)); len(boards) > 0 && len(boards[0].Ranked) > 0 {
		v = boards[0].Ranked[0].Value
	}
	switch {
	case v != nil && !v.Result.Failed():
		return v.Result, ui.Words(p.toRun(v.Run, ui.Bold(amount(v.Metric))) + " " + ui.Text(show.Noun(v.Metric.Name)) +
			resultTags(v) + ui.Tag("off", compare.Barred(v.Entry)) + ui.Small(ui.Text(show.Repeats(v))))
	case r.Failed():
		cell := p.failedCell(r.Run)
		cell.Class += " t"
		return r, cell
	}
	return r, ui.Words(p.toRun(r.Run, "no speed or score") + standingTag(r.Run))
}
