package ingest_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/schema"
)

func loadDir(t *testing.T, dir string) loaded {
	t.Helper()
	fsys, err := disk.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer fsys.Close()
	return loadFs(t, fsys)
}

func TestStarterRunsAndNames(t *testing.T) {
	a := loadDir(t, "../archive")
	perFormat, machines, models, spellings := map[string]int{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	counted, withoutTTFT := 0, 0
	for _, r := range a.Runs {
		perFormat[r.Source.Format]++
		machines[r.Hardware.Value] = true
		if r.Source.Format != "snapshot" {
			continue
		}
		models[r.Model.Value], spellings[r.Model.Spelling] = true, true
		if r.Counts() {
			counted++
		}
		if r.Metric(schema.TTFT) == nil {
			withoutTTFT++
		}
	}
	same(t, "runs", perFormat, map[string]int{"snapshot": 129, "olir": 1, "ab-matrix": 18, "mtp-sweep": 4})
	same(t, "machines with unknown, models, spellings, counted, without TTFT",
		[]int{len(machines), len(models), len(spellings), counted, withoutTTFT}, []int{8, 11, 24, 45, 126})

	setup := func(tail string) string {
		r := a.run(tail)
		return strings.Join([]string{r.Hardware.Value, r.Accelerator.Value, r.Model.Value, r.Quant.Value, r.Engine.Value, r.EngineVersion.Value, r.Backend.Value}, "|")
	}
	same(t, "run-45", setup("run-45"), "Xeon · dual RTX 4060 Ti|1 × RTX 4060 Ti 16 GB|Qwen3.8-27B|Q2_K_XL|llama.cpp|b10820|CUDA")
	same(t, "as above", setup("run-14"), "Core i5 · Arc A770|1 × Arc A770 16 GB|Qwen3.5-9B|Q4_K_M|||")
	same(t, "the sweep", setup("mtp1-b2048"), "||||vLLM||")
	same(t, "the CPU run", a.run("run-103").Accelerator.Value, schema.NoAccelerator)
	same(t, "run-70's settings", a.run("run-70").Settings, []schema.Setting{{Name: "gpu_count", Value: "1"}, {Name: "repeat_penalty", Value: "1.1"}})
	same(t, "run-70's build", a.run("run-70").EngineVersion.From, schema.FromSidecar)
}

func TestStarterFigures(t *testing.T) {
	a := loadDir(t, "../archive")
	for _, want := range []struct {
		run, name, stat, part string
		value                 float64
	}{
		{"run-45", schema.DecodeTPS, "median", "", 42.006831724971754},
		{"run-45", schema.DecodeTPS, "median", "consolidate", 42.66018957495332},
		{"run-93", schema.PrefillTPS, "mean", "", 62.25},
		{"7242b78", schema.TTFT, "median", "", 60.9859663489915},
		{"7242b78", schema.TotalOutputTPS, "single", "", 49.40151786197942},
		{"7242b78", schema.TotalDecodeTPS, "single", "", 168.68998703405228},
		{"stock/p512-o256-c1", schema.E2E, "median", "", 6.110242094029672},
		{"batch-1024/mtp2-b1024", schema.DecodeTPS, "unknown", "code", 123.50695983978235},
		{"mtp1-b2048", schema.KVCapacity, "single", "", 159669},
	} {
		if !slices.ContainsFunc(a.run(want.run).Metrics, func(m schema.Metric) bool {
			return m.Name == want.name && m.Stat == want.stat && m.Case == want.part && m.Value == want.value
		}) {
			t.Errorf("missing: %+v", want)
		}
	}
}

func TestStarterFiguresEqualTheirSources(t *testing.T) {
	a := loadDir(t, "../archive")
	checked := 0
	for _, file := range a.Files {
		text := content(t, "../archive/"+file.Path)
		doc, lines := decoded(t, text), strings.Split(text, "\n")
		for _, r := range file.Runs {
			for _, m := range r.Metrics {
				source := follow(doc, m.Pointer)
				if source == nil || math.IsNaN(m.Value) {
					t.Fatalf("%s: %s leads nowhere", r.ID, m.Pointer)
				}
				if m.Formula != "" {
					continue
				}
				key := m.Pointer[strings.LastIndexByte(m.Pointer, '/')+1:]
				if checked++; source != m.Value || !strings.Contains(lines[m.Line-1], `"`+key+`"`) {
					t.Fatalf("%s: %s is %v on line %d, but the metric is %v", r.ID, m.Pointer, source, m.Line, m.Value)
				}
			}
		}
	}
	if checked < 2000 {
		t.Errorf("only %d figures were checked", checked)
	}
}

func TestStarterFindings(t *testing.T) {
	a := loadDir(t, "../archive")
	for rule, want := range map[schema.Rule]string{
		schema.RuleDuplicate:     "run-79 run-80",
		schema.RuleInconsistent:  "run-89 run-90 run-91 run-92",
		schema.RuleCachedPrefill: "run-14 run-39 run-44 run-47 run-49 run-50 run-51",
		schema.RuleIncomplete:    "run-63 run-64 run-65 run-66",
		schema.RuleOutlier:       "steps-123/mtp3-b2048",
		schema.RuleUnmatched:     "",
	} {
		same(t, string(rule), strings.Join(a.flagged(rule), " "), want)
	}
	same(t, "the worst level", a.Findings[0].Level, schema.Warning)
	mentions(t, a.only(schema.RuleOutlier).Message, "ttft_s of long-context-1 is 14.5 s")
	mentions(t, a.findings(schema.RuleIncomplete)[3].Message, "6 of 16 cases failed", "quality of 100%")

	cached := a.run("run-14")
	same(t, "taints", []schema.Rule{cached.Metric(schema.PrefillTPS).Taint, cached.Metric(schema.E2E).Taint, cached.Metric(schema.DecodeTPS).Taint},
		[]schema.Rule{schema.RuleCachedPrefill, schema.RuleCachedPrefill, ""})
	var partial string
	for _, f := range a.findings(schema.RuleMissingTelemetry) {
		r := a.run(f.Run)
		if r.Key == "run-66" {
			partial += f.Message
		}
		if r.Workload.Task != schema.TextGeneration && !slices.Equal(f.Fields, []string{"date"}) {
			t.Errorf("%s, a %s run, is blamed for %v", r.Key, r.Workload.Task, f.Fields)
		}
	}
	mentions(t, partial, "finish_reason for 10 of 16 cases", "ttft_s, date, context, kv_type")
}

func TestStarterStudies(t *testing.T) {
	a := loadDir(t, "../archive")
	ab := a.Studies[0]
	same(t, "baseline, arms, claims", []any{ab.Baseline, len(ab.Arms), len(ab.Claims)}, []any{"stock", 3, 7})
	headline := ab.Claims[0]
	same(t, "headline", []any{headline.Headline, headline.Speedup, headline.Against, a.run(headline.Run).Key},
		[]any{true, 2.176124299494937, "", "paiton/p512-o256-c1"})
	same(t, "quality of an arm", [2]int{ab.Arms[1].Metrics[0].Passed, ab.Arms[1].Metrics[0].N}, [2]int{18, 20})
	team := a.run("7242b78")
	same(t, "a failed gate leaves the run complete", []any{team.Status, team.Gates[1].Met, team.Requests[4].ChecksPassed}, []any{schema.Complete, false, 0})
}
