package record

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// FactsSuite names the quality score of the runner's hidden facts. Its number
// changes with the prompts.
const FactsSuite = "benchbook-hidden-facts/1"

// Suite returns the name of the user's suite, which is its hash, or "".
func (w *Workload) Suite() string {
	if w.SuiteSHA256 == "" {
		return ""
	}
	return "suite-" + w.SuiteSHA256[:min(len(w.SuiteSHA256), 12)]
}

// DecodeTPS is the tokens after the first chunk, over the time after it. It is
// unknown without a count from the server, or if all text came at once.
func (q *Request) DecodeTPS() (float64, bool) {
	if rate := q.decode(); rate > 0 && q.Fault == nil {
		return rate, true
	}
	return 0, false
}

func (q *Request) decode() float64 {
	return aboveZero(lo.FromPtr(q.OutputTokens)-max(q.FirstTokens, 1)) / aboveZero(q.LastS-q.FirstS)
}

// Observed returns the request as the archive holds it.
func (q *Request) Observed() schema.Request {
	request := schema.Request{StartS: new(q.StartS), Label: q.Case, Failed: q.Fault != nil}
	if q.Checks != nil {
		request.ChecksPassed, request.ChecksTotal = q.Checks.Passed, q.Checks.Total
	}
	if q.Fault != nil {
		return request
	}
	request.TTFTS, request.E2ES = lo.EmptyableToPtr(max(q.FirstS, 0)), lo.EmptyableToPtr(max(q.EndS, 0))
	request.InputTokens, request.OutputTokens, request.CachedTokens = q.InputTokens, q.OutputTokens, q.CachedTokens
	if rate, ok := q.DecodeTPS(); ok {
		request.DecodeTPS = &rate
	}
	return request
}

// A perRequest is one figure that each successful request can have. Of gives NaN for one that lacks it.
type perRequest struct {
	name    string
	clock   schema.Clock
	formula string
	of      func(*Request) float64
}

// The first figure of each name is the one shown, so the client's come first.
var timings = []perRequest{
	{schema.DecodeTPS, schema.ClockClient, "(output_tokens − first_tokens, else 1) / (last_s − first_s)", (*Request).decode},
	{schema.TTFT, schema.ClockClient, "first_s", func(q *Request) float64 { return aboveZero(q.FirstS) }},
	{schema.TPOT, schema.ClockClient, "(last_s − first_s) / (output_tokens − first_tokens, else 1)",
		func(q *Request) float64 { return 1 / q.decode() }},
	{schema.E2E, schema.ClockClient, "end_s", func(q *Request) float64 { return aboveZero(q.EndS) }},
	{schema.DecodeTPS, schema.ClockServer, "(server.decode_tokens − 1) / server.decode_s",
		func(q *Request) float64 { return aboveZero(q.server().DecodeTokens-1) / aboveZero(q.server().DecodeS) }},
	{schema.PrefillTPS, schema.ClockServer, "server.prefill_tokens / server.prefill_s",
		func(q *Request) float64 { return aboveZero(q.server().PrefillTokens) / aboveZero(q.server().PrefillS) }},
	{schema.PrefillTime, schema.ClockServer, "server.prefill_s", func(q *Request) float64 { return aboveZero(q.server().PrefillS) }},
}

// lengths returns the token counts. As in a workload, they leave out the depth, which
// is cached on purpose.
func lengths(depth int) []perRequest {
	beyond := ""
	if depth > 0 {
		beyond = " beyond workload.depth"
	}
	timed := func(n *int) float64 { return max(optional(n)-float64(depth), 0) }
	return []perRequest{
		{schema.InputTokens, schema.ClockUnknown, "input_tokens" + beyond, func(q *Request) float64 { return timed(q.InputTokens) }},
		{schema.OutputTokens, schema.ClockUnknown, "output_tokens", func(q *Request) float64 { return optional(q.OutputTokens) }},
		{schema.CachedTokens, schema.ClockUnknown, "cached_tokens" + beyond, func(q *Request) float64 { return timed(q.CachedTokens) }},
	}
}

// server returns the server's timings, which are all 0 if it sent none.
func (q *Request) server() ServerTimings { return lo.FromPtr(q.Server) }

// optional returns a number that a record may lack, or NaN. A figure that is computed from NaN is left out.
func optional[T int | float64](n *T) float64 {
	if n == nil {
		return math.NaN()
	}
	return float64(*n)
}

// aboveZero is optional for a number that is 0 where a record lacks it.
func aboveZero[T int | float64](n T) float64 {
	if n <= 0 {
		return math.NaN()
	}
	return float64(n)
}

// known returns a figure of each item that has it.
func known[T any](items []T, of func(T) float64) []float64 {
	return slices.DeleteFunc(lo.Map(items, func(item T, _ int) float64 { return of(item) }), math.IsNaN)
}

// A collector gathers the metrics of one run.
type collector struct {
	run     *Run
	good    []*Request
	metrics []schema.Metric
}

// Metrics computes every figure of the run. Failed requests count toward success,
// quality and the run's duration, and toward nothing else. Pointers are left to
// the caller.
func (r *Run) Metrics() []schema.Metric {
	c := collector{run: r, good: r.succeeded()}
	for _, figure := range slices.Concat(timings, lengths(r.Workload.Depth)) {
		values := known(c.good, figure.of)
		m := c.median(figure.name, slices.Clone(values), "median over successful requests of "+figure.formula)
		m.Clock, m.Samples, m.Repeats = figure.clock, values, r.Workload.SuiteSHA256 == ""
	}
	c.chunkGaps()
	c.totals()
	c.shares()
	c.speculation()
	c.telemetry()
	return slices.DeleteFunc(c.metrics, func(m schema.Metric) bool { return !finite(&m) })
}

func finite(m *schema.Metric) bool {
	sound := func(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
	return sound(m.Value) && !slices.ContainsFunc(m.Spread, func(f schema.Figure) bool { return !sound(f.Value) })
}

// add appends a figure, and returns it for the caller to complete. One whose value is NaN is left out in the end.
func (c *collector) add(name, stat string, value float64, formula string) *schema.Metric {
	m := schema.Metric{Name: name, Stat: stat, Clock: schema.ClockUnknown, Value: value, Formula: formula, Derived: true}
	if schema.Define(name).Timed {
		m.Clock = schema.ClockClient
	}
	c.metrics = append(c.metrics, m)
	return &c.metrics[len(c.metrics)-1]
}

// median adds the median of samples, with their spread. It sorts them.
func (c *collector) median(name string, samples []float64, formula string) *schema.Metric {
	m := c.add(name, schema.StatMedian, math.NaN(), formula)
	if m.N = len(samples); m.N > 0 {
		m.Value, m.Spread = statistics.Describe(samples)
	}
	return m
}

func (c *collector) chunkGaps() {
	var gaps []float64
	for _, q := range c.good {
		for _, us := range q.GapsUS {
			gaps = append(gaps, float64(us)/1e6)
		}
	}
	m := c.median(schema.ITL, gaps, "median of all gaps_us / 1,000,000")
	// Chunks that arrive in bursts have a median gap of zero, which is left out.
	if m.Value <= 0 {
		m.Stat, m.Value, m.Formula = schema.StatMean, aboveZero(lo.Mean(gaps)), "mean of all gaps_us / 1,000,000"
	}
	m.Spread = slices.DeleteFunc(m.Spread, func(f schema.Figure) bool { return f.Value <= 0 || f.Stat == m.Stat })
}

func (c *collector) totals() {
	rounds := lo.ToSlicePtr(c.run.Rounds)
	wall, tokens := lo.SumBy(rounds, (*Round).WallS), lo.SumBy(rounds, (*Round).outputTokens)
	if len(c.good) == 0 || wall <= 0 {
		return
	}
	m := c.add(schema.TotalOutputTPS, schema.StatSingle, aboveZero(tokens)/wall, "all output_tokens / duration")
	if rates := known(rounds, func(r *Round) float64 { return aboveZero(r.outputTokens()) / aboveZero(r.WallS()) }); len(rates) > 1 {
		m.N, m.Samples, m.Repeats = len(rates), rates, true
	}
	c.add(schema.RequestsPerS, schema.StatSingle, float64(len(c.good))/wall, "successful requests / duration")
	c.add(schema.WallTime, schema.StatSingle, wall, "sum over rounds of the latest start_s + end_s − the earliest start_s")
	c.add(schema.Concurrency, schema.StatMax, float64(c.run.inFlight()), "most requests between being sent and end_s at once")
}

func (c *collector) shares() {
	var checks Checks
	for _, q := range c.run.requests() {
		if q.Checks != nil {
			checks.Passed, checks.Total = checks.Passed+q.Checks.Passed, checks.Total+q.Checks.Total
		}
	}
	if checks.Total > 0 && len(c.good) > 0 {
		m := c.share(schema.Quality, checks.Passed, checks.Total, "100 × checks passed / all checks")
		m.Suite = cmp.Or(c.run.Workload.Suite(), FactsSuite)
	}
	c.share(schema.Success, len(c.good), len(c.run.requests()), "100 × requests without a fault / all requests")
}

func (c *collector) share(name string, part, whole int, formula string) *schema.Metric {
	m := c.add(name, schema.StatSingle, 100*float64(part)/float64(whole), formula)
	m.Passed, m.N = part, whole
	return m
}
