package snapshot

import (
	"cmp"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// allSeries lists the distributions, under each of the names that rows give them.
var allSeries = [...]struct {
	metric string
	clock  schema.Clock
	// keys are those of the distribution, median the row's for its median, and rounded the summary's.
	keys, median, rounded []string
}{
	{schema.DecodeTPS, schema.ClockServer, []string{"decode_tps", "tg"}, []string{"decode"}, []string{"median_decode_tps"}},
	{schema.PrefillTPS, schema.ClockServer, []string{"prefill_tps", "pp"}, []string{"prefill"}, []string{"median_prefill_tps"}},
	{schema.TTFT, schema.ClockClient, []string{"ttft_s"}, []string{"ttft"}, nil},
	{schema.E2E, schema.ClockClient, []string{"elapsed_s", "wall"}, []string{"latency"}, nil},
	{schema.InputTokens, schema.ClockUnknown, []string{"prompt_tokens", "prompt_n"}, nil, nil},
	{schema.OutputTokens, schema.ClockUnknown, []string{"completion_tokens", "gen_n"}, nil, nil},
	{schema.CachedTokens, schema.ClockUnknown, []string{"cached_prompt_tokens"}, nil, nil},
}

// counts lists what a row counts, with the keys of the row and of its summary.
var counts = []struct{ title, key, summed string }{
	{"Cases run", "cases", "cases"}, {"Well-formed replies", "structure", "structure"}, {"Strict passes", "strict", "strict_passes"},
	{"HTTP requests", "requests", "http_requests"}, {"Retries", "retries", "retries"}, {"Truncated replies", "truncated", "truncated"},
}

// A summary is that of a row, or one of its groups.
type summary struct {
	*tree.Node
	group string
	// series holds the distribution of each of allSeries.
	series [len(allSeries)]*tree.Node
}

func summaryOf(n *tree.Node, group string) summary {
	s, metrics := summary{Node: n, group: group}, n.Get("metrics")
	for i := range allSeries {
		s.series[i] = metrics.First(allSeries[i].keys...)
	}
	return s
}

func readMetrics(d *format.Draft, row *tree.Node, whole *summary, groups []summary) {
	whole.readSeries(d, row)
	if d.Metric(schema.CachedTokens) == nil {
		d.Add(schema.Metric{Name: schema.CachedTokens, Stat: schema.StatTotal}, row.Get("cache"), format.AsIs)
	}
	scored := d.Add(whole.quality(d), row.Get("quality"), format.AsIs)
	d.Add(whole.success(), row.Get("success"), format.AsIs)
	d.Add(schema.Metric{Name: schema.WallTime, Stat: schema.StatTotal, Clock: schema.ClockClient}, row.Get("wall"), format.AsIs)
	for _, group := range groups {
		if group.readSeries(d, nil); scored {
			d.Add(group.quality(d), group.Get("check_percent"), format.AsIs)
		}
		if group.Get("failed").Num() > 0 {
			d.Share(group.success(), group.Get("ok").Num(), group.Get("cases").Num(), "ok / cases", group.Node)
		}
	}

	for _, count := range counts {
		d.Detail(count.title, row.Get(count.key))
	}
	if row.Get("expected").Num() != row.Get("cases").Num() {
		d.Detail("Cases in the suite", row.Get("expected"))
	}
	d.Detail("Near quotes", whole.Get("near_quotes"))
	d.Detail("Fabricated quotes", whole.Get("fabricated_quotes"))
	d.Detail("Reasoning fallbacks", whole.Get("reasoning_fallbacks"))
	if !scored { // The publisher does not count these checks as a quality figure.
		d.Detail("Checks earned", whole.Get("checks_earned"))
		d.Detail("Checks possible", whole.Get("checks_possible"))
	}

	cases := whole.Get("cases").Count()
	for _, field := range []string{"finish_reason", "retry_count", "request_count"} {
		d.Covers(field, whole.Get(field+"_recorded_cases").Count(), cases)
	}
	for i, distribution := range whole.series {
		d.Covers(allSeries[i].metric, distribution.Get("n").Count(), cases)
	}
}

// readSeries prefers the row's own median, which is the figure that the publisher
// shows, to the copies in the summary. A group has no row.
func (s *summary) readSeries(d *format.Draft, row *tree.Node) {
	for i, distribution := range s.series {
		series, stats := &allSeries[i], make([]format.Stat, 0, 8)
		median := row.First(series.median...)
		if median == nil && !distribution.Get("median").Known() {
			median = s.First(series.rounded...)
		}
		if median != nil {
			stats = append(stats, format.Stat{Name: schema.StatMedian, Node: median})
		}
		if stats = format.Stats(stats, distribution); len(stats) > 0 {
			n := cmp.Or(distribution.First("n"), row.Get("cases")).Count()
			d.Distribution(schema.Metric{Name: series.metric, Case: s.group, Clock: series.clock, N: n}, stats, format.AsIs)
		}
	}
}

func (s *summary) quality(d *format.Draft) schema.Metric {
	return schema.Metric{
		Name: schema.Quality, Case: s.group, Suite: d.Workload.Suite,
		Passed: s.Get("checks_earned").Count(), N: s.Get("checks_possible").Count(),
	}
}

func (s *summary) success() schema.Metric {
	return schema.Metric{Name: schema.Success, Case: s.group, Passed: s.Get("ok").Count(), N: s.Get("cases").Count()}
}

func (s *summary) percent(part, whole string) float64 {
	return 100 * s.Get(part).Num() / s.Get(whole).Num()
}
