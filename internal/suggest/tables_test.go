package suggest_test

import (
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

func TestWhatASpeedIs(t *testing.T) {
	for table, want := range map[string]string{
		// By name.
		"model,tg_tps\nA,40\n":                                schema.DecodeTPS,
		"model,Prompt eval rate\nA,40\n":                      schema.PrefillTPS,
		"model,predicted_per_second\nA,40\n":                  schema.DecodeTPS,
		"model,pp512\nA,40\n":                                 schema.PrefillTPS,
		"model,users,Output throughput (tok/s)\nA,16,40\n":    schema.TotalOutputTPS,
		"model,Total token throughput (tok/s)\nA,40\n":        schema.TotalTokenTPS,
		"model,tok/s\nA,40\n":                                 "own_tok_s",
		"model,Input TPS\nA,40\n":                             "own_input_tps",
		"model,users,Generation tok/s\nA,16,40\n":             "own_generation_tok_s",
		"Scenario,Generation tok/s\nscaling (c=8),40\n":       "own_generation_tok_s",
		"model,gen_tps,decode tok/s\nA,40,55\n":               "own_gen_tps",
		"model,总吞吐量 (tok/s)\nA,40\n":                          "own_tok_s",
		"model,output_tokens,latency_s,tok/s\nA,200,5.2,40\n": "own_tok_s",
		// By arithmetic, which overrules a name.
		"model,output_tokens,latency,gen_tps\nA,200,5000,40\n":          schema.RequestOutputTPS,
		"model,output_tokens,latency_s,ttft_s,tok/s\nA,200,6,1,40\n":    schema.DecodeTPS,
		"model,prompt_tokens,ttft_ms,tg_tps\nA,80,2000,40\n":            schema.PrefillTPS,
		"model,users,total_output_tokens,duration,tps\nA,4,400,10,40\n": schema.TotalOutputTPS,
		"model,requests,output_len,wall_s,tps\nA,4,100,10,40\n":         schema.TotalOutputTPS,
	} {
		s := files{"a.csv": table}.settle(t, "")
		if len(s.Runs) != 1 || s.Runs[0].Metric(want) == nil || s.Runs[0].Metric(want).Value != 40 {
			t.Errorf("%q has no %s of 40, with\n%s", table, want, s.config)
		}
	}
}

func TestAFormulaMustHoldInNineRowsOfTen(t *testing.T) {
	for wrong, want := range map[int]string{1: schema.RequestOutputTPS, 2: "own_tps"} {
		table := "model,output_tokens,latency_s,tps\n"
		for i := range 10 {
			table += fmt.Sprintf("M%d,%d,1,%d\n", i, 100+i, 100+i+10*min(1, max(0, wrong-i)))
		}
		if s := (files{"a.csv": table}).settle(t, ""); !s.Runs[9].Has(want) {
			t.Errorf("with %d rows off, there is no %s in\n%s", wrong, want, s.config)
		}
	}
}

func TestATableIsMappedInItsEncoding(t *testing.T) {
	wide := strings.Join(strings.Split("Model,Generation tok/s\nHeron-8B,81.5\n", ""), "\x00") + "\x00"
	files{"a.csv": wide}.settle(t, "").has(t, "model decode_tps", "Heron-8B|81.5")
}

func TestGapsSpoilNoProof(t *testing.T) {
	files{
		"a.csv":  "model,output_tokens,latency_s,tps\nA,200,5,40\nB,200,,50\nC,200,2,100\nTotal,600,7,190\n",
		"b.json": `[{"llm": "D", "spread": NaN, "gen_tps": 30}]`,
	}.settle(t, "").has(t, "request_output_tps decode_tps", "40|", "50|", "100|", "|30")
}

func TestWhatIsNoResult(t *testing.T) {
	s := files{
		"gains.md":      "| Quant | Speed Gain |\n|---|---|\n| Q8_0 | 1.2x |\n",
		"prose.md":      "# Notes\n\n## Speed\n\nThe throughput, latency, and power\n12, 13, 14\n",
		"finetune.json": `{"model": "Heron-8B", "tokens_per_sec": 104.5}`,
		"steps.csv":     "step,loss,tokens_per_sec\n1,2.5,104.5\n",
		"web.csv":       "server,requests_per_second\nnginx,900\n",
		"plot.json":     `{"axis": 1}`,
	}.settle(t, "")
	if s.config != "" {
		t.Errorf("the config is\n%s", s.config)
	}
}

func TestAnOwnFigureGetsItsMeaningLater(t *testing.T) {
	all := files{"a.csv": "model,users,mean tok/s,ttft\nHeron-8B,16,380,250\n"}
	s := all.settle(t, all.settle(t, "title: T\n").config, "mean tok/s", schema.TotalOutputTPS, "unit", "ms")
	s.has(t, "total_output_tps ttft_s", "380|0.25")
	if strings.Contains(s.config, "metrics") || s.Runs[0].Metric(schema.TotalOutputTPS).Stat != schema.StatMean {
		t.Errorf("the config is\n%s", s.config)
	}
}

func TestThePrintedEntriesHaveTheAnswers(t *testing.T) {
	s := files{"a.csv": "model,tok/s\nHeron-8B,38\n"}.settle(t, "title: T\n", "tok/s", schema.DecodeTPS)
	if !strings.Contains(s.entries, "tok/s: decode_tps") || strings.Contains(s.entries, "own_") || strings.Contains(s.entries, "title") {
		t.Errorf("the entries are\n%s", s.entries)
	}
}

func TestDocuments(t *testing.T) {
	files{"a.md": `## Heron 8B

| System | Eval Rate | Power (Peak) |
|---|---|---|
| Loft | 92.49 Tokens/s | 410W |

## Stork 70B

| System | Eval Rate | Power (Peak) |
|---|---|---|
| Shed | 2.5 Tokens/s | 477W |
`}.settle(t, "").has(t, "hardware model decode_tps power_w own_power_peak", "Loft|Heron 8B|92.49||410", "Shed|Stork 70B|2.5||477")

	files{"a.md": `Speed (tokens/s) of generating 256 tokens.

| GPU | Heron-8B | Stork-32B |
|---|---|---|
| RTX 3090 | 110.5 | 30.5 |

## Prices

| GPU | Euros |
|---|---|
| RTX 3090 | 700 |
`}.settle(t, "").has(t, "hardware model own_speed", "RTX 3090|Heron-8B|110.5", "RTX 3090|Stork-32B|30.5")

	files{"a.md": "| users | fp16 (tok/s) | AWQ (tok/s) |\n|---|---|---|\n| 4 | 304 | 524 |\n"}.
		settle(t, "").has(t, "quant concurrency own_speed_tok_s", "FP16|4|304", "AWQ|4|524")

	files{"a.md": "Machine: Desk\n\n| Engine | c=1 tok/s | c=8 tok/s |\n|---|---|---|\n| vLLM FP16 | 50 | 300 |\n| vLLM AWQ | 70 | 390 |\n"}.
		settle(t, "").has(t, "hardware settings.engine concurrency own_c_n_tok_s",
		"Desk|vLLM FP16|1|50", "Desk|vLLM FP16|8|300", "Desk|vLLM AWQ|1|70", "Desk|vLLM AWQ|8|390")

	files{"a.md": "## Heron-8B: long prompts\n\n| KV | Gen tok/s |\n|---|---|\n| q8_0 | 40 |\n"}.
		settle(t, "").has(t, "model quant settings.section", "Heron-8B||long prompts")

	files{"a.md": "## Cold\n\n| model | tg_tps |\n|---|---|\n| A | 40 |\n\n## Warm\n\n| model | tg_tps |\n|---|---|\n| A | 50 |\n"}.
		settle(t, "").has(t, "settings.section", "Cold", "Warm")
}

func TestAFiguresMapLeavesOtherTablesWithItsHeader(t *testing.T) {
	files{"a.md": "## Speed\n\n| Model | Desk |\n|---|---|\n| Heron-8B | 48 tok/s |\n\n" +
		"## Requests served\n\n| Model | Desk |\n|---|---|\n| Heron-8B | 39 |\n"}.settle(t, "").has(t, "own_desk", "48")
}

func TestAMeasureOfSpreadIsNoSpeed(t *testing.T) {
	s := files{"a.csv": "model,tg_tps,tg_tps_cv,tg_tps_ci95,tg_tps_stderr,tg_tps_var\nHeron-8B,40,0.04,1.2,0.6,2.5\n"}.settle(t, "")
	if s.has(t, "decode_tps", "40"); len(s.Runs[0].Metrics) != 1 {
		t.Errorf("the config is\n%s", s.config)
	}
	// Rows whose other keys need no map are still pointed to.
	files{"a.json": `{"cells": {"Q4_0": {"decode_tps": 7.3, "decode_tps_cv": 0.04}, "Q8_0": {"decode_tps": 5.1, "decode_tps_cv": 0.09}}}`}.
		settle(t, "").has(t, "quant decode_tps", "Q4_0|7.3", "Q8_0|5.1")
}

func TestRowsUnderUnusableKeysAreNotPooled(t *testing.T) {
	files{"a.json": `{"setups": {"CPU/q4": {"tg_tps": 30.5}, "GPU/q4": {"tg_tps": 61.5}}}`}.settle(t, "").has(t, "decode_tps")
	files{"a.json": `{"setups": {"x/1": {"users": 1, "ttft_ms": 250}, "x/4": {"users": 4, "ttft_ms": 500}}}`}.
		settle(t, "").has(t, "concurrency ttft_s", "1|0.25", "4|0.5")
}

func TestDataComesBeforeProse(t *testing.T) {
	s := files{
		"README.md": "| Model | Generation t/s |\n|---|---|\n| Heron-8B | 41.2 |\n| Stork-3B | 88 |\n",
		"runs.csv":  "model_id,tg_tps\nHeron-8B,41.234\nStork-3B,87.61\n",
	}.settle(t, "")
	s.has(t, "decode_tps", "41.23", "87.61")
	if !s.asks("stand in other files") {
		t.Errorf("the table is left out in silence:\n%s", s.config)
	}
}

func TestFilesOfOneShapeShareARule(t *testing.T) {
	all := files{"sheets/notes.md": "Nothing.\n"}
	for i := range 30 {
		all[fmt.Sprintf("sheets/week-%d.md", i)] = fmt.Sprintf("## Stork-3B\n\n| System | Eval Rate |\n|---|---|\n| Desk | %d.5 |\n", 10+i)
	}
	if s := all.settle(t, ""); len(s.Runs) != 30 || strings.Count(s.config, "- ") != 1 {
		t.Errorf("%d runs, with\n%s", len(s.Runs), s.config)
	}
}

func TestFilesOfOneShapeShareARuleWhereverTheyLie(t *testing.T) {
	s := files{
		"old/speeds.csv": "llm,tok/s\nHeron-8B,41\n", "new/first/rates.csv": "llm,tok/s,users\nHeron-8B,52,1\n",
		"prices.csv": "card,euros\nA,700\n",
	}.settle(t, "")
	if strings.Count(s.config, "columns:") != 1 || s.Runs[0].Metric("own_tok_s").Map != s.Runs[1].Metric("own_tok_s").Map {
		t.Errorf("the figures are not those of one map, with\n%s", s.config)
	}
}

func TestProseIsAskedAboutWhereTheConfigIsLong(t *testing.T) {
	all := files{"runs.csv": "llm,tg_tps\nHeron-8B,41\n", "README.md": "| Model | Generation t/s |\n|---|---|\n| Stork-3B | 88 |\n"}
	all.settle(t, strings.Repeat("# A remark.\n\n", 35)).has(t, "decode_tps", "88", "41")
	long := "description: |\n" + strings.Repeat("  A line.\n", 35)
	all.settle(t, long).has(t, "decode_tps", "41")
	all.settle(t, long, "Map their tables too", suggest.Yes).has(t, "decode_tps", "88", "41")
}

func TestOnlyAModelsHeadingNamesTheModel(t *testing.T) {
	const heading, table = "## Heron-8B — long prompts\n\n", "\n\n| Users | Gen tok/s |\n|---|---|\n| 1 | 40 |\n"
	files{"a.md": heading + "A sweep — the flattest of all:" + table}.settle(t, "").has(t, "model decode_tps", "Heron-8B|40")
	files{"a.md": heading + "### A sweep — the flattest of all" + table}.settle(t, "").has(t, "model decode_tps", "|40")
}

func TestRowsOfJSON(t *testing.T) {
	files{"a.json": `{"machine": {"chip": "Apple M5"}, "frameworks": {"mlx": {"llm": "Heron-8B", "speed": {"gen_tps": 26.5}},
"llama_cpp": {"llm": "Heron-8B", "speed": {"gen_tps": 24}}}}`}.settle(t, "").
		has(t, "hardware engine model decode_tps", "Apple M5|MLX|Heron-8B|26.5", "Apple M5|llama.cpp|Heron-8B|24")

	files{"a.json": `{"gpu": "RTX 3090", "suites": [{"model_id": "Heron-8B", "results": [{"n_prompt": 512, "pp_tps": 900},
{"n_prompt": 4096, "pp_tps": 700}]}]}`}.settle(t, "").
		has(t, "hardware model input_tokens prefill_tps", "RTX 3090|Heron-8B|512|900", "RTX 3090|Heron-8B|4096|700")

	files{"a.json": `{"suites": [{"runtime": "mlx", "cases": [{"runs": [{"llm": "A", "tg_tps": 9}, {"llm": "B", "tg_tps": 7}]}]}]}`}.
		settle(t, "").has(t, "engine model", "MLX|A", "MLX|B")

	files{"a.json": `[{"samples": 5, "run_mode": "eager", "tg_tps": 20}, {"samples": 9, "run_mode": "graph", "tg_tps": 30}]`}.settle(t, "").
		has(t, "settings.run_mode settings.samples", "eager|", "graph|")

	const test = `{"params": {"model_name": "Heron-8B", "users": %d}, "summary": {"total_tokens": %d, "duration": 10, "throughput": %d},
"requests": [{"ttft_ms": 110, "tps": 20}, {"ttft_ms": 130, "tps": 21}]}`
	files{"t1.json": fmt.Sprintf(test, 2, 400, 40), "t2.json": fmt.Sprintf(test, 4, 700, 70)}.settle(t, "").
		has(t, "model concurrency total_output_tps", "Heron-8B|2|40", "Heron-8B|4|70")
}

func TestNamesThatEachFileRepeatsAreNotRanked(t *testing.T) {
	const test = `{"mode": %q, "results": [{"name": "code", "tg_tps": %d}, {"name": "prose", "tg_tps": 7.5}]}`
	all := files{"a.json": fmt.Sprintf(test, "plain", 10)}
	all.settle(t, "").has(t, "suite settings.name", "|code", "|prose")
	all["b.json"] = fmt.Sprintf(test, "draft", 20)
	all.settle(t, "").has(t, "suite settings.name settings.mode", "code||plain", "prose||plain", "code||draft", "prose||draft")
}

func TestWarmUpsAreNoResults(t *testing.T) {
	s := files{"a.csv": "llm,phase,tg_tps\nA,warmup,30\nA,measure,40\n"}.settle(t, "")
	if len(s.Runs) != 2 || s.Runs[0].Status != schema.Probe || s.Runs[1].Status != schema.Complete {
		t.Errorf("the warm-up counts, with\n%s", s.config)
	}
}

func TestTheLatencyOfAFormulaIsThatOfARequest(t *testing.T) {
	files{"a.csv": "model,output_tokens,latency,tps\nA,200,5000,40\n"}.settle(t, "").has(t, "e2e_s", "5")
	files{"a.csv": "model,users,total_output_tokens,latency,tps\nA,4,200,5000,40\n"}.settle(t, "").has(t, "e2e_s total_output_tps", "|40")
}

func TestARowForEachRequest(t *testing.T) {
	requests := func(ttft, latency string) files {
		row := fmt.Sprintf(`{"success": true, %q: 0.5, %q: 2.5, "output_tokens": 101}`+"\n", ttft, latency)
		return files{"raw/vllm_c4_r1.jsonl": strings.Repeat(row, 12)}
	}
	const names, want = "engine concurrency ttft_s decode_tps", "vLLM|4|0.5|50"
	requests("ttft_sec", "latency_s").settle(t, "").has(t, names, want)
	requests("ttft", "wall_time").settle(t, "").has(t, names)
	requests("ttft", "wall_time").settle(t, "", "In which unit", "s").has(t, names, want)
}

func TestADocumentIsKnownByAnyOfItsNames(t *testing.T) {
	const document = "# Results\n\n| Model | tg_tps |\n|---|---|\n| Heron-8B | 40 |\n| | 41 |\n"
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(document)); err != nil || w.Close() != nil {
		t.Fatal("cannot pack the document")
	}
	for name, text := range map[string]string{"a.md": document, "a.MD": document, "a.markdown": document, "a.md.gz": packed.String()} {
		// Only in a document does a blank name repeat the one above.
		files{name: text}.settle(t, "").has(t, "model decode_tps", "Heron-8B|40", "Heron-8B|41")
	}
}

func TestJSONIsReadAsLoadingReadsIt(t *testing.T) {
	const rows = `{"a/b~c": [{"model": "Heron-8B", "floor": -Infinity, "gap": nan, "tg_tps": 40},
{"model": "Stork-8B", "floor": NaN, "gap": -inf, "tg_tps": 41}]}`
	s := files{"a.json": rows}.settle(t, "")
	s.has(t, "model decode_tps", "Heron-8B|40", "Stork-8B|41")
	if !strings.Contains(s.config, "/a~1b~0c/*") {
		t.Errorf("the key is not escaped in\n%s", s.config)
	}
	files{"a.json": `{"to NaN": [{"model": "Heron-8B", "tg_tps": 40}, {"model": "Stork-8B", "tg_tps": 41}]}`}.settle(t, "").
		has(t, "model decode_tps", "Heron-8B|40", "Stork-8B|41")
}
