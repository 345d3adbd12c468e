package compare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A Measure picks one figure of a run. Only Metric is required: the rest default
// to the run's leading statistic, the whole run or else its first case, and its
// first suite of checks.
type Measure struct{ Metric, Stat, Case string }

// String returns the text that ParseMeasure reads, such as "ttft_s.p95".
func (m Measure) String() string { return strings.TrimSuffix(m.Metric+"."+m.Stat, ".") }

var percentile = regexp.MustCompile(`^p\d{1,2}(\.\d+)?$`)

// ParseMeasure reads a metric's name with an optional statistic, such as
// "decode_tps" or "ttft_s.p99.9".
func ParseMeasure(text string) (Measure, error) {
	metric, stat, _ := strings.Cut(text, ".")
	if schema.Define(metric).Name == "" {
		known := lo.Map(slices.Concat(schema.Catalogue(), schema.Computed()), func(d schema.Definition, _ int) string { return d.Name })
		return Measure{}, fmt.Errorf("%q is no metric; use one of %s, or a name under `metrics` in the config", metric, strings.Join(known, ", "))
	}
	stats := []string{"", schema.StatMedian, schema.StatMean, schema.StatMin, schema.StatMax, schema.StatTotal, schema.StatSingle, schema.StatUnknown}
	if stat == "p50" {
		stat = schema.StatMedian
	} else if !slices.Contains(stats, stat) && !percentile.MatchString(stat) {
		return Measure{}, fmt.Errorf("%q is no statistic; use median, mean, min, max or a percentile such as p95", stat)
	}
	return Measure{Metric: metric, Stat: stat}, nil
}

// perGPUTotals gives, for each metric that is computed here, the total that it divides.
var perGPUTotals = map[string]string{schema.OutputPerGPU: schema.TotalOutputTPS, schema.TokensPerGPU: schema.TotalTokenTPS}

// perGPU computes a metric of perGPUTotals, which keeps the taint of its total. It returns
// nil where an input is missing.
func perGPU(r *schema.Run, name string) []schema.Metric {
	total := perGPUTotals[name]
	m := r.Metric(total)
	gpus, _ := r.GPUsUsed()
	if m == nil || gpus == 0 {
		return nil
	}
	return []schema.Metric{{
		Name: name, Stat: m.Stat, Clock: m.Clock, ClockFrom: m.ClockFrom, Value: m.Value / float64(gpus), N: m.N,
		Pointer: m.Pointer, Line: m.Line, Taint: m.Taint, Derived: true, Formula: fmt.Sprintf("%s / %d GPUs", total, gpus),
	}}
}

// costOfAllTokens spreads the cost of the output over the prompts too. It returns nil where an input is missing.
func costOfAllTokens(r *schema.Run) []schema.Metric {
	cost, output, all := r.DerivedMetric(schema.CostPerMillion), r.Metric(schema.TotalOutputTPS), r.Metric(schema.TotalTokenTPS)
	if cost == nil || output == nil || all == nil || all.Value <= 0 {
		return nil
	}
	m := *cost
	m.Name, m.Value, m.Taint = schema.CostOfAllTokens, cost.Value*output.Value/all.Value, cmp.Or(cost.Taint, all.Taint)
	m.Formula += " × total output / total tokens"
	return []schema.Metric{m}
}

// isComputed reports a metric that no run holds.
func isComputed(metric string) bool {
	return metric == schema.OutputPerGPU || metric == schema.TokensPerGPU || metric == schema.CostOfAllTokens
}

// figuresOf returns the figures in which to look for a metric.
func figuresOf(r *schema.Run, metric string) []schema.Metric {
	switch {
	case metric == schema.CostOfAllTokens:
		return costOfAllTokens(r)
	case isComputed(metric):
		return perGPU(r, metric)
	case r.DerivedMetric(metric) != nil:
		return r.Derived
	}
	return r.Metrics
}

// Of returns a run's figure, or nil. A statistic from a spread and a computed
// metric come as a new Metric, which has no Cohort or Rank.
func (m Measure) Of(r *schema.Run) *schema.Metric {
	if f := find(r, m.Metric, m.Stat, func(f *schema.Metric) bool { return f.Case == m.Case }); f != nil || m.Case != "" {
		return f
	}
	return find(r, m.Metric, m.Stat, func(*schema.Metric) bool { return true })
}

// of returns a run's figure of this kind, or nil.
func (k kind) of(r *schema.Run) *schema.Metric {
	return find(r, k.name, k.stat, func(f *schema.Metric) bool {
		other := kindOf(r, f)
		other.stat = k.stat
		return other == k
	})
}

func find(r *schema.Run, metric, stat string, fits func(*schema.Metric) bool) *schema.Metric {
	figures := figuresOf(r, metric)
	var spread *schema.Metric
	for i := range figures {
		f := &figures[i]
		if f.Name != metric || !fits(f) {
			continue
		}
		if stat == "" || f.Stat == stat {
			return f
		}
		if value, ok := f.Figure(stat); ok && spread == nil {
			spread = new(*f)
			spread.Stat, spread.Value, spread.Spread, spread.Samples, spread.Cohort, spread.Rank = stat, value, nil, nil, "", 0
		}
	}
	return spread
}

// Measures lists what the results can be ranked by, in the catalogue's order:
// each metric's leading figure, then its recorded percentiles.
func Measures(results []*Result) []Measure {
	// percentiles has an entry for each metric that a result has.
	percentiles := map[string][]string{}
	add := func(name, stat string) {
		if stats, known := percentiles[name]; strings.HasPrefix(stat, "p") && !slices.Contains(stats, stat) {
			percentiles[name] = append(stats, stat)
		} else if !known {
			percentiles[name] = nil
		}
	}
	for _, r := range results {
		for i := range r.Run.Metrics {
			m := &r.Run.Metrics[i]
			add(m.Name, m.Stat)
			for _, f := range m.Spread {
				add(m.Name, f.Stat)
			}
		}
		for i := range r.Run.Derived {
			add(r.Run.Derived[i].Name, "")
		}
	}
	for name, total := range perGPUTotals {
		if lo.HasKey(percentiles, total) && slices.ContainsFunc(results, func(r *Result) bool { return perGPU(r.Run, name) != nil }) {
			add(name, "")
		}
	}
	var list []Measure
	for name, stats := range percentiles {
		if schema.Define(name).Better != schema.Neutral {
			list = append(list, Measure{Metric: name})
			list = append(list, lo.Map(stats, func(stat string, _ int) Measure { return Measure{Metric: name, Stat: stat} })...)
		}
	}
	slices.SortFunc(list, func(a, b Measure) int {
		return cmp.Or(schema.Position(a.Metric)-schema.Position(b.Metric), names.Compare(a.Stat, b.Stat))
	})
	return list
}
