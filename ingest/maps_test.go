package ingest_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/schema"
)

func mapFixture(t *testing.T, path string) loaded {
	t.Helper()
	return files{"a": content(t, "testdata/"+path), "a.meta.yaml": content(t, "testdata/"+path+".meta.yaml")}.load(t)
}

// traced describes each run by some facts, and by a figure with its place.
func traced(a loaded, metric string) (all []string) {
	for _, r := range a.Runs {
		if m := r.Metric(metric); m != nil {
			all = append(all, fmt.Sprint(r.Hardware, "|", r.Engine, "|", r.Model, "|", r.Quant, "|", m.Value, " at ", m.Line, m.Pointer))
		}
	}
	return all
}

// rounded returns a run's figures by name and statistic.
func rounded(r *schema.Run, names ...string) map[string]float64 {
	all := map[string]float64{}
	for _, m := range r.Metrics {
		if key := m.Name + "." + m.Stat; strings.Contains(" "+strings.Join(names, " ")+" ", " "+key+" ") {
			all[key] = math.Round(m.Value*1000) / 1000
		}
	}
	return all
}

func hasFigures(t *testing.T, r *schema.Run, want map[string]float64) {
	t.Helper()
	var names []string
	for name := range want {
		names = append(names, name)
	}
	same(t, r.ID, rounded(r, names...), want)
}

func TestObjectsWithOurNamesNeedNoMap(t *testing.T) {
	lines := content(t, "testdata/formats/table/own-names.jsonl")
	array := "[" + strings.Replace(lines, "}\n", "},\n", 1) + "]"
	for _, text := range []string{lines, array} {
		same(t, "runs", traced(files{"a.json": text}.load(t), schema.DecodeTPS),
			[]string{"Desk||Heron-8B||41.2375 at 1/0/decode_tps", "Desk||Stork-8B||37.9125 at 2/1/decode_tps"})
	}
	a := files{"a.json": `{"model": "Heron-8B", "prefill_tps": 1.234, "ttft_s": "1,5"}`, "b.json": `{"model": "Heron-8B", "wall_s": 12}`,
		"README.md": "A result looks like this:\n" + lines, "server.log": "ready\n" + lines}.load(t)
	unread := files{"a.json": `{"model": "Heron-8B", "decode_tps": 41, "draft_tps": 80}`}.load(t)
	mentions(t, unread.only(schema.RuleUnknownFormat).Message, `"draft_tps" is ambiguous`)
	same(t, "one object, and no result", len(a.Runs), 1)
	hasFigures(t, a.Runs[0], map[string]float64{"prefill_tps.unknown": 1.234, "ttft_s.unknown": 1.5})
}

func TestAnObjectKeyedBySetup(t *testing.T) {
	a := mapFixture(t, "formats/table/nested.json")
	same(t, "runs", traced(a, schema.DecodeTPS), []string{
		"Desk|MLX|Heron-8B|4BIT|26.4769 at 7/frameworks/mlx_4bit/speed/tokens~1sec",
		"Desk|llama.cpp|Heron-8B|Q4_K_M|23.9797 at 11/frameworks/llama.cpp_Q4_K_M/speed/tokens~1sec",
	})
	hasFigures(t, a.Runs[0], map[string]float64{"ttft_s.median": 0.209, "ttft_s.mean": 0.212, "ttft_s.p99": 0.302})
	hasFigures(t, a.Runs[1], map[string]float64{"ttft_s.median": 0.191, "ttft_s.mean": 0.193})
}

func TestAHeaderWithResults(t *testing.T) {
	a := mapFixture(t, "maps/header.json")
	same(t, "decode", traced(a, schema.DecodeTPS),
		[]string{"Desk|vLLM|Heron-8B||84.4712 at 9/suites/0/results/1/value", "Desk|SGLang|Heron-8B||81.2375 at 15/suites/1/results/0/value"})
	same(t, "prefill", traced(a, schema.PrefillTPS), []string{"Desk|vLLM|Heron-8B||3387.25 at 8/suites/0/results/0/value"})
	same(t, "date", a.Runs[0].Day(), "2026-03-14")
}

func TestMarkdownWithHeadingsLabelsAndPatterns(t *testing.T) {
	a := mapFixture(t, "maps/report.md")
	same(t, "runs", traced(a, schema.PrefillTPS), []string{
		"Desk|vLLM|Heron-8B|FP8|3387.25 at 14/0/prefill_tps", "Desk|vLLM|Heron-8B|AWQ|2912.75 at 15/1/prefill_tps",
		"Desk|SGLang|Heron-8B|FP8|3410.75 at 21/2/prefill_tps",
	})
	same(t, "a label ends with its section", []string{a.Runs[0].Setting("driver"), a.Runs[2].Setting("driver")}, []string{"580.65", ""})

	const table = "\n| model | decode_tps |\n|---|---|\n| Heron-8B | 41 |\n"
	archive := files{"a.md": "## A\n**Hardware**: Desk | 64 GB\n" + table + "## B\n" + table + "## C\n**Hardware:** Attic\n" + table}
	machines := func() (names []string) {
		for _, r := range archive.load(t).Runs {
			names = append(names, r.Hardware.Value)
		}
		return names
	}
	same(t, "labels", machines(), []string{"Desk", "", "Attic"})
	archive["meta.yaml"] = "hardware: Mine"
	same(t, "the owner's word", machines(), []string{"Mine", "Mine", "Mine"})

	listed := files{"a.md": "- **Engine**: vLLM, as the baseline, plus\n  two others\n" + table}.load(t)
	same(t, "a list", listed.Runs[0].Engine.Value, "")
}

func TestACellThatItsPatternDoesNotFit(t *testing.T) {
	a := files{"a.csv": "config,TPS\nvllm_fp8,40 / 900\nplain,41 / 910\nother,42\nvllm_awq,OOM\n", "a.csv.meta.yaml": `columns:
  config: {pattern: "{engine}_{quant}"}
  TPS: {pattern: "{decode_tps.mean} / {prefill_tps}"}`}.load(t)
	same(t, "runs", []any{len(a.errors()), len(a.Runs), lead(a.Runs[1], schema.DecodeTPS), a.Runs[2].Status}, []any{0, 3, "mean unknown 41", schema.Failed})
	mentions(t, fmt.Sprint(a.Findings), `"plain" in the column "config" does not fit its pattern`, `"42" in the column "TPS"`)
}

func TestARequestThatItsPatternDoesNotFitIsReported(t *testing.T) {
	a := files{"a.csv": "e2e_s,times\n4,0.5 / 30\n5,slow\n", "meta.yaml": `{each_row: request, columns: {times: {pattern: "{ttft_s} / {decode_tps}"}}}`}.load(t)
	same(t, "samples", []int{a.Runs[0].Metric(schema.E2E).N, a.Runs[0].Metric(schema.TTFT).N}, []int{2, 1})
	mentions(t, a.only(schema.RuleIncomplete).Message, `"slow" in the column "times" does not fit its pattern`)
}

func TestUnknownKeysKeepRowsApart(t *testing.T) {
	for name, text := range map[string]string{
		"a.csv":   "model,placement,run,decode_tps\nHeron-8B,near,1,41\nHeron-8B,far,2,37\n",
		"a.jsonl": `{"model": "Heron-8B", "placement": "near", "decode_tps": 41}` + "\n" + `{"model": "Heron-8B", "placement": "far", "decode_tps": 37}`,
		"a.json":  `[{"placement": "near", "r": [{"decode_tps": 41}]}, {"placement": "far", "r": [{"decode_tps": 37}]}]`,
	} {
		a := files{name: text, "a.json.meta.yaml": "rows: /r"}.load(t)
		same(t, name, []any{len(a.Runs[0].Settings), a.Runs[0].Setting("placement"), a.Runs[1].Setting("placement")}, []any{1, "near", "far"})
	}
}

// requestLines has five requests of 101 tokens, of which the last fails. The others decode at 100, 50, 25 and 20 tok/s.
const requestLines = `{"ok": true, "sent": 1773482400, "ttft": 100, "took": 1.1, "output_tokens": 101, "reply": "private"}
{"ok": true, "sent": 1773482401, "ttft": 200, "took": 2.2, "output_tokens": 101}
{"ok": true, "sent": 1773482402, "ttft": 300, "took": 4.3, "output_tokens": 101}
{"ok": true, "sent": 1773482404.6, "ttft": 400, "took": 5.4, "output_tokens": 101}
{"ok": false, "sent": 1773482405, "ttft": 0, "took": 0.1, "output_tokens": 0}
`

func TestARowForEachRequest(t *testing.T) {
	const config = `paths:
  - match: "{engine}_c{concurrency}.*"
    each_row: request
    columns: {ok: status, sent: start_s, ttft: {field: ttft_s, unit: ms}, took: e2e_s}`
	csv := "ok,sent,ttft,took,output_tokens\n1,2026-03-14 10:00:00,100,1.1,101\n1,2026-03-14 10:00:01,200,2.2,101\n" +
		"1,2026-03-14 10:00:02,300,4.3,101\n1,2026-03-14 10:00:04.6,400,5.4,101\n0,2026-03-14 10:00:05,,,\n"
	for name, text := range map[string]string{
		"vllm_c4.jsonl": requestLines, "vllm_c4.csv": csv, "vllm_c4.txt": strings.ReplaceAll(csv, "2026-03-14", "14.03.2026"),
	} {
		a := files{name: text, "benchbook.yaml": config}.load(t)
		r := a.Runs[0]
		same(t, name, []any{len(a.Runs), r.Engine.Value, workload(r), r.Status, len(r.Requests), r.Metric(schema.TTFT).N, r.Metric(schema.TTFT).Pointer[:7]},
			[]any{1, "vLLM", "-/100/-/4", schema.Partial, 5, 4, "/0/ttft"})
		hasFigures(t, r, map[string]float64{
			"decode_tps.median": 37.5, "ttft_s.median": 0.25, "ttft_s.p95": 0.385, "e2e_s.mean": 3.25,
			"success_pct.single": 80, "wall_s.single": 10, "total_output_tps.single": 40.4,
		})
		same(t, name+": contradictions", len(a.findings(schema.RuleInconsistent)), 0)
		holdsInvariants(t, a)
	}
	untimed := files{"vllm_c4.jsonl": requestLines, "benchbook.yaml": strings.Replace(config, "sent: start_s, ", "", 1)}.load(t)
	same(t, "no total without times", untimed.Runs[0].Metric(schema.TotalOutputTPS), nil)
}

// Four requests of 100 tokens and 5 s follow one another, so their total output is 20 tok/s.
func TestTheUnitOfARequestsClockIsProvedOrAsked(t *testing.T) {
	const day, asked = 86400, 0
	for name, c := range map[string]struct {
		first, tick float64
		sidecar     string
		want        float64
	}{
		"days, by the ends":    {46024.5, day, "columns: {sent: start_s, ended: end_s}", 20},
		"days, as stated":      {46024.5, day, "columns: {sent: {field: start_s, unit: days}}", 20},
		"days, unproved":       {46024.5, day, "columns: {sent: start_s}", asked},
		"seconds since a boot": {46024.5, 1, "columns: {sent: start_s}", 20},
		"the same, with ends":  {46024.5, 1, "columns: {sent: start_s, ended: end_s}", 20},
		"seconds from 0":       {0, 1, "columns: {sent: start_s}", 20},
	} {
		text := "sent,ended,e2e_s,output_tokens\n"
		for i := range 4 {
			text += fmt.Sprintf("%.10f,%.10f,5,100\n", c.first+float64(5*i)/c.tick, c.first+float64(5*i+5)/c.tick)
		}
		a := files{"a.csv": text, "a.csv.meta.yaml": "{each_row: request, " + c.sidecar + "}"}.load(t)
		same(t, name, rounded(a.Runs[0], "total_output_tps.single")["total_output_tps.single"], c.want)
		if c.want == asked {
			mentions(t, a.only(schema.RuleIncomplete).Message, `"46024.5000000000" in the column "sent"`, "unit: days")
		}
	}
}

func TestRequestsAcrossMidnightAndNoon(t *testing.T) {
	for rows, want := range map[string]float64{
		"1,23:59:55,00:00:00\n1,00:00:00,00:00:05\n": 10, "1,11:59:55,12:01:00\n1,12:01:00,12:01:35\n": 100,
	} {
		a := files{"a.csv": "ttft_s,sent,ended\n" + rows, "meta.yaml": "{each_row: request, columns: {sent: start_s, ended: end_s}}"}
		same(t, rows, a.load(t).Runs[0].Metric(schema.WallTime).Value, want)
	}
}

func TestATestWithASummaryAndItsRequests(t *testing.T) {
	requests := strings.ReplaceAll(strings.TrimSpace(requestLines), "}\n", "},\n")
	a := files{"a.json": `{"params": {"name": "Heron-8B", "users": 4, "max_tokens": 128}, "summary": {"seconds": 20, "ttft_p95": 0.39},
"requests": [` + requests + "]}", "a.json.meta.yaml": `rows: /requests/*
each_row: request
columns:
  /params/name: model
  /params/users: concurrency
  /summary/seconds: wall_s
  /summary/ttft_p95: ttft_s.p95
  ok: status
  ttft: {field: ttft_s, unit: ms}
  took: e2e_s`}.load(t)
	r := a.Runs[0]
	same(t, "run", []any{len(a.Runs), r.Model.Value, workload(r), r.Metric(schema.WallTime).Pointer, r.Metric(schema.TTFT).Stat},
		[]any{1, "Heron-8B", "-/100/-/4", "/summary/seconds", schema.StatMedian})
	hasFigures(t, r, map[string]float64{"ttft_s.median": 0.25, "ttft_s.p95": 0.39, "total_output_tps.single": 20.2})
}

func TestRequestsOfSeveralRunsInOneFile(t *testing.T) {
	text := "engine,input_tokens,cache,finish,phase,e2e_s\nvllm,128,cold,stop,warmup,9\n"
	for i := range 24 {
		engine, length, cache := []string{"vllm", "sglang"}[i%2], []int{128, 2048}[i/12], []string{"cold", "warm"}[i/6%2]
		text += fmt.Sprintf("%s,%d,%s,%s,ok,%d\n", engine, length, cache, []string{"stop", "length"}[i/2%2], i+1)
	}
	a := files{"a.csv": text, "a.csv.meta.yaml": "each_row: request\ncolumns: {phase: status, input_tokens: {field: input_tokens, group: true}}"}.load(t)
	var got []string
	for _, r := range a.Runs {
		got = append(got, fmt.Sprint(r.Engine, *r.Workload.InputTokens, r.Setting("cache"), r.Metric(schema.E2E).Value))
	}
	same(t, "runs", strings.Join(got, ", "),
		"vLLM 128cold3, vLLM 128warm9, SGLang 128cold4, SGLang 128warm10, vLLM 2048cold15, vLLM 2048warm21, SGLang 2048cold16, SGLang 2048warm22")
}

func TestAMapThatDoesNotFitNamesTheNearestKeys(t *testing.T) {
	const text = `{"rig": {"chip": "Desk"}, "results": [{"model": "Heron-8B", "summary": {"tps": 41}, "tokens_per_sec": 40}]}`
	for sidecar, says := range map[string]string{
		"rows: /result/*": `nothing at "/result"; the nearest keys are "results"`,
		"{rows: /results/*, columns: {tps: decode_tps}}":                        `"tps", but no row has it; the nearest keys are "summary/tps"`,
		"columns: {tps: decode_tps}":                                            `nothing is at "tps"`,
		"{rows: /results, columns: {summary/tps: decode_tps, /chip: hardware}}": `"/chip", but no row has it; the nearest keys are "/rig/chip"`,
		"rows: /results/{machine}":                                              "expected one of hardware",
		"columns: {tps: {pattern: '{model} {model}'}}":                          "only once",
		"columns: {tps: decode_tps.best}":                                       "a statistic such as",
		"columns: {tps: {pattern: '" + strings.Repeat("{model}", 17) + "'}}":    "16 names",
	} {
		var messages []string
		for _, f := range (files{"a.json": text, "a.json.meta.yaml": sidecar}).load(t).Findings {
			messages = append(messages, f.Message)
		}
		mentions(t, strings.Join(messages, "\n"), says)
	}
	a := files{"a.csv": "Model,Tokens/sec\nHeron-8B,41\n", "a.csv.meta.yaml": "columns: {Tokens/s: decode_tps}"}.load(t)
	mentions(t, a.only(schema.RuleUnknownFormat).Message, `the nearest keys are "Tokens/sec"`)
}

func TestAnEntryNeedsToFitOnlyOneFileOfItsRule(t *testing.T) {
	a := files{"a.csv": "tps,card\n41,RTX 3090\n", "b.csv": "tps,x\n42,1\n", "c.csv": "tps,x\n43,1\n",
		"benchbook.yaml": `paths: [{match: "*.csv", columns: {tps: decode_tps, card: accelerator, typo: model}}]`}.load(t)
	mentions(t, a.only(schema.RuleUnmatched).Message, `"typo"`)
}

func TestMapsRefuseTooManyRows(t *testing.T) {
	a := files{"a.json": "[" + strings.Repeat(`{"tps":4},`, 100_000) + "{}]", "a.json.meta.yaml": "columns: {tps: decode_tps}"}.load(t)
	mentions(t, a.only(schema.RuleUnreadable).Message, "limit of 100,000 runs")
}

func TestLLMFit(t *testing.T) {
	f := fixtures(t, "llmfit")[0]
	a := f.as(t, f.text)
	same(t, "Ollama's own timing", traced(a, schema.DecodeTPS), []string{"RTX 3060|Ollama|heron:8b||51.27 at 18/results/0/avgTps"})
	same(t, "whole replies", traced(a, schema.RequestOutputTPS), []string{
		"RTX 3060|llama.cpp|Heron-8B|Q4_K_M|48.49 at 29/results/1/avgTps", "RTX 3060|storkserve|Stork-8B||41.01 at 40/results/2/avgTps",
	})
	same(t, "cards", a.Runs[0].Accelerator.Value, "2 × RTX 3060")
	same(t, "no first token", []bool{a.Runs[0].Has(schema.TTFT), a.Runs[0].Has(schema.PrefillTime)}, []bool{false, true})
	mentions(t, f.as(t, strings.Replace(f.text, `"schemaVersion": 1`, `"schemaVersion": 2`, 1)).only(schema.RuleSchema).Message, "schemaVersion")
}

// FuzzMap feeds maps and files, also as requests, which no fixture of the format is.
func FuzzMap(f *testing.F) {
	for _, seed := range append(fixtures(f, "table"), fixtures(f, "../maps")...) {
		f.Add(seed.text, seed.sidecar, false)
	}
	f.Add(requestLines, "columns: {ok: status, sent: start_s, ttft: ttft_s, took: e2e_s}", true)
	f.Add(`{"s": 9, "r": {"a": [`+strings.ReplaceAll(strings.TrimSpace(requestLines), "}\n", "},\n")+"]}}",
		"rows: /r/{engine}/*\ncolumns: {/s: wall_s, ttft: ttft_s, took: end_s, .: label}", true)
	f.Fuzz(func(t *testing.T, text, sidecar string, requests bool) {
		if requests {
			sidecar += "\neach_row: request"
		}
		holdsInvariants(t, fixture{sidecar: sidecar}.as(t, text))
	})
}

func BenchmarkRequests(b *testing.B) {
	for _, n := range []int{10_000, 100_000, 400_000} {
		for form, layout := range map[string][2]string{
			"jsonl": {"", `{"success": true, "wall_time": %.12f, "ttft": %.12f, "output_tokens": 128}` + "\n"},
			"csv":   {"success,wall_time,ttft,output_tokens\n", "true,%.12f,%.12f,128\n"},
		} {
			text := []byte(layout[0])
			for i := range n {
				text = fmt.Appendf(text, layout[1], 10+math.Sin(float64(i)), 2+math.Cos(float64(i)))
			}
			fsys := afero.NewMemMapFs()
			_ = afero.WriteFile(fsys, "a."+form, text, 0o666)
			_ = afero.WriteFile(fsys, "meta.yaml", []byte("{each_row: request, columns: {success: status, wall_time: e2e_s, ttft: ttft_s}}"), 0o666)
			b.Run(fmt.Sprint(form, n), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					if a, err := ingest.Load(b.Context(), fsys, ingest.Options{}); err != nil || a.Runs[0].Metric(schema.TTFT).N != n {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// Each example of the manual is a file, whose name stands above it, and a config.
func TestTheManualsMapsWork(t *testing.T) {
	example := regexp.MustCompile("(?s)`(results/[^`]+)`[^`]*```\\w+\n(.*?)```\\s*```yaml\n(.*?)```")
	var got []string
	for _, m := range example.FindAllStringSubmatch(content(t, "../docs/maps.md"), -1) {
		a := files{m[1]: m[2], "benchbook.yaml": m[3]}.load(t)
		same(t, m[1], len(a.errors())+len(a.findings(schema.RuleUnmatched))+len(a.findings(schema.RuleInconsistent)), 0)
		got = append(got, fmt.Sprintf("%d %.1f", len(a.Runs), a.Runs[len(a.Runs)-1].Metric(schema.DecodeTPS).Value))
	}
	same(t, "runs, and the last one's decode", got, []string{"2 91.2", "1 13.1", "1 63.3", "2 24.0", "1 84.4"})
}
