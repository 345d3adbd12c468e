package grid

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{
		"58.53 ± 6.88", "1.234,5 ms", "1 234", "1e999", "#DIV/0!", "−.5%", "292.22", "0.1234567890123", "9007199254740993",
	} {
		f.Add(seed, 1234.567)
	}
	f.Fuzz(func(t *testing.T, cell string, v float64) {
		if n, err := Parse(cell); err == nil && (math.IsNaN(n.Value) || math.IsInf(n.Value, 0) || math.IsInf(n.Spread, 0)) {
			t.Fatalf("%q gives %+v", cell, n)
		}
		if want, err := strconv.ParseFloat(cell, 64); err == nil && strings.Trim(cell, "0123456789.") == "" {
			if n, err := Parse(cell); err == nil && n.Value != want {
				t.Fatalf("%s gives %v", cell, n.Value)
			}
		}
		printed := strconv.FormatFloat(v, 'g', -1, 64)
		if n, err := Parse(printed); math.Abs(v) <= math.MaxFloat64 && (err != nil || n.Value != v) {
			t.Fatalf("%s gives %v, %v", printed, n.Value, err)
		}
	})
}
