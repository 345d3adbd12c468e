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
		schema.E2E, schema.TPOT, schema.ITL, schema.RequestsPerS, schema.CombinedTPS, schema.GPUMemory,
	}
	// loadMetrics come first in an archive that is mostly load tests.
	loadMetrics = []string{schema.TotalOutputTPS, schema.TotalTokenTPS, schema.TTFT, schema.DecodeTPS}
)

// A column is one figure of every run.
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
}

type note struct {
	Text  string      `json:"text"`
	Taint schema.Rule `json:"taint,omitempty"`
}

// columns returns each explored metric that a run has, followed by its percentiles.
func columns(runs []*schema.Run) []column {
	names := explored
	loadTests := lo.CountBy(runs, func(r *schema.Run) bool {
		w := compare.WorkloadOf(r)
		return w.Concurrency > 1 || w.Rate > 0
	})
	if 2*loadTests > len(runs) {
		names = lo.Uniq(slices.Concat(loadMetrics, explored))
	}
	all := []column{}
	for _, name := range names {
		leading := lo.Map(runs, func(r *schema.Run, _ int) *schema.Metric { return compare.Figure(r, name) })
		if lo.Count(leading, nil) == len(runs) {
			continue
		}
		all = append(all, columnOf(runs, name, "", leading))
		for _, stat := range percentiles(runs, leading) {
			figures := lo.Map(runs, func(r *schema.Run, i int) *schema.Metric { return percentileOf(r, leading[i], stat) })
			all = append(all, columnOf(runs, name, stat, figures))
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

// percentileOf returns a percentile as a figure of its own, or nil.
func percentileOf(r *schema.Run, leading *schema.Metric, stat string) *schema.Metric {
	for i := range r.Metrics {
		if m := &r.Metrics[i]; describesSame(m, leading) {
			if value, ok := m.Figure(stat); ok {
				figure := *m
				figure.Stat, figure.Value = stat, value
				return &figure
			}
		}
	}
	return nil
}

// columnOf takes one figure for each run, or nil.
func columnOf(runs []*schema.Run, name, percentile string, figures []*schema.Metric) column {
	c := column{metric: metricOf(name), Name: show.Join(".", name, percentile), Percentile: percentile,
		Values: make(numbers, len(runs)), Codes: make([]int, len(runs))}
	if percentile != "" {
		c.Heading = schema.Define(name).Label + " " + percentile + ", " + c.Unit
	}
	var notes dictionary[note]
	for i, m := range figures {
		if m == nil {
			c.Values[i], c.Codes[i] = math.NaN(), notes.code(note{Text: show.Absence(runs[i], name)})
			continue
		}
		c.Values[i], c.Codes[i] = m.Value, notes.code(note{display(show.Join(", ", m.Case, show.Basis(m)), maxName), m.Taint})
	}
	c.Notes = notes.values
	return c
}
