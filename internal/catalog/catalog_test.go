package catalog

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/names"
)

var unchanged Catalog

func TestTheTablesAreWellFormed(t *testing.T) {
	for table, numeric := range map[string][]int{devicesTable: {1, 2}, modelsTable: {2, 3, 4}} {
		header, _, _ := strings.Cut(table, "\n")
		for _, row := range rows(table) {
			if len(row) != strings.Count(header, "\t")+1 || row[len(row)-1] == "" {
				t.Fatalf("%q lacks a cell or its source", row)
			}
			for _, column := range numeric {
				for cell := range strings.SplitSeq(row[column], "|") {
					if n, err := strconv.ParseFloat(cell, 64); cell != "" && (err != nil || n <= 0) {
						t.Errorf("%s: %q is no positive number", row[0], cell)
					}
				}
			}
		}
	}
}

func TestEachEntryIsFoundByItsName(t *testing.T) {
	for _, e := range builtIn().devices {
		for _, name := range []string{e.Name, names.GPU(e.Name), "2 × " + names.GPU(e.Name), strings.ToUpper(e.Name)} {
			if got, _ := unchanged.Device(name); got.Name != e.Name || got.Highest || got.BandwidthGBs == 0 {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	}
	for _, e := range builtIn().models {
		got, _ := unchanged.Model(e.Name)
		sound := e.Kind == Dense && e.Total > 0 || e.Kind == Sparse && e.Active > 0 && (e.Total == 0 || e.Active < e.Total)
		if !sound || !reflect.DeepEqual(got, e) {
			t.Errorf("%+v: got %+v", e, got)
		}
	}
}

func TestDeviceSpellings(t *testing.T) {
	// A leading ≤ marks the highest of several bandwidths.
	for want, spellings := range map[string]string{
		"RTX 3090": "NVIDIA GeForce RTX 3090|rtx3090|RTX_3090|3090|3090 24GB * 2|2x3090|2x RTX 3090|RTX 3090 x2|dual 3090|EVGA RTX 3090 FTW3|" +
			"RTX 3090 64GB RAM|Ryzen 9 7950X + RTX 3090|ThinkStation P620 · RTX 3090|ＲＴＸ ３０９０|RTX 3090 PCIe|GeForce RTX™ 3090|RTX 3090 + RTX 3090",
		"RTX 3090 Ti":           "RTX 3090 Ti|3090ti|RTX3090Ti|rtx-3090-ti",
		"RTX 4070":              "RTX 4070|AMD Ryzen 7 7700X w/ Radeon Graphics · RTX 4070",
		"RTX 4070 SUPER":        "RTX 4070 Super|4070S",
		"RTX 4070 Ti":           "4070 Ti 12GB|Pi CM5 - 16GB (RTX 4070 Ti)",
		"RTX 4070 Ti SUPER":     "RTX 4070 Ti SUPER|rtx4070tisuper|4070 Ti S",
		"RTX 4060 Ti":           "Xeon · dual RTX 4060 Ti|RTX 4060 Ti 16GB|RTX 4060 Ti 8 GB",
		"RTX 4090":              "Intel 13900K, Nvidia 4090|4090 24GB",
		"RTX 5090":              "Core Ultra · RTX 5090",
		"RTX 3060 12GB":         "RTX 3060 12GB|RTX 3060 (12 GB)|3060 12G|12GB RTX 3060|≤RTX 3060|≤Pi CM5 - 16GB (RTX 3060)",
		"RTX 3060 8GB":          "RTX 3060 8GB|8GB RTX 3060",
		"RTX 3080 10GB":         "3080 10GB",
		"RTX 3080 12GB":         "≤RTX 3080",
		"RTX 6000 Ada":          "NVIDIA RTX 6000 Ada Generation|RTX 6000 Ada 48GB * 4|RTX6000Ada",
		"RTX A6000":             "RTX A6000 48GB|A6000",
		"Blackwell Workstation": "NVIDIA RTX PRO 6000 Blackwell Workstation Edition|≤RTX PRO 6000",
		"A100 SXM 80GB":         "NVIDIA A100-SXM4-80GB|≤A100|≤A100 80GB",
		"A100 SXM 40GB":         "A100-SXM4-40GB",
		"A100 PCIe 40GB":        "NVIDIA A100-PCIE-40GB",
		"A100 PCIe 80GB":        "NVIDIA A100 80GB PCIe|≤A100 PCI-E",
		"H100 SXM":              "NVIDIA H100 80GB HBM3|H100 SXM5|≤8xH100",
		"H100 PCIe":             "H100 PCIe 80GB * 4",
		"H200 SXM":              "≤NVIDIA H200|≤8 × H200",
		"V100 SXM":              "Tesla V100-SXM2-32GB",
		"NVIDIA T4":             "Tesla T4|4xT4",
		"NVIDIA L40S":           "L40S 48GB|L40S 46GB",
		"(DGX Spark)":           "NVIDIA GB10|DGX Spark NVIDIA GB10 128GB unified|NVIDIA GB10, 128 GB unified memory|Dell Pro Max with GB10 (Nvidia Spark)",
		"Radeon 8060S)": "AMD Radeon 8060S Graphics (RADV GFX1151)|Radeon 8060S|AMD RYZEN AI MAX+ 395 w/ Radeon 8060S|Strix Halo|" +
			"Framework Desktop Mainboard (395+)|Ryzen AI Max+ PRO 395 laptop",
		"RX 7900 XTX":          "AMD Radeon RX 7900 XTX (RADV NAVI31)|7900XTX|2x 7900 XTX|rx7900xtx",
		"RX 7900 XT":           "Pi 500+ - 16GB (AMD RX 7900 XT)|7900xt",
		"RX 9070":              "Radeon RX 9070|RX 9070 16GB",
		"RX 9070 XT":           "Radeon RX 9070 XT|9070XT",
		"R9700":                "AMD AI Pro R9700",
		"MI300X":               "AMD Instinct MI300X",
		"Arc A770 16GB":        "≤Intel(R) Arc(TM) A770 Graphics|≤Core i5 · Arc A770",
		"Arc Pro B70":          "Core i5 · Arc Pro B70",
		"Apple M1":             "M1 7‑Core GPU 8GB|M1 MacBook Pro|MacBook Pro M1",
		"Apple M1 Max":         "M1 Max 32‑Core GPU 64GB|M1 Max Mac Studio (10 core - 64GB)|m1max",
		"Apple M3 Ultra":       "Mac Studio (M3 Ultra 512GB)",
		"Apple M4":             "M4 Mac mini (10 core - 32GB)",
		"Apple M4 Pro":         "MacBook Pro 14 M4 Pro laptop",
		"M3 Max (40-core GPU)": "M3 Max 40‑Core GPU 64GB|≤Apple M3 Max",
		"M5 Max (32-core GPU)": "M5 Max (32 GPU cores)",
		"M5 Max (40-core GPU)": "≤Apple M5 Max|≤M5 Max 18-core CPU",
	} {
		for spelling := range strings.SplitSeq(spellings, "|") {
			spelling, highest := strings.CutPrefix(spelling, "≤")
			accelerator, _ := names.Accelerator(spelling)
			for _, name := range []string{spelling, accelerator} {
				if got, _ := unchanged.Device(name); !strings.HasSuffix(got.Name, want) || got.Highest != highest {
					t.Errorf("%s: got %q (highest: %t), want %q (%t)", name, got.Name, got.Highest, want, highest)
				}
			}
		}
	}
}

func TestOtherDevicesAreNotMistakenForKnownOnes(t *testing.T) {
	for _, name := range []string{
		"", "CPU only", "AMD Radeon Graphics", "Loft", "NVIDIA Tegra X1", "Dell OptiPlex 3090", "OptiPlex 5090 Micro", "Ryzen 9 7900X", "Ryzen 9 5900XT",
		"NVIDIA GeForce RTX 4090 Laptop GPU", "RTX 3080 Mobile", "RTX 3070 Max-Q", "RTX 4090 (laptop)", "Legion laptop · RTX 4090", "RTX 4090M",
		"RTX 4090 D", "RTX 5090D", "RTX 4090 48GB", "RTX 3080 20GB", "RTX 3060 6GB", "RTX 2080", "RTX 2080 SUPER", "RTX 5080 SUPER", "RTX 3060 Ti",
		"Quadro RTX 6000", "RTX 4000 SFF Ada Generation", "RTX 5000 Ada Generation Laptop GPU", "RTX A2000",
		"RTX PRO 6000 Blackwell Server Edition", "RTX PRO 6000 Blackwell Max-Q Workstation Edition",
		"H100 NVL", "H200 NVL", "GH200", "GB200", "Tesla V100-PCIE-32GB", "V100S", "Tesla P100-SXM2-16GB", "A100-SXM4-80GB MIG 1g.10gb", "NVIDIA L40S-12Q",
		"A10G", "AMD A10-7850K", "L40", "Tesla P4", "Tesla M4", "m4.xlarge", "Arc A770M", "Arc A770 8GB", "RX 9060 XT 8GB", "RX 7900 GRE", "RX 7900M", "RX 7600 XT",
		"Radeon 8050S", "MI300A", "M3 Max (30-core GPU)", "M4 Max 32-core GPU", "Apple M4 Ultra", "AmpereOne A192-32X",
		"1 × RTX 3060 + 2 × RTX 3090", "RTX 3090 + RTX A2000", "RTX 3090 + GTX 1080 Ti", "RTX 3060 8GB + RTX 3060 12GB", "Ryzen AI Max+ 395 · RTX 4090",
	} {
		if got, ok := unchanged.Device(name); ok {
			t.Errorf("%s: got %s", name, got.Name)
		}
	}
}

func TestModelSpellings(t *testing.T) {
	for want, spellings := range map[string]string{
		"Llama-3.1-8B":                 "meta-llama/Llama-3.1-8B-Instruct|Meta-Llama-3.1-8B-Instruct-Q4_K_M.gguf|llama3.1:8b|llama3.1:8b-instruct-q8_0|Llama 3.1 8B|Hermes-3-Llama-3.1-8B",
		"Llama-2-7B":                   "llama-2-7b.Q4_0|meta-llama/Llama-2-7b-chat-hf",
		"Qwen3-32B":                    "Qwen/Qwen3-32B|/workspace/qwen3-32b|qwen3:32b|Qwen_Qwen3-32B-AWQ|qwen3_32b",
		"Qwen3.6-27B":                  "Qwen3.6-27B-UD-Q8_K_XL|qwen3.6-27b-bf16",
		"Qwen2.5-VL-7B":                "qwen2.5vl:7b",
		"Qwen3-30B-A3B":                "Qwen3-30B-A3B-Instruct-2507|qwen3:30b-a3b",
		"Qwen3-Coder-30B":              "Qwen3-Coder-30B-A3B-Instruct|qwen3-coder:30b",
		"Gemma-4-31B":                  "gemma-4-31B-it|gemma4 31B|nvidia/Gemma-4-31B-IT-NVFP4|gemma4 31B Q4_K - Medium",
		"Gemma-4-12B":                  "Gemma 4-12B QAT · Q4_0",
		"Gemma-4-26B-A4B":              "gemma4 26B.A4B|google/gemma-4-26B-A4B-it",
		"Gemma-4-E2B":                  "google/gemma-4-E2B-it|gemma4:e2b",
		"gpt-oss-20b":                  "openai/gpt-oss-20b|gpt-oss:20b|gpt-oss 20B MXFP4 MoE|gpt-oss-20b-mxfp4",
		"gpt-oss-120b":                 "gpt-oss-120b-mxfp4-00001-of-00003.gguf|someone/gpt-oss-120b-Tuned-SFT-v0.1",
		"Mixtral-8x7B":                 "Mixtral-8x7B-Instruct-v0.1|mixtral:8x7b",
		"DeepSeek-R1":                  "deepseek-ai/DeepSeek-R1|deepseek-r1:671b|DeepSeek R1 671b|DeepSeek-R1-0528",
		"DeepSeek-R1-14B":              "deepseek-r1:14b",
		"DeepSeek-R1-Distill-Qwen-32B": "DeepSeek-R1-Distill-Qwen-32B-Q4_K_M",
		"DeepSeek-V4-Flash":            "DeepSeek-V4-Flash-0731-UD-IQ2_XXS",
		"GLM-4.5-Air":                  "zai-org/GLM-4.5-Air-FP8",
		"GLM-4.7-Flash":                "GLM-4.7-Flash-UD-Q8_K_XL",
		"MiniMax-M2":                   "MiniMax-M2-UD-Q6_K_XL|minimax-m2 230B.A10B",
		"MiniMax-M2.7":                 "MiniMax-M2.7-UD-Q3_K_S",
		"Llama-4-Scout":                "Llama-4-Scout-17B-16E-Instruct|llama4:scout",
		"Ministral-3-14B":              "Ministral-3-14B-Instruct-2512-BF16",
		"Phi-4":                        "microsoft/phi-4|phi4:14b",
		"Phi-3-mini":                   "Phi-3-mini-4k-instruct",
	} {
		for spelling := range strings.SplitSeq(spellings, "|") {
			for _, name := range []string{spelling, names.Model(spelling).Name} {
				if got, _ := unchanged.Model(name); got.Name != want {
					t.Errorf("%s: got %q, want %q", name, got.Name, want)
				}
			}
		}
	}
}

func TestANameCanSaySparseButNeverDense(t *testing.T) {
	for name, want := range map[string][2]float64{
		"Heron-30B-A3B": {30e9, 3e9}, "heron 120B.A12B": {120e9, 12e9}, "35B-A3B IQ4_XS": {35e9, 3e9}, "Heron-2.4T-A95B": {2.4e12, 95e9},
		"Heron-A13B": {0, 13e9}, "GLM-4.5-Air-REAP-82B-A12B": {82e9, 12e9}, "Heron-4x7B": {}, "Heron MoE": {}, "Mistral-7B-MoE": {7e9, 0},
	} {
		if got, _ := unchanged.Model(name); got.Kind != Sparse || [2]float64{got.Total, got.Active} != want || got.Source != SourceName {
			t.Errorf("%s: got %+v, want %v", name, got, want)
		}
	}
	for _, name := range []string{
		"", "Heron-8B", "llama 7B", "27B", "qwen3", "qwen3:30b", "Qwen3.7-8B", "Qwen3-Embedding-0.6B", "Qwen3-8B-EAGLE3", "Qwen3-30B-A3B-DFlash", "gpt-oss",
		"deepseek-r1", "deepseek-r1:latest", "deepseek-r1:8b", "DeepSeek-R1-Distill-Llama-70B", "GLM-4.6V-Flash", "GLM-5.9", "Phi-4-multimodal",
		"Qwen3.8-Flash-Next", "Mistral-Large-3-675B", "Qwen3-32B-Distill-4B",
	} {
		if got, ok := unchanged.Model(name); ok {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAConfigAddsAndOverrules(t *testing.T) {
	c := New(
		[]Device{{Name: "RTX 3090", BandwidthGBs: 1000}, {Name: "RTX 4090 Laptop", BandwidthGBs: 576}, {Name: "Loft box", BandwidthGBs: 90}, {Name: "M3 Max", BandwidthGBs: 300}},
		[]Model{{Name: "Heron-8B", Kind: Dense, Total: 8e9}, {Name: "Qwen3-8B", Total: 8e9, Active: 1e9}, {Name: "deepseek-r1", Total: 7e9, Active: 7e9}, {Name: "Egret", Total: 9e9}},
	)
	for name, want := range map[string]float64{
		"2 × NVIDIA GeForce RTX 3090": 1000, "NVIDIA GeForce RTX 4090 Laptop GPU": 576, "loft-box": 90, "Apple M3 Max": 300,
		"RTX 3090 Ti": 1008.3, "RTX 4090": 1008, // These are built in.
	} {
		if got, _ := c.Device(name); got.BandwidthGBs != want || got.Highest {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for name, want := range map[string]Model{
		"org/heron-8b-instruct": {Kind: Dense, Active: 8e9}, "qwen3:8b": {Kind: Sparse, Active: 1e9}, "deepseek-r1": {Kind: Dense, Active: 7e9}, "Egret": {},
	} {
		if got, _ := c.Model(name); got.Kind != want.Kind || got.Active != want.Active || !got.Stated {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got, _ := unchanged.Device("RTX 3090"); got.BandwidthGBs != 935.8 {
		t.Errorf("the built-in table changed: %+v", got)
	}
}

func TestQuantBits(t *testing.T) {
	for quant, want := range map[string]Bits{
		"Q4_K_M": {4.89, 4}, "q4_k_s": {4.67, 4}, "Q4_K": {4.89, 4}, "UD-Q4_K_XL": {4.89, 3.5}, "i1-IQ2_XXS": {2.38, 2}, "IQ3_XXS": {3.25, 2.5}, "Q8_0": {8.5, 8},
		"Q2_K_XL": {3.16, 2}, "Q4": {4.6, 4}, "BF16": {16, 16}, "F32": {32, 32}, "FP8-dynamic": {8, 8}, "MXFP4_MOE": {4.25, 4.25}, "NVFP4": {4.5, 4.5},
		"GPTQ-Int8": {8.25, 8}, "W4A16": {4.25, 4}, "4bit": {4.5, 4}, "AWQ": {4.25, 3}, "4.65bpw": {4.65, 4.65},
		"": {}, "GGUF": {}, "Q9_K": {}, "auto": {},
	} {
		for _, name := range []string{quant, names.Quant(quant)} {
			if got, ok := QuantBits(name); got != want || ok != (want != Bits{}) {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
		}
	}
	for quant := range typicalBits {
		if got, _ := QuantBits(quant); got.Estimate != typicalBits[quant] || got.AtLeast > got.Estimate {
			t.Errorf("%s: got %v", quant, got)
		}
	}
	// The "F16" files of this model keep its experts in MXFP4.
	native, _ := unchanged.Model("gpt-oss-20b")
	if got, _ := native.Bits("F16"); got != (Bits{4.25, 4.25}) {
		t.Errorf("got %v", got)
	}
}
