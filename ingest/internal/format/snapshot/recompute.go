package snapshot

import (
	"math"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// recompute checks a row against its summary, and the summary against its groups.
func recompute(d *format.Draft, row *tree.Node) {
	summary, groups := row.Get("summary"), row.Get("groups").Items()
	for i := range allSeries {
		s := &allSeries[i]
		d.Recompute(stated(row, s.median), s.in(summary).Get("median").Num(), "the median in its summary", s.metric)
	}
	d.Recompute(row.Get("quality"), percent(summary, "checks_earned", "checks_possible"), "checks_earned / checks_possible", schema.Quality)
	d.Recompute(row.Get("success"), percent(summary, "ok", "cases"), "ok / cases", schema.Success)
	d.Recompute(row.Get("wall"), summary.Get("wall_s").Num(), "its summary", schema.WallTime)
	d.Recompute(row.Get("cache"), summary.Get("metrics", "cached_prompt_tokens", "total").Num(), "its summary", schema.CachedTokens)
	for _, count := range [][2]string{
		{"cases", "cases"}, {"structure", "structure"}, {"strict", "strict_passes"},
		{"requests", "http_requests"}, {"retries", "retries"}, {"truncated", "truncated"},
	} {
		d.Recompute(row.Get(count[0]), summary.Get(count[1]).Num(), "its summary", count[0])
	}

	recomputeSummary(d, summary)
	for _, group := range groups {
		recomputeSummary(d, group)
	}
	if len(groups) > 0 {
		recomputeFromGroups(d, summary, groups)
	}
}

func percent(summary *tree.Node, part, whole string) float64 {
	return 100 * summary.Get(part).Num() / summary.Get(whole).Num()
}

func recomputeSummary(d *format.Draft, summary *tree.Node) {
	d.Recompute(summary.Get("check_percent"), percent(summary, "checks_earned", "checks_possible"), "checks_earned / checks_possible", schema.Quality)
	d.Recompute(summary.Get("ok"), summary.Get("cases").Num()-summary.Get("failed").Num(), "cases - failed", schema.Success)
	d.Recompute(summary.Get("wall_s"), summary.Get("metrics", "elapsed_s", "total").Num(), "the total of elapsed_s", schema.WallTime)
	for i := range allSeries {
		s := &allSeries[i]
		d.Recompute(stated(summary, s.rounded), s.in(summary).Get("median").Num(), "the median of its distribution", s.metric)
	}
}

func recomputeFromGroups(d *format.Draft, summary *tree.Node, groups []*tree.Node) {
	for _, count := range [][2]string{
		{"cases", "cases"}, {"ok", schema.Success}, {"wall_s", schema.WallTime},
		{"checks_earned", schema.Quality}, {"checks_possible", schema.Quality},
	} {
		sum := 0.0
		for _, group := range groups {
			sum += group.Get(count[0]).Num()
		}
		d.Recompute(summary.Get(count[0]), sum, "the sum over its groups", count[1])
	}
	for i := range allSeries {
		allSeries[i].recomputeFromGroups(d, summary, groups)
	}
}

// recomputeFromGroups skips groups that lack the series. A statistic that
// one group lacks makes the result NaN, which checks nothing.
func (s *series) recomputeFromGroups(d *format.Draft, summary *tree.Node, groups []*tree.Node) {
	var n, total float64
	least, lowMedian := math.Inf(1), math.Inf(1)
	most, highMedian := math.Inf(-1), math.Inf(-1)
	for _, group := range groups {
		if part := s.in(group); len(part.Items()) > 0 {
			n, total = n+part.Get("n").Num(), total+part.Get("total").Num()
			least, most = min(least, part.Get("min").Num()), max(most, part.Get("max").Num())
			lowMedian, highMedian = min(lowMedian, part.Get("median").Num()), max(highMedian, part.Get("median").Num())
		}
	}
	if n == 0 {
		return
	}
	whole := s.in(summary)
	d.Recompute(whole.Get("n"), n, "the sum over its groups", s.metric)
	d.Recompute(whole.Get("total"), total, "the sum over its groups", s.metric)
	d.Recompute(whole.Get("min"), least, "the least of its groups", s.metric)
	d.Recompute(whole.Get("max"), most, "the greatest of its groups", s.metric)
	median := whole.Get("median")
	d.Recompute(median, min(max(median.Num(), lowMedian), highMedian), "the nearest median of its groups", s.metric)
}
