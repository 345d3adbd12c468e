package compare

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// maxNearCandidates bounds the results of one side that are tried for a near pair.
const maxNearCandidates = 8

// nearPairs returns the pairs that would match but for the engine's version and
// settings that only one side records. They can be shown, but credit neither side.
func (d Dimension) nearPairs(as, bs []*Result, m Measure) (pairs []Pair) {
	key := func(r *Result) match {
		facts := lo.FilterMap(schema.SetupFields(), func(f schema.Field, _ int) (string, bool) {
			return f.Key(r.Run), f.Name != d.Name && !d.follows(f) && f.Name != schema.FieldEngineVersion
		})
		return match{strings.Join(append(facts, SetupScope(r.Run), r.Run.Arm), "\x01"), r.Workload}
	}
	// Of equally near results, each side's best is taken, as in a table's cell.
	best := func(results []*Result) []*Result {
		sorted := slices.SortedFunc(slices.Values(results), func(a, b *Result) int { return bestFirst(a.Value(m).Entry, b.Value(m).Entry) })
		return lo.Slice(sorted, 0, maxNearCandidates)
	}
	others := lo.GroupBy(bs, key)
	for _, group := range lo.PartitionBy(as, key) {
		rivals := best(others[key(group[0])])
		var nearest Pair
		fewest := -1
		for _, a := range best(group) {
			for _, b := range rivals {
				if apart, ok := d.unmatchedSettings(a.Run, b.Run); ok && (fewest < 0 || apart < fewest) {
					if p, ok := PairOf(a, b, m); ok {
						nearest, fewest = p, apart
					}
				}
			}
		}
		if fewest >= 0 {
			pairs = append(pairs, nearest)
		}
	}
	slices.SortStableFunc(pairs, func(p, q Pair) int { return p.A.Result.Workload.Compare(q.A.Result.Workload) })
	return pairs
}

// unmatchedSettings counts the settings that only one of two runs records. It reports
// false if they record different values for one that does not follow the dimension.
func (d Dimension) unmatchedSettings(a, b *schema.Run) (n int, ok bool) {
	n = len(a.Settings) + len(b.Settings)
	for _, s := range a.Settings {
		if other := b.Setting(s.Name); other != "" {
			if f := schema.SettingField(s.Name); other != s.Value && f.Name != d.Name && !d.follows(f) {
				return 0, false
			}
			n -= 2
		}
	}
	return n, true
}

// OtherDifferences returns the factors beside the dimension, and what follows from it,
// in which the near pairs differ.
func (v *Versus) OtherDifferences() []string {
	return lo.Uniq(lo.FlatMap(v.Near(), func(p Pair, _ int) []string {
		return lo.Map(v.Dimension.Obstacles(p.A.Run, p.B.Run), func(f Factor, _ int) string { return f.Name })
	}))
}

// Obstacles returns the factors that keep two runs from being a pair in the dimension.
func (d Dimension) Obstacles(a, b *schema.Run) []Factor {
	return lo.Filter(Factors(a, b), func(f Factor, _ int) bool { return f.Varies() && f.Field().Name != d.Name && !d.follows(f.Field()) })
}
