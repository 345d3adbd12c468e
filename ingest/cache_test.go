package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestACountedCacheTaintsTheTotalsToo(t *testing.T) {
	withPrompt := []string{schema.TTFT, schema.RequestOutputTPS, schema.TotalOutputTPS, schema.TotalTokenTPS}
	a := auditCase(t, "cached-sheet")
	same(t, "flagged", a.flagged(schema.RuleCachedPrefill), []string{"2"})
	same(t, "ranked", [][]string{untainted(a.Runs[0], withPrompt...), untainted(a.Runs[1], withPrompt...)}, [][]string{withPrompt, nil})

	sglang := content(t, "testdata/audit/early-stop-tpot/results/full.jsonl")
	for name, text := range map[string]string{
		"SGLang": strings.Replace(sglang, "{", `{"cache_report": {"total_cached_tokens": 39000}, `, 1),
		"AIPerf": edited(t, aiperfJSON, edits{"/usage_prompt_cache_read_tokens": map[string]any{"unit": "tokens", "avg": 1000, "p50": 1000}}),
	} {
		same(t, name, untainted(files{"a": text}.audited(t).Runs[0], headline...), []string{schema.DecodeTPS, schema.TPOT})
	}
}

func TestOllamaPrefillIsOverTheUncachedTokens(t *testing.T) {
	console := "total duration: 2.2s\nprompt eval count: 4000 token(s)\nprompt eval cached: 3900 token(s)\nprompt eval duration: 100ms\n" +
		"prompt eval rate: 1000.00 tokens/s\neval count: 100 token(s)\neval duration: 2s\neval rate: 50.00 tokens/s\n"
	for name, a := range map[string]loaded{"JSON": auditCase(t, "ollama-cached"), "console": files{"a": console}.audited(t)} {
		r := a.Runs[0]
		same(t, name, []any{lead(r, schema.PrefillTPS), r.Metric(schema.PrefillTPS).Taint, r.Metric(schema.DecodeTPS).Taint, a.flagged(schema.RuleInconsistent)},
			[]any{"single server 1000", schema.RuleCachedPrefill, schema.Rule(""), []string(nil)})
	}
}

func TestARepeatedPromptIsCached(t *testing.T) {
	a := auditCase(t, "ollama-repeat-prompt")
	same(t, "flagged", a.flagged(schema.RuleCachedPrefill), []string{"2", "3"})
	same(t, "the first", untainted(a.run("slow.jsonl/1"), schema.PrefillTPS), []string{schema.PrefillTPS})

	const header = "hardware,model,input_tokens,concurrency,ttft_s,decode_tps\n"
	for name, c := range map[string]struct {
		rows, sidecar string
		want          []string
	}{
		"the same decode":    {"A,M,1000,1,0.9,40\nA,M,1000,1,0.06,40.2\n", "", []string{"2"}},
		"no cold run":        {"A,M,8000,1,0.03,40\n", "", []string{"1"}},
		"under load":         {"A,M,1000,8,2.4,30\nA,M,1000,8,0.12,33\n", "", []string{"2"}},
		"no cold run, load":  {"A,M,32000,8,0.04,30\n", "", []string{"1"}},
		"a growing chat":     {"A,M,1000,1,0.9,40\nA,M,1300,1,0.06,40.2\nA,M,1600,1,0.07,39.9\n", "", []string{"2", "3"}},
		"warm, then cold":    {"A,M,1000,1,0.09,40\nA,M,1000,1,0.9,40.2\nA,M,1000,1,0.91,40.1\n", "", []string{"1"}},
		"one slow later run": {"A,M,1000,1,0.09,40\nA,M,1000,1,0.9,40.2\n", "", nil},
		"a far shorter one":  {"A,M,20,1,0.1,40\nA,M,1000,1,0.12,40.2\n", "", nil},
		"a faster setup":     {"A,M,1000,1,0.9,10\nA,M,1000,1,0.06,90\n", "", nil},
		"another machine":    {"A,M,1000,1,0.9,40\nB,M,1000,1,0.06,40.2\n", "", nil},
		"a slow first run":   {"A,M,1000,1,14,40\nA,M,1000,1,0.6,40.2\n", "", nil},
		"the cache was off":  {"A,M,8000,1,0.03,40\n", "settings: {prefix_cache: false}", nil},
		"the engine's clock": {"A,M,8000,1,0.03,40\n", "clock: engine", nil},
	} {
		same(t, name, files{"a.csv": header + c.rows, "a.csv.meta.yaml": c.sidecar}.audited(t).flagged(schema.RuleCachedPrefill), c.want)
	}

	reply := func(minute, promptMS int) string {
		return fmt.Sprintf(`{"model": "m:8b", "created_at": "2026-09-20T10:0%d:00Z", "done": true, "prompt_eval_count": 600, "prompt_eval_duration": %d000000, "eval_count": 80, "eval_duration": 2%[1]d00000000}`, minute, promptMS)
	}
	f := files{"a.json": reply(1, 1500), "b.json": reply(2, 30)}.audited(t).only(schema.RuleCachedPrefill)
	same(t, "a file for each reply", []any{f.Run, f.Related}, []any{"b.json/1", []string{"a.json/1"}})

	mlx := "==========\nPrompt: 4000 tokens, 90000.123 tokens-per-sec\nGeneration: 200 tokens, 50.123 tokens-per-sec\nPeak memory: 5.1 GB\n"
	same(t, "an engine that has a cache", files{"a": mlx}.audited(t).flagged(schema.RuleCachedPrefill), []string{"1"})

	repeats := map[string]any{"mean": 40400, "values": []float64{1200, 60000, 60000}}
	a = files{"a": edited(t, "testdata/formats/llama-benchy/report.json", edits{"/benchmarks/0/pp_throughput": repeats})}.audited(t)
	same(t, "within one run", a.flagged(schema.RuleCachedPrefill), []string{"1"})
}
