package record

import (
	"cmp"
	"math"
	"slices"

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
	if q.Fault != nil || q.OutputTokens == nil || q.LastS <= q.FirstS {
		return 0, false
	}
	later := *q.OutputTokens - max(q.FirstTokens, 1)
	return float64(later) / (q.LastS - q.FirstS), later > 0
}

// A perRequest is one figure that each successful request can have.
type perRequest struct {
	name    string
	clock   schema.Clock
	formula string
	of      func(*Request) (float64, bool)
}

// The first figure of each name is the one shown, so the client's come first.
var timings = []perRequest{
	{schema.DecodeTPS, schema.ClockClient, "(output_tokens − first_tokens, else 1) / (last_s − first_s)", (*Request).DecodeTPS},
	{schema.TTFT, schema.ClockClient, "first_s", func(q *Request) (float64, bool) { return q.FirstS, q.FirstS > 0 }},
	{schema.TPOT, schema.ClockClient, "(last_s − first_s) / (output_tokens − first_tokens, else 1)", func(q *Request) (float64, bool) {
		rate, ok := q.DecodeTPS()
		return 1 / rate, ok
	}},
	{schema.E2E, schema.ClockClient, "end_s", func(q *Request) (float64, bool) { return q.EndS, q.EndS > 0 }},
	{schema.DecodeTPS, schema.ClockServer, "(server.decode_tokens − 1) / server.decode_s", func(q *Request) (float64, bool) {
		s := cmp.Or(q.Server, &noTimings)
		return float64(s.DecodeTokens-1) / s.DecodeS, s.DecodeTokens > 1 && s.DecodeS > 0
	}},
	{schema.PrefillTPS, schema.ClockServer, "server.prefill_tokens / server.prefill_s", func(q *Request) (float64, bool) {
		s := cmp.Or(q.Server, &noTimings)
		return float64(s.PrefillTokens) / s.PrefillS, s.PrefillTokens > 0 && s.PrefillS > 0
	}},
	{schema.PrefillTime, schema.ClockServer, "server.prefill_s", func(q *Request) (float64, bool) {
		s := cmp.Or(q.Server, &noTimings)
		return s.PrefillS, s.PrefillS > 0
	}},
}

// lengths leaves a depth out of the prompt, as workloads do: it is cached on purpose.
func lengths(depth int) []perRequest {
	beyond := ""
	if depth > 0 {
		beyond = " beyond workload.depth"
	}
	timed := func(n *int) (float64, bool) {
		v, ok := counted(n)
		return max(v-float64(depth), 0), ok
	}
	return []perRequest{
		{schema.InputTokens, schema.ClockUnknown, "input_tokens" + beyond, func(q *Request) (float64, bool) { return timed(q.InputTokens) }},
		{schema.OutputTokens, schema.ClockUnknown, "output_tokens", func(q *Request) (float64, bool) { return counted(q.OutputTokens) }},
		{schema.CachedTokens, schema.ClockUnknown, "cached_tokens" + beyond, func(q *Request) (float64, bool) { return timed(q.CachedTokens) }},
	}
}

var noTimings ServerTimings

func counted(n *int) (float64, bool) {
	if n == nil {
		return 0, false
	}
	return float64(*n), true
}

// A tally gathers the metrics of one run.
type tally struct {
	run     *Run
	good    []*Request
	metrics []schema.Metric
}

// Metrics computes every figure of the run. Failed requests count toward success,
// quality and the run's duration, and toward nothing else. Pointers are left to
// the caller.
func (r *Run) Metrics() []schema.Metric {
	t := tally{run: r, good: r.succeeded()}
	for _, figure := range slices.Concat(timings, lengths(r.Workload.Depth)) {
		t.perRequest(figure)
	}
	t.chunkGaps()
	t.totals()
	t.shares()
	t.speculation()
	t.telemetry()
	return slices.DeleteFunc(t.metrics, func(m schema.Metric) bool { return !finite(&m) })
}

func finite(m *schema.Metric) bool {
	sound := func(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
	return sound(m.Value) && !slices.ContainsFunc(m.Spread, func(f schema.Figure) bool { return !sound(f.Value) })
}

func (t *tally) samples(of func(*Request) (float64, bool)) []float64 {
	var samples []float64
	for _, q := range t.good {
		if v, ok := of(q); ok {
			samples = append(samples, v)
		}
	}
	return samples
}

// add appends a figure, and returns it for the caller to complete.
func (t *tally) add(name, stat string, value float64, formula string) *schema.Metric {
	m := schema.Metric{Name: name, Stat: stat, Clock: schema.ClockUnknown, Value: value, Formula: formula, Derived: true}
	if schema.Define(name).Timed {
		m.Clock = schema.ClockClient
	}
	t.metrics = append(t.metrics, m)
	return &t.metrics[len(t.metrics)-1]
}

func (t *tally) perRequest(figure perRequest) {
	samples := t.samples(figure.of)
	if len(samples) == 0 {
		return
	}
	median, spread := describe(slices.Clone(samples))
	m := t.add(figure.name, schema.StatMedian, median, "median over successful requests of "+figure.formula)
	m.Clock, m.N, m.Spread, m.Samples = figure.clock, len(samples), spread, samples
	m.Repeats = t.run.Workload.SuiteSHA256 == ""
}

func (t *tally) chunkGaps() {
	var gaps []float64
	for _, q := range t.good {
		for _, us := range q.GapsUS {
			gaps = append(gaps, float64(us)/1e6)
		}
	}
	if len(gaps) == 0 {
		return
	}
	// Chunks that arrive in bursts have a median gap of zero, which is left out.
	median, spread := describe(gaps)
	spread = slices.DeleteFunc(spread, func(f schema.Figure) bool { return f.Value <= 0 })
	if median > 0 {
		m := t.add(schema.ITL, schema.StatMedian, median, "median of all gaps_us / 1,000,000")
		m.N, m.Spread = len(gaps), spread
	} else if mean := sum(gaps) / float64(len(gaps)); mean > 0 {
		m := t.add(schema.ITL, schema.StatMean, mean, "mean of all gaps_us / 1,000,000")
		m.N, m.Spread = len(gaps), slices.DeleteFunc(spread, func(f schema.Figure) bool { return f.Stat == schema.StatMean })
	}
}

func (t *tally) totals() {
	var wall, tokens float64
	var rates []float64
	inFlight, allCounted := 0, true
	for i := range t.run.Rounds {
		round := &t.run.Rounds[i]
		n, known := round.outputTokens()
		seconds := round.WallS()
		wall, tokens, allCounted = wall+seconds, tokens+n, allCounted && known
		inFlight = max(inFlight, round.inFlight())
		if n > 0 && seconds > 0 {
			rates = append(rates, n/seconds)
		}
	}
	if len(t.good) == 0 || wall <= 0 {
		return
	}
	if allCounted && tokens > 0 {
		m := t.add(schema.TotalOutputTPS, schema.StatSingle, tokens/wall, "all output_tokens / duration")
		if len(rates) > 1 {
			m.N, m.Samples, m.Repeats = len(rates), rates, true
		}
	}
	t.add(schema.RequestsPerS, schema.StatSingle, float64(len(t.good))/wall, "successful requests / duration")
	t.add(schema.WallTime, schema.StatSingle, wall, "sum over rounds of the latest start_s + end_s − the earliest start_s")
	t.add(schema.Concurrency, schema.StatMax, float64(inFlight), "most requests between being sent and end_s at once")
}

func (t *tally) shares() {
	var checks Checks
	for _, round := range t.run.Rounds {
		for i := range round.Requests {
			if c := round.Requests[i].Checks; c != nil {
				checks.Passed, checks.Total = checks.Passed+c.Passed, checks.Total+c.Total
			}
		}
	}
	if checks.Total > 0 && len(t.good) > 0 {
		t.share(schema.Quality, checks.Passed, checks.Total, "100 × checks passed / all checks").Suite = cmp.Or(t.run.Workload.Suite(), FactsSuite)
	}
	if succeeded, ended := t.run.Counts(); ended > 0 {
		t.share(schema.Success, succeeded, ended, "100 × requests without a fault / all requests")
	}
}

func (t *tally) share(name string, part, whole int, formula string) *schema.Metric {
	m := t.add(name, schema.StatSingle, 100*float64(part)/float64(whole), formula)
	m.Passed, m.N = part, whole
	return m
}
