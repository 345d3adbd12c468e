package audit

import (
	"fmt"
	"math"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

var cacheTaints = []string{schema.PrefillTPS, schema.PrefillTime, schema.TotalPrefillTPS, schema.TTFT, schema.E2E}

// cachedPrefill reports a run that took most of its prompt tokens from cache.
func cachedPrefill(findings []schema.Finding, d *format.Draft) []schema.Finding {
	cached, input := d.Metric(schema.CachedTokens), d.Metric(schema.InputTokens)
	if cached == nil || input == nil {
		return findings
	}
	share := total(cached) / total(input)
	if (math.IsNaN(share) || (cached.N > 0 && input.N > 0 && cached.N != input.N)) && cached.Stat == input.Stat {
		share = cached.Value / input.Value
	}
	if !(share > 0.5) {
		return findings
	}
	taint(d.Run, schema.RuleCachedPrefill, cacheTaints)
	f := newFinding(d.Run, schema.RuleCachedPrefill, schema.Warning,
		fmt.Sprintf("%.0f%% of the prompt tokens came from cache, so prefill and latency are not ranked", 100*min(share, 1)),
		"Measure again with the prefix cache off; `benchbook remeasure` defeats it.")
	for _, name := range cacheTaints {
		if has(d.Run, name) {
			f.Fields = append(f.Fields, name)
		}
	}
	return append(findings, f)
}

// total returns the sum of a metric's samples, or NaN where it is not known.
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
	return format.Statistic(m.Samples, schema.StatTotal)
}
