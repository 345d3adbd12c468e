package main

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site"
)

// An answer is something that a real archive was made to find out.
type answer struct {
	// question opens the home page, if it is the first. Table has the flags of the table that answers it.
	question, table string
	// leader is one of the standings' leaders, and figures stand in the table, within rounding.
	leader  string
	figures []float64
}

var firstAnswers = map[string]answer{
	"strix-halo": {"Which backend is fastest?",
		"--rows=model,quant|--columns=backend|--where=hardware=Framework Desktop|--where=output_tokens=128|--where=depth=0",
		"Vulkan RADV", nil},
	"r9700": {"Which backend is fastest?",
		"--rows=backend|--where=model=Qwen3-Coder-30B-A3B-Instruct|--where=quant=Q4_K_M|--where=depth=0|--metric=decode_tps",
		"Vulkan AMDVLK", []float64{113.4, 102.8}},
	"r1-engines": {"Which machine is fastest?",
		"--rows=engine|--columns=hardware|--where=output_tokens=2000|--metric=total_output_tps", "nebius-h200", nil},
	"dgx-spark": {"Which setup is best on ShareGPT?", "--view=first", "qwen-3.5-0.8b", nil},
	"serving-sweeps": {"Which parallelism is fastest?",
		"--rows=hardware,model|--columns=settings.tensor_parallel|--where=input_tokens=4096|--metric=total_output_tps", "8", nil},
	"cloud-gpus": {"Which machine is fastest?",
		"--rows=hardware|--where=concurrency=400|--where=model=Qwen3-Coder-30B-A3B-Instruct", "4 × RTX 5090", []float64{6381, 4218}},
	"deployments": {"Which deployment is fastest?",
		"--rows=settings.deployment|--where=concurrency=900|--metric=total_output_tps", "kvcache", []float64{11011, 10145, 8321}},
	"readme-tables": {"Which machine is fastest?",
		"--rows=hardware|--where=model=DeepSeek R1 14b", "Intel 265K Custom PC (Nvidia RTX 4090)", []float64{92.49}},
	"halo-guide":      {"Which server is faster?", "--view=first", "Vulkan/RADV", []float64{138.8, 127.0, 207.8, 189.7}},
	"homelab-3090":    {"Which model is fastest?", "--view=first", "phi3.5", []float64{143.5}},
	"mac-runtimes":    {"MLX or GGUF?", "--view=first", "MLX", []float64{125.1, 88.04}},
	"mac-frameworks":  {"Which framework is fastest on the M5?", "--view=first", "MLX", []float64{26.48, 23.98, 7.746}},
	"engine-requests": {"SGLang or vLLM?", "--view=first", "SGLang", []float64{914, 832}},
}

var secondAnswers = map[string]answer{
	"strix-halo": {"", "--rows=hardware|--where=model=Qwen3.6-35B-A3B|--where=quant=UD-Q4_K_XL|--where=backend=ROCm 7.2.4|" +
		"--where=output_tokens=128|--where=depth=0", "Ryzen AI Halo", []float64{53.38, 53.36}},
	"r9700": {"", "--rows=backend|--where=model=Qwen3-Coder-30B-A3B-Instruct|--where=quant=Q4_K_M|--where=depth=0|--metric=prefill_tps|" +
		"--where=accelerator=1 × Radeon AI PRO R9700", "ROCm 7 nightly rocwmma", []float64{2971, 1730}},
	"serving-sweeps": {"",
		"--rows=hardware,model|--columns=settings.tensor_parallel|--where=input_tokens=512|--metric=total_output_tps", "4", nil},
	"deployments":     {"", "--rows=settings.deployment|--where=concurrency=900|--metric=ttft_s.mean", "kvcache", []float64{0.885}},
	"halo-guide":      {"", "--view=first|--where=concurrency=16", "ROCm/gfx1151", []float64{207.8, 189.7}},
	"mac-runtimes":    {"", "--view=first|--metric=prefill_tps|--where=input_tokens=256", "gguf", []float64{2796, 1086}},
	"engine-requests": {"", "--view=first|--metric=ttft_s|--where=concurrency=1", "vLLM", []float64{0.0694, 0.1186}},
}

// runAnswers has the answers that are about single runs: a figure, and what must hold of each run that has it.
var runAnswers = map[string]struct {
	figure float64
	holds  func(r *schema.Run, m *schema.Metric) bool
}{
	"cloud-gpus": {100 * 979.0 / 1200, func(r *schema.Run, _ *schema.Metric) bool { return r.Status == schema.Partial }},
	"readme-tables": {4.18, func(r *schema.Run, _ *schema.Metric) bool {
		return r.Has(schema.SystemPower) && r.Metric(schema.SystemPower).Value == 477 && !r.Has(schema.Power)
	}},
	// An estimate over wall time is no decode.
	"homelab-3090": {143.5, func(r *schema.Run, m *schema.Metric) bool { return !schema.Builtin(m.Name) && !r.Has(schema.DecodeTPS) }},
	// The same object has a rate of training, which is no result.
	"mac-frameworks": {7.746, func(r *schema.Run, _ *schema.Metric) bool { return len(r.Metrics) == 1 }},
}

// TestAdoptRealArchives takes over public collections of results, where they lie beside the repository.
// testdata/adopt has the lines that their owners would write.
func TestAdoptRealArchives(t *testing.T) {
	for name, want := range firstAnswers {
		t.Run(name, func(t *testing.T) {
			dir := addReal(t, name)
			alone := dir.suggest(t, nil)
			if lines := bytes.Count(alone, []byte("\n")); lines > 40 {
				t.Errorf("the config has %d lines:\n%s", lines, alone)
			}
			if again := dir.suggest(t, alone); !bytes.Equal(again, alone) {
				t.Errorf("a second suggest changed the config from\n%s\nto\n%s", alone, again)
			}
			archive, home := dir.home(t)
			if own, err := os.ReadFile("testdata/adopt/" + name + ".yaml"); err == nil {
				if bytes.Count(own, []byte("\n")) > 10 {
					t.Error("the owner would write more than ten lines")
				}
				dir.suggest(t, own)
				archive, home = dir.home(t)
			}
			_, first, _ := strings.Cut(home, "<h2")
			if first, _, _ = strings.Cut(first, "</h2>"); !strings.Contains(first, want.question) {
				t.Errorf("the home page opens with %q, want %q", first, want.question)
			}
			want.check(t, dir)
			if second, ok := secondAnswers[name]; ok {
				second.check(t, dir)
			}
			checkRuns(t, name, archive)
		})
	}
}

func checkRuns(t *testing.T, name string, archive *schema.Archive) {
	t.Helper()
	want, wanted := runAnswers[name]
	if !wanted {
		return
	}
	found := false
	for _, r := range archive.Runs {
		for i, m := range r.Metrics {
			if math.Abs(m.Value/want.figure-1) < 0.0001 {
				if found = true; !want.holds(r, &r.Metrics[i]) {
					t.Errorf("%s is %s, with the figures %+v", r.ID, r.Status, r.Metrics)
				}
			}
		}
	}
	if !found {
		t.Errorf("no run has %v", want.figure)
	}
}

func (want answer) check(t *testing.T, dir adoptedDir) {
	t.Helper()
	output := dir.run(t, append([]string{"table", "--format=json"}, strings.Split(want.table, "|")...)...)
	type cell struct{ Value float64 }
	var table struct {
		Verdict   string
		Standings struct{ Leaders [][]string }
		Cells     []cell
	}
	if err := json.NewDecoder(bytes.NewReader(output)).Decode(&table); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(slices.Concat(table.Standings.Leaders...), want.leader) {
		t.Errorf("the leaders are %q, want %q: %s", table.Standings.Leaders, want.leader, table.Verdict)
	}
	for _, figure := range want.figures {
		if !slices.ContainsFunc(table.Cells, func(c cell) bool { return math.Abs(c.Value/figure-1) < 0.001 }) {
			t.Errorf("no cell has %v, among %v", figure, table.Cells)
		}
	}
}

// An adoptedDir is an archive's folder.
type adoptedDir string

func (dir adoptedDir) run(t *testing.T, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := execute(append(args, "--archive", string(dir)), nil, &stdout, &stderr); status != 0 {
		t.Fatalf("%v exits %d:\n%s%s", args, status, &stdout, &stderr)
	}
	return stdout.Bytes()
}

// suggest returns what `suggest --write` makes of a config.
func (dir adoptedDir) suggest(t *testing.T, config []byte) []byte {
	t.Helper()
	file := filepath.Join(string(dir), "benchbook.yaml")
	if err := os.WriteFile(file, config, 0o644); err != nil {
		t.Fatal(err)
	}
	dir.run(t, "suggest", "--write")
	config, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// home returns an archive that has results and nothing that stops its site, and its home page.
func (dir adoptedDir) home(t *testing.T) (*schema.Archive, string) {
	t.Helper()
	archive, err := ingest.Load(t.Context(), afero.NewBasePathFs(afero.NewOsFs(), string(dir)), ingest.Options{})
	if err != nil || archive.Blocked() || len(archive.Runs) == 0 {
		t.Fatalf("the archive is blocked or empty: %v", err)
	}
	page, err := site.NewPreview(t.Context(), archive).ReadFile("index.html")
	if err != nil {
		t.Fatal(err)
	}
	return archive, string(page)
}

// addReal returns an archive with the files of a public collection, and no config yet.
func addReal(t *testing.T, name string) adoptedDir {
	t.Helper()
	packed := "../../../shared/archives/" + name + ".tar.xz"
	if _, err := os.Stat(packed); err != nil || testing.Short() {
		t.Skip("the real archives are absent, or the tests are short")
	}
	t.Parallel()
	repo, dir := t.TempDir(), adoptedDir(t.TempDir())
	if out, err := exec.Command("tar", "-xf", packed, "-C", repo).CombinedOutput(); err != nil {
		skipWithoutTool(t, string(out))
	}
	if err := os.Mkdir(filepath.Join(string(dir), "results"), 0o755); err != nil {
		t.Fatal(err)
	}
	// Some hold copies of their own results, for which add exits 1 once it has taken the rest.
	execute([]string{"add", filepath.Join(repo, name), "--keep-going", "--archive", string(dir)}, nil, io.Discard, io.Discard)
	return dir
}
