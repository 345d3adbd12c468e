package compare

import (
	"math"

	"github.com/aclements/go-moremath/stats"
	"github.com/samber/lo"
)

// Two or three runs say so little about their noise that the t-test alone would excuse
// a loss of a third. Below fewDegrees degrees of freedom, a second test counts each missing
// one as a deviation of assumedNoise, which is the default allowance.
const (
	fewDegrees   = 4
	assumedNoise = regressionMargin
)

// judge gives each check with two figures its verdict. The significance level is shared among
// all figures whose noise is known (Bonferroni), so that it holds for the whole report.
func (g *Gate) judge() {
	chance := map[*Check]float64{}
	tests := 0
	for i := range g.Checks {
		if c := &g.Checks[i]; c.Outcome == "" {
			p, known := chanceOfGap(c.Now, c.Before)
			if chance[c], c.SpreadUnknown = p, !known; known {
				tests++
			}
		}
	}
	g.Compared = len(chance)
	for c, p := range chance {
		before := c.Before.Metric.Value
		gain := (c.Now.Metric.Value - before) * float64(betterOf(c.Before.Entry))
		confirmed := p*float64(tests) < alpha
		c.Gain = Gain(c.Now.Metric, c.Before.Metric)
		switch {
		// The last factor keeps a gap of exactly the allowance within it despite rounding.
		case math.Abs(gain) <= c.Allowance.Percent/100*math.Abs(before)*(1+1e-9), gain > 0 && !confirmed:
			c.Outcome = Allowed
		case gain > 0:
			c.Outcome = Better
		case confirmed:
			c.Outcome = Worse
		default:
			c.Outcome = Noisy
		}
	}
}

// chanceOfGap is the one-sided p-value of Student's t-test, and 0 where no noise is known.
// The variance is pooled: it is the same if nothing changed, and so one side may be a single run.
func chanceOfGap(now, before *Value) (p float64, known bool) {
	a, b := now.betweenRuns(), before.betweenRuns()
	if a.n == 1 && b.n == 1 {
		// Samples within a run miss what varies from run to run, so they serve only without repeats.
		a, b = NoiseOf(now.Entry), NoiseOf(before.Entry)
	}
	degrees, squares := a.n+b.n-2, (a.n-1)*a.variance+(b.n-1)*b.variance
	if degrees == 0 {
		return 0, false
	}
	// The gap counts in the direction of the figures that are shown, which are medians.
	gap := (a.mean - b.mean) * math.Copysign(1, now.Metric.Value-before.Metric.Value)
	tail := func(squares, degrees float64) float64 {
		if squares == 0 {
			return 0
		}
		return stats.TDist{V: degrees}.CDF(-gap / math.Sqrt(squares/degrees*(1/a.n+1/b.n)))
	}
	p = tail(squares, degrees)
	if degrees < fewDegrees {
		deviation := assumedNoise * b.mean
		p = min(p, tail(squares+(fewDegrees-degrees)*deviation*deviation, fewDegrees))
	}
	return p, true
}

// betweenRuns summarises the figures of the runs behind a ranked value.
func (v *Value) betweenRuns() Noise {
	return noiseAmong(lo.Map(v.entries(), func(e Entry, _ int) float64 { return e.Metric.Value }))
}
