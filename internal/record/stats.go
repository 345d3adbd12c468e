package record

import (
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// describe returns the median of at least one sample, and their spread. It sorts
// them. Percentiles interpolate linearly, and the deviation divides by n-1.
func describe(samples []float64) (median float64, spread []schema.Figure) {
	slices.Sort(samples)
	n := len(samples)
	percentile := func(p float64) float64 {
		whole, part := math.Modf(p * float64(n-1))
		i := int(whole)
		return samples[i] + part*(samples[min(i+1, n-1)]-samples[i])
	}
	if n == 1 {
		return samples[0], nil
	}
	// Rounding could otherwise put the mean of equal samples outside their range.
	average, squares := min(max(lo.Mean(samples), samples[0]), samples[n-1]), 0.0
	for _, v := range samples {
		squares += float64((v - average) * (v - average))
	}
	return percentile(0.5), []schema.Figure{
		{Stat: schema.StatMin, Value: samples[0]},
		{Stat: schema.StatMean, Value: average},
		{Stat: "p95", Value: percentile(0.95)},
		{Stat: "p99", Value: percentile(0.99)},
		{Stat: schema.StatMax, Value: samples[n-1]},
		{Stat: schema.StatStdev, Value: math.Sqrt(squares / float64(n-1))},
	}
}
