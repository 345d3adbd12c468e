package audit

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// doubtful reports the figures that a run's own observations put in doubt. Nothing
// is wrong with the file, so the finding is a note.
func doubtful(findings []schema.Finding, d *format.Draft) []schema.Finding {
	for _, doubt := range d.Doubts {
		f := newFinding(d.Run, schema.RuleDoubtful, schema.Note, doubt.Reason, cmp.Or(doubt.Remedy, "Remove the cause, and measure again. The metrics concerned are not ranked."))
		for i := range d.Metrics {
			m := &d.Metrics[i]
			if !doubt.Covers(m) {
				continue
			}
			if m.Taint == "" {
				m.Taint = schema.RuleDoubtful
			}
			if !slices.Contains(f.Fields, m.Name) {
				f.Fields = append(f.Fields, m.Name)
			}
		}
		if slices.Contains(f.Fields, schema.TotalOutputTPS) { // A telemetry log's energy follows from it.
			f.Fields = lo.Union(f.Fields, taint(d.Run, schema.RuleDoubtful, present(d.Run, []string{schema.Energy})))
		}
		if len(f.Fields) > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}
