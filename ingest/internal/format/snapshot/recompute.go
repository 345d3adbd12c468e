package snapshot

import (
	"math"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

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
