// Package table reads spreadsheets: CSV, TSV, Markdown tables, and workbooks
// that were turned into CSV. One row is one run. A column is read only if its
// header is one of our own names, or the sidecar's `columns` says what it holds.
package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "table".
type Reader struct{}

// Name implements format.Reader.
func (Reader) Name() string { return "table" }

// Detect implements format.Reader.
func (Reader) Detect(in *format.Input) float64 {
	if !in.Prose() {
		return 0
	}
	if grid.Has(in.Text, newMapping(in.Columns).shape()) {
		return format.Sure
	}
	_, likeness := unmapped(in)
	return likeness
}

// A sheet is one table, being read.
type sheet struct {
	*grid.Table
	out     *format.Output
	columns []column
	dates   []schema.Fact
}

// Read implements format.Reader.
func (Reader) Read(in *format.Input, out *format.Output) {
	m, rows := newMapping(in.Columns), tree.NewArray(1)
	var empty []int
	tables := out.Tables(in, m.shape())
	for _, t := range tables {
		out.Form = tables[0].Form()
		s := sheet{Table: t, out: out, columns: m.columns(t)}
		sound := s.prepare()
		if in.Columns == nil {
			s.reportUnread()
		}
		for i, row := range t.Rows {
			if !row.Cut && (grid.Summary(row.Cells) || s.isRemark(row)) {
				continue
			}
			node := rows.Append(tree.NewObject(row.Line))
			if sound && out.Aligned(t, row, true) && !s.readRow(node, row, s.dates[i]) {
				empty = append(empty, row.Line)
			}
		}
	}
	m.reportUnused(out, tables)
	if empty != nil {
		out.ReportLine(schema.RuleIncomplete, schema.Warning, empty[0],
			"no measurements in "+plain.Count(len(empty), "row")+", on "+lineList(empty), "Fill them in, or remove them. They are left out.")
	}
}

func lineList(lines []int) string {
	if len(lines) == 1 {
		return "line " + strconv.Itoa(lines[0])
	}
	var list []string
	for _, line := range lines[:min(len(lines), 8)] {
		list = append(list, strconv.Itoa(line))
	}
	if len(lines) > len(list) {
		list = append(list, "…")
	}
	return "lines " + strings.Join(list, ", ")
}

// isRemark recognises a line of text among the rows, such as a section's title.
func (s *sheet) isRemark(row grid.Row) bool {
	return len(row.Cells) == 1 && len(s.Keys) > 1 && !grid.IsNumber(row.Cells[0])
}

// prepare settles units and dates, and reports whether the columns are unambiguous.
func (s *sheet) prepare() bool {
	if len(s.Rows) > 0 && s.isUnitRow(s.Rows[0]) {
		for i := range s.columns {
			if c := &s.columns[i]; c.unit == "" && !grid.Blank(s.Rows[0].Cell(c.index)) {
				c.unit = strings.Trim(s.Rows[0].Cell(c.index), "()[]")
			}
		}
		s.Rows = s.Rows[1:]
	}
	s.dates = make([]schema.Fact, len(s.Rows))
	slices.SortStableFunc(s.columns, func(a, b column) int { return a.place() - b.place() })
	seen := map[string]*column{}
	for i := range s.columns {
		c := &s.columns[i]
		problem := c.settleUnit(s.Header.Cell(c.index))
		if other := seen[c.identity()]; other != nil {
			problem = fmt.Sprintf("and column %d, %q, both hold %s", other.index+1, plain.Shorten(s.Header.Cell(other.index), 60), c.field)
		}
		if problem != "" {
			s.out.ReportLine(schema.RuleSchema, schema.Error, s.Header.Line,
				fmt.Sprintf("column %d, %q, %s", c.index+1, plain.Shorten(s.Header.Cell(c.index), 60), problem),
				"Correct `columns` in the sidecar; docs/formats.md lists units, and how stat, case and workload tell columns apart.")
			return false
		}
		if seen[c.identity()] = c; c.field == "date" {
			s.dates = s.out.Dates(s.Table, c.index, c.order)
		}
	}
	return true
}

// isUnitRow recognises a row without digits that gives only units, or dashes.
func (s *sheet) isUnitRow(row grid.Row) bool {
	for _, c := range s.columns {
		if cell := row.Cell(c.index); !c.numeric() && c.field != "setting" && c.field != "detail" && !grid.Blank(cell) {
			return false
		}
	}
	return !row.Cut && !slices.ContainsFunc(row.Cells, func(cell string) bool { return len(cell) > 16 || strings.ContainsAny(cell, "0123456789") })
}
