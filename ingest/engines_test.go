package ingest_test

import (
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestMLX(t *testing.T) {
	a := files{"a": sample(t, "mlx-lm/benchmark.txt"), "b": sample(t, "mlx-lm/generate.txt")}.load(t)
	one, batch := a.run("a/1"), a.run("a/2")
	same(t, "one", []any{workload(one), lead(one, schema.DecodeTPS), one.Metric(schema.DecodeTPS).Samples}, []any{"512/128/-/1", "mean engine 51.375", []float64{52.375, 51.375, 50.375}})
	same(t, "GB", lead(one, schema.GPUMemory), "single unknown 4.773")
	same(t, "a batch", leads(batch, schema.TotalDecodeTPS, schema.DecodeTPS, schema.PrefillTPS), []string{"mean engine 120.5", "mean engine 30.125", ""})
	same(t, "the command", []string{a.run("b/1").Setting("kv_bits"), a.run("b/2").Model.Value}, []string{"8", ""})
	same(t, "five tokens are four steps", lead(a.run("b/2"), schema.DecodeTPS), "single engine 50")
}

func TestLLMPerf(t *testing.T) {
	for _, file := range []string{"summary.json", "console.txt"} {
		r := firstRun(t, sample(t, "llmperf/"+file))
		same(t, file, append(leads(r, schema.TotalOutputTPS, schema.TTFT, schema.TPOT, schema.ITL, schema.DecodeTPS), workload(r), r.Model.Value),
			[]string{"single client 149.63", "median client 0.31257", "", "", "", "550/150/-/4", "Heron-8B"})
	}
	console := sample(t, "llmperf/console.txt")
	afterCut := files{"a": console[:strings.Index(console, "end_to_end_latency_s")] + console}.load(t).run("a/2")
	same(t, "after a result that is cut off", []string{workload(afterCut), afterCut.Model.Value}, []string{"550/150/-/4", "Heron-8B"})
	failed := firstRun(t, edited(t, "testdata/formats/llmperf/summary.json", edits{"/results_num_completed_requests": 0, "/results_number_errors": 40}))
	same(t, "all failed", []any{failed.Status, lead(failed, schema.TTFT)}, []any{schema.Failed, ""})
	const response = `{"error_code": null, "inter_token_latency_s": 0.02, "end_to_end_latency_s": 3, "request_output_throughput_token_per_s": 50}`
	for _, rest := range []string{"]", `, {"error_code": -1}]`, `, {"error_co`} {
		a := files{"a.json": "[" + response + rest}.load(t)
		same(t, "single responses, then "+rest, []any{a.only(schema.RuleUnknownFormat).Level, len(a.errors())}, []any{schema.Note, 0})
	}
}

func TestTRTLLM(t *testing.T) {
	for _, file := range []string{"report.json", "console.txt"} {
		r := firstRun(t, sample(t, "trtllm-bench/"+file))
		same(t, file, append(leads(r, schema.TotalOutputTPS, schema.TPOT, schema.DecodeTPS), workload(r), setupOf(r), r.Setting("gpu_count")),
			[]string{"single engine 1915.2", "median engine 0.01574", "median engine 63.532", "1000/250/-/32", "|Heron-8B|FP8|TensorRT-LLM|1.0.0|", "2"})
	}
	same(t, "the month is first", firstRun(t, sample(t, "trtllm-bench/console.txt")).Day(), "2026-03-04")
	a := files{"a": sample(t, "trtllm-bench/first-releases.txt")}.load(t)
	for key, want := range map[string]string{"a/1": "single engine 4986.6", "a/2": "single engine 122.64"} {
		same(t, "a token throughput of output alone", leads(a.run(key), schema.TotalOutputTPS, schema.TotalTokenTPS), []string{want, ""})
	}
}

func TestVLLMOffline(t *testing.T) {
	text := sample(t, "vllm-throughput/console.txt")
	a := files{"a": text, "b": sample(t, "vllm-throughput/result.json"), "c": sample(t, "vllm-latency/console.txt")}.load(t)
	r := a.run("a/1")
	same(t, "throughput", []string{workload(r), lead(r, schema.TotalOutputTPS), setupOf(r)}, []string{"500/140/-/200", "single engine 697.76", "|Heron-8B|FP8|vLLM|0.11.0|"})
	for _, key := range []string{"a/2", "b/1"} {
		same(t, key+" counts prompts", []bool{a.run(key).Metric(schema.TotalOutputTPS) == nil, a.run(key).Metric(schema.TotalTokenTPS) == nil}, []bool{true, false})
	}
	ignored := firstRun(t, strings.NewReplacer("--input-len 500", "--input-len 64", "--num-prompts 200", "--num-prompts 10").Replace(text))
	same(t, "counts outrank the command", []any{*ignored.Workload.Concurrency, ignored.Workload.Measured}, []any{200, true})
	r = a.run("c/1")
	same(t, "latency", append(leads(r, schema.E2E, schema.TotalOutputTPS), workload(r)), []string{"median engine 2.0513", "median engine 249.59", "512/128/-/4"})
}

func TestVLLMOfflineFiguresMustAgree(t *testing.T) {
	for name, text := range map[string]string{
		"a mean that its samples lack":   edited(t, "testdata/formats/vllm-latency/result.json", edits{"/avg_latency": 3.5}),
		"more output than tokens in all": "Throughput: 5.00 requests/s, 500.00 total tokens/s, 700.00 output tokens/s\n",
	} {
		same(t, name, files{"a": text}.load(t).flagged(schema.RuleInconsistent), []string{"1"})
	}
}

func TestMLXAveragesAloneTakeTheCommandsLengths(t *testing.T) {
	r := firstRun(t, "mlx_lm.benchmark --model Wren-1B\n## Results\nmlx_lm.benchmark --model Heron-8B -p 1500 -g 300\nAverages: prompt_tps=658.125, generation_tps=49.250, peak_memory=5.900```\n")
	same(t, "run", []string{r.Model.Value, workload(r), lead(r, schema.DecodeTPS)}, []string{"Heron-8B", "1500/300/-/1", "mean engine 49.25"})
}

func TestACommandLateInALongLineGivesItsFlags(t *testing.T) {
	r := firstRun(t, strings.Repeat("#", 5000)+" vllm bench latency --model Heron-8B --batch-size 4\nAvg latency: 2.0554845733 seconds\n")
	same(t, "run", []string{r.Model.Value, workload(r)}, []string{"Heron-8B", "32/128/-/4"})
}

func TestACrashHasItsOwnToolsArguments(t *testing.T) {
	for command, want := range map[string][]string{
		"python -m sglang.bench_serving --max-concurrency 4 | python -m json.tool": {"", "-/-/-/4"},
		"vllm bench serve --model Heron-8B --max-concurrency 4 && notify -p 8000":  {"Heron-8B", "-/-/-/4"},
		"vllm bench throughput --dataset-name sonnet --input-len 550":              {"", "550/-/-/-"},
		"trtllm-bench -m Heron-8B throughput":                                      {"Heron-8B", "-/-/-/-"},
		"mlx_lm.benchmark -p 512 -g 64":                                            {"", "512/64/-/-"},
	} {
		r := files{"a": command + "\nRuntimeError: out of memory\n"}.load(t).run("a/failed-1")
		same(t, command, []string{r.Model.Value, workload(r)}, want)
	}
}

func TestCrashedOfflineBenchmarksAreFailedRuns(t *testing.T) {
	for command, format := range map[string]string{
		"vllm bench throughput --model Heron-8B --num-prompts 64":   "vllm-throughput",
		"vllm bench latency --model Heron-8B --batch-size 64":       "vllm-latency",
		"trtllm-bench --model Heron-8B throughput --concurrency 64": "trtllm-bench",
		"mlx_lm.benchmark --model Heron-8B -b 64":                   "mlx-lm",
	} {
		r := files{"a.log": "$ " + command + "\nRuntimeError: out of memory\n"}.load(t).run("a.log/failed-1")
		same(t, command, []any{r.Source.Format, r.Status, r.Failure.Cause, r.Model.Value, workload(r)}, []any{format, schema.Failed, schema.OutOfMemory, "Heron-8B", "-/-/-/64"})
	}
}
