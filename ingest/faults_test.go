package ingest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// headline lists the metrics that a load test is known by.
var headline = []string{schema.TotalOutputTPS, schema.DecodeTPS, schema.TPOT, schema.TTFT, schema.E2E, schema.RequestsPerS}

func TestEmptyRepliesAreNotRanked(t *testing.T) {
	a := auditCase(t, "empty-replies")
	same(t, "flagged", a.only(schema.RuleInconsistent).Run, "refused.jsonl/1")
	same(t, "refused", untainted(a.run("refused.jsonl/1"), headline...), nil)
	same(t, "good", untainted(a.run("good.jsonl/1"), headline...), headline)

	for name, changes := range map[string]edits{
		"no tokens":    {"/total_output_tokens": 0, "/output_throughput": 0, "/total_token_throughput": nil},
		"none arrived": {"/mean_ttft_ms": 0, "/median_ttft_ms": 0, "/p99_ttft_ms": 0, "/std_ttft_ms": 0, "/mean_itl_ms": 0},
	} {
		same(t, name, untainted(files{"a": edited(t, vllmJSON, changes)}.audited(t).Runs[0], headline...), nil)
	}
}

func TestMiscountedTokensTaintWhatFollows(t *testing.T) {
	timesOnly := []string{schema.TTFT, schema.E2E, schema.RequestsPerS}
	a := auditCase(t, "early-stop-tpot")
	same(t, "flagged", a.only(schema.RuleInconsistent).Run, "early.jsonl/1")
	same(t, "early", untainted(a.run("early.jsonl/1"), headline...), timesOnly)

	longGaps := edited(t, vllmJSON, edits{"/mean_itl_ms": 21.5, "/median_itl_ms": 20.8, "/p99_itl_ms": 30})
	for name, archive := range map[string]files{
		"gaps without speculation": {"a": longGaps, "a.meta.yaml": "settings: {speculation: \"off\"}"},
		"more than requested":      {"a": strings.Replace(content(t, vllmConsole), "random_output_len=256", "random_output_len=64", 1)},
		"client against server":    {"a": edited(t, aiperfJSON, edits{"/usage_completion_tokens": map[string]any{"unit": "tokens", "avg": 150}})},
		"fewer tokens than chunks": {"a": edited(t, vllmJSON, edits{"/total_output_tokens": 40, "/output_throughput": 1.2076, "/total_token_throughput": nil})},
	} {
		same(t, name, untainted(archive.audited(t).Runs[0], headline...), timesOnly)
	}

	// Unrecorded speculation gives such gaps too, and special tokens leave no text.
	r := files{"a": longGaps}.audited(t).Runs[0]
	same(t, "long gaps alone", []any{untainted(r, headline...), len(r.Notes)}, []any{headline, 1})
	special := strings.Replace(content(t, "testdata/audit/early-stop-tpot/results/full.jsonl"), "39993", "9000", 1)
	r = files{"a": special}.audited(t).Runs[0]
	same(t, "little text alone", []any{untainted(r, headline...), len(r.Notes)}, []any{headline, 1})
}

func TestLostRequestsAreCounted(t *testing.T) {
	a := auditCase(t, "lost-requests")
	success := a.Runs[0].Metric(schema.Success)
	same(t, "outcome", []any{a.Runs[0].Status, success.Passed, success.N}, []any{schema.Partial, 540, 1000})

	log := content(t, "testdata/audit/lost-requests/results/run.txt")
	values := func(n int) []float64 { return slices.Repeat([]float64{2298.6316}, n) }
	const benchy, phases = "testdata/formats/llama-benchy/report.json", "testdata/audit/aiperf-current/results/aiperf-0.13-c4.json"
	for name, c := range map[string]struct {
		text, run string
		want      schema.Status
	}{
		"another test's command":  {strings.Replace(log, "--max-concurrency 64", "--max-concurrency 8", 1), "1", schema.Complete},
		"a dataset with its size": {strings.Replace(log, "name random", "name generated-shared-prefix", 1), "1", schema.Complete},
		"vLLM":                    {edited(t, vllmJSON, edits{"/num_prompts": 100}), "1", schema.Partial},
		"AIPerf":                  {edited(t, phases, edits{"/input_config/phases/0/requests": 100}), "1", schema.Partial},
		"a dataset that ran out":  {edited(t, vllmJSON, edits{"/num_prompts": 100, "/total_input_tokens": 40961}), "1", schema.Complete},
		"a whole dataset":         {edited(t, vllmJSON, edits{"/num_prompts": -1}), "1", schema.Complete},
		"an older AIPerf":         {edited(t, aiperfJSON, edits{"/input_config/loadgen/request_count": 100}), "1", schema.Partial},
		"AIPerf's time limit":     {edited(t, phases, edits{"/input_config/phases/0/requests": 100, "/input_config/phases/0/duration": 30}), "1", schema.Complete},
		"llama-benchy":            {edited(t, benchy, edits{"/benchmarks/1/e2e_ttft/values": values(9)}), "2", schema.Partial},
		"llama-benchy, all":       {edited(t, benchy, edits{"/benchmarks/1/e2e_ttft/values": values(12)}), "2", schema.Complete},
	} {
		same(t, name, files{"a": c.text}.audited(t).run("a/"+c.run).Status, c.want)
	}
}

func TestUsersThatWereNotReached(t *testing.T) {
	a := auditCase(t, "concurrency-not-reached")
	mentions(t, a.only(schema.RuleInconsistent).Message, "100 of its 200 users")
	same(t, "capped", untainted(a.run("capped-100.jsonl/1"), headline...), nil)
	same(t, "true", untainted(a.run("true-200.jsonl/1"), headline...), headline)

	for name, text := range map[string]string{
		"vLLM by Little's law": edited(t, vllmJSON, edits{"/max_concurrency": 8}),
		"vLLM by its peak":     edited(t, vllmJSON, edits{"/max_concurrency": nil, "/max_concurrent_requests": 6}),
		"AIPerf":               edited(t, aiperfJSON, edits{"/input_config/loadgen/concurrency": 8}),
		"GuideLLM":             edited(t, "testdata/audit/guidellm-warmup/results/guidellm-warmup.json", edits{"/benchmarks/0/config/strategy/streams": 32}),
		"a sheet":              "concurrency,achieved_concurrency,total_output_tps\n200,99.9,3458\n",
		"too many":             edited(t, vllmJSON, edits{"/max_concurrency": 2}),
	} {
		a := files{"a": text}.audited(t)
		same(t, name, []any{a.flagged(schema.RuleInconsistent), untainted(a.Runs[0], headline...)}, []any{[]string{"1"}, []string(nil)})
	}

	// Users fall idle at the end of a run, and a limit beside a rate need not be reached.
	for name, changes := range map[string]edits{
		"one wave": {"/max_concurrency": 8, "/p99_e2el_ms": 30000}, "a rate": {"/max_concurrency": 32, "/request_rate": 1.2},
	} {
		same(t, name, files{"a": edited(t, vllmJSON, changes)}.audited(t).flagged(schema.RuleInconsistent), nil)
	}
	turns := edits{"/input_config/loadgen/concurrency": 8, "/input_config/input": decoded(t, `{"conversation": {"turn": {"delay": {"mean": 3000}}}}`)}
	same(t, "users that pause", files{"a": edited(t, aiperfJSON, turns)}.audited(t).flagged(schema.RuleInconsistent), nil)
}

func TestOllamaContradictions(t *testing.T) {
	const reply = `{"model": "m", "done": true, "total_duration": 3000000000, "prompt_eval_count": 500, "prompt_eval_duration": 1000000000, `
	for rest, field := range map[string]string{
		`"eval_count": 1, "eval_duration": 1000}`:                                     schema.DecodeTPS,
		`"eval_count": 90, "eval_duration": 1900000000, "load_duration": 2000000000}`: schema.E2E,
	} {
		same(t, rest, untainted(files{"a": reply + rest}.audited(t).Runs[0], field, schema.PrefillTPS), []string{schema.PrefillTPS})
	}
	ps := "NAME ID SIZE PROCESSOR\nm:8b  0123456789ab  9 GB  38%/62% CPU/GPU\neval count: 90 token(s)\neval duration: 2s\neval rate: 45.00 tokens/s\n"
	same(t, "a partial offload", firstRun(t, ps).Setting("gpu_offload_pct"), "62")
}

// The relations take only the catalogue's metrics, so a sheet shows them for every format.
func TestRelationsAmongMetrics(t *testing.T) {
	for _, c := range []struct{ header, sound, broken, field string }{
		{"total_output_tps,total_token_tps", "100,500", "600,500", schema.TotalOutputTPS},
		{"goodput_per_s,requests_per_s", "2,2.5", "4,2.5", schema.RequestsPerS},
		{"output_tokens,requests_per_s,total_output_tps", "128,2.5,320", "128,2.5,900", schema.TotalOutputTPS},
		{"request_output_tps,decode_tps", "38,40", "90,40", schema.RequestOutputTPS},
		{"decode_tps,tpot_ms", "40,25", "80,50.5", schema.DecodeTPS},
		{"output_tokens,ttft_s,decode_tps,e2e_s", "101,0.5,50,2.5", "101,0.5,200,2.5", schema.DecodeTPS},
		{"input_tokens,prefill_tps,ttft_s", "4000,2000,2.1", "4000,2000,0.21", schema.TTFT},
		{"input_tokens,cached_tokens,prefill_tps", "1000,100,900", "1000,4000,900", schema.PrefillTPS},
		{"total_output_tps,peak_output_tps", "300,420", "300,100", schema.TotalOutputTPS},
		{"ttft_s_median,ttft_s_mean", "0.5,0.45", "0.5,0.11", schema.TTFT},
		{"wall_s,ttft_s_mean", "60,30", "60,500", schema.TTFT},
		{"total_output_tps,power_w,energy_j_per_token", "100,300,3", "100,300,0.03", schema.Energy},
		{"decode_tps,prefill_tps", "3000,", "1000000,900", schema.DecodeTPS},
		{"concurrency,decode_tps,total_output_tps", "4,40,150", "4,40,600", schema.TotalOutputTPS},
	} {
		a := files{"a.csv": c.header + "\n" + c.sound + "\n" + c.broken + "\n"}.audited(t)
		same(t, c.header, a.flagged(schema.RuleInconsistent), []string{"2"})
		same(t, c.header+": ranked", [][]string{untainted(a.Runs[0], c.field), untainted(a.Runs[1], c.field)}, [][]string{{c.field}, nil})
	}
}

func TestARateThatWasNotOffered(t *testing.T) {
	for name, c := range map[string]struct {
		row, sidecar string
		flagged      []string
	}{
		"served as offered":     {"1.9,60,3", "workload: {rate: 2}", nil},
		"an overloaded server":  {"2,300,140", "workload: {rate: 20}", nil},
		"a limit on users":      {"2,300,3", "workload: {rate: 20, concurrency: 6}", nil},
		"in bursts":             {"1.9,60,3", "{workload: {rate: 0.2}, settings: {burstiness: 0.1}}", nil},
		"sent faster":           {"1.9,60,3", "workload: {rate: 0.2}", []string{"1"}},
		"a client that stalled": {"2,300,3", "workload: {rate: 20}", []string{"1"}},
	} {
		a := files{"a.csv": "requests_per_s,wall_s,e2e_s_mean\n" + c.row + "\n", "a.csv.meta.yaml": c.sidecar}.audited(t)
		same(t, name, a.flagged(schema.RuleInconsistent), c.flagged)
	}
}

func TestFailedRequestsInASheet(t *testing.T) {
	a := files{"a.csv": "decode_tps,success_pct\n50,100\n70,40\n90,0\n"}.audited(t)
	same(t, "statuses", []schema.Status{a.Runs[0].Status, a.Runs[1].Status, a.Runs[2].Status}, []schema.Status{schema.Complete, schema.Partial, schema.Failed})
	same(t, "flagged", a.flagged(schema.RuleIncomplete), []string{"2", "3"})
}

func TestEnergyIsAsTaintedAsTotalOutput(t *testing.T) {
	miscounted := strings.Replace(fortySeconds(200), `"output_throughput": 200`, `"output_throughput": 900`, 1)
	r := files{"a.json": miscounted, "a.csv": fourSamples}.audited(t).Runs[0]
	same(t, "ranked", untainted(r, schema.Power, schema.Energy), []string{schema.Power})
	same(t, "efficiency", r.DerivedMetric(schema.TokensPerJoule).Taint, schema.RuleInconsistent)
}

func TestAPeakOfChunksIsNoContradiction(t *testing.T) {
	peak := edits{"/max_output_tokens_per_s": 120}
	same(t, "one token a chunk", files{"a": edited(t, vllmJSON, peak)}.audited(t).flagged(schema.RuleInconsistent), []string{"1"})
	peak["/spec_decode_acceptance_length"] = 3.1
	same(t, "three", files{"a": edited(t, vllmJSON, peak)}.audited(t).flagged(schema.RuleInconsistent), nil)
}

func TestLlamaBenchyPrefillThatIsMostlyBaseline(t *testing.T) {
	a := files{"a": edited(t, "testdata/formats/llama-benchy/report.json", edits{"/benchmarks/0/est_ppt": map[string]float64{"mean": 20}})}.audited(t)
	same(t, "flagged", a.flagged(schema.RuleDoubtful), []string{"1"})
	same(t, "ranked", untainted(a.Runs[0], schema.PrefillTPS, schema.TTFT), []string{schema.TTFT})
}

func TestImpossibleTimePerToken(t *testing.T) {
	a := auditCase(t, "negative-tpot")
	same(t, "findings", len(a.Findings), 2)
	for _, f := range a.findings(schema.RuleInconsistent) {
		r := a.run(f.Run)
		same(t, f.Run, []any{f.Level, f.Fields, r.Status, untainted(r, headline...)},
			[]any{schema.Warning, []string{schema.TPOT}, schema.Complete, []string{schema.TotalOutputTPS, schema.TTFT, schema.E2E, schema.RequestsPerS}})
	}

	a = files{"a.json": edited(t, ledger, edits{"/runs/1/quality": 101})}.audited(t)
	same(t, "a percentage", []any{len(a.Runs), a.Blocked(), a.flagged(schema.RuleInconsistent)}, []any{3, false, []string{"r2"}})

	a = files{"a.csv": "decode_tps,prefill_tps\n∞,301\ninf,302\n"}.audited(t)
	same(t, "infinite cells", []any{len(a.Runs), a.Blocked(), len(a.findings(schema.RuleInconsistent))}, []any{2, false, 2})
	a = files{"a.md": strings.Replace(content(t, "testdata/audit/steady-rig/results/march.md"), "22.29 ± 0.16", "inf ± -nan", 1)}.audited(t)
	same(t, "a test that took no time", []any{len(a.Runs), a.Blocked(), a.flagged(schema.RuleMissingTelemetry)}, []any{2, false, []string{"2"}})

	// A count that describes the test leaves nothing to rank the figures under.
	a = files{"a": edited(t, vllmJSON, edits{"/max_concurrency": -4})}.audited(t)
	same(t, "a load", []any{a.Blocked(), untainted(a.Runs[0], headline...)}, []any{false, []string(nil)})
}

func TestARemoteModelLeavesTheLocalMachine(t *testing.T) {
	a := auditCase(t, "ollama-cloud")
	same(t, "hardware", a.Runs[0].Hardware.Value, "Ollama Cloud")

	const local = "hardware: Loft\naccelerator: RTX 3090\n"
	reply := `{"model": "m:8b", "created_at": "2026-11-01T10:00:00Z", "done": true, "eval_count": 9, "remote_host": "http://private:11434"}`
	for name, c := range map[string]struct {
		archive files
		want    string
	}{
		"a sheet":           {files{"a": "hardware,accelerator,model,decode_tps,power_w\nLoft,RTX 3090,m:120b-cloud,210,30\n"}, "Ollama Cloud"},
		"a load test":       {files{"a": edited(t, vllmJSON, edits{"/model_id": "m:cloud"}), "a.meta.yaml": local}, "Ollama Cloud"},
		"another host":      {files{"a": reply, "meta.yaml": local}, ""},
		"which has a name":  {files{"a": reply, "a.meta.yaml": "hardware: Rack"}, "Rack"},
		"a name, not a tag": {files{"a": "hardware,model,decode_tps\nLoft,word-cloud,21\n"}, "Loft"},
	} {
		r := c.archive.audited(t).Runs[0]
		same(t, name, []any{r.Hardware.Value, r.Accelerator.Value, len(r.Devices), untainted(r, schema.Power)}, []any{c.want, "", 0, []string(nil)})
	}
}

func TestAGenericAcceleratorIsOneDeviceInANamedMachine(t *testing.T) {
	const header = "accelerator,model,decode_tps\nAMD Radeon Graphics,Heron-8B,"
	a := files{
		"loft/a.csv": header + "21", "loft/b.csv": header + "22", "loft/meta.yaml": "hardware: Loft",
		"porch/a.csv": header + "9", "porch/meta.yaml": "hardware: Porch", "z.csv": header + "10",
	}.audited(t)
	key := func(i int) string { return a.Runs[i].Accelerator.Key() }
	same(t, "one device", []bool{key(0) == key(1), key(0) == key(2)}, []bool{true, false})
	same(t, "reported", a.only(schema.RuleMissingIdentity).Run, "z.csv/1")
}

func TestAMedianOfTwoMiddleValuesNeedNotInvertTimePerToken(t *testing.T) {
	for tpot, want := range map[float64]int{(1.0/10 + 1.0/200) / 2: 0, 0.1: 1} {
		d := &format.Draft{Run: &schema.Run{Workload: schema.Workload{Task: schema.TextGeneration}, Metrics: []schema.Metric{
			{Name: schema.DecodeTPS, Stat: schema.StatMedian, N: 2, Value: 105, Samples: []float64{10, 200}},
			{Name: schema.TPOT, Stat: schema.StatMedian, N: 2, Value: tpot},
		}}, From: format.NewOutput("a", "a")}
		found := lo.CountBy(audit.Run(nil, d), func(f schema.Finding) bool { return f.Rule == schema.RuleInconsistent })
		same(t, "findings", found, want)
	}
}
