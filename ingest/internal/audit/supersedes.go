package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// superseded marks the runs that others replace, and reports a target that is
// missing and a cycle. Every run of a cycle stays superseded, as none of them is
// known to be the latest.
func superseded(rep *report, refs *references) {
	replaces, gone := map[*format.Draft][]*format.Draft{}, map[string]bool{}
	mentioned := map[[2]string]bool{} // By file and target, as a sidecar speaks for all runs of its file.
	for _, d := range refs.drafts {
		for _, target := range d.Supersedes {
			switch run, file := refs.resolve(d, target); {
			case run != nil:
				replaces[d] = append(replaces[d], run)
			case mentioned[[2]string{d.From.ID, target}]:
			case file != nil:
				replaces[d] = append(replaces[d], file.Drafts...)
			default:
				rep.add(d.Run, schema.RuleDuplicate, schema.Warning,
					fmt.Sprintf("supersedes %q, which is missing from the archive", plain.Shorten(secret.ScrubHomes(target), 120)),
					"Add that run. If a sidecar names it, check the id.")
			}
			mentioned[[2]string{d.From.ID, target}] = true
		}
		for _, old := range replaces[d] {
			old.SupersededBy, gone[old.ID] = cmp.Or(old.SupersededBy, d.ID), true
		}
	}
	// A superseded run needs no finding about being incomplete.
	*rep = slices.DeleteFunc(*rep, func(f schema.Finding) bool { return f.Rule == schema.RuleIncomplete && gone[f.Run] })
	cycles(rep, refs.drafts, replaces)
}

func cycles(rep *report, drafts []*format.Draft, replaces map[*format.Draft][]*format.Draft) {
	const open, closed = 1, 2
	state := map[*format.Draft]int{}
	var visit func(*format.Draft)
	visit = func(d *format.Draft) {
		state[d] = open
		for _, old := range replaces[d] {
			switch state[old] {
			case 0:
				visit(old)
			case open:
				f := rep.add(d.Run, schema.RuleDuplicate, schema.Error,
					"supersedes "+old.ID+", which closes a cycle, so none of its runs counts",
					"Drop the supersedes of a sidecar that points to the newer run, or list the older file under ignore in benchbook.yaml.")
				f.Related = []string{old.ID}
			}
		}
		state[d] = closed
	}
	for _, d := range drafts {
		if len(d.Supersedes) > 0 && state[d] == 0 {
			visit(d)
		}
	}
}
