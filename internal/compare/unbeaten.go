package compare

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/samber/lo"
)

// A record is how a rival did.
type record struct {
	rival        *Rival
	wins, bestIn int
	// lead is its narrowest win.
	lead float64
}

// unbeaten returns the rivals that lose to none, and first the one that beats most.
func (all contests) unbeaten() (list []record) {
	for _, cells := range Partition(slices.Concat(all...), byRival) {
		if r, ok := all.record(cells); ok {
			list = append(list, r)
		}
	}
	slices.SortFunc(list, func(a, b record) int {
		return cmp.Or(b.wins-a.wins, b.bestIn-a.bestIn, cmp.Compare(b.lead, a.lead), a.rival.index-b.rival.index)
	})
	return list
}

func byRival(c *Cell) Key { return Key(c.rival.index) }

// record takes a rival's cells, and returns false if it loses to any. Setting each against all others would take
// quadratic time, so it first tries the likeliest winner, and searches a single contest, which is in order.
func (all contests) record(cells []*Cell) (record, bool) {
	own, first := cells[0], cells[0].contest
	gains := make([]float64, 0, 16)
	for _, c := range cells {
		if other := c.contest.cellOf(first[0].rival); other != nil {
			gains = append(gains, cellGain(other, c))
		}
	}
	if slices.Sort(gains); all.beats(medianGain(gains)) {
		return record{}, false
	}
	r := record{rival: own.rival, lead: math.Inf(1), bestIn: lo.CountBy(cells, func(c *Cell) bool { return c.Star })}
	if len(cells) == 1 {
		next := sort.Search(len(first), func(i int) bool { return all.beats(1 / cellGain(first[i], own)) })
		if r.wins = len(first) - next; r.wins > 0 {
			r.lead = 1 / cellGain(first[next], own)
		}
		return r, true
	}
	var meetings [][2]*Cell
	for _, c := range cells {
		for _, other := range c.contest {
			meetings = append(meetings, [2]*Cell{other, c})
		}
	}
	for _, same := range Partition(meetings, func(two [2]*Cell) Key { return byRival(two[0]) }) {
		gains = gains[:0]
		for _, two := range same {
			gains = append(gains, cellGain(two[0], two[1]))
		}
		slices.Sort(gains)
		switch gain := medianGain(gains); {
		case all.beats(gain):
			return record{}, false
		case all.beats(1 / gain):
			r.wins, r.lead = r.wins+1, min(r.lead, 1/gain)
		}
	}
	return r, true
}

// leadersAmong returns the first of the unbeaten, and those that tie with it directly.
func (all contests) leadersAmong(unbeaten []record) (leaders []*Rival) {
	for i, r := range unbeaten {
		if i == 0 || all.gains(r.rival, unbeaten[0].rival) != nil {
			leaders = append(leaders, r.rival)
		}
	}
	return leaders
}
