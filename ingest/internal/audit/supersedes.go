package audit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// superseded marks the runs that others replace, and reports a target that is
// missing and a cycle. Every run of a cycle stays superseded, as none of them is
// known to be the latest.
func superseded(findings []schema.Finding, refs *references) []schema.Finding {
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
				findings = append(findings, newFinding(d.Run, schema.RuleDuplicate, schema.Warning,
					fmt.Sprintf("supersedes %q, which is missing from the archive", plain.Shorten(names.Scrub(target), 120)),
					"Add that run. If a sidecar names it, check the id."))
			}
			mentioned[[2]string{d.From.ID, target}] = true
		}
		for _, old := range replaces[d] {
			old.SupersededBy, gone[old.ID] = cmp.Or(old.SupersededBy, d.ID), true
		}
	}
	// A superseded run needs no finding about being incomplete.
	findings = slices.DeleteFunc(findings, func(f schema.Finding) bool { return f.Rule == schema.RuleIncomplete && gone[f.Run] })
	return cycles(findings, refs.drafts, replaces)
}

func cycles(findings []schema.Finding, drafts []*format.Draft, replaces map[*format.Draft][]*format.Draft) []schema.Finding {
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
				f := newFinding(d.Run, schema.RuleDuplicate, schema.Error,
					"supersedes "+old.ID+", which closes a cycle, so none of its runs counts",
					"Drop the supersedes of a sidecar that points to the newer run, or list the older file under ignore in benchbook.yaml.")
				f.Related = []string{old.ID}
				findings = append(findings, f)
			}
		}
		state[d] = closed
	}
	for _, d := range drafts {
		if len(d.Supersedes) > 0 && state[d] == 0 {
			visit(d)
		}
	}
	return findings
}

func isReadme(file string) bool { return strings.HasPrefix(strings.ToLower(path.Base(file)), "readme") }

// samples lets a data file's run supersede a README's sample output of the same test.
func samples(findings []schema.Finding, drafts []*format.Draft) []schema.Finding {
	pasted := func(d *format.Draft) bool { return d.Source.Format != "table" && isReadme(d.Source.File) }
	if !slices.ContainsFunc(drafts, pasted) {
		return findings
	}
	type test struct {
		format, model string
		load          schema.Load
	}
	data := map[test][]*format.Draft{}
	for _, d := range drafts {
		if key := (test{d.Source.Format, d.Model.Key(), d.Workload.Load()}); d.Counts() && !isReadme(d.Source.File) && key.model != "" {
			data[key] = append(data[key], d)
		}
	}
	for _, d := range drafts {
		if !pasted(d) || !d.Counts() {
			continue
		}
		alike := data[test{d.Source.Format, d.Model.Key(), d.Workload.Load()}]
		if i := slices.IndexFunc(alike, func(other *format.Draft) bool { return holdsTest(other.Run, d.Run) }); i >= 0 {
			d.SupersededBy = alike[i].ID
			f := newFinding(d.Run, schema.RuleDuplicate, schema.Note,
				"is sample output of a test that a data file holds, so "+alike[i].ID+" counts in its place",
				"Nothing. To count it as a repeat, save it in a file of its own.")
			f.Related = []string{alike[i].ID}
			findings = append(findings, f)
		}
	}
	return findings
}

// holdsTest reports whether a run has all that a sample states of its setup and workload.
func holdsTest(run, sample *schema.Run) bool {
	return !slices.ContainsFunc(sample.Fields(), func(f schema.Field) bool {
		switch {
		case f.Kind == schema.KindDate || f.Key(sample) == "" || f.Key(sample) == f.Key(run):
			return false
		case isLength(f) && run.Workload.AskedOutput > 0:
			return run.Workload.AskedInput != sample.Workload.AskedInput || run.Workload.AskedOutput != sample.Workload.AskedOutput
		}
		return true
	})
}
