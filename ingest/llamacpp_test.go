package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

func sample(t *testing.T, name string) string { return content(t, "testdata/formats/"+name) }

func leads(r *schema.Run, names ...string) (all []string) {
	for _, name := range names {
		all = append(all, lead(r, name))
	}
	return all
}

func setupOf(r *schema.Run) string {
	return strings.Join([]string{r.Accelerator.Value, r.Model.Value, r.Quant.Value, r.Engine.Value, r.EngineVersion.Value, r.Backend.Value}, "|")
}

const heronOnCUDA = "1 × RTX 3090|Heron-8B|Q4_K_M|llama.cpp|b7001|CUDA"

func TestClosingTimingsTakeTheirOwnStart(t *testing.T) {
	a := files{"a": sample(t, "llama-timings/completion.txt")}.load(t)
	first, second := a.run("a/1"), a.run("a/2")
	same(t, "setups", []string{setupOf(first), setupOf(second)}, []string{heronOnCUDA, "CPU only|Wren-1B|Q8_0|llama.cpp|b2100|CPU"})
	same(t, "figures", leads(first, schema.PrefillTPS, schema.DecodeTPS, schema.LoadTime), []string{"single engine 3900.4", "single engine 124.34", "single engine 1.8342"})
	same(t, "runs are steps", []string{workload(second), lead(second, schema.DecodeTPS)}, []string{"9/16/-/1", "single engine 24.55"})
	for name, want := range map[string]string{"context": "16384", "kv_type": "q8_0", "flash_attn": "on", "gpu_layers": "33", "threads": "8"} {
		same(t, name, []string{first.Setting(name), second.Setting(name)}, []string{want, ""})
	}
}

func TestServerRatesCountStepsAndNotTokens(t *testing.T) {
	reply := firstRun(t, sample(t, "llama-timings/reply.json"))
	same(t, "10 tokens in 72 ms", []string{lead(reply, schema.DecodeTPS), setupOf(reply)}, []string{"single server 125", "|Heron-8B|Q4_K_M|llama.cpp|b7001|"})
	stream := firstRun(t, sample(t, "llama-timings/stream.txt"))
	same(t, "a build that counts steps itself", leads(stream, schema.DecodeTPS, schema.DraftAcceptance), []string{"single server 125", "single unknown 70"})

	a := files{"a": edited(t, "testdata/formats/llama-timings/reply.json", edits{"/timings/predicted_per_second": 300})}.load(t)
	same(t, "a wrong rate", a.run("a/1").Metric(schema.DecodeTPS).Taint, schema.RuleInconsistent)
}

func TestLeftOutTimingsAreNamedInOneOrder(t *testing.T) {
	reply := `{"prompt_n":512,"prompt_ms":NaN,"prompt_per_second":NaN,"predicted_n":128,"predicted_ms":2000,"predicted_per_second":NaN}`
	for range 10 {
		var messages []string
		for _, f := range (files{"a": reply}).load(t).Findings {
			messages = append(messages, f.Message)
		}
		mentions(t, strings.Join(messages, "\n"),
			"prompt_ms is NaN, so it is left out; prompt_per_second is NaN, so it is left out; predicted_per_second is NaN")
	}
}

func TestServerLog(t *testing.T) {
	a := files{"a": sample(t, "llama-timings/server.log")}.load(t)
	same(t, "alone", []string{setupOf(a.run("a/1")), workload(a.run("a/1")), lead(a.run("a/1"), schema.DecodeTPS)}, []string{heronOnCUDA, "1024/256/-/1", "single server 119.98"})
	cached := a.run("a/2")
	same(t, "cached", []any{cached.Metric(schema.CachedTokens).Value, cached.Metric(schema.PrefillTPS).Taint}, []any{1000.0, schema.RuleCachedPrefill})
	same(t, "one token", lead(a.run("a/3"), schema.DecodeTPS), "")
	for _, key := range []string{"a/4", "a/5"} {
		same(t, key+" overlaps", a.run(key).Metric(schema.DecodeTPS).Taint, schema.RuleDoubtful)
	}
}

func TestRouterLogKeepsServersApart(t *testing.T) {
	a := files{"a": `[40001] srv    load_model: loading model '/m/Heron-8B-Q8_0.gguf'
[40002] srv    load_model: loading model '/m/Wren-1B-Q8_0.gguf'
[40001] prompt eval time =     100.00 ms /   200 tokens (    0.50 ms per token,  2000.00 tokens per second)
[40002] prompt eval time =      20.00 ms /   200 tokens (    0.10 ms per token, 10000.00 tokens per second)
[40002]        eval time =     500.00 ms /   200 tokens (    2.50 ms per token,   400.00 tokens per second)
[40001]        eval time =    2500.00 ms /   200 tokens (   12.50 ms per token,    80.00 tokens per second)
`}.load(t)
	var got []string
	for _, r := range a.Runs {
		got = append(got, r.Model.Value+" "+lead(r, schema.DecodeTPS))
	}
	same(t, "runs", got, []string{"Heron-8B single server 80", "Wren-1B single server 400"})
}

func TestLongServerLogIsOneUnrankedRun(t *testing.T) {
	var log strings.Builder
	for i := range 301 {
		ms := 1850.0 + float64(i)
		fmt.Fprintf(&log, "prompt eval time = 100.00 ms / 200 tokens (0.50 ms per token, 2000.00 tokens per second)\n"+
			"       eval time = %.2f ms / 200 tokens (%.2f ms per token, %.2f tokens per second)\n", ms, ms/200, 200_000/ms)
	}
	a := files{"a": log.String()}.load(t)
	r := a.run("a/summary-1")
	same(t, "run", []any{len(a.Runs), r.Status, lead(r, schema.DecodeTPS), r.Metric(schema.DecodeTPS).N}, []any{1, schema.Probe, "median server 100", 301})
	a.only(schema.RuleDoubtful)
}

func TestChatTimingsHaveNoLengths(t *testing.T) {
	text := strings.Replace(sample(t, "llama-timings/chat.txt"), "123.1", "1000000.0", 1)
	a := files{"a": strings.ReplaceAll(text, "124.9", "124,9")}.load(t)
	same(t, "first", []string{setupOf(a.run("a/1")), workload(a.run("a/1")), lead(a.run("a/1"), schema.DecodeTPS)}, []string{"|Heron-8B|Q4_K_M|llama.cpp|b7400|", "-/-/-/1", "single server 124.9"})
	same(t, "one token", lead(a.run("a/2"), schema.DecodeTPS), "")
}

func TestBatchRatesAreTotals(t *testing.T) {
	text := sample(t, "llama-batched-bench/table.log")
	a := files{"a": text}.load(t)
	r := a.run("a/3")
	same(t, "the closing timings are no run", len(a.Runs), 3)
	same(t, "setup", []string{setupOf(r), workload(r)}, []string{heronOnCUDA, "512/128/0/16"})
	same(t, "16 sequences", leads(r, schema.TotalDecodeTPS, schema.DecodeTPS, schema.PrefillTPS, schema.TotalOutputTPS), []string{"single engine 640", "single engine 40", "", "single engine 391.81"})

	wrong := files{"a": strings.Replace(text, "640.00", "940.00", 1)}.load(t).run("a/3")
	same(t, "a wrong rate", wrong.Metric(schema.DecodeTPS).Taint, schema.RuleInconsistent)
	separate := files{"a": strings.Replace(text, "is_tg_separate = 0", "is_tg_separate = 1", 1)}.load(t).run("a/3")
	same(t, "one after another", []any{lead(separate, schema.DecodeTPS), separate.Metric(schema.TotalDecodeTPS).Taint}, []any{"", schema.RuleDoubtful})
	shared := files{"a": sample(t, "llama-batched-bench/shared-prompt.jsonl")}.load(t).run("a/2")
	same(t, "one prompt", []any{shared.Workload.Cache, lead(shared, schema.TotalPrefillTPS)}, []any{schema.CacheWarm, ""})
}

func TestSweepRowsAreDepths(t *testing.T) {
	for file, engine := range map[string]string{"table.log": "ik_llama.cpp", "rows.jsonl": ""} {
		r := files{"a": sample(t, "llama-sweep-bench/"+file)}.load(t).run("a/3")
		same(t, file, []string{r.Engine.Value, workload(r), lead(r, schema.DecodeTPS)}, []string{engine, "512/128/1024/1", "single engine 122.02"})
	}
}

func TestPerplexityComparesOneModelTextAndContext(t *testing.T) {
	text := sample(t, "llama-perplexity/quants.log")
	other := func(from, to, figure string) string {
		return strings.NewReplacer(from, to, "6.2531", "5."+figure, "6.3413", "7."+figure).Replace(text)
	}
	a := files{
		"quants": text, "model": other("Heron", "Wren", "1111"), "text": other("wiki.test", "code", "2222"), "context": other("n_ctx=512", "n_ctx=1024", "3333"),
	}.load(t)
	compare.Rank(a.Runs)
	cohorts := map[string]bool{}
	for _, r := range a.Runs {
		cohorts[r.Metric(schema.Perplexity).Cohort] = true
	}
	same(t, "the closing timings are no run", len(a.Runs), 8)
	same(t, "cohorts", len(cohorts), 4)
	for key, want := range map[string][]any{"quants/1": {"Q8_0", 6.2531, 1}, "quants/2": {"Q4_K_M", 6.3413, 2}} {
		m := a.run(key).Metric(schema.Perplexity)
		same(t, key, []any{a.run(key).Quant.Value, m.Value, m.Rank}, want)
	}

	unfinished := files{"a": text[:strings.Index(text, "[3]")]}.load(t)
	same(t, "an unfinished pass", []int{len(unfinished.Runs), len(unfinished.findings(schema.RuleIncomplete))}, []int{0, 1})
}

func TestServerLogBesideItsBenchmarkIsNotRanked(t *testing.T) {
	log := sample(t, "llama-timings/server.log")
	for name, c := range map[string]struct {
		archive files
		runs    int
		status  schema.Status
	}{
		"beside":         {files{"results/a/server.log": log, "results/a/z.json": content(t, vllmJSON)}, 1, schema.Probe},
		"elsewhere":      {files{"results/a/server.log": log, "results/b/z.json": content(t, vllmJSON)}, 5, schema.Complete},
		"with a sidecar": {files{"results/server.log": log, "results/server.log.meta.yaml": "hardware: Desk", "results/z.json": content(t, vllmJSON)}, 5, schema.Complete},
	} {
		runs := c.archive.load(t).Files[0].Runs
		same(t, name, []any{len(runs), runs[0].Status}, []any{c.runs, c.status})
	}
}

func TestTablesWithoutAModelStayApart(t *testing.T) {
	a := files{"a.md": "## Before\n" + batchTable + "\n## After\n" + strings.NewReplacer("3.200", "1.600", "640.00", "1280.00").Replace(batchTable)}.load(t)
	same(t, "tables", []string{a.Runs[0].Label, a.Runs[0].Setting("table"), a.Runs[1].Label, a.Runs[1].Setting("table")}, []string{"Before", "1", "After", "2"})
}

func TestTimingsBelowAPerplexityExcerptAreNoRequest(t *testing.T) {
	a := files{"a": `[7]3.3412,[8]3.3491,
llama_print_timings: prompt eval time = 4000.00 ms / 4096 tokens ( 0.98 ms per token, 1024.00 tokens per second)
llama_print_timings:        eval time =    0.00 ms /    1 runs   ( 0.00 ms per token,     inf tokens per second)

Final estimate: PPL = 3.3491 +/- 0.01849
`}.load(t)
	same(t, "runs", keysOf(a), []string{"1"})
}

func TestAStreamWithTimingsInEveryChunkIsOneRun(t *testing.T) {
	var stream strings.Builder
	for n := 1; n <= 3; n++ {
		fmt.Fprintf(&stream, `data: {"id":"a","choices":[],"timings":{"prompt_n":100,"prompt_ms":50,"predicted_n":%d,"predicted_ms":%d}}`+"\n\n", n, 10*(n-1))
	}
	a := files{"a": stream.String() + "data: [DONE]\n"}.load(t)
	same(t, "runs", []any{keysOf(a), lead(a.Runs[0], schema.DecodeTPS)}, []any{[]string{"1"}, "single server 100"})
}
