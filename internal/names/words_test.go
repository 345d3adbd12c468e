package names_test

import (
	"testing"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

func TestCardsAsPathsSpellThem(t *testing.T) {
	for text, want := range map[string]string{
		"pro6000_x_8": "8 × RTX PRO 6000", "2x3090": "2 × RTX 3090", "rtx4070ti-super": "RTX 4070 Ti SUPER", "h100sxm": "H100 SXM",
		"7900xtx": "Radeon RX 7900 XTX", "m4_pro": "Apple M4 Pro", "a100-80gb": "A100 80GB", "2048": "", "m1": "", "rtx4090-d": "",
	} {
		if got, _ := names.Card(text); got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
	if got, _ := names.Accelerator("pro6000_x_8"); got != "8 × RTX PRO 6000" {
		t.Errorf("the accelerator is %q", got)
	}
}

func TestAQuantStaysWhole(t *testing.T) {
	for spelling, want := range map[string]string{"5.5bit": "5.5BIT", "int4a16-awq": "INT4A16-AWQ", "autoround-int4": "AUTOROUND-INT4"} {
		if m := names.Model("Heron-8B-" + spelling); names.Quant(spelling) != want || m.Name != "Heron-8B" || m.Quant != want {
			t.Errorf("%s is %q, and %+v in a model's name", spelling, names.Quant(spelling), m)
		}
	}
}

func TestBuildsAndEnginesAsPathsSpellThem(t *testing.T) {
	for _, c := range [][2]string{
		{names.Backend("rocm6_4_4-rocwmma"), "ROCm 6.4.4 rocwmma"}, {names.Backend("vulkan_radv"), "Vulkan RADV"},
		{names.Engine("sgl"), "SGLang"}, {names.Engine("llama_cpp"), "llama.cpp"}, {names.Engine("vllm_awq"), "vllm_awq"},
		{names.Backend("GPUOpenCL"), "OpenCL"}, // llama.cpp's name for the device.
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestALoneLetterNamesNoConcurrency(t *testing.T) {
	for text, want := range map[string]bool{"run_c16": true, "c=16": true, "conc-16": true, "16users": true, "C-32": false, "plan_c_2": false} {
		got := false
		for _, n := range names.Numbers {
			got = got || n.Field == schema.FieldConcurrency && n.In(text)
		}
		if got != want {
			t.Errorf("%s names a concurrency: %t, want %t", text, got, want)
		}
	}
}
