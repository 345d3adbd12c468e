package audit

import (
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// incomplete reports failed or missing requests, and a quality figure that
// hides them. Whatever the format, a run with failed requests is not complete.
func incomplete(rep *report, d *format.Draft) {
	success := d.Metric(schema.Success)
	if success != nil && success.Value < 100 && success.Taint == "" && d.Status == schema.Complete && len(d.Failures) == 0 {
		d.Status = schema.Partial
		if success.Value == 0 {
			d.Status = schema.Failed
		}
		d.Failures = []string{"only " + format.Short(success.Value) + "% of its requests succeeded"}
	}
	if len(d.Failures) == 0 {
		return
	}
	f := rep.add(d.Run, schema.RuleIncomplete, schema.Warning, strings.Join(d.Failures, ", and "),
		"Find the cause and measure again. The run is shown, but not ranked.")
	if quality := d.Metric(schema.Quality); success != nil && success.Value < 100 {
		f.Fields = []string{schema.Success}
		if quality != nil && quality.Value > success.Value {
			f.Fields = append(f.Fields, schema.Quality)
			f.Message += "; its quality of " + format.Short(quality.Value) + "% leaves the failures out"
		}
	}
}
