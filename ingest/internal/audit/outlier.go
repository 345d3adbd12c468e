package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// A figure is an outlier if it lies a factor of far beyond the nearest of at
// least minSiblings others, which lie within a factor of near of each other.
const (
	far         = 4.0
	near        = 1.5
	minSiblings = 3
)

// outliers reports a figure far from the same figure of its siblings.
func outliers(rep *report, all []*schema.Run) {
	// Outside a study, runs of an unknown setup or workload may differ in anything.
	known := lo.Filter(all, func(r *schema.Run, _ int) bool {
		w := &r.Workload
		return r.Counts() && (r.Study != "" || r.Hardware.Value != "" && r.Model.Value != "" && (w.Suite != "" || w.InputTokens != nil))
	})
	for _, runs := range lo.PartitionBy(known, siblingsOf) {
		if len(runs) > minSiblings {
			outlyingRuns(rep, runs)
		}
	}
}

// siblings are a family within one file, or the arms of a study, which differ in their settings.
type siblings struct {
	family
	file, study string
}

func siblingsOf(r *schema.Run) siblings {
	if r.Study == "" {
		return siblings{family: familyOf(r), file: r.Source.File}
	}
	arms := []compare.Dimension{compare.ByArm}
	for _, s := range r.Settings {
		arms = append(arms, compare.BySetting(s.Name))
	}
	return siblings{family: familyOf(r, arms...), study: r.Study}
}

// A point is one value of a figure: a run's among its siblings, or a sample.
type point struct {
	run    *schema.Run
	metric *schema.Metric
	value  float64
}

// An outlier is a point that lies far from the others, and the words for that.
type outlier struct {
	point
	message string
}

// isolated returns the outlier among some points, or nil.
func isolated(points []point, others string) *outlier {
	if len(points) <= minSiblings {
		return nil
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.value, b.value) })
	odd, rest := points[0], points[1:]
	if last := len(points) - 1; points[last].value > far*points[last-1].value {
		odd, rest = points[last], points[:last]
	}
	low, high, m := rest[0].value, rest[len(rest)-1].value, odd.metric
	if points[0].value <= 0 || high >= near*low || odd.value <= far*high && low <= far*odd.value {
		return nil
	}
	unit := schema.Define(m.Name).Unit
	return &outlier{odd, fmt.Sprintf("%s is %.3g %s, beside %.3g to %.3g for %s", nameOf(m), odd.value, unit, low, high, others)}
}

func outlyingRuns(rep *report, runs []*schema.Run) {
	var points []point
	for _, r := range runs {
		for i := range r.Metrics {
			m := &r.Metrics[i]
			def := schema.Define(m.Name)
			if def.Timed && def.Better != schema.Neutral && m.Taint == "" && (i == 0 || !m.SameSamples(&r.Metrics[i-1])) {
				points = append(points, point{r, m, m.Value})
			}
		}
	}
	kind := func(p point) [4]string {
		return [4]string{p.metric.Name, p.metric.Stat, p.metric.Case, string(p.metric.Clock)}
	}
	var odd []*outlier
	// margin holds, by run and metric, how many more of the cases are usual than odd.
	margin := map[[2]string]int{}
	for _, series := range lo.PartitionBy(points, kind) {
		if o := isolated(series, "its siblings"); o != nil {
			key := [2]string{o.run.ID, o.metric.Name}
			margin[key], odd = lo.ValueOr(margin, key, countCases(o.point))-2, append(odd, o)
		}
	}
	for _, o := range odd {
		// Arms of a study differ on purpose. One that is far off in every case
		// shows what its setup does; one that is so in a few cases is suspect.
		if runs[0].Study == "" || margin[[2]string{o.run.ID, o.metric.Name}] > 0 {
			o.addTo(rep)
		}
	}
}

// countCases counts the cases for which a point's run has its metric.
func countCases(p point) int {
	named := lo.Filter(p.run.Metrics, func(m schema.Metric, _ int) bool { return m.Name == p.metric.Name })
	return len(lo.UniqBy(named, func(m schema.Metric) string { return m.Case }))
}

// outlyingSamples reports a sample far from the other repeats of its run.
func outlyingSamples(rep *report, r *schema.Run) {
	isUnsteady := func(m schema.Metric) bool { return m.Taint == schema.RuleUnsteady } // That has its finding already.
	for i := range r.Metrics {
		// With several requests at once, a slow one is expected: it waited in the queue.
		if m := &r.Metrics[i]; m.Repeats && r.Counts() && m.Name != schema.ITL && schema.Define(m.Name).Timed && !underLoad(r) {
			samples := lo.Map(m.Samples, func(v float64, _ int) point { return point{r, m, v} })
			if o := isolated(samples, "the run's other samples"); o != nil && !slices.ContainsFunc(r.Metrics, isUnsteady) {
				o.addTo(rep)
			}
		}
	}
}

// addTo folds an outlier into the last finding if both are about one
// run, as related metrics such as TTFT and end-to-end time are off together.
func (o *outlier) addTo(rep *report) {
	if n := len(*rep); n > 0 && (*rep)[n-1].Rule == schema.RuleOutlier && (*rep)[n-1].Run == o.run.ID {
		last := &(*rep)[n-1]
		last.Message, last.Fields = last.Message+"; "+o.message, lo.Union(last.Fields, []string{o.metric.Name})
		return
	}
	f := rep.add(o.run, schema.RuleOutlier, schema.Note, o.message,
		"Look for a cold cache, throttling or another load, and measure again.", o.metric.Name)
	f.Pointer, f.Line = o.metric.Pointer, o.metric.Line
}
