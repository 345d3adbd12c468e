package audit

import (
	"math"

	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// The functions here return NaN for what a run does not record, so that a
// comparison with it is false.

// statOf returns the first of these statistics that a run has of a whole-run metric.
func statOf(r *schema.Run, name string, stats ...string) float64 {
	value := math.NaN()
	for i := range r.Metrics {
		if m := &r.Metrics[i]; m.Name == name && m.Case == "" {
			// Only an earlier statistic can replace one that was found.
			for j, stat := range stats {
				if v, ok := m.Figure(stat); ok {
					value, stats = v, stats[:j]
					break
				}
			}
		}
	}
	return value
}

// meanOf returns a metric's mean, or its only figure.
func meanOf(r *schema.Run, name string) float64 {
	return statOf(r, name, schema.StatMean, schema.StatSingle, schema.StatUnknown)
}

// typical returns a metric's median, else meanOf.
func typical(r *schema.Run, name string) float64 {
	return statOf(r, name, schema.StatMedian, schema.StatMean, schema.StatSingle, schema.StatUnknown)
}

// firstKnown returns the first value that is a number.
func firstKnown(values ...float64) float64 {
	for _, v := range values {
		if !math.IsNaN(v) {
			return v
		}
	}
	return math.NaN()
}

func orNaN(n *int) float64 {
	if n == nil || *n == 0 {
		return math.NaN()
	}
	return float64(*n)
}

// inputLength returns the average tokens of a prompt, as measured or else as stated.
func inputLength(r *schema.Run) float64 {
	return firstKnown(meanOf(r, schema.InputTokens), orNaN(r.Workload.InputTokens))
}

// outputLength is inputLength for replies.
func outputLength(r *schema.Run) float64 {
	return firstKnown(meanOf(r, schema.OutputTokens), orNaN(r.Workload.OutputTokens))
}

// decodeRate returns one request's typical decode rate, from whatever gives it.
func decodeRate(r *schema.Run) float64 {
	if rate := firstKnown(typical(r, schema.DecodeTPS), 1/typical(r, schema.TPOT)); !math.IsNaN(rate) {
		return rate
	}
	tokens := outputLength(r)
	seconds := firstKnown(typical(r, schema.E2E), tokens/typical(r, schema.RequestOutputTPS)) - typical(r, schema.TTFT)
	if seconds <= 0 || tokens < 2 {
		seconds = math.NaN()
	}
	return (tokens - 1) / seconds
}

// total returns the sum of a metric's samples.
func total(m *schema.Metric) float64 {
	if m == nil {
		return math.NaN()
	}
	if sum, ok := m.Figure(schema.StatTotal); ok {
		return sum
	}
	if mean, ok := m.Figure(schema.StatMean); ok && m.N > 0 {
		return mean * float64(m.N)
	}
	if m.Stat == schema.StatSingle {
		return m.Value
	}
	return statistics.Of(m.Samples, schema.StatTotal)
}

// closedLoop returns the users of a run in which each sent a request as soon as
// the last had ended, and 0 for any other load.
func closedLoop(r *schema.Run) int {
	if load := r.Workload.Load(); load.Rate == 0 && load.Ramp == (schema.Ramp{}) {
		return load.Users
	}
	return 0
}

// underLoad reports whether a run's requests could wait for each other.
func underLoad(r *schema.Run) bool {
	load := r.Workload.Load()
	return load.Users > 1 || load.Rate > 0 || load.Ramp != (schema.Ramp{})
}

// figure returns a run's first metric of a name and a case, or nil. The statistic may be "" for any.
func figure(r *schema.Run, name, part, stat string) *schema.Metric {
	for i := range r.Metrics {
		if m := &r.Metrics[i]; m.Name == name && m.Case == part && (stat == "" || m.Stat == stat) {
			return m
		}
	}
	return nil
}
