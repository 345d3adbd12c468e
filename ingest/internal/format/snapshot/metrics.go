package snapshot

import (
	"cmp"
	"math"

	"github.com/samber/lo"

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

// recompute checks a row against its summary, and the summary against its groups.
func recompute(d *format.Draft, row *tree.Node, whole *summary, groups []summary) {
	for i, distribution := range whole.series {
		d.Recompute(row.First(allSeries[i].median...), distribution.Get("median").Num(), "the median in its summary", allSeries[i].metric)
	}
	d.Recompute(row.Get("quality"), whole.percent("checks_earned", "checks_possible"), "checks_earned / checks_possible", schema.Quality)
	d.Recompute(row.Get("success"), whole.percent("ok", "cases"), "ok / cases", schema.Success)
	d.Recompute(row.Get("wall"), whole.Get("wall_s").Num(), "its summary", schema.WallTime)
	d.Recompute(row.Get("cache"), whole.Get("metrics", "cached_prompt_tokens", "total").Num(), "its summary", schema.CachedTokens)
	for _, count := range counts {
		d.Recompute(row.Get(count.key), whole.Get(count.summed).Num(), "its summary", count.key)
	}
	if whole.recompute(d); len(groups) == 0 {
		return
	}
	for _, group := range groups {
		group.recompute(d)
	}
	for _, count := range [][2]string{
		{"cases", "cases"}, {"ok", schema.Success}, {"wall_s", schema.WallTime},
		{"checks_earned", schema.Quality}, {"checks_possible", schema.Quality},
	} {
		sum := lo.SumBy(groups, func(group summary) float64 { return group.Get(count[0]).Num() })
		d.Recompute(whole.Get(count[0]), sum, "the sum over its groups", count[1])
	}
	for i, distribution := range whole.series {
		recomputeSeries(d, i, distribution, groups)
	}
}

func (s *summary) recompute(d *format.Draft) {
	d.Recompute(s.Get("check_percent"), s.percent("checks_earned", "checks_possible"), "checks_earned / checks_possible", schema.Quality)
	d.Recompute(s.Get("ok"), s.Get("cases").Num()-s.Get("failed").Num(), "cases - failed", schema.Success)
	d.Recompute(s.Get("wall_s"), s.Get("metrics", "elapsed_s", "total").Num(), "the total of elapsed_s", schema.WallTime)
	for i, distribution := range s.series {
		if rounded := s.First(allSeries[i].rounded...); rounded != nil {
			d.Recompute(rounded, distribution.Get("median").Num(), "the median of its distribution", allSeries[i].metric)
		}
	}
}

// recomputeSeries skips groups that lack the series. A statistic that
// one group lacks makes the result NaN, which checks nothing.
func recomputeSeries(d *format.Draft, series int, whole *tree.Node, groups []summary) {
	var n, total float64
	least, lowMedian := math.Inf(1), math.Inf(1)
	most, highMedian := math.Inf(-1), math.Inf(-1)
	for _, group := range groups {
		if part := group.series[series]; len(part.Items()) > 0 {
			n, total = n+part.Get("n").Num(), total+part.Get("total").Num()
			least, most = min(least, part.Get("min").Num()), max(most, part.Get("max").Num())
			lowMedian, highMedian = min(lowMedian, part.Get("median").Num()), max(highMedian, part.Get("median").Num())
		}
	}
	if n == 0 {
		return
	}
	metric, median := allSeries[series].metric, whole.Get("median")
	d.Recompute(whole.Get("n"), n, "the sum over its groups", metric)
	d.Recompute(whole.Get("total"), total, "the sum over its groups", metric)
	d.Recompute(whole.Get("min"), least, "the least of its groups", metric)
	d.Recompute(whole.Get("max"), most, "the greatest of its groups", metric)
	d.Recompute(median, min(max(median.Num(), lowMedian), highMedian), "the nearest median of its groups", metric)
}
