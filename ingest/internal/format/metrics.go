package format

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// A Unit converts a file's figures to the catalogue's unit.
type Unit struct {
	// Per is how many of the file's unit make one of ours; 0 means 1.
	Per     float64
	Formula string
}

// Units that several formats use.
var (
	AsIs         = Unit{}
	Milliseconds = Unit{1e3, "milliseconds / 1000"}
	Nanoseconds  = Unit{1e9, "nanoseconds / 10⁹"}
	Bytes        = Unit{1 << 30, "bytes / 2³⁰"}
	Ratio        = Unit{0.01, "ratio × 100"}
)

// Convert returns a figure in the catalogue's unit.
func (u Unit) Convert(v float64) float64 {
	if u.Per == 0 {
		return v
	}
	return v / u.Per
}

// Read completes a metric with the value and place of a number.
func Read(m schema.Metric, n *tree.Node, unit Unit) (schema.Metric, bool) {
	v, ok := n.Float()
	if !ok {
		return m, false
	}
	return placed(m, unit.Convert(v), unit.Formula, n), true
}

// placed completes a metric with a value that stands at n, or follows from it.
func placed(m schema.Metric, value float64, formula string, n *tree.Node) schema.Metric {
	m.Value, m.Formula, m.Pointer, m.Line = value, formula, n.Pointer(), n.Line()
	m.Clock, m.Stat = cmp.Or(m.Clock, schema.ClockUnknown), cmp.Or(m.Stat, schema.StatSingle)
	return m
}

// Add records the number at n as the metric m, and reports whether it did. Stat
// defaults to single, and Clock to unknown.
func (d *Draft) Add(m schema.Metric, n *tree.Node, unit Unit) bool {
	m, ok := Read(m, n, unit)
	return ok && d.keep(m, n)
}

// Derive records a figure that a formula gives from what stands at n. A value
// that is not finite stands for a formula that lacked an input.
func (d *Draft) Derive(m schema.Metric, value float64, formula string, n *tree.Node) bool {
	m, ok := Derived(m, value, formula, n)
	return ok && d.keep(m, n)
}

// Derived completes a metric with a computed value, and the place of its inputs.
func Derived(m schema.Metric, value float64, formula string, n *tree.Node) (schema.Metric, bool) {
	m.Derived = true
	return placed(m, value, formula, n), !math.IsNaN(value) && !math.IsInf(value, 0)
}

// keep refuses a time or rate of zero or below, which is never a result.
func (d *Draft) keep(m schema.Metric, n *tree.Node) bool {
	if math.IsInf(m.Value, 0) {
		return false
	}
	if m.Value <= 0 && schema.Define(m.Name).Timed {
		if d.Status != schema.Failed {
			d.Contradict(n, n.Pointer()+" gives "+m.Name+" as "+Short(m.Value)+", which is no measurement and is left out", m.Name)
		}
		return false
	}
	if len(d.Metrics) == limits.Figures {
		d.From.Exceed("a run", limits.Figures, "figure")
		return false
	}
	d.Metrics = append(d.Metrics, m)
	return true
}

// AddQuoted records a figure that the text at n states.
func (d *Draft) AddQuoted(m schema.Metric, value float64, formula string, n *tree.Node) bool {
	return d.keep(placed(m, value, formula, n), n)
}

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
	case "mean", "avg":
		return schema.StatMean
	case "stdev", "std", "std_dev", "stddev":
		return schema.StatStdev
	case "total", "sum", "total_sum":
		return schema.StatTotal
	case schema.StatMin, schema.StatMax, "p90", "p95", "p99":
		return key
	}
	if len(key) > 1 && key[0] == 'p' && percentile.MatchString(key) {
		return key
	}
	return ""
}

// Stats appends the statistics among an object's members, each name once.
func Stats(stats []Stat, object *tree.Node) []Stat {
	for _, n := range object.Items() {
		name := StatName(n.Key())
		if name != "" && n.Kind() == tree.Number && len(stats) <= limits.Statistics && findStat(stats, name) < 0 {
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
	stats = slices.DeleteFunc(stats, func(s Stat) bool { return s.Node.Kind() != tree.Number })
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
	m.Stat = stats[lead].Name
	var buf [16]schema.Figure
	spread := buf[:0]
	for i, s := range stats {
		if i != lead && !alone(s) {
			spread = append(spread, schema.Figure{Stat: s.Name, Value: unit.Convert(s.Node.Num())})
		}
	}
	if len(spread) > 0 {
		m.Spread = append(make([]schema.Figure, 0, len(spread)), spread...)
	}
	if !d.Add(m, stats[lead].Node, unit) {
		return false
	}
	m.Spread, m.Samples = nil, nil
	for i, s := range stats {
		if m.Stat = s.Name; i != lead && alone(s) {
			d.Add(m, s.Node, unit)
		}
	}
	return true
}

// Percent returns a metric for passed of total, derived from what stands at n.
func Percent(m schema.Metric, passed, total float64, formula string, n *tree.Node) (schema.Metric, bool) {
	m, ok := Derived(m, 100*passed/total, formula, n)
	if ok = ok && passed >= 0 && passed <= total; ok {
		m.Passed, m.N = int(passed), int(total)
	}
	return m, ok
}

// Share records passed of total as a percentage, if both are there. More passed
// than there are is a mismatch.
func (d *Draft) Share(m schema.Metric, passed, total float64, formula string, n *tree.Node) bool {
	if passed > total || passed < 0 {
		d.Contradict(n, n.Pointer()+" counts "+Short(passed)+" of "+Short(total), m.Name)
	}
	m, ok := Percent(m, passed, total, formula, n)
	return ok && d.keep(m, n)
}

// Tally sets the status, the success rate and the failures from counts of
// requests. It comes before the run's other metrics, because the zeros of a run
// that failed are no mismatch.
func (d *Draft) Tally(succeeded, total float64, formula string, n *tree.Node) {
	if succeeded < total {
		d.Status = schema.Partial
		d.Failures = append(d.Failures, Short(total-succeeded)+" of "+Short(total)+" requests failed")
	}
	if succeeded == 0 {
		d.Status = schema.Failed
	}
	d.Share(schema.Metric{Name: schema.Success}, succeeded, total, formula, n)
}

// RoundLength turns a measured average length into the length of a workload,
// and returns nil for a value that is no length.
func RoundLength(average float64) *int {
	if !(average >= 1 && average < 1e12) {
		return nil
	}
	return new(compare.RoundLength(average))
}
