package ingest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

const plainSheet = "testdata/formats/table/plain.csv"

func TestSheetsAsPeopleKeepThem(t *testing.T) {
	text := content(t, plainSheet)
	header, body, _ := strings.Cut(text, "\n")
	european := strings.NewReplacer(",", ";", ".", ",").Replace(text)
	want := figures(files{"a": text}.load(t).Runs)
	mentions(t, want[0], "Desk", "Heron-8B Q4_K_M 2026-03-14", "2048/128", "ttft_s unknown  unknown 0.6125")
	for way, saved := range map[string]string{
		"decimal commas":       european,
		"thousands points":     strings.NewReplacer("2048", "2.048", "3387", "3.387", "3102", "3 102").Replace(european),
		"thousands commas":     strings.NewReplacer("2048", `"2,048"`, "3387.25", `"3,387.25"`).Replace(text),
		"tabs":                 strings.ReplaceAll(text, ",", "\t"),
		"spaces":               strings.ReplaceAll(text, ",", ", "),
		"titles":               "sep=,\nMy results,,,\n,,,\n" + text + ",,,\nTotal,,,,4608,384,6585.5,145.9,6652.25,\n",
		"worded header":        strings.NewReplacer("TTFT MS", "TTFT (ms)").Replace(strings.ToUpper(strings.ReplaceAll(header, "_", " "))) + "\n" + body,
		"units row":            strings.Replace(header, "ttft_ms", "ttft_s", 1) + "\n,,,,-,-,t/s,t/s,ms,\n" + body,
		"units in cells":       strings.NewReplacer("612.5", "0.6125 s", "84.47", "84.47 tok/s").Replace(text),
		"day first":            strings.NewReplacer("2026-03-14", "14/03/2026", "2026-03-02", "02/03/2026", "2026-04-05", "5.4.2026").Replace(text),
		"month first":          strings.NewReplacer("2026-03-14", "3/14/2026", "2026-03-02", "3/2/2026", "2026-04-05", "46117").Replace(text),
		"full-width digits":    strings.Replace(text, "84.47", "８４．４７", 1),
		"a change in brackets": strings.Replace(text, "84.47", "84.47 (-3.5%)", 1),
		"stray quote":          strings.Replace(text, "private name", `"private name`, 1),
		"Markdown":             strings.Repeat("Prose.\n", 200) + strings.ReplaceAll(header+"\n--,--\n"+body, ",", " | ") + "\nMore prose.\n",
	} {
		a := files{"a": saved}.load(t)
		same(t, way, figures(a.Runs), want)
		same(t, way+": findings", a.Findings, nil)
	}
}

func TestWhatASheetLeavesOpenIsNeverGuessed(t *testing.T) {
	for says, c := range map[string][2]string{
		"has 4 cells":               {"model,decode_tps,notes\nA,12,5,fine\n"},
		"both hold decode_tps":      {"t/s,t/s\n4,5\n", `columns: {t/s: decode_tps}`},
		`the unit "furlongs"`:       {"wait,x\n4,5\n", `columns: {wait: {field: ttft_s, unit: furlongs}}`},
		`"decode"; expected one of`: {"t/s,x\n4,5\n", `columns: {t/s: decode}`},
	} {
		a := files{"a.csv": c[0], "a.csv.meta.yaml": c[1]}.load(t)
		same(t, says, len(a.Runs), 0)
		mentions(t, a.only(schema.RuleSchema).Message, says)
	}
	a := files{"a.csv": "date,decode_tps\n03/04/2026,40\n"}.load(t)
	same(t, "date", a.Runs[0].Date.Value, "")
	mentions(t, a.only(schema.RuleMissingTelemetry).Message, "its day or its month first")
}

func TestACellThatIsNoNumberCostsThatCell(t *testing.T) {
	for cell, says := range map[string]string{
		"1,234": "decimal mark or a thousands mark", "about 40": "is no number", "4.7-4.9": "is no number",
		"40 ms": "does not convert to tok/s", "1.6x": "does not convert to tok/s", "8k": "1000s or in 1024s",
	} {
		a := files{"a.csv": "model;prefill_tps;ttft_s\nA;" + cell + ";2\nB;" + cell + ";3\n"}.load(t)
		same(t, cell, []any{len(a.errors()), len(a.Runs[0].Metrics), a.Runs[1].Metrics[0].Value}, []any{0, 1, 3.0})
		mentions(t, a.only(schema.RuleIncomplete).Message, cell, says, "2 cells, on lines 2, 3")
	}
	a := files{"a.csv": "input_tokens,output_tokens,concurrency,decode_tps\n512-1024,~42 tokens,2.5,41.2\n"}.load(t)
	same(t, "lengths", []any{len(a.errors()), workload(a.Runs[0]), a.Runs[0].Setting("input_tokens"), a.Runs[0].Workload.Measured},
		[]any{0, "-/42/-/-", "512-1024", true})
}

func TestAQuotedCellMayHaveAnyNumberOfLines(t *testing.T) {
	cell := `"` + strings.Repeat("step\n", 500) + "Oak,900,end"
	text := "model,decode_tps,reply\nHeron-8B,41," + cell + "\"\nStork-8B,37," + cell
	for end, want := range map[string][]float64{"\"\n": {41, 37}, "": {41}} {
		var got []float64
		for _, r := range (files{"a.csv": text + end}).load(t).Runs {
			got = append(got, r.Metrics[0].Value)
		}
		same(t, "figures", got, want)
	}
}

func TestAnAmbiguousSpeedNeedsAMap(t *testing.T) {
	const text = "Bench,\nmodel,GPU,t/s,Latency (ms)\nA,RTX 3090,41.5,900\nB,RTX 3090,,\n"
	a := files{"a.csv": text}.load(t)
	f := a.only(schema.RuleUnknownFormat)
	same(t, "no guess", []any{len(a.Runs), f.Level, f.Line}, []any{0, schema.Error, 2})
	a = files{"a.csv": text, "a.csv.meta.yaml": "columns: {GPU: accelerator, t/s: decode_tps, Latency (ms): e2e_s}"}.load(t)
	r := a.run("1")
	same(t, "mapped", []string{r.Accelerator.Value, lead(r, schema.DecodeTPS), lead(r, schema.E2E)}, []string{"1 × RTX 3090", "unknown unknown 41.5", "unknown unknown 0.9"})
	same(t, "an empty row", a.only(schema.RuleIncomplete).Message, "no measurements in 1 row, on line 4")
}

func TestColumnsMap(t *testing.T) {
	f := fixtures(t, "table")[0]
	a := f.as(t, f.text)
	r := a.run("2-tg128")
	same(t, "a column's own run", []any{r.Accelerator.Value, workload(r), lead(r, schema.DecodeTPS), r.Metric(schema.DecodeTPS).Spread[0].Value},
		[]any{"2 × RTX 3060", "0/128/-/1", "mean engine 15.77", 0.1})
	same(t, "the row's other figures", a.run("1-pp512").Metric(schema.GPUMemory).Value, 5.5)

	a = files{"a": "ctx,,sd,state\n8k,40,2,ok\n16k,0,0,PARSE_ERROR\n32k,OOM,,\n", "a.meta.yaml": `columns:
  ctx: {field: depth, k: 1024}
  "#2": decode_tps
  sd: {field: decode_tps, stat: stdev}
  state: status
  typo: model`}.load(t)
	same(t, "rows", []any{workload(a.Runs[0]), a.Runs[0].Metrics[0].Spread[0].Value, a.Runs[1].Status, a.Runs[2].Status}, []any{"-/-/8192/-", 2.0, schema.Failed, schema.Failed})
	mentions(t, a.only(schema.RuleUnmatched).Message, `"typo"`)
}

func TestEveryMetricCanBeMapped(t *testing.T) {
	for _, def := range schema.Catalogue() {
		a := files{"a": "x,decode_tps_min\n4,3\n", "a.meta.yaml": "columns: {x: " + def.Name + "}"}.load(t)
		same(t, def.Name, []int{len(a.Runs), len(a.errors())}, []int{1, 0})
	}
}

func TestWorkbook(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	book := excelize.NewFile()
	must(book.SetSheetRow("Sheet1", "A1", &[]any{"My results"}))
	must(book.SetSheetRow("Sheet1", "A3", &[]any{"model", "date", "decode_tps", "success_pct"}))
	must(book.SetSheetRow("Sheet1", "A4", &[]any{"Heron-8B", time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC), 1.234, 0.95}))
	must(book.SetSheetRow("Sheet1", "C5", &[]any{84.4712}))
	must(book.MergeCell("Sheet1", "A4", "A5"))
	for cell, format := range map[string]int{"C5": 1, "D4": 9} { // No decimals, and a percentage.
		style, err := book.NewStyle(&excelize.Style{NumFmt: format})
		must(err)
		must(book.SetCellStyle("Sheet1", cell, cell, style))
	}
	_, err := book.NewSheet("Prices")
	must(err)
	must(book.SetSheetRow("Prices", "A1", &[]any{"card", "shop", 499}))
	saved, err := book.WriteToBuffer()
	must(err)

	a := files{"a.xlsx": saved.String()}.load(t)
	first, second := a.Runs[0], a.Runs[1]
	same(t, "rows", []any{len(a.Runs), first.Date.Value, first.Metric(schema.DecodeTPS).Value, first.Metric(schema.Success).Value, second.Model.Value, second.Metrics[0].Value, second.Source.Line},
		[]any{2, "2026-03-04", 1.234, 95.0, "Heron-8B", 84.4712, 5})
	mentions(t, files{"a.xlsx": saved.String()[:saved.Len()-200]}.load(t).only(schema.RuleUnreadable).Message, "workbook")
}

func TestAnOwnFigureIsRankedWithinItsMap(t *testing.T) {
	archive := files{"a1.csv": "model,Pass\nA,61%\nB,70%\n", "a2.csv": "model,Pass\nC,80\n", "b.csv": "model,Pass\nD,90\n", "benchbook.yaml": `
metrics: {coding: {title: Coding score, unit: "%", better: higher}}
views: [{name: coding, rows: model, metrics: coding}]
paths:
  - {match: "a*.csv", workload: {suite: s}, columns: {Pass: coding}}
  - {match: b.csv, workload: {suite: s}, columns: {Pass: coding}}`}
	a := archive.load(t)
	compare.Rank(a.Runs)
	var ranks []int
	for _, r := range a.Runs {
		ranks = append(ranks, compare.Headline(r).Rank)
	}
	same(t, "ranks", ranks, []int{3, 2, 1, 1})
	same(t, "title", schema.OwnMetrics(a.Runs)[0].Label, "Coding score")
	for config, says := range map[string]string{
		"metrics: {decode_tps: {}}":                        "one of benchbook's own names",
		"paths: [{match: b.csv, columns: {Pass: coding}}]": "a name under `metrics`",
	} {
		archive["benchbook.yaml"] = config
		mentions(t, archive.load(t).only(schema.RuleSchema).Message, says)
	}
}

func TestRowsOfUnreadLengthsAreNotRankedTogether(t *testing.T) {
	a := files{"a.csv": "hardware,model,backend,depth,decode_tps\nrig,m,CUDA,0,90\nrig,m,CUDA,32K,60\nrig,m,Vulkan,32K,50\nrig,m,CUDA,131K,30\n"}.load(t)
	var sizes []int
	for _, board := range compare.Leaderboards(compare.Results(a.Runs), compare.Measure{Metric: schema.DecodeTPS}) {
		sizes = append(sizes, len(board.Ranked))
	}
	same(t, "the results of each ranking", sizes, []int{2, 1, 1})
	same(t, "dataset", a.Runs[1].Workload.Dataset, "depth 32K")
}
