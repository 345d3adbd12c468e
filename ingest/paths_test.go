package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

// loadTest is a serving result of 10 requests with 1000 tokens in and 200 out.
const loadTest = `{"model_id": "org/Heron-8B", "tokenizer_id": "x", "num_prompts": 10, "completed": 10, "duration": 20, "max_concurrency": 2,
"total_input_tokens": 10000, "total_output_tokens": 2000, "output_throughput": 100, "median_ttft_ms": 50}`

func TestPathRules(t *testing.T) {
	a := files{
		"benchbook.yaml": `title:
paths:
  - match: "{hardware}/{engine}__{backend}__TP{settings.tensor_parallel}_*.json"
    quant: fp8
    notes:
  - match: "*-ep.json"
    settings: {expert_parallel: true, tensor_parallel: 8}
    model: Stork-3B
aliases:
  engine: {sgl: SGLang}
  backend: {vulkan_radv: Vulkan RADV}
  model: {org/Heron-8B: Heron}`,
		"results/meta.yaml":                               "hardware: Unused\nengine_version: 1",
		"results/Desk/sgl__vulkan_radv__TP2_a.json":       loadTest,
		"results/Loft/vllm__cuda__TP2_-ep.json":           strings.Replace(loadTest, "50}", "60}", 1),
		"results/Loft/vllm__cuda__TP2_-ep.json.meta.yaml": "backend: ROCm\ntitle:",
	}.load(t)
	facts := func(r *schema.Run) string {
		return strings.Join([]string{r.Hardware.Value, r.Model.Value, r.Quant.Value, r.Engine.Value, r.EngineVersion.Value, r.Backend.Value,
			r.Setting("tensor_parallel"), r.Setting("expert_parallel")}, "|")
	}
	same(t, "one rule", facts(a.Runs[0]), "Desk|Heron|FP8|SGLang|1|Vulkan RADV|2|")
	same(t, "two rules and a sidecar", facts(a.Runs[1]), "Loft|Stork-3B|FP8|vLLM|1|ROCm|8|on")
	same(t, "a capture's source", a.Runs[0].SourceOf("engine"), schema.Statement{Field: "engine", From: schema.FromPath, File: "benchbook.yaml", Line: 3})
	same(t, "a key's source", a.Runs[1].SourceOf("model").Line, 8)
	same(t, "unmatched", slices.ContainsFunc(a.Findings, func(f schema.Finding) bool { return f.Rule == schema.RuleUnmatched }), false)
}

func TestARuleWithoutOverrideOnlyFillsGaps(t *testing.T) {
	const header = "| model | size | params | backend | ngl | test | t/s |\n|---|---|---|---|---|---|---|\n"
	bench := func(model, backend, speed string) string {
		return header + "| " + model + " | 4.58 GiB | 8.03 B | " + backend + " | 99 | tg128 | " + speed + " ± 0.10 |\n"
	}
	a := files{
		"benchbook.yaml": `paths:
  - {match: "own/**", engine: Own}
  - {match: "{hardware}/{model}__{backend}.*", override: false, engine: vllm, workload: {concurrency: 4}, settings: {threads: 2}}`,
		"results/a/Stork-3B-Q8_0__cuda.csv":          "tag,decode_tps\nx,40\n",
		"results/b/Stork-3B-Q8_0__cuda.csv":          "hardware,model,engine,backend,concurrency,threads,decode_tps\nDesk,Wren,MLX,Metal,1,8,41\n",
		"results/c/Stork-3B-Q8_0__cuda.md":           "**Hardware:** Loft\n\n| model | decode_tps |\n|---|---|\n| Stork-3B | 42 |\n",
		"results/d/Heron-8B-UD-Q4_K_XL__rocm6_4.log": bench("llama 8B Q4_K - Medium", "ROCm", "43.00"),
		"results/e/Stork-3B-Q8_0__cuda.log":          bench("llama 8B Q4_K - Medium", "ROCm", "44.00"),
		"results/own/meta.yaml":                      "hardware: Shed",
		"results/own/Stork-3B__cuda.csv":             "tag,decode_tps\nx,45\n",
	}.load(t)
	var got []string
	for _, r := range a.Runs {
		got = append(got, fmt.Sprint(r.Hardware.Value, "|", r.Model.Value, "|", r.Quant.Value, "|", r.Engine.Value, "|", r.Backend.Value, "|",
			*r.Workload.Concurrency, "|", r.Setting("threads")))
	}
	same(t, "facts", got, []string{
		"a|Stork-3B|Q8_0|vLLM|CUDA|4|2", "Desk|Wren||MLX|Metal|1|8", "Loft|Stork-3B|Q8_0|vLLM|CUDA|4|2",
		"d|Heron-8B|UD-Q4_K_XL|llama.cpp|ROCm 6.4|1|2", "e|llama 8B (8.03 B)|Q4_K_M|llama.cpp|ROCm|1|2",
		"Shed|Stork-3B||Own|CUDA|4|2",
	})
}

func TestAVersionFillsNoGapOfAnotherEngine(t *testing.T) {
	a := files{
		"benchbook.yaml": "paths: [{match: '**', override: false, engine: vllm, engine_version: '0.9'}]",
		"results/a.csv":  "engine,decode_tps\nvLLM,40\nMLX,41\n",
	}.load(t)
	same(t, "versions", []string{a.Runs[0].EngineVersion.Value, a.Runs[1].EngineVersion.Value}, []string{"0.9", ""})
}

func TestARuleWithoutOverrideYieldsToEveryStatement(t *testing.T) {
	a := files{
		"benchbook.yaml":          "paths: [{match: '*', override: false, failure: OOM, duplicate_of: a.csv}]",
		"results/a.csv":           "model,decode_tps\nHeron-8B,40\n",
		"results/b.csv":           "model,decode_tps\nHeron-8B,41\n",
		"results/b.csv.meta.yaml": "duplicate_of: gone.csv",
		"results/c.log":           "",
		"results/d.log":           "",
		"results/d.log.meta.yaml": "failure: the fan stopped",
	}.load(t)
	var got []string
	for _, r := range a.Runs {
		got = append(got, string(r.Status)+" "+r.Failure.Text+r.DuplicateOf)
	}
	same(t, "runs", got, []string{"complete ", "complete ", "failed OOM", "failed the fan stopped"})
}

func TestARuleWithoutOverrideYieldsToAnotherForm(t *testing.T) {
	const row = "| llama 8B Q4_K - Medium | 4.58 GiB | 8.03 B | ROCm | 99 | 8 | tg128 | 43.27 ± 0.19 |\n"
	const table = "| model | size | params | backend | ngl | threads | test | t/s |\n|---|---|---|---|---|---|---|---|\n" + row
	a := files{
		"benchbook.yaml": "paths: [{match: a.json, override: false, model: Heron-8B, backend: ROCm 6.4, settings: {threads: 2}}]",
		"results/a.json": `[{"build_commit": "abc", "n_prompt": 0, "n_gen": 128, "avg_ts": 43.271, "stddev_ts": 0.192}]`,
		"results/a.log":  table,
	}.load(t)
	r := a.Runs[0]
	same(t, "the test", []any{len(r.Forms), r.Setting("threads"), r.Model.Value, r.Backend.Value}, []any{1, "8", "Heron-8B", "ROCm 6.4"})
}

func TestAnAliasOfARuleThatFilledNothingIsIdle(t *testing.T) {
	a := files{
		"benchbook.yaml": "aliases: {model: {Stork-70B: Big}}\n" +
			"paths: [{match: '*', override: false, model: Heron-8B}, {match: '*', override: false, model: Stork-70B}]",
		"results/a.log": "| model | size | params | backend | ngl | test | t/s |\n|---|---|---|---|---|---|---|\n" +
			"| llama 8B Q4_K - Medium | 4.58 GiB | 8.03 B | ROCm | 99 | tg128 | 43.27 ± 0.19 |\n",
	}.load(t)
	same(t, "model", a.Runs[0].Model.Value, "Heron-8B")
}

func TestAFileThatFitsTwoPatternsGetsTheRuleOnce(t *testing.T) {
	a := files{
		"benchbook.yaml":     "paths: [{match: ['*.csv', 'desk/*', '{hardware}/a.*'], notes: Loud fan.}]",
		"results/desk/a.csv": "model,decode_tps\nHeron-8B,40\n",
	}.load(t)
	same(t, "run", []any{a.Runs[0].Notes, a.Runs[0].Hardware.Value}, []any{[]string{"Loud fan."}, "desk"})
	unmatched := func(f schema.Finding) bool { return f.Rule == schema.RuleUnmatched }
	same(t, "a pattern is reported", slices.ContainsFunc(a.Findings, unmatched), false)
}

func TestAScrubbedSettingKeepsANameOfItsOwn(t *testing.T) {
	a := files{
		"results/a.csv":           "model,decode_tps\nHeron-8B,40\n",
		"results/a.csv.meta.yaml": `settings: {"/home/ann/x": 1, "…/x": 2}`,
	}.load(t)
	same(t, "settings", []string{a.Runs[0].Setting("…/x (2)"), a.Runs[0].Setting("…/x")}, []string{"1", "2"})
}

func TestARuleWithSeveralPatternsIsOneMap(t *testing.T) {
	a := files{
		"benchbook.yaml": "metrics: {pace: {better: higher}}\npaths:\n  - {match: [a.csv, '{hardware}/b.csv', c.csv], columns: {Tempo: pace}}",
		"results/a.csv":  "model,Tempo\nHeron-8B,41.5\n", "results/desk/b.csv": "model,Tempo\nHeron-8B,44\n",
	}.load(t)
	same(t, "maps", []string{a.Runs[0].Metric("pace").Map, a.Runs[1].Metric("pace").Map}, []string{"a.csv", "a.csv"})
	same(t, "the capture", a.Runs[1].Hardware.Value, "desk")
	unmatched := func(f schema.Finding) bool { return strings.Contains(f.Message, `"c.csv" fits no file`) }
	same(t, "the pattern without a file is reported", slices.ContainsFunc(a.Findings, unmatched), true)
}

func TestPathRuleMapsColumns(t *testing.T) {
	a := files{
		"benchbook.yaml":   "paths:\n  - match: '{hardware}.csv'\n    columns: {Wer: model, Tempo: decode_tps}",
		"results/Desk.csv": "Wer,Tempo\nHeron-8B,41.5\n",
	}.load(t)
	same(t, "run", []any{a.Runs[0].Hardware.Value, a.Runs[0].Metric("decode_tps").Value}, []any{"Desk", 41.5})
}

func TestMistakesInPathRules(t *testing.T) {
	for _, c := range []struct {
		rule string
		want schema.Rule
		says string
	}{
		{"{match: '{gpu}.json'}", schema.RuleSchema, "captures {gpu}"},
		{"{match: [a.json, '{gpu}.json']}", schema.RuleSchema, "captures {gpu}"},
		{"{match: [a.json, '{']}", schema.RuleSchema, "is no valid pattern"},
		{"{match: []}", schema.RuleSchema, "match"},
		{"{match: '*.{json,csv}'}", schema.RuleSchema, "captures {json,csv}"},
		{"{match: '{model.json'}", schema.RuleSchema, "not closed"},
		{"{match: '*', hardwere: x}", schema.RuleSchema, `"hardwere" is unknown`},
		{"{match: '*', date: soon}", schema.RuleSchema, "expected a date"},
		{"{match: '*', runs: {}}", schema.RuleSchema, "one file"},
		{"{model: x}", schema.RuleSchema, `"match"`},
		{"{match: 'old/*'}", schema.RuleUnmatched, "fits no file"},
		{"{match: '{concurrency}.json'}", schema.RuleUnmatched, `takes "a" from a.json`},
	} {
		f := files{"benchbook.yaml": "paths:\n  - " + c.rule, "results/a.json": loadTest}.load(t).only(c.want)
		if f.File != "benchbook.yaml" || f.Line != 2 || !strings.Contains(f.Message, c.says) {
			t.Errorf("%s: got %+v", c.rule, f)
		}
	}
}

func TestAPathGivesAnyTaskThatASidecarCan(t *testing.T) {
	a := files{"benchbook.yaml": "paths: [{match: '{task}.json'}]", "scoring.json": loadTest}.load(t)
	same(t, "task, findings", []any{a.Runs[0].Workload.Task, len(a.findings(schema.RuleUnmatched))}, []any{schema.Scoring, 0})
}

func TestStatedLengthAgainstCounts(t *testing.T) {
	a := files{
		"benchbook.yaml":          "paths:\n  - match: 'in{input_tokens}-*'\n  - match: '*-{output_tokens}.json'",
		"results/in1024-200.json": loadTest,
		"results/in8000-200.json": strings.Replace(loadTest, "50}", "60}", 1),
	}.load(t)
	same(t, "nominal", []any{*a.Runs[0].Workload.InputTokens, a.Runs[0].Workload.Measured}, []any{1024, false})
	f := a.only(schema.RuleInconsistent)
	same(t, "finding", []any{f.Run, f.Fields[0], slices.Contains(f.Fields, schema.TTFT)}, []any{"in8000-200.json/1", "input_tokens", true})
}

func TestStatedFailure(t *testing.T) {
	a := files{
		"benchbook.yaml":           "paths:\n  - {match: 'oom-*', status: failed, failure: OOM}",
		"results/oom-a.json":       loadTest,
		"results/b.json":           strings.Replace(loadTest, "50}", "60}", 1),
		"results/b.json.meta.yaml": "runs: {1: {status: failed, failure: the fan stopped}}",
	}.load(t)
	for i, want := range []schema.Failure{{Cause: schema.OtherFailure, Text: "the fan stopped"}, {Cause: schema.OutOfMemory, Text: "OOM"}} {
		same(t, "failure", []any{a.Runs[i].Status, a.Runs[i].Failure}, []any{schema.Failed, want})
	}
}

func TestFolderDefaultThatEveryFileOverrules(t *testing.T) {
	a := files{
		"results/meta.yaml": "hardware: Desk\nmodel: Stork-3B\nworkload: {concurrency: 2}",
		"results/a.json":    loadTest,
	}.load(t)
	f := a.only(schema.RuleUnmatched)
	same(t, "finding", []any{f.File, f.Line, f.Fields}, []any{"results/meta.yaml", 2, []string{"model"}})
}

func TestAStatedFailureNeedsNoResult(t *testing.T) {
	a := files{
		"results/dead/Heron-8B.log": "", "results/dead/Stork-70B.log": "Killed\n", "results/dead/Crane-4B.json": `{"error": "Failed"}`, "results/dead/plot.png": "",
		"benchbook.yaml": `paths: [{match: "dead/{model}.*", hardware: Loft, failure: OOM}]`,
	}.load(t)
	var got []string
	for _, r := range a.Runs {
		got = append(got, r.Key+" "+r.Model.Value+" "+string(r.Status)+" "+string(r.Failure.Cause))
	}
	same(t, "runs", got, []string{"failed-1 Crane-4B failed out-of-memory", "failed-1 Heron-8B failed out-of-memory", "failed-1 Stork-70B failed out-of-memory"})
	same(t, "the rest", []any{len(a.errors()), a.duplicates(), len(a.Others)}, []any{0, []string(nil), 1})
}
