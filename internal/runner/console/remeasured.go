package console

import (
	"fmt"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// OldAndNew sets a re-measurement beside the run that it repeats, and says
// whether it answers that run's gap.
func OldAndNew(old, repeat *schema.Run) string {
	rows := [][]string{{"", "old", "new"}}
	for _, name := range []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.E2E, schema.TotalOutputTPS} {
		row := []string{schema.Define(name).Label, absent, absent}
		for i, run := range []*schema.Run{old, repeat} {
			if m := run.Metric(name); m != nil {
				row[i+1] = show.Amount(m) + " (" + show.Basis(m) + ")"
			}
		}
		if row[1] != absent || row[2] != absent {
			rows = append(rows, row)
		}
	}
	verdict := fmt.Sprintf("%s answers %s: hardware and model match.", repeat.ID, old.ID)
	if !gaps.Answers(old, repeat) {
		verdict = fmt.Sprintf("%s stands beside %s, and not in its place: %s.", repeat.ID, old.ID, show.List(gaps.Shortfalls(old, repeat)))
	}
	return table(rows) + Lines(verdict)
}
