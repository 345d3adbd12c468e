package intake

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

// A Reason says why files stay out, in words that head a count of them.
type Reason string

// The reasons. A file that stays out for its kind has that kind's name.
const (
	Hidden      Reason = "hidden"
	Packages    Reason = "installed packages"
	Gitignored  Reason = "excluded by .gitignore"
	Personal    Reason = "logs of people's requests"
	Symlink     Reason = "symlinks"
	Ignored     Reason = "ignored by the archive"
	Empty       Reason = "without measurements"
	BadDefaults Reason = "folder defaults that are not valid"
	Orphan      Reason = "about no result"

	Unopened   Reason = "cannot be opened"
	Broken     Reason = "broken"
	Credential Reason = "with a credential"
	Copy       Reason = "copies"
)

// Refusal reports whether the reason keeps out a file that is, or may be, a result.
func (r Reason) Refusal() bool { return r == Unopened || r == Broken || r == Credential || r == Copy }

// decide leaves out the entries that are not wanted or have errors, and reports whether the rest must be audited again.
func (d *dryRun) decide() (again bool) {
	var refused []*Entry
	for _, e := range d.Kept() {
		if e.Reason, e.Why = d.unwanted(e); e.Reason != "" {
			continue
		}
		if f := d.fileError(e); f.Message != "" {
			e.errors = []schema.Finding{f}
		}
		if e.errors != nil {
			refused = append(refused, e)
		}
	}
	// Copies are dropped last, as a copy of a dropped file is no copy.
	matters := func(e *Entry) bool { return len(e.Added) > 0 || e.describes() || e.linked }
	broken := lo.Reject(refused, func(e *Entry, _ int) bool { return e.fault() == Copy })
	if d.opts.KeepGoing && slices.ContainsFunc(broken, matters) {
		refused = broken
	}
	for _, e := range refused {
		e.Reason, e.Why = e.fault(), e.errors[0].Message
		if e.Reason.Refusal() || !d.opts.KeepGoing || path.Base(e.Path) == layout.Config {
			d.refuse(e, e.errors...)
		}
		if e.Reason == Copy {
			d.leaveOutForms(e)
		}
	}
	return slices.ContainsFunc(refused, matters)
}

// unwanted gives the reason to pass over a file that nobody named, whatever errors it has: a script that holds
// a key stays out, and so leaks nothing. Wanted is what a result may use, and what a map could make results of.
func (d *dryRun) unwanted(e *Entry) (reason Reason, why string) {
	if !e.InFolder || e.describes() || e.Kind == schema.FileTelemetry || e.Unmapped {
		return "", ""
	}
	mappable := e.Format == "" && d.opts.KeepGoing && (e.undecoded || mayBeMapped(e.Kind, e.Path))
	if mappable || e.Format == plainTable && e.Sidecar == nil {
		data, _ := e.content() // One that is too large to read cannot be mapped either.
		about := subjectOf(data)
		if about == people {
			return Personal, "it holds people's addresses or prompts; name it to add it all the same"
		}
		e.Unmapped = mappable && about == inference
	}
	needsReader := e.Kind == schema.FileTable || e.Kind == schema.FileData
	mayBeResult := e.Kind == "" || e.Kind == schema.FileBroken || needsReader && !d.opts.KeepGoing
	switch {
	case e.Format != "", e.Unmapped, mayBeResult && e.errors != nil && e.unread == "", d.givesRule(e):
		return "", ""
	case e.Kind == "":
		return Ignored, ""
	}
	return Reason(e.Kind.Plural()), e.noResults()
}

// givesRule reports whether the entry is a description that suggest would make a rule of.
func (d *dryRun) givesRule(e *Entry) bool {
	if e.Kind != schema.FileDescription || !d.opts.KeepGoing || e.errors != nil || e.size() > limits.MetaBytes {
		return false
	}
	data, _ := e.content() // The dry run has just read it.
	return suggest.Describes(data)
}

func (e *Entry) noResults() string {
	return cmp.Or(e.unread, "this "+e.Kind.Label()+" holds no results")
}

// fileError returns the reason to refuse a whole file, which replaces its other
// errors. The message is empty if there is none.
func (d *dryRun) fileError(e *Entry) (f schema.Finding) {
	f.Rule = schema.RuleDuplicate
	broken := slices.ContainsFunc(e.errors, func(f schema.Finding) bool { return f.Rule != schema.RuleDuplicate })
	takenAlong := e.Kind == schema.FileTelemetry || e.InFolder && e.Format == ""
	switch {
	case e.describes(), broken && e.unread == "", takenAlong && e.continues():
	case e.Format == "" && e.Kind == "" && !takenAlong:
		f.Rule, f.Message = schema.RuleUnknownFormat, "the archive would ignore a file named "+e.Path
		f.Remedy = "Choose another name with --name, or see ignore in benchbook.yaml."
	case e.Format == "" && !takenAlong:
		f.Rule, f.Message, f.Remedy = schema.RuleUnknownFormat, e.noResults(), "Compare it with docs/formats.md."
	case e.Updates() && !d.opts.Update && (!e.Unchanged() || !d.opts.KeepGoing):
		f.Message = "the archive has this file already, as " + e.Path
		f.Remedy = "Leave it out, or use --update, which passes over files that are there."
	case e.Updates():
		f.Message, f.Line = e.updateError()
		f.Remedy = "--update only appends. Add a correction as its own file, with --supersedes."
	case e.undecoded:
	case len(e.Added) == 0:
		f.Rule, f.Message, f.Remedy = schema.RuleIncomplete, "the file is "+e.Format+", but holds no measurements", "Measure again."
	case !slices.ContainsFunc(e.Added, d.isNew) && !slices.Contains(keysOf(e.sidecar), "duplicate_of"):
		f.Message = "the archive has all of its measurements already, first as " + d.existing[measurement(e.Added[0])].ID
		f.Line, f.Remedy = e.Added[0].Source.Line, "Leave it out. To keep both files, say which counts with --duplicate-of or --supersedes."
	}
	return f
}

// continues reports whether an entry starts with all that the archive has under its name.
func (e *Entry) continues() bool { return e.identical || bytes.HasPrefix(e.Data, e.archived) }

// isNew reports whether a run is a new measurement, or a new form of one.
func (d *dryRun) isNew(r *schema.Run) bool {
	return d.existing[measurement(r)] == nil || r.OtherForm || r.Forms != nil && r.DuplicateOf == ""
}

// updateError refuses an update that would lose a run or change one. Appending
// to a JSON array moves its last bytes, so runs are compared, not only bytes.
func (e *Entry) updateError() (message string, line int) {
	switch {
	case len(e.Removed) > 0:
		return "the archive's run " + e.Removed[0].ID + " is not in it", 0
	case e.continues():
	case e.unparsed:
		return "it does not start with " + e.Path + ", part of which cannot be read and might be lost", 0
	case len(e.Altered) > 0:
		return "it has other figures for " + e.Altered[0].ID + " than the archive", e.Altered[0].Source.Line
	case len(e.Relabelled) > 0 && bytes.Equal(e.sidecar, e.archivedSidecar):
		return "it has another setup for " + e.Relabelled[0].ID + " than the archive", e.Relabelled[0].Source.Line
	case len(e.Added) == 0:
		return "it differs from " + e.Path + ", but does not continue it", 0
	}
	return "", 0
}

// fault sums up an entry's errors.
func (e *Entry) fault() Reason {
	only := func(rule schema.Rule) bool {
		return lo.EveryBy(e.errors, func(f schema.Finding) bool { return f.Rule == rule })
	}
	switch {
	case e.describes():
		return BadDefaults
	case only(schema.RuleDuplicate):
		return Copy
	case only(schema.RuleSecret):
		return Credential
	case only(schema.RuleIncomplete) && len(e.Added) == 0:
		return Empty
	}
	return Broken
}

// refuse records an entry's errors under the name of its origin.
func (p *Plan) refuse(e *Entry, errors ...schema.Finding) {
	origin := filepath.ToSlash(e.Origin)
	for _, f := range errors {
		if _, key, ok := strings.Cut(f.Run, path.Base(e.Path)+"/"); ok {
			f.Run = path.Base(origin) + "/" + key
		}
		f.Level, f.File = schema.Error, origin+strings.TrimPrefix(f.File, e.Path)
		p.Refused = append(p.Refused, f)
	}
}

// leaveOutForms drops the files that hold nothing but other forms of a copy.
func (d *dryRun) leaveOutForms(copied *Entry) {
	for _, r := range copied.Added {
		for _, form := range r.Forms {
			e := d.byPath[form.Source.File]
			if e != nil && len(e.Added) > 0 && lo.EveryBy(e.Added, func(r *schema.Run) bool { return r.OtherForm }) {
				e.Reason, e.Why = Copy, "it is another form of a copy"
			}
		}
	}
}

// leaveOutOrphans drops a folder's defaults, telemetry logs and descriptions where no result comes in that could use them.
func (p *Plan) leaveOutOrphans() {
	results, others := lo.FilterReject(p.Kept(), func(e *Entry, _ int) bool { return e.Format != "" || e.Unmapped })
	beside, above, unmapped := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, e := range results {
		beside[path.Dir(e.Path)], unmapped[path.Dir(e.Path)] = true, unmapped[path.Dir(e.Path)] || e.Unmapped
		for dir := e.Path; dir != "."; above[dir] = true {
			dir = path.Dir(dir)
		}
	}
	for _, e := range others {
		dir := path.Dir(e.Path)
		useful := beside[dir] && (e.Kind == schema.FileDescription || e.linkable || unmapped[dir]) || above[dir] && e.describes()
		if e.InFolder && !e.linked && !useful {
			e.Reason, e.Why = Orphan, "it belongs to no result that comes in"
		} else if e.Blanked == 0 && e.archivedSidecar == nil && !e.describes() {
			e.sidecar = e.Sidecar // The flags are about runs.
		}
	}
}
