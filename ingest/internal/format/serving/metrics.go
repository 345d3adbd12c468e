package serving

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

var furtherFields = []format.Field{
	{Name: schema.Goodput, At: "request_goodput request_goodput:"},
	{Name: schema.Concurrency + ".mean", At: "concurrency"},
	{Name: "Peak concurrent requests", At: "max_concurrent_requests"},
	{Name: schema.AcceptLength + ".mean", At: "accept_length spec_decode_acceptance_length"},
	{Name: schema.DraftAcceptance, At: "spec_decode_acceptance_rate"},
}

// latency is optional, as replies of one token, and replies that were not streamed, print zeros.
func latency(name, stats string) format.Field {
	return format.Field{Name: name, Stats: stats, Unit: format.Milliseconds, Optional: true}
}

func readMetrics(d *format.Draft, row *tree.Node) {
	if d.Status == schema.Failed {
		return // A failed run reports zeros, which are no measurements.
	}
	completed := row.Get("completed").Count()
	d.Expect = []string{schema.TotalOutputTPS, schema.TTFT}
	// Early SGLang saved no time per token, and a reply of one token has none.
	if (dialect(row) == vllm || row.Get("median_tpot_ms") != nil) && row.Get("total_output_tokens").Count() > completed {
		d.Expect = append(d.Expect, schema.TPOT)
	}
	client := schema.Metric{Clock: schema.ClockClient, N: completed}
	d.Map(row, client, // The audit reports replies without tokens.
		format.Field{Name: schema.TotalOutputTPS, At: "output_throughput", Optional: row.Get("total_output_tokens").Num() == 0},
		format.Field{Name: schema.TotalTokenTPS, At: "total_token_throughput total_throughput"})
	requests, rate := format.Clocked(schema.RequestsPerS, schema.ClockClient), row.Get("request_throughput")
	if slow := float64(completed) / row.Get("duration").Num(); rate.Num() == 0 && slow <= 0.005 {
		d.Derive(requests, slow, "completed / duration", rate) // The console rounds it to 0.00.
	} else {
		d.Add(requests, rate, format.AsIs)
	}
	d.Map(row, client, format.Field{Name: schema.WallTime, At: "duration"})
	d.DecodeFromTPOT(row.Get("median_tpot_ms"), format.Milliseconds, completed)
	d.Map(row, client, latency(schema.TTFT, "*_ttft_ms"), latency(schema.TPOT, "*_tpot_ms"))
	gaps := schema.Metric{Clock: schema.ClockClient} // ITL pools the gaps of all requests, so it has no count.
	if splitsGaps(row) {
		gaps.Case = format.CaseSplitGaps
	}
	d.Map(row, gaps, latency(schema.ITL, "*_itl_ms"))
	d.Map(row, client, latency(schema.E2E, "*_e2el_ms *_e2e_latency_ms"))
	readPeak(d, row)
	d.Map(row, client, furtherFields...)
	addTotal(d, schema.InputTokens, row.Get("total_input_tokens"), completed)
	addTotal(d, schema.OutputTokens, row.Get("total_output_tokens"), completed)
	if cached := format.Pick(row, "cache_report/total_cached_tokens total_cached_tokens"); cached.Num() > 0 {
		addTotal(d, schema.CachedTokens, cached, completed) // A server that reports none gives 0.
	}
	d.PeakUsers = row.Get("max_concurrent_requests").Count()
	recompute(d, row)
	readRequests(d, row)
}

// addTotal records the mean that a total gives.
func addTotal(d *format.Draft, name string, total *tree.Node, requests int) {
	m := schema.Metric{Name: name, Stat: schema.StatMean, N: requests}
	m.Spread = []schema.Figure{{Stat: schema.StatTotal, Value: total.Num()}}
	d.Derive(m, total.Num()/float64(requests), total.Key()+" / completed", total)
}

// readPeak reads the busiest second, in which the tools count chunks. That is a rate of
// tokens only if a chunk holds one.
func readPeak(d *format.Draft, row *tree.Node) {
	const oneToken = 1.3 // The mean gap and the mean time per token weigh replies differently.
	perChunk := meanOrMedian(row, "itl").Num() / meanOrMedian(row, "tpot").Num()
	accepted := row.First("accept_length", "spec_decode_acceptance_length").Num()
	peak, mean := row.Get("max_output_tokens_per_s"), row.Get("output_throughput").Num()
	switch {
	case peak.Num() > 0 && (perChunk > oneToken || accepted > 1), peak.Num() < mean && peak.Num()*perChunk >= mean:
		d.Detail("Peak chunks a second", peak)
	case peak.Num() > 0 || peak.Discarded():
		d.Add(schema.Metric{Name: schema.PeakOutputTPS, Stat: schema.StatMax, Clock: schema.ClockClient}, peak, format.AsIs)
	}
}

// splitsGaps reports whether SGLang divided each gap among its chunk's tokens. Its
// native client does since it prints p95. Its OpenAI clients do under speculation.
func splitsGaps(row *tree.Node) bool {
	switch row.First("backend", "console_backend").Text() {
	case "sglang", "sglang-native":
		return dialect(row) == sglang && row.Get("p95_itl_ms") != nil
	case "sglang-oai", "sglang-oai-chat":
		// No key shows the older versions that did not. Their gap is about the time of all accepted tokens.
		accepted := row.Get("accept_length").Num()
		return accepted > 0 && !(row.Get("mean_itl_ms").Num() > max(1.1, 0.8*accepted)*row.Get("mean_tpot_ms").Num())
	}
	return false
}

// readRequests reads the arrays of a detailed result. They are in seconds, and
// include the requests that failed.
func readRequests(d *format.Draft, row *tree.Node) {
	ttfts, lengths := row.Get("ttfts").Items(), row.Get("output_lens").Items()
	if len(ttfts) == 0 || len(lengths) != len(ttfts) {
		return
	}
	inputs, faults := row.Get("input_lens").Items(), row.Get("errors").Items()
	gaps, starts := row.Get("itls").Items(), row.Get("start_times").Items()
	began := statistics.Of(row.Get("start_times").Floats(), schema.StatMin)
	var waits []float64
	for i, ttft := range ttfts {
		r := schema.Request{InputTokens: lo.NthOrEmpty(inputs, i).IntPtr(), Pointer: ttft.Pointer()}
		if r.Failed = lo.NthOrEmpty(faults, i).Text() != "" || !(ttft.Num() > 0) || lengths[i].Num() == 0; !r.Failed {
			waits = append(waits, ttft.Num())
			r.TTFTS, r.OutputTokens = ttft.FloatPtr(), lengths[i].IntPtr()
			decoding := statistics.Of(lo.NthOrEmpty(gaps, i).Floats(), schema.StatTotal)
			if decoding > 1e-9 && decoding < 1e9 && lengths[i].Num() > 1 {
				r.E2ES, r.DecodeTPS = new(ttft.Num()+decoding), new((lengths[i].Num()-1)/decoding)
			}
		}
		if start := lo.NthOrEmpty(starts, i).Num() - began; start >= 0 && start < 1e8 {
			r.StartS = &start
		}
		if len(ttfts) <= format.MaxRequests {
			d.Requests = append(d.Requests, r)
		}
	}
	if len(waits) == row.Get("completed").Count() {
		d.Recompute(row.Get("total_output_tokens"), statistics.Of(row.Get("output_lens").Floats(), schema.StatTotal), "the sum of output_lens", schema.OutputTokens)
		d.Recompute(row.Get("mean_ttft_ms"), 1000*statistics.Of(waits, schema.StatMean), "the mean of ttfts", schema.TTFT)
	}
}
