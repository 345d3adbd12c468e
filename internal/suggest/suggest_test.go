package suggest_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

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
		merged, err := parsed.Merge(suggest.Propose(fsys, archive, parsed))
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
