package aiperf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// series maps each of our metrics to its tags, newest first. AIPerf's ITL is our
// time per token, and its prefill throughput, being input over TTFT, is not ours.
var series = []format.Field{
	{Name: schema.TotalOutputTPS, At: "output_token_throughput"},
	{Name: schema.DecodeTPS, At: "output_token_throughput_per_user"},
	{Name: schema.TTFT, At: "time_to_first_token ttft"},
	{Name: schema.TPOT, At: "inter_token_latency"},
	{Name: schema.ITL, At: "inter_chunk_latency"},
	{Name: schema.E2E, At: "request_latency"},
	{Name: schema.RequestOutputTPS, At: "e2e_output_token_throughput output_token_throughput_per_request"},
	{Name: schema.TotalTokenTPS, At: "total_token_throughput"},
	{Name: schema.RequestsPerS, At: "request_throughput"},
	{Name: schema.Goodput, At: "goodput request_goodput"},
	{Name: schema.WallTime, At: "benchmark_duration"},
	{Name: schema.InputTokens, At: "input_sequence_length num_input_token"},
	{Name: schema.OutputTokens, At: "output_sequence_length num_output_token"},
	{Name: schema.CachedTokens, At: "usage_prompt_cache_read_tokens"},
}

func readMetrics(d *format.Draft, s summary) {
	if d.Expect = []string{schema.TotalOutputTPS, schema.TTFT, schema.TPOT, schema.E2E}; d.Status == schema.Failed {
		return
	}
	// Without streaming, the first token is the whole reply.
	streamed := s.avg("time_to_first_token", "ttft").Num() != s.avg("request_latency").Num() || s.avg("inter_token_latency").Num() > 0
	for _, f := range series {
		n := format.Pick(s.metrics, f.At)
		like := schema.Metric{Clock: schema.ClockClient, N: n.Get("count").Count()}
		if f.Name != schema.ITL {
			like.N = cmp.Or(like.N, s.avg("request_count").Count())
		}
		switch unit, known := unitOf(n, f.Name); {
		case !n.Known() || (!streamed && (f.Name == schema.TTFT || f.Name == schema.TPOT)):
		case !known:
			d.Contradict(n, fmt.Sprintf("%s has the unknown unit %.20q, and is left out", n.Pointer(), n.Get("unit").Text()), f.Name)
		case schema.Define(f.Name).Scope == schema.PerRequest:
			d.Map(n, like, format.Field{Name: f.Name, Stats: "*", Tail: true, Unit: unit})
		default:
			d.Map(n, like, format.Field{Name: f.Name, At: "avg", Unit: unit})
		}
	}
	perToken := s.metrics.Get("inter_token_latency")
	if unit, known := unitOf(perToken, schema.TPOT); known && d.Metric(schema.DecodeTPS) == nil {
		d.DecodeFromTPOT(perToken.Get("p50"), unit, s.avg("request_count").Count())
	}
	if counted, reported := s.avg("output_sequence_length"), s.avg("usage_completion_tokens").Num(); reported > 0 && math.Abs(counted.Num()-reported) > 0.25*reported+2 {
		d.Contradict(counted, fmt.Sprintf("the client counts %s tokens a reply, but the server reports %s", format.Short(counted.Num()), format.Short(reported)), schema.OutputTokens)
	}
	// Both rates are over one span, which need not be benchmark_duration.
	rate, length := s.avg("request_throughput").Num(), s.avg("output_sequence_length").Num()
	d.RecomputeWithin(s.avg("output_token_throughput"), rate*length, format.RoundingShare(rate)+format.RoundingShare(length),
		"request_throughput × output_sequence_length", schema.TotalOutputTPS)
}

func unitOf(n *tree.Node, metric string) (format.Unit, bool) {
	if schema.Define(metric).Unit != "s" {
		return format.AsIs, true
	}
	return format.ParseUnit(n.Get("unit").Text(), "s")
}
