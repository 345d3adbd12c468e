package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestLlamaBenchAbortedAfterARow(t *testing.T) {
	a := copiedCase(t, "bench-aborted")
	f := a.only(schema.RuleIncomplete)
	same(t, "the row and the finding", []any{len(a.Runs), a.Runs[0].Status, f.Line}, []any{1, schema.Complete, 7})

	json := content(t, "testdata/formats/llama-bench/tests.jsonl")
	a = files{"a.log": json + "/src/ggml-cuda/ggml-cuda.cu:88: CUDA error\nCUDA error: out of memory\n"}.load(t)
	same(t, "JSON lines", len(a.Runs), 4)
	mentions(t, a.only(schema.RuleIncomplete).Message, "out of memory")
	a = files{"a.log": "ggml_vulkan: Device memory allocation: ErrorOutOfDeviceMemory\n" + json}.load(t)
	same(t, "an error that the program survived", a.Findings, nil)
}

func TestACrashedBenchmarkIsAFailedRun(t *testing.T) {
	const namespace = "Namespace(backend='vllm', dataset_name='random', max_concurrency=8, model='org/Heron-8B', num_prompts=80, request_rate=inf, burstiness=1.0, random_input_len=1000, random_output_len=200)\n"
	for want, log := range map[string]string{
		"llama-bench device-lost  1 × Radeon RX 7900 XTX -/-/-/1": radvBanner + "/lib64/libggml-base.so.0(ggml_print_backtrace+0x1eb) [0x7f00]\n" +
			"terminate called after throwing an instance of 'vk::DeviceLostError'\n  what():  vk::Queue::submit: ErrorDeviceLost\n",
		"llama-bench out-of-memory Stork-70B 1 × RTX 3090 -/-/-/1": cudaBanner + benchHeader +
			"ggml_backend_cuda_buffer_type_alloc_buffer: allocating 40000 MiB on device 0: cudaMalloc failed: out of memory\nmain: error: failed to load model '/home/ada/Stork-70B-Q4_K_M.gguf'\n",
		"llama-bench failed-to-load Heron-8B  -/-/4096/1":       "$ llama-bench -m Heron-8B.gguf -d 4096\nllama_bench: error: failed to load model '/srv/private/Heron-8B.gguf'\n",
		"llama-bench failed-to-load   -/-/-/1":                  strings.Repeat("step done\n", 30) + "llama_bench: error: failed to load model\n",
		"llama-bench other  1 × RTX 3090 -/-/-/1":               cudaBanner,
		"llama-bench other  1 × RTX 3090 + RPC devices -/-/-/1": cudaBanner + "Failed to connect to private:50052\n",
		"vllm-bench other Heron-8B  1000/200/-/8":               namespace + "Traceback (most recent call last):\nValueError: Initial test run failed: Cannot connect to host private:8000\n",
		"sglang-bench out-of-memory Heron-8B  -/-/-/4":          "$ python -m sglang.bench_serving --model Heron-8B \\\n --dataset-name sharegpt --max-concurrency 4\ntorch.OutOfMemoryError: CUDA out of memory.\n",
		"trtllm-bench out-of-memory   -/-/-/-":                  "[03/04/2026-09:00:00] [TRT-LLM] [I] Preparing to run throughput benchmark...\ntorch.OutOfMemoryError: CUDA out of memory.\n",
		"llama-benchy other Heron-8B  -/-/8192/-":               "$ llama-benchy --model Heron-8B --depth 8192\nKilled\n",
		"llama-benchy other   -/-/4096/-":                       "$ llama-benchy --model models/* --depth 4096\nKilled\n",
		"ollama out-of-memory stork:70b  -/-/-/-":               "$ ollama run --verbose stork:70b\nError: model requires more system memory (44 GiB) than is available (20 GiB)\n",
	} {
		a := files{"a.log": log}.load(t)
		if len(a.Runs) != 1 {
			t.Errorf("%s: %d runs, with %+v", want, len(a.Runs), a.Findings)
			continue
		}
		r := a.Runs[0]
		same(t, "run", fmt.Sprint(r.Source.Format, " ", r.Failure.Cause, " ", r.Model.Value, " ", r.Accelerator.Value, " ", workload(r)), want)
		same(t, want, []any{r.Status, a.only(schema.RuleIncomplete).Run, len(a.errors())}, []any{schema.Failed, r.ID, 0})
		holdsInvariants(t, a)
		if text := exported(t, a); strings.Contains(text, "private") || strings.Contains(text, "/ada") {
			t.Errorf("%s publishes a host or a folder: %s", want, r.Failure.Text)
		}
	}
}

func TestACrashMovesNoOtherRun(t *testing.T) {
	good := cudaBanner + benchHeader + heronDecode + benchFooter
	a := files{"a.log": good + "$ llama-bench -m Stork-70B.gguf\n" + cudaBanner + benchHeader + "Segmentation fault (core dumped)\n" + strings.Replace(good, "131.27", "129.55", 1)}.load(t)
	same(t, "llama-bench", []string{a.run("1").Model.Value, a.run("2").Model.Value, a.run("failed-11").Model.Value}, []string{"heron 8B (8.03 B)", "heron 8B (8.03 B)", "Stork-70B"})

	console := content(t, "testdata/formats/vllm-bench/console.txt")
	before := len(files{"a.log": console}.load(t).Runs)
	a = files{"a.log": console + "\n$ vllm bench serve --model Stork-70B\nRuntimeError: Engine process failed\n"}.load(t)
	same(t, "vLLM", []any{len(a.Runs), a.Runs[0].Key, a.Runs[before].Status}, []any{before + 1, "1", schema.Failed})
}

func TestOtherLogsAreNoFailedRuns(t *testing.T) {
	for what, f := range map[string]files{
		"the standard error":      {"a.stderr.log": cudaBanner},
		"a log beside its result": {"a.log": cudaBanner, "a.txt": "notes"},
		"a server":                {"a.log": cudaBanner + "llama_model_loader: loaded meta data\nCUDA error: out of memory\n"},
		"a manual":                {"a.md": "Run:\n```\nllama-bench -m a.gguf\nCUDA error: out of memory\n```\n"},
		"prose":                   {"a.md": "With llama-bench -m a.gguf you may run out of memory.\n"},
		"a mention":               {"a.log": strings.Repeat("step done\n", 30) + "prefill is timed as in llama-bench\nSegmentation fault\n"},
	} {
		same(t, what, len(f.load(t).Runs), 0)
	}
	a := files{"a.log": cudaBanner, "b.log": cudaBanner}.load(t)
	same(t, "equal logs", []int{len(a.Runs), len(a.duplicates())}, []int{2, 0})
}

func TestACrashInsideAJSONString(t *testing.T) {
	const saved = `{"success": false, "raw_output": "$ vllm bench serve --model org/Heron-8B --max-concurrency 8\ntorch.OutOfMemoryError: CUDA out of memory.\n"}`
	a := files{"a.json": saved, "b.json": saved}.load(t)
	r := a.run("b.json/failed-1")
	same(t, "run", []any{r.Status, r.Failure.Cause, r.Model.Value, r.Source.Pointer}, []any{schema.Failed, schema.OutOfMemory, "Heron-8B", "/raw_output"})
	same(t, "errors", len(a.errors()), 0)
}

func TestAScriptsRecordOfAFailure(t *testing.T) {
	a := files{
		"a_serve.json":  fortySeconds(200),
		"b_serve.json":  `{"error": "CUDA out of memory"}`,
		"c_serve.json":  `{"error": "CUDA out of memory"}`,
		"hung.json":     `{"success": false, "raw_output": "$ vllm bench serve --model org/Heron-8B\nWaiting for the endpoint\n"}`,
		"d_health.json": `{"error": "not found"}`,
		"e_serve.json":  `{"error": null, "note": "planned"}`,
	}.load(t)
	same(t, "runs", len(a.Runs), 4)
	r := a.run("c_serve.json/failed-1")
	same(t, "beside results", []any{r.Status, r.Failure.Cause}, []any{schema.Failed, schema.OutOfMemory})
	r = a.run("hung.json/failed-1")
	same(t, "without an error", []any{r.Status, r.Model.Value}, []any{schema.Failed, "Heron-8B"})
	same(t, "other files", []int{len(a.Others), len(a.errors())}, []int{2, 0})
}
