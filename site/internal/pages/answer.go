package pages

import (
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A section is a part of a page with a heading, to which the top of the page links.
type section struct {
	ID    string
	Title ui.HTML
	Body  ui.Block
}

// answerView is a show.Answer on a page.
type answerView struct {
	// Name goes before its query parameters.
	Name  string
	Scope ui.HTML
	// Tiles stand in place of Cards and Grid where there is one setup.
	Tiles []tile
	Cards []cardView
	Grid  ui.Block
	// Commands are those of the leader, where it is one setup.
	Commands ui.Block
	Notes    ui.HTML
	// Explore is the address of the table in Explore, if it can be made there.
	Explore string
}

func (answerView) Template() string { return "sections/answer" }

// questions makes a section of each view, with a menu of its workloads. It also returns
// the first verdict, and the results that the tables cover.
func (p *page) questions(list []views.View) (sections []section, verdict ui.HTML, shown map[*compare.Result]bool) {
	shown = map[*compare.Result]bool{}
	for _, view := range list {
		// The page's first menu has no name.
		name := layout.Slug(view.Name)
		if verdict == "" {
			name = ""
		}
		var workloads []workloadView
		for _, a := range show.Answers(view.Tables()) {
			t := a.Table
			if verdict == "" {
				verdict = p.sentence(a.Lead().Verdict)
			}
			for _, r := range t.Results {
				shown[p.index.Of(r.Run)] = true // A table by date has results of its own.
			}
			workloads = append(workloads, workloadView{Workload: t.Lead().Workload, Runs: compare.Representatives(t.Results), Test: testsOf(t),
				Body: ui.Stack(p.answer(name, a), p.speedAgainstQuality(t))})
		}
		sections = append(sections, section{"view-" + layout.Slug(view.Name), ui.Text(view.Title), p.workloadPicker(name, workloads)})
	}
	return sections, verdict, shown
}

// testsOf names the prompt and generation tests that a table shows together, such
// as "pp512 + tg128". It is empty for one test.
func testsOf(t *compare.Table) string {
	var tests []string
	for _, l := range t.Layers {
		if w := l.Workload; len(l.Boards) > 0 && w.SinglePhase() {
			tests = append(tests, compare.Workload{Input: w.Input, Output: w.Output}.String())
		}
	}
	if slices.Sort(tests); len(slices.Compact(tests)) < 2 {
		return ""
	}
	return strings.Join(lo.Compact(tests), " + ")
}

// maxCards stand side by side. Further figures are only in the table.
const maxCards = 2

// answer shows the cards of an answer above its table. The name is that of its menu.
func (p *page) answer(name string, a *show.Answer) ui.Block {
	t := a.Table
	if len(t.Rows) == 0 {
		return nil
	}
	g := newGrid(p, a)
	scope := show.Name(filter(a.Scope, func(part show.NamePart) bool { return part.Text != p.heading }))
	v := answerView{Name: name, Scope: ui.Text(scope.String()), Notes: g.notes(), Explore: p.pivotLink(t)}
	if s := &t.Lead().Standings; len(s.Leaders) > 0 && len(s.Top.Values) == 1 {
		v.Commands = ui.Fold(ui.F("How %s was run", ui.Name(a.Lead().Name(s.Top))), commands(s.Top.Values[0].Run))
	}
	if len(t.Rows) == 1 && len(t.Columns) == 1 && t.Lead().Cell(0, 0).State == compare.Measured {
		v.Tiles, v.Commands = g.tiles(), ui.Fold("How it was run", commands(t.Lead().Cell(0, 0).Value.Run))
		return v
	}
	for i, c := range g.cards {
		if i == 0 || len(v.Cards) < maxCards && c.Standings.Contests > 0 {
			v.Cards = append(v.Cards, g.card(c, i))
		}
	}
	v.Grid = g.tables(name)
	return v
}

// pivotLink is the address of Explore with a table's rows, columns, figure and workload,
// and the machine and model if it has just one.
func (p *page) pivotLink(t *compare.Table) string {
	values := t.Lead().Values()
	if len(values) == 0 || compare.ByCase.In(t.Query.Axes()) || len(t.Query.Rows) > maxPivotFields {
		return ""
	}
	names := func(dims []compare.Dimension) string {
		return strings.Join(lo.Map(dims, func(d compare.Dimension, _ int) string { return d.Name }), ",")
	}
	query := url.Values{"rows": {names(t.Query.Rows)}, "cols": {names(t.Query.Columns)}, "figure": {t.Lead().Measure.String()},
		"at": {script.WorkloadSlug(values[0].Result.Workload)}}
	for _, d := range compare.Facts {
		filtered := slices.ContainsFunc(t.Query.Where, func(f compare.Filter) bool { return f.Dimension == d })
		if text := d.Text(values[0].Run); (filtered || d == compare.ByMachine || d == compare.ByModel) && text != "" && !d.Varies(t.Results) {
			query.Set(d.Short, layout.Slug(text))
		}
	}
	return p.href(explorePath + "?" + lo.OmitBy(query, func(_ string, v []string) bool { return v[0] == "" }).Encode())
}

// maxPivotFields keeps the address of a table in Explore short.
const maxPivotFields = 12

// sentence sets what package show worded, with each figure linked to its run.
func (p *page) sentence(s show.Sentence) ui.HTML {
	parts := make([]ui.HTML, 0, 16)
	for _, span := range s {
		part := ui.Text(span.Text)
		if span.Strong {
			part = ui.Bold(part)
		}
		if span.Run != nil {
			part = p.toRun(span.Run, part)
		}
		parts = append(parts, part)
	}
	return ui.Join("", parts...)
}
