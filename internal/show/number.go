// Package show formats figures, names and runs for people, in the same way on the
// site and in the terminal. It returns plain text, which callers still escape.
package show

import (
	"math"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Number writes three significant digits, and from 1,000 up every whole digit.
func Number(v float64) string {
	size := math.Abs(v)
	switch {
	case size == 0:
		return "0"
	case size >= 1e15 || size < 1e-6 || math.IsNaN(v):
		return strconv.FormatFloat(v, 'g', 3, 64)
	case size >= 99.95:
		return plain.Int(int64(math.Round(v)))
	}
	decimals := 1
	for limit := 9.995; size < limit; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(v, 'f', decimals, 64)
}

// Scale returns what a metric's values are multiplied by to be in its Unit.
func Scale(metric string) float64 { return schema.Define(metric).Display().Scale }

// Unit returns the unit that a metric is shown in.
func Unit(metric string) string { return schema.Define(metric).Display().Unit }

// Value writes a value of a metric without its unit.
func Value(metric string, v float64) string {
	display := schema.Define(metric).Display()
	v *= display.Scale
	switch small := math.Abs(v) < 100; {
	case small && display.Decimals > 0:
		return strconv.FormatFloat(v, 'f', display.Decimals, 64)
	case small && display.Counted && v == math.Trunc(v):
		return plain.Int(int(v))
	}
	return Number(v)
}

// Amount writes a figure with its unit, such as "42.0 tok/s" or "93.1%".
func Amount(m *schema.Metric) string {
	unit := Unit(m.Name)
	if unit != "%" && unit != "×" && unit != "" {
		unit = " " + unit
	}
	return Value(m.Name, m.Value) + unit
}

// Heading names a metric with its unit, such as "Decode, tok/s".
func Heading(metric string) string { return Join(", ", schema.Define(metric).Label, Unit(metric)) }

// Noun names a metric inside a sentence, such as "decode" or "KV capacity".
func Noun(metric string) string {
	label := schema.Define(metric).Label
	if len(label) < 2 || label[1] < 'a' {
		return label
	}
	return strings.ToLower(label[:1]) + label[1:]
}

// Basis says how a figure was arrived at, such as "median, server clock".
func Basis(m *schema.Metric) string {
	var stat, clock string
	timed := schema.Define(m.Name).Timed
	switch {
	case m.Stat != schema.StatSingle && m.Stat != schema.StatUnknown:
		stat = m.Stat
	case m.Stat == schema.StatUnknown && timed:
		stat = "statistic unknown"
	}
	switch {
	case timed && (m.Clock == schema.ClockUnknown || m.Clock == ""):
		clock = "clock unknown"
	case timed:
		clock = string(m.Clock) + " clock"
	}
	return Join(", ", m.Suite, stat, clock)
}

// Ratio writes a ratio such as "2.80×" or "0.28×".
func Ratio(gain float64) string {
	if gain >= 0.095 && gain < 9.995 {
		return strconv.FormatFloat(gain, 'f', 2, 64) + "×"
	}
	if gain < 1 {
		return strconv.FormatFloat(gain, 'g', 2, 64) + "×"
	}
	return Number(gain) + "×"
}

// Signed writes a change with its sign and one decimal, such as "+17.6".
func Signed(change float64) string {
	text := strconv.FormatFloat(math.Abs(change), 'f', 1, 64)
	switch {
	case text == "0.0":
		return "±0.0"
	case change < 0:
		return "−" + text
	}
	return "+" + text
}

// Change says how a figure differs from a reference: in points for a
// percentage, else in per cent of the reference.
func Change(m, reference *schema.Metric) string {
	switch {
	case Unit(m.Name) == "%":
		return Signed(m.Value-reference.Value) + " points"
	case reference.Value == 0:
		return Signed(m.Value*Scale(m.Name)) + " " + Unit(m.Name)
	}
	return Signed((m.Value/reference.Value-1)*100) + "%"
}

// Gain says how many times better a pair's B is, or gives its Change where that means nothing.
func Gain(p compare.Pair) string {
	if p.Gain == 0 || Unit(p.B.Metric.Name) == "%" {
		return Change(p.B.Metric, p.A.Metric)
	}
	return Ratio(p.Gain)
}

// Round keeps a number of significant digits.
func Round(v float64, digits int) float64 {
	short, err := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	if err != nil {
		return v
	}
	return short
}
