package audit

import (
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// incomplete reports failed or missing requests, and a quality figure that
// hides them.
func incomplete(findings []schema.Finding, d *format.Draft) []schema.Finding {
	if len(d.Failures) == 0 {
		return findings
	}
	f := newFinding(d.Run, schema.RuleIncomplete, schema.Warning, strings.Join(d.Failures, ", and "),
		"Find the cause and measure again. The run is shown, but not ranked.")
	if quality, success := d.Metric(schema.Quality), d.Metric(schema.Success); success != nil && success.Value < 100 {
		f.Fields = []string{schema.Success}
		if quality != nil && quality.Value > success.Value {
			f.Fields = append(f.Fields, schema.Quality)
			f.Message += "; its quality of " + format.Short(quality.Value) + "% leaves the failures out"
		}
	}
	return append(findings, f)
}
