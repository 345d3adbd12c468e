package main

import (
	"fmt"
	"path"
	"path/filepath"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/internal/show"
)

// runsListed is how many of a file's runs add names without --verbose.
const runsListed = 12

func (a *app) reportAdded(plan *intake.Plan, opts addOptions) error {
	r := &report.Report{Findings: plan.Findings, Dir: filepath.ToSlash(a.archive)}
	for _, e := range plan.Entries {
		fmt.Fprintln(a.stdout, plain.Line(describeEntry(e, path.Join(r.Dir, e.Path), opts.dryRun)))
		for i, run := range e.Runs {
			if i == runsListed && !opts.verbose {
				fmt.Fprintf(a.stdout, "  and %s\n", plain.Count(len(e.Runs)-i, "more run"))
				break
			}
			fmt.Fprintf(a.stdout, "  %s\n", plain.Line(show.Join("  ", run.ID, show.Title(run), compare.WorkloadOf(run).String(), report.Figures(run))))
		}
		if r.Runs += len(e.Runs); len(e.Runs) > 0 {
			r.Files++
		}
	}
	fmt.Fprintln(a.stdout)
	return r.Text(a.stdout, report.TextOptions{Verbose: opts.verbose, Colour: colourful(a.stdout)})
}

func describeEntry(e *intake.Entry, file string, dryRun bool) string {
	added, updated := "Added", "Updated"
	if dryRun {
		added, updated = "Would add", "Would update"
	}
	text := fmt.Sprintf("%s %s (%s): %s", added, file, e.Format, plain.Count(len(e.Runs), "run"))
	switch {
	case e.Skipped != "":
		return fmt.Sprintf("Skipped %s: %s", e.Origin, e.Skipped)
	case e.Unchanged():
		return "Unchanged " + file
	case e.Format == "":
		text = added + " " + file
	case e.Updates():
		text = fmt.Sprintf("%s %s (%s): %s", updated, file, e.Format, plain.Count(len(e.Runs), "new run"))
	}
	if e.Renamed {
		text += "; its own name was taken"
	}
	if e.AdoptsSidecar() {
		text += "; its sidecar was there already"
	}
	if e.Blanked > 0 {
		text += "; " + plain.Count(e.Blanked, "credential") + " blanked"
	}
	return text
}
