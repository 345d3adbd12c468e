package ingest

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// mayBeTelemetry is false for a table whose own sidecar maps its columns.
func mayBeTelemetry(e entry) bool {
	_, file := e.stack.Get("columns")
	return file != e.path+layout.SidecarSuffix
}

// readTelemetry returns the log that the input is, or nil. Samples that stand before or
// after a tool's output do not hide it.
func readTelemetry(e entry, in *format.Input) *telemetry.Log {
	if !mayBeTelemetry(e) {
		return nil
	}
	log, _ := telemetry.Read(bytes.NewReader(in.Text)) // Reading memory does not fail.
	if log != nil && log.Preamble() > 1 {
		lines := bytes.SplitAfterN(in.Text, []byte("\n"), log.Preamble()+1)
		if detect(&format.Input{Text: bytes.Join(lines[:len(lines)-1], nil)}) != nil {
			return nil
		}
	}
	if log != nil && log.Skipped > 1 {
		if reader := detect(in); reader != nil && !isLoose(reader) {
			return nil
		}
	}
	return log
}

// linkTelemetry gives each run the figures of its log. A test that was saved in
// several forms has the log that any of them names.
func (l *loader) linkTelemetry(entries []entry, outputs []*format.Output) {
	logs := map[string]*other{}
	var paths []string
	for i := range l.others {
		if o := &l.others[i]; o.log != nil {
			logs[o.Path], paths = o, append(paths, o.Path)
		}
	}
	index := telemetry.NewIndex(paths)
	logOf, results := map[string]string{}, map[string][]string{}
	for i, out := range outputs {
		if file := out.File.Path; len(out.File.Runs) > 0 {
			logOf[file], results[path.Dir(file)] = l.findLog(index, entries[i]), append(results[path.Dir(file)], file)
		}
	}
	runs := map[string][]*schema.Run{}
	for _, out := range outputs {
		for _, r := range out.File.Runs {
			log := logOf[r.Source.File]
			for _, form := range r.Forms {
				log = cmp.Or(log, logOf[form.Source.File])
			}
			if log != "" && !r.OtherForm {
				runs[log] = append(runs[log], r)
			}
		}
	}
	for file, o := range logs {
		if o.Linked = runs[file] != nil; o.Linked {
			o.log.Apply(runs[file], file, func(spans ...telemetry.Span) *telemetry.Log { return l.rereadLog(file, spans) })
		} else {
			o.Link = index.Pattern(file, results[path.Dir(file)])
		}
	}
}

// rereadLog summarises spans of a log, or returns nil if that fails. No log's samples
// are kept, and few logs need this.
func (l *loader) rereadLog(file string, spans []telemetry.Span) *telemetry.Log {
	f, err := l.fsys.Open(file)
	if err != nil {
		return nil
	}
	defer f.Close()
	var text io.Reader = f // A long log is read as a stream, as it was the first time.
	if data, err := l.readWhole(file, longFile); err == nil {
		text = bytes.NewReader(TextAs(data, ""))
	}
	log, _ := telemetry.Read(text, spans...)
	return log
}

// findLog returns the log that a result's `telemetry` names, else the one with its stem.
// Rules and defaults fit many files, so only a file's own sidecar must name a log.
func (l *loader) findLog(index *telemetry.Index, e entry) string {
	if n, file := e.stack.Get("telemetry"); n != nil {
		if log := index.Find(e.path, n.Text()); log != "" {
			return log
		}
		if strings.HasSuffix(file, layout.SidecarSuffix) {
			l.findings = append(l.findings, meta.Unmatched(file, n, fmt.Sprintf("%q names no telemetry log", n.Text())))
		}
	}
	return index.SameStem(e.path)
}
