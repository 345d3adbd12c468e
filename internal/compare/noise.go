package compare

import (
	"math"

	"github.com/aclements/go-moremath/stats"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// Alpha is the significance level of the test for a difference.
const Alpha = 0.05

// Tie reports whether two figures of one cohort are within their metric's tie margin.
func Tie(a, b Entry) bool {
	return within(schema.Define(a.Metric.Name).Display().TieMargin, a.Metric.Value, b.Metric.Value)
}

func within(margin, x, y float64) bool {
	// The last factor keeps a gap of exactly the margin a tie despite rounding.
	return math.Abs(x-y) <= margin*max(math.Abs(x), math.Abs(y))*(1+1e-9)
}

// withinNoise reports a gap that is too noisy to tell: the middle ranges of the repeats overlap
// or, for two single runs with a known noise, Welch's t-test finds no difference at 95%.
func (v *Value) withinNoise(other *Value) bool {
	if v.Repeats > 1 || other.Repeats > 1 {
		low, high := v.Interval()
		otherLow, otherHigh := other.Interval()
		return low <= otherHigh && otherLow <= high
	}
	if !v.noiseKnown() || !other.noiseKnown() {
		return false
	}
	result, err := stats.TwoSampleWelchTTest(NoiseOf(v.Entry), NoiseOf(other.Entry), stats.LocationDiffers)
	return err == nil && result.P >= Alpha
}

func (v *Value) noiseKnown() bool { return v.Repeats > 1 || NoiseOf(v.Entry).n > 1 }

// Interval returns the middle of the repeats, or two standard errors around a single run.
func (v *Value) Interval() (low, high float64) {
	if noise := NoiseOf(v.Entry); v.Repeats == 1 && noise.n > 1 {
		margin := stats.StdNormal.InvCDF(1-Alpha/2) * math.Sqrt(noise.variance/noise.n)
		return v.low - margin, v.high + margin
	}
	return v.low, v.high
}

// Noise summarises repeats of one workload.
type Noise struct{ n, mean, variance float64 }

// Weight returns the number of repeats.
func (s Noise) Weight() float64 { return s.n }

// Mean returns the centre of the repeats.
func (s Noise) Mean() float64 { return s.mean }

// Variance returns the sample variance of the repeats.
func (s Noise) Variance() float64 { return s.variance }

// BetweenRuns summarises the figures of the runs behind a ranked value.
func (v *Value) BetweenRuns() Noise {
	return noiseAmong(lo.Map(v.entries(), func(e Entry, _ int) float64 { return e.Metric.Value }))
}

func noiseAmong(values []float64) Noise {
	return Noise{float64(len(values)), stats.Mean(values), stats.Variance(values)}
}

// NoiseOf takes a figure's samples where there are some, else its deviation and count. Without
// either, it has a weight of 1. The test is about the centre, so it says nothing of a tail such as p99.
func NoiseOf(e Entry) Noise {
	m, unknown := e.Metric, Noise{n: 1, mean: e.Metric.Value}
	if m.Stat != schema.StatMean && m.Stat != schema.StatMedian {
		return unknown
	}
	// Of the figures that describe the same samples, the first has their spread.
	for i := range e.Run.Metrics {
		if o := &e.Run.Metrics[i]; o.SameSamples(m) {
			m = o
			break
		}
	}
	switch stdev, ok := m.Figure(schema.StatStdev); {
	case m.Repeats && len(m.Samples) > 1:
		return noiseAmong(m.Samples)
	case m.Repeats && ok && m.N > 1:
		return Noise{float64(m.N), e.Metric.Value, stdev * stdev}
	}
	return unknown
}

// Repeats disagree if the best is this many times the worst, and as many of their
// own deviations away.
const disagreeRatio, disagreeSigmas = 1.2, 4

// Disagreement returns the best and the worst of a result's repeats, if their
// headlines lie far further apart than noise explains. Among many repeats, the outer
// twentieth at each end is left aside.
func (r *Result) Disagreement() (best, worst Entry, ok bool) {
	if !r.Ranked() || r.Headline.Repeats < 2 {
		return Entry{}, Entry{}, false
	}
	entries := r.Headline.entries()
	sortBestFirst(entries)
	n := len(entries)
	best, worst = entries[n/20], entries[n-1-n/20]
	gap, noise := math.Abs(best.Metric.Value-worst.Metric.Value), math.Sqrt(max(NoiseOf(best).variance, NoiseOf(worst).variance))
	return best, worst, Gain(best.Metric, worst.Metric) >= disagreeRatio && gap >= disagreeSigmas*noise
}
