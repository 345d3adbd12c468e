package pages

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/notes"
	"github.com/benchbook/benchbook/site/internal/ui"
	"github.com/benchbook/benchbook/templates"
)

type methodView struct {
	Downloads, Schemas ui.HTML
	Feed               bool

	Rules, Metrics, Credits, Terms ui.Block
}

func (methodView) Template() string { return "method" }

func (p *page) method() {
	p.heading = "Method and data"
	rules, err := notes.Render(templates.Method, func(link *url.URL) string { return link.String() })
	p.fail(err)
	schemas, err := fs.Glob(schema.JSONSchemas(), "*.json")
	p.fail(err)
	p.render("What the figures mean, how they are ranked, who published them, and the data to download.", methodView{
		Rules: ui.Prose(rules), Metrics: p.catalogue(), Credits: p.credits(), Terms: p.terms(), Feed: p.archive.Config.BaseURL != "",
		Downloads: ui.List(lo.Map(p.downloads, func(file string, _ int) ui.HTML {
			return ui.F(`<a href="%s" download>%s</a>`, ui.Text(file), ui.Text(path.Base(file)))
		})),
		Schemas: ui.List(lo.Map(schemas, func(file string, _ int) ui.HTML {
			return p.link("schemas/"+file, ui.Text(strings.TrimSuffix(file, ".schema.json")))
		})),
	})
}

func (p *page) catalogue() ui.Block {
	better := map[schema.Direction]ui.HTML{schema.Higher: "higher", schema.Lower: "lower", schema.Neutral: "not ranked"}
	t := &ui.Table{Head: []ui.Cell{ui.Words("Metric"), ui.Words("Unit"), ui.Words("Better"), ui.Words("For one"), ui.Words("Meaning")}}
	for _, d := range slices.Concat(schema.Catalogue(), schema.Computed(), schema.OwnMetrics(p.archive.Runs)) {
		t.Add(ui.Words(ui.Text(d.Label)+ui.Small(ui.Text(d.Name))), ui.Words(ui.Text(d.Unit)), ui.Words(better[d.Better]),
			ui.Words(ui.Text(string(d.Scope))), ui.Words(ui.Text(d.Meaning)))
	}
	return p.table("Metrics", t, len(t.Rows))
}

func (p *page) credits() ui.Block {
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
func (p *page) terms() ui.Block {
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
		t.Add(ui.Words(ui.Name(g[0].name)), ui.Words(ui.Text(g[0].text)+ui.Small(p.shortList("Files that use the term",
			namesOf(g, func(t term) string { return layout.ID(t.file) }), 2))))
	}
	return p.table("Publishers' terms", t, 40)
}
