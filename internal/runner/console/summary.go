package console

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

const absent = "-"

// A column shows one metric of each run, if any run has it.
type column struct {
	title, metric string
	clock         schema.Clock
}

var columns = []column{
	{"TTFT", schema.TTFT, schema.ClockClient},
	{"decode", schema.DecodeTPS, schema.ClockClient},
	{"TPOT", schema.TPOT, schema.ClockClient},
	{"total", schema.TotalOutputTPS, schema.ClockClient},
	{"server decode", schema.DecodeTPS, schema.ClockServer},
	{"server prefill", schema.PrefillTPS, schema.ClockServer},
	{"quality", schema.Quality, schema.ClockUnknown},
	{"drafts", schema.DraftAcceptance, schema.ClockUnknown},
	{"energy", schema.Energy, schema.ClockUnknown},
}

// Summary writes what was measured, a row for each run, and its caveats.
func Summary(out io.Writer, runs []*record.Run) error {
	var setups []string
	rows := [][]string{{"run", "ok"}, {"", ""}}
	metrics := make([][]schema.Metric, len(runs))
	for i, run := range runs {
		succeeded, _ := run.Counts()
		rows, metrics[i] = append(rows, []string{run.ID, fmt.Sprintf("%d/%d", succeeded, run.Workload.Planned())}), run.Metrics()
		s := &run.Setup
		if text := show.Join(" · ", s.Model, s.Quant, show.Join(" ", s.Engine, s.EngineVersion), s.Hardware); len(run.Rounds) > 0 && !slices.Contains(setups, text) {
			setups = append(setups, text)
		}
	}
	for _, c := range columns {
		cells, used := []string{c.title, show.Unit(c.metric)}, false
		for i := range runs {
			cell := absent
			if at := slices.IndexFunc(metrics[i], func(m schema.Metric) bool { return m.Name == c.metric && m.Clock == c.clock }); at >= 0 {
				cell, used = show.Value(c.metric, metrics[i][at].Value), true
			}
			cells = append(cells, cell)
		}
		for i := 0; used && i < len(rows); i++ {
			rows[i] = append(rows[i], cells[i])
		}
	}

	var b strings.Builder
	for _, setup := range setups {
		fmt.Fprintln(&b, plain.Line(setup))
	}
	table(&b, rows)
	b.WriteString("Times and rates of a request are medians, on the client's clock unless marked.\n")
	caveats(&b, runs)
	_, err := io.WriteString(out, b.String())
	return err
}

func table(b *strings.Builder, rows [][]string) {
	b.WriteByte('\n')
	w := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = plain.Line(row[i])
		}
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // A strings.Builder cannot fail.
	b.WriteByte('\n')
}

// caveats says each thing once, with the runs that it holds for.
func caveats(b *strings.Builder, runs []*record.Run) {
	var texts []string
	holders := map[string][]string{}
	for _, run := range runs {
		notes := run.Caveats()
		if failures := run.Failures(); failures != nil {
			notes = slices.Insert(notes, 0, fmt.Sprintf("Status %s: %s.", run.Status(), strings.Join(failures, ", and ")))
		}
		for _, text := range notes {
			if holders[text] = append(holders[text], run.ID); len(holders[text]) == 1 {
				texts = append(texts, text)
			}
		}
	}
	for _, text := range texts {
		if len(holders[text]) < len(runs) {
			text = show.List(holders[text]) + ": " + text
		}
		fmt.Fprintln(b, "Note:", plain.Line(text))
	}
	if missing := missingInAll(runs); len(missing) > 0 {
		fmt.Fprintf(b, "Not recorded, for reasons that the record gives: %s.\n", strings.Join(missing, ", "))
	}
}

func missingInAll(runs []*record.Run) []string {
	measured := slices.DeleteFunc(slices.Clone(runs), func(r *record.Run) bool { return r.Status() == schema.Failed })
	if len(measured) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(measured[0].Missing)), func(field string) bool {
		return slices.ContainsFunc(measured, func(r *record.Run) bool { return r.Missing[field] == "" })
	})
}

// Workloads writes what would be measured.
func Workloads(out io.Writer, workloads []record.Workload) error {
	var b strings.Builder
	for i := range workloads {
		fmt.Fprintf(&b, "%s: %s\n", runner.Key(&workloads[i]), plain.Line(describe(&workloads[i])))
	}
	_, err := io.WriteString(out, b.String())
	return err
}

func describe(w *record.Workload) string {
	var parts []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(w.Rate == 0, "%s", plain.Count(w.Concurrency, "user"))
	add(w.Rate > 0, "%g requests a second", w.Rate)
	add(w.Suite() == "", "%d tokens in, %d out", w.InputTokens, w.OutputTokens)
	add(w.Suite() != "", "the suite's prompts, at most %d tokens out", w.OutputTokens)
	add(w.Depth > 0, "after %d cached", w.Depth)
	add(w.WarmCache, "warm cache")
	add(w.Facts > 0, "%s in each prompt", plain.Count(w.Facts, "hidden fact"))
	return fmt.Sprintf("%s; %s of %s after %d to warm up; %s API",
		strings.Join(parts, ", "), plain.Count(w.Repeats, "round"), plain.Count(w.Requests, "request"), w.Warmup, w.API)
}

// OldAndNew sets a re-measurement beside the run that it repeats, and says
// whether it answers that run's gap.
func OldAndNew(out io.Writer, old, repeat *schema.Run) error {
	rows := [][]string{{"", "old", "new"}}
	for _, name := range []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.E2E, schema.TotalOutputTPS} {
		row := []string{schema.Define(name).Label, absent, absent}
		for i, run := range []*schema.Run{old, repeat} {
			if m := run.Metric(name); m != nil {
				row[i+1] = show.Amount(m) + " (" + show.Basis(m) + ")"
			}
		}
		if row[1] != absent || row[2] != absent {
			rows = append(rows, row)
		}
	}
	var b strings.Builder
	table(&b, rows)
	fmt.Fprintln(&b, plain.Line(verdict(old, repeat)))
	_, err := io.WriteString(out, b.String())
	return err
}

func verdict(old, repeat *schema.Run) string {
	if gaps.Answers(old, repeat) {
		return fmt.Sprintf("%s answers %s: hardware and model match.", repeat.ID, old.ID)
	}
	var reasons []string
	for _, fact := range []struct {
		name     string
		old, new schema.Fact
	}{{"hardware", old.Hardware, repeat.Hardware}, {"model", old.Model, repeat.Model}} {
		if fact.old.Value == "" || fact.old.Generic {
			reasons = append(reasons, "the old run does not identify its "+fact.name)
		} else if fact.old.Value != fact.new.Value {
			reasons = append(reasons, fmt.Sprintf("its %s is %q, not %q", fact.name, fact.new.Value, fact.old.Value))
		}
	}
	if repeat.Status != schema.Complete {
		reasons = append(reasons, "it is "+string(repeat.Status))
	}
	return fmt.Sprintf("%s links to %s but does not answer it: %s.", repeat.ID, old.ID, show.List(reasons))
}
