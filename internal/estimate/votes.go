package estimate

import (
	"math"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// These were chosen by the trials in docs/estimate.md, on the tables of many machines.
const (
	// nearest keeps a vote from a twin from having all the weight.
	nearest = 0.02
	// Two rows or columns of equal speed are still this far apart.
	rowDistance, columnDistance = 0.5, 0.1
	// unsteadiness is how much more a varying ratio of two columns counts than a large one.
	unsteadiness = 2
	// doubtPerDistance adds doubt for votes that come from afar.
	doubtPerDistance = 0.05
	// slopePrior pulls a fitted slope towards proportion, where the cells are few or alike.
	slopePrior = 0.2
)

// A vote is the logarithm of a figure, as up to three measured cells imply it.
type vote struct {
	log float64
	// distance grows as those cells are less like the one that is wanted.
	distance float64
	from     [3]*cell
}

func (v vote) weight() float64 { return 1 / ((nearest + v.distance) * (nearest + v.distance)) }

// tally returns the weighted mean of some votes, and a measure of how far off it may be.
func tally(votes []vote, method Method) (centre, doubt float64) {
	total := 0.0
	for _, v := range votes {
		total, centre = total+v.weight(), centre+v.weight()*v.log
	}
	centre /= total
	for _, v := range votes {
		doubt += v.weight() * (math.Abs(v.log-centre) + doubtPerDistance*v.distance)
	}
	return centre, limits[method].doubt + doubt/total
}

// votes returns what a method says about a cell. It uses neither that cell nor the one to
// do without, and no model of another kind: sparse, dense and unknown stay apart.
// It may use the memory of scratch.
func (g *grid) votes(method Method, at, without *cell, scratch *ballot) []vote {
	own, kind := g.at[at.place], compare.KeyFor(at.sizes.Kind)
	helps := func(c voter) bool { return c.cell != without && c.cell != own && c.kind == kind }
	if method == Ratios {
		return g.byRatios(at, helps, scratch)
	}
	// Under load, speed follows batching and queues more than the weights.
	if g.workload().LoadTest() {
		return nil
	}
	metric := g.cells[0].Metric.Name
	switch {
	case method == Size && metric == schema.DecodeTPS:
		return byScaling(at, g.columns[at.column], helps, func(s schema.Sizes) float64 { return 1 / s.BytesPerToken })
	case method == Size && metric == schema.PrefillTPS:
		return byScaling(at, g.columns[at.column], helps, func(s schema.Sizes) float64 { return 1 / s.ActiveParameters })
	case method == Bandwidth && metric == schema.DecodeTPS:
		// Several cards reach another share of their bandwidth than one does.
		alike := func(c voter) bool { return helps(c) && c.column != at.column && c.sizes.Cards == at.sizes.Cards }
		limit := func(s schema.Sizes) float64 { return s.GBPerS / s.BytesPerToken }
		if votes := byScaling(at, g.rows[at.row], alike, limit); len(votes) > 0 {
			return votes
		}
		return byScaling(at, g.cells, alike, limit)
	}
	return nil
}

// byRatios has a vote for each rectangle whose other three corners are measured. A vote is
// near where the two columns run alike and at a steady ratio, and the two rows run alike.
func (g *grid) byRatios(at *cell, helps func(voter) bool, scratch *ballot) []vote {
	votes, owns := scratch.votes[:0], append(scratch.byRow[:0], make([]*voter, len(g.rows))...)
	column := voters(g.columns[at.column])
	for i, c := range column {
		if helps(c) {
			owns[c.rowIndex] = &column[i]
		}
	}
	for _, peer := range voters(g.rows[at.row]) {
		if !helps(peer) {
			continue
		}
		first, gaps, least, most := len(votes), 0.0, math.Inf(1), math.Inf(-1)
		for _, corner := range voters(g.columns[peer.column]) {
			if own := owns[corner.rowIndex]; own != nil && helps(corner) {
				gap := own.log - corner.log
				gaps, least, most = gaps+math.Abs(gap), min(least, gap), max(most, gap)
				votes = append(votes, vote{peer.log + gap, rowDistance + math.Abs(peer.log-corner.log), [3]*cell{peer.cell, own.cell, corner.cell}})
			}
		}
		for i := first; i < len(votes); i++ {
			votes[i].distance *= columnDistance + gaps/float64(len(votes)-first) + unsteadiness*(most-least)
		}
	}
	*scratch = ballot{votes, owns}
	return votes
}

// byScaling has a vote for each cell, scaled by a pace to which speed is in theory proportional.
// Fixed costs flatten that line, so its slope is fitted to the cells.
func byScaling(at *cell, cells []voter, helps func(voter) bool, pace func(schema.Sizes) float64) (votes []vote) {
	// An unknown size makes a pace zero, infinite or NaN.
	known := func(c *cell) bool { return pace(c.sizes) > 0 && !math.IsInf(pace(c.sizes), 0) }
	if !known(at) {
		return nil
	}
	var gaps []float64
	var meanGap, meanLog float64
	for _, c := range voters(cells) {
		if known(c.cell) && helps(c) {
			gap := math.Log(pace(at.sizes) / pace(c.sizes))
			votes, gaps = append(votes, vote{c.log, math.Abs(gap), [3]*cell{c.cell}}), append(gaps, gap)
			meanGap, meanLog = meanGap+gap, meanLog+c.log
		}
	}
	meanGap, meanLog = meanGap/float64(len(votes)), meanLog/float64(len(votes))
	covariance, variance := slopePrior, slopePrior
	for i, gap := range gaps {
		covariance -= (gap - meanGap) * (votes[i].log - meanLog)
		variance += (gap - meanGap) * (gap - meanGap)
	}
	for i, gap := range gaps {
		votes[i].log += gap * min(max(covariance/variance, 0), 1)
	}
	return votes
}

// mostVoters bounds the cells of a row or column that an estimate looks at, as every run's page makes one.
const mostVoters = 1000

func voters(cells []voter) []voter { return cells[:min(len(cells), mostVoters)] }
