package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

func TestRerunTakesThePlaceOfItsCrash(t *testing.T) {
	const (
		crash  = "Heron-8B-UD-Q4_K_XL__Vulkan-AMDVLK__d4096.log"
		config = `paths: [{match: "{model}__{backend}__d{depth}.log", hardware: Desk}]`
		banner = "ggml_vulkan: Found 1 Vulkan devices:\nggml_vulkan: 0 = AMD Radeon 8060S Graphics (AMD open-source driver) | uma: 1\n"
		result = banner + "| model | size | params | backend | ngl | test | t/s |\n|-|-|-|-|-|-|-|\n" +
			"| llama 8B Q4_K - Medium | 4.58 GiB | 8.03 B | Vulkan | 99 | tg32 @ d4096 | 40.52 ± 0.28 |\n\nbuild: a1b2c3d4 (7012)\n"
	)
	for name, tc := range map[string]struct{ old, new, refusal string }{
		"the same test":  {},
		"another depth":  {" @ d4096", "", "its depth is 0, not 4096"},
		"another driver": {"AMD open-source driver", "radv", "its vulkan driver is"},
		"another model":  {"llama 8B Q4_K - Medium | 4.58 GiB | 8.03 B", "llama 70B Q4_K - Medium | 39.6 GiB | 70.55 B", "does not have the size of Heron-8B"},
		"a named model":  {banner, "$ llama-bench -m Wren-8B-Q4_K_M.gguf\n" + banner, "its model is Wren-8B, not Heron-8B"},
	} {
		a := files{
			"benchbook.yaml": config, crash: banner + "terminate called after throwing an instance of 'vk::DeviceLostError'\n",
			"again.log": strings.Replace(result, tc.old, tc.new, 1), "again.log.meta.yaml": "supersedes: " + crash,
		}.load(t)
		failed, again := a.Runs[0], a.run("again.log/1")
		place := fmt.Sprint(again.Hardware, "/", again.Model, "/", again.Quant, "/", again.Backend == failed.Backend)
		if tc.refusal == "" {
			same(t, name, []any{failed.SupersededBy, place, again.ModelSize.Recorded}, []any{again.ID, "Desk/Heron-8B/UD-Q4_K_XL/true", true})
			continue
		}
		mentions(t, a.only(schema.RuleDuplicate).Message, tc.refusal)
		if failed.SupersededBy != "" || again.Hardware.Value == "Desk" {
			t.Errorf("%s: it stands at %s, and supersedes the crash: %v", name, place, failed.SupersededBy != "")
		}
	}
}

func TestARerunHasTheSizeThatOtherRunsRecord(t *testing.T) {
	const header = "| model | size | params | backend | test | t/s |\n|-|-|-|-|-|-|\n"
	for _, tc := range []struct {
		knownQuant, size string
		fits             bool
	}{
		{"Q8_0", "7.95 GiB | 8.03 B", true}, {"Q8_0", "7.10 GiB | 8.03 B", false}, {"Q8_0", "7.95 GiB | 7.62 B", false},
		{"Q4_0", "7.10 GiB | 8.03 B", true}, {"Q4_0", "7.95 GiB | 7.62 B", false},
	} {
		a := files{
			"known.log":           header + "| llama 8B Q8_0 | 7.95 GiB | 8.03 B | CUDA | tg128 | 91.52 ± 0.28 |\n",
			"known.log.meta.yaml": "{model: Heron-8B, quant: " + tc.knownQuant + "}",
			"crash.log":           "", "crash.log.meta.yaml": "{status: failed, model: Heron-8B, quant: Q8_0}",
			"again.log":           header + "| llama 8B Q8_0 | " + tc.size + " | CUDA | tg128 | 40.17 ± 0.11 |\n",
			"again.log.meta.yaml": "supersedes: crash.log",
		}.load(t)
		same(t, fmt.Sprint(tc), a.run("crash.log/failed-1").SupersededBy != "", tc.fits)
	}
}

func TestACrashMayBeSupersededTwice(t *testing.T) {
	a := files{
		"crash.log": "", "crash.log.meta.yaml": "{status: failed, model: Heron-8B}",
		"again.csv": "model,decode_tps\nWren-8B,40\n", "again.csv.meta.yaml": "supersedes: [crash.log, crash.log]",
	}.load(t)
	mentions(t, a.only(schema.RuleDuplicate).Message, "its model is Wren-8B, not Heron-8B")
}

func TestRerunOnBLASTakesThePlaceOfACrashOnTheCPU(t *testing.T) {
	a := files{
		"benchbook.yaml":      `paths: [{match: "cpu.log", hardware: Desk, backend: CPU}]`,
		"cpu.log":             "$ llama-bench -m Heron-8B-Q8_0.gguf\nmain: error: failed to load model 'Heron-8B-Q8_0.gguf'\n",
		"again.log.meta.yaml": "supersedes: cpu.log",
		"again.log": "| model | size | params | backend | threads | test | t/s |\n|-|-|-|-|-|-|-|\n" +
			"| llama 8B Q8_0 | 7.95 GiB | 8.03 B | BLAS | 8 | tg128 | 9.52 ± 0.28 |\n",
	}.load(t)
	again := a.run("again.log/1")
	same(t, "the rerun's place", fmt.Sprint(again.Hardware, "/", again.Model, "/", again.Backend), "Desk/Heron-8B/CPU")
}
