package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

const (
	// changeMargin is the least change of level, as a share, among three runs or more.
	changeMargin = 0.05
	// changeWindow is how many runs on either side give the levels around a change.
	changeWindow = 9
	// changeSigmas is how many standard errors the levels must lie apart. It is high
	// because a long series offers many places for a false alarm.
	changeSigmas = 5
)

// splitHistory moves the runs before the last lasting change to Earlier.
func (r *Result) splitHistory() {
	if len(r.Runs) < 2 || !r.Ranked() || r.Runs[0].Day() == lo.LastOrEmpty(r.Runs).Day() {
		return
	}
	if slices.ContainsFunc(r.Runs, func(run *schema.Run) bool { return ownerOf(run) != ownerOf(r.Runs[0]) }) {
		return // Another owner's machine is no later state of this one.
	}
	series := slices.DeleteFunc(r.Headline.entries(), func(e Entry) bool { return e.Run.Day() == "" || e.Metric.Value <= 0 })
	if len(series) == 2 && len(r.Runs) > 2 {
		return // Two dated runs do not speak for the others.
	}
	if since := lastChange(series, 2); since != nil {
		first := slices.IndexFunc(r.Runs, func(run *schema.Run) bool { return run.Day() >= since.Day() })
		r.Earlier, r.Runs = r.Runs[:first:first], r.Runs[first:]
		r.summarise()
	}
}

// Baseline pools the earlier runs of one test since its last change of level. A gain that
// was merged is thus defended, and a loss that was accepted is not reported again.
func Baseline(runs []*schema.Run) *Result {
	runs = slices.Clone(runs)
	version := func(r *schema.Run) string { return r.EngineVersion.Value }
	slices.SortStableFunc(runs, func(a, b *schema.Run) int {
		return cmp.Or(strings.Compare(a.Date.Value, b.Date.Value), names.Compare(version(a), version(b)))
	})
	all := Pool(runs)
	if !all.Ranked() {
		return all
	}
	series := slices.DeleteFunc(all.Headline.entries(), func(e Entry) bool { return e.Metric.Value <= 0 })
	if since := lastChange(series, 1); since != nil {
		return Pool(runs[slices.Index(runs, since):])
	}
	return all
}

// lastChange returns the run that starts the last of the levelChanges, or nil. Of two runs, a significant gap
// counts as one. A change can start only with another version, or on another day.
func lastChange(series []Entry, least int) *schema.Run {
	boundary := func(i int) bool {
		a, b := series[i-1].Run, series[i].Run
		return a.EngineVersion.Value != b.EngineVersion.Value || a.Day() != b.Day() && !oneSitting(a, b)
	}
	if len(series) == 2 && boundary(1) && slices.Contains([]Outcome{Better, Worse}, Judge(series[1], series[0]).Outcome) {
		return series[1].Run
	}
	if i, ok := lo.Last(levelChanges(series, boundary, least)); ok {
		return series[i].Run
	}
	return nil
}

// levelChanges returns the indexes at which a series of positive figures moves to
// a new level, and stays there for at least `least` runs. A change can start only
// where boundary is true. The noise is estimated from the steps between neighbours,
// which neither a change of level nor an outlier inflates.
func levelChanges(series []Entry, boundary func(i int) bool, least int) (changes []int) {
	if len(series) < 3 {
		return nil
	}
	logs := lo.Map(series, func(e Entry, _ int) float64 { return math.Log(e.Metric.Value) })
	steps := make([]float64, len(logs)-1)
	for i := range steps {
		steps[i] = math.Abs(logs[i+1] - logs[i])
	}
	// The median step of normal noise is 0.954 deviations, and a median's standard
	// error is 1.25 times a mean's.
	step, _ := middles(steps)
	sigma := 1.25 * step / 0.954
	start := 0
	for i := 1; i <= len(logs)-least; i++ {
		if !boundary(i) {
			continue
		}
		before, after := logs[max(start, i-changeWindow):i], logs[i:min(len(logs), i+changeWindow)]
		beforeLow, beforeHigh := middles(before)
		afterLow, afterHigh := middles(after)
		gap := max(afterLow-beforeHigh, beforeLow-afterHigh)
		noise := sigma * math.Sqrt(1/float64(len(before))+1/float64(len(after)))
		moved := func(x float64) bool { return math.Abs(x-afterLow) < math.Abs(x-beforeLow) }
		if gap >= max(math.Log1p(changeMargin), changeSigmas*noise) && lo.EveryBy(after[:min(2, len(after))], moved) {
			changes, start = append(changes, i), i
		}
	}
	return changes
}

// middles returns the two middle values, which are one for an odd count.
func middles(values []float64) (low, high float64) {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
}
