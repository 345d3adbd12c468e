package main

import (
	"cmp"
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

const (
	// runsListed is how many of a file's runs add names without --verbose.
	runsListed = 12
	// listedLines is the most that add prints file by file, before it sums up.
	listedLines = 24
)

func (a *app) reportAdded(plan *intake.Plan, opts addOptions) error {
	r := &report.Report{Dir: filepath.ToSlash(a.archive), Verbose: opts.verbose, Colour: colourful(a.stdout)}
	kept, lines := plan.Kept(), len(plan.Entries)
	for _, e := range kept {
		r.Findings = append(r.Findings, e.Findings...)
		lines += min(len(e.Added), runsListed)
		if r.Runs += lo.CountBy(e.Added, func(run *schema.Run) bool { return !run.OtherForm }); len(e.Added) > 0 {
			r.Files++
		}
	}
	r.Brief = lines > listedLines && !opts.verbose
	a.listEntries(plan, r.Brief, opts)
	fmt.Fprintln(a.stdout)
	if err := r.Text(a.stdout); err != nil {
		return err
	}
	known := lo.SomeBy(kept, func(e *intake.Entry) bool { return e.Format != "" })
	if !known && lo.SomeBy(kept, func(e *intake.Entry) bool { return e.Unmapped }) {
		fmt.Fprintln(a.stdout, "No file is in a format that benchbook knows. Tables and JSON are read once their columns are mapped.")
	}
	unnamed := slices.ContainsFunc(r.Findings, func(f schema.Finding) bool { return f.Rule == schema.RuleMissingIdentity })
	if !opts.dryRun && (slices.ContainsFunc(kept, (*intake.Entry).AwaitsConfig) || unnamed && plan.Entries[0].InFolder) {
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

// What becomes of a file, in the order of add's summary.
const (
	added      = "Added"
	updated    = "Updated"
	takenAlong = "Taken along"
	unchanged  = "Unchanged"
	leftOut    = "Left out"
	refused    = "Refused"
)

func outcomeOf(e *intake.Entry) string {
	switch {
	case e.Reason.Refusal():
		return refused
	case e.Reason != "":
		return leftOut
	case e.Unchanged():
		return unchanged
	case e.Format == "":
		return takenAlong
	case e.Updates():
		return updated
	}
	return added
}

// verb words an outcome, also for a dry run.
func (o addOptions) verb(outcome string) string {
	if o.dryRun {
		return cmp.Or(map[string]string{added: "Would add", updated: "Would update", takenAlong: "Would take along"}[outcome], outcome)
	}
	return outcome
}

// listEntries says what became of each file, or if brief, of each kind of file.
func (a *app) listEntries(plan *intake.Plan, brief bool, opts addOptions) {
	dir, lines := filepath.ToSlash(a.archive), []string{}
	if brief {
		lines = summarise(plan, dir, opts)
	} else {
		for _, e := range plan.Entries {
			lines = append(lines, describeEntry(e, dir, opts)...)
		}
		if n := lo.CountBy(plan.Entries, func(e *intake.Entry) bool { return e.Reason == intake.Gitignored }); n > 0 {
			lines = append(lines, fmt.Sprintf("Left out %s %s.", plain.Count(n, "file"), intake.Gitignored))
		}
	}
	for _, line := range lines {
		fmt.Fprintln(a.stdout, plain.Line(line))
	}
}

// describeEntry gives a line to the file, and one to each of its runs.
func describeEntry(e *intake.Entry, dir string, opts addOptions) []string {
	if e.Reason != "" {
		return []string{"Skipped " + e.Origin + ": " + cmp.Or(e.Why, string(e.Reason))}
	}
	text := opts.verb(outcomeOf(e)) + " " + path.Join(dir, e.Path)
	switch {
	case e.Unchanged():
		return []string{text}
	case e.Format != "":
		text += " (" + e.Format + "): " + plain.Count(len(e.Added), "new run")
	case e.Kind != "":
		text += " (" + e.Kind.Label() + ")"
	}
	if e.AdoptsSidecar() {
		text += "; its sidecar was there already"
	}
	if e.Blanked > 0 {
		text += "; " + plain.Count(e.Blanked, "credential") + " blanked"
	}
	lines := []string{show.Join("; ", text, e.Renamed)}
	for i, run := range e.Added {
		if i == runsListed && !opts.verbose {
			return append(lines, "  and "+plain.Count(len(e.Added)-i, "more run"))
		}
		figures := report.Figures(run)
		if run.OtherForm {
			figures = "another form of " + run.DuplicateOf
		}
		lines = append(lines, "  "+show.Join("  ", run.ID, show.Title(run), compare.WorkloadOf(run).String(), figures))
	}
	return lines
}
