package format

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// A Stat is one statistic of a distribution, as it stands in a file.
type Stat struct {
	Name string
	Node *tree.Node
}

var percentile = regexp.MustCompile(`^p\d{1,2}(\.\d+)?$`)

// StatName returns our name for a statistic's key, or "" if the key is none.
func StatName(key string) string {
	switch key {
	case "median", "p50":
		return schema.StatMedian
	case "mean", "avg", "average":
		return schema.StatMean
	case "stdev", "std", "std_dev", "stddev":
		return schema.StatStdev
	case "total", "sum", "total_sum":
		return schema.StatTotal
	case "minimum", "maximum":
		return key[:3]
	case "p999":
		return "p99.9"
	case schema.StatMin, schema.StatMax, "p90", "p95", "p99":
		return key
	}
	if len(key) > 1 && key[0] == 'p' && percentile.MatchString(key) {
		return key
	}
	return ""
}

// Stats appends the statistics among an object's members, each name once.
func Stats(stats []Stat, object *tree.Node) []Stat { return statsBetween(stats, object, "", "") }

// statsBetween is Stats for keys that have the statistic between two texts, as p99_ttft_ms has.
func statsBetween(stats []Stat, object *tree.Node, prefix, suffix string) []Stat {
	for _, n := range object.Items() {
		key, starts := strings.CutPrefix(n.Key(), prefix)
		key, ends := strings.CutSuffix(key, suffix)
		if !starts || !ends || n.Kind() != tree.Number && !measured(n) || len(stats) > limits.Statistics {
			continue
		}
		if object.Key() == "percentiles" {
			key = "p" + strings.TrimPrefix(key, "p")
		}
		if name := StatName(key); name != "" && findStat(stats, name) < 0 {
			stats = append(stats, Stat{name, n})
		}
	}
	return stats
}

func findStat(stats []Stat, name string) int {
	return slices.IndexFunc(stats, func(s Stat) bool { return s.Name == name })
}

// Distribution records statistics of one set of samples, and reports whether it
// did. The median leads, else the mean, else the first that is not a deviation
// or a total; the leading metric takes m's samples, and the rest as its spread.
// Where the metric is ranked and covers the whole run, the mean and percentiles
// become metrics of their own instead, so that each has its cohort.
func (d *Draft) Distribution(m schema.Metric, stats []Stat, unit Unit) bool {
	if len(stats) > limits.Statistics {
		d.From.Exceed("a distribution", limits.Statistics, "statistic")
		return false
	}
	stats = slices.DeleteFunc(stats, func(s Stat) bool {
		absent := s.Node.Kind() != tree.Number
		if absent && (s.Name != schema.StatStdev || s.Node.Discarded()) { // One sample's deviation is rightly NaN.
			d.Feeds(s.Node, m.Name)
		}
		return absent
	})
	lead := findStat(stats, schema.StatMedian)
	if lead < 0 {
		lead = findStat(stats, schema.StatMean)
	}
	if lead < 0 {
		lead = slices.IndexFunc(stats, func(s Stat) bool { return s.Name != schema.StatStdev && s.Name != schema.StatTotal })
	}
	if lead < 0 {
		return false
	}
	ranked := m.Case == "" && schema.Define(m.Name).Better != schema.Neutral
	alone := func(s Stat) bool {
		return ranked && (s.Name == schema.StatMean || s.Name[0] == 'p') && s.Node.Num() > 0
	}
	var buf [16]schema.Figure
	spread := buf[:0]
	for i, s := range stats {
		if i != lead && !alone(s) {
			spread = append(spread, schema.Figure{Stat: s.Name, Value: unit.Convert(s.Node.Num())})
		}
	}
	m.Spread = append([]schema.Figure(nil), spread...)
	if m.Stat = stats[lead].Name; !d.keep(&m, unit.Convert(stats[lead].Node.Num()), unit.Formula, stats[lead].Node) {
		return false
	}
	m.Spread, m.Samples = nil, nil
	for i, s := range stats {
		if m.Stat = s.Name; i != lead && alone(s) {
			d.keep(&m, unit.Convert(s.Node.Num()), unit.Formula, s.Node)
		}
	}
	return true
}

// AddSamples records the statistics of some samples, the first of which stands at n. Of says what they are.
// A statistic that the run has already stays as it is.
func (d *Draft) AddSamples(m schema.Metric, values []float64, of string, n *tree.Node) {
	if m.N = len(values); m.N == 0 {
		return
	}
	if m.N <= MaxRequests {
		m.Samples = slices.Clone(values)
	}
	m.Value, m.Spread = statistics.Describe(values)
	m.Spread = slices.DeleteFunc(m.Spread, func(f schema.Figure) bool { return math.IsNaN(f.Value) || math.IsInf(f.Value, 0) })
	m.Stat, m.Formula, m.Clock = schema.StatMedian, "median "+of, cmp.Or(m.Clock, schema.ClockUnknown)
	for _, each := range Unspread(m) {
		if !slices.ContainsFunc(d.Metrics, func(o schema.Metric) bool { return o.SameSamples(&each) && o.Stat == each.Stat }) {
			d.Derive(each, each.Value, each.Formula, n)
		}
	}
}

// Unspread gives the mean and the percentiles of a ranked figure a metric each, after the figure
// itself, so that they share a cohort with tools that report only those.
func Unspread(m schema.Metric) []schema.Metric {
	all := []schema.Metric{m}
	all[0].Spread = nil
	for _, f := range m.Spread {
		if schema.Define(m.Name).Better == schema.Neutral || f.Stat != schema.StatMean && f.Stat[0] != 'p' {
			all[0].Spread = append(all[0].Spread, f)
			continue
		}
		own := m
		own.Stat, own.Value, own.Spread, own.Samples = f.Stat, f.Value, nil, nil
		own.Formula = f.Stat + strings.TrimPrefix(m.Formula, m.Stat)
		all = append(all, own)
	}
	return all
}

// tail keeps the percentiles from the 90th up, of the dozen that some tools print, and drops a total.
func tail(stats []Stat) []Stat {
	return slices.DeleteFunc(stats, func(s Stat) bool {
		return s.Name == schema.StatTotal || s.Name[0] == 'p' && (len(s.Name) < 3 || s.Name[1] != '9' || s.Name[2] == '.')
	})
}
