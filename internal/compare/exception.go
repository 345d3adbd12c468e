package compare

import (
	"slices"

	"github.com/samber/lo"
)

// minException is the fewest contests that make an exception: of fewer, one broken cell decides the median.
const minException = 3

// An Exception is the values of one field of the contests at which other rivals lead.
type Exception struct {
	Field Dimension
	// At has a result for each value, in order.
	At []*Result
	// Side is -1 for the smallest values of a number, 1 for the largest, and otherwise 0.
	Side    int
	Leaders []*Rival

	contests int
}

// A Stage is the rivals that lead at one value of a field, if any do.
type Stage struct {
	At      *Result
	Leaders []*Rival
}

// exception returns the exception that covers most contests, or nil.
func (s *Standings) exception(q Query) (best *Exception) {
	if len(s.Leaders) == 0 || len(s.contests) <= minException {
		return nil
	}
	rivals := q.Rivals()
	for _, d := range q.Axes() {
		if d.In(rivals) {
			continue
		}
		groups := s.contests.by(d)
		if len(groups) == 1 {
			continue
		}
		consider := func(side int, groups []contests) {
			all := slices.Concat(groups...)
			if len(all) < minException || len(all) == len(s.contests) || best != nil && len(all) <= best.contests {
				return
			}
			if leaders := s.upset(all); leaders != nil {
				best = &Exception{d, lo.Map(groups, func(g contests, _ int) *Result { return g.result() }), side, leaders, len(all)}
			}
		}
		upsets := lo.Map(groups, func(g contests, _ int) bool { return s.upset(g) != nil })
		if lo.EveryBy(groups, func(g contests) bool { return d.Numeric(g.result()) }) {
			consider(-1, groups[:max(0, slices.Index(upsets, false))])
			consider(1, groups[lo.LastIndexOf(upsets, false)+1:])
		}
		for i, g := range groups {
			if upsets[i] {
				consider(0, []contests{g})
			}
		}
	}
	return best
}

// upset returns the leaders of some contests, if the top rival loses to them there and none
// of the overall leaders is among them.
func (s *Standings) upset(some contests) []*Rival {
	leaders := some.leadersAmong(some.unbeaten())
	if len(leaders) == 0 || lo.Some(leaders, s.Leaders) {
		return nil
	}
	if gains := some.gains(leaders[0], s.Top); gains == nil || !some.beats(medianGain(gains)) {
		return nil
	}
	return leaders
}

// LeadersBy returns who leads at each value of a field of the contests, in order.
func (s *Standings) LeadersBy(d Dimension) (list []Stage) {
	for _, g := range s.contests.by(d) {
		list = append(list, Stage{g.result(), g.leadersAmong(g.unbeaten())})
	}
	return list
}

// by groups contests by their value of a field, in its order.
func (all contests) by(d Dimension) []contests {
	groups := Partition(all, func(c contest) Key { return d.KeyOf(c[0].Result) })
	slices.SortFunc(groups, func(a, b []contest) int { return d.compare(a[0][0].Result, b[0][0].Result) })
	return lo.Map(groups, func(g []contest, _ int) contests { return g })
}

func (all contests) result() *Result { return all[0][0].Result }
