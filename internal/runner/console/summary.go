// Package console shows what the runner has measured.
package console

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

const absent, doubtMark = "-", "?"

// columns each show one metric of every run, if any run has it.
var columns = []struct {
	title, metric string
	clock         schema.Clock
}{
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

// Summary says what was measured, with a row for each run, and its caveats.
func Summary(runs []*record.Run) (string, error) {
	metrics, doubts, err := audit(runs)
	if err != nil {
		return "", err
	}
	var setups []string
	rows := [][]string{{"run", "ok"}, {"", ""}}
	for _, run := range runs {
		succeeded, _ := run.Counts()
		rows = append(rows, []string{run.ID, fmt.Sprintf("%d/%d", succeeded, run.Workload.Planned())})
		if s := &run.Setup; len(run.Rounds) > 0 {
			setups = append(setups, show.Join(" · ", s.Model, s.Quant, show.Join(" ", s.Engine, s.EngineVersion), s.Hardware))
		}
	}
	for _, c := range columns {
		cells, used := []string{c.title, show.Unit(c.metric)}, false
		for _, run := range runs {
			cell := absent
			if m, found := lo.Find(metrics[run], func(m schema.Metric) bool { return m.Name == c.metric && m.Clock == c.clock }); found {
				if cell, used = show.Value(c.metric, m.Value), true; m.Taint != "" {
					cell += doubtMark
				}
			}
			cells = append(cells, cell)
		}
		for i := 0; used && i < len(rows); i++ {
			rows[i] = append(rows[i], cells[i])
		}
	}
	const clocks = "Times and rates of a request are medians, on the client's clock unless marked.\n"
	return Lines(lo.Uniq(setups)...) + table(rows) + clocks + Lines(caveats(runs, doubts)...), nil
}

// audit reads runs as an archive does, so that the summary cannot disagree with the
// site. It returns the figures of each, and why some are not ranked.
func audit(runs []*record.Run) (map[*record.Run][]schema.Metric, map[*record.Run][]string, error) {
	data, err := (&record.Record{Format: record.Version, Runs: runs}).Encode()
	if err != nil {
		return nil, nil, err
	}
	fsys := afero.NewMemMapFs()
	if err := afero.WriteFile(fsys, path.Join(layout.Results, "record.json"), data, 0o600); err != nil {
		return nil, nil, err
	}
	archive, err := ingest.Load(context.Background(), fsys, ingest.Options{}) // A summary also follows Ctrl-C.
	if err != nil {
		return nil, nil, err
	}
	metrics, doubts := map[*record.Run][]schema.Metric{}, map[*record.Run][]string{}
	for _, read := range archive.Runs {
		i, _ := strconv.Atoi(path.Base(read.Source.Pointer)) // Its id may have lost an address, but its place is /runs/N.
		metrics[runs[i]] = read.Metrics
		for _, f := range archive.Findings {
			if f.Run == read.ID && slices.ContainsFunc(read.Metrics, func(m schema.Metric) bool { return m.Taint == f.Rule }) {
				doubts[runs[i]] = append(doubts[runs[i]], fmt.Sprintf("Figures marked %s are not ranked: %s.", doubtMark, f.Message))
			}
		}
	}
	return metrics, doubts, nil
}

// Lines returns each text as one line that is safe to print.
func Lines(texts ...string) string {
	var b strings.Builder
	for _, text := range texts {
		b.WriteString(plain.Line(text) + "\n")
	}
	return b.String()
}

// table aligns rows, between blank lines.
func table(rows [][]string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(lo.Map(row, func(cell string, _ int) string { return plain.Line(cell) }), "\t"))
	}
	_ = w.Flush() // A strings.Builder cannot fail.
	return "\n" + b.String() + "\n"
}

// caveats says each thing once, with the runs that it holds for.
func caveats(runs []*record.Run, doubts map[*record.Run][]string) (lines []string) {
	var texts []string
	var missing [][]string
	runsWith := map[string][]string{}
	for _, run := range runs {
		notes := append(run.Caveats(), doubts[run]...)
		if failures := run.Failures(); failures != nil {
			notes = slices.Insert(notes, 0, fmt.Sprintf("Status %s: %s.", run.Status(), strings.Join(failures, ", and ")))
		}
		for _, text := range notes {
			texts, runsWith[text] = append(texts, text), append(runsWith[text], run.ID)
		}
		if run.Status() != schema.Failed {
			missing = append(missing, slices.Collect(maps.Keys(run.Missing)))
		}
	}
	for _, text := range lo.Uniq(texts) {
		if len(runsWith[text]) < len(runs) {
			text = show.List(runsWith[text]) + ": " + text
		}
		lines = append(lines, "Note: "+text)
	}
	if inAll := slices.Sorted(slices.Values(lo.Intersect(missing...))); len(inAll) > 0 {
		lines = append(lines, "Not recorded, for reasons that the record gives: "+strings.Join(inAll, ", ")+".")
	}
	return lines
}
