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

// An entrant is a rival's contests, with its cell in each.
type entrant struct {
	contests contests
	cells    []*Cell
}

// unbeaten returns the rivals that lose to none, and first the one that beats most.
func (all contests) unbeaten() (list []record) {
	entrants := map[*Rival]entrant{}
	for _, c := range all {
		for _, cell := range c {
			e := entrants[cell.rival]
			entrants[cell.rival] = entrant{append(e.contests, c), append(e.cells, cell)}
		}
	}
	for _, e := range entrants {
		if r, ok := e.record(); ok {
			list = append(list, r)
		}
	}
	slices.SortFunc(list, func(a, b record) int {
		return cmp.Or(b.wins-a.wins, b.bestIn-a.bestIn, cmp.Compare(b.lead, a.lead), a.rival.index-b.rival.index)
	})
	return list
}

// record returns false for a rival that loses to any. Setting each against all others would take
// quadratic time, so it first tries the likeliest winner, and searches a single contest, which is in order.
func (e entrant) record() (record, bool) {
	first, own, beats := e.contests[0], e.cells[0], e.contests.beats
	var theirs []float64
	for i, c := range e.contests {
		if other := c.cellOf(first[0].rival); other != nil {
			theirs = append(theirs, cellGain(other, e.cells[i]))
		}
	}
	if slices.Sort(theirs); beats(medianGain(theirs)) {
		return record{}, false
	}

	r := record{rival: own.rival, lead: math.Inf(1), bestIn: lo.CountBy(e.cells, func(c *Cell) bool { return c.Star })}
	if len(e.contests) == 1 {
		next := sort.Search(len(first), func(i int) bool { return beats(1 / cellGain(first[i], own)) })
		if r.wins = len(first) - next; r.wins > 0 {
			r.lead = 1 / cellGain(first[next], own)
		}
		return r, true
	}
	for _, gains := range e.contests.gainsOver(own.rival) {
		switch gain := medianGain(gains); {
		case beats(gain):
			return record{}, false
		case beats(1 / gain):
			r.wins, r.lead = r.wins+1, min(r.lead, 1/gain)
		}
	}
	return r, true
}

// leadersAmong returns the first of the unbeaten, and those that tie with it directly.
func (all contests) leadersAmong(unbeaten []record) (leaders []*Rival) {
	if len(unbeaten) == 0 {
		return nil
	}
	met := all.gainsOver(unbeaten[0].rival)
	for i, r := range unbeaten {
		if i == 0 || met[r.rival] != nil {
			leaders = append(leaders, r.rival)
		}
	}
	return leaders
}
