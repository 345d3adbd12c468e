package pages

import (
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/notes"
	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

func (p *page) method() {
	p.heading = "Method and data"
	rules, err := notes.Render(templates.Method, func(link *url.URL) string { return link.String() })
	p.fail(err)
	var downloads, schemas []ui.HTML
	for _, file := range p.downloads {
		downloads = append(downloads, ui.F(`<a href="%s" download>%s</a>`, ui.Text(file), ui.Text(path.Base(file))))
	}
	files, err := fs.Glob(schema.JSONSchemas(), "*.json")
	p.fail(err)
	for _, file := range files {
		schemas = append(schemas, p.link("schemas/"+file, ui.Text(strings.TrimSuffix(file, ".schema.json"))))
	}
	p.render("method", "What the figures mean, how they are ranked, who published them, and the data to download.", struct {
		Rules, Metrics, Credits, Terms, Downloads, Schemas, Feed ui.HTML
		Lean                                                     bool
	}{rules, p.catalogue(), p.credits(), p.terms(), ui.List(downloads), ui.Join(", ", schemas...), p.feedLink(), p.lean})
}

func (p *page) feedLink() ui.HTML {
	if p.archive.Config.BaseURL == "" {
		return ""
	}
	return p.link(feedPath, "feed of new runs")
}

func (p *page) catalogue() ui.HTML {
	better := map[schema.Direction]ui.HTML{schema.Higher: "higher", schema.Lower: "lower", schema.Neutral: "not ranked"}
	t := &ui.Table{Head: []ui.Cell{ui.Words("Metric"), ui.Words("Unit"), ui.Words("Better"), ui.Words("For one"), ui.Words("Meaning")}}
	for _, d := range schema.Catalogue() {
		t.Add(ui.Words(ui.Text(d.Label)+ui.Small(ui.Text(d.Name))), ui.Words(ui.Text(d.Unit)), ui.Words(better[d.Better]), ui.Words(ui.Text(string(d.Scope))), ui.Words(ui.Text(d.Meaning)))
	}
	return p.table("Metrics", t, len(t.Rows))
}

func (p *page) credits() ui.HTML {
	t := &ui.Table{Head: []ui.Cell{ui.Words("File"), ui.Num("Runs"), ui.Words("Publisher"), ui.Words("Source"), ui.Words("Licence")}}
	for _, f := range p.archive.Files {
		name := p.sourceLink(f.Path, 0) + ui.Small(ui.Text(f.Format))
		if f.Redacted {
			name += ui.Small("credentials were blanked")
		}
		source := ui.Known(f.Credit.Source)
		if !source.Absent {
			source.Body = ui.External(f.Credit.Source, source.Body)
		}
		t.Add(ui.Words(name), ui.Num(ui.Int(len(f.Runs))), ui.Known(f.Credit.Publisher), source, ui.Known(f.Credit.Licence))
	}
	return p.table("Credits", t.Trim(), 50)
}

// terms lists the publishers' own caveats and definitions, each text once.
func (p *page) terms() ui.HTML {
	type term struct{ name, text, file string }
	var all []term
	for _, f := range p.archive.Files {
		for _, n := range f.Notes {
			all = append(all, term{"caveat", n, f.Path})
		}
		for _, d := range f.Definitions {
			all = append(all, term{d.Name, d.Value, f.Path})
		}
	}
	t := &ui.Table{Head: []ui.Cell{ui.Words("Term"), ui.Words("In the publisher's words")}}
	for _, g := range lo.PartitionBy(all, func(t term) term { return term{t.name, t.text, ""} }) {
		t.Add(ui.Words(ui.Name(g[0].name)), ui.Words(ui.Text(g[0].text)+ui.Small(nameList(g, 2, func(t term) string { return layout.ID(t.file) }))))
	}
	return p.table("Publishers' terms", t, 40)
}
