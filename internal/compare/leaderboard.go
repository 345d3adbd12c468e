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
	b := &Leaderboard{Workload: results[0].Workload}
	b.Ranked, b.Apart = LikeFigures(results, m)
	sortBestFirst(b.Ranked)
	return b
}

// LikeFigures returns the figures of a Leaderboard, in the order of their results, which have one workload.
func LikeFigures(results []*Result, m Measure) (ranked, apart []*Value) {
	values := make([]*Value, 0, len(results))
	for _, r := range results {
		if v := r.Value(m); v != nil {
			values = append(values, v)
		}
	}
	var usual *Value
	most := 0
	for _, like := range Partition(lo.Filter(values, func(v *Value, _ int) bool { return v.Ranked }), (*Value).Kind) {
		if len(like) > most || len(like) == most && OrderKinds(like[0].Entry, usual.Entry) < 0 {
			usual, most = like[0], len(like)
		}
	}
	if usual == nil {
		return nil, values
	}
	ranked = values[:0]
	for _, v := range values {
		if v.like != usual.like {
			v = cmp.Or(v.Result.Like(usual.Entry), v)
		}
		if v.Ranked && v.like == usual.like {
			ranked = append(ranked, v)
		} else {
			apart = append(apart, v)
		}
	}
	return ranked, apart
}
