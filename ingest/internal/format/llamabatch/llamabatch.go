// Package llamabatch reads llama-batched-bench and llama-sweep-bench, which print
// the same kind of table or JSON lines. One row is one run. Table rows become
// objects with the keys of the JSON form.
package llamabatch

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// A Reader reads the format that its value names.
type Reader string

// The readers.
const (
	Batched Reader = "llama-batched-bench"
	Sweep   Reader = "llama-sweep-bench"
)

// Name implements format.Reader.
func (r Reader) Name() string { return string(r) }

// Detect implements format.Reader.
func (r Reader) Detect(in *format.Input) float64 {
	if in.HasTable(r.shape()) {
		return format.Sure
	}
	return in.Best(r.likeness)
}

func (r Reader) likeness(row *tree.Node) float64 {
	if (row.Get("pl") != nil) != (r == Batched) {
		return 0
	}
	return format.Marked(row, "pp", "tg", "n_kv", "speed_pp", "speed_tg")
}

// columns maps a table's folded headers to the keys of the JSON form.
var columns = map[string]string{
	"pp": "pp", "tg": "tg", "b": "pl", "n_kv": "n_kv",
	"t_pp_s": "t_pp", "s_pp_t_s": "speed_pp", "t_tg_s": "t_tg", "s_tg_t_s": "speed_tg", "t_s": "t", "s_t_s": "speed",
}

// shape ends a table at the other tool's header, whose rows are as numeric as its own.
func (r Reader) shape() grid.Shape {
	return grid.Shape{
		Hint: "s_tg",
		Accept: func(t *grid.Table) bool {
			return t.Has("pp", "tg", "s_tg_t_s") && t.Has("b") == (r == Batched) && (r == Batched || t.Has("n_kv"))
		},
		Row: isRow,
	}
}

var decimals = regexp.MustCompile(`\d[.,]\d+$`)

// isRow tells a row, however garbled, from a command with a pattern such as "blk\.(0|1|2)".
func isRow(t *grid.Table, cells []string) bool {
	numbers := lo.CountBy(cells, func(cell string) bool { return grid.IsNumber(cell) && !strings.ContainsAny(cell, "BGM±") })
	return numbers == len(t.Keys) && len(cells) == numbers ||
		2*numbers > len(cells) && !grid.Summary(cells) && slices.ContainsFunc(cells, func(cell string) bool { return grid.IsNumber(cell) && decimals.MatchString(cell) })
}

// Read implements format.Reader.
func (r Reader) Read(in *format.Input, out *format.Output) {
	rows := in.Rows(r.likeness)
	if out.Form = "jsonl"; rows != nil {
		defer out.ReportJSON(in.JSON())
	}
	printed := tree.NewArray(1)
	tables := out.Tables(in, r.shape())
	for _, t := range tables {
		if len(rows) == 0 {
			out.Form = t.Form()
		}
		for _, row := range t.Rows {
			rows = append(rows, printed.Append(tableRow(out, t, row)))
		}
	}
	slices.SortStableFunc(rows, func(a, b *tree.Node) int { return a.Line() - b.Line() })

	around := surroundings{lines: text.NewScanner(in.Text), headers: map[int]*llamalog.Start{}}
	for i, row := range rows {
		if in.Prose() {
			around.readTo(row.Line())
		}
		if row.Parent() == printed && row.Kind() == tree.Object {
			for _, m := range around.parameters {
				format.PutFigure(row, m[1], m[2], row.Line())
			}
		}
		if out.ValidRow(row, "/$defs/result") {
			d := out.Numbered(i+1, row)
			r.readRow(d, row, around.starts.Current())
			// Nothing else says that a report's tables are of different things, and no repeats.
			if d.Label = around.title; len(tables) > 1 && d.Model.Value == "" && row.Parent() == printed {
				d.Set("table", strconv.Itoa(around.tables), schema.FromFile)
			}
		}
	}
	if tables != nil {
		around.readTo(math.MaxInt)
		r.readCrashes(out, tables, around.headers)
	}
}

// readCrashes drafts a failed run for a table that has an error in place of rows, and
// reports an error below rows.
func (r Reader) readCrashes(out *format.Output, tables []*grid.Table, starts map[int]*llamalog.Start) {
	for i, t := range tables {
		switch start := starts[t.Header.Line]; {
		case start == nil || start.Crash.Line < t.LastLine() || (i+1 < len(tables) && start.Crash.Line > tables[i+1].Header.Line):
		case len(t.Rows) > 0:
			out.ReportAborted(start.Crash)
		default:
			out.RetractLine(t.Header.Line) // The failed run says more than that the table is empty.
			r.describe(out.Crashed(t.Header.Line, start.Crash), start, 0)
		}
	}
}

// tableRow returns a row as an object, or null if it was reported.
func tableRow(out *format.Output, t *grid.Table, row grid.Row) *tree.Node {
	if !out.Aligned(t, row, false) {
		return tree.NewNull(row.Line)
	}
	node := tree.NewObject(row.Line)
	for i, header := range t.Keys {
		key, cell := columns[header], strings.TrimPrefix(row.Cell(i), "-")
		if key == "" || cell == "inf" || strings.HasPrefix(cell, "nan") { // A phase of no tokens has no rate.
			continue
		}
		n, ok := out.Cell(t, row, i, slices.Contains([]string{"pp", "tg", "pl", "n_kv"}, key), "s", "t/s", "tok/s", "tokens")
		if !ok {
			return tree.NewNull(row.Line)
		}
		format.PutNumber(node, key, n.Value, row.Line)
	}
	return node
}

// surroundings follows the lines around the rows.
type surroundings struct {
	lines  text.Scanner
	starts llamalog.Starts
	// parameters holds the name and value of each setting above the current table,
	// and next those for the table to come.
	parameters, next [][]string
	// tables counts the tables so far. title is the Markdown heading of the current
	// one, and heading that of the one to come.
	tables         int
	title, heading string
	// headers holds the start that printed each header, by its line.
	headers map[int]*llamalog.Start
}

var parameter = regexp.MustCompile(`\b(n_\w+|flash_attn|is_\w+) = (-?\d+)`)

func (s *surroundings) readTo(number int) {
	for s.lines.Number < number && s.lines.Scan() {
		line := s.lines.Line
		switch {
		case strings.Contains(line, "n_kv_max = "):
			s.next = parameter.FindAllStringSubmatch(line, 20)
		case strings.HasPrefix(line, "##"):
			s.heading = plain.Shorten(strings.Trim(line, "# "), 80)
		case text.Contains(line, "s_tg") && text.Contains(line, "t/s"):
			if s.next == nil && s.starts.Current().HasResults {
				s.starts = llamalog.Starts{} // A second table without a log of its own may be from anywhere.
			}
			s.parameters, s.next, s.headers[s.lines.Number] = s.next, nil, s.starts.Current()
			s.tables, s.title, s.heading = s.tables+1, s.heading, ""
		}
		s.starts.Read(line, s.lines.Number)
	}
}
