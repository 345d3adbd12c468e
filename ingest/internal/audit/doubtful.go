package audit

import (
	"cmp"
	"slices"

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
		if len(f.Fields) > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}
