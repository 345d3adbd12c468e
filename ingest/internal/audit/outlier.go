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

// outliers reports a figure far from the same figure of its siblings, and a
// sample far from the other repeats of its run.
func outliers(findings []schema.Finding, all []*schema.Run) []schema.Finding {
	var known []*schema.Run
	for _, r := range all {
		if !r.Counts() {
			continue
		}
		findings = outlyingSamples(findings, r)
		// Outside a study, runs of an unknown setup or workload may differ in anything.
		if w := &r.Workload; r.Study != "" || r.Hardware.Value != "" && r.Model.Value != "" && (w.Suite != "" || w.InputTokens != nil) {
			known = append(known, r)
		}
	}
	for _, runs := range lo.PartitionBy(known, siblingsOf) {
		if len(runs) > minSiblings {
			findings = outlyingRuns(findings, runs)
		}
	}
	return findings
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

// isolated returns the point that lies far from the others, if there is one, with its finding.
func isolated(points []point, others string) (odd point, f schema.Finding, found bool) {
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.value, b.value) })
	switch last := len(points) - 1; {
	case last < minSiblings || points[0].value <= 0:
		return odd, f, false
	case points[last].value > far*points[last-1].value:
		odd, points = points[last], points[:last]
	default:
		odd, points = points[0], points[1:]
	}
	low, high, m := points[0].value, points[len(points)-1].value, odd.metric
	if high >= near*low || odd.value <= far*high && low <= far*odd.value {
		return odd, f, false
	}
	f = newFinding(odd.run, schema.RuleOutlier, schema.Note,
		fmt.Sprintf("%s is %.3g %s, beside %.3g to %.3g for %s", nameOf(m), odd.value, schema.Define(m.Name).Unit, low, high, others),
		"Look for a cold cache, throttling or another load, and measure again.", m.Name)
	f.Pointer, f.Line = m.Pointer, m.Line
	return odd, f, true
}

func outlyingRuns(findings []schema.Finding, runs []*schema.Run) []schema.Finding {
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
	var odd []schema.Finding
	// margin holds, by run and metric, how many more of the cases are usual than odd.
	margin := map[[2]string]int{}
	for _, series := range lo.PartitionBy(points, kind) {
		if p, f, found := isolated(series, "its siblings"); found {
			key := [2]string{f.Run, p.metric.Name}
			margin[key], odd = lo.ValueOr(margin, key, countCases(p))-2, append(odd, f)
		}
	}
	for _, f := range odd {
		// Arms of a study differ on purpose. One that is far off in every case
		// shows what its setup does; one that is so in a few cases is suspect.
		if runs[0].Study == "" || margin[[2]string{f.Run, f.Fields[0]}] > 0 {
			findings = mergeOutlier(findings, f)
		}
	}
	return findings
}

// countCases counts the cases for which a point's run has its metric.
func countCases(p point) int {
	named := lo.Filter(p.run.Metrics, func(m schema.Metric, _ int) bool { return m.Name == p.metric.Name })
	return len(lo.UniqBy(named, func(m schema.Metric) string { return m.Case }))
}

func outlyingSamples(findings []schema.Finding, r *schema.Run) []schema.Finding {
	isUnsteady := func(m schema.Metric) bool { return m.Taint == schema.RuleUnsteady } // That has its finding already.
	for i := range r.Metrics {
		// With several requests at once, a slow one is expected: it waited in the queue.
		if m := &r.Metrics[i]; m.Repeats && m.Name != schema.ITL && schema.Define(m.Name).Timed && !underLoad(r) {
			samples := lo.Map(m.Samples, func(v float64, _ int) point { return point{r, m, v} })
			if _, f, found := isolated(samples, "the run's other samples"); found && !slices.ContainsFunc(r.Metrics, isUnsteady) {
				findings = mergeOutlier(findings, f)
			}
		}
	}
	return findings
}

// mergeOutlier folds a finding into the one before it if both are about one
// run, as related metrics such as TTFT and end-to-end time are off together.
func mergeOutlier(findings []schema.Finding, f schema.Finding) []schema.Finding {
	if n := len(findings); n > 0 && findings[n-1].Rule == f.Rule && findings[n-1].Run == f.Run {
		last := &findings[n-1]
		last.Message, last.Fields = last.Message+"; "+f.Message, lo.Union(last.Fields, f.Fields)
		return findings
	}
	return append(findings, f)
}
