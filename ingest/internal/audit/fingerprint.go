package audit

import (
	"bytes"
	"hash/maphash"
	"math"
	"slices"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// Evidence is counted in significant digits that match. A match of
// conclusiveDigits does not happen by chance. One of supportingDigits, over two
// figures or more, counts only with something else that the runs share.
//
// That holds among unrelated runs. A steady machine repeats a figure's leading digits
// every night, so runs of another machine, day or build must match in rowNoise of the
// other digits, and whole files in fileNoise.
const (
	conclusiveDigits = 10
	supportingDigits = 5
	rowNoise         = 8
	fileNoise        = 6
)

// addEvidence adds a statistic of so many digits to the evidence. A steady machine repeats three digits
// of a figure, and one of a deviation. That belongs to its mean, and is no figure of its own.
func addEvidence(evidence *format.Fingerprint, stat string, digits int) {
	evidence.Digits += digits
	if stat == schema.StatStdev {
		evidence.Noise += digits - 1
	} else {
		evidence.Noise += max(0, digits-3)
		evidence.Figures++
	}
}

// seed varies between processes. Hashes are only compared, so output does not.
var seed = maphash.MakeSeed()

func hash[T comparable](v T) uint64 { return maphash.Comparable(seed, v) }

// fingerprint hashes a run's times and rates, whatever their order or labels.
func fingerprint(r *schema.Run) (sum format.Fingerprint) {
	seen := make([]float64, 0, 8)
	for i := range r.Metrics {
		m := &r.Metrics[i]
		if !schema.Define(m.Name).Timed {
			continue
		}
		name := hash(m.Name)
		add := func(stat string, v float64) {
			sum.Hash += hash([3]uint64{name, hash(stat), math.Float64bits(v)})
			if sum.Noise < rowNoise && len(seen) < 32 && (!m.Derived || stat == "") && v != 0 && !slices.Contains(seen, v) {
				seen = append(seen, v)
				addEvidence(&sum, stat, digits(v))
			}
		}
		add(m.Stat, m.Value)
		for _, f := range m.Spread {
			add(f.Stat, f.Value)
		}
		for _, v := range m.Samples {
			add("", v)
		}
	}
	return sum
}

// digits counts a figure's significant digits, up to the 12 that float
// arithmetic leaves alone.
func digits(v float64) int {
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], math.Abs(v), 'e', 11, 64)
	return len(bytes.TrimRight(text[:len("d.ddddddddddd")], "0")) - len(".")
}

// alike compares the whole-run times and rates that two runs both have, each to
// its rounding. It returns the evidence and the count of values that match, or
// none if one differs.
func alike(a, b *schema.Run) (matched format.Fingerprint, values int) {
	seen := make([]float64, 0, 16)
	same := func(stat string, x, y float64, derived bool) bool {
		if math.Abs(x-y) > 0.05*math.Abs(x)+0.5 || math.Abs(x-y) > max(format.Rounding(x), format.Rounding(y))*(1+1e-6) {
			return derived && math.Abs(x-y) <= 0.01*math.Abs(x)
		}
		if x != 0 && y != 0 && !slices.Contains(seen, x) && (!derived || min(digits(x), digits(y)) < conclusiveDigits) {
			seen = append(seen, x)
			addEvidence(&matched, stat, min(digits(x), digits(y)))
		}
		return true
	}
	for i := range a.Metrics {
		m := &a.Metrics[i]
		if m.Case != "" || !schema.Define(m.Name).Timed {
			continue
		}
		other := figure(b, m.Name, "", m.Stat)
		if other == nil {
			continue
		}
		derived := m.Derived || other.Derived
		if !same(m.Stat, m.Value, other.Value, derived) {
			return format.Fingerprint{}, 0
		}
		for _, f := range m.Spread {
			if v, ok := other.Figure(f.Stat); ok && !same(f.Stat, f.Value, v, derived) {
				return format.Fingerprint{}, 0
			}
		}
	}
	return matched, len(seen)
}
