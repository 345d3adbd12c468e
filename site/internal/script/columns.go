package script

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

var (
	// explored lists the metrics that Explore has columns and targets for. Its
	// table starts with the first few.
	explored = []string{
		schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.Quality, schema.TotalOutputTPS, schema.TotalTokenTPS,
		schema.OutputPerGPU, schema.TokensPerGPU, schema.E2E, schema.TPOT, schema.ITL, schema.RequestsPerS, schema.CombinedTPS, schema.GPUMemory,
		schema.TokensPerJoule, schema.CostPerMillion, schema.SpeedPerPrice,
	}
	// loadMetrics come first in an archive that is mostly load tests.
	loadMetrics = []string{schema.TotalOutputTPS, schema.TotalTokenTPS, schema.OutputPerGPU, schema.TTFT, schema.DecodeTPS}
)

// A column is one figure of every run. A run that stands for a result has the result's.
type column struct {
	metric
	// Name is the metric's, followed by a dot and Percentile if there is one.
	Name string `json:"name"`
	// Percentile is such as "p99", or "median". Without one, the column has the
	// figure that each run leads with.
	Percentile string  `json:"percentile"`
	Values     numbers `json:"values"`
	// Notes gives the basis of each value, or says why there is none.
	Notes []note `json:"notes"`
	Codes []int  `json:"codes"`
	// Pooled has an entry for each run whose figure is not its own alone.
	Pooled map[int]pooled `json:"pooled"`
	// Noise has, for each ranked figure whose noise is known, its middle range as low
	// and high. For a single run, n, mean and variance follow.
	Noise map[int]numbers `json:"noise"`
}

type note struct {
	Text        string      `json:"text"`
	Taint       schema.Rule `json:"taint,omitempty"`
	Speculation string      `json:"speculation,omitempty"`
	// Barred says why the figure may not be ranked. Kind is equal for like figures.
	Barred string `json:"barred,omitempty"`
	Kind   int    `json:"kind"`
}

// pooled says which run a result's figure comes from, and the count and range of its repeats.
type pooled struct {
	Run     int    `json:"run"`
	Repeats string `json:"repeats"`
}

// columns returns each explored metric that a run has, followed by its percentiles.
func (d *Data) columns() []column {
	names := explored
	if 2*lo.CountBy(d.results, func(r *compare.Result) bool { return r.Workload.LoadTest() }) > len(d.results) {
		names = lo.Uniq(slices.Concat(loadMetrics, explored))
	}
	all := []column{}
	for _, name := range names {
		m := compare.Measure{Metric: name}
		leading := lo.Map(d.runs, func(r *schema.Run, _ int) *schema.Metric { return m.Of(r) })
		if lo.Count(leading, nil) == len(d.runs) {
			continue
		}
		for _, m.Stat = range append([]string{""}, percentiles(d.runs, leading)...) {
			all = append(all, d.columnOf(m, d.values(m)))
		}
	}
	return all
}

// percent returns the place of a statistic among the percentiles, if it is one.
func percent(stat string) (float64, bool) {
	if stat == schema.StatMedian {
		return 50, true
	}
	digits, ok := strings.CutPrefix(stat, "p")
	if !ok {
		return 0, false
	}
	p, err := strconv.ParseFloat(digits, 64)
	return p, err == nil
}

// percentiles lists those that any run recorded for its leading figure, in
// rising order. The median is left out if every leading figure is the median.
func percentiles(runs []*schema.Run, leading []*schema.Metric) []string {
	found := map[string]float64{}
	add := func(stat string) {
		if p, ok := percent(stat); ok {
			found[stat] = p
		}
	}
	for i, r := range runs {
		for j := range r.Metrics {
			if m := &r.Metrics[j]; describesSame(m, leading[i]) {
				add(m.Stat)
				for _, f := range m.Spread {
					add(f.Stat)
				}
			}
		}
	}
	if lo.EveryBy(leading, func(m *schema.Metric) bool { return m == nil || m.Stat == schema.StatMedian }) {
		delete(found, schema.StatMedian)
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Or(cmp.Compare(found[a], found[b]), cmp.Compare(a, b)) })
}

// describesSame reports whether m is the leading figure's metric and case, on any clock.
func describesSame(m, leading *schema.Metric) bool {
	return leading != nil && m.Name == leading.Name && m.Case == leading.Case && m.Suite == leading.Suite
}

// columnOf takes one figure for each run, or nil.
func (d *Data) columnOf(m compare.Measure, values []*compare.Value) column {
	c := column{metric: metricOf(m.Metric), Name: m.String(), Percentile: m.Stat,
		Values: make(numbers, len(values)), Codes: make([]int, len(values)), Pooled: map[int]pooled{}, Noise: map[int]numbers{}}
	c.Heading = show.MeasureHeading(m)
	var notes dictionary[note]
	kindOf := kindOrder(values)
	for i, v := range values {
		if v == nil {
			c.Values[i], c.Codes[i] = math.NaN(), notes.code(note{Text: show.Absence(d.runs[i], m.Metric)})
			continue
		}
		c.Values[i], c.Codes[i] = v.Metric.Value, notes.code(note{
			Text: display(show.Join(", ", v.Metric.Case, show.Basis(v.Metric)), maxName), Taint: v.Metric.Taint,
			Speculation: display(show.Speculation(v.Entry), maxName), Barred: compare.Barred(v.Entry), Kind: kindOf(v),
		})
		if v.Repeats > 1 || v.Run != d.runs[i] {
			c.Pooled[i] = pooled{d.index[v.Run], show.Repeats(v)}
		}
		if noise := noiseOf(v); noise != nil {
			c.Noise[i] = noise
		}
	}
	c.Notes = notes.values
	return c
}

// noiseOf returns an entry of column.Noise, or nil. The numbers are never shown, so a
// single run's are rounded to keep the data small.
func noiseOf(v *compare.Value) numbers {
	if !v.Ranked {
		return nil
	}
	if v.Repeats > 1 {
		low, high := v.Interval()
		return numbers{low, high}
	}
	n, ok := compare.NoiseOf(v.Entry)
	if !ok {
		return nil
	}
	low, high := v.Interval()
	return lo.Map(numbers{low, high, n.Weight(), n.Mean(), n.Variance()}, func(x float64, _ int) float64 { return show.Round(x, 6) })
}
