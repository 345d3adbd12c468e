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
var Reader = &format.Tool{
	Format: "trtllm-bench", Likeness: format.Keys("engine", "world_info", "request_info", "performance"), Draft: read,
	Blocks: format.Blocks{
		Phrases: []string{" OVERVIEW", requestRate}, Parse: parse, Keep: hasFigures, Last: "performance/total_latency_ms",
	},
}

var setupFields = []format.Field{
	{Name: schema.FieldAccelerator, At: "machine/name"}, {Name: schema.FieldDate, At: "date"},
	{Name: schema.FieldEngineVersion, At: "engine/version", Labels: "tensorrt_llm_version"},
	{Name: schema.FieldModel, At: "engine/model", Labels: "model"},
	{Name: schema.FieldQuant, At: "engine/quantization", Labels: "quantization"},
	{Name: "settings.dtype", At: "engine/dtype", Labels: "dtype"},
	{Name: "settings.context", At: "engine/max_sequence_length", Labels: "max_sequence_length"},
	{Name: "settings.tensor_parallel", At: "world_info/tp_size", Labels: "tp_size"},
	{Name: "settings.pipeline_parallel", At: "world_info/pp_size", Labels: "pp_size"},
	{Name: "settings.expert_parallel", At: "world_info/ep_size", Labels: "ep_size"},
	{Name: "settings.slots", At: "world_info/max_batch_size", Labels: "max_runtime_batch_size"},
	{Name: "settings.batch", At: "world_info/max_num_tokens", Labels: "max_runtime_tokens"},
	{Name: "settings.speculation", At: "decoding_stats/mode"},
	{At: "engine/kv_cache_dtype", Labels: "kv_cache_dtype"}, {At: "request_info/num_requests", Labels: "number_of_requests"},
	{At: "request_info/avg_input_length", Labels: "average_input_length_tokens"},
	{At: "request_info/avg_output_length", Labels: "average_output_length_tokens"},
}

func read(d *format.Draft, r *format.Result) {
	engine, world := r.Get("engine"), r.Get("world_info")
	d.Engine.Spelling = "TensorRT-LLM"
	d.Ran(r.Call.Command)
	d.Describe(r.Node, setupFields...)
	d.Set("runtime", strings.ToLower(engine.Get("backend").Text()), schema.FromFile)
	d.Set(schema.SettingKVType, strings.ToLower(engine.Get("kv_cache_dtype").Text()), schema.FromFile)
	if gpus := cmp.Or(world.Get("world_size").Count(), world.Get("tp_size").Count()*world.Get("pp_size").Count()); gpus > 0 {
		d.Set(schema.SettingGPUCount, strconv.Itoa(gpus), schema.FromFile)
	}
	d.HardwareFromAccelerator()
	readWorkload(d, r.Node)
	readMetrics(d, r.Node)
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
	if limit > 0 || !(inFlight >= 0.5) {
		d.Users(limit, requests)
		return
	}
	d.Workload.Concurrency = format.RoundLength(max(inFlight, 1))
	d.Notes = append(d.Notes, "The report does not state its concurrency, so the average of the requests in flight stands for it.")
}

var figures = []format.Field{
	{Name: schema.TotalOutputTPS, At: "performance/system_output_throughput_tok_s",
		Labels: "token_throughput_tokens_sec total_output_throughput_tokens_sec"},
	{Name: schema.TotalTokenTPS, At: "performance/system_total_throughput_tok_s", Labels: "total_token_throughput_tokens_sec"},
	{Name: schema.RequestsPerS, At: "performance/request_throughput_req_s", Labels: "request_throughput_req_sec"},
	{Name: schema.WallTime, At: "performance/total_latency_ms", Labels: "total_latency_ms", Unit: format.Milliseconds},
	{Name: schema.Concurrency + ".mean", At: "request_info/avg_num_concurrent_requests", Labels: "number_of_concurrent_requests"},
	{Name: schema.E2E, At: "performance/avg_request_latency_ms", Stats: "performance/request_latency_percentiles_ms/*",
		Labels: "average_request_latency_ms latency_*", Unit: format.Milliseconds},
	{Name: schema.RequestOutputTPS + ".mean", At: "performance/output_throughput_per_user_tok_s",
		Labels: "per_user_output_throughput_tokens_sec_user per_user_output_throughput_w_ctx_tps_user"},
	{Name: schema.TTFT, At: "streaming_metrics/avg_ttft_ms", Stats: "streaming_metrics/ttft_percentiles/*",
		Labels: "average_time_to_first_token_ttft_ms average_time_to_first_token_ms ttft_*", Unit: format.Milliseconds},
}

// decodeFigures are 0 for replies of one token.
var decodeFigures = []format.Field{
	{Name: schema.TPOT, At: "streaming_metrics/avg_tpot_ms", Stats: "streaming_metrics/tpot_percentiles/*",
		Labels: "average_time_per_output_token_tpot_ms average_inter_token_latency_ms tpot_*", Unit: format.Milliseconds},
	{Name: schema.DecodeTPS, At: "streaming_metrics/token_output_speed_tok_s", Stats: "streaming_metrics/gen_tps_percentiles/*",
		Labels: "per_user_output_speed_tps_user per_user_output_speed_1_tpot_tokens_sec_user " +
			"generation_token_throughput_tokens_sec gtps_*"},
}

func readMetrics(d *format.Draft, row *tree.Node) {
	info, performance := row.Get("request_info"), row.Get("performance")
	count, inputLength, outputLength := info.Get("num_requests"), info.Get("avg_input_length").Num(), info.Get("avg_output_length").Num()
	engine := schema.Metric{Clock: schema.ClockEngine, N: count.Count()}
	if d.Map(row, engine, figures...); outputLength != 1 {
		d.Map(row, engine, decodeFigures...)
	}
	rate := count.Num() / format.Milliseconds.Convert(performance.Get("total_latency_ms").Num())
	d.Recompute(performance.Get("request_throughput_req_s"), rate, "requests / total latency", schema.RequestsPerS)
	d.Recompute(performance.Get("system_output_throughput_tok_s"), rate*outputLength,
		"requests × output length / total latency", schema.TotalOutputTPS)
	d.Recompute(performance.Get("system_total_throughput_tok_s"), rate*(inputLength+outputLength),
		"requests × both lengths / total latency", schema.TotalTokenTPS)
	d.Expect = []string{schema.TotalOutputTPS}
}
