package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// summarise counts the entries by what became of them, and by format or kind.
func summarise(plan *intake.Plan, dir string, opts addOptions) (lines []string) {
	sections := lo.GroupBy(plan.Entries, outcomeOf)
	for _, outcome := range []string{added, updated, takenAlong, unchanged, leftOut, refused} {
		list := sections[outcome]
		if list == nil {
			continue
		}
		heading := opts.verb(outcome) + ": " + plain.Count(len(list), "file")
		if list[0].Reason == "" {
			heading += " in " + path.Join(dir, layout.CommonFolder(lo.Map(list, func(e *intake.Entry, _ int) string { return e.Path })))
		}
		if lines = append(lines, heading); outcome == unchanged {
			continue
		}
		groups := lo.PartitionBy(list, groupOf)
		slices.SortStableFunc(groups, func(a, b []*intake.Entry) int { return len(b) - len(a) })
		for _, group := range groups {
			name := groupOf(group[0])
			if kind := group[0].Kind; len(group) == 1 && kind != "" && name == kind.Plural() {
				name = kind.Label()
			}
			lines = append(lines, fmt.Sprintf("%8s  %s: %s", plain.Int(len(group)), name, describeGroup(group)))
		}
	}
	if renamed := lo.CountBy(plan.Kept(), func(e *intake.Entry) bool { return e.Renamed != "" }); renamed > 0 {
		lines = append(lines, "Renamed: "+plain.Count(renamed, "file")+", whose own name could not be used")
	}
	if blanked := lo.SumBy(plan.Kept(), func(e *intake.Entry) int { return e.Blanked }); blanked > 0 {
		lines = append(lines, "Blanked: "+plain.Count(blanked, "credential"))
	}
	return lines
}

func groupOf(e *intake.Entry) string {
	if e.Reason == "" && e.Kind != "" {
		return e.Kind.Plural()
	}
	return cmp.Or(string(e.Reason), e.Format, "defaults, config and notes")
}

// describeGroup counts a format's runs, and gives any other group an example.
func describeGroup(group []*intake.Entry) string {
	if e := group[0]; e.Reason != "" || e.Format == "" {
		if len(group) == 1 {
			return e.Origin
		}
		return e.Origin + " and " + plain.Int(len(group)-1) + " more"
	}
	all := lo.FlatMap(group, func(e *intake.Entry, _ int) []*schema.Run { return e.Added })
	forms, runs := lo.FilterReject(all, func(r *schema.Run, _ int) bool { return r.OtherForm })
	text := plain.Count(len(runs), "run")
	if failed := lo.CountBy(runs, func(r *schema.Run) bool { return r.Status == schema.Failed }); failed > 0 {
		text += " (" + plain.Int(failed) + " failed)"
	}
	if len(forms) > 0 {
		text += ", and " + plain.Count(len(forms), "other form") + " of the same tests"
	}
	return text
}
