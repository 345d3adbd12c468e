package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

const (
	vllmJSON    = "testdata/formats/vllm-bench/one.json"
	vllmConsole = "testdata/formats/vllm-bench/console.txt"
	guideJSON   = "testdata/formats/guidellm/schema-1.json"
	aiperfJSON  = "testdata/formats/aiperf/summary.json"
	ollamaText  = "testdata/formats/ollama/verbose.txt"
)

// lead describes a run's leading figure of a metric, or is empty.
func lead(r *schema.Run, name string) string {
	if m := r.Metric(name); m != nil {
		return fmt.Sprintf("%s %s %.5g", m.Stat, m.Clock, m.Value)
	}
	return ""
}

func firstRun(t *testing.T, text string) *schema.Run {
	t.Helper()
	return files{"a": text}.load(t).run("a/1")
}

func TestTimePerTokenIsMappedByDefinition(t *testing.T) {
	for _, file := range []string{vllmJSON, vllmConsole, guideJSON, aiperfJSON, "testdata/formats/guidellm/before-0.4.json", "testdata/formats/aiperf/genai-perf.json"} {
		r := firstRun(t, content(t, file))
		same(t, file, []string{lead(r, schema.TPOT), lead(r, schema.DecodeTPS)}, []string{"median client 0.0125", "median client 80"})
	}
	same(t, "vLLM's ITL", lead(firstRun(t, content(t, vllmJSON)), schema.ITL), "median client 0.015125")
	same(t, "AIPerf's chunk gap", lead(firstRun(t, content(t, aiperfJSON)), schema.ITL), "median client 0.015123")
	same(t, "GuideLLM has none", lead(firstRun(t, content(t, guideJSON)), schema.ITL), "")
}

func TestNoMeanIsInverted(t *testing.T) {
	for name, changes := range map[string]edits{"no median": {"/median_tpot_ms": nil}, "a median of two": {"/completed": 2, "/num_prompts": 2}} {
		same(t, name, lead(firstRun(t, edited(t, vllmJSON, changes)), schema.DecodeTPS), "")
	}
}

func TestZerosOfAFailedRunAreNoMetrics(t *testing.T) {
	for name, text := range map[string]string{
		"vLLM":         edited(t, vllmJSON, edits{"/completed": 0, "/failed": 40, "/output_throughput": 0, "/median_ttft_ms": 0}),
		"SGLang":       `{"completed": 0, "duration": 2.5, "total_input_tokens": 0, "total_output_tokens_retokenized": 0, "median_ttft_ms": NaN}`,
		"GuideLLM":     edited(t, guideJSON, edits{"/benchmarks/0/metrics/request_totals": map[string]int{"successful": 0, "errored": 5}}),
		"AIPerf":       `{"input_config": {}, "error_summary": [{"count": 9}], "error_request_count": {"unit": "requests", "avg": 9}}`,
		"llama-benchy": `{"latency_mode": "api", "benchmarks": [{"concurrency": 1, "pp_throughput": null, "tg_throughput": null}]}`,
		"a sheet":      "model,decode_tps,ttft_s\nA,0,0\n",
	} {
		a := files{"a": text}.load(t)
		same(t, name, []any{a.run("a/1").Status, a.flagged(schema.RuleIncomplete), len(a.findings(schema.RuleInconsistent))}, []any{schema.Failed, []string{"1"}, 0})
		for _, m := range a.run("a/1").Metrics {
			same(t, name, m.Name, schema.Success)
		}
	}
}

func TestServingWorkloads(t *testing.T) {
	same(t, "a limit", workload(firstRun(t, content(t, vllmJSON))), "1024/256/-/4")
	same(t, "all at once", workload(firstRun(t, edited(t, vllmJSON, edits{"/max_concurrency": nil}))), "1024/256/-/40")
	r := firstRun(t, content(t, "testdata/formats/sglang-bench/appended.jsonl"))
	same(t, "SGLang's lengths are upper bounds", []any{workload(r), r.Workload.Measured}, []any{"1024/256/-/4", true})
	same(t, "its server", []string{r.Engine.Value, r.EngineVersion.Value, r.Quant.Value, r.Setting("tensor_parallel")}, []string{"SGLang", "0.5.9", "FP8", "2"})
	same(t, "a protocol is no engine", firstRun(t, content(t, vllmJSON)).Engine.Value, "")

	old := strings.NewReplacer("Namespace", "", "Maximum request concurrency", "Cap").Replace(content(t, vllmConsole))
	same(t, "no load", firstRun(t, old).Workload.Load(), schema.Load{Requests: 40})
	same(t, "a stated load", files{"a": old, "a.meta.yaml": "workload: {concurrency: 4}"}.load(t).Runs[0].Workload.Load(), schema.Load{Users: 4})
}

func TestServingFindings(t *testing.T) {
	a := files{"a": edited(t, vllmJSON, edits{"/output_throughput": 999.5, "/failed": nil, "/num_prompts": 41})}.load(t)
	same(t, "a wrong rate", a.only(schema.RuleInconsistent).Fields, []string{schema.TotalOutputTPS})
	same(t, "a lost request", a.only(schema.RuleIncomplete).Message, "1 of 41 requests failed")

	for _, all := range []int{0, -1} {
		same(t, "the whole dataset", files{"a": edited(t, vllmJSON, edits{"/failed": nil, "/num_prompts": all})}.load(t).flagged(schema.RuleInconsistent), nil)
	}

	infinite := strings.Replace(content(t, vllmJSON), `"median_tpot_ms": 12.5`, `"median_tpot_ms": Infinity`, 1)
	same(t, "Infinity", lead(firstRun(t, infinite), schema.TPOT), "mean client 0.01289")

	claimed := strings.Replace(content(t, "testdata/formats/sglang-bench/appended.jsonl"), "10231", "3", 1)
	mentions(t, files{"a": claimed}.load(t).only(schema.RuleInconsistent).Message, "their text holds 3")
}

func TestACommandBelowItsBlockGivesOnlyItsCount(t *testing.T) {
	const block = "== Serving Benchmark Result ==\nSuccessful requests: %d\nBenchmark duration (s): 10.00\n=====\n"
	report := "Results of vllm bench serve\n" + fmt.Sprintf(block, 8) + "vllm bench serve --model Heron-8B --num-prompts 10\n" +
		fmt.Sprintf(block, 20) + "vllm bench serve --model Stork-70B --num-prompts 20\n"
	a := files{"a": report}.load(t)
	same(t, "models", a.models(), []string{"1  ", "2  "})
	same(t, "a lost request", a.only(schema.RuleIncomplete).Message, "2 of 10 requests failed")
}

func TestALogsOwnJSONLinesAreNoRows(t *testing.T) {
	a := files{"a": `{"level": "info", "duration": 3}` + "\n" + content(t, "testdata/formats/vllm-bench/appended.jsonl")}.load(t)
	same(t, "runs", []any{len(a.Runs), a.Runs[0].Key, a.Blocked()}, []any{2, "1", false})
}

func TestDetailedRequestsAreInSeconds(t *testing.T) {
	r := firstRun(t, `{"completed": 1, "duration": 2, "total_input_tokens": 9, "ttfts": [0.5, 0], "output_lens": [3, 0], "itls": [[0.25, 0.25], []], "errors": ["", "refused"]}`)
	same(t, "requests", []any{r.Status, *r.Requests[0].E2ES, *r.Requests[0].DecodeTPS, r.Requests[1].Failed}, []any{schema.Partial, 1.0, 4.0, true})
}

func TestBothServingToolsInOneReport(t *testing.T) {
	a := files{"a.md": content(t, vllmConsole) + content(t, "testdata/formats/sglang-bench/console.txt")}.load(t)
	same(t, "formats", []any{len(a.Runs), a.Runs[0].Source.Format, a.Runs[3].Source.Format}, []any{4, "vllm-bench", "sglang-bench"})
}

func TestLlamaBenchyFormsAgree(t *testing.T) {
	for _, f := range fixtures(t, "llama-benchy") {
		var got []string
		for _, r := range f.as(t, f.text).Runs {
			got = append(got, fmt.Sprintf("%s %s %.1f %s %t", workload(r), r.Workload.Cache, r.Metric(schema.DecodeTPS).Value, r.Metric(schema.PrefillTPS).Clock, r.Metric(schema.TotalDecodeTPS) != nil))
		}
		same(t, f.name, got, []string{
			"2048/32/0/1  70.1 client false", "2048/32/0/4  51.1 client true",
			"4096/32/0/1 fill 66.1 client false", "2048/32/4096/1 context 63.1 client false",
		})
	}
}

func TestLlamaBenchyRowIsNeverDroppedInSilence(t *testing.T) {
	garbled := strings.Replace(content(t, "testdata/formats/llama-benchy/report.csv"), "pp2048 (c1)", "warm", 1)
	mentions(t, files{"a": garbled}.load(t).only(schema.RuleSchema).Message, `"warm"`, "is no test")
}

func TestGuideLLM(t *testing.T) {
	a := files{"a": content(t, guideJSON)}.load(t)
	r := a.Runs[0]
	same(t, "unfinished requests are normal", []any{r.Status, workload(r), *a.Runs[1].Workload.Rate}, []any{schema.Complete, "256/128/-/4", 1.235})
	same(t, "rates", []string{lead(r, schema.TotalOutputTPS), lead(r, schema.TotalDecodeTPS), lead(r, schema.E2E)},
		[]string{"single client 282.95", "single client 284.08", "median client 1.6875"})

	of := func(figures map[string]float64) any { return map[string]any{"successful": figures} }
	untimed := files{"a": edited(t, guideJSON, edits{
		"/benchmarks/0/metrics/output_tokens_per_iteration":        of(map[string]float64{"count": 500, "mean": 5.4}),
		"/benchmarks/0/metrics/request_streaming_iterations_count": of(map[string]float64{"total_sum": 2700}),
	})}.load(t)
	same(t, "untimed reasoning", untimed.Runs[0].Metric(schema.DecodeTPS).Taint, schema.RuleInconsistent)
}

func TestAIPerf(t *testing.T) {
	r := firstRun(t, content(t, aiperfJSON))
	same(t, "only the busy GPU", []string{r.Accelerator.Value, lead(r, schema.Power)}, []string{"1 × L40S", "mean unknown 210"})
	latency := follow(decoded(t, content(t, aiperfJSON)), "/request_latency")
	same(t, "not streamed", lead(firstRun(t, edited(t, aiperfJSON, edits{"/time_to_first_token": latency, "/inter_token_latency": nil})), schema.TTFT), "")
	same(t, "cancelled", firstRun(t, edited(t, aiperfJSON, edits{"/was_cancelled": true})).Status, schema.Partial)
	mentions(t, files{"a": edited(t, aiperfJSON, edits{"/request_latency/unit": "ticks"})}.load(t).only(schema.RuleInconsistent).Message, `unit "ticks"`)
}

func TestOllama(t *testing.T) {
	text := strings.NewReplacer("total duration:       4.567037034s", "done.⠙ total duration: 1m4.5s", "µ", "┬╡").Replace(content(t, ollamaText))
	a := files{"a": text + "Average of eval rate: 48.58 tokens/s\n"}.load(t)
	r := a.Runs[0]
	same(t, "run", []any{len(a.Runs), r.Model.Value, r.Quant.Value, lead(r, schema.DecodeTPS), lead(r, schema.PrefillTPS), lead(r, schema.E2E), lead(r, schema.LoadTime)},
		[]any{2, "heron:8b", "Q4_K_M", "single server 48.5", "single server 727.54", "single server 64.5", ""})
	same(t, "a wrong rate", files{"a": strings.Replace(text, "48.50", "58.50", 1)}.load(t).flagged(schema.RuleInconsistent), []string{"1"})
	mentions(t, files{"a": `{"model": "m", "created_at": "", "done": false}`}.load(t).only(schema.RuleIncomplete).Message, "no measurements")
}

func TestAHostedAPIIsNotTheLocalMachine(t *testing.T) {
	for address, want := range map[string]string{"https://api.openai.com/v1": "", "openrouter.ai:443": "", "http://max.ai:8000": "Loft", "localhost:8000": "Loft"} {
		block := content(t, vllmConsole)
		for name, text := range map[string]string{
			"vLLM":     "vllm bench serve --base-url " + address + "\n" + block[strings.Index(block, "====="):],
			"GuideLLM": edited(t, guideJSON, edits{"/benchmarks/0/config/backend/target": address}),
			"AIPerf":   edited(t, aiperfJSON, edits{"/input_config/endpoint/url": address, "/telemetry_data": nil}),
		} {
			same(t, name+" at "+address, files{"a": text, "meta.yaml": "hardware: Loft"}.load(t).run("a/1").Hardware.Value, want)
		}
	}
}

func TestASpeedOverNoTimeIsInconsistent(t *testing.T) {
	for name, text := range map[string]string{
		"llama-bench": "| model | size | test | t/s |\n|---|---|---|---|\n| llama 8B Q8_0 | 7.95 GiB | tg128 | inf ± nan |\n",
		"Ollama":      `{"model": "heron:8b", "eval_count": 250, "eval_duration": 0}`,
	} {
		a := files{"a": text}.load(t)
		same(t, name, []any{lead(a.run("a/1"), schema.DecodeTPS), a.flagged(schema.RuleInconsistent)}, []any{"", []string{"1"}})
	}
}

func TestAScriptsColumnsBesideLlamaBenchs(t *testing.T) {
	r := firstRun(t, "model_filename,context_depth,n_prompt,n_gen,fmoe,avg_ts\nHeron-8B-Q8_0.gguf,4096,0,128,shed:5000,50.5\n")
	same(t, "depth and switch", []string{workload(r), r.Setting("context_depth"), r.Setting("fused_moe")}, []string{"0/128/4096/1", "", "…"})
}
