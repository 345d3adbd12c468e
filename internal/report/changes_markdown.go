package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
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
		word := string(f.Rule)
		if len(f.Fields) > 0 {
			word += " (" + strings.Join(f.Fields, ", ") + ")"
		}
		runs := []string{f.Run}
		if f.Rule == schema.RuleDuplicate && f.Level == schema.Error {
			runs = append(runs, f.Related...) // Either may be the one that was added.
		}
		for _, id := range runs {
			if !slices.Contains(about[id], word) {
				about[id] = append(about[id], word)
			}
		}
	}
	if len(c.Added) == 0 {
		fmt.Fprint(w, "## No runs added\n\n")
	}
	table(w, "added", c.Added, about)
	explainAdded(w, archive, c.Added)
	table(w, "with other figures than before", c.Altered, about)
	table(w, "with another setup or workload than before", c.Relabelled, about)
	table(w, "removed or no longer readable", c.Removed, nil)
	if errors := findings.Counts().Errors; errors > 0 {
		fmt.Fprintf(w, "**The archive has %s.** `benchbook validate` says where.\n", plain.Count(errors, "error"))
	}
	return w.Flush()
}

func table(w io.Writer, what string, runs []*schema.Run, about map[string][]string) {
	if len(runs) == 0 {
		return
	}
	fmt.Fprintf(w, "## %s %s\n\n| Run | Setup | Workload | Figures | Findings |\n|---|---|---|---|---|\n", plain.Count(len(runs), "run"), what)
	for _, r := range runs[:min(len(runs), maxRows)] {
		setup := show.Join(", ", show.Title(r), show.Engine(r))
		for _, text := range []string{r.ID, setup, compare.WorkloadOf(r).String(), Figures(r), strings.Join(about[r.ID], ", ")} {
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
