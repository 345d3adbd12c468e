package intake

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// A Reason says why files stay out, in words that head a count of them.
type Reason string

// The reasons. Files that stay out for their kind have none.
const (
	Hidden      Reason = "hidden"
	Packages    Reason = "installed packages"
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

// maxTakenText bounds a log or a description that comes in for the facts that it may state.
const maxTakenText = 1 << 20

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
			Rule: schema.RuleUnreadable, Level: schema.Error, File: filepath.ToSlash(s.Origin), Message: e.Skipped, Remedy: "Make it an ordinary file that can be read.",
		})
	}
}

// leaveOutRefused drops the entries that have errors, and reports whether the rest must be
// checked again. Copies are dropped last, as a copy of a dropped file is no copy.
func (d *dryRun) leaveOutRefused() (again bool) {
	refused := lo.Filter(d.Entries, func(e *Entry, _ int) bool { return d.errors[e] != nil })
	matters := func(e *Entry) bool { return len(e.Runs) > 0 || e.isDefaults() || d.linked[e] }
	if broken := lo.Reject(refused, func(e *Entry, _ int) bool { return d.reason(e) == Copy }); slices.ContainsFunc(broken, matters) {
		refused = broken
	}
	again = slices.ContainsFunc(refused, matters)
	for _, e := range refused {
		reason := d.reason(e)
		if reason.Refusal() {
			d.Refused = append(d.Refused, d.refusals([]*Entry{e})...)
		}
		if reason == Copy {
			d.leaveOutForms(e)
		}
		e.leaveOut(reason, d.errors[e][0].Message)
	}
	return again
}

// leaveOutForms drops the files that hold nothing but other forms of a copy.
func (d *dryRun) leaveOutForms(copied *Entry) {
	for _, r := range copied.Runs {
		for _, form := range r.Forms {
			if e := d.byPath[form.Source.File]; e != nil && len(e.Runs) > 0 && lo.EveryBy(e.Runs, func(r *schema.Run) bool { return r.OtherForm }) {
				e.leaveOut(Copy, "it is another form of a copy")
			}
		}
	}
}

func (d *dryRun) reason(e *Entry) Reason {
	only := func(rule schema.Rule) bool {
		return lo.EveryBy(d.errors[e], func(f schema.Finding) bool { return f.Rule == rule })
	}
	switch {
	case e.isDefaults():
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

// chooseOthers decides about the files that hold no results.
func (d *dryRun) chooseOthers() {
	beside, above := map[string]bool{}, map[string]bool{}
	for _, e := range d.byPath {
		if e.Skipped == "" && (e.Format != "" || e.Kind == schema.FileTable && d.opts.KeepGoing) {
			beside[path.Dir(e.Path)] = true
			for dir := e.Path; dir != "."; above[dir] = true {
				dir = path.Dir(dir)
			}
		}
	}
	for _, e := range d.byPath {
		switch dir := path.Dir(e.Path); {
		case e.Skipped != "" || e.Format != "":
		case e.isDefaults():
			if !above[dir] {
				e.leaveOut(NoDefaults, "its folder holds no results")
			}
		case e.Kind == "":
			e.leaveOut(Ignored, "the archive ignores it")
		case !d.takes(e, beside[dir], above[dir]):
			e.leaveOut("", cmp.Or(d.unreadMessage(e), "this "+e.Kind.Label()+" holds no results"))
		case e.Kind == schema.FileTelemetry || e.Kind == schema.FileDescription:
			if e.Kind == schema.FileTelemetry && !d.linked[e] {
				d.Unlinked++
			}
			if e.Blanked == 0 && e.archivedSidecar == nil {
				e.sidecar = e.Sidecar // The flags are about runs.
			}
		}
	}
	d.Findings = slices.DeleteFunc(d.Findings, func(f schema.Finding) bool {
		e := d.byPath[strings.TrimSuffix(f.File, layout.SidecarSuffix)]
		return e != nil && e.Skipped != ""
	})
}

// unreadMessage returns what the audit says about this one file, if anything.
func (d *dryRun) unreadMessage(e *Entry) string {
	if e.Kind == schema.FileText || e.Kind == schema.FileData || e.Kind == schema.FileTable {
		return d.unread[e].Message
	}
	return ""
}

// takes reports whether a file without results comes in. Beside and above say whether
// results lie in its folder, and in or below it.
func (d *dryRun) takes(e *Entry, beside, above bool) bool {
	ext, small := strings.ToLower(path.Ext(e.Path)), e.size() > 0 && e.size() <= maxTakenText
	switch {
	case e.Kind == schema.FileTelemetry:
		return true
	case !d.opts.KeepGoing || e.unsound:
		return false
	case e.Kind == schema.FileDescription:
		return small && (beside || above && ext == ".json") && !strings.HasPrefix(path.Base(e.Path), "package")
	case e.Kind == schema.FileText:
		return small && beside && slices.Contains([]string{".log", ".txt", ".out", ".err"}, ext)
	}
	return e.Kind == schema.FileTable
}
