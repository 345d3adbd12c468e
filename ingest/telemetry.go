package ingest

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// mayBeTelemetry is false for a table whose own sidecar maps its columns.
func mayBeTelemetry(e *entry) bool {
	_, file := e.stack.Get("columns")
	return file != e.Path+layout.SidecarSuffix
}

// readTelemetry returns the log that the input is, or nil. Samples that stand before or
// after a tool's output do not hide it.
func readTelemetry(e *entry, in *format.Input) *telemetry.Log {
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

// reportLeftOut reports the lines and the readings of a log that gave no sample.
func reportLeftOut(out *format.Output, log *telemetry.Log) {
	if log.Skipped > 1 { // The last line is often cut.
		out.ReportLine(schema.RuleIncomplete, schema.Note, 1,
			plain.Count(log.Skipped, "line")+" of this telemetry log are no samples, and are left out",
			"Nothing, if they are the sampler's messages.")
	}
	if log.Unread > 0 {
		out.ReportLine(schema.RuleIncomplete, schema.Warning, 1,
			"left out as no number in a known unit and range: "+plain.Count(log.Unread, "reading")+", such as "+log.FirstUnread,
			"Have the sampler name the unit in the header, as in power_mw.")
	}
}

// linkTelemetry gives each run the figures of its log. A test that was saved in
// several forms has the log that any of them names.
func (l *loader) linkTelemetry() {
	logs := lo.Filter(l.entries, func(e *entry, _ int) bool { return e.log != nil })
	index := telemetry.NewIndex(lo.Map(logs, func(e *entry, _ int) string { return e.Path }))
	logOf, results := map[string]string{}, map[string][]string{}
	for _, e := range l.entries {
		if dir := path.Dir(e.Path); len(e.out.File.Runs) > 0 {
			logOf[e.Path], results[dir] = l.findLog(index, e), append(results[dir], e.Path)
		}
	}
	runs := map[string][]*schema.Run{}
	for _, out := range l.outputs {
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
	for _, e := range logs {
		reportLeftOut(e.out, e.log)
		if e.Linked = runs[e.Path] != nil; e.Linked {
			e.log.Apply(runs[e.Path], e.Path, func(spans ...telemetry.Span) *telemetry.Log { return l.rereadLog(e, spans) })
		} else {
			e.Link = index.Pattern(e.Path, results[path.Dir(e.Path)])
		}
	}
}

// rereadLog summarises spans of a log, or returns nil if that fails. No log's samples are kept, and few logs
// need this. As the first time, a long log is read as a stream, unless it must be unpacked or decoded.
func (l *loader) rereadLog(e *entry, spans []telemetry.Span) *telemetry.Log {
	f, err := l.fsys.Open(e.Path)
	if err != nil {
		return nil
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > longFile {
		if log, _ := telemetry.Read(f, spans...); log != nil {
			return log
		}
	}
	data, _ := l.readWhole(e.Path, limits.FileBytes) // No text is no log.
	log, _ := telemetry.Read(bytes.NewReader(TextAs(data, e.Encoding)), spans...)
	return log
}

// findLog returns the log that a result's `telemetry` names, else the one with its stem.
// Rules and defaults fit many files, so only a file's own sidecar must name a log.
func (l *loader) findLog(index *telemetry.Index, e *entry) string {
	if n, file := e.stack.Get("telemetry"); n != nil {
		if log := index.Find(e.Path, n.Text()); log != "" {
			return log
		}
		if strings.HasSuffix(file, layout.SidecarSuffix) {
			l.report(meta.Unmatched(file, n, fmt.Sprintf("%q names no telemetry log", n.Text())))
		}
	}
	return index.SameStem(e.Path)
}
