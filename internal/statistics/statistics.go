// Package statistics computes the statistics of a set of measurements, for readers, the
// audit and the runner alike.
package statistics

import (
	"math"
	"slices"

	"github.com/aclements/go-moremath/stats"

	"github.com/benchbook/benchbook/schema"
)

// Of computes a median, mean, minimum, maximum, total or sample deviation. It
// returns NaN for no samples, and for any other statistic.
func Of(values []float64, stat string) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	switch sample := (stats.Sample{Xs: values}); stat {
	case schema.StatTotal:
		return sample.Sum()
	case schema.StatMean:
		// Rounding could otherwise put the mean of equal samples outside their range.
		low, high := sample.Bounds()
		return min(max(sample.Sum()/sample.Weight(), low), high)
	case schema.StatMin:
		return slices.Min(values)
	case schema.StatMax:
		return slices.Max(values)
	case schema.StatMedian:
		return percentile(slices.Sorted(slices.Values(values)), 0.5)
	case schema.StatStdev:
		if len(values) > 1 {
			return sample.StdDev()
		}
	}
	return math.NaN()
}

// Describe returns the median of at least one sample, and their spread. It sorts them.
func Describe(values []float64) (median float64, spread []schema.Figure) {
	if slices.Sort(values); len(values) == 1 {
		return values[0], nil
	}
	of := func(stat string) schema.Figure { return schema.Figure{Stat: stat, Value: Of(values, stat)} }
	return percentile(values, 0.5), []schema.Figure{
		of(schema.StatMin), of(schema.StatMean),
		{Stat: "p95", Value: percentile(values, 0.95)}, {Stat: "p99", Value: percentile(values, 0.99)},
		of(schema.StatMax), of(schema.StatStdev),
	}
}

// LowMedian returns the middle one of at least one sample, or the lower of the two in the middle.
func LowMedian(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}

// percentile interpolates linearly, as NumPy and so the load testers do. Sample.Quantile uses another definition.
func percentile(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	i := int(whole)
	return sorted[i] + part*(sorted[min(i+1, len(sorted)-1)]-sorted[i])
}
