package ingest_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/schema"
)

func keysOf(a loaded) (keys []string) {
	for _, r := range a.Runs {
		keys = append(keys, r.Key)
	}
	slices.Sort(keys)
	return keys
}

// TestEveryToolOfAFileIsRead joins the console forms of all formats.
func TestEveryToolOfAFileIsRead(t *testing.T) {
	var all strings.Builder
	var want []string
	for _, f := range consoleFixtures(t) {
		if !strings.Contains(all.String(), "## "+f.format+"\n") {
			fmt.Fprintf(&all, "## %s\n\n```\n%s\n```\n\n", f.format, f.text)
			want = append(want, measurements(f.as(t, f.text))...)
		}
	}
	a := files{"a.md": all.String()}.load(t)
	slices.Sort(want)
	same(t, "runs", measurements(a), want)
	same(t, "errors", len(a.errors()), 0)
	holdsInvariants(t, a)
}

func consoleFixtures(t *testing.T) (all []fixture) {
	for _, format := range ingest.FormatNames() {
		for _, f := range fixtures(t, format) {
			if slices.Contains([]string{".txt", ".log", ".md"}, path.Ext(f.name)) {
				all = append(all, f)
			}
		}
	}
	return all
}

// measurements describes runs by their format, model, workload and figures, in no order.
func measurements(a loaded) (all []string) {
	for _, r := range a.Runs {
		line := fmt.Sprintln(r.Source.Format, r.Model.Value, workload(r))
		for _, m := range r.Metrics {
			line += fmt.Sprintln(m.Name, m.Value)
		}
		all = append(all, line)
	}
	slices.Sort(all)
	return all
}

const (
	batchTable = `| PP | TG | B | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s | T s | S t/s |
|---|---|---|---|---|---|---|---|---|---|
| 512 | 128 | 16 | 10240 | 2.000 | 4096.00 | 3.200 | 640.00 | 5.200 | 1969.23 |
`
	decodeHeader = "| model | size | params | backend | ngl | test | t/s |\n|---|---|---|---|---|---|---|\n"
	decodeRow    = "| heron 8B Q4_K - Medium | 4.58 GiB | 8.03 B | CUDA | 99 | tg128 | 131.27 ± 0.41 |"
)

func TestFurtherToolsGetKeysOfTheirOwn(t *testing.T) {
	text := batchTable + "\n" + decodeHeader + decodeRow + "\n\n| model | decode_tps |\n|---|---|\n| Wren-1B | 310.5 |\n"
	a := files{"a.md": text}.load(t)
	same(t, "keys", keysOf(a), []string{"1", "llama-batched-bench-1", "table-1"})
	same(t, "the first format's", lead(a.run("a.md/1"), schema.DecodeTPS), "mean engine 131.27")

	broken := files{"a.md": strings.Replace(text, "640.00", "fast", 1)}.load(t)
	same(t, "a further tool's broken row", []any{broken.only(schema.RuleSchema).Level, broken.Blocked()}, []any{schema.Warning, false})
}

func TestAColumnMapStillReadsItsFile(t *testing.T) {
	a := files{"a.md": batchTable, "a.md.meta.yaml": `columns: {"S_TG t/s": total_output_tps, B: concurrency}`}.load(t)
	same(t, "runs", []any{keysOf(a), a.Runs[0].Source.Format, lead(a.Runs[0], schema.TotalOutputTPS)}, []any{[]string{"1"}, "table", "unknown unknown 640"})
}

func TestOnlyANearFormatIsNamed(t *testing.T) {
	for text, named := range map[string]bool{`{"model": "m", "latency": 2}`: false, `{"n_prompt": 512, "n_gen": 0, "speed": 3}`: true} {
		message := files{"a.json": text}.load(t).only(schema.RuleUnknownFormat).Message
		same(t, message, strings.Contains(message, "nearest"), named)
	}
}

// notebook returns a notebook with a cell for each pair of a source and its output.
// Each output is saved in two pieces, split within a line, around one of another stream.
func notebook(pairs ...string) string {
	var cells []any
	for pair := range slices.Chunk(pairs, 2) {
		stream := func(name, text string) any {
			return map[string]any{"output_type": "stream", "name": name, "text": strings.SplitAfter(text, "\n")}
		}
		text := strings.TrimSuffix(pair[1], "\n")
		half := strings.LastIndexByte(text[:len(text)/2], ' ') + 1
		cells = append(cells, map[string]any{
			"cell_type": "code", "source": []string{pair[0]},
			"outputs": []any{stream("stdout", text[:half]), stream("stderr", "\n"), stream("stdout", text[half:])},
		})
	}
	text, _ := json.MarshalIndent(map[string]any{"nbformat": 4, "cells": cells}, "", " ")
	return string(text)
}

func TestNotebooksHoldEveryConsoleForm(t *testing.T) {
	for _, f := range consoleFixtures(t) {
		text := notebook("%%bash", f.text)
		a := files{"a.ipynb": text}.load(t)
		same(t, f.format+"/"+f.name, measurements(a), measurements(f.as(t, f.text)))
		for _, r := range a.Runs {
			if _, isText := follow(decoded(t, text), r.Metrics[0].Pointer).(string); !isText {
				t.Errorf("%s of %s points at no output line", r.ID, f.name)
			}
		}
	}
}

func TestNotebookCells(t *testing.T) {
	a := files{"a.ipynb": notebook("!mlx_lm.generate --model example/Heron-8B", "Prompt: 512 tokens, 400.000 tokens-per-sec\nGeneration: 128 tokens, 50.000 tokens-per-sec\n")}.load(t)
	same(t, "the cell's command", a.Runs[0].Model.Value, "Heron-8B")

	second := strings.Replace(decodeRow, "131.27", "97.13", 1)
	a = files{"a.ipynb": notebook("!first", decodeHeader+decodeRow, "!second", decodeHeader+second+"\n\ndone")}.load(t)
	same(t, "a row without a line end", []any{keysOf(a), lead(a.run("a.ipynb/1"), schema.DecodeTPS)}, []any{[]string{"1", "last-1"}, "mean engine 97.13"})
}

// TestMorePublicSamples checks that each file of a second index gives the figure
// that it states. A corrected figure names the stated one in a note.
func TestMorePublicSamples(t *testing.T) {
	folder := path.Dir(samples) + "/more/"
	index, err := os.ReadFile(folder + "INDEX.tsv")
	if err != nil {
		t.Skip("no samples:", err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		t.Run(cells[0], func(t *testing.T) {
			a := files{"a": content(t, folder+cells[0])}.load(t)
			holdsInvariants(t, a)
			same(t, "errors", len(a.errors()), 0)
			want, _ := strconv.ParseFloat(cells[2], 64)
			gives := func(r *schema.Run) bool {
				return slices.ContainsFunc(r.Metrics, func(m schema.Metric) bool {
					stated := m.Value
					if tokens := r.Metric(schema.OutputTokens); m.Derived && m.Name == schema.DecodeTPS && tokens != nil && r.Notes != nil {
						stated *= tokens.Value / (tokens.Value - 1)
					} else if m.Formula != "" && schema.Define(m.Name).Unit == "s" {
						stated *= 1000
					}
					return m.Taint == "" && math.Abs(stated-want) < 1e-9*want
				})
			}
			if !slices.ContainsFunc(a.Runs, gives) {
				t.Errorf("none of %d runs has %s, the file's %s", len(a.Runs), cells[2], cells[1])
			}
		})
	}
}
