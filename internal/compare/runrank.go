package compare

import (
	"cmp"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A RunRank is how one run's figure stands, by way of its result.
type RunRank struct {
	// Own is the run's own figure, or nil.
	Own *schema.Metric
	// Value is its result's figure, and Place that figure's. It is nil if Own is
	// no part of a ranked figure, as for a run from before a lasting change.
	Value     *Value
	Place, Of int
	Earlier   bool
}

// Figure returns the result's figure if the run is part of it, else the run's own.
func (s RunRank) Figure() *schema.Metric { return cmp.Or(lo.FromPtr(s.Value).Metric, s.Own) }

// RunRanks returns the rank of each run, for the figure that pick returns for it.
func RunRanks(results []*Result, pick func(*schema.Run) *schema.Metric) map[*schema.Run]RunRank {
	ranks := map[*schema.Run]RunRank{}
	for _, group := range GroupBy(results, ByWorkload) {
		placed := map[kind]map[*Result]RunRank{}
		for _, r := range group {
			for _, run := range r.All() {
				var s RunRank
				own, earlier := pick(run), r.Outdated(run)
				if own != nil && !earlier && Rankable(run, own) {
					k := kindOf(run, own)
					if placed[k] == nil {
						placed[k] = rankKind(group, k)
					}
					s = placed[k][r]
				}
				s.Own, s.Earlier = own, earlier
				ranks[run] = s
			}
		}
	}
	return ranks
}

func rankKind(results []*Result, k kind) map[*Result]RunRank {
	ranks := map[*Result]RunRank{}
	values := lo.FilterMap(results, func(r *Result, _ int) (*Value, bool) { v := r.ofKind(k); return v, v != nil && v.Ranked })
	rank(values, func(v *Value, p Place) { ranks[v.Result] = RunRank{Value: v, Place: p.Place, Of: p.Of} })
	return ranks
}
