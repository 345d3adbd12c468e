package gate

import (
	"math"

	"github.com/aclements/go-moremath/stats"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// Two or three runs say so little about their noise that the t-test alone would excuse
// a loss of a third. Below fewDegrees degrees of freedom, a second test counts each missing
// one as a deviation of assumedNoise, which is the default allowance.
const (
	fewDegrees   = 4
	assumedNoise = compare.RegressionMargin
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
		gain := (c.Now.Metric.Value - before) * float64(schema.Define(c.Before.Metric.Name).Better)
		confirmed := p*float64(tests) < compare.Alpha
		c.Gain = compare.Gain(c.Now.Metric, c.Before.Metric)
		switch {
		// The last factor keeps a gap of exactly the allowance within it despite rounding.
		case math.Abs(gain) <= c.Allowance.Percent/100*math.Abs(before)*(1+1e-9), gain > 0 && !confirmed:
			c.Outcome = Allowed
		case gain > 0:
			c.Outcome = compare.Better
		case confirmed:
			c.Outcome = compare.Worse
		default:
			c.Outcome = compare.Noisy
		}
	}
}

// chanceOfGap is the one-sided p-value of Student's t-test, and 0 where no noise is known.
// The variance is pooled: it is the same if nothing changed, and so one side may be a single run.
func chanceOfGap(now, before *compare.Value) (p float64, known bool) {
	a, b := now.BetweenRuns(), before.BetweenRuns()
	if a.Weight() == 1 && b.Weight() == 1 {
		// Samples within a run miss what varies from run to run, so they serve only without repeats.
		a, b = compare.NoiseOf(now.Entry), compare.NoiseOf(before.Entry)
	}
	m, n := a.Weight(), b.Weight()
	degrees, squares := m+n-2, (m-1)*a.Variance()+(n-1)*b.Variance()
	if degrees == 0 {
		return 0, false
	}
	// The gap counts in the direction of the figures that are shown, which are medians.
	gap := (a.Mean() - b.Mean()) * math.Copysign(1, now.Metric.Value-before.Metric.Value)
	tail := func(squares, degrees float64) float64 {
		if squares == 0 {
			return 0
		}
		return stats.TDist{V: degrees}.CDF(-gap / math.Sqrt(squares/degrees*(1/m+1/n)))
	}
	p = tail(squares, degrees)
	if degrees < fewDegrees {
		deviation := assumedNoise * b.Mean()
		p = min(p, tail(squares+(fewDegrees-degrees)*deviation*deviation, fewDegrees))
	}
	return p, true
}
