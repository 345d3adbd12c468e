package pages

import (
	"bytes"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

// No page may pass 500 KB. Tables and charts share pageBudget, and what does not
// fit goes to continuation pages; the rest is left to bounded headings and text.
const (
	pageBudget  = 330_000
	tableBudget = 120_000
	// moreRows is the length of a continuation page.
	moreRows = 500
)

// A page is one HTML file being built. Its methods keep the first error.
type page struct {
	*Book
	path string
	// dir is the page's folder with a final slash, and root leads back from it.
	dir, root string
	// heading names the page. It is set before any table is made.
	heading string
	used    int
	spills  int
	scripts []string

	buf   *bytes.Buffer
	write Writer
	err   error
}

func newPage(b *Book, file string, buf *bytes.Buffer, write Writer) *page {
	dir, _ := path.Split(file)
	return &page{Book: b, path: file, dir: dir, root: strings.Repeat("../", strings.Count(dir, "/")), buf: buf, write: write}
}

func (p *page) fail(err error) {
	if p.err == nil && err != nil {
		p.err = fmt.Errorf("%s: %w", p.path, err)
	}
}

// href returns the shortest relative address of a path of the site.
func (p *page) href(target string) string {
	dir, up := p.dir, p.root
	for dir != "" {
		folder := dir[:strings.IndexByte(dir, '/')+1]
		rest, ok := strings.CutPrefix(target, folder)
		if !ok {
			break
		}
		target, dir, up = rest, dir[len(folder):], up[len("../"):]
	}
	return up + target
}

func (p *page) link(target string, body ui.HTML) ui.HTML { return ui.Link(p.href(target), body) }

// render writes the page: a template's view of data, below the layout.
func (p *page) render(template string, summary ui.HTML, data any) {
	p.renderAt(p.path, p.heading, template, summary, data)
}

// frame is what the layout template shows above a page's own content.
type frame struct {
	Heading, Title, Description, Head, Header ui.HTML
}

func (p *page) renderAt(file, title, template string, summary ui.HTML, data any) {
	if p.err != nil {
		return
	}
	view := frame{
		Heading: ui.Text(title), Title: ui.Text(title), Description: ui.Text(plain.Shorten(ui.Strip(summary), 200)),
		Head: p.head(file), Header: p.header(),
	}
	if title != p.title {
		view.Title += " · " + ui.Name(p.title)
	}
	p.buf.Reset()
	p.fail(templates.Execute(p.buf, "layout", view))
	p.fail(templates.Execute(p.buf, template, data))
	p.buf.WriteString("</main></html>")
	if p.err == nil {
		p.err = p.write(file, p.buf.Bytes())
	}
}

func (p *page) head(file string) ui.HTML {
	root := ui.Text(p.root)
	head := ui.F(`<link rel="icon" href="%sassets/icon.svg"><link rel="stylesheet" href="%sassets/site.css"><script defer src="%sassets/site.js"></script>`, root, root, root)
	for _, script := range p.scripts {
		head += ui.F(`<script defer src="%s"></script>`, ui.Text(p.href(script)))
	}
	if address := p.absolute(file); address != "" && p.root != "../../" {
		head += ui.F(`<link rel="canonical" href="%s"><link rel="alternate" type="application/atom+xml" title="New runs" href="%s">`,
			ui.Text(address), ui.Text(p.href(feedPath)))
	}
	return head
}

var sections = [][2]string{
	{machinesPath, "Hardware"}, {modelsPath, "Models"}, {studiesPath, "Studies"}, {explorePath, "Explore"},
	{comparePath, "Compare"}, {auditPath, "Audit"}, {gapsPath, "Gaps"}, {methodPath, "Method"},
}

func (p *page) header() ui.HTML {
	links := make([]ui.HTML, 0, len(sections))
	for _, s := range sections {
		switch {
		case s[0] == studiesPath && len(p.studies) == 0:
		case s[0] == p.path || s[0] == p.dir+homePath:
			links = append(links, ui.F(`<a href="%s" aria-current="true">%s</a>`, ui.Text(p.href(s[0])), ui.Text(s[1])))
		default:
			links = append(links, p.link(s[0], ui.Text(s[1])))
		}
	}
	return ui.F("%s<nav>%s</nav>", p.link(homePath, ui.Name(p.title)), ui.Join("", links...))
}

// table shows up to limit rows, as far as the page has room, and links to
// continuation pages with the rest. A table without rows shows nothing.
func (p *page) table(title string, t *ui.Table, limit int) ui.HTML {
	var shown ui.HTML
	next := 0
	if room := min(tableBudget, pageBudget-p.used); room > 0 && len(t.Rows) > 0 {
		shown, next = t.Cut(0, limit, room)
		p.used += len(shown)
	}
	if next == len(t.Rows) {
		return shown
	}
	first := p.spill(title, t, next)
	return shown + ui.Note(p.link(first, ui.F("%s more of %s →", ui.Int(len(t.Rows)-next), ui.Count(len(t.Rows), "row"))))
}

// spill writes a table's rows from one on to pages of their own, and returns
// the first one's path. No slug has an underscore, so the names are free.
func (p *page) spill(title string, t *ui.Table, from int) string {
	p.spills++
	name := func(n int) string {
		return strings.TrimSuffix(p.path, ".html") + "_" + strconv.Itoa(p.spills) + "_" + strconv.Itoa(n) + ".html"
	}
	scripts := p.scripts
	p.scripts = nil
	for n, previous := 2, p.path; from < len(t.Rows); n++ {
		rows, next := t.Cut(from, moreRows, pageBudget)
		summary := ui.F("Rows %s to %s of %s", ui.Int(from+1), ui.Int(next), ui.Int(len(t.Rows)))
		pager := []ui.HTML{p.link(previous, "← Previous"), summary}
		if next < len(t.Rows) {
			pager = append(pager, p.link(name(n+1), "Next →"))
		}
		p.renderAt(name(n), title+" · "+p.heading, "more", summary, struct{ Parent, Title, Pager, Table ui.HTML }{
			p.link(p.path, ui.Name(p.heading)), ui.Name(title), ui.Join(" · ", pager...), rows,
		})
		from, previous = next, name(n)
	}
	p.scripts = scripts
	return name(2)
}

// figure shows a chart under its caption, if the page has room for it. Every
// chart repeats figures that stand in a table too.
func (p *page) figure(caption ui.HTML, options ui.HTML, err error) ui.HTML {
	p.fail(err)
	if p.used+len(options) > pageBudget {
		return ""
	}
	p.used += len(options)
	p.scripts = []string{"assets/echarts/echarts.min.js", "assets/charts.js"}
	return ui.F("<figure><figcaption>%s</figcaption>%s</figure>", caption, options)
}
