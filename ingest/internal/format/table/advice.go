package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

var speed = regexp.MustCompile(`(^|_)(tps|t_s|tk_s|tok(en)?s?_(per_)?s(ec|econd)?|throughput|speed|eval_rate|ttft|(pp|tg)\d+)$`)

// guess returns the field that a header suggests, for advice only.
func guess(key string) string {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
	}
	switch fast := speed.MatchString(key); {
	case strings.HasSuffix(key, "_norm"):
	case has("ttft", "first_token"):
		return schema.TTFT
	case fast && has("pp", "prompt", "prefill", "input"):
		return schema.PrefillTPS
	case fast && has("end_to_end", "e2e"):
		return schema.RequestOutputTPS
	case fast && has("throughput", "total", "aggregate"):
		return schema.TotalOutputTPS
	case fast:
		return schema.DecodeTPS
	case has("latency", "total_time"):
		return schema.E2E
	}
	return map[string]string{
		"gpu": "accelerator", "system": "hardware", "machine": "hardware", "host": "hardware", "device": "hardware",
		"model_name": "model", "quantization": "quant", "quantisation": "quant", "tool": "engine", "runtime": "engine",
		"input_len": "input_tokens", "prompt_tokens": "input_tokens", "output_len": "output_tokens", "batch_size": "concurrency",
		"ctx": schema.SettingContext, "ngl": schema.SettingGPULayers, "timestamp": "date",
	}[key]
}

func isSpeed(key string) bool { return len(key) < 60 && schema.Define(guess(key)).Timed }

// unmapped returns the table that looks most like results, and how much it does.
func unmapped(in *format.Input) (*grid.Table, float64) {
	head := in.Text[:min(len(in.Text), 1<<20)]
	isHeader := func(keys []string) bool {
		return len(keys) > 1 && !slices.ContainsFunc(keys, func(key string) bool { return len(key) > 60 || (key != "" && strings.Trim(key, "0123456789_") == "") })
	}
	for _, t := range grid.Find(head, grid.Shape{Header: func(keys []string) bool { return isHeader(keys) && slices.ContainsFunc(keys, isSpeed) }}) {
		if len(speedColumns(t)) > 0 {
			return t, 0.8
		}
	}
	for _, t := range grid.Find(head, grid.Shape{Header: isHeader}) {
		if len(t.Rows) > 0 && len(t.Rows[0].Cells) == len(t.Keys) && slices.ContainsFunc(t.Rows[0].Cells, grid.IsNumber) {
			return t, 0.3
		}
	}
	return nil, 0
}

// speedColumns returns the quoted headers that suggest a speed or a time, have
// numbers below them, and are not plain.
func speedColumns(t *grid.Table) (headers []string) {
	for i, key := range t.Keys {
		if _, isPlain := plainColumn(key); !isPlain && isSpeed(key) && len(headers) < 8 &&
			slices.ContainsFunc(t.Rows[:min(len(t.Rows), 20)], func(row grid.Row) bool { return grid.IsNumber(row.Cell(i)) }) {
			headers = append(headers, strconv.Quote(t.Header.Cell(i)))
		}
	}
	return headers
}

// suggestion returns a map as one line of YAML.
func suggestion(t *grid.Table) string {
	var entries []string
	taken := map[string]bool{}
	for _, key := range t.Keys {
		if c, isPlain := plainColumn(key); isPlain {
			taken[c.field], taken[c.name] = true, true
		}
	}
	none := len(speedColumns(t)) == 0
	for i, key := range t.Keys {
		_, isPlain := plainColumn(key)
		field := guess(key)
		if isPlain || key == "" || len(entries) == 16 || (field == "" && !none) {
			continue
		}
		if field == "" || taken[field] {
			field = "ignore"
		}
		entries, taken[field] = append(entries, strconv.Quote(plain.Shorten(t.Header.Cell(i), 80))+": "+field), true
	}
	return "columns: {" + strings.Join(entries, ", ") + "}"
}

const mapRemedy = "Check each entry against how it was measured, and put the map in the file's sidecar, NAME.EXT.meta.yaml. " +
	"A speed may be decode_tps, prefill_tps or total_output_tps; docs/formats.md lists all fields."

// Advise implements format.Adviser.
func (Reader) Advise(in *format.Input) (line int, message, remedy string) {
	t, _ := unmapped(in)
	message = "no header of this table names a metric"
	if headers := speedColumns(t); headers != nil {
		message = "the meaning of " + strings.Join(headers, ", ") + " is ambiguous, and is not guessed"
	}
	if in.Columns != nil {
		message = "no column of this table is one that `columns` maps to a metric"
	}
	return t.Header.Line, message + "; a map to start from is " + suggestion(t), mapRemedy
}

// reportUnread points out figures that a table without a map leaves unread.
func (s *sheet) reportUnread() {
	if headers := speedColumns(s.Table); headers != nil {
		s.out.ReportLine(schema.RuleUnknownFormat, schema.Note, s.Header.Line,
			fmt.Sprintf("the meaning of %s is ambiguous, so those figures are not read; a map to start from is %s", strings.Join(headers, ", "), suggestion(s.Table)), mapRemedy)
	}
}
