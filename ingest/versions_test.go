package ingest_test

import (
	"strings"
	"testing"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

func TestAIPerfWithPhases(t *testing.T) {
	a := auditCase(t, "aiperf-current")
	for run, want := range map[string]string{"aiperf-0.13-c4.json/1": "1000/200/-/4", "aiperf-0.13-c32.json/1": "1000/200/-/32"} {
		r := a.run(run)
		same(t, run, []string{r.Model.Value, workload(r), r.Accelerator.Value, lead(r, schema.Power)}, []string{"Qwen3-8B", want, "1 × H100", "mean unknown 310"})
	}

	const file = "testdata/audit/aiperf-current/results/aiperf-0.13-c4.json"
	type phase = map[string]any
	warmup := phase{"name": "prime", "kind": "warmup", "type": "concurrency", "concurrency": 1}
	for name, c := range map[string]struct {
		phases []phase
		want   schema.Load
	}{
		"a warm-up":  {[]phase{warmup, {"name": "profiling", "type": "concurrency", "concurrency": 4}}, schema.Load{Users: 4}},
		"a rate":     {[]phase{{"type": "poisson", "rate": 2, "concurrency": 16}}, schema.Load{Users: 16, Rate: 2}},
		"a ramp":     {[]phase{{"type": "constant", "rate": 4, "rate_ramp": phase{"duration": 30}}}, schema.Load{Ramp: schema.Ramp{Strategy: "linear", End: 4}}},
		"a trace":    {[]phase{{"type": "fixed_schedule", "concurrency": 64}}, schema.Load{Requests: 64}},
		"two phases": {[]phase{{"concurrency": 2}, {"concurrency": 8}}, schema.Load{Requests: 64}},
	} {
		same(t, name, firstRun(t, edited(t, file, edits{"/input_config/phases": c.phases})).Workload.Load(), c.want)
	}

	public := edits{"/input_config/datasets": []phase{{"name": "main", "type": "public", "dataset": "sharegpt"}}}
	same(t, "a public dataset", firstRun(t, edited(t, file, public)).Workload.Dataset, "sharegpt")
	amd := strings.NewReplacer("NVIDIA H100", "AMD Instinct MI300X", "nvidia_power_usage", "amd_power", "nvidia_gpu_utilization", "amd_gfx_activity")
	r := firstRun(t, amd.Replace(content(t, file)))
	same(t, "AMD", []any{r.Devices.Count(), lead(r, schema.Power)}, []any{1, "mean unknown 310"})
}

func TestGuideLLMWithWarmUp(t *testing.T) {
	same(t, "trimmed", lead(auditCase(t, "guidellm-warmup").Runs[0], schema.TotalOutputTPS), "single client 1666.7")
	const file = "testdata/audit/guidellm-warmup/results/guidellm-warmup.json"
	onlyDuration := edits{"/benchmarks/0/config/warmup": nil, "/benchmarks/0/config/cooldown": nil, "/benchmarks/0/warmup_duration": 0}
	same(t, "a cool-down", lead(firstRun(t, edited(t, file, onlyDuration)), schema.TotalOutputTPS), "single client 1666.7")
}

func TestRampsAndTracesAreLoadsOfTheirOwn(t *testing.T) {
	a := auditCase(t, "ramp-up")
	same(t, "ramp", a.run("vllm-ramp.json/1").Workload.Load(), schema.Load{Ramp: schema.Ramp{Strategy: "linear", Start: 1, End: 5}})
	same(t, "burst", a.run("vllm-burst.json/1").Workload.Load(), schema.Load{Users: 200})
	same(t, "findings", a.flagged(schema.RuleInconsistent), nil)

	_, block, _ := strings.Cut(content(t, vllmConsole), "\n")
	for name, text := range map[string]string{
		"vLLM's dataset": strings.Replace(content(t, vllmConsole), "'random'", "'timed_trace'", 1),
		"vLLM's line":    "Self timing is set, using the timestamps from the trace file.\n" + block,
		"SGLang":         strings.Replace(content(t, "testdata/audit/early-stop-tpot/results/full.jsonl"), "Infinity", `"trace"`, 1),
	} {
		r := firstRun(t, text)
		same(t, name, []any{r.Workload.Load(), strings.HasSuffix(r.Workload.Dataset, "trace")}, []any{schema.Load{Requests: 40}, true})
	}
}

func TestSGLangSplitsGapsUnderSpeculation(t *testing.T) {
	text := strings.Replace(content(t, "testdata/audit/early-stop-tpot/results/full.jsonl"), `"sglang"`, `"sglang-oai"`, 1)
	speculative := strings.Replace(text, `"accept_length": null`, `"accept_length": 2.9`, 1)
	older := strings.NewReplacer(`"mean_itl_ms": 2`, `"mean_itl_ms": 6`, `"median_itl_ms": 2`, `"median_itl_ms": 6`, `"p99_itl_ms": 2`, `"p99_itl_ms": 6`).Replace(speculative)
	for name, c := range map[string][2]string{"plain": {text, ""}, "speculative": {speculative, format.CaseSplitGaps}, "an older version": {older, ""}} {
		a := files{"a": c[0]}.audited(t)
		same(t, name+": findings", a.flagged(schema.RuleInconsistent), nil)
		same(t, name, a.Runs[0].Metric(schema.ITL) == nil, c[1] != "")
	}
}
