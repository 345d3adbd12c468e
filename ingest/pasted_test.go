package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// These tests are of console output as people paste it into reports.

const (
	closingTimings = `llama_print_timings: prompt eval time =     250.00 ms /   500 tokens (    0.50 ms per token,  2000.00 tokens per second)
llama_print_timings:        eval time =    2500.00 ms /   200 runs   (   12.50 ms per token,    80.00 tokens per second)
llama_print_timings:       total time =    2800.00 ms
`
	sweepHeader = `|    PP |     TG |   N_KV |   T_PP s | S_PP t/s |   T_TG s | S_TG t/s |
|-------|--------|--------|----------|----------|----------|----------|
`
	sweepRow = "|   512 |    128 |      0 |    0.256 |  2000.00 |    1.600 |    80.00 |\n"
)

func TestACommandsModelIsTheProgramsOwn(t *testing.T) {
	for name, command := range map[string]string{
		"a wrapper's -m":          "numactl -N 0 -m 0 ./llama-sweep-bench --model /m/Heron-8B-Q8_0.gguf\n",
		"flags on the next lines": "numactl -m 0 \\\n./llama-sweep-bench \\\n  -m /m/Heron-8B-Q8_0.gguf \\\n  -c 4096\n",
		"a quoted program":        `"C:\my tools\llama-sweep-bench.exe" -m "C:\my models\Heron-8B-Q8_0.gguf"` + "\n",
		"a log line that was cut": "./llama-sweep-bench -m Heron-8B-Q8_0.gguf\nllama_model_loader: loaded meta data with 30 key-value pairs and 291 tensors from /srv/mod\n",
	} {
		same(t, name, firstRun(t, command+sweepHeader+sweepRow).Model.Value, "Heron-8B")
	}
	same(t, "no model", firstRun(t, "numactl -m 0 ./llama-sweep-bench -c 4096\n"+sweepHeader+sweepRow).Model.Value, "")
}

func TestSizesOfAFamilyInGenericFilesAreDifferentModels(t *testing.T) {
	start := func(size string) string {
		return "llama_model_loader: loaded meta data with 19 key-value pairs and 291 tensors from ./models/a/ggml-model-f16.gguf (version GGUF V3)\n" +
			"llm_load_print_meta: model params     = " + size + " B\nllm_load_print_meta: general.name     = Heron v2\n" + closingTimings
	}
	same(t, "models", files{"a": start("6.50") + start("13.25")}.load(t).models(), []string{"1 Heron v2 (6.50 B) F16", "2 Heron v2 (13.25 B) F16"})
}

func TestTextBelowASweepIsNoRow(t *testing.T) {
	for name, text := range map[string]string{
		"a pattern of layers": sweepHeader + sweepRow + "\n    -ot \"blk\\.(0|1|2|3|4|5|6)\\.ffn_.*=CUDA0\" \\\n",
		"a last line":         strings.ReplaceAll("PP|TG|N_KV|T_PP s|S_PP t/s|T_TG s|S_TG t/s\n512|128|0|0.256|2000.00|1.600|80.00\n", "|", "\t") + "\n![chart](chart.png)",
	} {
		a := files{"a": text}.load(t)
		same(t, name, []int{len(a.Runs), len(a.findings(schema.RuleSchema)), len(a.findings(schema.RuleIncomplete))}, []int{1, 0, 0})
	}
	garbled := files{"a": sweepHeader + sweepRow + strings.Replace(sweepRow, "80.00", "8o.oo", 1)}.load(t)
	same(t, "a garbled row", garbled.only(schema.RuleSchema).Line, 4)
}

func TestASweepThatCrashed(t *testing.T) {
	const command, crash = "./llama-sweep-bench -m Heron-8B-Q8_0.gguf\n", "CUDA error: out of memory\n"
	a := files{"a": command + sweepHeader + crash}.load(t)
	r := a.run("a/failed-2")
	same(t, "before its first row", []any{r.Status, r.Failure.Cause, r.Model.Value, a.only(schema.RuleIncomplete).Line}, []any{schema.Failed, schema.OutOfMemory, "Heron-8B", 4})
	a = files{"a": command + sweepHeader + sweepRow + crash}.load(t)
	same(t, "after a row", []any{len(a.Runs), a.only(schema.RuleIncomplete).Line}, []any{1, 5})
	a = files{"a": command + sweepHeader + sweepRow + "\nWith more layers it hits GGML_ASSERT(n > 0), which is no surprise.\n"}.load(t)
	same(t, "prose about a crash", len(a.findings(schema.RuleIncomplete)), 0)
}

func TestTimingsAreAnotherToolsOnlyWithinItsLog(t *testing.T) {
	for name, before := range map[string]string{
		"an aborted tool in an earlier fence": "```\ncompute_imatrix: computing over 20 chunks\n```\n```\n",
		"one sequence":                        "main: n_len = 32, n_ctx = 2048, n_parallel = 1, n_kv_req = 32\n",
	} {
		same(t, name, lead(firstRun(t, before+closingTimings), schema.DecodeTPS), "single engine 80")
	}
	same(t, "four sequences", len(files{"a": "main: n_len = 32, n_ctx = 2048, n_parallel = 4, n_kv_req = 113\n" + closingTimings}.load(t).Runs), 0)
}

func TestAPerplexityWithoutItsError(t *testing.T) {
	same(t, "a whole line", firstRun(t, "Final estimate: PPL = 6.1234\n").Metric(schema.Perplexity).Value, 6.1234)
}

func TestNoPartOfAPerplexityIsLostInSilence(t *testing.T) {
	const (
		head       = "perplexity: calculating perplexity over 2 chunks, n_ctx=512, batch_size=2048\n"
		one, two   = "[1]4.4172,[2]6.2531,\n", "[1]4.5103,[2]6.3413,\n"
		end1, end2 = "Final estimate: PPL = 6.2531 +/- 0.41\n", "Final estimate: PPL = 6.3413 +/- 0.41\n"
		cut        = "Final estimate: PPL = 6.34"
	)
	for log, want := range map[string]string{
		cut:                            "[] [1] []",
		end1 + cut:                     "[6.2531] [2] []",
		head + two + cut:               "[6.3413] [] []",
		head + one + end1 + two:        "[6.2531] [4] []",
		head + one + end1 + two + end2: "[6.2531 6.3413] [] []",
		head + one + two:               "[6.2531] [] [2]",
		head + one + two + end1 + end2: "[6.2531 6.3413] [] [4]",
	} {
		a := files{"a": log}.load(t)
		figures := lo.Map(a.Runs, func(r *schema.Run, _ int) float64 { return r.Metric(schema.Perplexity).Value })
		lines := func(rule schema.Rule) []int {
			return lo.Map(a.findings(rule), func(f schema.Finding, _ int) int { return f.Line })
		}
		same(t, log, fmt.Sprint(figures, lines(schema.RuleIncomplete), lines(schema.RuleInconsistent)), want)
	}
}

func TestPartsOfATRTLLMReport(t *testing.T) {
	const overview = `Request Throughput (req/sec):                     4.0000
Total Output Throughput (tokens/sec):             1000.0000
Total Token Throughput (tokens/sec):              5000.0000
Total Latency (ms):                               50000.0000
`
	a := files{"a": "trtllm-bench -m ada/Heron-8B throughput --concurrency 16\n```\n" + overview + overview + "```\n"}.load(t)
	first, second := a.run("a/1"), a.run("a/2")
	same(t, "an overview alone", []string{first.Model.Value, workload(first), lead(first, schema.TotalOutputTPS)}, []string{"Heron-8B", "1000/250/-/16", "single engine 1000"})
	same(t, "one without a command", []any{second.Model.Value, second.Workload.Requests}, []any{"", 200})

	const machine, backend = "= MACHINE DETAILS \n=====\nTesla T4, memory 14.58 GB, 5.00 GHz\n", "= PYTORCH BACKEND\nModel:\t\tada/Heron-8B\n"
	for _, head := range []string{machine + backend, backend + machine} {
		report := head + "= PERFORMANCE OVERVIEW \n" + overview
		a := files{"a": report + strings.Replace(report, "Tesla T4", "NVIDIA L4", 1)}.load(t)
		same(t, "machines", []string{setupOf(a.run("a/1")), a.run("a/2").Accelerator.Value}, []string{"1 × Tesla T4|Heron-8B||TensorRT-LLM||", "1 × L4"})
	}
}

func TestATimestampInMilliseconds(t *testing.T) {
	r := firstRun(t, edited(t, "testdata/formats/llama-timings/reply.json", edits{"/created": 1773480413000}))
	same(t, "day", r.Day(), "2026-03-14")
}
