package compare

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// headlineMetrics lists the metrics that can be a run's headline, by priority.
var headlineMetrics = []string{
	schema.DecodeTPS, schema.TotalOutputTPS, schema.TPOT, schema.PrefillTPS, schema.CombinedTPS,
	schema.RequestOutputTPS, schema.TotalDecodeTPS, schema.TotalTokenTPS, schema.TotalPrefillTPS,
	schema.E2E, schema.TTFT, schema.RequestsPerS, schema.ITL, schema.Quality, schema.Perplexity,
}

// loadMetrics is headlineMetrics for a load test.
var loadMetrics = lo.Uniq(slices.Concat([]string{schema.TotalOutputTPS, schema.TotalDecodeTPS}, headlineMetrics))

// withOwn adds the runs' own figures to a list of headlines. They follow the speeds, and
// come before the times, as an owner who declares one mostly keeps the sheet for it.
func withOwn(order []string, runs ...*schema.Run) []string {
	for _, d := range schema.OwnMetrics(runs) {
		at := len(order)
		if d.Better != schema.Neutral {
			at = slices.Index(order, schema.E2E)
		}
		order = slices.Insert(slices.Clip(order), at, d.Name)
	}
	return order
}

// Figure returns a run's leading figure of that name: for the whole run, else
// for its first case. It is nil if the run has neither.
func Figure(r *schema.Run, name string) *schema.Metric { return Measure{Metric: name}.Of(r) }

// Headline returns the figure that a run is known by, or nil. Of a run that
// counts, it prefers one that may be ranked. A load test leads with its total output.
func Headline(r *schema.Run) *schema.Metric {
	var first *schema.Metric
	order := headlineMetrics
	if underLoad(r.Workload.Load()) {
		order = loadMetrics
	}
	for _, name := range withOwn(order, r) {
		switch m := Figure(r, name); {
		case m == nil:
		case !r.Counts() || Rankable(r, m):
			return m
		case first == nil:
			first = m
		}
	}
	return first
}

// InCohort returns a ranked run's figure in a cohort, or nil.
func InCohort(r *schema.Run, cohort string) *schema.Metric {
	for i := range r.Metrics {
		if r.Metrics[i].Cohort == cohort {
			return &r.Metrics[i]
		}
	}
	return nil
}

// Gain returns how many times better a figure is than a reference in its
// cohort: above 1 is better, whichever way the metric points. It is 0 where
// either figure is not above zero.
func Gain(m, reference *schema.Metric) float64 {
	switch {
	case m.Value <= 0 || reference.Value <= 0:
		return 0
	case schema.Define(m.Name).Better == schema.Lower:
		return reference.Value / m.Value
	}
	return m.Value / reference.Value
}
