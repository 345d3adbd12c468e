package llamatimings

import (
	"cmp"
	"math"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

func (r *request) timed(name string) schema.Metric {
	m := schema.Metric{Name: name, Clock: schema.ClockServer, N: 1}
	if r.source == fromContext {
		m.Clock = schema.ClockEngine
	}
	return m
}

// cached returns the node that counts the prompt's cached tokens and that count,
// which is NaN where it is unknown.
func (r *request) cached() (at *tree.Node, tokens float64, formula string) {
	timings := timingsOf(r.row)
	timedTokens := timings.Get("prompt_n").Num()
	if n := timings.Get("cache_n"); n.Num() >= 0 {
		return n, n.Num(), ""
	}
	if n := cmp.Or(r.row.Get("usage", "prompt_tokens"), r.row.Get("tokens_evaluated")); n.Num() >= timedTokens {
		return n, n.Num() - timedTokens, n.Key() + " − prompt_n"
	}
	// A slot ends with the whole prompt and the reply but its last token. Drafts can leave a few more.
	if n := r.row.Get("slot_tokens"); n != nil {
		left := n.Num() + 1 - timedTokens - timings.Get("predicted_n").Num()
		if left <= 1 || (timings.Get("draft_n").Num() > 0 && left <= 16) {
			left = 0
		}
		return n, left, "the slot's tokens at the end − those that were timed"
	}
	return nil, math.NaN(), ""
}

// fed names the metric that each time and rate gives.
var fed = []format.Field{
	{Name: schema.PrefillTime, At: "prompt_ms"}, {Name: schema.PrefillTPS, At: "prompt_per_second"},
	{Name: schema.DecodeTime, At: "predicted_ms"}, {Name: schema.DecodeTPS, At: "predicted_per_second"},
	{Name: schema.E2E, At: "total_ms"}, {Name: schema.LoadTime, At: "load_ms"},
}

func (r *request) readFigures(d *format.Draft) {
	timings, task := timingsOf(r.row), lo.FromPtr(r.task)
	if r.source != fromServer || task.launched && !task.shared {
		d.Workload.Concurrency = new(1)
	}
	for _, f := range fed {
		d.Feeds(timings.Get(f.At), f.Name)
	}
	r.readLengths(d, timings)
	r.readDecode(d, timings)
	r.readPrefill(d, timings)
	if total := timings.Get("total_ms"); r.source == fromServer && total.Num() > 0 {
		d.Add(r.timed(schema.E2E), total, format.Milliseconds)
		d.RecomputeWithin(total, timings.Get("prompt_ms").Num()+timings.Get("predicted_ms").Num(), 0.02/total.Num(), "prompt time + eval time", schema.E2E)
	}
	// Without a warm-up, as in llama-cpp-python, the "load time" is that of the first prompt.
	if load := timings.Get("load_ms"); load.Num() > 0 && !r.reused && !(math.Abs(load.Num()/timings.Get("prompt_ms").Num()-1) < 0.05) {
		d.Add(r.timed(schema.LoadTime), load, format.Milliseconds)
	}
	if drafted := timings.Get("draft_n"); drafted.Num() > 0 {
		d.Share(schema.Metric{Name: schema.DraftAcceptance}, timings.Get("draft_n_accepted").Num(), drafted.Num(), "draft_n_accepted / draft_n", drafted)
	}
	if task.shared {
		d.Doubt("the server had other requests at the same time, so the rates are not those of one user")
	}
	if r.row.Get("truncated").Is(true) || task.cut {
		d.Doubt("the request did not fit the context, so the server cut it, and its rates are those of a shorter one")
	}
}

func (r *request) readLengths(d *format.Draft, timings *tree.Node) {
	prompt, reply := timings.Get("prompt_n"), timings.Get("predicted_n")
	input, output := prompt.Num(), reply.Num()
	if r.source == fromContext && timings.Get("prompt_ms").Num() == 0 { // A count of none is printed as 1.
		input = math.NaN()
	}
	if at, cached, formula := r.cached(); at != nil && formula == "" {
		input += cached
		d.Add(schema.Metric{Name: schema.CachedTokens}, at, format.AsIs)
		d.Derive(schema.Metric{Name: schema.InputTokens}, input, "prompt_n + cache_n", prompt)
	} else if at != nil {
		input += cached
		d.Derive(schema.Metric{Name: schema.CachedTokens}, cached, formula, at)
		d.Derive(schema.Metric{Name: schema.InputTokens}, input, "prompt_n + cached tokens", prompt)
	}
	switch {
	case r.source != fromContext:
		d.Add(schema.Metric{Name: schema.OutputTokens}, reply, format.AsIs)
	case timings.Get("predicted_ms").Num() > 0:
		output++
		d.Derive(schema.Metric{Name: schema.OutputTokens}, output, "runs + the first token, which comes with the prompt", reply)
	}
	d.Lengths(input, output, 0, 0)
}

// rateOver returns tokens a second, and the share by which two decimals of the time can move it.
func rateOver(tokens float64, ms *tree.Node) (rate, slack float64) {
	return 1000 * tokens / ms.Num(), 0.005 / math.Max(ms.Num()-0.005, 1e-9)
}

// countsSteps reports whether a server's decode rate leaves out the first token, as
// newer builds do.
func countsSteps(timings *tree.Node) bool {
	stated, tokens := timings.Get("predicted_per_second").Num(), timings.Get("predicted_n").Num()
	steps, _ := rateOver(tokens-1, timings.Get("predicted_ms"))
	all, _ := rateOver(tokens, timings.Get("predicted_ms"))
	return math.Abs(stated-steps) < math.Abs(stated-all)
}

// oneTokenRate is below the million that the server states for a reply of one token,
// and far above any real rate.
const oneTokenRate = 1e5

func (r *request) readDecode(d *format.Draft, timings *tree.Node) {
	m, rate, tokens, ms := r.timed(schema.DecodeTPS), timings.Get("predicted_per_second"), timings.Get("predicted_n"), timings.Get("predicted_ms")
	counted := tokens.Num()
	switch {
	case r.source == fromChat:
		if rate.Num() > 0 && rate.Num() < oneTokenRate {
			d.Add(m, rate, format.AsIs)
			d.Notes = append(d.Notes, "llama-cli prints no lengths. Its decode rate may count the first token, which flatters a short reply.")
		}
		return
	case r.source == fromServer && counted <= 1:
		d.Notes = append(d.Notes, format.NoteOneToken)
		return
	case !(ms.Num() > 0):
		return
	case r.source == fromContext:
		d.Add(m, rate, format.AsIs)
	case rate == nil || countsSteps(timings):
		counted--
		d.Add(m, rate, format.AsIs)
	default:
		d.DecodeOverSteps(m, rate, tokens)
	}
	want, slack := rateOver(counted, ms)
	if rate == nil {
		d.Derive(m, want, "decode steps / predicted_ms", ms)
	}
	d.RecomputeWithin(rate, want, slack, "its tokens / predicted_ms", schema.DecodeTPS)
	d.Add(r.timed(schema.DecodeTime), ms, format.Milliseconds)
}

func (r *request) readPrefill(d *format.Draft, timings *tree.Node) {
	m, rate, tokens, ms := r.timed(schema.PrefillTPS), timings.Get("prompt_per_second"), timings.Get("prompt_n"), timings.Get("prompt_ms")
	if r.source == fromChat && rate.Num() > 0 {
		d.Add(m, rate, format.AsIs)
	}
	if !(ms.Num() > 0 && tokens.Num() > 0) {
		return
	}
	want, slack := rateOver(tokens.Num(), ms)
	if !d.Add(m, rate, format.AsIs) {
		d.Derive(m, want, "prompt_n / prompt_ms", ms)
	}
	d.RecomputeWithin(rate, want, slack, "prompt_n / prompt_ms", schema.PrefillTPS)
	d.Add(r.timed(schema.PrefillTime), ms, format.Milliseconds)
	d.ShortPrompt(tokens)
	if at, _, _ := r.cached(); at == nil && (r.reused || tokens.Num() == 1) {
		d.Doubt("a part of the prompt seems to have come from cache, and the log does not say how much",
			schema.PrefillTPS, schema.PrefillTime, schema.E2E)
	}
}
