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
	place string
}

func siblingsOf(r *schema.Run) siblings {
	if r.Study == "" {
		return siblings{familyOf(r), r.Source.File}
	}
	arms := []compare.Dimension{compare.ByArm}
	for _, s := range r.Settings {
		arms = append(arms, compare.BySetting(s.Name))
	}
	return siblings{familyOf(r, arms...), r.Study}
}

// A point is one run's value of a figure that its family shares.
type point struct {
	run    *schema.Run
	metric *schema.Metric
}

// isolatedValue returns the index of the value that lies far from the others, and the
// others' range. Values are sorted.
func isolatedValue(values []float64) (index int, low, high float64, found bool) {
	last := len(values) - 1
	switch {
	case last < minSiblings || values[0] <= 0:
	case values[last] > far*values[last-1] && values[last-1] < near*values[0]:
		return last, values[0], values[last-1], true
	case values[1] > far*values[0] && values[last] < near*values[1]:
		return 0, values[1], values[last], true
	}
	return 0, 0, 0, false
}

func outlyingRuns(findings []schema.Finding, runs []*schema.Run) []schema.Finding {
	type figure struct {
		name, stat, part string
		clock            schema.Clock
	}
	var order []figure
	points := map[figure][]point{}
	for _, r := range runs {
		for i := range r.Metrics {
			m := &r.Metrics[i]
			def := schema.Define(m.Name)
			if def.Timed && def.Better != schema.Neutral && m.Taint == "" && (i == 0 || !m.SameSamples(&r.Metrics[i-1])) {
				key := figure{m.Name, m.Stat, m.Case, m.Clock}
				if points[key] == nil {
					order = append(order, key)
				}
				points[key] = append(points[key], point{r, m})
			}
		}
	}

	var odd []schema.Finding
	oddCases := map[point]int{} // By run and leading metric, the cases that are odd.
	var leads []point
	for _, key := range order {
		series := points[key]
		slices.SortStableFunc(series, func(a, b point) int { return cmp.Compare(a.metric.Value, b.metric.Value) })
		values := make([]float64, len(series))
		for i, p := range series {
			values[i] = p.metric.Value
		}
		if i, low, high, found := isolatedValue(values); found {
			lead := point{series[i].run, firstNamed(series[i].run, key.name)}
			oddCases[lead]++
			odd, leads = append(odd, outlier(series[i], values[i], "its siblings", low, high)), append(leads, lead)
		}
	}
	for i, f := range odd {
		// Arms of a study differ on purpose. One that is far off in every case
		// shows what its setup does; one that is so in a few cases is suspect.
		if lead := leads[i]; lead.run.Study == "" || 2*oddCases[lead] < countNamed(lead.run, lead.metric.Name) {
			findings = mergeOutlier(findings, f)
		}
	}
	return findings
}

func firstNamed(r *schema.Run, name string) *schema.Metric {
	return &r.Metrics[slices.IndexFunc(r.Metrics, func(m schema.Metric) bool { return m.Name == name })]
}

// countNamed counts the cases for which a run has a metric.
func countNamed(r *schema.Run, name string) int {
	cases := map[string]bool{}
	for i := range r.Metrics {
		if r.Metrics[i].Name == name {
			cases[r.Metrics[i].Case] = true
		}
	}
	return len(cases)
}

func outlyingSamples(findings []schema.Finding, r *schema.Run) []schema.Finding {
	// With several requests at once, a slow one is expected: it waited in the queue.
	// An unsteady run has its finding already.
	if underLoad(r) || slices.ContainsFunc(r.Metrics, func(m schema.Metric) bool { return m.Taint == schema.RuleUnsteady }) {
		return findings
	}
	for i := range r.Metrics {
		m := &r.Metrics[i]
		if !m.Repeats || len(m.Samples) <= minSiblings || m.Name == schema.ITL || !schema.Define(m.Name).Timed {
			continue
		}
		values := slices.Sorted(slices.Values(m.Samples))
		if at, low, high, found := isolatedValue(values); found {
			findings = mergeOutlier(findings, outlier(point{r, m}, values[at], "the run's other samples", low, high))
		}
	}
	return findings
}

func outlier(p point, value float64, others string, low, high float64) schema.Finding {
	name, unit := p.metric.Name, schema.Define(p.metric.Name).Unit
	if p.metric.Case != "" {
		name += " of " + p.metric.Case
	}
	f := newFinding(p.run, schema.RuleOutlier, schema.Note,
		fmt.Sprintf("%s is %.3g %s, beside %.3g to %.3g for %s", name, value, unit, low, high, others),
		"Look for a cold cache, throttling or another load, and measure again.")
	f.Pointer, f.Line, f.Fields = p.metric.Pointer, p.metric.Line, []string{p.metric.Name}
	return f
}

// mergeOutlier folds a finding into the one before it if both are about one
// run, as related metrics such as TTFT and end-to-end time are off together.
func mergeOutlier(findings []schema.Finding, f schema.Finding) []schema.Finding {
	if n := len(findings); n > 0 && findings[n-1].Rule == f.Rule && findings[n-1].Run == f.Run {
		last := &findings[n-1]
		last.Message += "; " + f.Message
		if !slices.Contains(last.Fields, f.Fields[0]) {
			last.Fields = append(last.Fields, f.Fields[0])
		}
		return findings
	}
	return append(findings, f)
}
