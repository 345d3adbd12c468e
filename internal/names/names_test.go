package names

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/benchbook/benchbook/internal/limits"
)

func TestModel(t *testing.T) {
	for want, spellings := range map[[2]string][]string{
		{"Foo", "UD-IQ4_XS"}: {
			"org/Foo-GGUF:UD-IQ4_XS", `C:\models\Foo-UD-IQ4_XS.gguf`, "/m/UD-IQ4_XS/Foo-UD-IQ4_XS-00001-of-00003.gguf", "hf.co/org/Foo-GGUF:ud-iq4_xs",
			"org_Foo-GGUF_UD-IQ4_XS_Foo-UD-IQ4_XS-00002-of-00003.gguf", `D:\My Models\Foo.UD-IQ4_XS.GGUF`, "Ｆｏｏ UD-IQ4_XS",
		},
		{"Foo-8B", ""}:          {"org/Foo-8B", "./models/Foo-8B/", "/x/models--org--Foo-8B/snapshots/0123abc/", "Foo-8B:latest", "Qwen_Foo-8B.gguf"},
		{"Foo-8B-Instruct", ""}: {"org/Foo-8B-Instruct"},
		{"Foo-80B", "MXFP4"}:    {"Foo-80B-MXFP4_MOE.gguf", "Foo-80B-mxfp4"},
		{"Foo", "GPTQ-INT4"}:    {"org/Foo-GPTQ-Int4"},
		{"foo:8b", "Q8_0"}:      {"foo:8b-q8_0"},
	} {
		for _, spelling := range spellings {
			if m := Model(spelling); [2]string{m.Name, m.Quant} != want || m.Generic {
				t.Errorf("Model(%q) = %+v, want %q", spelling, m, want)
			}
		}
	}
	for _, spelling := range []string{"llama ?B", "7B/ggml-model-q4_0.gguf", "/model", "/home/ada", "/b/sha256-0123456789abcdef0123456789abcdef01234567"} {
		if m := Model(spelling); !m.Generic || m.Spelling == "ada" {
			t.Errorf("Model(%q) = %+v, want it generic", spelling, m)
		}
	}
}

func TestModelType(t *testing.T) {
	for spelling, want := range map[string][2]string{
		"llama 7B mostly Q4_0": {"llama 7B", "Q4_0"}, "qwen2 1.5B Q4_K - Medium": {"qwen2 1.5B", "Q4_K_M"},
		"llama 8B Q2_K - Medium": {"llama 8B", "Q2_K"}, "llama 8B IQ4_XS - 4.25 bpw": {"llama 8B", "IQ4_XS"},
		"gpt-oss 20B MXFP4 MoE": {"gpt-oss 20B", "MXFP4"}, "llama 1B all F32 (guessed)": {"llama 1B", "F32"},
	} {
		if m := ModelType(spelling); [2]string{m.Name, m.Quant} != want {
			t.Errorf("ModelType(%q) = %+v, want %q", spelling, m, want)
		}
	}
}

func TestAccelerator(t *testing.T) {
	for want, spellings := range map[string][]string{
		"1 × RTX 3090":           {"NVIDIA GeForce RTX 3090", "NVIDIA GeForce RTX 3090 (NVIDIA)", "1x RTX 3090"},
		"2 × RTX 3090":           {"2 x NVIDIA GeForce RTX 3090", "RTX 3090 x2", "2×RTX 3090"},
		"1 × RTX 3090 Ti":        {"GeForce RTX 3090 Ti"},
		"1 × Radeon RX 7900 XTX": {"AMD Radeon RX 7900 XTX (RADV NAVI31) (radv)", "Radeon RX 7900 XTX", "AMD Radeon RX 7900 XTX (AMD proprietary driver)"},
		"1 × Radeon 8060S":       {"AMD Radeon(TM) 8060S Graphics", "Radeon 8060S Graphics (RADV GFX1151) (radv)"},
		"1 × Arc A770":           {"Intel(R) Arc(tm) A770 Graphics (DG2) (Intel open-source Mesa driver)", "Intel Arc A770 Graphics"},
		"dual RTX 3090":          {"dual RTX 3090"},
		"CPU only":               {"cpu"},
	} {
		for _, spelling := range spellings {
			if name, generic := Accelerator(spelling); counted(name) != want || generic {
				t.Errorf("Accelerator(%q) = %q, %t, want %q", spelling, name, generic, want)
			}
		}
	}
	for _, spelling := range []string{"AMD Radeon Graphics (RADV GFX1151) (radv)", "2 × Intel(R) Graphics", "NVIDIA Graphics Device"} {
		if _, generic := Accelerator(spelling); !generic {
			t.Errorf("%q is not generic", spelling)
		}
	}
	if cards, _ := Cards("1 × RTX 3060 + 2 × RTX 3090"); cards != 3 {
		t.Errorf("counted %d cards", cards)
	}
}

func TestMachine(t *testing.T) {
	for want, got := range map[string]string{
		"Intel Xeon E5-2680 v4 · 2 × RTX 3090":     Machine("Intel(R) Xeon(R) CPU E5-2680 v4 @ 2.40GHz", []string{"NVIDIA GeForce RTX 3090", "RTX 3090"}),
		"AMD Ryzen 7 7840HS · AMD Radeon Graphics": Machine("AMD Ryzen 7 7840HS w/ Radeon 780M Graphics  ", []string{"AMD Radeon Graphics"}),
		"Apple M2 Max": Machine("Apple M2 Max", []string{"Apple M2 Max"}),
		"AMD Ryzen 9 7950X · Radeon RX 6800 + Tesla P100": Machine("AMD Ryzen 9 7950X 16-Core Processor", []string{"Tesla P100", "AMD Radeon RX 6800"}),
	} {
		if _, generic := Hardware(got); got != want || generic {
			t.Errorf("got %q (generic: %t), want %q", got, generic, want)
		}
	}
}

func FuzzNames(f *testing.F) {
	for _, seed := range []string{`C:\m\Foo-UD-IQ4_XS-00001-of-00003.gguf`, "llama 7B Q4_K - Medium", "2x NVIDIA GeForce RTX 3090 + Arc A770", "vLLM 0.11.0, 8k ctx", "/home/ada/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spelling string) {
		hardware, _ := Hardware(spelling)
		accelerator, _ := Accelerator(spelling)
		if cards, _ := Cards(accelerator); cards < 0 {
			t.Fatalf("%q counts %d cards", spelling, cards)
		}
		for _, name := range []string{
			hardware, counted(accelerator), Machine(spelling, []string{spelling}), Model(spelling).Name, ModelType(spelling).Name,
			Quant(spelling), Engine(spelling), Backend(spelling), ReadRuntime(spelling).Version,
		} {
			if strings.ContainsAny(name, "\n\t") || (utf8.ValidString(spelling) && !utf8.ValidString(name)) {
				t.Fatalf("%q gives %q", spelling, name)
			}
		}
	})
}

func TestLongNamesAreCutAndStayApart(t *testing.T) {
	long := strings.Repeat("é", 5000)
	if a, b := Clean(long+"a"), Clean(long+"b"); a == b || len(a) > limits.NameBytes || Clean(a) != a {
		t.Errorf("got %d bytes, ending in %q and %q", len(a), a[len(a)-12:], b[len(b)-12:])
	}
}

func counted(name string) string {
	if IsCard(name) {
		return "1 × " + name
	}
	return name
}

func TestSize(t *testing.T) {
	for name, want := range map[string][2]float64{
		"Heron-8B": {8e9}, "Heron2.5-0.5B-Instruct": {5e8}, "Heron-7B-1M": {7e9}, "heron3:27b": {27e9}, "Wren-135M": {135e6},
		"Heron3-30B-A3B": {30e9, 3e9}, "heronmoe 30B.A3B": {30e9, 3e9}, "Condor-1T-A32B": {1e12, 32e9}, "Heron-4-17B-16E": {0, 17e9},
		"Flock-8x7B": {}, "Wren-E4B": {}, "Heron-8bit": {}, "Heron-1M": {}, "wren-2-1_6b": {}, "heron ?B": {}, "Heron3_8B": {8e9},
	} {
		if got := Size(name); [2]float64{float64(got.Parameters), float64(got.Active)} != want {
			t.Errorf("Size(%q) = %+v, want %v", name, got, want)
		}
	}
}

func TestACardInBracketsIsNoDriverNote(t *testing.T) {
	for _, name := range []string{"Workstation (Nvidia RTX 4090)", "Workstation (NVIDIA A100)"} {
		if got := GPU(name); got != name {
			t.Errorf("%q became %q", name, got)
		}
	}
}
