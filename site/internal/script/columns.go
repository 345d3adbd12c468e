package script

import (
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// Explore's list starts with the first few metrics that its runs have: these, the owner's
// own, and then the rest. In an archive that is mostly load tests, loadMetrics come first.
var (
	mainMetrics = []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.Quality, schema.Perplexity, schema.TotalOutputTPS}
	nextMetrics = []string{schema.TotalTokenTPS, schema.OutputPerGPU, schema.TokensPerGPU, schema.E2E}
	loadMetrics = []string{schema.TotalOutputTPS, schema.TotalTokenTPS, schema.OutputPerGPU, schema.TTFT, schema.DecodeTPS}
)

var builtinMetrics = namesOf(slices.Concat(schema.Catalogue(), schema.Computed()))

func namesOf(metrics []schema.Definition) []string {
	return lo.Map(metrics, func(m schema.Definition, _ int) string { return m.Name })
}

// A column is one figure of every run. A run that stands for a result has the result's.
type column struct {
	schema.Display
	// Name is the metric's, followed by a dot and Percentile if there is one. Without
	// one, the column has the figure that each run leads with.
	Name       string           `json:"name"`
	Percentile string           `json:"percentile"`
	Heading    string           `json:"heading"`
	Noun       string           `json:"noun"`
	Better     schema.Direction `json:"better"`
	Timed      bool             `json:"timed"`
	// Own marks a figure that the owner defined.
	Own    bool     `json:"own"`
	Values []number `json:"values"`
	// Codes has an index of Notes for each run.
	Notes []note `json:"notes"`
	Codes []int  `json:"codes"`
	// Spreads has an entry for each run that has repeats or a known noise.
	Spreads map[int]spread `json:"spreads"`

	metric string
	// figures has one or nil for each run, and kinds one of each kind, in order.
	figures, kinds []*compare.Value
	codes          compare.Numbering
}

// A note is what many figures share.
type note struct {
	// Text gives a figure's basis, or says why there is none.
	Text        string      `json:"text"`
	Taint       schema.Rule `json:"taint,omitzero"`
	Speculation string      `json:"speculation,omitzero"`
	FollowsRate bool        `json:"followsRate,omitzero"`
	// Barred says why the figure may not be ranked. Kind is equal for like figures.
	Barred string `json:"barred,omitzero"`
	Kind   int    `json:"kind"`
}

// noteOf leaves the Text and the Kind to its caller.
func noteOf(e compare.Entry) note {
	return note{Taint: e.Metric.Taint, Speculation: display(show.Speculation(e)), FollowsRate: compare.FollowsRate(e), Barred: compare.Barred(e)}
}

// A spread has the middle range of a figure, and what the figure is made of.
type spread struct {
	Low  number `json:"low"`
	High number `json:"high"`
	// The median of several runs has its Value and Run, and their count and range.
	Value   *number `json:"value,omitzero"`
	Run     *int    `json:"run,omitzero"`
	Repeats string  `json:"repeats,omitzero"`
	// Noise has the count, mean and variance of a single run's samples.
	Noise []number `json:"noise,omitempty"`
}

// spreadOf returns the spread of the figure that is shown for a run, if it has one.
func (d *Data) spreadOf(r *schema.Run, v *compare.Value) (spread, bool) {
	low, high := v.Interval()
	s := spread{Low: number(low), High: number(high)}
	if v.Repeats > 1 || v.Run != r {
		s.Value, s.Run, s.Repeats = new(number(v.Metric.Value)), new(d.index[v.Run]), show.Repeats(v)
	}
	if n := compare.NoiseOf(v.Entry); n.Weight() > 1 && v.Repeats == 1 {
		// These are never shown, so they are rounded to keep the data small.
		round := func(x float64) number { return number(show.Round(x, 7)) }
		s.Low, s.High, s.Noise = round(low), round(high), []number{round(n.Weight()), round(n.Mean()), round(n.Variance())}
	}
	return s, s.Run != nil || s.Noise != nil
}

// columns returns each metric that a run has, followed by its percentiles.
func (d *Data) columns() []*column {
	var first []string
	if 2*lo.CountBy(d.Index.Results, func(r *compare.Result) bool { return r.Workload.LoadTest() }) > len(d.Index.Results) {
		first = loadMetrics
	}
	order := slices.Concat(first, mainMetrics, namesOf(schema.OwnMetrics(d.Runs)), nextMetrics, builtinMetrics)
	// Measures has the computed metrics and the percentiles, but no metric that only describes a run.
	stats := map[string][]string{}
	for _, m := range compare.Measures(d.Index.Results) {
		stats[m.Metric] = append(stats[m.Metric], m.Stat)
	}
	for _, r := range d.Runs {
		for i := range r.Metrics {
			if name := r.Metrics[i].Name; stats[name] == nil {
				stats[name] = []string{""}
			}
		}
	}
	var all []*column
	for _, name := range lo.Uniq(order) {
		if len(stats[name]) > 0 && d.hasOtherMedian(name) {
			stats[name] = slices.Insert(stats[name], 1, schema.StatMedian)
		}
		for _, stat := range stats[name] {
			all = append(all, d.column(compare.Measure{Metric: name, Stat: stat}))
		}
	}
	// A run's figures lie together in memory, so each run is visited once.
	for i, r := range d.Runs {
		for _, c := range all {
			d.fill(c, i, r)
		}
	}
	return all
}

// hasOtherMedian reports whether a run has a metric's median, but leads with another statistic.
func (d *Data) hasOtherMedian(metric string) bool {
	return schema.Define(metric).Better != schema.Neutral && slices.ContainsFunc(d.Runs, func(r *schema.Run) bool {
		leading := compare.Figure(r, metric)
		return leading != nil && leading.Stat != schema.StatMedian && compare.Measure{Metric: metric, Stat: schema.StatMedian}.Of(r) != nil
	})
}

func (d *Data) column(m compare.Measure) *column {
	metric, count := schema.Define(m.Metric), len(d.Runs)
	c := &column{
		Display: metric.Display(), Name: m.String(), Percentile: m.Stat,
		Heading: display(show.MeasureHeading(m)), Noun: display(show.MeasureNoun(m)),
		Better: metric.Better, Timed: metric.Timed, Own: !schema.Builtin(m.Metric),
		Values: make([]number, count), Codes: make([]int, count), Spreads: map[int]spread{}, metric: m.Metric, figures: d.values(m),
	}
	for _, like := range compare.Partition(lo.Compact(c.figures), (*compare.Value).Kind) {
		c.kinds = append(c.kinds, like[0])
	}
	slices.SortFunc(c.kinds, inOrder)
	return c
}

func inOrder(a, b *compare.Value) int { return compare.OrderKinds(a.Entry, b.Entry) }

// fill enters the figure of the run with an index, or why it has none.
func (d *Data) fill(c *column, i int, r *schema.Run) {
	v, n, kind := c.figures[i], note{}, compare.Key(0)
	if v == nil {
		c.Values[i], n.Text = number(math.NaN()), show.Absence(r, c.metric)
	} else {
		c.Values[i], n, kind = number(v.Metric.Value), noteOf(v.Entry), v.Kind().Then(compare.KeyFor(v.Metric.Suite))
		if s, ok := d.spreadOf(r, v); ok {
			c.Spreads[i] = s
		}
	}
	code, isNew := c.codes.Of(kind.Then(compare.KeyFor(n)))
	if c.Codes[i] = code; !isNew {
		return
	}
	if v != nil {
		n.Text = display(show.Join(", ", v.Metric.Case, show.Basis(v.Metric)))
		n.Kind, _ = slices.BinarySearchFunc(c.kinds, v, inOrder)
	}
	c.Notes = append(c.Notes, n)
}

// values returns a figure or nil for each run: its result's if it stands for one, and otherwise its own.
func (d *Data) values(m compare.Measure) []*compare.Value {
	values := make([]*compare.Value, len(d.Runs))
	for _, results := range d.workloads {
		for _, v := range slices.Concat(compare.LikeFigures(results, m)) {
			values[d.index[v.Result.Run]] = v
		}
	}
	for i, r := range d.Runs {
		if d.results[i].Run == r {
			continue
		}
		if figure := m.Of(r); figure != nil {
			values[i] = compare.Alone(compare.Entry{Run: r, Metric: figure})
		}
	}
	return values
}
