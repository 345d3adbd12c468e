package format

import (
	"math"
	"slices"

	"github.com/benchbook/benchbook/schema"
)

// Statistic computes a median, mean, minimum, maximum, total or sample
// deviation. It returns NaN for no samples, and for any other statistic.
func Statistic(samples []float64, stat string) float64 {
	n := len(samples)
	if n == 0 {
		return math.NaN()
	}
	sum := 0.0
	for _, v := range samples {
		sum += v
	}
	switch stat {
	case schema.StatTotal:
		return sum
	case schema.StatMean:
		return sum / float64(n)
	case schema.StatMin:
		return slices.Min(samples)
	case schema.StatMax:
		return slices.Max(samples)
	case schema.StatMedian:
		sorted := slices.Sorted(slices.Values(samples))
		return (sorted[(n-1)/2] + sorted[n/2]) / 2
	case schema.StatStdev:
		squares := 0.0
		for _, v := range samples {
			off := v - sum/float64(n)
			squares += off * off
		}
		return math.Sqrt(squares / float64(n-1))
	}
	return math.NaN()
}
