package pages

import (
	"cmp"
	"fmt"
	"html/template"
	"path"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

// A page is one page being built, with the files beside it. Its methods keep the first error.
type page struct {
	*Builder
	path string
	// dir is the page's folder with a final slash, and root leads back from it.
	dir, root string
	// heading names the page. It is set before any table is made.
	heading string
	scripts []string
	// workload is that of the charts being made, unless their captions name it.
	workload string
	// continued counts the tables that go on beside the page, and views holds the
	// names of the views that stand there.
	continued int
	views     map[string]bool
	err       error
}

func newPage(b *Builder, file string) *page {
	dir, _ := path.Split(file)
	return &page{Builder: b, path: file, dir: dir, root: strings.Repeat("../", strings.Count(dir, "/")), views: map[string]bool{}}
}

func (p *page) fail(err error) {
	if p.err == nil && err != nil {
		p.err = fmt.Errorf("%s: %w", cmp.Or(p.path, "the site"), err)
	}
}

// relative returns the shortest relative address of a path of the site, as the way up and the way down.
func (p *page) relative(target string) (up, down string) {
	dir, up := p.dir, p.root
	for dir != "" {
		folder := dir[:strings.IndexByte(dir, '/')+1]
		rest, ok := strings.CutPrefix(target, folder)
		if !ok {
			break
		}
		target, dir, up = rest, dir[len(folder):], up[len("../"):]
	}
	return up, target
}

func (p *page) href(target string) string {
	up, down := p.relative(target)
	return up + down
}

func (p *page) link(target string, body ui.HTML) ui.HTML {
	up, down := p.relative(target)
	return ui.LinkFrom(up, down, body)
}

// render writes the page. The summary describes it in search results and previews.
func (p *page) render(summary ui.HTML, content ui.Block) {
	p.renderAt(p.path, p.heading, summary, p.scripts, content)
}

func (p *page) renderAt(file, heading string, summary ui.HTML, scripts []string, content ui.Block) {
	title, site := ui.Text(heading), ui.If(" · %s", ui.Name(p.title))
	if heading == p.title {
		site = ""
	}
	head := ui.F(`<title>%s%s</title><meta name="description" property="og:description" content="%s">`,
		title, site, ui.Text(plain.Shorten(ui.Strip(summary), 200)))
	for _, script := range scripts {
		head += ui.F(`<script defer src="%s"></script>`, ui.Text(p.href(script)))
	}
	// Runs have most of a site's pages, and their previews fall back on the title.
	if !strings.HasPrefix(file, "runs/") {
		head += ui.F(`<meta property="og:title" content="%s">`, title) + ui.If(`<link rel="canonical" href="%s">`, ui.Text(p.absolute(file)))
	}
	p.store(file, p.framed(head, content))
}

// store renders a whole file, unless the page has failed.
func (p *page) store(file string, content ui.Block) {
	if p.err == nil {
		p.fail(templates.Render(content, func(html []byte) error { return p.write(file, html) }))
	}
}

var chartScripts = []string{"assets/echarts/echarts.min.js", "assets/charts.js"}

// chart shows a chart under its caption. Its figures must stand in a table too.
func (p *page) chart(caption ui.HTML, options template.JS, err error) ui.Block {
	p.fail(err)
	p.scripts = chartScripts
	return ui.Chart(caption, options, p.workload)
}
