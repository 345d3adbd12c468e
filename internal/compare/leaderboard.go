package compare

import (
	"cmp"
	"slices"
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

func leaderboard(results []*Result, m Measure) *Leaderboard {
	b := &Leaderboard{Workload: results[0].Workload}
	own := make([]*Value, len(results))
	votes := map[kind]int{}
	for i, r := range results {
		if own[i] = r.Value(m); own[i] != nil && own[i].Ranked {
			votes[own[i].kind()]++
		}
	}
	k := commonestKind(votes)
	for i, v := range own {
		if v != nil && v.kind() != k {
			v = cmp.Or(results[i].ofKind(k), v)
		}
		switch {
		case v == nil:
		case v.Ranked && v.kind() == k:
			b.Ranked = append(b.Ranked, v)
		default:
			b.Apart = append(b.Apart, v)
		}
	}
	sortBestFirst(b.Ranked)
	return b
}
