package suggest_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/suggest"
)

func TestFactsFromPaths(t *testing.T) {
	// A sample maps a path to the model that its file names, and the values wanted.
	type sample map[string][2]string
	for name, c := range map[string]struct {
		fields string
		sample sample
	}{
		"folders and parallelism": {"engine hardware accelerator model settings.tensor_parallel", sample{
			"vllm/cloud_h100/Heron-8B/run_TP2_DP2.json": {"", "vLLM|cloud_h100|H100|Heron-8B|2"},
			"sgl/2x3090/Stork-3B/run_TP2_DP1.json":      {"", "SGLang|2x3090|2 × RTX 3090|Stork-3B|2"},
		}},
		"fields of a name": {"model quant backend", sample{
			"Heron-8B-Q4_K_M__vulkan_radv__a.json": {"model", "Heron-8B|Q4_K_M|Vulkan RADV"},
			"Heron-8B-Q8_0__rocm6_4__a.json":       {"model", "Heron-8B|Q8_0|ROCm 6.4"},
		}},
		"a publisher before the model": {"model quant", sample{
			"org_Heron-8B-FP8-dynamic_tp1_x.json": {"model", "Heron-8B|FP8-DYNAMIC"}, "lab_Stork-3B-it_tp1_x.json": {"model", "Stork-3B-it|"},
		}},
		"the quant of a cache": {"quant settings.variant", sample{
			"kv-fp8/a.json": {"Heron-8B", "|fp8"}, "kv-f16/a.json": {"Heron-8B", "|f16"},
		}},
		"numbers in a row are repeats": {"settings.variant", sample{
			"t-1.json": {"Heron-8B", ""}, "t-2.json": {"Heron-8B", ""},
		}},
		"other numbers are values": {"settings.variant", sample{
			"th-4.json": {"Heron-8B", "4"}, "th-8.json": {"Heron-8B", "8"},
		}},
		"whole quants": {"quant", sample{
			"5.5bit/a.json": {"Heron-8B", "5.5BIT"}, "int4a16-awq/a.json": {"Heron-8B", "INT4A16-AWQ"},
		}},
		"a word that tells runs apart": {"settings.variant", sample{
			"test.json": {"Heron-8B", ""}, "test-eager.json": {"Heron-8B", "eager"}, "test-2.json": {"Heron-8B", ""},
		}},
		"a folder that tells runs apart": {"settings.variant", sample{
			"cap-low/a.json": {"Heron-8B", "low"}, "cap-250/a.json": {"Heron-8B", "250"},
		}},
		"one setting with all its values": {"settings.variant settings.variant_2", sample{
			"x_agg_1.json": {"Heron-8B", "agg|"}, "x_pd_intra_1.json": {"Heron-8B", "pd_intra|"},
			"x_pd_inter_1.json": {"Heron-8B", "pd_inter|"},
		}},
		"a folder beside those that tell runs apart": {"settings.variant", sample{
			"agg/a.json": {"Heron-8B", "agg"}, "pd_intra/a.json": {"Heron-8B", "pd_intra"}, "pd_inter/a.json": {"Stork-3B", "pd_inter"},
		}},
		"a subfolder that tells runs apart": {"settings.variant", sample{
			"a.json": {"Heron-8B", ""}, "low-power/a.json": {"Heron-8B", "low-power"}, "run2/a.json": {"Heron-8B", ""},
		}},
		"a name with two engines names none": {"engine", sample{
			"vllm-or-sglang/a.json": {"Heron-8B", ""},
		}},
		"a counter is no card": {"hardware", sample{
			"run-3079.json": {"Heron-8B", ""}, "run-3080.json": {"Heron-8B", ""},
		}},
		"a card keeps its qualifiers": {"hardware accelerator", sample{
			"rtx4070ti-super/a.json": {"Heron-8B", "rtx4070ti-super|1 × RTX 4070 Ti SUPER"}, "rtx4090-d/a.json": {"Heron-8B", "rtx4090-d|"},
		}},
		"a folder that compares cards is no machine": {"hardware model quant", sample{
			"h200_l40s/h200_x_8_org_GLM-4.5-Air-AWQ-4bit_serve.json": {"", "8 × H200|GLM-4.5-Air|AWQ-4BIT"},
			"h200_l40s/l40s_x_2_lab_Qwen3-8B-Q4_K_M_serve.json":      {"", "2 × L40S|Qwen3-8B|Q4_K_M"},
			"h200_l40s/pro6000_x_8_org_GLM-4.6_serve.json":           {"", "8 × RTX PRO 6000|GLM-4.6|"},
		}},
		"a test's folder is no machine or model": {"hardware model", sample{
			"workstation-baseline/a.json": {"", "|"}, "qwen3-flags/a.json": {"", "|"},
		}},
		"kinds of computer": {"hardware", sample{
			"laptop/a.json": {"Heron-8B", "laptop"}, "old-xeon/a.json": {"Heron-8B", "old-xeon"},
		}},
		"the cards of one computer": {"hardware", sample{
			"desktop/rtx3090/a.json": {"Heron-8B", "rtx3090"}, "desktop/rtx4090/a.json": {"Stork-3B", "rtx4090"},
			"laptop/a.json": {"Wren-1B", "laptop"},
		}},
		"a fine-tune's folder": {"model", sample{
			"Heron-8B/a.json": {"", "Heron-8B"}, "Heron-8B-poet/a.json": {"", "Heron-8B-poet"},
		}},
		"a served name stays, and its folder tells runs apart": {"model settings.variant", sample{
			"Heron-8B/a.json": {"served", "served|Heron-8B"}, "Stork-3B/a.json": {"served", "served|Stork-3B"},
		}},
		"days are no setting": {"date settings.variant", sample{
			"2026-03-01/a.json": {"Heron-8B", "2026-03-01|"}, "2026-03-02/a.json": {"Heron-8B", "2026-03-02|"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			all, want := files{}, []string{}
			for i, path := range slices.Sorted(maps.Keys(c.sample)) {
				all[path], want = loadTest(c.sample[path][0], i), append(want, c.sample[path][1])
			}
			all.settle(t, "").has(t, c.fields, want...)
		})
	}
}

func TestAFileThatComesLaterKeepsWhatItStates(t *testing.T) {
	all := files{"vllm-old/a.json": loadTest("Heron-8B", 0), "rtx3090/meta.json": `{"hardware": "Desk"}`, "rtx3090/a.json": loadTest("", 1)}
	s := all.settle(t, "")
	s.has(t, "hardware engine", "Desk|", "|vLLM")
	all["vllm-new/b.json"], all["rtx3090/b.json"] = llamaBench("", "RTX 4090", 90), llamaBench("", "RTX 3060", 50)
	all["vllm-new/c.json"] = loadTest("Heron-8B", 2)
	_, s.Archive = all.archive(t, s.config)
	s.has(t, "hardware engine", "Desk|", "RTX 3060|llama.cpp", "RTX 4090|llama.cpp", "|vLLM", "|vLLM")
}

func TestADescriptionFillsGaps(t *testing.T) {
	files{
		"a/meta.json": `{"hardware": "Desk", "vllm_version": "0.9.1"}`, "a/x.json": loadTest("Heron-8B", 0),
		"b/meta.json": `{"hardware": "Desk"}`, "b/x.json": llamaBench("", "RTX 3090", 90),
	}.settle(t, "").has(t, "hardware engine", "Desk|vLLM", "RTX 3090|llama.cpp")
}

func TestAnswers(t *testing.T) {
	served := files{"Heron-8B/a.json": loadTest("served", 0), "Stork-3B/a.json": loadTest("served", 1)}
	served.settle(t, "", "disagree on the model", suggest.Yes, "Which machine", "Desk: #1").
		has(t, "hardware model", "Desk: #1|Heron-8B", "Desk: #1|Stork-3B")

	files{"h200/a.json": loadTest("Heron-8B", 0)}.settle(t, "", "How many H200", "8").has(t, "accelerator", "8 × H200")

	const card = "Radeon RX 7900 XTX"
	machines := files{"a/1.json": llamaBench("AMD Ryzen 9 7950X", card, 90.1), "a/2.json": llamaBench("", card, 90.7)}
	machines.settle(t, "", "are one", "Desk").has(t, "hardware", "Desk", "Desk")

	counts := files{"a__single.json": llamaBench("", card+", "+card, 90.1), "a__dual.json": llamaBench("", card+", "+card, 80.7)}
	counts.settle(t, "").has(t, "accelerator", "2 × "+card, "2 × "+card)
	counts.settle(t, "", "disagree on the accelerator", suggest.Yes).has(t, "accelerator", "2 × "+card, "1 × "+card)

	boxes := files{"a.csv": "hardware,model,decode_tps\nbox 🟢,Heron-8B,40\nbox 🔴,Heron-8B,30\nbox 🔴,heron_8b,31\n"}
	boxes.settle(t, "", "the same model", suggest.Yes).has(t, "hardware model", "box 🟢|Heron-8B", "box 🔴|Heron-8B", "box 🔴|Heron-8B")
}

func TestAHintFitsNoOtherResult(t *testing.T) {
	all := files{"r/a.json": llamaBench("", "RTX 3090", 90), "r/[x]/c.json": loadTest("Heron-8B", 1)}
	_, hint, _ := strings.Cut(all.settle(t, "").config, "Under paths: ")
	hint, _, _ = strings.Cut(hint, "\n")
	all.settle(t, "paths: ["+hint+"]\n").has(t, "hardware", "ANSWER", "RTX 3090")
}

func TestANumberThatTheOtherFilesBearOut(t *testing.T) {
	table := func(depth string) string { return "model,depth,decode_tps\nHeron-8B," + depth + ",40\n" }
	all := files{"a_far1024.csv": table("1024"), "b_far2048.csv": table("2048"), "c_far4096.csv": table("")}
	all.settle(t, "").has(t, "depth", "1024", "2048", "4096")
	all["b_far2048.csv"] = table("2000")
	all.settle(t, "").has(t, "depth", "1024", "2000", "")
}
