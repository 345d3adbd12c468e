package intake

import (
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

// The reasons. Files that stay out for their kind have none.
const (
	Hidden      Reason = "hidden"
	Packages    Reason = "installed packages"
	Gitignored  Reason = "excluded by .gitignore"
	Personal    Reason = "logs of people's requests"
	Symlink     Reason = "symlinks"
	Ignored     Reason = "ignored by the archive"
	Empty       Reason = "without measurements"
	BadDefaults Reason = "folder defaults that are not valid"
	NoDefaults  Reason = "defaults of folders without results"

	Unopened   Reason = "cannot be opened"
	Broken     Reason = "broken"
	Credential Reason = "with a credential"
	Copy       Reason = "copies"
)

// Refusal reports whether the reason keeps out a file that is, or may be, a result.
func (r Reason) Refusal() bool { return r == Unopened || r == Broken || r == Credential || r == Copy }

func (e *Entry) leaveOut(reason Reason, why string) {
	e.Reason, e.Skipped, e.Runs = reason, cmp.Or(why, string(reason)), nil
}

// passOver records a file or folder that is skipped unread.
func (p *Plan) passOver(s Source) {
	e := &Entry{Source: s}
	if e.leaveOut(s.passed, ""); s.problem != nil {
		e.Skipped = s.problem.Error()
	}
	if p.Entries = append(p.Entries, e); s.passed.Refusal() {
		p.Refused = append(p.Refused, schema.Finding{
			Rule: schema.RuleUnreadable, Level: schema.Error, File: filepath.ToSlash(s.Origin), Message: e.Skipped,
			Remedy: "Make it an ordinary file that can be read.",
		})
	}
}

// leaveOutRefused drops the entries that have errors, and reports whether the rest must be
// checked again. Copies are dropped last, as a copy of a dropped file is no copy.
func (d *dryRun) leaveOutRefused() (again bool) {
	refused := lo.Filter(d.Entries, func(e *Entry, _ int) bool { return e.errors != nil })
	matters := func(e *Entry) bool { return len(e.Runs) > 0 || e.describes() || e.linked }
	if broken := lo.Reject(refused, func(e *Entry, _ int) bool { return e.reason() == Copy }); slices.ContainsFunc(broken, matters) {
		refused = broken
	}
	again = slices.ContainsFunc(refused, matters)
	for _, e := range refused {
		reason := e.reason()
		if reason.Refusal() {
			d.Refused = append(d.Refused, d.refusals(e)...)
		}
		if reason == Copy {
			d.leaveOutForms(e)
		}
		e.leaveOut(reason, e.errors[0].Message)
	}
	return again
}

// leaveOutForms drops the files that hold nothing but other forms of a copy.
func (d *dryRun) leaveOutForms(copied *Entry) {
	for _, r := range copied.Runs {
		for _, form := range r.Forms {
			e := d.byPath[form.Source.File]
			if e != nil && len(e.Runs) > 0 && lo.EveryBy(e.Runs, func(r *schema.Run) bool { return r.OtherForm }) {
				e.leaveOut(Copy, "it is another form of a copy")
			}
		}
	}
}

func (e *Entry) reason() Reason {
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
	case only(schema.RuleIncomplete) && len(e.Runs) == 0:
		return Empty
	}
	return Broken
}

// chooseOthers decides about the files of folders that hold no results, or none yet.
// Only what a result uses comes in, and what a map could make results of.
func (d *dryRun) chooseOthers() {
	beside, above, unmapped := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, e := range d.byPath {
		if d.chooseData(e); e.Skipped == "" && (e.Format != "" || e.Unmapped) {
			beside[path.Dir(e.Path)], unmapped[path.Dir(e.Path)] = true, unmapped[path.Dir(e.Path)] || e.Unmapped
			for dir := e.Path; dir != "."; above[dir] = true {
				dir = path.Dir(dir)
			}
		}
	}
	for _, e := range d.byPath {
		dir := path.Dir(e.Path)
		mayBelong := e.linked || e.linkable && beside[dir] || unmapped[dir]
		switch {
		case e.Skipped != "" || e.Format != "" || e.Unmapped:
		case e.describes():
			if !above[dir] && !e.linked {
				e.leaveOut(NoDefaults, "its folder holds no results")
			}
		case e.Kind == "":
			e.leaveOut(Ignored, "the archive ignores it")
		case e.Kind == schema.FileTelemetry && e.InFolder && !mayBelong:
			e.leaveOut("", "this telemetry log belongs to no result")
		case e.Kind == schema.FileTelemetry || e.Kind == schema.FileDescription && beside[dir] && d.describesResults(e):
			if e.Kind == schema.FileTelemetry && !e.linked {
				d.Unlinked++
			}
			if e.Blanked == 0 && e.archivedSidecar == nil {
				e.sidecar = e.Sidecar // The flags are about runs.
			}
		case e.unread != "" && (e.Kind == schema.FileText || e.Kind == schema.FileData || e.Kind == schema.FileTable):
			e.leaveOut("", e.unread)
		default:
			e.leaveOut("", "this "+e.Kind.Label()+" holds no results")
		}
	}
	d.Findings = slices.DeleteFunc(d.Findings, func(f schema.Finding) bool {
		e := d.byPath[strings.TrimSuffix(f.File, layout.SidecarSuffix)]
		return e != nil && e.Skipped != ""
	})
}

// chooseData looks into a folder's tables and JSON files that are in no tool's format. It
// marks those that are about inference, and leaves out logs of people's requests.
func (d *dryRun) chooseData(e *Entry) {
	unread := e.Format == "" && d.opts.KeepGoing && (e.undecoded || mayBeMapped(e.Kind, e.Path))
	if e.Skipped != "" || !e.InFolder || !unread && (e.Format != plainTable || e.Sidecar != nil) {
		return
	}
	data, _ := e.content() // One that is too large to read cannot be mapped either.
	switch subjectOf(data) {
	case people:
		e.leaveOut(Personal, "it holds people's addresses or prompts; name it to add it all the same")
	case inference:
		e.Unmapped = unread && e.faults == nil
		if unread && len(e.faults) > 0 && e.faults[0].Rule == schema.RuleSecret {
			e.errors = e.faults
			d.Refused = append(d.Refused, d.refusals(e)...)
			e.leaveOut(Credential, e.faults[0].Message)
		}
	}
}

// describesResults reports whether suggest would make a rule of a description.
func (d *dryRun) describesResults(e *Entry) bool {
	if !d.opts.KeepGoing || e.faults != nil || e.size() > limits.MetaBytes {
		return false
	}
	data, _ := e.content() // The dry run has just read it.
	return suggest.Describes(data)
}
