package report

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// These keep four tables and the explanations within the 1 MiB that GitHub allows a step's summary.
const (
	maxRows      = 100
	maxCell      = 120
	maxExplained = 30
)

// Markdown writes a table for each kind of change, with the findings about each
// run. It explains the added runs, and counts the errors, because a row that has one may be in no table.
func (c Changes) Markdown(w io.Writer, archive *schema.Archive) error {
	d := newDocument("markdown")
	findings, about := New(archive, ""), map[string][]string{}
	for _, f := range findings.open() {
		runs := []string{f.Run}
		if f.Rule == schema.RuleDuplicate && f.Level == schema.Error {
			runs = append(runs, f.Related...) // Either may be the one that was added.
		}
		for _, id := range runs {
			about[id] = append(about[id], bracketed(string(f.Rule), strings.Join(f.Fields, ", ")))
		}
	}
	if len(c.Added) == 0 {
		d.add("## No runs added")
	} else {
		listRuns(d, "added", c.Added, about)
		explainAdded(d, archive, c.Added)
	}
	listRuns(d, "with other figures than before", c.Altered, about)
	listRuns(d, "with another setup or workload than before", c.Relabelled, about)
	listRuns(d, "removed or no longer readable", c.Removed, nil)
	if errors := findings.Counts().Errors; errors > 0 {
		d.add("**The archive has " + plain.Count(errors, "error") + ".** `benchbook validate` says where.")
	}
	return d.write(w)
}

func listRuns(d *document, what string, runs []*schema.Run, about map[string][]string) {
	if len(runs) == 0 {
		return
	}
	lines := []string{"| Run | Setup | Workload | Figures | Findings |", "|---|---|---|---|---|"}
	for _, r := range lo.Slice(runs, 0, maxRows) {
		setup := show.Join(", ", show.Title(r), show.Engine(r))
		cells := []string{r.ID, setup, compare.WorkloadOf(r).String(), Figures(r), strings.Join(lo.Uniq(about[r.ID]), ", ")}
		for i, text := range cells { // A pipe ends a cell even within a code span.
			cells[i] = d.code(strings.ReplaceAll(plain.Shorten(plain.Line(text), maxCell), "|", "¦"))
		}
		lines = append(lines, markdownRow(cells, 0))
	}
	d.add("## " + plain.Count(len(runs), "run") + " " + what)
	d.add(lines...)
	if more := len(runs) - maxRows; more > 0 {
		d.add("And " + plain.Count(more, "more run") + ".")
	}
}

// explainAdded tells a contributor where the added runs stand, what they lack, and whether they are normal.
func explainAdded(d *document, archive *schema.Archive, added []*schema.Run) {
	list := explain(archive, lo.Slice(added, 0, maxExplained))
	var standings []string
	missing := map[string][]string{}
	for _, e := range list {
		standings = append(standings, "- "+d.code(plain.Shorten(e.Run.ID, maxCell))+": "+d.code(show.Position(e.Run, e.Position).String()))
		for _, f := range e.Findings {
			if f.Accepted == "" && (f.Rule == schema.RuleMissingIdentity || f.Cause == schema.CauseNotRecorded) {
				missing[f.File] = append(missing[f.File], f.Fields...)
			}
		}
	}
	d.add("### Where they stand")
	d.add(standings...)
	heading := "### Missing facts"
	for _, file := range slices.Sorted(maps.Keys(missing)) {
		if text := sidecarToFillIn(missing[file]); text != "" {
			d.add(heading)
			d.add("Fill in what you know, drop the rest, and add it to this pull request as " + d.code(file+layout.SidecarSuffix) + ":")
			d.add("```yaml", text+"```")
			heading = ""
		}
	}
	d.add("<details><summary>Are these numbers normal?</summary>")
	for _, e := range list {
		e.addTo(d)
	}
	if more := len(added) - len(list); more > 0 {
		d.add("`benchbook explain RUN` says the same of the other " + plain.Count(more, "run") + ".")
	}
	d.add("</details>")
}

// sidecarToFillIn has a key for each fact and setting among the names. Figures cannot be stated.
func sidecarToFillIn(names []string) string {
	var facts, settings strings.Builder
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch field, ok := schema.LookupField(name); {
		case schema.Define(name).Name != "":
		case ok && field.Kind != schema.KindSetting:
			facts.WriteString(name + ":\n")
		default:
			settings.WriteString("  " + strings.TrimPrefix(name, schema.SettingPrefix) + ":\n")
		}
	}
	if settings.Len() > 0 {
		facts.WriteString("settings:\n" + settings.String())
	}
	return facts.String()
}
