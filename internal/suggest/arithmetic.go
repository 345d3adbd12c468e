package suggest

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A formula proves a column's meaning if it gives the column within tolerance in this share of the rows.
const tolerance, provenShare = 1.02, 0.9

// A term gives a number for each row.
type term func(row int) float64

func (c *column) at(row int) float64 { return c.numbers[row] }

// holds reports whether a formula gives a column's figures. Rows that lack an operand do not count, if they are few.
func holds(c *column, formula term) bool {
	rows, lacking, hits := 0, 0, 0
	for row, x := range c.numbers {
		switch y := formula(row); {
		case !(x > 0):
		case math.IsNaN(y):
			lacking++
		case math.Abs(math.Log(y/x)) <= math.Log(tolerance):
			hits, rows = hits+1, rows+1
		default:
			rows++
		}
	}
	return hits > lacking && float64(hits) >= provenShare*float64(rows)
}

// fewOperands bounds the columns of one kind that formulas are tried with.
const fewOperands = 4

// times returns the first columns that hold one of some kinds of time.
func (s *sheet) times(kinds ...string) []*column {
	return lo.Slice(lo.Filter(s.columns, func(c *column, _ int) bool { return slices.Contains(kinds, c.timeKind()) }), 0, fewOperands)
}

func (s *sheet) latencies() []*column { return s.times(schema.E2E, names.WholeTime) }

// counts returns the first columns that hold a kind of count. A load may be spelled, as c8 is.
func (s *sheet) counts(kind string) []*column {
	isCount := func(c *column, _ int) bool { return c.name.Count == kind && (kind == names.LoadCount || c.numeric()) }
	return lo.Slice(lo.Filter(s.columns, isCount), 0, fewOperands)
}

// loaded reports whether a speed was measured with several requests at once, so that it may be their sum.
func (s *sheet) loaded(speed *column) bool {
	for _, load := range s.counts(names.LoadCount) {
		for row, cell := range load.cells {
			if speed.at(row) > 0 && cell != "" && load.at(row) != 1 {
				return true
			}
		}
	}
	return s.namesLoad()
}

// units returns the units that a time may be in.
func (c *column) units() []string {
	if known := cmp.Or(c.provenUnit, c.unit, c.name.Unit); known != "" {
		return []string{known}
	}
	return []string{"s", "ms", "ns"}
}

// over reports whether a speed is some tokens over one of the times, less a wait. That proves the time's unit too.
func over(speed *column, tokens term, times []*column, wait term) bool {
	for _, t := range times {
		for _, unit := range t.units() {
			if holds(speed, func(row int) float64 { return tokens(row) / (t.at(row)/names.PerSecond[unit] - wait(row)) }) {
				t.provenUnit = unit
				return true
			}
		}
	}
	return false
}

func noWait(int) float64 { return 0 }

// prove returns the metric whose formula gives a speed, or "".
func (s *sheet) prove(speed *column) string {
	for _, in := range s.counts(names.InputCount) {
		if !s.loaded(speed) && over(speed, in.at, s.times(schema.PrefillTime, schema.TTFT), noWait) {
			return schema.PrefillTPS
		}
	}
	for _, out := range s.counts(names.OutputCount) {
		if !out.name.Total && s.decodes(speed, out) {
			return schema.DecodeTPS
		}
		if metric := s.overWholeTime(speed, out); metric != "" {
			return metric
		}
	}
	return ""
}

// decodes reports whether a speed is one request's output, with or without its first token, over the time after that token.
func (s *sheet) decodes(speed, out *column) bool {
	latencies := s.latencies()
	for _, tokens := range []term{out.at, func(row int) float64 { return out.at(row) - 1 }} {
		if over(speed, tokens, s.times(schema.DecodeTime), noWait) {
			return true
		}
		for _, first := range s.times(schema.TTFT) {
			for _, unit := range first.units() {
				// In a unit that makes the wait vanish, any rate over the whole time would pass.
				telling := len(first.units()) == 1 || !over(speed, out.at, latencies, noWait)
				if telling && over(speed, tokens, latencies, func(row int) float64 { return first.at(row) / names.PerSecond[unit] }) {
					first.provenUnit = unit
					return true
				}
			}
		}
	}
	return false
}

// overWholeTime tries the formulas that divide by the time of a whole request or test.
func (s *sheet) overWholeTime(speed, out *column) string {
	requests := slices.Concat(s.counts(names.RequestCount), s.counts(names.LoadCount))
	many := s.loaded(speed) || len(s.counts(names.RequestCount)) > 0
	switch {
	case out.name.Base == "total_tokens" && len(s.counts(names.InputCount)) > 0: // That may count the prompts too.
	case !over(speed, out.at, s.latencies(), noWait):
		for _, n := range requests {
			if !out.name.Total && over(speed, func(row int) float64 { return n.at(row) * out.at(row) }, s.latencies(), noWait) {
				return schema.TotalOutputTPS
			}
		}
	case out.name.Total && many:
		return schema.TotalOutputTPS
	case !many || out.name.Base != "tokens" || speed.name.Base == "request":
		return schema.RequestOutputTPS
	}
	return ""
}
