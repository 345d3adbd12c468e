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
	"github.com/benchbook/benchbook/internal/layout"
)

// readCrashed reads a log in which no reader finds a result, and reports whether
// it is that of a benchmark that failed.
func (l *loader) readCrashed(in *format.Input, out *format.Output) bool {
	if !in.Prose() || bytes.Contains(in.Text, []byte("```")) { // A manual may quote commands and errors.
		return false
	}
	if crashed.Read(in, out); len(out.Drafts) == 0 {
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
