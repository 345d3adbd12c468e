package serving

import (
	"fmt"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

func readMetrics(d *format.Draft, row *tree.Node) {
	if d.Status == schema.Failed {
		return // A failed run reports zeros, which are no measurements.
	}
	completed := row.Get("completed").Count()
	d.Expect = []string{schema.TotalOutputTPS, schema.TTFT}
	// Early SGLang saved no time per token, and a reply of one token has none.
	if (dialect(row) == VLLM || row.Get("median_tpot_ms") != nil) && row.Get("total_output_tokens").Count() > completed {
		d.Expect = append(d.Expect, schema.TPOT)
	}
	for _, rate := range [][2]string{
		{schema.TotalOutputTPS, "output_throughput"}, {schema.TotalTokenTPS, "total_token_throughput"}, {schema.TotalTokenTPS, "total_throughput"},
		{schema.RequestsPerS, "request_throughput"}, {schema.WallTime, "duration"},
	} {
		m, n := schema.Metric{Name: rate[0], Clock: schema.ClockClient}, row.Get(rate[1])
		if slow := float64(completed) / row.Get("duration").Num(); m.Name == schema.RequestsPerS && n.Num() == 0 && slow <= 0.005 {
			d.Derive(m, slow, "completed / duration", n) // The console rounds it to 0.00.
		} else if d.Metric(m.Name) == nil {
			d.Add(m, n, format.AsIs)
		}
	}
	d.DecodeFromTPOT(row.Get("median_tpot_ms"), format.Milliseconds, completed)
	readLatencies(d, row, completed)
	if peak := row.Get("max_output_tokens_per_s"); peak.Num() > 0 {
		d.Add(schema.Metric{Name: schema.PeakOutputTPS, Stat: schema.StatMax, Clock: schema.ClockClient}, peak, format.AsIs)
	}
	d.Add(schema.Metric{Name: schema.Goodput, Clock: schema.ClockClient}, row.First("request_goodput", "request_goodput:"), format.AsIs)
	d.Add(schema.Metric{Name: schema.Concurrency, Stat: schema.StatMean}, row.Get("concurrency"), format.AsIs)
	d.Detail("Peak concurrent requests", row.Get("max_concurrent_requests"))
	d.Add(schema.Metric{Name: schema.AcceptLength, Stat: schema.StatMean}, row.First("accept_length", "spec_decode_acceptance_length"), format.AsIs)
	d.Add(schema.Metric{Name: schema.DraftAcceptance}, row.Get("spec_decode_acceptance_rate"), format.AsIs)
	for _, length := range [][2]string{{schema.InputTokens, "total_input_tokens"}, {schema.OutputTokens, "total_output_tokens"}} {
		total := row.Get(length[1])
		m := schema.Metric{Name: length[0], Stat: schema.StatMean, N: completed, Spread: []schema.Figure{{Stat: schema.StatTotal, Value: total.Num()}}}
		d.Derive(m, total.Num()/float64(completed), length[1]+" / completed", total)
	}
	recompute(d, row)
	readRequests(d, row)
}

func readLatencies(d *format.Draft, row *tree.Node, completed int) {
	for _, series := range [][2]string{
		{schema.TTFT, "_ttft_ms"}, {schema.TPOT, "_tpot_ms"}, {schema.ITL, "_itl_ms"}, {schema.E2E, "_e2el_ms"}, {schema.E2E, "_e2e_latency_ms"},
	} {
		stats, measured := statistics(row, series[1])
		m := schema.Metric{Name: series[0], Clock: schema.ClockClient, N: completed}
		if m.Name == schema.ITL {
			m.N = 0 // ITL pools the gaps of all requests.
			if native := row.First("backend", "console_backend").Text(); (native == "sglang" || native == "sglang-native") && row.Get("p95_itl_ms") != nil && dialect(row) == SGLang {
				m.Case = "split among tokens" // Versions that print p95 divide each gap by the chunk's tokens.
			}
		}
		// Replies of one token, and replies that were not streamed, print zeros.
		if measured {
			d.Distribution(m, stats, format.Milliseconds)
		}
	}
}

// statistics returns the keys such as p99.9_ttft_ms, and whether any is above 0.
func statistics(row *tree.Node, suffix string) (stats []format.Stat, measured bool) {
	for _, n := range row.Items() {
		prefix, ok := strings.CutSuffix(n.Key(), suffix)
		if !ok || len(stats) == maxFields || (prefix == "p50" && row.Get("median"+suffix).Known()) {
			continue
		}
		if name := format.StatName(prefix); name != "" {
			stats, measured = append(stats, format.Stat{Name: name, Node: n}), measured || n.Num() > 0
		}
	}
	return stats, measured
}

func recompute(d *format.Draft, row *tree.Node) {
	seconds, input, output := row.Get("duration").Num(), row.Get("total_input_tokens").Num(), row.Get("total_output_tokens").Num()
	slack := format.RoundingShare(seconds)
	d.RecomputeWithin(row.Get("output_throughput"), output/seconds, slack, "total_output_tokens / duration", schema.TotalOutputTPS)
	d.RecomputeWithin(row.Get("request_throughput"), row.Get("completed").Num()/seconds, slack, "completed / duration", schema.RequestsPerS)
	d.RecomputeWithin(row.First("total_token_throughput", "total_throughput"), (input+output)/seconds, slack, "all tokens / duration", schema.TotalTokenTPS)
	// Special tokens vanish from the text, so a difference is reported but bars no figure from ranking.
	if counted := row.Get("total_output_tokens_retokenized"); counted.Num() < output/2 {
		d.Contradict(counted, fmt.Sprintf("the run counts %s output tokens, but their text holds %s; the server may not have reported its usage",
			format.Short(output), format.Short(counted.Num())))
	}
}

// readRequests reads the arrays of a detailed result. They are in seconds, and
// include the requests that failed.
func readRequests(d *format.Draft, row *tree.Node) {
	ttfts, lengths := row.Get("ttfts").Items(), row.Get("output_lens").Items()
	if len(ttfts) == 0 || len(lengths) != len(ttfts) {
		return
	}
	lists := map[string][]*tree.Node{}
	for _, key := range []string{"input_lens", "errors", "itls", "start_times"} {
		lists[key] = row.Get(key).Items()
	}
	at := func(key string, i int) *tree.Node {
		if items := lists[key]; i < len(items) {
			return items[i]
		}
		return nil
	}
	began := format.Statistic(row.Get("start_times").Floats(), schema.StatMin)
	var waits []float64
	for i, ttft := range ttfts {
		r := schema.Request{InputTokens: at("input_lens", i).IntPtr(), Pointer: ttft.Pointer()}
		if r.Failed = at("errors", i).Text() != "" || !(ttft.Num() > 0) || lengths[i].Num() == 0; !r.Failed {
			waits = append(waits, ttft.Num())
			r.TTFTS, r.OutputTokens = ttft.FloatPtr(), lengths[i].IntPtr()
			if decoding := format.Statistic(at("itls", i).Floats(), schema.StatTotal); decoding > 1e-9 && decoding < 1e9 && lengths[i].Num() > 1 {
				r.E2ES, r.DecodeTPS = new(ttft.Num()+decoding), new((lengths[i].Num()-1)/decoding)
			}
		}
		if start := at("start_times", i).Num() - began; start >= 0 && start < 1e8 {
			r.StartS = &start
		}
		if len(ttfts) <= format.MaxRequests {
			d.Requests = append(d.Requests, r)
		}
	}
	if len(waits) == row.Get("completed").Count() {
		d.Recompute(row.Get("mean_ttft_ms"), 1000*format.Statistic(waits, schema.StatMean), "the mean of ttfts", schema.TTFT)
	}
}
