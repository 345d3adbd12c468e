package ingest

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/crashed"
	"github.com/benchbook/benchbook/ingest/internal/format/llamabench"
	"github.com/benchbook/benchbook/ingest/internal/source"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// makeLog makes a file without results the log of a failed run, whose tool is unknown.
func (e *entry) makeLog() {
	retract(e.out, schema.RuleUnknownFormat, schema.RuleUnreadable)
	e.Kind, e.out.File.Format, e.out.Form, e.out.TextHash = "", "log", "console", xxhash.Sum64String(e.id)
}

// readCrashed reads a log or a transcript in which no reader finds a result, and reports
// whether it is that of a benchmark that failed.
func (l *loader) readCrashed(in *format.Input, out *format.Output) bool {
	switch {
	case bytes.Contains(in.Text, []byte("```")): // A manual may quote commands and errors.
		return false
	case !in.Prose():
		part, own := source.Transcript(in, func(*format.Input) format.Reader { return nil }), format.NewOutput(out.File.Path, out.ID)
		if crashed.ReadFailed(part.Input, own, recordedFailure(in.JSON())); len(own.Drafts) == 0 {
			return false
		}
		part.Restore(own)
		out.Take(own)
	default:
		if crashed.Read(in, out); len(out.Drafts) > 0 {
			break
		}
		out.File.Format, out.Form = llamabench.Reader{}.Name(), "console"
		if !llamabench.ReadUnfinished(in, out, func() bool { return l.standsAlone(out.File.Path) }) {
			out.File.Format = ""
			return false
		}
	}
	// Two crashes can leave the same text, and are no copies of each other.
	out.TextHash = xxhash.Sum64String(out.ID)
	return true
}

// recordedFailure returns the failure that a script's JSON states, as {"error": "…"} or
// {"success": false}, or the zero Crash.
func recordedFailure(s *tree.Stream) format.Crash {
	if len(s.Errors) > 0 || len(s.Docs) != 1 {
		return format.Crash{}
	}
	root, cause := s.Docs[0], "the file says success: false"
	if stated := root.Get("error"); stated.Kind() == tree.String && !grid.Blank(stated.Text()) && !root.Get("success").Is(true) {
		cause = format.CrashText(stated.Text())
	} else if !root.Get("success").Is(false) {
		return format.Crash{}
	}
	return format.Crash{Failure: schema.ParseFailure(cause), Line: 1}
}

// failRecorded gives a failed run to a file without results if its sidecar or a path rule says that it failed, as of
// the empty log of a benchmark that was killed. So it does to JSON that records only a failure, if it is named as
// results in its folder are: a_throughput.json beside b_throughput.json.
func (l *loader) failRecorded() {
	series := func(e *entry) string {
		dir, name := path.Split(e.Path)
		return dir + name[strings.LastIndexAny(name, "-_")+1:]
	}
	measured := map[string]bool{}
	for _, e := range l.entries {
		stated, _ := e.stack.Get(schema.FieldStatus, "failure")
		if stated != nil && (e.Kind == schema.FileText || e.Kind == schema.FileData) {
			e.makeLog()
			e.out.Named("failed-1", tree.NewObject(1)).OwnID = ""
		}
		if len(e.out.Drafts) > 0 {
			measured[series(e)] = true
		}
	}
	for _, e := range l.entries {
		if e.Kind == schema.FileData && e.failure.Line > 0 && measured[series(e)] {
			e.makeLog()
			e.out.Crashed(1, e.failure)
		}
	}
}

// standsAlone reports whether a log is all that its program left: it is not named
// as the standard error, and no file beside it has its stem.
func (l *loader) standsAlone(file string) bool {
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	if strings.Contains(name, "stderr") || path.Ext(name) == ".err" || path.Ext(stem) == ".err" {
		return false
	}
	infos, err := l.readDir(path.Dir(file))
	return err == nil && !slices.ContainsFunc(infos, func(info fs.DirEntry) bool {
		other := info.Name()
		return other != name && !strings.HasSuffix(other, layout.SidecarSuffix) && strings.TrimSuffix(other, path.Ext(other)) == stem
	})
}
