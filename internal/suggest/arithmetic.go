package suggest

import (
	"cmp"
	"math"
	"slices"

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

// operands are the columns of a sheet that formulas are made of: the first few of each kind.
type operands struct {
	counts, times map[string][]*column
	// namesLoad says that the sheet's titles, rows or path show several requests at once.
	namesLoad bool
}

func (s *sheet) operands() operands {
	const few = 4
	o := operands{map[string][]*column{}, map[string][]*column{}, s.namesLoad()}
	for _, c := range s.columns {
		if kind := c.timeKind(); kind != "" && len(o.times[kind]) < few {
			o.times[kind] = append(o.times[kind], c)
		} else if kind := c.name.Count; len(o.counts[kind]) < few && (c.numeric() || kind == names.LoadCount) {
			o.counts[kind] = append(o.counts[kind], c)
		}
	}
	return o
}

// loaded reports whether a speed was measured with several requests at once, so that it may be their sum.
func (o operands) loaded(speed *column) bool {
	for _, load := range o.counts[names.LoadCount] {
		for row, cell := range load.cells {
			if speed.at(row) > 0 && cell != "" && load.at(row) != 1 {
				return true
			}
		}
	}
	return o.namesLoad
}

func (o operands) latencies() []*column {
	return slices.Concat(o.times[schema.E2E], o.times[names.WholeTime])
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
func (o operands) prove(speed *column) string {
	for _, in := range o.counts[names.InputCount] {
		if !o.loaded(speed) && over(speed, in.at, slices.Concat(o.times[schema.PrefillTime], o.times[schema.TTFT]), noWait) {
			return schema.PrefillTPS
		}
	}
	for _, out := range o.counts[names.OutputCount] {
		if !out.name.Total && o.decodes(speed, out) {
			return schema.DecodeTPS
		}
		if metric := o.overWholeTime(speed, out); metric != "" {
			return metric
		}
	}
	return ""
}

// decodes reports whether a speed is one request's output, with or without its first token, over the time after that token.
func (o operands) decodes(speed, out *column) bool {
	for _, tokens := range []term{out.at, func(row int) float64 { return out.at(row) - 1 }} {
		if over(speed, tokens, o.times[schema.DecodeTime], noWait) {
			return true
		}
		for _, first := range o.times[schema.TTFT] {
			for _, unit := range first.units() {
				// In a unit that makes the wait vanish, any rate over the whole time would pass.
				telling := len(first.units()) == 1 || !over(speed, out.at, o.latencies(), noWait)
				if telling && over(speed, tokens, o.latencies(), func(row int) float64 { return first.at(row) / names.PerSecond[unit] }) {
					first.provenUnit = unit
					return true
				}
			}
		}
	}
	return false
}

// overWholeTime tries the formulas that divide by the time of a whole request or test.
func (o operands) overWholeTime(speed, out *column) string {
	requests := slices.Concat(o.counts[names.RequestCount], o.counts[names.LoadCount])
	many := o.loaded(speed) || o.counts[names.RequestCount] != nil
	switch {
	case out.name.Base == "total_tokens" && o.counts[names.InputCount] != nil: // That may count the prompts too.
	case !over(speed, out.at, o.latencies(), noWait):
		for _, n := range requests {
			if !out.name.Total && over(speed, func(row int) float64 { return n.at(row) * out.at(row) }, o.latencies(), noWait) {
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
