package ingest_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/schema"
)

const readmeBySystem = `# My machines

## Heron 8B

| System | Eval Rate | Power (Peak) |
| :-- | :-- | :-- |
| [Loft (RTX 3090<sup>1</sup>)](https://example.org/a_(b)) | 92.49 Tokens/s | 410W |
| <b>Shed</b> | **11.4** (-87.7%) | N/A |

## Stork 70B Q2_K

| System | Eval Rate | Power (Peak) |
| :-- | :-- | :-- |
| Shed | OOM | |

<sup>1</sup> With Vulkan.
`

const mapBySystem = `columns: {System: hardware, Eval Rate: decode_tps, Power (Peak): system_power_w.max}
tables: [{heading: model}]`

const mapByColumn = `columns:
  GPU: {field: accelerator, fill: true}
  "tg {output_tokens}": {field: decode_tps, workload: {input_tokens: 0, concurrency: 1}}
  "pp {input_tokens}": {field: prefill_tps, workload: {output_tokens: 0, concurrency: 1}}
tables:
  - {model: "Qwen3 {model}"}
  - {under: generating, columns: {"{model}": {field: decode_tps, workload: {input_tokens: 0, output_tokens: 256, concurrency: 1}}}}
  - {under: Prices, ignore: true}`

const readmeByColumn = `# Qwen3 on my cards

Speed (tokens/s) of generating 256 tokens.

| GPU | 8B Q4_K_M | 32B F16 |
|---|---|---|
| RTX 3090 | 110.5 | OOM |
| RTX 3090 * 4 | 104.1 | 12.5 |

## Prices

| Card | Euros |
|---|---|
| RTX 3090 | 700 |

## In detail

| GPU | Model | tg 256 | pp512 |
|---|---|---|---|
| RTX 3090 * 4 | 8B Q4_K_M | 104.1 | 4,210 |
| | 32B F16 | 12.5 | OOM |
`

// summaries gives each run's machine, model, workload and first figure, or its failure.
func (a loaded) summaries() (all []string) {
	for _, r := range a.Runs {
		outcome := r.Failure.String()
		if r.Status == schema.Complete {
			outcome = fmt.Sprint(r.Metrics[0].Name, " ", r.Metrics[0].Value)
		}
		all = append(all, strings.Join([]string{r.Hardware.Value, r.Model.Value, r.Quant.Value, workload(r), outcome}, "|"))
	}
	return all
}

func TestAHeadingStatesAFact(t *testing.T) {
	a := files{"a.md": readmeBySystem, "a.md.meta.yaml": mapBySystem}.load(t)
	same(t, "runs", a.summaries(), []string{
		"Loft (RTX 3090)|Heron 8B||-/-/-/-|decode_tps 92.49", "Shed|Heron 8B||-/-/-/-|decode_tps 11.4", "Shed|Stork 70B|Q2_K|-/-/-/-|out of memory",
	})
	same(t, "footnote", a.Runs[0].Notes, []string{"With Vulkan."})
	same(t, "findings", a.Findings, nil)

	underlined := strings.Replace(readmeBySystem, "## Heron 8B", "Heron 8B\n--------", 1)
	same(t, "an underlined heading", files{"a.md": underlined, "a.md.meta.yaml": mapBySystem}.load(t).summaries(), a.summaries())

	a = files{"a.csv": "Heron-8B on Loft\nusers,speed\n4,120\n", "a.csv.meta.yaml": `tables: [{heading: "{model} on {hardware}", columns: {users: concurrency, speed: total_output_tps}}]`}.load(t)
	same(t, "a sheet's title", a.summaries(), []string{"Loft|Heron-8B||-/-/-/4|total_output_tps 120"})
}

func TestAColumnCarriesFacts(t *testing.T) {
	a := files{"a.md": readmeByColumn, "a.md.meta.yaml": mapByColumn}.load(t)
	same(t, "runs", a.summaries(), []string{
		"RTX 3090|Qwen3 8B|Q4_K_M|0/256/-/1|decode_tps 110.5", "RTX 3090|Qwen3 32B|F16|0/256/-/1|out of memory",
		"4 × RTX 3090|Qwen3 8B|Q4_K_M|0/256/-/1|decode_tps 104.1", "4 × RTX 3090|Qwen3 32B|F16|0/256/-/1|decode_tps 12.5",
		"4 × RTX 3090|Qwen3 8B|Q4_K_M|512/0/-/1|prefill_tps 4210", "4 × RTX 3090|Qwen3 32B|F16|512/0/-/1|out of memory",
	})
	same(t, "the overview's figures count once", []any{len(a.Findings), a.only(schema.RuleDuplicate).Level}, []any{1, schema.Note})
	same(t, "source of a stated length", a.Runs[0].SourceOf(schema.FieldOutputTokens).File, "a.md.meta.yaml")

	a = files{"a.csv": "hardware,big,1,16\nLoft,9.5,40,380\n", "a.csv.meta.yaml": `columns:
  big: {field: decode_tps, model: Stork-70B, quant: Q2_K}
  "{concurrency}": {field: total_output_tps, model: Heron-8B}`}.load(t)
	same(t, "CSV", a.summaries(), []string{
		"Loft|Stork-70B|Q2_K|-/-/-/-|decode_tps 9.5", "Loft|Heron-8B||-/-/-/1|total_output_tps 40", "Loft|Heron-8B||-/-/-/16|total_output_tps 380",
	})
}

func TestOneFailedCellLeavesTheRowsOtherRuns(t *testing.T) {
	a := files{"a.csv": "model,short,long\nA,40,OOM\nB,OOM,OOM\n", "a.csv.meta.yaml": `columns:
  short: {field: decode_tps, workload: {depth: 0}}
  long: {field: decode_tps, workload: {depth: 8192}}`}.load(t)
	same(t, "statuses", []schema.Status{a.run("1-short").Status, a.run("1-long").Status, a.run("2").Status}, []schema.Status{schema.Complete, schema.Failed, schema.Failed})
}

func TestNoTableIsLeftOutInSilence(t *testing.T) {
	const text = "| model | decode_tps |\n|---|---|\n| A | 40 |\n\nLater:\n\n| B | 50 |\n\n## Other\n\n| card | t/s |\n|---|---|\n| C | 60 |\n"
	f := files{"a.md": text}.load(t).only(schema.RuleUnknownFormat)
	same(t, "level", f.Level, schema.Warning)
	mentions(t, f.Message, "lines 7, 11")
	a := files{"a.md": text, "a.md.meta.yaml": "tables: [{under: other, ignore: true}, {under: typo, model: X}, {heading: moddel}]"}.load(t)
	mentions(t, a.only(schema.RuleUnknownFormat).Message, "line 7")
	same(t, "entries that fit nothing", len(a.findings(schema.RuleUnmatched)), 2)
}

func TestWholeNeighboursSettleAThousandsMark(t *testing.T) {
	a := files{"a.md": "| model | prefill_tps |\n|---|---|\n| A | 828 |\n| B | 1,217 |\n| C | 41,084 |\n"}.load(t)
	same(t, "thousands", []float64{a.Runs[1].Metrics[0].Value, a.Runs[2].Metrics[0].Value}, []float64{1217, 41084})
	a = files{"a.csv": "model;prefill_tps\nA;120\nB;118,532\n"}.load(t)
	same(t, "a decimal stays open", []int{len(a.Runs), len(a.errors())}, []int{1, 0})
	mentions(t, a.findings(schema.RuleIncomplete)[0].Message, "118,532", "decimal mark")
}

func TestOnlyAKnownGoodStatusIsComplete(t *testing.T) {
	counted := func(a loaded) (names string) {
		for _, r := range a.Runs {
			if r.Counts() {
				names += r.Hardware.Value
			}
		}
		return names
	}
	a := copiedCase(t, "status-words")
	same(t, "case", []any{counted(a), len(a.Runs)}, []any{"A", 7})
	const text = "| hardware | decode_tps | status |\n|---|---|---|\n| A | 1 | ✅ |\n| B | 2 | not ok |\n| C | 3 | no errors |\n| D | 4 | 500 |\n| E | 5 | gut |\n| F | 6 | |\n"
	same(t, "Markdown", counted(files{"a.md": text}.load(t)), "ACF")
	same(t, "the owner's word", counted(files{"a.md": text, "a.md.meta.yaml": "columns: {status: {field: status, complete: [gut]}}"}.load(t)), "ACEF")
	for header, entry := range map[string]string{"error": "status", "broke": "{field: status, complete: [false, no]}"} {
		inverted := files{
			"a.csv":           "hardware,decode_tps," + header + "\nA,10,false\nB,11,true\nC,12,No\nD,13,Yes\n",
			"a.csv.meta.yaml": "columns: {" + header + ": " + entry + "}",
		}
		same(t, header, counted(inverted.load(t)), "AC")
	}
}

func TestAColumnOfSuccessThatIsAllZeroIsNoSuccess(t *testing.T) {
	for header, counts := range map[string]bool{"success": false, "exit_code": true} {
		a := files{"a.csv": "decode_tps," + header + "\n10,0\n11,0\n", "a.csv.meta.yaml": "columns: {" + header + ": status}"}.load(t)
		same(t, header, a.Runs[0].Counts(), counts)
	}
}

func TestTotalsAndCommentsAreNoRuns(t *testing.T) {
	same(t, "totals", copiedCase(t, "total-rows").models(), []string{"1 M ", "2 M "})
	a := copiedCase(t, "hash-row")
	same(t, "comment", []any{a.models(), a.only(schema.RuleIncomplete).Line}, []any{[]string{"1 M ", "2 M "}, 3})

	a = files{"a.md": "| hardware | model | decode_tps |\n|---|---|---|\n| **Mean of all** | M | 30 |\n<!-- | B | M | 90 | -->\n| C | M | ~~80~~ |\n| #1 rig | M | 21 |\n| M3 Max | M | 22 |\n"}.load(t)
	same(t, "the other rows keep their numbers", a.models(), []string{"4 M ", "5 M "})
	same(t, "reported", len(a.findings(schema.RuleIncomplete)), 2)
}

func TestTwoDigitYears(t *testing.T) {
	same(t, "case", copiedCase(t, "two-digit-year").Runs[0].Date.Value, "2026-03-14")
	for cell, want := range map[string]string{"14.03.26": "2026-03-14", "14/3/26 9:05": "2026-03-14T09:05:00", "3/4/26": "", "26-03-14": ""} {
		same(t, cell, files{"a.tsv": "date\tdecode_tps\n" + cell + "\t40\n"}.load(t).Runs[0].Date.Value, want)
	}
}

func TestLlamaBenchReportsACommentedRow(t *testing.T) {
	text := strings.Replace(content(t, "testdata/formats/llama-bench/tests.csv"), "\n\"", "\n# \"", 1)
	a := files{"a.csv": text}.load(t)
	same(t, "runs and line", []int{len(a.Runs), a.only(schema.RuleIncomplete).Line}, []int{3, 2})
}

func TestColumnsBeyondTheLimitAreReported(t *testing.T) {
	header, row, sidecar := "hardware,model,decode_tps", "Loft,Heron-8B,40", "columns:\n"
	for i := range 600 {
		header, row = header+",c"+strconv.Itoa(i), row+",x"
		sidecar += "  c" + strconv.Itoa(i) + ": setting\n"
	}
	mentions(t, files{"a.csv": header + "\n" + row + "\n", "a.csv.meta.yaml": sidecar}.load(t).only(schema.RuleIncomplete).Message, "first 500 columns")
}

func TestASummaryIsAHeadingUntilItsBlockEnds(t *testing.T) {
	const rows = "| quant | decode_tps |\n|---|---|\n| Q4_0 | 50.5 |\n| F16 | :skull: |\n"
	a := files{
		"a.md":           "## Wren-1B\n<details>\n<summary> Heron-8B </summary>\n\nSome words.\n\n" + rows + "</details>\n\n" + rows,
		"a.md.meta.yaml": "tables: [{heading: model}]\n",
	}.load(t)
	same(t, "models", []string{a.run("a.md/1").Model.Value, a.run("a.md/3").Model.Value}, []string{"Heron-8B", "Wren-1B"})
	same(t, "an emoji's code", a.run("a.md/2").Status, schema.Failed)
}

func TestUsersAsPeopleWriteThem(t *testing.T) {
	for _, cell := range []string{"c8", "c=8", "C = 8", "8 users"} {
		same(t, cell, workload(firstRun(t, "concurrency,total_output_tps\n"+cell+",410.5\n")), "-/-/-/8")
	}
}

func TestASpeedThatTheMapOmitsIsReported(t *testing.T) {
	for entry, notes := range map[string]int{"": 1, ", Draft t/s: ignore": 0} {
		a := files{"a.csv": "model,Plain t/s,Draft t/s\nHeron-8B,50.5,80.5\n", "a.csv.meta.yaml": "columns: {Plain t/s: decode_tps" + entry + "}\n"}.load(t)
		same(t, "notes with "+entry, len(a.findings(schema.RuleUnknownFormat)), notes)
	}
}

func TestASummaryTableBelowLlamaBenchIsNoRowOfIt(t *testing.T) {
	const summary = "\n| Name | Kind | Weights | Active | Backend | pp512 | tg128 |\n|---|---|---|---|---|---|---|\n| Heron | dense | 8 | 8 | CUDA | 3900.5 | 120.5 |\n\n"
	a := files{"a": benchHeader + heronDecode + summary + benchHeader + heronDecode}.load(t)
	same(t, "keys and errors", []any{a.Runs[0].Key, a.Runs[1].Key, len(a.findings(schema.RuleSchema))}, []any{"1", "3", 0})
}

func TestAnEstimateIsShownAndNotRanked(t *testing.T) {
	a := files{"a.md": "| hardware | model | decode_tps |\n|---|---|---|\n| A | M | ~124 |\n"}.load(t)
	same(t, "figure", []any{len(a.errors()), a.Runs[0].Metrics[0].Value, a.only(schema.RuleDoubtful).Run}, []any{0, 124.0, "a.md/1"})
}

func TestATableWithLlamaBenchsTestsAsHeadersIsATable(t *testing.T) {
	a := files{"a.md": "| Model | Size | pp512 t/s |\n|---|---|---|\n| Heron-8B | 4.6 GiB | 900 |\n"}.load(t)
	same(t, "kind", a.Others[0].Kind, schema.FileTable)
}
