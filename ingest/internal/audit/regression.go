package audit

import (
	"fmt"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// regressions reports a run that starts a slower level for the same
// recorded setup and workload, by date or else by build.
func regressions(rep *report, runs []*schema.Run) {
	for _, r := range compare.Regressions(runs) {
		before, now := r.Before, r.Now
		message := fmt.Sprintf("%s is %s (%s), where the same recorded setup had %s (%s)", show.Noun(now.Metric.Name),
			show.Amount(now.Metric), show.Change(now.Metric, before.Metric), show.Amount(before.Metric), r.History.When(before))
		if was, is := before.Run.EngineVersion.Value, now.Run.EngineVersion.Value; was != is && was != "" && is != "" {
			message += fmt.Sprintf("; the version went from %s to %s", was, is)
		}
		f := rep.add(now.Run, schema.RuleRegression, schema.Note, message,
			"Measure it again. If something changed that the file does not record, add it to the sidecar's settings.")
		f.Related, f.Fields = []string{before.Run.ID}, []string{now.Metric.Name}
	}
}
