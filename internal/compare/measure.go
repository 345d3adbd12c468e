package compare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A Measure picks one figure of a run. Only Metric is required: the rest default
// to the run's leading statistic, the whole run or else its first case, and its
// first suite of checks.
type Measure struct{ Metric, Stat, Case, Suite string }

// String returns the text that ParseMeasure reads, such as "ttft_s.p95".
func (m Measure) String() string { return strings.TrimSuffix(m.Metric+"."+m.Stat, ".") }

var percentile = regexp.MustCompile(`^p\d{1,2}(\.\d+)?$`)

// ParseMeasure reads a metric's name with an optional statistic, such as
// "decode_tps" or "ttft_s.p99.9".
func ParseMeasure(text string) (Measure, error) {
	metric, stat, _ := strings.Cut(text, ".")
	if schema.Define(metric).Name == "" {
		known := lo.Map(slices.Concat(schema.Catalogue(), schema.Computed()), func(d schema.Definition, _ int) string { return d.Name })
		return Measure{}, fmt.Errorf("%q is no metric; use one of %s", metric, strings.Join(known, ", "))
	}
	stats := []string{"", schema.StatMedian, schema.StatMean, schema.StatMin, schema.StatMax, schema.StatTotal, schema.StatSingle, schema.StatUnknown}
	if stat == "p50" {
		stat = schema.StatMedian
	} else if !slices.Contains(stats, stat) && !percentile.MatchString(stat) {
		return Measure{}, fmt.Errorf("%q is no statistic; use median, mean, min, max or a percentile such as p95", stat)
	}
	return Measure{Metric: metric, Stat: stat}, nil
}

// computations holds a function for each metric of schema.Computed that is not in Run.Derived. It returns
// nil where an input is missing, and passes on the taint of its inputs.
var computations = map[string]func(*schema.Run) *schema.Metric{
	schema.OutputPerGPU: func(r *schema.Run) *schema.Metric { return perGPU(r, schema.TotalOutputTPS, schema.OutputPerGPU) },
	schema.TokensPerGPU: func(r *schema.Run) *schema.Metric { return perGPU(r, schema.TotalTokenTPS, schema.TokensPerGPU) },
}

func perGPU(r *schema.Run, total, name string) *schema.Metric {
	m, gpus := r.Metric(total), GPUsUsed(r)
	if m == nil || gpus == 0 {
		return nil
	}
	return &schema.Metric{
		Name: name, Stat: m.Stat, Clock: m.Clock, ClockFrom: m.ClockFrom, Value: m.Value / float64(gpus), N: m.N,
		Pointer: m.Pointer, Line: m.Line, Taint: m.Taint, Derived: true, Formula: fmt.Sprintf("%s / %d GPUs", total, gpus),
	}
}

// GPUsUsed returns how many GPUs a run used, or 0 if that is unknown. Its stated
// count comes first, then its degrees of parallelism, then its accelerator.
func GPUsUsed(r *schema.Run) int {
	count := func(setting string) int {
		n, _ := strconv.Atoi(r.Setting(setting))
		return min(max(n, 0), 1<<20)
	}
	tensor, devices := count("tensor_parallel"), r.Devices.Count()
	parallel := tensor * max(count("data_parallel"), 1) * max(count("pipeline_parallel"), 1)
	if devices > 0 {
		// Some engines count the ranks of data parallelism within the tensor-parallel group.
		parallel = min(parallel, devices)
	}
	return cmp.Or(count(schema.SettingGPUCount), parallel, devices)
}

// figuresOf returns the figures in which to look for a metric.
func figuresOf(r *schema.Run, metric string) []schema.Metric {
	compute := computations[metric]
	switch {
	case compute == nil && r.DerivedMetric(metric) != nil:
		return r.Derived
	case compute == nil:
		return r.Metrics
	}
	if m := compute(r); m != nil {
		return []schema.Metric{*m}
	}
	return nil
}

// Of returns a run's figure, or nil. A statistic from a spread and a computed
// metric come as a new Metric, which has no Cohort or Rank.
func (m Measure) Of(r *schema.Run) *schema.Metric {
	fits := func(f *schema.Metric) bool { return m.Suite == "" || kindOf(r, f).suite == m.Suite }
	if f := find(r, m.Metric, m.Stat, func(f *schema.Metric) bool { return f.Case == m.Case && fits(f) }); f != nil || m.Case != "" {
		return f
	}
	return find(r, m.Metric, m.Stat, fits)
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
	seen := map[Measure]bool{}
	for _, r := range results {
		for i := range r.Run.Metrics {
			m := &r.Run.Metrics[i]
			seen[Measure{Metric: m.Name}] = true
			for _, f := range append([]schema.Figure{{Stat: m.Stat}}, m.Spread...) {
				if strings.HasPrefix(f.Stat, "p") {
					seen[Measure{Metric: m.Name, Stat: f.Stat}] = true
				}
			}
		}
		for i := range r.Run.Derived {
			seen[Measure{Metric: r.Run.Derived[i].Name}] = true
		}
		for name, compute := range computations {
			if m := (Measure{Metric: name}); !seen[m] && compute(r.Run) != nil {
				seen[m] = true
			}
		}
	}
	list := lo.Filter(lo.Keys(seen), func(m Measure, _ int) bool { return schema.Define(m.Metric).Better != schema.Neutral })
	slices.SortFunc(list, func(a, b Measure) int {
		return cmp.Or(schema.Position(a.Metric)-schema.Position(b.Metric), names.Compare(a.Stat, b.Stat))
	})
	return list
}

// Lead returns the measure that the results are known by. Of the headlines that
// are at least half as common as the commonest, it is the first in priority, so
// that decode leads prompt tests of a like number.
func Lead(results []*Result) Measure {
	counts, most := map[string]int{}, 0
	for _, r := range results {
		if r.Headline != nil {
			counts[r.Headline.Metric.Name]++
			most = max(most, counts[r.Headline.Metric.Name])
		}
	}
	order := lo.Ternary(counts[schema.TotalOutputTPS] >= counts[schema.DecodeTPS] && most > 0, loadMetrics, headlineMetrics)
	name, _ := lo.Find(order, func(name string) bool { return 2*counts[name] >= most })
	return Measure{Metric: name}
}
