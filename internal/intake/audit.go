package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

// An Audit is what the latest dry run found about an entry.
type Audit struct {
	// Format is empty for a file without results, and Kind then says what it is.
	Format string
	Kind   schema.FileKind
	// Changes sets its runs against those that the archive had in that file.
	report.Changes
	// Findings holds those that do not refuse it.
	Findings []schema.Finding

	errors []schema.Finding
	// unread is the message about a file that no reader knows.
	unread string
	// undecoded marks a file that needs a stated encoding.
	undecoded bool
	// unparsed marks an update of a file that has parts which were not read, and so cannot be compared run by run.
	unparsed bool
	// linked marks a telemetry log or a note that belongs to a run, and linkable a log that a rule could link.
	linked, linkable bool
}

// A dryRun holds a plan against the archive as it would be with the entries in it.
type dryRun struct {
	*Plan
	byPath map[string]*Entry
	// incoming holds the runs that are new, and existing maps each measurement
	// that the archive had before to a run that holds it.
	incoming, existing map[string]*schema.Run
}

// audit gives each entry its Audit. What was wrong with the archive before is in none of them.
func (p *Plan) audit(before, after *schema.Archive) *dryRun {
	d := &dryRun{p, map[string]*Entry{}, map[string]*schema.Run{}, map[string]*schema.Run{}}
	for _, e := range p.Kept() {
		d.byPath[e.Path], e.Audit = e, Audit{}
	}
	for _, o := range after.Others {
		if e := d.byPath[o.Path]; e != nil {
			e.Kind, e.linked, e.linkable = o.Kind, o.Linked, o.Link != ""
		}
	}
	for _, note := range after.Notes {
		if e := d.byPath[note.File]; e != nil {
			e.linked = true
		}
	}
	earlier := lo.GroupBy(before.Runs, func(r *schema.Run) string { return r.Source.File })
	for _, file := range after.Files {
		if e := d.byPath[file.Path]; e != nil {
			e.Format, e.Changes = file.Format, report.Between(earlier[file.Path], file.Runs)
			for _, r := range e.Added {
				d.incoming[r.ID] = r
			}
		}
	}
	for _, r := range after.Runs {
		if d.incoming[r.ID] == nil && (r.DuplicateOf == "" || d.existing[measurement(r)] == nil) {
			d.existing[measurement(r)] = r
		}
	}
	for _, f := range before.Findings {
		unparsed := f.Rule == schema.RuleUnreadable || f.Rule == schema.RuleUnknownFormat || f.Rule == schema.RuleSchema
		if e := d.byPath[f.File]; e != nil && unparsed {
			e.unparsed = true
		}
	}
	for _, f := range after.Findings {
		d.attribute(f)
	}
	return d
}

// measurement is equal for runs that are copies of one another.
func measurement(r *schema.Run) string { return cmp.Or(r.DuplicateOf, r.ID) }

// attribute assigns a finding to the entry that causes it, if any.
func (d *dryRun) attribute(f schema.Finding) {
	e := d.byPath[strings.TrimSuffix(f.File, layout.SidecarSuffix)]
	if e == nil || f.Run != "" && d.incoming[f.Run] == nil { // It is about what the archive had before.
		i := slices.IndexFunc(f.Related, func(id string) bool { return d.incoming[id] != nil })
		if i < 0 {
			return
		}
		r := d.incoming[f.Related[i]]
		if e = d.byPath[r.Source.File]; f.Level == schema.Error {
			f = restateForNew(f, r)
		}
	}
	mayGetConfig := d.opts.KeepGoing && e.InFolder // Its map or its encoding is stated afterwards.
	switch {
	case f.Accepted != "":
	case f.Rule == schema.RuleUnknownFormat && (f.Level != schema.Error && e.Format == "" || mayGetConfig && e.Kind != ""):
		e.unread = f.Message
	case f.Cause == schema.CauseEncoding && mayGetConfig:
		e.Findings, e.undecoded = append(e.Findings, f), true
	case f.Level == schema.Error:
		f.Remedy = d.remedy(f)
		e.errors = append(e.errors, f)
	default:
		e.Findings = append(e.Findings, f)
	}
}

// restateForNew moves an error about a run of the archive to the new run that it names.
// Of two copies the audit blames the one that sorts last, which may be the old one.
func restateForNew(f schema.Finding, r *schema.Run) schema.Finding {
	switch f.Cause {
	case schema.CauseRepeated:
		f.Message = "repeats the measurements of " + f.Run
	case schema.CauseSameID:
		f.Message = "has the same id as " + f.Run + ", but different measurements"
	default:
		f.Message = f.Run + " " + f.Message
	}
	f.File, f.Pointer, f.Line, f.Run = r.Source.File, r.Source.Pointer, r.Source.Line, r.ID
	return f
}

// remedy prefers one about the flags of add to one about the archive.
func (d *dryRun) remedy(f schema.Finding) string {
	switch r := d.incoming[f.Run]; {
	case f.Cause == schema.CauseEncoding:
		return "State its encoding, such as --encoding windows-1252 or --encoding utf-16le."
	case f.Rule == schema.RuleSecret && d.opts.Redact:
		return "--redact cannot reach it in a workbook, or between terminal escapes. Remove it from the file."
	case f.Rule == schema.RuleSecret:
		return "Use --redact to blank it in the archive's copy. If it was ever shared, revoke it."
	case f.Cause == schema.CauseRepeated && r != nil && d.existing[measurement(r)] != nil:
		name := strings.TrimPrefix(d.existing[measurement(r)].Source.File, d.results+"/")
		return fmt.Sprintf("If this is the archive's file with more runs, use --update --name %q.", name)
	}
	return f.Remedy
}
