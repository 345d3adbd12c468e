package compare

import (
	"math"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// Repeats disagree if the best is this many times the worst, and as many of their
// own deviations away.
const (
	disagreeRatio  = 1.2
	disagreeSigmas = 4
)

// Disagreement returns the best and the worst of a result's repeats, if their
// headlines lie far further apart than noise explains. Among many repeats, the outer
// twentieth at each end is left aside.
func (r *Result) Disagreement() (best, worst Entry, ok bool) {
	if r.Headline == nil || !r.Headline.Ranked || r.Headline.Repeats < 2 {
		return Entry{}, Entry{}, false
	}
	k := r.Headline.kind()
	entries := lo.FilterMap(r.Runs, func(run *schema.Run, _ int) (Entry, bool) {
		m := k.of(run)
		return Entry{run, m}, m != nil && Rankable(run, m)
	})
	sortBestFirst(entries)
	n := len(entries)
	best, worst = entries[n/20], entries[n-1-n/20]
	a, _ := NoiseOf(best)
	b, _ := NoiseOf(worst)
	gap := math.Abs(best.Metric.Value - worst.Metric.Value)
	return best, worst, Gain(best.Metric, worst.Metric) >= disagreeRatio && gap >= disagreeSigmas*math.Sqrt(max(a.variance, b.variance))
}
