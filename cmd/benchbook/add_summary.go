package main

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// The sections of add's summary, in their order.
const (
	resultsAdded = "Added"
	takenAlong   = "Taken along"
	unchanged    = "Unchanged"
	leftOut      = "Left out"
	refused      = "Refused"
)

// wouldBe has the verbs of a dry run.
var wouldBe = map[string]string{resultsAdded: "Would add", takenAlong: "Would take along", "Updated": "Would update"}

func (o addOptions) verb(done string) string {
	if o.dryRun {
		return cmp.Or(wouldBe[done], done)
	}
	return done
}

func sectionOf(e *intake.Entry) string {
	switch {
	case e.Reason.Refusal():
		return refused
	case e.Skipped != "":
		return leftOut
	case e.Unchanged():
		return unchanged
	case e.Format == "":
		return takenAlong
	}
	return resultsAdded
}

// summarise counts the entries by what became of them, and by format or kind.
func summarise(w io.Writer, entries []*intake.Entry, archive string, opts addOptions) {
	sections := lo.GroupBy(entries, sectionOf)
	for _, section := range []string{resultsAdded, takenAlong, unchanged, leftOut, refused} {
		list := sections[section]
		if list == nil {
			continue
		}
		heading := opts.verb(section) + ": " + plain.Count(len(list), "file")
		if section == resultsAdded {
			heading += " in " + path.Join(archive, layout.CommonFolder(lo.Map(list, func(e *intake.Entry, _ int) string { return e.Path })))
		}
		if fmt.Fprintln(w, plain.Line(heading)); section == unchanged {
			continue
		}
		groups := lo.PartitionBy(list, groupOf)
		slices.SortStableFunc(groups, func(a, b []*intake.Entry) int { return len(b) - len(a) })
		for _, group := range groups {
			fmt.Fprintf(w, "%8s  %s\n", plain.Int(len(group)), plain.Line(describeGroup(group)))
		}
	}
	kept := slices.Concat(sections[resultsAdded], sections[takenAlong], sections[unchanged])
	if renamed := lo.CountBy(kept, func(e *intake.Entry) bool { return e.Renamed != "" }); renamed > 0 {
		fmt.Fprintf(w, "Renamed: %s, whose own name could not be used\n", plain.Count(renamed, "file"))
	}
	if blanked := lo.SumBy(kept, func(e *intake.Entry) int { return e.Blanked }); blanked > 0 {
		fmt.Fprintf(w, "Blanked: %s\n", plain.Count(blanked, "credential"))
	}
}

func groupOf(e *intake.Entry) string {
	if e.Reason == "" && e.Kind != "" {
		return e.Kind.Plural()
	}
	return cmp.Or(string(e.Reason), e.Format, "defaults, config and notes")
}

// describeGroup counts a format's runs, and gives any other group an example.
func describeGroup(group []*intake.Entry) string {
	e := group[0]
	switch {
	case sectionOf(e) == resultsAdded:
	case len(group) > 1:
		return groupOf(e) + ", such as " + e.Origin
	case e.Reason == "" && e.Kind != "":
		return e.Kind.Label() + ": " + e.Origin
	default:
		return groupOf(e) + ": " + e.Origin
	}
	runs := lo.FlatMap(group, func(e *intake.Entry, _ int) []*schema.Run { return e.Runs })
	forms := lo.CountBy(runs, func(r *schema.Run) bool { return r.OtherForm })
	text := groupOf(e) + ": " + plain.Count(len(runs)-forms, "run")
	if failed := lo.CountBy(runs, func(r *schema.Run) bool { return r.Status == schema.Failed && !r.OtherForm }); failed > 0 {
		text += " (" + plain.Int(failed) + " failed)"
	}
	if forms > 0 {
		text += ", and " + plain.Count(forms, "other form") + " of the same tests"
	}
	return text
}
