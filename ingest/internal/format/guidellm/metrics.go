package guidellm

import (
	"cmp"
	"fmt"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

func successful(b *tree.Node, metric string) *tree.Node {
	return b.Get("metrics", metric, "successful")
}

func readMetrics(d *format.Draft, b *tree.Node, requests int) {
	if d.Expect = []string{schema.TotalOutputTPS, schema.TTFT, schema.TPOT, schema.E2E}; d.Status == schema.Failed {
		return // A failed run reports zeros, which are no measurements.
	}
	readRates(d, b)
	// GuideLLM's ITL is our time per token. Its own TPOT has had two other definitions.
	perToken := successful(b, "inter_token_latency_ms")
	d.DecodeFromTPOT(perToken.Get("median"), format.Milliseconds, requests)
	for _, s := range []struct {
		name, key string
		unit      format.Unit
	}{
		{schema.TTFT, "time_to_first_token_ms", format.Milliseconds}, {schema.TPOT, "inter_token_latency_ms", format.Milliseconds},
		{schema.E2E, "request_latency", format.AsIs},
		{schema.InputTokens, "prompt_token_count", format.AsIs}, {schema.OutputTokens, "output_token_count", format.AsIs},
	} {
		m := format.Clocked(s.name, schema.ClockClient)
		m.N = requests
		// A time that was not taken, as without streaming, enters as 0.
		if n := successful(b, s.key); n.Get("mean").Num() > 0 || n.Get("mean").Discarded() {
			d.Distribution(m, statistics(n), s.unit)
		}
	}
	d.Add(schema.Metric{Name: schema.Concurrency, Stat: schema.StatMean}, successful(b, "request_concurrency").Get("mean"), format.AsIs)

	timed, chunks := successful(b, "output_tokens_per_iteration").Get("count"), successful(b, "request_streaming_iterations_count").Get("total_sum")
	if timed.Num() > 0 && timed.Num() < chunks.Num()/2 && successful(b, "output_tokens_per_iteration").Get("mean").Num() > 2 {
		d.Contradict(timed, fmt.Sprintf("only %s of %s streamed chunks were timed, so the first token is late and decode too fast; reasoning may have been counted but not timed",
			timed.Text(), chunks.Text()), schema.TTFT, schema.TPOT, schema.DecodeTPS, schema.TotalDecodeTPS)
	}
	readRequests(d, b, requests)
}

func readRates(d *format.Draft, b *tree.Node) {
	client := func(name string) schema.Metric { return schema.Metric{Name: name, Clock: schema.ClockClient} }
	rate, tokens := successful(b, "output_tokens_per_second").Get("mean"), successful(b, "output_token_count").Get("total_sum")
	// The old layout's rate starts at the first request, and the later ones' at the first token.
	requests, length := successful(b, "requests_per_second").Get("mean"), successful(b, "output_token_count").Get("mean")
	switch {
	case b.Get("config") == nil:
		d.Add(client(schema.TotalOutputTPS), rate, format.AsIs)
	case !trimmed(b):
		d.Derive(client(schema.TotalOutputTPS), tokens.Num()/b.Get("duration").Num(), "output tokens / duration", tokens)
	case requests.Num() > 0:
		d.Derive(client(schema.TotalOutputTPS), requests.Num()*length.Num(), "requests_per_second × mean output tokens", requests)
	}
	if b.Get("config") != nil && (rate.Num() > 0 || rate.Discarded()) {
		d.Add(client(schema.TotalDecodeTPS), rate, format.AsIs)
	}
	if requests.Num() > 0 || requests.Discarded() {
		d.Add(client(schema.RequestsPerS), requests, format.AsIs)
	}
	d.Add(client(schema.WallTime), b.Get("duration"), format.AsIs)
	d.Recompute(b.Get("duration"), b.Get("end_time").Num()-b.Get("start_time").Num(), "end_time - start_time", schema.WallTime)
}

// trimmed reports whether a warm-up or a cool-down was cut from the duration. The
// token counts then still hold every request that overlaps it, whole.
func trimmed(b *tree.Node) bool {
	for _, phase := range []string{"warmup", "cooldown"} {
		asked := b.Get("config", phase)
		if b.Get(phase+"_duration").Num() > 0.005*b.Get("duration").Num() || asked.Num() > 0 || asked.Get("percent").Num() > 0 || asked.Get("value").Num() > 0 {
			return true
		}
	}
	return false
}

func statistics(n *tree.Node) []format.Stat {
	percentiles := n.Get("percentiles")
	return []format.Stat{
		{Name: schema.StatMedian, Node: n.Get("median")}, {Name: schema.StatMean, Node: n.Get("mean")},
		{Name: schema.StatStdev, Node: n.Get("std_dev")}, {Name: schema.StatMin, Node: n.Get("min")}, {Name: schema.StatMax, Node: n.Get("max")},
		{Name: "p90", Node: percentiles.Get("p90")}, {Name: "p95", Node: percentiles.Get("p95")},
		{Name: "p99", Node: percentiles.Get("p99")}, {Name: "p99.9", Node: percentiles.Get("p999")},
	}
}

// readRequests takes only times and counts, and only if the report kept every request.
func readRequests(d *format.Draft, b *tree.Node, requests int) {
	kept := b.Get("requests", "successful").Items()
	if len(kept) != requests || requests > format.MaxRequests {
		return
	}
	for _, n := range kept {
		r := schema.Request{
			E2ES: n.Get("request_latency").FloatPtr(), Pointer: n.Pointer(),
			InputTokens: n.Get("prompt_tokens").IntPtr(), OutputTokens: n.Get("output_tokens").IntPtr(),
		}
		if start := cmp.Or(n.Get("request_start_time"), n.Get("start_time")).Num() - b.Get("start_time").Num(); start >= 0 && start < 1e8 {
			r.StartS = &start
		}
		if ms := n.Get("time_to_first_token_ms").Num(); ms > 0 {
			r.TTFTS = new(ms / 1000)
		}
		if ms := n.Get("inter_token_latency_ms").Num(); ms > 1e-9 {
			r.DecodeTPS = new(1000 / ms)
		}
		d.Requests = append(d.Requests, r)
	}
}
