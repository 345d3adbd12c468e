package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/benchbook/benchbook/schema"
)

func TestOneMatchingCellIsNoDuplicate(t *testing.T) {
	a := auditCase(t, "steady-rig")
	same(t, "findings", []any{len(a.Findings), a.duplicates()}, []any{0, []string(nil)})

	const row = "Heron-8B,512,128,22.29,444.25,1.153\n"
	sheet := func(first, second string) files {
		return files{"a.csv": "hardware,date,engine_version,model,input_tokens,output_tokens,decode_tps,prefill_tps,ttft_s\n" + first + row + second + row}
	}
	for _, other := range []string{"Cellar,2026-03-01,b1,", "Loft,2026-03-02,b1,", "Loft,2026-03-01,b2,"} {
		same(t, other, sheet("Loft,2026-03-01,b1,", other).audited(t).duplicates(), nil)
	}
	for _, other := range []string{"Loft,2026-03-01,b1,", "Loft,,,"} {
		same(t, other, sheet("Loft,2026-03-01,b1,", other).audited(t).duplicates(), []string{"a.csv/2=a.csv/1"})
	}

	// A whole table that matches is a copy, whatever its sidecar says.
	table := content(t, "testdata/audit/steady-rig/results/march.md")
	a = files{"a.md": table, "a.md.meta.yaml": "hardware: Loft", "b.md": table, "b.md.meta.yaml": "hardware: Cellar"}.audited(t)
	same(t, "a copy", a.duplicates(), []string{"b.md/1=a.md/1", "b.md/2=a.md/2"})
}

func TestAYearOfASteadyRigIsQuiet(t *testing.T) {
	const head = "| model | size | params | backend | ngl | test | t/s |\n| --- | ---: | ---: | --- | --: | --: | ---: |\n"
	for _, spread := range []float64{0.002, 0.01} {
		random := rand.New(rand.NewPCG(1, uint64(1000*spread)))
		about := func(v float64) float64 { return v * (1 + spread*random.NormFloat64()) }
		row := func(test string, rate float64) string {
			return fmt.Sprintf("| llama 8B Q4_0 | 4.5 GiB | 8.03 B | CUDA | 99 | %s | %.2f ± %.2f |\n", test, about(rate), rate*spread*(0.2+random.Float64()))
		}
		archive := files{"sheet.csv": "hardware,model,date,input_tokens,output_tokens,decode_tps,prefill_tps,ttft_s\n"}
		for night := range 365 {
			day := time.Date(2025, 1, 1+night, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			build := fmt.Sprintf("\nbuild: abcdef1 (%d)\n", 5000+night/30)
			for machine, rows := range map[string]string{"Loft": row("pp512", 444) + row("tg128", 22.3), "Porch": row("tg128", 22.3)} {
				name := machine + "/" + day + ".md"
				archive[name], archive[name+".meta.yaml"] = head+rows+build, "model: Heron-8B\nhardware: "+machine+"\ndate: "+day
			}
			archive["sheet.csv"] += fmt.Sprintf("Cellar,Heron-8B,%s,512,128,%.2f,%.1f,%.2f\n", day, about(22.3), about(444), about(1.16))
		}
		a := archive.load(t)
		same(t, "runs", len(a.Runs), 4*365)
		for _, rule := range []schema.Rule{schema.RuleDuplicate, schema.RuleRegression, schema.RuleOutlier, schema.RuleCachedPrefill} {
			if found := a.findings(rule); len(found) > 0 {
				t.Errorf("with a spread of %v, %d findings such as %+v", spread, len(found), found[0])
			}
		}
	}
}
