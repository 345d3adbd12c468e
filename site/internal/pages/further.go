package pages

import (
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

// This file keeps pages short without losing anything: what a page does not
// show at once is written to files beside it, and linked.

// rowsPerPage is the length of a table's further pages.
const rowsPerPage = 500

// furtherView is a page beside another.
type furtherView struct {
	Parent, Title ui.HTML
	Body          ui.Block
}

func (furtherView) Template() string { return "further" }

// beside returns the path of a file beside the page. No slug has an underscore,
// so it is no other page's path.
func (p *page) beside(suffix string) string {
	return strings.TrimSuffix(p.path, ".html") + "_" + suffix
}

// table shows up to limit rows, and links to further pages with the rest. A table
// without rows shows nothing.
func (p *page) table(title string, t *ui.Table, limit int) ui.Block {
	return ui.Stack(t.Slice(0, min(limit, len(t.Rows))), p.more(title, t, limit))
}

// list is table for a bulleted list.
func (p *page) list(title string, items []ui.HTML, limit int) ui.Block {
	if len(items) <= limit {
		return ui.Bullets(items...)
	}
	return ui.Stack(ui.Bullets(items[:limit]...), p.more(title, oneColumn(title, items), limit))
}

// shortList joins up to limit items within a sentence, and links to a further
// page with all of them.
func (p *page) shortList(title string, items []ui.HTML, limit int) ui.HTML {
	if len(items) <= limit {
		return ui.List(items)
	}
	return p.listWithRest(items, limit, p.continueTable(title, oneColumn(title, items), 0))
}

// listWithRest is shortList where the page at target already has the rest.
func (p *page) listWithRest(items []ui.HTML, limit int, target string) ui.HTML {
	if len(items) <= limit {
		return ui.List(items)
	}
	return ui.List(append(items[:limit:limit], p.link(target, ui.Int(len(items)-limit)+" more")))
}

func oneColumn(title string, items []ui.HTML) *ui.Table {
	t := &ui.Table{Head: []ui.Cell{ui.Words(ui.Name(title))}}
	for _, item := range items {
		t.Add(ui.Words(item))
	}
	return t
}

// more links to the rows from index from on, if there are any.
func (p *page) more(title string, t *ui.Table, from int) ui.Block {
	if from >= len(t.Rows) {
		return nil
	}
	next := ui.Text(p.href(p.continueTable(title, t, from)))
	return ui.Note(ui.F(`<a rel="next" href="%s">%s more of %s →</a>`, next, ui.Int(len(t.Rows)-from), ui.Count(len(t.Rows), "row")))
}

// continueTable writes the rows from index from on to further pages, and returns
// the first one's path.
func (p *page) continueTable(title string, t *ui.Table, from int) string {
	p.continued++
	file := func(n int) string { return p.beside(strconv.Itoa(p.continued) + "_" + strconv.Itoa(n) + ".html") }
	for n, previous := 2, p.path; from < len(t.Rows); n++ {
		to, next := min(from+rowsPerPage, len(t.Rows)), ui.HTML("")
		if to < len(t.Rows) {
			next = ui.F(` · <a rel="next" href="%s">Next →</a>`, ui.Text(p.href(file(n+1))))
		}
		links := ui.Markup(ui.F(`<p class="counts"><a rel="prev" href="%s">← Previous</a> · Rows %s to %s of %s%s</p>`,
			ui.Text(p.href(previous)), ui.Int(from+1), ui.Int(to), ui.Int(len(t.Rows)), next))
		p.renderAt(file(n), title+" · "+p.heading, ui.Name(title), nil,
			furtherView{p.link(p.path, ui.Name(p.heading)), ui.Name(title), ui.Stack(links, t.Slice(from, to), links)})
		from, previous = to, file(n)
	}
	return file(2)
}

// tabs has only the first view in the page. Each other view becomes a script that loads when its chip is chosen.
func (p *page) tabs(param, label string, tabs []ui.Tab) ui.Block {
	return ui.Tabs(param, label, tabs, func(t ui.Tab) ui.Tab { return p.onDemand(param+"-"+t.Slug, t) })
}

// onDemand moves a view's body to a script that is named after a subject.
func (p *page) onDemand(subject string, t ui.Tab) ui.Tab {
	file := p.beside(p.viewName(subject))
	p.fail(templates.Render(t.Body, func(html []byte) error { return p.write(file+".js", script.View(html)) }))
	return ui.Tab{Slug: t.Slug, Label: t.Label, Script: p.href(file + ".js")}
}

// viewName names a view's files by its subject and not its position, so that a
// page left open never loads another view after the site is published again.
func (p *page) viewName(subject string) string {
	name := layout.Slug(subject)
	for n := 2; p.views[name]; n++ {
		name = layout.Slug(subject) + "_" + strconv.Itoa(n)
	}
	p.views[name] = true
	return name
}

// partShown says that a chart or table shows only a part, and links to the table
// that has all. It is empty if all is shown.
func partShown(shown, all int, href string) ui.HTML {
	if shown >= all {
		return ""
	}
	return ui.F(" It shows %s of %s; %s has them all.", ui.Int(shown), ui.Int(all), ui.Link(href, "the table below"))
}
