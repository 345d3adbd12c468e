package suggest_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

// loadTest is a serving result of a model, with a latency that tells it from others.
func loadTest(model string, n int) string {
	return fmt.Sprintf(`{"model_id": %q, "tokenizer_id": "x", "num_prompts": 10, "completed": 10, "duration": 20, "max_concurrency": 2,
"total_input_tokens": 10000, "total_output_tokens": 2000, "output_throughput": 100, "median_ttft_ms": %d}`, model, 50+n)
}

// settle writes the suggestion, checks that a second one adds nothing, and returns
// the archive and its config.
func settle(t *testing.T, files map[string]string, config string) (*schema.Archive, string) {
	t.Helper()
	fsys := afero.NewMemMapFs()
	write := func(name, text string) {
		if err := afero.WriteFile(fsys, name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range files {
		write("results/"+name, text)
	}
	var archive *schema.Archive
	for pass := range 2 {
		write("benchbook.yaml", config)
		parsed, err := suggest.ParseConfig(config)
		if err != nil {
			t.Fatal(err)
		}
		if archive, err = ingest.Load(t.Context(), fsys, ingest.Options{}); err != nil {
			t.Fatal(err)
		}
		suggestion, err := suggest.Propose(t.Context(), fsys, archive, parsed)
		if err != nil {
			t.Fatal(err)
		}
		merged, err := parsed.Merge(suggestion)
		if err != nil {
			t.Fatal(err)
		}
		if pass == 1 && merged.String() != config {
			t.Errorf("a second pass changed\n%s\nto\n%s", config, merged)
		}
		config = merged.String()
	}
	for _, f := range archive.Findings {
		if f.Level == schema.Error || f.Rule == schema.RuleUnmatched {
			t.Errorf("%s: %s, with\n%s", f.File, f.Message, config)
		}
	}
	return archive, config
}

func TestFactsFromPaths(t *testing.T) {
	for name, c := range map[string]struct {
		fields string
		// files maps a path to the model that its file names, and the values wanted.
		files map[string][2]string
	}{
		"folders and parallelism": {"engine hardware accelerator model settings.tensor_parallel", map[string][2]string{
			"vllm/cloud_h100/Heron-8B/run_TP2_DP2.json": {"served", "vLLM|cloud_h100|4 × H100|Heron-8B|2"},
			"sgl/2x3090/Stork-3B/run_TP2_DP1.json":      {"served", "SGLang|2x3090|2 × RTX 3090|Stork-3B|2"},
		}},
		"fields of a name": {"model quant backend", map[string][2]string{
			"Heron-8B-Q4_K_M__vulkan_radv__a.json": {"model", "Heron-8B|Q4_K_M|Vulkan RADV"},
			"Heron-8B-Q8_0__rocm6_4__a.json":       {"model", "Heron-8B|Q8_0|ROCm 6.4"},
		}},
		"a publisher before the model": {"model quant", map[string][2]string{
			"org_Heron-8B-FP8-dynamic_tp1_x.json": {"model", "Heron-8B|FP8-DYNAMIC"}, "lab_Stork-3B-it_tp1_x.json": {"model", "Stork-3B-it|"},
		}},
		"a word that tells runs apart": {"settings.variant", map[string][2]string{
			"test.json": {"Heron-8B", ""}, "test-eager.json": {"Heron-8B", "eager"}, "test-2.json": {"Heron-8B", ""},
		}},
		"a folder that tells runs apart": {"settings.variant", map[string][2]string{
			"cap-low/a.json": {"Heron-8B", "low"}, "cap-high/a.json": {"Heron-8B", "high"},
		}},
		"several words are one setting": {"settings.variant settings.variant_2", map[string][2]string{
			"heron-8b.stock-hip.json": {"Heron-8B", "stock-hip|"}, "heron-8b.my-tile.json": {"Heron-8B", "my-tile|"}, "heron-8b.my-tile-wide.json": {"Heron-8B", "my-tile-wide|"},
		}},
		"a name with two engines names none": {"engine", map[string][2]string{"vllm-or-sglang/a.json": {"Heron-8B", ""}}},
		"one backend among other folders is none": {"backend settings.variant", map[string][2]string{
			"rocm/a.json": {"Heron-8B", "|rocm"}, "fused/a.json": {"Heron-8B", "|fused"}, "plain/a.json": {"Heron-8B", "|plain"},
		}},
		"machines beside a GPU's folder": {"hardware accelerator", map[string][2]string{
			"results_h100/a_tp1_x.json": {"Heron-8B", "h100|1 × H100"}, "results_h100/a_tp2_x.json": {"Heron-8B", "h100|2 × H100"}, "results_shed/a_tp1_x.json": {"Heron-8B", "shed|"},
		}},
		"a counter is no GPU": {"hardware", map[string][2]string{"run-3079.json": {"Heron-8B", ""}, "run-3080.json": {"Heron-8B", ""}}},
		"files named after GPUs": {"hardware accelerator", map[string][2]string{
			"run-3090.json": {"Heron-8B", "3090|1 × RTX 3090"}, "run-4090.json": {"Heron-8B", "4090|1 × RTX 4090"},
		}},
		"a folder that compares GPUs is no machine": {"hardware accelerator model quant", map[string][2]string{
			"h200_l40s/h200_x_8_org_GLM-4.5-Air-AWQ-4bit_serve.json": {"", "h200_x_8|8 × H200|GLM-4.5-Air|AWQ-4BIT"},
			"h200_l40s/l40s_x_2_lab_Qwen3-8B-Q4_K_M_serve.json":      {"", "l40s_x_2|2 × L40S|Qwen3-8B|Q4_K_M"},
			"h200_l40s/pro6000_x_1_org_GLM-4.6_serve.json":           {"", "pro6000_x_1|1 × RTX PRO 6000|GLM-4.6|"},
		}},
		"a test's folder is no machine": {"hardware", map[string][2]string{"workstation-baseline/a.json": {"Heron-8B", ""}, "other/a.json": {"Stork-3B", ""}}},
		"bits are a quant, and no size": {"model quant", map[string][2]string{
			"Heron-8B-GPTQ-4bit.json": {"", "Heron-8B|GPTQ-4BIT"}, "Heron-8B-GPTQ-8bit.json": {"", "Heron-8B|GPTQ-8BIT"}, "Stork-Flash-4bit.json": {"", "|4BIT"},
		}},
		"a GGUF file's name beats a folder's": {"model", map[string][2]string{
			"qwen3-flags/a.json": {"Qwen3-8B-Q4_0.gguf", "Qwen3-8B"}, "qwen3-depths/a.json": {"Qwen3-8B-Q8_0.gguf", "Qwen3-8B"},
		}},
		"a test's name with a size is no model": {"model", map[string][2]string{
			"results_val_8b_a.json": {"qwen3-8b", "qwen3-8b"}, "results_try_8b_b.json": {"qwen3-8b", "qwen3-8b"},
		}},
		"a subfolder that tells runs apart": {"settings.variant", map[string][2]string{
			"a.json": {"Heron-8B", ""}, "low-power/a.json": {"Heron-8B", "low-power"}, "run2/a.json": {"Heron-8B", ""},
		}},
		"kinds of computer": {"hardware", map[string][2]string{"laptop/a.json": {"Heron-8B", "laptop"}, "old-xeon/a.json": {"Heron-8B", "old-xeon"}}},
		"days are no setting": {"date settings.variant", map[string][2]string{
			"2026-03-01/a.json": {"Heron-8B", "2026-03-01|"}, "2026-03-02/a.json": {"Heron-8B", "2026-03-02|"},
		}},
		"a folder of two sizes is no model": {"model", map[string][2]string{
			"llama3/a.json": {"Llama3-8B", "Llama3-8B"}, "llama3/b.json": {"Llama3-70B", "Llama3-70B"},
		}},
		"spellings": {"model", map[string][2]string{
			"a.json": {"Heron-1.5B", "Heron-1.5B"}, "b.json": {"heron_1_5b", "Heron-1.5B"}, "c.json": {"Heron-15B", "Heron-15B"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			for i, path := range slices.Sorted(maps.Keys(c.files)) {
				files[path] = loadTest(c.files[path][0], i)
			}
			archive, config := settle(t, files, "")
			if len(archive.Runs) != len(files) {
				t.Fatalf("%d runs, with\n%s", len(archive.Runs), config)
			}
			for _, r := range archive.Runs {
				var got []string
				for name := range strings.FieldsSeq(c.fields) {
					field, _ := schema.LookupField(name)
					got = append(got, field.Text(r))
				}
				if want := c.files[r.FileID()][1]; strings.Join(got, "|") != want {
					t.Errorf("%s has %q, want %q, with\n%s", r.ID, got, want, config)
				}
			}
		})
	}
}

func TestIgnoreAndTables(t *testing.T) {
	archive, config := settle(t, map[string]string{
		"a/x.json": loadTest("Heron-8B", 0), "a/x-plot.json": `{"axis": 1}`, "b/y-plot.json": `{"axis": 2}`,
		"table.md": "## Stork-3B\n\n| System | Eval Rate |\n|---|---|\n| Desk | 12.5 Tokens/s |\n| Loft | 30.1 Tokens/s |\n",
	}, "")
	if len(archive.Runs) != 3 || strings.Count(config, "plot.json") != 1 {
		t.Errorf("%d runs, with\n%s", len(archive.Runs), config)
	}
}

func TestMergeKeepsTheOwnersConfig(t *testing.T) {
	files := map[string]string{"sgl-a.json": loadTest("Heron-8B", 0), "trt-a.json": loadTest("Heron-8B", 1), "x.json": `{"axis": 1}`}
	for _, own := range []string{
		"# mine\npaths:\n# first\n- match: trt-*\n  engine: Own\n\naliases:\n    model:\n        a: b\nignore: [] # none\n",
		"# mine\r\npaths: [{match: trt-*, engine: Own}]\r\naliases: {engine: {a: b}}\r\nignore: [z] # none",
		"# mine\naliases:\nignore: null # none\npaths:\n  - {match: trt-*, engine: Own}\n",
	} {
		archive, config := settle(t, files, own)
		if got := archive.Runs[0].Engine.Value + "|" + archive.Runs[1].Engine.Value; got != "SGLang|Own" || !strings.HasPrefix(config, "# mine") || !strings.Contains(config, "# none") {
			t.Errorf("engines %s, with\n%s", got, config)
		}
	}
}

// llamaBench is one decode result of a machine.
func llamaBench(cpu, gpu string, tps float64) string {
	return fmt.Sprintf(`[{"build_commit": "abc", "build_number": 7, "cpu_info": %q, "gpu_info": %q, "backends": "Vulkan", "model_filename": "Heron-8B-Q4_0.gguf",
"model_type": "llama 8B Q4_0", "n_gpu_layers": 99, "n_prompt": 0, "n_gen": 128, "avg_ts": %v, "stddev_ts": 0.1}]`, cpu, gpu, tps)
}

func TestNamesOfOneMachine(t *testing.T) {
	const ryzen, xeon, card, generic = "AMD Ryzen 9 7950X", "Intel Xeon W-2295", "Radeon RX 7900 XTX", "AMD Radeon Graphics"
	for name, c := range map[string]struct {
		files    map[string]string
		machines int
	}{
		"a format without the CPU":      {map[string]string{"a/1.json": llamaBench(ryzen, card, 90.1), "b/2.json": llamaBench("", card, 90.7)}, 1},
		"two CPUs":                      {map[string]string{"a/1.json": llamaBench(ryzen, card, 90.1), "a/2.json": llamaBench(xeon, card, 90.7), "a/3.json": llamaBench("", card, 90.4)}, 3},
		"a generic GPU that is as fast": {map[string]string{"a/1.json": llamaBench(ryzen, card, 90.1), "a/2.json": llamaBench(ryzen, generic, 88.2)}, 1},
		"names that the owner chose":    {map[string]string{"a.csv": "hardware,accelerator,model,decode_tps\nDesk RTX 3090,RTX 3090,Heron-8B,90\nLoft RTX 3090,RTX 3090,Heron-8B,91\n"}, 2},
		"a default above a computer's folder": {map[string]string{
			"meta.yaml": "hardware: Desk\n", "a/1.json": loadTest("Heron-8B", 0), "desktop/1.json": loadTest("Stork-3B", 1),
		}, 1},
		"an integrated GPU":          {map[string]string{"a/1.json": llamaBench(ryzen, card, 90.1), "a/2.json": llamaBench(ryzen, generic, 6.2)}, 2},
		"the same parts in a laptop": {map[string]string{"a/1.json": llamaBench(ryzen, card, 90.1), "laptop/1.json": llamaBench(ryzen, card, 70.7)}, 2},
	} {
		archive, config := settle(t, c.files, "")
		if got := lo.KeyBy(archive.Runs, func(r *schema.Run) string { return r.Hardware.Key() }); len(got) != c.machines {
			t.Errorf("%s: the machines are %q, want %d, with\n%s", name, lo.Keys(got), c.machines, config)
		}
	}
}

func TestASweepBesideAnotherTest(t *testing.T) {
	at := func(users, n int) string {
		return strings.Replace(loadTest("Heron-8B", n), `"max_concurrency": 2`, fmt.Sprintf(`"max_concurrency": %d`, users), 1)
	}
	files := map[string]string{"1-busy-office.json": at(4, 0), "2-ladder-2.json": at(2, 1), "2-ladder-4.json": at(4, 2)}
	archive, config := settle(t, files, "paths:\n  - {match: '**', hardware: Desk, engine: vLLM}\n")
	for _, r := range archive.Runs {
		if want := lo.Ternary(r.FileID() == "1-busy-office.json", "busy-office", ""); r.Workload.Suite != want || len(r.Settings) > 0 {
			t.Errorf("%s has the suite %q and the settings %v, with\n%s", r.ID, r.Workload.Suite, r.Settings, config)
		}
	}
	if len(archive.Targets) > 0 {
		t.Errorf("the target is the owner's choice:\n%s", config)
	}
	// The offered line works once its # is gone, and has a statistic that the files record.
	archive, config = settle(t, files, strings.Replace(config, "# targets:", "targets:", 1))
	if len(archive.Targets) != 1 || archive.Targets[0].Stat != "median" || strings.Count(config, "targets:") != 1 {
		t.Errorf("the targets are %v, with\n%s", archive.Targets, config)
	}
}

func TestRulesToFillInFitNoOtherResult(t *testing.T) {
	files := map[string]string{"r/known/a.json": llamaBench("", "RTX 3090", 90), "r/known/b.json": loadTest("Heron-8B", 0), "r/[x]/c.json": loadTest("Heron-8B", 1)}
	_, config := settle(t, files, "")
	own := "paths:\n"
	for line := range strings.Lines(config) {
		if strings.Contains(line, "hardware: NAME") {
			own += strings.TrimPrefix(line, "# ")
		}
	}
	archive, _ := settle(t, files, own)
	for _, r := range archive.Runs {
		if want := lo.Ternary(r.FileID() == "r/known/a.json", "RTX 3090", "NAME"); r.Hardware.Value != want {
			t.Errorf("%s is on %q, with\n%s", r.ID, r.Hardware.Value, own)
		}
	}
}

func TestTablesOfOneShapeShareAMap(t *testing.T) {
	files := map[string]string{}
	for i := range 30 {
		files[fmt.Sprintf("sheets/week-%d.md", i)] = fmt.Sprintf("## Stork-3B\n\n| System | Eval Rate |\n|---|---|\n| Desk | %d.5 Tokens/s |\n| Loft | %d.1 Tokens/s |\n", 10+i, 60+i)
	}
	if archive, config := settle(t, files, ""); len(archive.Runs) != 60 || strings.Count(config, "columns:") != 1 {
		t.Errorf("%d runs, with\n%s", len(archive.Runs), config)
	}
}

func TestALogWithoutResultsMayBeAFailure(t *testing.T) {
	files := map[string]string{"Heron-8B__a.log": llamaBench("", "RTX 3090", 90), "Heron-8B__b.log": "starting\n"}
	_, config := settle(t, files, "")
	_, rule, _ := strings.Cut(config, "add under paths:\n# ")
	if archive, _ := settle(t, files, "paths:\n"+rule); len(archive.Runs) != 2 || archive.Runs[1].Status != schema.Failed {
		t.Errorf("%d runs, with\n%s", len(archive.Runs), config)
	}
}

func TestAPartlyReadTableGetsAMapAndItsFacts(t *testing.T) {
	report := func(speed int) string {
		return fmt.Sprintf(`**Device**: Desk | 64 GB RAM | 8 cores

## Summary

| Model | Prompt Tokens | Generation tps | TTFT (s) |
|---|---|---|---|
| Heron-8B | 512 | %d | 0.5 |

## Details

| Run | Generation tps | TTFT (s) |
|---|---|---|
| 1 | 39 | 0.4 |
| 2 | 41 | 0.6 |
`, speed)
	}
	archive, config := settle(t, map[string]string{"rtx3090/a.md": report(40), "rtx4090/a.md": report(50)}, "")
	got := lo.Map(archive.Runs, func(r *schema.Run, _ int) string {
		return fmt.Sprint(r.Hardware.Value, " ", *r.Workload.InputTokens, " ", r.Has(schema.DecodeTPS))
	})
	unread := slices.ContainsFunc(archive.Findings, func(f schema.Finding) bool { return f.Rule == schema.RuleUnknownFormat })
	if !slices.Equal(got, []string{"rtx3090 512 true", "rtx4090 512 true"}) || unread {
		t.Errorf("runs %q and findings %v, with\n%s", got, archive.Findings, config)
	}
}

func TestANewlyMappedTableGetsFactsFromItsPath(t *testing.T) {
	const table = "Prompt Tokens,Eval Rate\n512,%d\n"
	archive, config := settle(t, map[string]string{
		"Heron-8B/a.csv": fmt.Sprintf(table, 40), "Heron-8B/a-draft.csv": fmt.Sprintf(table, 60), "Stork-3B/a.csv": fmt.Sprintf(table, 90),
	}, "")
	got := slices.Sorted(slices.Values(lo.Map(archive.Runs, func(r *schema.Run, _ int) string { return r.Model.Value + r.Setting("variant") })))
	if !slices.Equal(got, []string{"Heron-8B", "Heron-8Bdraft", "Stork-3B"}) || !strings.Contains(config, "workload: {output_tokens: COUNT}") {
		t.Errorf("setups %q, with\n%s", got, config)
	}
}

func TestAFolderOfManyNamesHidesNoSettingElsewhere(t *testing.T) {
	files := map[string]string{"b/test.json": loadTest("Stork-3B", 20), "b/test-eager.json": loadTest("Stork-3B", 21)}
	for i, name := range strings.Fields("ash birch cedar elm fir hazel larch maple oak pine") {
		files["a/"+name+".json"] = loadTest("Heron-8B", i)
	}
	archive, config := settle(t, files, "")
	got := lo.Compact(lo.Map(archive.Runs, func(r *schema.Run, _ int) string { return r.Setting("variant") }))
	if !slices.Equal(got, []string{"eager"}) || !strings.Contains(config, "Equal runs differ") {
		t.Errorf("variants %q, with\n%s", got, config)
	}
}
