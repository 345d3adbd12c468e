package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

type auditView struct {
	Answer ui.HTML
	// Passed has the rules without findings, and Findings the others.
	Passed   []schema.RuleInfo
	Findings []ruleFindings

	Rules, Coverage, Duplicates, Files ui.Block
}

func (auditView) Template() string { return "audit" }

type ruleFindings struct {
	Rule schema.Rule
	// Remedy is set where all the findings have the same.
	Remedy ui.HTML
	Table  ui.Block
}

func (p *page) audit() {
	p.heading = "Audit"
	findings := make([]*schema.Finding, len(p.archive.Findings))
	for i := range findings {
		findings[i] = &p.archive.Findings[i]
	}
	answer := ui.F("The audit of %s in %s has %s.", ui.Count(len(p.archive.Runs), "run"), ui.Count(len(p.archive.Files), "file"), findingCounts(p.archive.Findings))
	rules := &ui.Table{Head: []ui.Cell{ui.Words("Rule"), ui.Words("Meaning"), ui.Num("Findings")}}
	v := auditView{Answer: answer, Coverage: p.coverage(), Duplicates: p.duplicates(), Files: p.findingsByFile(findings)}
	for _, info := range schema.Rules() {
		own := filter(findings, func(f *schema.Finding) bool { return f.Rule == info.Rule })
		rule := ui.Text(string(info.Rule))
		if len(own) == 0 {
			v.Passed = append(v.Passed, info)
			continue
		}
		rules.Add(ui.Words(ui.Link("#"+string(info.Rule), rule)+levelTag(own[0])), ui.Words(ui.Text(info.Meaning)), ui.Num(ui.Bold(ui.Int(len(own)))))
		v.Findings = append(v.Findings, ruleFindings{info.Rule, withCode(commonRemedy(own)), p.findingTable(own)})
	}
	v.Rules = rules.Slice(0, len(rules.Rows))
	p.render(answer, v)
}

// commonRemedy returns the remedy if all findings have the same.
func commonRemedy(findings []*schema.Finding) string {
	if slices.ContainsFunc(findings, func(f *schema.Finding) bool { return f.Remedy != findings[0].Remedy }) {
		return ""
	}
	return findings[0].Remedy
}

// findingTable lists the findings of one rule, with equal ones of a file as one row.
func (p *page) findingTable(findings []*schema.Finding) ui.Block {
	type same struct {
		file, message, accepted string
		level                   schema.Level
	}
	remedied := commonRemedy(findings) != ""
	t := &ui.Table{Class: "findings", Head: []ui.Cell{ui.Words("Finding"), ui.Words("Where")}}
	for _, g := range lo.PartitionBy(findings, func(f *schema.Finding) same { return same{f.File, f.Message, f.Accepted, f.Level} }) {
		f := g[0]
		text := worded(f.Message, f.Fields) + ui.Small(ui.If("Accepted: %s", ui.Text(f.Accepted)))
		if !remedied {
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
		line := f.Line
		if len(g) > 1 {
			line = 0
		}
		t.Add(ui.Words(text), ui.Words(p.runList("Runs with the finding "+string(f.Rule), runs, 12)+ui.Small(p.sourceLink(f.File, line))))
	}
	return p.table(string(findings[0].Rule), t, 25)
}

func (p *page) findingsByFile(findings []*schema.Finding) ui.Block {
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("File"), ui.Num("Errors"), ui.Num("Warnings"), ui.Num("Notes"), ui.Words("Rules")}}
	for _, g := range lo.PartitionBy(findings, func(f *schema.Finding) string { return f.File }) {
		row := []ui.Cell{ui.Words(p.sourceLink(g[0].File, 0))}
		for _, level := range []schema.Level{schema.Error, schema.Warning, schema.Note} {
			row = append(row, ui.Num(ui.Int(len(filter(g, func(f *schema.Finding) bool { return f.Level == level })))))
		}
		t.Add(append(row, ui.Words(nameList(g, func(f *schema.Finding) string { return string(f.Rule) })))...)
	}
	return p.table("Findings by file", t, 25)
}

func (p *page) duplicates() ui.Block {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Original"), ui.Words("Measurement"), ui.Words("Copies")}}
	for _, r := range p.archive.Runs {
		if copies := p.runs[r.ID].copies; len(copies) > 0 {
			t.Add(ui.Words(p.runLink(r)+ui.Small(p.sourceLink(r.Source.File, r.Source.Line))), ui.Words(ui.Name(show.Title(r))), ui.Words(p.runList("Duplicates", copies, 10)))
		}
	}
	return p.table("Duplicates", t, 25)
}
