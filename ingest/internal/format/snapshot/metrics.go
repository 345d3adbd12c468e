package snapshot

import (
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// A series is one distribution, under each of the names that rows give it.
type series struct {
	metric string
	clock  schema.Clock
	// median is the row's key for it, and rounded the summary's.
	median, rounded string
	keys            []string
}

var allSeries = []series{
	{schema.DecodeTPS, schema.ClockServer, "decode", "median_decode_tps", []string{"decode_tps", "tg"}},
	{schema.PrefillTPS, schema.ClockServer, "prefill", "median_prefill_tps", []string{"prefill_tps", "pp"}},
	{schema.TTFT, schema.ClockClient, "ttft", "", []string{"ttft_s"}},
	{schema.E2E, schema.ClockClient, "latency", "", []string{"elapsed_s", "wall"}},
	{schema.InputTokens, schema.ClockUnknown, "", "", []string{"prompt_tokens", "prompt_n"}},
	{schema.OutputTokens, schema.ClockUnknown, "", "", []string{"completion_tokens", "gen_n"}},
	{schema.CachedTokens, schema.ClockUnknown, "", "", []string{"cached_prompt_tokens"}},
}

func (s *series) in(summary *tree.Node) *tree.Node { return summary.Get("metrics").First(s.keys...) }

// stated returns an object's member, where the series has a key for it.
func stated(object *tree.Node, key string) *tree.Node {
	if key == "" {
		return nil
	}
	return object.First(key)
}

func readMetrics(d *format.Draft, row *tree.Node) {
	summary := row.Get("summary")
	for i := range allSeries {
		s := &allSeries[i]
		s.read(d, "", summary, stated(row, s.median), row.Get("cases").Count())
	}
	if d.Metric(schema.CachedTokens) == nil {
		d.Add(schema.Metric{Name: schema.CachedTokens, Stat: schema.StatTotal}, row.Get("cache"), format.AsIs)
	}
	scored := d.Add(quality(d, "", summary), row.Get("quality"), format.AsIs)
	d.Add(success("", summary), row.Get("success"), format.AsIs)
	d.Add(schema.Metric{Name: schema.WallTime, Stat: schema.StatTotal, Clock: schema.ClockClient}, row.Get("wall"), format.AsIs)

	for _, group := range row.Get("groups").Items() {
		for i := range allSeries {
			allSeries[i].read(d, group.Key(), group, nil, 0)
		}
		if scored {
			d.Add(quality(d, group.Key(), group), group.Get("check_percent"), format.AsIs)
		}
		if group.Get("failed").Num() > 0 {
			d.Share(success(group.Key(), group), group.Get("ok").Num(), group.Get("cases").Num(), "ok / cases", group)
		}
	}
	readCounts(d, row, scored)
	readCoverage(d, summary)
}

// read prefers the row's own median, which is the figure that the publisher
// shows, to the copies in the summary.
func (s *series) read(d *format.Draft, group string, summary, median *tree.Node, cases int) {
	distribution := s.in(summary)
	stats := make([]format.Stat, 0, 8)
	if median == nil && !distribution.Get("median").Known() {
		median = stated(summary, s.rounded)
	}
	if median != nil {
		stats = append(stats, format.Stat{Name: schema.StatMedian, Node: median})
	}
	m := schema.Metric{Name: s.metric, Case: group, Clock: s.clock, N: cases}
	if n := distribution.Get("n"); n.Known() {
		m.N = n.Count()
	}
	d.Distribution(m, format.Stats(stats, distribution), format.AsIs)
}

func quality(d *format.Draft, group string, summary *tree.Node) schema.Metric {
	return schema.Metric{
		Name: schema.Quality, Case: group, Suite: d.Workload.Suite,
		Passed: summary.Get("checks_earned").Count(), N: summary.Get("checks_possible").Count(),
	}
}

func success(group string, summary *tree.Node) schema.Metric {
	return schema.Metric{Name: schema.Success, Case: group, Passed: summary.Get("ok").Count(), N: summary.Get("cases").Count()}
}

func readCounts(d *format.Draft, row *tree.Node, scored bool) {
	summary := row.Get("summary")
	d.Details = slices.Grow(d.Details, 8)
	for _, count := range [][2]string{
		{"Cases run", "cases"}, {"Well-formed replies", "structure"}, {"Strict passes", "strict"},
		{"HTTP requests", "requests"}, {"Retries", "retries"}, {"Truncated replies", "truncated"},
	} {
		d.Detail(count[0], row.Get(count[1]))
	}
	if row.Get("expected").Num() != row.Get("cases").Num() {
		d.Detail("Cases in the suite", row.Get("expected"))
	}
	d.Detail("Near quotes", summary.Get("near_quotes"))
	d.Detail("Fabricated quotes", summary.Get("fabricated_quotes"))
	d.Detail("Reasoning fallbacks", summary.Get("reasoning_fallbacks"))
	if !scored { // The publisher does not count these checks as a quality figure.
		d.Detail("Checks earned", summary.Get("checks_earned"))
		d.Detail("Checks possible", summary.Get("checks_possible"))
	}
}

func readCoverage(d *format.Draft, summary *tree.Node) {
	cases := summary.Get("cases").Count()
	note := func(field string, have int) {
		if have > 0 && have < cases {
			d.Partial = append(d.Partial, format.Coverage{Field: field, Have: have, Of: cases})
		}
	}
	note("finish_reason", summary.Get("finish_reason_recorded_cases").Count())
	note("retry_count", summary.Get("retry_count_recorded_cases").Count())
	note("request_count", summary.Get("request_count_recorded_cases").Count())
	for i := range allSeries {
		note(allSeries[i].metric, allSeries[i].in(summary).Get("n").Count())
	}
}
