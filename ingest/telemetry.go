package ingest

import (
	"fmt"
	"path"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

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
	logOf := map[string]string{}
	for i, out := range outputs {
		if log := l.findLog(index, entries[i], out); log != "" {
			logOf[out.File.Path] = log
		}
	}
	if len(logs) == 0 {
		return
	}
	runs := map[string][]*schema.Run{}
	for _, out := range outputs {
		for _, r := range out.File.Runs {
			log := logOf[r.Source.File]
			for i := 0; log == "" && i < len(r.Forms); i++ {
				log = logOf[r.Forms[i].Source.File]
			}
			if log != "" && !r.OtherForm {
				runs[log] = append(runs[log], r)
			}
		}
	}
	for log, sharing := range runs {
		logs[log].Linked = true
		for _, r := range sharing {
			logs[log].log.Apply(r, log, len(sharing))
		}
	}
	proposeLinks(logs, outputs)
}

// findLog returns the log that a result's `telemetry` names, else the one with its stem.
// Rules and defaults fit many files, so only a file's own sidecar must name a log.
func (l *loader) findLog(index *telemetry.Index, e entry, out *format.Output) string {
	if len(out.File.Runs) == 0 {
		return ""
	}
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

// proposeLinks finds the pattern that would link each log that is not linked.
func proposeLinks(logs map[string]*other, outputs []*format.Output) {
	results := map[string][]string{}
	for _, out := range outputs {
		if dir := path.Dir(out.File.Path); len(out.File.Runs) > 0 {
			results[dir] = append(results[dir], out.File.Path)
		}
	}
	inDir := lo.CountValuesBy(lo.Keys(logs), path.Dir)
	for file, o := range logs {
		if dir := path.Dir(file); !o.Linked {
			o.Link = telemetry.Pattern(file, results[dir], inDir[dir] == 1)
		}
	}
}
