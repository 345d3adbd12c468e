package intake

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

// A dryRun checks a plan against the archive as it would be with the entries in it.
type dryRun struct {
	*Plan
	byPath map[string]*Entry
	// incoming holds the runs that are new, and existing maps each measurement
	// that the archive had before to a run that holds it.
	incoming, existing map[string]*schema.Run
}

// A verdict is what the latest dry run found about an entry.
type verdict struct {
	changes report.Changes
	errors  []schema.Finding
	// unread is the message about a file that no reader knows.
	unread string
	// unparsed marks an update of a file that has parts which were not read, and so cannot be compared run by run.
	unparsed bool
	// linked marks a telemetry log or a note that belongs to a run, and linkable a log that a rule could link.
	linked, linkable bool
}

// check completes the entries, and finds the reasons to refuse each. What was
// wrong with the archive before is none of them.
func (p *Plan) check(before, after *schema.Archive) *dryRun {
	d := &dryRun{p, map[string]*Entry{}, map[string]*schema.Run{}, map[string]*schema.Run{}}
	p.Findings = nil
	for _, e := range p.Entries {
		if e.verdict = (verdict{}); e.Skipped == "" {
			d.byPath[e.Path] = e
		}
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
	d.findRuns(before, after)
	for _, f := range after.Findings {
		d.attribute(f)
	}
	for _, e := range d.byPath {
		if f := d.fileError(e); f.Message != "" {
			f.Level, f.File = schema.Error, e.Path
			e.errors = []schema.Finding{f}
		}
	}
	return d
}

// refusals returns the errors of some entries, which name each file by its origin.
func (p *Plan) refusals(entries ...*Entry) (refused []schema.Finding) {
	for _, e := range entries {
		for _, f := range e.errors {
			f.Run = strings.TrimPrefix(f.Run, p.config.ID(e.Path)+"/")
			if f.Run != "" {
				f.Run = path.Base(filepath.ToSlash(e.Origin)) + "/" + f.Run
			}
			f.File = filepath.ToSlash(e.Origin) + strings.TrimPrefix(f.File, e.Path)
			refused = append(refused, f)
		}
	}
	return refused
}

func (d *dryRun) findRuns(before, after *schema.Archive) {
	earlier := lo.GroupBy(before.Runs, func(r *schema.Run) string { return r.Source.File })
	for _, file := range after.Files {
		if e := d.byPath[file.Path]; e != nil {
			e.changes = report.Between(earlier[file.Path], file.Runs)
			e.Format, e.Runs = file.Format, e.changes.Added
			for _, r := range e.Runs {
				d.incoming[r.ID] = r
			}
		}
	}
	for _, f := range before.Findings {
		unparsed := f.Rule == schema.RuleUnreadable || f.Rule == schema.RuleUnknownFormat || f.Rule == schema.RuleSchema
		if e := d.byPath[f.File]; e != nil && unparsed {
			e.unparsed = true
		}
	}
	for _, r := range after.Runs {
		if d.incoming[r.ID] == nil && (r.DuplicateOf == "" || d.existing[measurement(r)] == nil) {
			d.existing[measurement(r)] = r
		}
	}
}

// measurement is equal for runs that are copies of one another.
func measurement(r *schema.Run) string { return cmp.Or(r.DuplicateOf, r.ID) }

// attribute assigns a finding to the entry that causes it, if any.
func (d *dryRun) attribute(f schema.Finding) {
	e := d.byPath[strings.TrimSuffix(f.File, layout.SidecarSuffix)]
	if e != nil && f.Run != "" && d.incoming[f.Run] == nil {
		e = nil // A run that the updated file had before.
	}
	if e == nil {
		i := slices.IndexFunc(f.Related, func(id string) bool { return d.incoming[id] != nil })
		if i < 0 {
			return
		}
		e = d.byPath[d.incoming[f.Related[i]].Source.File]
		f = restateForNew(f, d.incoming[f.Related[i]])
	}
	switch {
	case f.Accepted != "":
	case f.Rule == schema.RuleUnknownFormat &&
		(f.Level != schema.Error && e.Format == "" || d.opts.KeepGoing && e.InFolder && e.Kind != ""):
		e.unread = f.Message
	case f.Cause == schema.CauseEncoding && d.opts.KeepGoing && e.InFolder:
		d.Findings = append(d.Findings, f) // As a map, its encoding is stated afterwards.
		e.undecoded = true
	case f.Level == schema.Error:
		e.errors = append(e.errors, d.withAddRemedy(f))
	default:
		d.Findings = append(d.Findings, f)
	}
}

// restateForNew moves an error about a run of the archive to the new run that it names.
// Of two copies the audit blames the one that sorts last, which may be the old one.
func restateForNew(f schema.Finding, r *schema.Run) schema.Finding {
	if f.Level == schema.Error {
		switch f.Cause {
		case schema.CauseRepeated:
			f.Message = "repeats the measurements of " + f.Run
		case schema.CauseSameID:
			f.Message = "has the same id as " + f.Run + ", but different measurements"
		default:
			f.Message = f.Run + " " + f.Message
		}
		f.File, f.Pointer, f.Line, f.Run = r.Source.File, r.Source.Pointer, r.Source.Line, r.ID
	}
	return f
}

// withAddRemedy replaces a remedy about the archive with one about the flags of add.
func (d *dryRun) withAddRemedy(f schema.Finding) schema.Finding {
	switch r := d.incoming[f.Run]; {
	case f.Cause == schema.CauseEncoding:
		f.Remedy = "State its encoding, such as --encoding windows-1252 or --encoding utf-16le."
	case f.Rule == schema.RuleSecret && d.opts.Redact:
		f.Remedy = "--redact cannot reach it in a workbook, or between terminal escapes. Remove it from the file."
	case f.Rule == schema.RuleSecret:
		f.Remedy = "Use --redact to blank it in the archive's copy. If it was ever shared, revoke it."
	case f.Cause == schema.CauseRepeated && r != nil && d.existing[measurement(r)] != nil:
		name := strings.TrimPrefix(d.existing[measurement(r)].Source.File, d.results+"/")
		f.Remedy = fmt.Sprintf("If this is the archive's file with more runs, use --update --name %q.", name)
	}
	return f
}

// fileError returns the reason to refuse a whole file, which replaces its other
// errors. The message is empty if there is none.
func (d *dryRun) fileError(e *Entry) schema.Finding {
	broken := slices.ContainsFunc(e.errors, func(f schema.Finding) bool { return f.Rule != schema.RuleDuplicate })
	switch {
	case e.describes():
	case e.Kind == schema.FileTelemetry && e.continues():
	case e.Format == "" && e.InFolder && (!broken || d.mayPassOver(e)):
		// chooseOthers decides. A script that holds a key stays out, and so leaks nothing.
		e.faults, e.errors = e.errors, nil
	case e.Format == "" && e.unread != "":
		return unknownFormat(e.unread)
	case broken:
	case e.Kind != "" && e.Kind != schema.FileTelemetry:
		return unknownFormat("this " + e.Kind.Label() + " holds no results")
	case e.Format == "" && e.Kind == "":
		return schema.Finding{
			Rule: schema.RuleUnknownFormat, Message: "the archive would ignore a file named " + e.Path,
			Remedy: "Choose another name with --name, or see ignore in benchbook.yaml.",
		}
	case e.Updates() && !d.opts.Update && (!e.Unchanged() || !d.opts.KeepGoing):
		return schema.Finding{
			Rule: schema.RuleDuplicate, Message: "the archive has this file already, as " + e.Path,
			Remedy: "Leave it out, or use --update, which passes over files that are there.",
		}
	case e.Updates():
		return e.updateError()
	case e.undecoded:
	case len(e.Runs) == 0:
		message := "the file is " + e.Format + ", but holds no measurements"
		return schema.Finding{Rule: schema.RuleIncomplete, Message: message, Remedy: "Measure again."}
	case !declaresDuplicate(e.sidecar) && !slices.ContainsFunc(e.Runs, d.isNew):
		return schema.Finding{
			Rule: schema.RuleDuplicate, Line: e.Runs[0].Source.Line,
			Message: "the archive has all of its measurements already, first as " + d.existing[measurement(e.Runs[0])].ID,
			Remedy:  "Leave it out. To keep both files, say which counts with --duplicate-of or --supersedes.",
		}
	}
	return schema.Finding{}
}

func unknownFormat(message string) schema.Finding {
	return schema.Finding{Rule: schema.RuleUnknownFormat, Message: message, Remedy: "Compare it with docs/formats.md."}
}

// continues reports whether an entry starts with all that the archive has under its name.
func (e *Entry) continues() bool { return e.identical || bytes.HasPrefix(e.Data, e.archived) }

// isNew reports whether a run is a new measurement, or a new form of one.
func (d *dryRun) isNew(r *schema.Run) bool {
	return d.existing[measurement(r)] == nil || r.OtherForm || r.Forms != nil && r.DuplicateOf == ""
}

// mayPassOver reports whether a file of a folder is skipped in spite of its errors,
// and so does not stop the others.
func (d *dryRun) mayPassOver(e *Entry) bool {
	needsReader := e.Kind == schema.FileTable || e.Kind == schema.FileData
	return e.unread != "" || e.Kind != "" && e.Kind != schema.FileBroken && (d.opts.KeepGoing || !needsReader)
}

// updateError refuses an update that would lose a run or change one. Appending
// to a JSON array moves its last bytes, so runs are compared, not only bytes.
func (e *Entry) updateError() schema.Finding {
	f := schema.Finding{Rule: schema.RuleDuplicate, Remedy: "--update only appends. Add a correction as its own file, with --supersedes."}
	switch c := e.changes; {
	case len(c.Removed) > 0:
		f.Message = "the archive's run " + c.Removed[0].ID + " is not in it"
	case e.continues():
	case e.unparsed:
		f.Message = "it does not start with " + e.Path + ", part of which cannot be read and might be lost"
	case len(c.Altered) > 0:
		f.Message, f.Line = "it has other figures for "+c.Altered[0].ID+" than the archive", c.Altered[0].Source.Line
	case len(c.Relabelled) > 0 && bytes.Equal(e.sidecar, e.archivedSidecar):
		f.Message, f.Line = "it has another setup for "+c.Relabelled[0].ID+" than the archive", c.Relabelled[0].Source.Line
	case len(c.Added) == 0:
		f.Message = "it differs from " + e.Path + ", but does not continue it"
	}
	return f
}
