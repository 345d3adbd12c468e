package meta

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Review finds the path rules, maps and folder defaults that do not do what they say. Each output
// has its stack, which has been applied.
func (c *Config) Review(stacks []Stack, outputs []*format.Output) (findings []schema.Finding) {
	retractMisfits(outputs)
	for _, rule := range c.paths {
		if !rule.fitted {
			message := fmt.Sprintf("the path rule %q fits no file", plain.Shorten(rule.match.Text(), 120))
			findings = append(findings, Unmatched(layout.Config, rule.match, message,
				"Correct the pattern, which starts below results/, or remove the rule."))
		}
	}
	var bad []schema.Finding
	below := map[*Sidecar][]*schema.Run{}
	for i, out := range outputs {
		for _, s := range stacks[i] {
			if len(out.Drafts) > 0 {
				bad = append(bad, s.bad...)
			}
			if s.from == schema.FromFolder {
				below[s] = append(below[s], out.File.Runs...)
			}
		}
	}
	for _, alike := range lo.PartitionBy(bad, func(f schema.Finding) string { return f.Pointer + " " + f.Fields[0] }) {
		if len(alike) > 1 {
			alike[0].Message += fmt.Sprintf(" (%d files in all)", len(alike))
		}
		findings = append(findings, alike[0])
	}
	for s, runs := range below { // Findings are sorted by file later.
		findings = append(findings, c.idleDefaults(s, runs)...)
	}
	return findings
}

// idleDefaults reports the values of a meta.yaml that none of the runs below it has, as their files say otherwise.
func (c *Config) idleDefaults(s *Sidecar, runs []*schema.Run) (findings []schema.Finding) {
	alone := &format.Draft{Run: new(schema.Run), From: new(format.Output)}
	Stack{s}.resolve(alone, nil, c)
	for _, field := range alone.Fields() {
		n, value := s.node(field), field.Text(alone.Run)
		holds := func(r *schema.Run) bool {
			return r.SourceOf(field.Name).File == s.file || strings.EqualFold(field.Text(r), value) ||
				field.Kind == schema.KindDate && r.Day() == value
		}
		if n == nil || slices.ContainsFunc(runs, holds) {
			continue
		}
		if r, ok := lo.Find(runs, func(r *schema.Run) bool { return r.SourceOf(field.Name).From == schema.FromFile }); ok {
			f := Unmatched(s.file, n, fmt.Sprintf("%s %q has no effect, as every file states its own, such as %q in %s",
				field.Name, plain.Shorten(n.Text(), 60), plain.Shorten(field.Text(r), 60), r.FileID()))
			f.Fields = []string{field.Name}
			f.Remedy = "A meta.yaml only fills gaps. To overrule the files, state it in a rule under paths: in benchbook.yaml."
			findings = append(findings, f)
		}
	}
	return findings
}
