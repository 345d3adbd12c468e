package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

func (p *page) audit() {
	p.heading = "Audit"
	findings := make([]*schema.Finding, len(p.archive.Findings))
	for i := range findings {
		findings[i] = &p.archive.Findings[i]
	}
	answer := ui.F("The audit of %s in %s has %s.", ui.Count(len(p.archive.Runs), "run"), ui.Count(len(p.archive.Files), "file"), findingCounts(p.archive.Findings))
	rules := &ui.Table{Head: []ui.Cell{ui.Words("Rule"), ui.Words("Meaning"), ui.Num("Findings")}}
	var sections, passed []ui.HTML
	coverage, duplicates, files := p.coverage(), p.duplicates(), p.findingsByFile(findings)
	for _, info := range schema.Rules() {
		own := filter(findings, func(f *schema.Finding) bool { return f.Rule == info.Rule })
		rule := ui.Text(string(info.Rule))
		if len(own) == 0 {
			passed = append(passed, ui.F(`<abbr title="%s">%s</abbr>`, ui.Text(info.Meaning), rule))
			continue
		}
		rules.Add(ui.Words(ui.F(`<a href="#%s">%s</a>`, rule, rule)+levelTag(own[0])), ui.Words(ui.Text(info.Meaning)), ui.Num(ui.F("<b>%s</b>", ui.Int(len(own)))))
		sections = append(sections, ui.F(`<h3 id="%s">%s</h3>%s%s`, rule, rule, ui.Note(ui.If("What to do: %s", withCode(commonRemedy(own)))), p.findingTable(own)))
	}
	var summary ui.HTML
	if len(rules.Rows) > 0 {
		summary, _ = rules.Cut(0, len(rules.Rows), tableBudget)
	}
	summary += ui.Note(ui.If("Nothing was found under %s.", ui.List(passed)))
	p.render("audit", answer, struct{ Answer, Rules, Coverage, Duplicates, Files, Findings ui.HTML }{
		answer, summary, coverage, duplicates, files, ui.Join("", sections...),
	})
}

func findingCounts(findings []schema.Finding) ui.HTML {
	if len(findings) == 0 {
		return "no findings"
	}
	levels, accepted := map[schema.Level]int{}, 0
	for i := range findings {
		if findings[i].Accepted != "" {
			accepted++
		} else {
			levels[findings[i].Level]++
		}
	}
	parts := []ui.HTML{ui.Count(levels[schema.Error], "error"), ui.Count(levels[schema.Warning], "warning"), ui.Count(levels[schema.Note], "note")}
	if accepted > 0 {
		parts = append(parts, ui.Count(accepted, "accepted finding"))
	}
	return ui.List(parts)
}

func levelTag(f *schema.Finding) ui.HTML {
	switch {
	case f.Accepted != "":
		return ui.Tag("off", "accepted")
	case f.Level == schema.Error:
		return ui.Tag("bad", string(f.Level))
	case f.Level == schema.Warning:
		return ui.Tag("warn", string(f.Level))
	}
	return ui.Tag("off", string(f.Level))
}

// commonRemedy returns the remedy if all findings have the same.
func commonRemedy(findings []*schema.Finding) string {
	if slices.ContainsFunc(findings, func(f *schema.Finding) bool { return f.Remedy != findings[0].Remedy }) {
		return ""
	}
	return findings[0].Remedy
}

// findingTable lists the findings of one rule, with equal ones of a file as one row.
func (p *page) findingTable(findings []*schema.Finding) ui.HTML {
	type same struct {
		file, message, accepted string
		level                   schema.Level
	}
	remedied := commonRemedy(findings) != ""
	t := &ui.Table{Class: "findings", Head: []ui.Cell{ui.Words("Finding"), ui.Words("Where")}}
	for _, g := range lo.PartitionBy(findings, func(f *schema.Finding) same { return same{f.File, f.Message, f.Accepted, f.Level} }) {
		f := g[0]
		text := worded(f.Message, f.Fields) + ui.Small(ui.If("Accepted: %s", ui.Text(f.Accepted)))
		if !remedied && !p.lean {
			text += ui.Small(withCode(f.Remedy))
		}
		if f.Accepted != "" || f.Level != findings[0].Level {
			text = levelTag(f) + " " + text
		}
		var runs []*schema.Run
		for _, each := range g {
			if rec := p.runs[each.Run]; rec != nil {
				runs = append(runs, rec.Run)
			}
		}
		limit, line := 12, f.Line
		if p.lean {
			limit = 3
		}
		if len(g) > 1 {
			line = 0
		}
		t.Add(ui.Words(text), ui.Words(p.runList(runs, limit)+ui.Small(p.sourceLink(f.File, line))))
	}
	return p.table(string(findings[0].Rule), t, 25)
}

// findingList shows the findings about one run.
func (p *page) findingList(findings []*schema.Finding) ui.HTML {
	const limit = 30
	items := make([]ui.HTML, 0, len(findings))
	for _, f := range first(findings, limit) {
		var related []ui.HTML
		for _, id := range first(f.Related, 3) {
			related = append(related, p.idLink(id))
		}
		item := ui.F("%s <b>%s</b> %s", levelTag(f), ui.Text(string(f.Rule)), worded(f.Message, f.Fields)) + ui.If(" See %s.", ui.List(related))
		if !p.lean {
			item += ui.Small(withCode(f.Remedy))
		}
		items = append(items, item+ui.Small(ui.If("Accepted: %s", ui.Text(f.Accepted))))
	}
	if len(findings) > limit {
		items = append(items, p.link(auditPath, ui.F("%s more in the audit", ui.Int(len(findings)-limit))))
	}
	return ui.Bullets(items...)
}

func (p *page) findingsByFile(findings []*schema.Finding) ui.HTML {
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("File"), ui.Num("Errors"), ui.Num("Warnings"), ui.Num("Notes"), ui.Words("Rules")}}
	for _, g := range lo.PartitionBy(findings, func(f *schema.Finding) string { return f.File }) {
		row := []ui.Cell{ui.Words(p.sourceLink(g[0].File, 0))}
		for _, level := range []schema.Level{schema.Error, schema.Warning, schema.Note} {
			row = append(row, ui.Num(ui.Int(len(filter(g, func(f *schema.Finding) bool { return f.Level == level })))))
		}
		t.Add(append(row, ui.Words(nameList(g, 13, func(f *schema.Finding) string { return string(f.Rule) })))...)
	}
	return p.table("Findings by file", t, 25)
}

func (p *page) duplicates() ui.HTML {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Original"), ui.Words("Measurement"), ui.Words("Copies")}}
	for _, r := range p.archive.Runs {
		if copies := p.runs[r.ID].copies; len(copies) > 0 {
			t.Add(ui.Words(p.runLink(r)+ui.Small(p.sourceLink(r.Source.File, r.Source.Line))), ui.Words(ui.Name(show.Title(r))), ui.Words(p.runList(copies, 10)))
		}
	}
	return p.table("Duplicates", t, 25)
}
