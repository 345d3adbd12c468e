// Package trtllm reads the reports of TensorRT-LLM's trtllm-bench, as printed and
// as --report_json saves them. One report is one run. A printed report becomes an
// object with the keys of the JSON form.
package trtllm

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "trtllm-bench".
var Reader = &format.BlockReader{
	Format: "trtllm-bench", Phrases: []string{" OVERVIEW", requestRate}, Blocks: blocks,
	Keys: []string{"engine", "world_info", "request_info", "performance"},
	Draft: func(d *format.Draft, row *tree.Node) {
		readSetup(d, row)
		readWorkload(d, row)
		readMetrics(d, row)
	},
}

var settings = [][2]string{
	{"tp_size", schema.SettingTensorParallel}, {"pp_size", schema.SettingPipelineParallel}, {"ep_size", "expert_parallel"},
	{"max_batch_size", schema.SettingSlots}, {"max_num_tokens", schema.SettingBatch},
}

func readSetup(d *format.Draft, row *tree.Node) {
	engine, world := row.Get("engine"), row.Get("world_info")
	d.Engine.Spelling, d.EngineVersion = "TensorRT-LLM", format.Spelled(engine.Get("version"))
	d.Model, d.Quant = format.Spelled(engine.Get("model")), format.Spelled(engine.Get("quantization"))
	d.Date = format.Date(row.Get("date").Text())
	for _, s := range settings {
		d.SetFrom(s[1], world.Get(s[0]))
	}
	d.Set("runtime", strings.ToLower(engine.Get("backend").Text()), schema.FromFile)
	d.Set(schema.SettingKVType, strings.ToLower(engine.Get("kv_cache_dtype").Text()), schema.FromFile)
	d.SetFrom("dtype", engine.Get("dtype"))
	d.SetFrom(schema.SettingContext, engine.Get("max_sequence_length"))
	d.SetFrom(schema.SettingSpeculation, row.Get("decoding_stats", "mode"))
	if gpus := cmp.Or(world.Get("world_size").Count(), world.Get("tp_size").Count()*world.Get("pp_size").Count()); gpus > 0 {
		d.Set(schema.SettingGPUCount, strconv.Itoa(gpus), schema.FromFile)
	}
	d.Accelerator = format.Spelled(row.Get("machine", "name"))
	d.HardwareFromAccelerator()
}

func readWorkload(d *format.Draft, row *tree.Node) {
	info := row.Get("request_info")
	input, output := info.Get("avg_input_length").Num(), info.Get("avg_output_length").Num()
	requests, limit, inFlight := info.Get("num_requests").Count(), info.Get("concurrency").Count(), info.Get("avg_num_concurrent_requests").Num()
	switch performance := row.Get("performance"); {
	case input == math.Trunc(input) && output == math.Trunc(output): // Whole averages are those of fixed lengths.
		d.Lengths(input, output, input, output)
	case info.Get("num_requests") == nil && performance.Get("request_throughput_req_s").Num() >= 0.01:
		// Only the overview was kept, whose rates imply the lengths and the count.
		rate, outputRate := performance.Get("request_throughput_req_s").Num(), performance.Get("system_output_throughput_tok_s").Num()
		d.Lengths((performance.Get("system_total_throughput_tok_s").Num()-outputRate)/rate, outputRate/rate, 0, 0)
		if count := rate * performance.Get("total_latency_ms").Num() / 1000; count < 1e9 {
			requests = int(math.Round(count))
		}
	default:
		d.Lengths(input, output, 0, 0)
	}
	switch {
	case limit > 0:
		d.Workload.Concurrency = new(min(limit, cmp.Or(requests, limit)))
	case inFlight >= 0.5:
		d.Workload.Concurrency = format.RoundLength(max(inFlight, 1))
		d.Notes = append(d.Notes, "The report does not state its concurrency, so the average of the requests in flight stands for it.")
	default:
		d.UnknownLoad(requests)
	}
}

func timed(name string) schema.Metric { return schema.Metric{Name: name, Clock: schema.ClockEngine} }

func readMetrics(d *format.Draft, row *tree.Node) {
	info, performance, streaming := row.Get("request_info"), row.Get("performance"), row.Get("streaming_metrics")
	requests, output, total := performance.Get("request_throughput_req_s"), performance.Get("system_output_throughput_tok_s"), performance.Get("system_total_throughput_tok_s")
	d.Add(timed(schema.TotalOutputTPS), output, format.AsIs)
	d.Add(timed(schema.TotalTokenTPS), total, format.AsIs)
	d.Add(timed(schema.RequestsPerS), requests, format.AsIs)
	d.Add(timed(schema.WallTime), performance.Get("total_latency_ms"), format.Milliseconds)
	d.Add(schema.Metric{Name: schema.Concurrency, Stat: schema.StatMean}, info.Get("avg_num_concurrent_requests"), format.AsIs)

	count := info.Get("num_requests")
	distribution := func(name string, percentiles, mean *tree.Node, unit format.Unit) {
		stats := []format.Stat{{Name: schema.StatMean, Node: cmp.Or(mean, percentiles.Get("average"))}}
		for _, n := range percentiles.Items() {
			if stat := format.StatName(strings.TrimSuffix(n.Key(), "imum")); stat != "" && stat != schema.StatMean {
				stats = append(stats, format.Stat{Name: stat, Node: n})
			}
		}
		m := timed(name)
		m.N = count.Count()
		d.Distribution(m, stats, unit)
	}
	distribution(schema.E2E, performance.Get("request_latency_percentiles_ms"), performance.Get("avg_request_latency_ms"), format.Milliseconds)
	distribution(schema.RequestOutputTPS, nil, performance.Get("output_throughput_per_user_tok_s"), format.AsIs)
	distribution(schema.TTFT, streaming.Get("ttft_percentiles"), streaming.Get("avg_ttft_ms"), format.Milliseconds)
	inputLength, outputLength := info.Get("avg_input_length").Num(), info.Get("avg_output_length").Num()
	if outputLength != 1 { // One token has no time per token, which the tool prints as 0.
		distribution(schema.TPOT, streaming.Get("tpot_percentiles"), streaming.Get("avg_tpot_ms"), format.Milliseconds)
		distribution(schema.DecodeTPS, streaming.Get("gen_tps_percentiles"), streaming.Get("token_output_speed_tok_s"), format.AsIs)
	}

	rate := count.Num() / format.Milliseconds.Convert(performance.Get("total_latency_ms").Num())
	d.Recompute(requests, rate, "requests / total latency", schema.RequestsPerS)
	d.Recompute(output, rate*outputLength, "requests × output length / total latency", schema.TotalOutputTPS)
	d.Recompute(total, rate*(inputLength+outputLength), "requests × both lengths / total latency", schema.TotalTokenTPS)
	d.Expect = []string{schema.TotalOutputTPS}
}
