package ingest

import (
	"path"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamatimings"
	"github.com/benchbook/benchbook/schema"
)

// summariseServerLogs condenses each server's log that lies beside a client's
// benchmark. Its requests are that test again, with warm-ups and probes among them.
// A log with a sidecar of its own is meant as a result, and stays whole.
func (l *loader) summariseServerLogs() {
	isServerLog := func(out *format.Output) bool { return out.Form == llamatimings.FormServerLog }
	if !slices.ContainsFunc(l.outputs, isServerLog) {
		return
	}
	benchmarks := map[string]string{}
	for _, out := range l.outputs {
		if folder := path.Dir(out.File.Path); benchmarks[folder] == "" && slices.ContainsFunc(out.Drafts, timedByClient) {
			benchmarks[folder] = path.Base(out.File.Path)
		}
	}
	for _, out := range l.outputs {
		if beside := benchmarks[path.Dir(out.File.Path)]; beside != "" && isServerLog(out) && !l.hasSidecar(out.File.Path) {
			llamatimings.Summarise(out, "this log of a server lies beside the benchmark "+beside,
				"Nothing, if that benchmark sent the requests. To rank each of them, give the log a sidecar.")
		}
	}
}

func timedByClient(d *format.Draft) bool {
	return slices.ContainsFunc(d.Metrics, func(m schema.Metric) bool { return m.Clock == schema.ClockClient })
}
