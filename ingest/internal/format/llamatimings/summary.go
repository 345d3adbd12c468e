package llamatimings

import (
	"fmt"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// maxRequests is the most requests of a server's log that are runs of their own.
// A longer log records use, not a test.
const maxRequests = 100

var summarised = []string{schema.DecodeTPS, schema.PrefillTPS, schema.InputTokens, schema.OutputTokens}

// Summarise replaces the requests of a server's log by one run for each setup, with
// their medians, and says why. They mix lengths and loads, so the run is a probe.
// A log that is summarised already stays as it is.
func Summarise(out *format.Output, why, remedy string) {
	requests, others := lo.FilterReject(out.Drafts, func(d *format.Draft, _ int) bool {
		return d.Source.Format == Reader{}.Name() && d.Status == schema.Complete
	})
	if len(requests) == 0 {
		return
	}
	out.Drafts = others
	for i, pool := range lo.PartitionBy(requests, func(d *format.Draft) string { return fmt.Sprint(d.Setup) }) {
		d := out.Numbered(0, nil)
		d.Rekey("summary-" + strconv.Itoa(i+1))
		d.Source, d.Setup, d.Status = pool[0].Source, pool[0].Setup, schema.Probe
		d.Notes = []string{"The figures are medians over " + plain.Count(len(pool), "request") +
			" of a server's log, whatever their lengths and load."}
		for _, name := range summarised {
			d.Metrics = appendMedian(d.Metrics, pool, name)
		}
	}
	out.ReportLine(schema.RuleDoubtful, schema.Note, requests[0].Source.Line,
		why+", so it gives the medians of its "+plain.Count(len(requests), "request")+", which are not ranked", remedy)
}

func appendMedian(metrics []schema.Metric, pool []*format.Draft, name string) []schema.Metric {
	found := lo.Compact(lo.Map(pool, func(d *format.Draft, _ int) *schema.Metric { return d.Metric(name) }))
	if len(found) == 0 {
		return metrics
	}
	values := lo.Map(found, func(m *schema.Metric, _ int) float64 { return m.Value })
	m := *found[0]
	m.Stat, m.N, m.Value = schema.StatMedian, len(values), statistics.Of(values, schema.StatMedian)
	m.Derived, m.Formula = true, "the median over the requests from this line on"
	for _, stat := range []string{schema.StatMin, schema.StatMax} {
		m.Spread = append(m.Spread, schema.Figure{Stat: stat, Value: statistics.Of(values, stat)})
	}
	return append(metrics, m)
}
