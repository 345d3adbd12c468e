package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/kballard/go-shellquote"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/runner/servertest"
	"github.com/benchbook/benchbook/schema"
)

type listedGap struct {
	Hardware string `json:"hardware"`
	Model    string `json:"model"`
	Reason   string `json:"reason"`
	Command  string `json:"command"`
	Measure  string `json:"measure"`
	Answered bool   `json:"answered"`
}

// openGaps leaves out those about steadiness, which a busy machine can cause.
func (m measuring) openGaps() []listedGap {
	m.t.Helper()
	var list struct {
		Gaps []listedGap `json:"gaps"`
	}
	if err := json.Unmarshal([]byte(m.exits(0, commandOf("gaps --format json"))), &list); err != nil {
		m.t.Fatal(err)
	}
	return slices.DeleteFunc(list.Gaps, func(g listedGap) bool { return g.Answered || g.Reason == "It was not steady." })
}

func (m measuring) write(name, text string) string {
	m.t.Helper()
	path := filepath.Join(m.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

// benchLog is what llama-bench prints of one test. It names neither the model nor the version of ROCm.
func benchLog(size, test string, speed float64) string {
	return "ggml_cuda_init: found 1 ROCm devices:\n  Device 0: Radeon RX 7900 XTX, gfx1100 (0x1100), VMM: no\n" +
		"| model | size | params | backend | ngl | test | t/s |\n|-|-|-|-|-|-|-|\n" +
		fmt.Sprintf("| llama %sB Q8_0 | %[1]s.95 GiB | %[1]s.03 B | ROCm | 99 | %s | %.2f ± 0.21 |\n\nbuild: a1b2c3d4 (7012)\n", size, test, speed)
}

func benchJSON(model string, speed float64) string {
	return fmt.Sprintf(`[{"build_commit": "a1b2c3d4", "build_number": 7012, "gpu_info": "Radeon RX 7900 XTX", "backends": "ROCm",
"model_filename": "%s-Q8_0.gguf", "main_gpu": 0, "n_prompt": 0, "n_gen": 128, "test_time": "2026-03-01T10:00:00Z",
"avg_ts": %.2f, "stddev_ts": 0.21}]`, model, speed)
}

// sameAs compares the first sentences of the reasons, as a new run can add an estimate to an old gap.
func (g listedGap) sameAs(old listedGap) bool {
	reason, _, _ := strings.Cut(old.Reason, ". ")
	return g.Model == old.Model && strings.HasPrefix(g.Reason, reason)
}

// addedCells returns the machine, model, backend and depth of each run that was not there before.
func addedCells(before, after []*schema.Run) (cells []string) {
	for _, r := range after {
		if !slices.ContainsFunc(before, func(old *schema.Run) bool { return old.ID == r.ID }) {
			cells = append(cells, fmt.Sprint(r.Hardware, " ", r.Model, " ", r.Backend, " ", lo.FromPtr(r.Workload.Depth)))
		}
	}
	return cells
}

// Each kind of command is run as it is printed. Its gap must go, the new run must stand in
// the gap's cell, and no other gap may appear.
func TestGapsClose(t *testing.T) {
	const (
		rules = `paths: [{match: "{hardware}/{model}__{backend}__d{depth}.log", date: 2026-03-01}]`
		crash = "ggml_cuda_init: found 1 ROCm devices:\n  Device 0: Radeon RX 7900 XTX, gfx1100 (0x1100), VMM: no\nROCm error: out of memory\n"
		short = " --input-tokens 64 --output-tokens 4 --requests 1 --warmup 0"
		plan  = "arms: [{name: stock}]\nworkload: {input_tokens: 64, output_tokens: 4, requests: 1, warmup: 0, repeats: 1}"
		sheet = "hardware,model,engine,date,input_tokens,output_tokens,concurrency,decode_tps\n"
	)
	type files = map[string]string
	for name, tc := range map[string]struct {
		files files
		// runs are measured first, each with a model and flags.
		runs [][2]string
		// reason chooses the gap, and command is how its command starts. File stands for FILE.
		reason, command, measure, file string
		// cell is the new run's machine, model, backend and depth.
		cell string
		// pair is set if the two machines must then have a matched pair.
		pair bool
	}{
		"a run's finding": {
			files: files{
				"benchbook.yaml":     `paths: [{match: "*.csv", backend: CUDA 12, settings: {profile: quiet}}]`,
				"results/failed.csv": "hardware,model,input_tokens,output_tokens,depth,status,decode_tps\nDesk,Heron-8B,64,4,100,failed,\n",
			},
			reason: "It failed", command: "benchbook remeasure", cell: "Desk Heron-8B CUDA 12 100",
		},
		"a crash": {
			files:  files{"benchbook.yaml": rules, "results/Desk/Heron-8B-Q8_0__ROCm 7.2__d4096.log": crash},
			reason: "Its depth was 4096", command: "benchbook add FILE --supersedes", measure: "llama-bench -m Heron-8B-Q8_0.gguf -d 4096",
			file: benchLog("8", "tg128 @ d4096", 61.37), cell: "Desk Heron-8B ROCm 7.2 4096",
		},
		"an empty cell, by the runner": {
			runs:   [][2]string{{"Heron-8B", "--hardware Desk --backend CUDA"}, {"Wren-1B", "--hardware Loft --backend CUDA"}},
			reason: "but none on this one", command: "benchbook remeasure", cell: "Loft Heron-8B CUDA 0", pair: true,
		},
		"an empty cell, by its tool": {
			files: files{
				"benchbook.yaml": rules, "results/Desk/Heron-8B-Q8_0__ROCm 7.2__d0.log": benchLog("8", "tg128", 71.43),
				"results/Loft/Wren-1B-Q8_0__ROCm 7.2__d0.log": benchLog("1", "tg128", 203.17),
			},
			reason: "but none on this one", command: "benchbook add FILE", measure: "llama-bench -m Heron-8B-Q8_0.gguf -ngl 99 -p 0 -n 128",
			file: benchLog("8", "tg128", 69.81), cell: "Loft Heron-8B ROCm 7.2 0", pair: true,
		},
		"an empty cell, by a command whose table names no model": {
			files: files{
				"benchbook.yaml":     `paths: [{match: "{hardware}/*", date: 2026-03-01}]`,
				"results/Desk/a.log": "$ llama-bench -m Heron-8B-Q8_0.gguf -p 0\n" + benchLog("8", "tg128", 71.43),
				"results/Loft/b.log": "$ llama-bench -m Wren-1B-Q8_0.gguf -p 0\n" + benchLog("1", "tg128", 203.17),
			},
			reason: "but none on this one", command: "benchbook add FILE", measure: "llama-bench -m Heron-8B-Q8_0.gguf -p 0",
			file: benchLog("8", "tg128", 69.81), cell: "Loft Heron-8B ROCm 0", pair: true,
		},
		"an empty cell, of results in JSON": {
			files: files{
				"benchbook.yaml":      `paths: [{match: "{hardware}/*"}]`,
				"results/Desk/a.json": benchJSON("Heron-8B", 71.43), "results/Loft/b.json": benchJSON("Wren-1B", 203.17),
			},
			reason: "but none on this one", command: "benchbook add FILE", measure: "llama-bench -m Heron-8B-Q8_0.gguf -p 0 -n 128 -o json",
			file: benchJSON("Heron-8B", 69.81), cell: "Loft Heron-8B ROCm 0", pair: true,
		},
		"an empty cell, of a model whose tests are unknown": {
			files:  files{"results/a.csv": "hardware,model,date,decode_tps\nDesk,Heron-8B,2026-03-01,41.37\nLoft,Wren-1B,2026-03-01,152.91\n"},
			reason: "but none on this one", command: "benchbook run --url", cell: "Loft Heron-8B  0",
		},
		"a pair, by the runner": {
			runs:   [][2]string{{"Heron-8B", "--hardware Desk --setting profile=quiet --depth 50"}, {"Heron-8B", "--hardware Loft"}},
			reason: "To make a pair", command: "benchbook remeasure", cell: "Loft Heron-8B  50", pair: true,
		},
		"a pair, by a plan": {
			files:  files{"plan.yaml": plan},
			runs:   [][2]string{{"Heron-8B", "--hardware Desk --plan PLAN"}, {"Heron-8B", "--hardware Loft --depth 50"}},
			reason: "To make a pair", command: "benchbook run --plan FILE", file: plan, cell: "Loft Heron-8B  0", pair: true,
		},
		"a pair, by a sheet": {
			files:  files{"results/a.csv": sheet + "Desk,Heron-8B,vLLM,2026-03-01,512,128,1,41.37\nLoft,Heron-8B,vLLM,2026-03-01,2048,128,1,52.91\n"},
			reason: "To make a pair", command: "benchbook add FILE", cell: "Loft Heron-8B  0", pair: true,
			file: sheet + "mine,Heron-8B,vLLM,2026-03-02,512,128,1,57.23\n",
		},
		"an untried engine": {
			files: files{"results/a.csv": sheet + "Desk,Heron-8B,vLLM,2026-03-01,512,128,1,41.37\nDesk,Heron-8B,SGLang,2026-03-01,512,128,1,45.91\n" +
				"Loft,Heron-8B,vLLM,2026-03-01,512,128,1,61.23\n"},
			reason: "but not on this machine", command: "benchbook add FILE", cell: "Loft Heron-8B  0",
			file: sheet + "mine,Heron-8B,SGLang,2026-03-02,512,128,1,66.47\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMeasuring(t, false)
			for name, text := range tc.files {
				m.write(name, text)
			}
			serve := func(model string) string {
				return servertest.Start(t, servertest.Config{Engine: servertest.VLLM, Models: []string{model}}).URL
			}
			for _, run := range tc.runs {
				line := strings.Replace(run[1]+short, "PLAN"+short, filepath.Join(m.dir, "plan.yaml"), 1)
				m.exits(0, commandOf("run --remote "+line+" --url", serve(run[0])))
			}
			before, known := m.openGaps(), m.load().Runs
			i := slices.IndexFunc(before, func(g listedGap) bool { return g.Model == "Heron-8B" && strings.Contains(g.Reason, tc.reason) })
			if i < 0 || !strings.HasPrefix(before[i].Command, tc.command) || before[i].Measure != tc.measure {
				t.Fatalf("the gaps are %+v", before)
			}
			gap, url := before[i], serve("Heron-8B")
			line := strings.NewReplacer(gaps.ExampleURL, url, "FILE", m.write("new.txt", tc.file)).Replace(gap.Command)
			words, err := shellquote.Split(line)
			if err != nil {
				t.Fatal(err)
			}
			if words[1] != "add" {
				words = append(words, "--remote", "--url", url)
			}
			m.exits(0, words[1:])

			for _, g := range m.openGaps() {
				if g == gap || !slices.ContainsFunc(before, g.sameAs) {
					t.Errorf("after %s there is the gap %+v", gap.Command, g)
				}
			}
			if cells := addedCells(known, m.load().Runs); !slices.Equal(cells, []string{tc.cell}) {
				t.Errorf("%s filled %q, want %q", gap.Command, cells, tc.cell)
			}
			if tc.pair {
				m.exits(0, commandOf("versus hardware Desk Loft"), "1 matched pair")
			}
		})
	}
}
