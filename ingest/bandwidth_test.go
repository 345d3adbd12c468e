package ingest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

// benchLog is llama-bench's output for one generation test on some RTX 3090s.
func benchLog(cards int, model, size, parameters, more string, rate float64) string {
	text := fmt.Sprintf("ggml_cuda_init: found %d CUDA devices:\n", cards)
	for i := range cards {
		text += fmt.Sprintf("  Device %d: NVIDIA GeForce RTX 3090, compute capability 8.6, VMM: yes\n", i)
	}
	column, cell, _ := strings.Cut(more, "=")
	return text + fmt.Sprintf("| model | size | params | backend | %s | test | t/s |\n| --- | --: | --: | --- | --: | --: | --: |\n| %s | %s | %s | CUDA | %s | tg128 | %.2f ± 0.10 |\n",
		column, model, size, parameters, cell, rate)
}

func sheetRow(header, row string) string {
	return "hardware,model,quant,decode_tps" + header + "\n" + row + "\n"
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got/want-1) > 0.002 {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestShareOfTheBandwidth(t *testing.T) {
	const loft = "machines: {Loft: {bandwidth_gb_s: 80}}"
	for _, c := range []struct {
		name, file, config string
		gbPerS, gigabytes  float64
		basis              string
	}{
		{"recorded size", benchLog(1, "llama 8B Q4_K - Medium", "4.58 GiB", "8.03 B", "ngl=99", 131.3), "", 935.8, 4.918, "recorded"},
		{"split by layers", benchLog(2, "llama 8B Q4_K - Medium", "4.58 GiB", "8.03 B", "ngl=99", 120), "", 935.8, 4.918, "recorded"},
		{"split by rows", benchLog(2, "llama 8B Q4_K - Medium", "4.58 GiB", "8.03 B", "sm=row", 120), "", 1871.6, 4.918, "recorded"},
		{"sparse", benchLog(1, "qwen3moe 30B.A3B Q4_K - Medium", "17.28 GiB", "30.53 B", "ngl=99", 150), "models: {qwen3moe 30B.A3B: {active_parameters: 3.053B}}", 935.8, 1.855, "estimated"},
		{"size from the quant", sheetRow("", "RTX 3090,Llama-3.1-8B,Q8_0,80"), "", 935.8, 8.5, "estimated"},
		{"sparse by name", sheetRow("", "RTX 3090,Heron-20B-A2B,Q8_0,180"), "", 935.8, 2.125, "estimated"},
		{"several cards", sheetRow(",gpu_count", "RTX 3090,Llama-3.1-8B,Q8_0,80,2"), "", 1871.6, 8.5, "estimated"},
		{"tensor parallel", sheetRow(",accelerator", "Loft,Llama-3.1-8B,Q8_0,80,RTX 3090"), "paths: [{match: a.txt, settings: {tensor_parallel: 4}}]", 3743.2, 8.5, "estimated"},
		{"a copy on each card", sheetRow(",gpu_count", "RTX 3090,Llama-3.1-8B,Q8_0,80,4"), "paths: [{match: a.txt, settings: {data_parallel: 4}}]", 935.8, 8.5, "estimated"},
		{"a pipeline", sheetRow(",gpu_count", "RTX 3090,Llama-3.3-70B,Q4_0,20,2"), "paths: [{match: a.txt, settings: {pipeline_parallel: 2}}]", 935.8, 39.71, "estimated"},
		{"fastest variant", sheetRow("", "Apple M4 Max,Llama-3.1-8B,Q8_0,40"), "", 546, 8.5, "estimated"},
		{"stated machine", sheetRow(",accelerator", "Loft,Llama-3.1-8B,Q8_0,7,CPU only"), loft, 80, 8.5, "estimated"},
		{"stated device", sheetRow("", "RTX 3090,Llama-3.1-8B,Q8_0,80"), "devices: {RTX 3090: {bandwidth_gb_s: 1000}}", 1000, 8.5, "estimated"},
		{"stated model", sheetRow("", "RTX 3090,Heron-4B,F16,80"), "models: {Heron-4B: {dense: true}}", 935.8, 8, "estimated"},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := files{"results/a.txt": c.file, "benchbook.yaml": c.config}.load(t)
			r := a.Runs[0]
			if !r.Bandwidth.Known() {
				t.Fatalf("no limit: %+v", r.Bandwidth)
			}
			near(t, "the bandwidth", r.Bandwidth.GBPerS, c.gbPerS)
			near(t, "a token's bytes", r.Bandwidth.BytesPerToken, c.gigabytes*1e9)
			near(t, "the share", r.DerivedMetric(schema.BandwidthShare).Value, 100*r.Metric(schema.DecodeTPS).Value*c.gigabytes/c.gbPerS)
			same(t, "basis", r.Bandwidth.Basis(), c.basis)
			same(t, "accused", a.flagged(schema.RuleImplausible), nil)
		})
	}
}

func TestNoShareNamesTheMissingFact(t *testing.T) {
	for want, file := range map[string]string{
		"dense or sparse":          sheetRow("", "RTX 3090,Heron-8B,Q8_0,9000"),
		"size of the weights":      sheetRow("", "RTX 3090,Llama-3.1-8B,,9000"),
		"bandwidth of Loft":        sheetRow("", "Loft,Llama-3.1-8B,Q8_0,9000"),
		"the system's memory":      sheetRow(",accelerator", "RTX 3090,Llama-3.1-8B,Q8_0,9000,CPU only"),
		"partly":                   benchLog(1, "llama 8B Q4_K - Medium", "4.58 GiB", "8.03 B", "ngl=20", 9000),
		"under 0.5 GB":             benchLog(1, "qwen2 0.5B Q4_0", "330.95 MiB", "494.03 M", "ngl=99", 9000),
		"larger than the memory":   sheetRow("", "RTX 3090,Llama-3.3-70B,Q8_0,9000"),
		"how many devices":         sheetRow("", "H200,Llama-3.1-8B,Q8_0,9000"),
		"whether the model is den": benchLog(1, "llama 7B Q4_0", "12.7 GiB", "24.15 B", "ngl=99", 9000), // Four experts.
	} {
		t.Run(want, func(t *testing.T) {
			a := files{"a.txt": file}.load(t)
			mentions(t, a.Runs[0].Bandwidth.Missing, want)
			same(t, "derived", a.Runs[0].Derived, nil)
			same(t, "accused", a.flagged(schema.RuleImplausible), nil)
		})
	}
}

func TestImplausible(t *testing.T) {
	bench := func(rate float64) string {
		return benchLog(1, "llama 8B Q4_K - Medium", "4.58 GiB", "8.03 B", "ngl=99", rate) // The limit is 190 tok/s.
	}
	for _, c := range []struct {
		name, file, sidecar, says string
		tainted                   bool
	}{
		{"a little over the limit", bench(240), "", "", false},
		{"every input recorded", bench(400), "", "faster than the memory allows", true},
		{"within speculation", bench(700), "settings: {draft_tokens: 3}", "", false},
		{"beyond speculation", bench(1100), "settings: {draft_tokens: 3}", "at most 4 times", true},
		{"speculation of unknown length", bench(1100), "settings: {speculation: MTP}", "", false},
		{"speculation unrecorded", sheetRow("", "RTX 3090,Llama-3.1-8B,Q8_0,400"), "", "faster than plain decoding allows", false},
		{"size estimated", sheetRow("", "RTX 3090,Llama-3.1-8B,Q8_0,400"), "settings: {speculation: off}", "faster than the memory allows", false},
		{"the total of many users", "hardware,model,quant,concurrency,decode_tps,total_output_tps\nRTX 3090,Llama-3.1-8B,Q8_0,32,50,1500\n", "", "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := files{"a.txt": c.file, "a.txt.meta.yaml": c.sidecar}.load(t)
			if c.says == "" {
				same(t, "accused", a.flagged(schema.RuleImplausible), nil)
			} else {
				mentions(t, a.only(schema.RuleImplausible).Message, c.says)
			}
			r := a.Runs[0]
			same(t, "decode and its share are tainted", []bool{r.Metric(schema.DecodeTPS).Taint != "", r.DerivedMetric(schema.BandwidthShare).Taint != ""}, []bool{c.tainted, c.tainted})
		})
	}
}

func TestCostsFollowFromPricesAndPower(t *testing.T) {
	a := files{
		"benchbook.yaml": "currency: EUR\nmachines: {Loft: {price: 2000, price_per_hour: 1.8}}",
		"results/a.csv":  "hardware,model,concurrency,decode_tps,total_output_tps,power_w\nLoft,M,8,70,500,250\nLoft,M,1,100,,\nLoft,M,4,80,,\nCellar,M,1,50,,\n",
	}.load(t)
	got := map[string]float64{}
	for _, r := range a.Runs {
		for _, m := range r.Derived {
			got[r.Key+" "+m.Name+" "+m.Suite] = math.Round(m.Value*1e6) / 1e6
		}
	}
	same(t, "figures", got, map[string]float64{
		"1 cost_per_mtok EUR by total output": 1, "1 tps_per_price EUR by total output": 250, "1 tokens_per_joule by total output": 2,
		"2 cost_per_mtok EUR by decode": 5, "2 tps_per_price EUR by decode": 50,
	})
}

func TestCatalogueEntriesAreChecked(t *testing.T) {
	for config, want := range map[string]string{
		"models: {M: {parameters: 3B, active_parameters: 4B}}": "more active_parameters",
		"models: {M: {parameters: many}}":                      "/models/M/parameters",
		"devices: {D: {memory_gb: 8}}":                         "bandwidth_gb_s",
		"machines: {Loft: {price: 0}}":                         "/machines/Loft/price",
	} {
		mentions(t, files{"benchbook.yaml": config}.load(t).only(schema.RuleSchema).Message, want)
	}
}

func TestImplausibleWithoutADecodeFigure(t *testing.T) {
	for _, c := range [][3]string{{"tpot_s", "0.02", "0.001"}, {"request_output_tps", "90", "900"}, {"total_output_tps", "400", "4000"}} {
		const setup = "RTX 3090,Llama-3.1-8B,Q8_0,4,"
		a := files{"a.csv": "hardware,model,quant,concurrency," + c[0] + "\n" + setup + c[1] + "\n" + setup + c[2] + "\n"}.load(t)
		same(t, c[0], []any{a.flagged(schema.RuleImplausible), a.Runs[1].Bandwidth == nil}, []any{[]string{"2"}, true})
	}
}

func TestAShareAboveTheLimitIsRankedApart(t *testing.T) {
	a := files{"a.csv": sheetRow("", "RTX 3090,Llama-3.1-8B,Q8_0,90\nRTX 3090,Llama-3.1-8B,Q8_0,125")}.load(t)
	same(t, "groups", []string{a.Runs[0].Derived[0].Suite, a.Runs[1].Derived[0].Suite}, []string{"dense models", "dense, above the limit"})
}
