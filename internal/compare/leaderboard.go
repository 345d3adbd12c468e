package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"
)

// A Leaderboard ranks the results of one workload by one measure.
type Leaderboard struct {
	Workload Workload
	// Ranked has the best first. Apart holds the figures of another clock or statistic (see WhyApart)
	// and those that may not be ranked (see Barred).
	Ranked, Apart []*Value
}

// Leaderboards returns one for each workload in which a result has the measure,
// the fullest first.
func Leaderboards(results []*Result, m Measure) []*Leaderboard {
	var boards []*Leaderboard
	for _, group := range GroupBy(results, ByWorkload, ByCase) {
		if b := leaderboard(group, m); len(b.Ranked)+len(b.Apart) > 0 {
			boards = append(boards, b)
		}
	}
	slices.SortFunc(boards, func(a, b *Leaderboard) int {
		return cmp.Or(len(b.Ranked)-len(a.Ranked), len(b.Apart)-len(a.Apart), a.Workload.Compare(b.Workload))
	})
	return boards
}

// leaderboard ranks the commonest kind of the results' figures.
func leaderboard(results []*Result, m Measure) *Leaderboard {
	b, votes := &Leaderboard{Workload: results[0].Workload}, map[kind]int{}
	values := lo.Compact(lo.Map(results, func(r *Result, _ int) *Value { return r.Value(m) }))
	for _, v := range values {
		if v.Ranked {
			votes[v.kind()]++
		}
	}
	k := commonestKind(votes)
	for _, v := range values {
		if v.kind() != k {
			v = cmp.Or(v.Result.ofKind(k), v)
		}
		if v.Ranked && v.kind() == k {
			b.Ranked = append(b.Ranked, v)
		} else {
			b.Apart = append(b.Apart, v)
		}
	}
	sortBestFirst(b.Ranked)
	return b
}
