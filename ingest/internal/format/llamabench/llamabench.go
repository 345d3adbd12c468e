// Package llamabench reads llama.cpp's llama-bench as JSON, JSON lines, CSV and
// Markdown. One test is one run. Table rows become objects with the keys of the
// JSON form, so that one schema and one mapping serve all four.
package llamabench

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "llama-bench".
type Reader struct{}

// Name implements format.Reader.
func (Reader) Name() string { return "llama-bench" }

// Detect implements format.Reader.
func (Reader) Detect(in *format.Input) float64 {
	best := in.Best(likeness)
	switch {
	case best >= format.Sure || in.HasTable(markdownShape) || in.HasTable(csvShape):
		return format.Sure
	case in.Mentions("avg_ts") || (in.Mentions("pp512") && in.Mentions("gib |") && strayRow.Match(in.Text)):
		return max(best, 0.85)
	}
	return best
}

// strayRow matches a row of llama-bench's Markdown. A table with pp512 in its header is somebody's own.
var strayRow = regexp.MustCompile(`(?i)gib \|.*\| *pp512`)

func likeness(row *tree.Node) float64 {
	return max(format.Marked(row, "n_prompt", "n_gen", "avg_ts"), format.Marked(row, "build_commit", "model_type", "n_prompt", "n_gen"))
}

// A test is one row, with what the text around it says.
type test struct {
	row  *tree.Node
	date schema.Fact
	// modelFile is the path of the model, where the row or a command gives one.
	modelFile string
	// markdown marks a row with few columns, which log has to complete.
	markdown bool
	log      *invocation
	// loose marks a row that stands under no header.
	loose bool
}

// Read implements format.Reader.
func (Reader) Read(in *format.Input, out *format.Output) {
	saved := in.Rows(likeness)
	if saved != nil {
		defer out.ReportJSON(in.JSON())
		if in.JSON().Root().Kind() != tree.Array {
			out.Form = "jsonl"
		}
	}
	tables := append(out.Tables(in, markdownShape), out.Tables(in, csvShape)...)
	slices.SortFunc(tables, func(a, b *grid.Table) int { return a.Header.Line - b.Header.Line })
	loose, rows := looseRows(in, tables), map[int]bool{}
	for _, row := range saved {
		rows[row.Line()] = true
	}
	for _, t := range slices.Concat(tables, loose) {
		for _, row := range t.Rows {
			rows[row.Line] = true
		}
	}
	logs := readInvocations(in, tables, rows)
	var tests []test
	for _, row := range saved {
		date := format.Date(row.Get("test_time").Text())
		tests = append(tests, test{row: row, date: date, modelFile: row.Get("model_filename").Text(), log: logs.at(row.Line())})
	}
	tests = append(tests, tableTests(out, tables, loose, logs, tests)...)
	slices.SortStableFunc(tests, func(a, b test) int { return a.row.Line() - b.row.Line() })
	number := 0
	for _, t := range tests {
		if !t.loose {
			number++
		}
		if out.ValidRow(t.row, "/$defs/test") {
			d := out.Numbered(number, t.row)
			if t.loose { // The first release passed over such a row, and no other run's number may move.
				d.Rekey("line-" + strconv.Itoa(t.row.Line()))
			}
			readFigures(d, t)
			readSetup(d, t)
		}
	}
	readFailures(out, logs)
}

// label matches pp512, tg 128, pp512+tg128 @ d4096, and a fork's tg128@pp512.
var label = regexp.MustCompile(`(?i)^(?:pp ?(\d{1,9}))?(?: ?\+? ?tg ?(\d{1,9}))?(?: ?@ ?(?:d|pp) ?(\d{1,9}))?$`)

// parseLabel returns the prompt, generated and context tokens that a test's name states.
func parseLabel(name string) (tokens [3]int, ok bool) {
	if len(name) < 3 || len(name) > 48 || (name[0]|0x20 != 'p' && name[0]|0x20 != 't') {
		return tokens, false
	}
	m := label.FindStringSubmatch(strings.Join(strings.Fields(name), " "))
	if m == nil {
		return tokens, false
	}
	for i := range tokens {
		tokens[i], _ = strconv.Atoi(m[i+1]) // A part that is absent is 0.
	}
	return tokens, true
}

func readFigures(d *format.Draft, t test) {
	row := t.row
	tokens, labelled := parseLabel(row.Get("test").Text())
	if !labelled {
		tokens = [3]int{row.Get("n_prompt").Count(), row.Get("n_gen").Count(), row.Get("n_depth").Count()}
	}
	w := &d.Workload
	w.InputTokens, w.OutputTokens, w.Depth, w.Concurrency = &tokens[0], &tokens[1], &tokens[2], new(1)

	m := format.Clocked(schema.CombinedTPS, schema.ClockEngine)
	if tokens[1] == 0 {
		m.Name = schema.PrefillTPS
	} else if tokens[0] == 0 {
		m.Name = schema.DecodeTPS
	}
	if row.Get("avg_ts").Num() == 0 {
		d.Fail("the test reports a speed of 0")
	}
	if d.AddRepeats(m, row.Get("avg_ts"), row.Get("stddev_ts"), row.Get("samples_ts"), format.AsIs) {
		recompute(d, row, float64(tokens[0]+tokens[1]), m.Name)
	}
	if size := row.Get("model_size"); size.Num() > 0 {
		d.Add(schema.Metric{Name: schema.WeightsMemory}, size, format.Bytes)
	}
	if d.Date, d.Expect = t.date, []string{m.Name}; !t.markdown {
		d.Expect = append(d.Expect, "date")
	}
}

// recompute checks the mean rate against the times. It leaves stddev_ns alone,
// which overflows on slow tests.
func recompute(d *format.Draft, row *tree.Node, tokens float64, metric string) {
	stated := row.Get("avg_ts")
	if times := row.Get("samples_ns").Floats(); len(times) > 0 {
		rates := lo.Map(times, func(ns float64, _ int) float64 { return tokens / ns * 1e9 })
		d.Recompute(stated, statistics.Of(rates, schema.StatMean), "the mean of tokens / samples_ns", metric)
		return
	}
	// A mean of rates exceeds tokens over the mean time by about the square of its variation.
	if variation := row.Get("stddev_ts").Num() / stated.Num(); variation < 0.2 {
		d.RecomputeWithin(stated, tokens/row.Get("avg_ns").Num()*1e9, 4*variation*variation, "tokens / avg_ns", metric)
	}
}
