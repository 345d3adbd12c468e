package suggest_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

// files are the texts below results/, by path.
type files map[string]string

// loadTest is a serving result of a model, with a latency that tells it from others.
func loadTest(model string, n int) string {
	return fmt.Sprintf(`{"model_id": %q, "tokenizer_id": "x", "num_prompts": 10, "completed": 10, "duration": 20, "max_concurrency": 2,
"total_input_tokens": 10000, "total_output_tokens": 2000, "output_throughput": 100, "median_ttft_ms": %d}`, model, 50+n)
}

// llamaBench is one decode result of a machine.
func llamaBench(cpu, gpu string, tps float64) string {
	return fmt.Sprintf(`[{"build_commit": "abc", "build_number": 7, "cpu_info": %q, "gpu_info": %q, "backends": "Vulkan",
"model_filename": "Heron-8B-Q4_0.gguf", "model_type": "llama 8B Q4_0", "n_gpu_layers": 99, "n_prompt": 0, "n_gen": 128,
"avg_ts": %v, "stddev_ts": 0.1}]`, cpu, gpu, tps)
}

func copiedCase(t *testing.T, name string) files {
	t.Helper()
	all, dir := files{}, os.DirFS("testdata/"+name+"/results")
	err := fs.WalkDir(dir, ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			var data []byte
			data, err = fs.ReadFile(dir, path)
			all[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// settled is an archive before and after `suggest --write`.
type settled struct {
	*schema.Archive
	before          *schema.Archive
	config, entries string
	questions       []suggest.Question
}

func (all files) archive(t *testing.T, config string) (afero.Fs, *schema.Archive) {
	t.Helper()
	fsys := afero.NewMemMapFs()
	for name, text := range all {
		if afero.WriteFile(fsys, "results/"+name, []byte(text), 0o644) != nil {
			t.Skip("the paths collide")
		}
	}
	if err := afero.WriteFile(fsys, "benchbook.yaml", []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	archive, err := ingest.Load(t.Context(), fsys, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return fsys, archive
}

// suggest writes one suggestion. Answers come in pairs: words of a question, and its answer.
func (all files) suggest(t *testing.T, config string, answers ...string) (s settled) {
	t.Helper()
	fsys, before := all.archive(t, config)
	suggestion, err := suggest.Propose(t.Context(), fsys, before, nil)
	if err != nil {
		t.Fatal(err)
	}
	unused := slices.Collect(slices.Chunk(answers, 2))
	err = suggestion.Ask(t.Context(), func(round []suggest.Question) ([]string, error) {
		given := make([]string, len(round))
		unused = slices.DeleteFunc(unused, func(pair []string) bool {
			i := slices.IndexFunc(round, func(q suggest.Question) bool { return strings.Contains(q.Text, pair[0]) })
			if i >= 0 {
				given[i] = pair[1]
			}
			return i >= 0
		})
		return given, nil
	})
	if err != nil || len(unused) > 0 {
		t.Fatalf("nothing asks %q, in %v: %v", unused, suggestion.Questions, err)
	}
	data, _, err := suggestion.Config()
	if err != nil {
		t.Fatal(err)
	}
	s.before, s.config, s.entries, s.questions = before, string(data), suggestion.Entries(), suggestion.Questions
	_, s.Archive = all.archive(t, s.config)
	return s
}

// settle is suggest, and checks that a second one changes nothing and that every entry fits.
func (all files) settle(t *testing.T, config string, answers ...string) settled {
	t.Helper()
	s := all.suggest(t, config, answers...)
	if again := all.suggest(t, s.config); again.config != s.config {
		t.Errorf("a second pass changed\n%s\nto\n%s", s.config, again.config)
	}
	for _, f := range s.Findings {
		if f.Blocks() || f.Rule == schema.RuleUnmatched {
			t.Errorf("%s: %s, with\n%s", f.File, f.Message, s.config)
		}
	}
	return s
}

// has checks some fields and figures of each run, joined by bars.
func (s settled) has(t *testing.T, names string, want ...string) {
	t.Helper()
	var got []string
	for _, r := range s.Runs {
		var cells []string
		for name := range strings.FieldsSeq(names) {
			if field, ok := schema.LookupField(name); ok {
				cells = append(cells, field.Text(r))
			} else if m := r.Metric(name); m != nil {
				cells = append(cells, fmt.Sprintf("%.4g", m.Value))
			} else {
				cells = append(cells, "")
			}
		}
		got = append(got, strings.Join(cells, "|"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s are %q, want %q, with\n%s", names, got, want, s.config)
	}
}

func (s settled) asks(words string) bool {
	return slices.ContainsFunc(s.questions, func(q suggest.Question) bool { return strings.Contains(q.Text, words) })
}

func TestCases(t *testing.T) {
	for name, c := range map[string]struct {
		names string
		want  []string
	}{
		"readme-ignored":      {"model decode_tps", []string{"Heron-8B|101.2", "Heron-8B|131.7", "Wren-1B|231.7"}},
		"model-overwritten":   {"model", []string{"Llama-3.1-8B", "DeepSeek-R1-Distill-Llama-8B", "Llama-3.1-8B-Instruct", "Qwen3-8B"}},
		"suggest-breaks-site": {"model own_tokens_sec decode_tps", []string{"Heron-8B|41.2|", "Stork-8B|37.9|"}},
		"unknown-model-pairs": {"model backend", []string{"Wren-1B|alpha", "Heron-32B|alpha", "Heron-32B|beta"}},
		"prefill-as-decode":   {"input_tokens prefill_tps decode_tps", []string{"8000|4000|", "16000|3200|"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := copiedCase(t, name).settle(t, "")
			s.Runs = slices.DeleteFunc(s.Runs, func(r *schema.Run) bool { return r.Source.Format == "llama-bench" })
			s.has(t, c.names, c.want...)
		})
	}
	s := copiedCase(t, "machines-merged").settle(t, "")
	if first, last := s.Runs[0], s.Runs[len(s.Runs)-1]; first.Hardware.Key() == last.Hardware.Key() || !s.asks("are one") {
		t.Errorf("the machines are one, or nothing asks, with\n%s", s.config)
	}
}

func TestMergeKeepsTheOwnersConfig(t *testing.T) {
	all := files{"sgl-a.json": loadTest("Heron-8B", 0), "trt-a.json": loadTest("Heron-8B", 1)}
	for _, own := range []string{
		"# mine\npaths:\n# first\n- match: trt-*\n  engine: Own\n\naliases:\n    model:\n        a: b\nignore: [] # none\n",
		"# mine\r\npaths: [{match: trt-*, engine: Own}]\r\naliases: {engine: {a: b}}\r\nignore: [z] # none",
		"# mine\rtitle: T # none\rpaths:\r  - {match: trt-*, engine: Own}\r",
		"# mine\ntitle: \"a\u2028b\"\naliases:\nignore: null # none\npaths:\n  - {match: trt-*, engine: Own}\n",
	} {
		s := all.settle(t, own)
		s.has(t, "engine", "SGLang", "Own")
		sameEnds := strings.Contains(own, "\n") == strings.Contains(s.config, "\n")
		if !strings.HasPrefix(s.config, "# mine") || !strings.Contains(s.config, "# none") || !sameEnds {
			t.Errorf("the config is %q", s.config)
		}
	}
	all.settle(t, "paths: [] # none\ntitle: T\n").has(t, "engine", "SGLang", "TensorRT-LLM")
}

func TestAFullConfigStaysSound(t *testing.T) {
	own := "paths:\n" + strings.Repeat("  - {match: '**', hardware: Desk}\n", 2000)
	s := files{"sgl-a.json": loadTest("Heron-8B", 0)}.settle(t, own)
	s.has(t, "hardware engine", "Desk|")
	if !s.asks("is left out") {
		t.Errorf("the questions are %v", s.questions)
	}
}

func TestApplyWritesNothing(t *testing.T) {
	fsys, _ := files{"sgl-a.json": loadTest("Heron-8B", 0)}.archive(t, "")
	archive, err := suggest.Apply(t.Context(), afero.NewReadOnlyFs(fsys), ingest.Options{})
	if err != nil || archive.Runs[0].Engine.Value != "SGLang" {
		t.Errorf("the archive is %v: %v", archive, err)
	}
}
