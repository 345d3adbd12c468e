package report

import (
	"bufio"
	"fmt"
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
func (c Changes) Markdown(out io.Writer, archive *schema.Archive) error {
	w := bufio.NewWriter(out)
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
		fmt.Fprint(w, "## No runs added\n\n")
	}
	listRuns(w, "added", c.Added, about)
	explainAdded(w, archive, c.Added)
	listRuns(w, "with other figures than before", c.Altered, about)
	listRuns(w, "with another setup or workload than before", c.Relabelled, about)
	listRuns(w, "removed or no longer readable", c.Removed, nil)
	if errors := findings.Counts().Errors; errors > 0 {
		fmt.Fprintf(w, "**The archive has %s.** `benchbook validate` says where.\n", plain.Count(errors, "error"))
	}
	return w.Flush()
}

func listRuns(w io.Writer, what string, runs []*schema.Run, about map[string][]string) {
	if len(runs) == 0 {
		return
	}
	fmt.Fprintf(w, "## %s %s\n\n| Run | Setup | Workload | Figures | Findings |\n|---|---|---|---|---|\n", plain.Count(len(runs), "run"), what)
	for _, r := range runs[:min(len(runs), maxRows)] {
		setup := show.Join(", ", show.Title(r), show.Engine(r))
		for _, text := range []string{r.ID, setup, compare.WorkloadOf(r).String(), Figures(r), strings.Join(lo.Uniq(about[r.ID]), ", ")} {
			fmt.Fprintf(w, "| %s ", codeCell(text))
		}
		fmt.Fprintln(w, "|")
	}
	if more := len(runs) - maxRows; more > 0 {
		fmt.Fprintf(w, "\nAnd %s.\n", plain.Count(more, "more run"))
	}
	fmt.Fprintln(w)
}

// codeCell replaces a pipe, which ends a cell even within a code span.
func codeCell(text string) string {
	if text == "" {
		return ""
	}
	return plain.Code(strings.ReplaceAll(plain.Shorten(plain.Line(text), maxCell), "|", "¦"))
}

// explainAdded tells a contributor where the added runs stand, what they lack, and whether they are normal.
func explainAdded(w io.Writer, archive *schema.Archive, added []*schema.Run) {
	if len(added) == 0 {
		return
	}
	list := explain(archive, added[:min(len(added), maxExplained)])
	fmt.Fprint(w, "### Where they stand\n\n")
	for _, e := range list {
		fmt.Fprintf(w, "- %s: %s\n", codeCell(e.Run.ID), plain.Code(plain.Line(show.Position(e.Run, e.Position).String())))
	}
	fmt.Fprintln(w)
	missingFacts(w, list)
	fmt.Fprintf(w, "<details><summary>Are these numbers normal?</summary>\n\n%s\n", joined(list, explanation.markdown))
	if more := len(added) - len(list); more > 0 {
		fmt.Fprintf(w, "`benchbook explain RUN` says the same of the other %s.\n\n", plain.Count(more, "run"))
	}
	fmt.Fprint(w, "</details>\n\n")
}

// missingFacts offers, for each file, the sidecar that would state what its runs lack.
func missingFacts(w io.Writer, list []explanation) {
	missing := map[string][]string{}
	for _, e := range list {
		for _, f := range e.Findings {
			if f.Accepted == "" && (f.Rule == schema.RuleMissingIdentity || f.Cause == schema.CauseNotRecorded) {
				missing[f.File] = append(missing[f.File], f.Fields...)
			}
		}
	}
	heading := "### Missing facts\n\n"
	for _, file := range slices.Sorted(maps.Keys(missing)) {
		if text := sidecarToFillIn(missing[file]); text != "" {
			fmt.Fprintf(w, "%sFill in what you know, drop the rest, and add it to this pull request as %s:\n\n```yaml\n%s```\n\n",
				heading, plain.Code(plain.Line(file+layout.SidecarSuffix)), text)
			heading = ""
		}
	}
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
