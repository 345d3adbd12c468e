package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// requests are those of one run.
type requests struct {
	list      []schema.Request
	series    []*series
	succeeded int
}

// A series is one figure of each request of a run: NaN where a request lacks it, or failed.
type series struct {
	schema.Metric
	values []float64
	// of says what the values are, and first is the place of the first.
	of    string
	first *tree.Node
}

// add takes in a request, with a value for each series.
func (q *requests) add(at *tree.Node, failed bool, values []float64) {
	if q.list = append(q.list, schema.Request{Failed: failed}); len(q.list) <= format.MaxRequests {
		q.list[len(q.list)-1].Pointer = at.Pointer()
	}
	if !failed {
		q.succeeded++
	}
	for i, s := range q.series {
		s.values = append(s.values, values[i])
	}
}

// values returns a metric's figure for each request.
func (q *requests) values(name string) []float64 {
	if s := q.find(name); s != nil {
		return s.values
	}
	return slices.Repeat([]float64{math.NaN()}, len(q.list))
}

func (q *requests) find(name string) *series {
	return lo.FindOrElse(q.series, nil, func(s *series) bool { return s.Name == name && s.Case == "" })
}

// longestRequest and longestRun, in days, are what no test's request and no run of requests takes.
const longestRequest, longestRun = 1.0 / 24, 1

// tick returns the seconds in one unit of the requests' clock, or NaN if their times do not prove it. A number
// such as 46024.5 is a spreadsheet's date, or the seconds since a machine started.
func (q *requests) tick() float64 {
	start, end := q.values(fieldStart), q.values(fieldEnd)
	if !format.MayBeDays(statistic(start, schema.StatMin)) {
		return 1
	}
	span := statistic(start, schema.StatMax) - statistic(start, schema.StatMin)
	lasted := statistic(lo.ZipBy2(start, end, func(start, end float64) float64 { return end - start }), schema.StatMean)
	took := statistic(q.values(schema.E2E), schema.StatMean)
	if math.IsNaN(took) {
		took = statistic(q.values(schema.TTFT), schema.StatMean)
	}
	switch {
	case lasted < took/2 && lasted*format.Day > took/2 && lasted < longestRequest: // As seconds, they would end before their own times.
		return format.Day
	case lasted > longestRequest, span > longestRun && !(span < took):
		return 1
	}
	return math.NaN()
}

// summarise gives a run the statistics of its requests, and what follows from them. The
// figures that its file states stay as they are.
func (q *requests) summarise(d *format.Draft, at *tree.Node) {
	// derive returns a metric's series, or computes it for each request that did not fail.
	derive := func(name, of string, formula func(i int) float64) []float64 {
		values := q.values(name)
		if q.find(name) == nil {
			for i := range values {
				if v := formula(i); !q.list[i].Failed && v > 0 && !math.IsInf(v, 0) {
					values[i] = v
				}
			}
			q.series = append(q.series, &series{format.Clocked(name, schema.ClockClient), values, of, at})
		}
		return values
	}
	start, end, first := q.values(fieldStart), q.values(fieldEnd), q.values(schema.TTFT)
	input, output := q.values(schema.InputTokens), q.values(schema.OutputTokens)
	whole := derive(schema.E2E, "end_s − start_s", func(i int) float64 { return end[i] - start[i] })
	decode := derive(schema.DecodeTPS, "(output_tokens − 1) / (e2e_s − ttft_s)", func(i int) float64 {
		rate, _ := (&record.Request{OutputTokens: count(output[i]), FirstS: first[i], LastS: whole[i]}).DecodeTPS()
		return rate
	})
	derive(schema.TPOT, "1 / decode_tps", func(i int) float64 { return 1 / decode[i] })
	derive(schema.RequestOutputTPS, "output_tokens / e2e_s", func(i int) float64 { return output[i] / whole[i] })

	for _, s := range q.series {
		if schema.Define(s.Name).Name != "" {
			d.AddSamples(s.Metric, known(s.values), "over successful requests of "+s.of, s.first)
		}
	}
	w := &d.Workload
	length := func(stated *int, values []float64) *int {
		mean := format.RoundLength(statistic(values, schema.StatMean))
		w.Measured = w.Measured || stated == nil && mean != nil
		return cmp.Or(stated, mean)
	}
	w.InputTokens, w.OutputTokens = length(w.InputTokens, input), length(w.OutputTokens, output)
	q.addTotals(d, start, end, whole, output, at)
	slices.SortStableFunc(d.Metrics, func(a, b schema.Metric) int { return figureOrder(a.Name, a.Stat) - figureOrder(b.Name, b.Stat) })
	if began := statistic(start, schema.StatMin); len(q.list) <= format.MaxRequests {
		for i := range q.list {
			r := &q.list[i]
			r.StartS, r.TTFTS, r.E2ES, r.DecodeTPS = optional(start[i]-began), optional(first[i]), optional(whole[i]), optional(decode[i])
			r.InputTokens, r.OutputTokens = count(input[i]), count(output[i])
		}
		d.Requests = q.list
	}
}

// addTotals adds the rates over the whole run. They need its duration, or the times of each successful request.
func (q *requests) addTotals(d *format.Draft, start, end, whole, output []float64, at *tree.Node) {
	tokens, began, ended := 0.0, math.Inf(1), math.Inf(-1)
	for i, r := range q.list {
		last := end[i]
		if math.IsNaN(last) {
			last = start[i] + whole[i]
		}
		if !r.Failed {
			tokens += output[i]
		}
		if !r.Failed || !math.IsNaN(start[i]+last) {
			began, ended = min(began, start[i]), max(ended, last)
		}
	}
	add := func(name string, value float64, formula string) {
		if d.Metric(name) == nil && value > 0 {
			d.Derive(format.Clocked(name, schema.ClockClient), value, formula, at)
		}
	}
	add(schema.WallTime, ended-began, "the latest end of a request − the earliest start_s")
	if duration := d.Metric(schema.WallTime); duration != nil && duration.N <= 1 {
		seconds := duration.Value
		add(schema.TotalOutputTPS, tokens/seconds, "all output_tokens / wall_s")
		add(schema.RequestsPerS, float64(q.succeeded)/seconds, "successful requests / wall_s")
	}
}

func known(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }

func statistic(values []float64, stat string) float64 { return statistics.Of(known(values), stat) }

func optional(v float64) *float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return &v
}

func count(v float64) *int {
	if !(v >= 0 && v < 1e12) {
		return nil
	}
	return new(int(math.Round(v)))
}
