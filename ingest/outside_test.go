package ingest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// These tests hold the readers against what each tool's own source does.

// caseFile returns a result file of one of the audit's cases.
func caseFile(t *testing.T, name, file string) string {
	t.Helper()
	return content(t, "testdata/audit/"+name+"/results/"+file)
}

// figure returns a metric's value to one decimal, or 0 if the run has none.
func figure(r *schema.Run, name string) float64 {
	for _, m := range []*schema.Metric{r.Metric(name), r.DerivedMetric(name)} {
		if m != nil {
			return math.Round(10*m.Value) / 10
		}
	}
	return 0
}

func settings(r *schema.Run, names ...string) (values []string) {
	for _, name := range names {
		values = append(values, r.Setting(name))
	}
	return values
}

func rankedApart(t *testing.T, a loaded) {
	t.Helper()
	if w := compare.WorkloadOf(a.Runs[0]); w == compare.WorkloadOf(a.Runs[1]) {
		t.Errorf("both runs have the workload %+v", w)
	}
}

func TestOfflineSpeculationIsASetting(t *testing.T) {
	of := func(r *schema.Run) []string { return settings(r, schema.SettingSpeculation, schema.SettingDraftTokens) }
	a := auditCase(t, "offline-speculation")
	same(t, "by the engine", [][]string{of(a.Runs[0]), of(a.Runs[1])}, [][]string{{"off", ""}, {"eagle3", "3"}})

	lines := strings.SplitAfter(caseFile(t, "offline-speculation", "b-eagle.txt"), "\n")
	same(t, "by the command", of(files{"a": lines[0] + strings.Join(lines[2:], "")}.load(t).Runs[0]), []string{"eagle3", "3"})
	printed := lines[0] + "Namespace(input_len=512, speculative_config={'method': 'eagle3', 'num_speculative_tokens': 3})\n"
	same(t, "above Python's echo of it", of(files{"a": printed + strings.Join(lines[2:], "")}.load(t).Runs[0]), []string{"eagle3", "3"})
	older := strings.Replace(strings.Join(lines[1:], ""), "method='eagle3', model", "draft_model", 1)
	same(t, "without a method", of(files{"a": older}.load(t).Runs[0]), []string{"on", "3"})
}

func TestSeveralRepliesToAPromptAreSequences(t *testing.T) {
	a := auditCase(t, "offline-n")
	r := a.run("n4.txt/1")
	same(t, "n4", []int{*r.Workload.Concurrency, *r.Workload.OutputTokens, len(a.findings(schema.RuleInconsistent))}, []int{64, 128, 0})
	rankedApart(t, a)
}

func TestALogsCommandGivesSettings(t *testing.T) {
	a := auditCase(t, "llama-flags")
	same(t, "plain", settings(a.Runs[0], "cpu_moe_layers", schema.SettingKVType), []string{"", ""})
	same(t, "experts", settings(a.Runs[1], "cpu_moe_layers", schema.SettingKVType), []string{"48", "q4_0"})
	half := strings.Replace(caseFile(t, "llama-flags", "b-experts-on-cpu.txt"), " -ctv q4_0", " -ub 64", 1)
	same(t, "keys only, and the log's own ubatch", settings(files{"a": half}.load(t).Runs[0], schema.SettingKVType, "ubatch"), []string{"q4_0/f16", "512"})
}

func TestARouterListsItsServersArguments(t *testing.T) {
	r := auditCase(t, "router-log-ngl0").Runs[0]
	same(t, "no layers", []string{r.Setting(schema.SettingGPULayers), r.Accelerator.Value}, []string{"0", schema.NoAccelerator})

	log := strings.NewReplacer("--n-gpu-layers", "--device", "load:   0\n", "load:   CUDA1\n",
		"- CPU     :", "- CUDA1   : NVIDIA GeForce RTX 3060 (12000 MiB, 11000 MiB free)\n[50001] - CPU     :",
	).Replace(caseFile(t, "router-log-ngl0", "router.log"))
	same(t, "one of two cards", files{"a": log}.load(t).Runs[0].Accelerator.Value, "1 × RTX 3060")
}

func TestOllamaCountsStepsAfterTheFirstToken(t *testing.T) {
	a := auditCase(t, "ollama-first-token")
	same(t, "JSON", []float64{figure(a.run("ollama.json/1"), schema.DecodeTPS), figure(a.Runs[0], schema.DecodeTPS)}, []float64{96.8, 100})

	const head = "total duration: 430ms\nload duration: 9ms\nprompt eval count: 512 token(s)\nprompt eval duration: 260ms\n"
	a = files{"a": head + "eval count: 16 token(s)\neval duration: 155ms\neval rate: 103.23 tokens/s\n"}.audited(t)
	same(t, "console", []any{figure(a.Runs[0], schema.DecodeTPS), a.flagged(schema.RuleInconsistent)}, []any{96.8, []string(nil)})
	a = files{"a": head + "eval count: 1 token(s)\n"}.audited(t)
	same(t, "one token", []any{a.Runs[0].Has(schema.DecodeTPS), len(a.findings(schema.RuleIncomplete))}, []any{false, 0})
}

func TestASharedPrefixIsACachedContext(t *testing.T) {
	split := func(r *schema.Run) string {
		return fmt.Sprint(r.Workload.Load().Users > 0, r.Workload.Cache, " ", r.Workload.Depth != nil && *r.Workload.Depth > 0, *r.Workload.InputTokens)
	}
	a := auditCase(t, "shared-prefix")
	rankedApart(t, a)
	same(t, "vLLM", []any{split(a.Runs[1]), *a.Runs[1].Workload.Depth}, []any{"truecontext true 1024", 3072})

	guide := strings.Replace(caseFile(t, "guidellm-0.7-data", "new.json"), `"prompt_tokens": 1024`, `"prefix_tokens": 768, "prompt_tokens": 256`, 1)
	same(t, "GuideLLM", split(files{"a": guide}.load(t).Runs[0]), "truecontext true 256")
	aiperf := edited(t, "testdata/audit/reasoning-ttft/results/cellar/profile_export_aiperf.json",
		edits{"/input_config/input": decoded(t, `{"prompt": {"prefix_prompt": {"pool_size": 1, "length": 768}}}`)})
	same(t, "AIPerf", split(files{"a": aiperf}.load(t).Runs[0]), "truecontext true 256")
	offline := strings.Replace(caseFile(t, "offline-n", "n1.txt"), "--input-len 512", "--input-len 256 --prefix-len 256", 1)
	same(t, "offline", split(files{"a": offline}.load(t).Runs[0]), "truecontext true 256")
}

func TestGuideLLMsRampAndDataset(t *testing.T) {
	a := auditCase(t, "guidellm-rampup")
	same(t, "ramp", a.run("ramped.json/1").Workload.Load(), schema.Load{Ramp: schema.Ramp{Strategy: "linear", End: 10}})
	rankedApart(t, a)
	warmed := edited(t, "testdata/audit/guidellm-rampup/results/ramped.json", edits{"/benchmarks/0/warmup_duration": 50})
	same(t, "within the warm-up", files{"a": warmed}.load(t).Runs[0].Workload.Load(), schema.Load{Rate: 10})

	found := auditCase(t, "guidellm-0.7-data").findings(schema.RuleInconsistent)
	same(t, "warnings", len(found), 2)
	mentions(t, found[0].Message, "1000 tokens where 256 were asked for")
}

func TestMLXOverMachinesAndInLargeBatches(t *testing.T) {
	a := auditCase(t, "mlx-cluster")
	one, two := a.Runs[0], a.Runs[1]
	same(t, "spans", []bool{one.SpansMachines(), two.SpansMachines()}, []bool{false, true})
	same(t, "no memory or share of the whole", []float64{figure(two, schema.GPUMemory), figure(two, schema.BandwidthShare)}, []float64{0, 0})
	same(t, "results", len(compare.Results(a.Runs)), 2)

	r := auditCase(t, "mlx-batch-64").Runs[0]
	same(t, "batch of 64", []float64{figure(r, schema.DecodeTPS), figure(r, schema.TotalDecodeTPS)}, []float64{0, 960})
}

func TestSharesOfTheBandwidth(t *testing.T) {
	same(t, "MLX", figure(auditCase(t, "mlx-bits").Runs[0], schema.BandwidthShare), 82.4)
	r := auditCase(t, "rtx-5000-ada").Runs[0]
	same(t, "RTX 5000 Ada", []float64{r.Bandwidth.GBPerS, figure(r, schema.BandwidthShare)}, []float64{576, 82.6})
}

func TestAnErrorAfterALogsPrefixIsTheCause(t *testing.T) {
	same(t, "cause", auditCase(t, "vllm-oom-prefixed").Runs[0].Failure.Cause, schema.OutOfMemory)
}

func TestAMDsLogsAreRead(t *testing.T) {
	log := caseFile(t, "amd-smi-log", "run-telemetry.csv")
	for name, text := range map[string]string{
		"monitor":       log,
		"saved again":   strings.NewReplacer("18432,24560", "18432.0,24560.0", ",gfx,", ", GFX,").Replace(log),
		"monitor in GB": strings.ReplaceAll(log, "18432,24560", "18.0,24.0"),
		"metric": strings.NewReplacer(",gfx,", ",gfx_activity,", "vram_used", "used_vram", "vram_total", "total_vram",
			"hotspot_temperature", "hotspot", "power_usage", "socket_power").Replace(log),
	} {
		r := files{"run.json": caseFile(t, "amd-smi-log", "run.json"), "run.csv": text}.audited(t).Runs[0]
		got := []float64{figure(r, schema.Power), r.Metric(schema.Energy).Value, figure(r, schema.GPUMemory), figure(r, schema.Temperature)}
		same(t, name, got, []float64{300, 0.75, 18, 80})
	}
}

func TestRepliesWithoutAFirstTokenSpoilIt(t *testing.T) {
	a := auditCase(t, "llmperf-no-text")
	mentions(t, a.only(schema.RuleInconsistent).Message, "first token at 0 s")
	same(t, "llmperf", untainted(a.Runs[0], schema.TTFT, schema.E2E), []string{schema.E2E})

	a = files{"a": edited(t, aiperfJSON, edits{"/time_to_first_token/min": 0})}.audited(t)
	same(t, "any client", untainted(a.Runs[0], schema.TTFT, schema.E2E), []string{schema.E2E})
}
