package ingest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

func TestSidecarOverridesAndFolderFillsGaps(t *testing.T) {
	a := files{
		"results/meta.yaml":     "hardware: Outer\nmodel: Stork-3B-Q8_0\ndate: 2026-01-01\nclock: server\nsettings: {kv_type: q4_0}",
		"results/x/meta.yaml":   "hardware: Inner",
		"results/x/sweep.json":  content(t, sweep),
		"results/x/ledger.json": content(t, ledger),
		"results/x/ledger.json.meta.yaml": "engine_version: 0.10\nsettings: {flash_attn: true}\n" +
			"runs:\n  r2: {hardware: Laptop, engine_version: 7, workload: {concurrency: 4}}",
	}.load(t)
	filled, kept, row := a.run("b/eager"), a.run("r1"), a.run("r2")
	same(t, "nearest folder", filled.Hardware, schema.Fact{Value: "Inner", Spelling: "Inner", From: schema.FromFolder})
	same(t, "filled", []string{filled.Model.Value, filled.Quant.Value, filled.Date.Value, filled.Setting("kv_type")}, []string{"Stork-3B", "Q8_0", "2026-01-01", "q4_0"})
	same(t, "only an unknown clock is filled", []schema.Clock{filled.Metrics[0].Clock, filled.Metrics[2].Clock}, []schema.Clock{"server", "client"})
	same(t, "kept", []string{kept.Hardware.Value, kept.Quant.Value, kept.Date.Value, kept.Setting("kv_type")}, []string{"Desk", "Q4_K_M", "2026-03-01T10:15:00Z", "f16"})
	same(t, "overridden", []string{kept.EngineVersion.Value, kept.Setting("flash_attn")}, []string{"0.10", "on"})
	same(t, "a row", row.Hardware, schema.Fact{Value: "Laptop", Spelling: "Desk", From: schema.FromSidecar})
	same(t, "a row over its file", []any{row.EngineVersion.Value, *row.Workload.Concurrency, row.ID}, []any{"7", 4, "x/ledger.json/r2"})
}

func TestAliasesAndMachines(t *testing.T) {
	vague := edited(t, ledger, edits{"/runs/0/model_family": "8B"})
	a := files{
		"benchbook.yaml":   "machines:\n  Study PC: {cpu: Mine, aliases: [Desk]}\naliases:\n  engine: {LM Studio: LMS}",
		"a.json":           vague,
		"a.json.meta.yaml": "aliases: {model: {8B: Heron-8B}}",
		"b.json":           vague,
	}.load(t)
	same(t, "file-scoped alias", []string{a.run("a.json/r1").Model.String(), a.run("b.json/r1").Model.String()}, []string{"Heron-8B", "8B (b.json)"})
	same(t, "generic", a.only(schema.RuleMissingIdentity).Fields, []string{"model"})
	same(t, "config aliases", []string{a.Runs[1].Hardware.Value, a.Runs[1].Engine.Value}, []string{"Study PC", "LMS"})
	spec := a.Machines[0].Spec
	same(t, "merged specification", []any{len(a.Machines), len(spec), spec[0].Value, spec[1].Value}, []any{1, 2, "Mine", "1 × RTX 3060"})
}

func TestMistakesInConfigAndSidecars(t *testing.T) {
	for _, c := range []struct {
		file, text string
		rule       schema.Rule
		line       int
		says       string
	}{
		{"benchbook.yaml", "title: x\ntitel: y", schema.RuleSchema, 2, `"titel" is unknown`},
		{"benchbook.yaml", "rules:\n  dublicate: note", schema.RuleSchema, 2, `"dublicate" is unknown`},
		{"benchbook.yaml", "ignore: ['{a,b}{a,b}{a,b}{a,b}{a,b}']", schema.RuleSchema, 1, "limit of 4 groups in braces"},
		{"benchbook.yaml", "accept:\n  - rule: outlier", schema.RuleSchema, 2, `lacks the required "reason"`},
		{"benchbook.yaml", "base_url: 'javascript:alert(1)'", schema.RuleSchema, 1, "/base_url"},
		{"benchbook.yaml", "ignore: ['[a']", schema.RuleSchema, 1, "a valid pattern"},
		{"benchbook.yaml", "title: a\ntitle: b", schema.RuleUnreadable, 2, `duplicate key "title"`},
		{"a.json.meta.yaml", "model: x\n\thardware: y", schema.RuleUnreadable, 2, "not valid YAML"},
		{"a.json.meta.yaml", "workload:\n  concurrency: 1.5", schema.RuleSchema, 2, "is 1.5; expected a whole number"},
		{"a.json.meta.yaml", "date: 01/02/2026", schema.RuleSchema, 1, "expected a date"},
		{"a.json.meta.yaml", "runs:\n  nope: {}", schema.RuleUnmatched, 2, `no run "nope"`},
		{"a.json.meta.yaml", "baseline: nope", schema.RuleUnmatched, 1, `no arm "nope"`},
		{"meta.yaml", "supersedes: x", schema.RuleSchema, 1, "that file's sidecar"},
		{"b.json.meta.yaml", "model: x", schema.RuleUnmatched, 0, "no b.json"},
		{"notes/models/nope.md", "Text", schema.RuleUnmatched, 0, `model "nope"`},
	} {
		f := files{"a.json": content(t, matrix), c.file: c.text}.load(t).only(c.rule)
		same(t, c.text, []any{f.File, f.Line}, []any{c.file, c.line})
		mentions(t, f.Message, c.says)
	}
}

func TestLevelsAndAcceptances(t *testing.T) {
	a := files{
		"results/old/a.json": content(t, sweep),
		"results/b.json":     edited(t, ledger, edits{"/runs/0/decode": 99}),
		"benchbook.yaml": `rules: {incomplete: error, missing-identity: "off"}
accept:
  - {rule: missing-telemetry, path: old/**, run: eager, field: date, reason: Lost.}
  - {rule: inconsistent, run: r1, reason: Known.}
  - {rule: outlier, reason: Gone.}`,
	}.load(t)
	same(t, "levels", []any{a.only(schema.RuleIncomplete).Level, len(a.findings(schema.RuleMissingIdentity))}, []any{schema.Error, 0})
	same(t, "accepting lifts no taint", []any{a.only(schema.RuleInconsistent).Accepted, a.run("r1").Metric(schema.DecodeTPS).Taint}, []any{"Known.", schema.RuleInconsistent})
	same(t, "a stale acceptance", a.only(schema.RuleUnmatched).Line, 5)
	var split []string
	for _, f := range a.findings(schema.RuleMissingTelemetry) {
		if strings.HasSuffix(f.Run, "eager") {
			split = append(split, f.Accepted+f.Message)
		}
	}
	same(t, "one accepted field", split, []string{"not recorded: kv_type, gpu_count", "Lost.not recorded: date"})
}

func TestWhatIsRead(t *testing.T) {
	a := files{
		"benchbook.yaml": "ignore: [drafts, '*.bak']", "stray.json": "{}", "CREDITS.md": "x",
		"results/a.txt": content(t, record), "results/.hidden.json": "{", "results/drafts/b.json": "{", "results/x/c.bak": "{",
	}.load(t)
	same(t, "runs", []any{len(a.Runs), a.Runs[0].ID, a.Blocked()}, []any{1, "a.txt/a1b2c3", false})
	same(t, "a file outside results/", a.only(schema.RuleUnmatched).File, "stray.json")
}

func TestStudyAcrossFiles(t *testing.T) {
	a := files{
		"meta.yaml": "study: Fans\nbaseline: quiet", "a.json": content(t, record), "b.json": content(t, ledger),
		"a.json.meta.yaml": "arm: quiet",
	}.load(t)
	s := a.Studies[0]
	same(t, "study", []any{len(a.Studies), s.ID, s.Baseline, len(s.Runs), s.Arms[0].Name, s.Arms[1].Name}, []any{1, "Fans", "quiet", 4, "quiet", "b.json"})
	same(t, "the baseline that the claims bear out", files{"m.json": content(t, matrix)}.load(t).Studies[0].Baseline, "plain")
}

func TestNotesFindTheirPages(t *testing.T) {
	a := files{
		"results/a.json": content(t, ledger), "results/m.json": content(t, matrix),
		"notes/home.md": "Hello", "notes/models/heron-8b.md": "Bird", "notes/studies/m.md": "Test",
		"notes/desk.md": "---\nhardware: Desk\n---\nWood", "notes/runs/a.json/r2.md": "Second",
	}.load(t)
	var got []string
	for _, n := range a.Notes {
		got = append(got, n.Page+"|"+n.Subject+"|"+n.Markdown)
	}
	same(t, "notes", got, []string{"hardware|Desk|Wood", "home||Hello", "model|Heron-8B|Bird", "run|a.json/r2|Second", "study|m.json|Test"})
}

func TestMeasuredLengthsShareACohort(t *testing.T) {
	a := files{
		"a.json": content(t, record), "b.json": edited(t, record, edits{"/id": "near", "/workload/input_tokens/median": 2003}),
		"c.json": edited(t, record, edits{"/id": "nominal", "/workload/input_tokens": 2001}),
		"d.json": edited(t, record, edits{"/id": "again", "/workload/input_tokens": 2001}), "d.json.meta.yaml": "remeasures: a.json/a1b2c3",
	}.load(t)
	var lengths []int
	for _, r := range a.Runs {
		lengths = append(lengths, compare.WorkloadOf(r).Input)
	}
	same(t, "lengths", append(lengths, *a.Runs[0].Workload.InputTokens), []int{2048, 2048, 2001, 2048, 2001})
}

func TestAnAcceptanceIsFoundByEachFormOfItsPlace(t *testing.T) {
	for place, want := range map[string]int{
		"run: '2'": 2, "run: a.csv/2": 1, "run: old/a.csv/2": 1, "run: csv/2": 0, "path: a.csv": 2, "path: old": 2, "path: results/old/": 2,
		"path: /old/a.csv": 2, "path: '*.csv'": 4, "path: results": 4, "path: '{a,b}.csv'": 4, "path: new/a.csv": 0,
	} {
		a := files{
			"results/old/a.csv": "decode_tps\n1.5\n2.5\n", "results/b.csv": "decode_tps\n3.5\n4.5\n",
			"benchbook.yaml": "accept: [{rule: missing-identity, reason: Lost., " + place + "}]",
		}.load(t)
		accepted := slices.DeleteFunc(a.findings(schema.RuleMissingIdentity), func(f schema.Finding) bool { return f.Accepted == "" })
		same(t, place, len(accepted), want)
	}
}

func TestAFigureOfAnEarlierConfigIsNoMetric(t *testing.T) {
	for _, use := range []string{"views: [{name: v, rows: model, metrics: bygone}]", "targets: [bygone >= 5]", "gate: {allow: [bygone=5%]}"} {
		if a := (files{"benchbook.yaml": "metrics: {bygone: {better: higher}}\n" + use}).load(t); len(a.Findings) > 0 {
			t.Errorf("%s: %v", use, a.Findings)
		}
		mentions(t, files{"benchbook.yaml": use}.load(t).only(schema.RuleSchema).Message, `"bygone" is no metric`)
	}
}
