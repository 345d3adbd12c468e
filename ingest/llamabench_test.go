package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

const (
	benchJSON  = "testdata/formats/llama-bench/tests.json"
	benchTable = "testdata/formats/llama-bench/tests.md"
)

func TestLlamaBenchTestsKeepTheirKind(t *testing.T) {
	for _, f := range fixtures(t, "llama-bench") {
		a := f.as(t, f.text)
		var got []string
		for _, r := range a.Runs {
			m := r.Metrics[0]
			got = append(got, fmt.Sprintf("%s %s %s %s %.1f", workload(r), m.Name, m.Stat, m.Clock, m.Value))
			same(t, f.name+" setup", r.Setup, a.Runs[0].Setup)
		}
		same(t, f.name, got, []string{
			"512/0/0/1 prefill_tps mean engine 3387.5", "0/128/0/1 decode_tps mean engine 84.5",
			"512/128/0/1 combined_tps mean engine 375.6", "0/128/4096/1 decode_tps mean engine 70.5",
		})
		r := a.Runs[0]
		same(t, f.name, []string{r.Accelerator.Value, r.Model.Value, r.Quant.Value, r.EngineVersion.Value, r.Setting("flash_attn")},
			[]string{"1 × RTX 4070", "Heron-8B", "Q4_K_M", "b7012", "on"})
		same(t, f.name+" findings", len(a.Findings), 0)
	}
}

func TestLlamaBenchUsesWhatItWasToldTo(t *testing.T) {
	const pair = "NVIDIA GeForce RTX 3090, NVIDIA GeForce RTX 3060"
	for want, changes := range map[string]edits{
		"CPU only, CPU":                     {"/0/n_gpu_layers": 0, "/0/no_op_offload": 1},
		"1 × RTX 4070, CUDA":                {"/0/n_gpu_layers": 0},
		"CPU only, BLAS":                    {"/0/backends": "BLAS,RPC", "/0/gpu_info": ""},
		"1 × RTX 3060 + 1 × RTX 3090, CUDA": {"/0/gpu_info": pair, "/0/backends": "CUDA,RPC"},
		"1 × RTX 3060, CUDA":                {"/0/gpu_info": pair, "/0/split_mode": "none", "/0/main_gpu": 1},
		"1 × RTX 3090, CUDA":                {"/0/gpu_info": pair, "/0/tensor_split": "1.00/0.00"},
		"1 × RTX 3060, Vulkan":              {"/0/gpu_info": pair, "/0/backends": "Vulkan", "/0/devices": "Vulkan1"},
		"2 × RTX 3090, CUDA":                {"/0/gpu_info": "NVIDIA GeForce RTX 3090/NVIDIA GeForce RTX 3090"},
		"1 × RTX 3090, CUDA,Vulkan":         {"/0/gpu_info": "NVIDIA GeForce RTX 3090, NVIDIA GeForce RTX 3090", "/0/backends": "CUDA,Vulkan"},
		"1 × Radeon RX 7900 XTX, Vulkan":    {"/0/gpu_info": "AMD Radeon Graphics (RADV RAPHAEL), AMD Radeon RX 7900 XTX (RADV NAVI31)", "/0/backends": "Vulkan"},
		"1 × Apple M2 Max, Metal":           {"/0/gpu_info": "Apple M2 Max", "/0/backends": "MTL,BLAS"},
	} {
		r := files{"a": edited(t, benchJSON, changes)}.load(t).Runs[0]
		same(t, "accelerator and backend", r.Accelerator.Value+", "+r.Backend.Value, want)
	}
}

func TestChosenDevicesAreThoseOfTheirOwnBackend(t *testing.T) {
	header := strings.Replace(strings.SplitAfter(benchHeader, "\n")[0], "ngl", "dev", 1)
	for choice, want := range map[string]string{
		"Vulkan0":       "1 × Radeon RX 7900 XTX, Vulkan",
		"CUDA0/Vulkan0": "1 × RTX 3090 + 1 × Radeon RX 7900 XTX, CUDA,Vulkan",
		"CUDA0/RPC0":    "1 × RTX 3090 + RPC devices, CUDA",
		"CUDA0/CUDA1":   ", CUDA",
	} {
		row := strings.Replace(heronDecode, "CUDA | 99", "CUDA,Vulkan | "+choice, 1)
		same(t, choice, files{"a": cudaBanner + radvBanner + header + row}.load(t).ranOn(), []string{want})
	}
	const oneOfTwo = "llama-cli -m Heron-8B.gguf -dev CUDA1\nllama_model_load: using device CUDA1 (NVIDIA GeForce RTX 3060) - 11800 MiB free\n"
	same(t, "a log of the one in use", files{"a": oneOfTwo + closingTimings}.load(t).ranOn(), []string{"1 × RTX 3060, CUDA"})
}

func TestLlamaBenchTablesAmongLogs(t *testing.T) {
	a := files{"a.log": `
| model | size | params | backend | ngl | test | t/s |
| ----- | ---: | -----: | ------- | --: | ---: | --: |
ggml_vulkan: 0 = NVIDIA GeForce RTX 4070 (NVIDIA) | uma: 0 | fp16: 1 | bf16: 1 | warp size: 32 | shared memory: 49152 | int dot: 1
| llama 7B mostly Q4_0 | 3.56 GiB | 6.74 B | Vulkan | 99 | pp 512 | 3001.25 ± 0.00 |

build: unknown (0)

  Device 0: AMD Radeon Graphics, gfx1151 (0x1151), VMM: no
   Model | Size | Params | Backend | Test | T/s
   llama ?B IQ3_S mix - 3.66 bpw | 3.1 GiB | 7.24 B | ROCm | tg128@pp512 | **41.07 ± 0.12**

| card | test | verdict |
| ---- | ---- | ------- |
| mine | pp512 | good |

| model | size | params | backend | ngl | test | t/s |
| llama 7B Q4_0 | 3.83 GiB | 7.24 B | CUDA | 99 | tg128 | fast |
| llama 7B Q4_0 | 3.83 GiB | 7.24 B | CUDA | 99 | tg64 | 90.11 ± 1.20 |
`}.load(t)
	var got []string
	for _, r := range a.Runs {
		got = append(got, fmt.Sprint(r.Key, "|", r.Accelerator.String(), "|", r.Model.String(), "|", r.Quant.Value, "|", r.EngineVersion.Value, "|", workload(r), "|", r.Metrics[0].Spread))
	}
	same(t, "runs", got, []string{
		"1|1 × RTX 4070|llama 7B (6.74 B)|Q4_0||512/0/0/1|[]",
		"2|1 × AMD Radeon Graphics (a.log)|llama ?B (7.24 B) (a.log)|IQ3_M||0/128/512/1|[{stdev 0.12}]",
		"4||llama 7B (7.24 B)|Q4_0||0/64/0/1|[{stdev 1.2}]",
	})
	same(t, "vague", a.findings(schema.RuleMissingIdentity)[0].Fields, []string{"hardware", "accelerator", "model"})
	f := a.only(schema.RuleSchema)
	same(t, "bad cell", []any{f.Line, f.Message}, []any{18, `"fast" in the column "t/s" is no number`})
}

func TestLlamaBenchRateMustFollowFromItsTimes(t *testing.T) {
	a := files{"a": edited(t, benchJSON, edits{"/1/avg_ts": 99.5, "/1/samples_ts": nil})}.load(t)
	same(t, "fields", a.only(schema.RuleInconsistent).Fields, []string{schema.DecodeTPS})
	csv := strings.Replace(content(t, "testdata/formats/llama-bench/tests.csv"), `"84.4`, `"94.4`, 1)
	same(t, "CSV", files{"a": csv}.load(t).flagged(schema.RuleInconsistent), []string{"2"})
}

func TestLlamaBenchEchoIsNoSecondRun(t *testing.T) {
	a := files{"a": content(t, "testdata/formats/llama-bench/tests.jsonl") + content(t, benchTable)}.load(t)
	same(t, "runs and findings", []int{len(a.Runs), len(a.Findings)}, []int{4, 0})
}

func TestRoundFiguresInTwoFormsAreADuplicate(t *testing.T) {
	a := files{
		"a": `{"n_prompt": 0, "n_gen": 16, "avg_ts": 484.00376, "stddev_ts": 6.004067}`,
		"b": "| model | size | test | t/s |\n| m | 1 GiB | tg16 | 484.00 ± 6.00 |\n",
	}.load(t)
	same(t, "duplicates", a.duplicates(), []string{"b/1=a/1"})
}
