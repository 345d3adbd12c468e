package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// runsListed is how many of a file's runs add names without --verbose.
const runsListed = 12

// listedLines is the most that add prints file by file, before it sums up.
const listedLines = 24

func (a *app) reportAdded(plan *intake.Plan, opts addOptions) error {
	r := &report.Report{Findings: plan.Findings, Dir: filepath.ToSlash(a.archive), Verbose: opts.verbose, Colour: colourful(a.stdout)}
	lines := 0
	for _, e := range plan.Entries {
		lines += 1 + min(len(e.Runs), runsListed)
		if r.Runs += lo.CountBy(e.Runs, func(run *schema.Run) bool { return !run.OtherForm }); len(e.Runs) > 0 {
			r.Files++
		}
	}
	r.Brief = lines > listedLines && !opts.verbose
	a.listEntries(plan.Entries, r.Brief, opts)
	fmt.Fprintln(a.stdout)
	if err := r.Text(a.stdout); err != nil {
		return err
	}
	unmapped := slices.ContainsFunc(plan.Entries, func(e *intake.Entry) bool { return e.Unmapped })
	if unmapped && !slices.ContainsFunc(plan.Entries, func(e *intake.Entry) bool { return e.Format != "" }) {
		fmt.Fprintln(a.stdout, "No file is in a format that benchbook knows. Tables and JSON are read once their columns are mapped.")
	}
	unnamed := slices.ContainsFunc(plan.Findings, func(f schema.Finding) bool { return f.Rule == schema.RuleMissingIdentity })
	if !opts.dryRun && (unmapped || plan.Unlinked > 0 || unnamed && plan.Entries[0].InFolder) {
		fmt.Fprintln(a.stdout, "Next: `benchbook suggest --write` proposes the config that these files need.")
	}
	if plan.Refused == nil {
		return nil
	}
	count := lo.CountBy(plan.Entries, func(e *intake.Entry) bool { return e.Reason.Refusal() })
	(&report.Report{Findings: plan.Refused, Verbose: r.Verbose, Brief: r.Brief, Colour: colourful(a.stderr)}).Errors(a.stderr)
	return fmt.Errorf("refused %s; all the rest is sound", plain.Count(count, "result file"))
}

// hintAtInPlace speaks up for a folder that goes on changing: a repository, or one whose
// files have changed since they were added. The plan may be nil.
func (a *app) hintAtInPlace(args []string, plan *intake.Plan) {
	changed := plan != nil && slices.ContainsFunc(plan.Entries, func(e *intake.Entry) bool {
		return e.InFolder && (e.Renamed != "" || e.Updates() && e.Reason.Refusal())
	})
	for _, dir := range args {
		folder := os.DirFS(dir)
		if layout.Has(folder, ".", ".git") && !layout.Has(folder, ".", layout.Config, "archive/"+layout.Config) || changed && len(args) == 1 {
			a.notef("a copy does not follow changes to %s. To publish it in place, run `benchbook init --here` in it.", dir)
			return
		}
	}
}

// listEntries says what became of each file, or if brief, of each kind of file.
func (a *app) listEntries(entries []*intake.Entry, brief bool, opts addOptions) {
	dir := filepath.ToSlash(a.archive)
	if brief {
		summarise(a.stdout, entries, dir, opts)
		return
	}
	for _, e := range entries {
		a.listEntry(e, dir, opts)
	}
	if n := lo.CountBy(entries, func(e *intake.Entry) bool { return e.Reason == intake.Gitignored }); n > 0 {
		fmt.Fprintf(a.stdout, "Left out %s %s.\n", plain.Count(n, "file"), intake.Gitignored)
	}
}

func (a *app) listEntry(e *intake.Entry, dir string, opts addOptions) {
	fmt.Fprintln(a.stdout, plain.Line(describeEntry(e, path.Join(dir, e.Path), opts)))
	for i, run := range e.Runs {
		if i == runsListed && !opts.verbose {
			fmt.Fprintf(a.stdout, "  and %s\n", plain.Count(len(e.Runs)-i, "more run"))
			break
		}
		figures := report.Figures(run)
		if run.OtherForm {
			figures = "another form of " + run.DuplicateOf
		}
		fmt.Fprintf(a.stdout, "  %s\n", plain.Line(show.Join("  ", run.ID, show.Title(run), compare.WorkloadOf(run).String(), figures)))
	}
}

func describeEntry(e *intake.Entry, file string, opts addOptions) string {
	added := opts.verb("Added")
	text := fmt.Sprintf("%s %s (%s): %s", added, file, e.Format, plain.Count(len(e.Runs), "run"))
	switch {
	case e.Skipped != "":
		return fmt.Sprintf("Skipped %s: %s", e.Origin, e.Skipped)
	case e.Unchanged():
		return "Unchanged " + file
	case e.Kind != "":
		text = fmt.Sprintf("%s %s (%s)", added, file, e.Kind.Label())
	case e.Format == "":
		text = added + " " + file
	case e.Updates():
		text = fmt.Sprintf("%s %s (%s): %s", opts.verb("Updated"), file, e.Format, plain.Count(len(e.Runs), "new run"))
	}
	if e.Renamed != "" {
		text += "; " + e.Renamed
	}
	if e.AdoptsSidecar() {
		text += "; its sidecar was there already"
	}
	if e.Blanked > 0 {
		text += "; " + plain.Count(e.Blanked, "credential") + " blanked"
	}
	return text
}
