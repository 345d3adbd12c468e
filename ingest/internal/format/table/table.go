// Package table reads results in their owner's own layout: CSV, TSV, Markdown tables,
// workbooks that were turned into CSV, and JSON. A row is one run, or one request. A column
// is read only if its header is one of our own names, or a map says what it holds.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unique"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "table".
type Reader struct{}

// Name implements format.Reader.
func (Reader) Name() string { return "table" }

// Detect implements format.Reader.
func (r Reader) Detect(in *format.Input) float64 {
	if !in.Prose() {
		return 0
	}
	if r.Accepts(in) {
		return format.Sure
	}
	_, likeness := unmapped(in)
	return likeness
}

// Accepts implements format.Adviser.
func (Reader) Accepts(in *format.Input) bool {
	return in.Prose() && grid.Has(in.Text, newDocument(in).shape())
}

// A sheet is one table, being read.
type sheet struct {
	*grid.Table
	*mapping
	doc  *document
	out  *format.Output
	rows []*row
	// unknown holds the columns that nothing explains.
	columns, unknown []*column
	// good lists further words for success.
	good   []string
	stamps format.Clock
	scratch
}

// scratch is memory that each row takes over from the one before. What a run keeps is copied out at its final size.
type scratch struct {
	rowCells []cell
	figures  []figure
	stats    []format.Stat
	metrics  []schema.Metric
	extras   []format.Extra
}

// Read implements format.Reader.
func (Reader) Read(in *format.Input, out *format.Output) {
	doc, numbered, earlier := newDocument(in), tree.NewArray(1), map[string]int{}
	tables := out.Tables(in, doc.shape())
	if tables == nil {
		return
	}
	out.Form = tables[0].Form()
	var keys []string
	for _, t := range tables {
		s, first := doc.newSheet(t, doc.mappingAt(t.Header.Line), nil, out), len(out.Drafts)
		s.takeUnits()
		s.takeRows(numbered)
		s.takeLabels()
		if s.read(); in.Tables != nil {
			s.dropRepeats(first, earlier)
		}
		keys = append(keys, t.Header.Cells...)
	}
	doc.reportLeftOut(out, tables)
	doc.report(out, tables[0].Header.Line, keys)
}

// maxColumns bounds the columns that are read of one table.
const maxColumns = 500

// newSheet gives each of a table's columns its meaning.
func (doc *document) newSheet(t *grid.Table, m *mapping, rows []*row, out *format.Output) *sheet {
	s := &sheet{Table: t, mapping: m, doc: doc, out: out, rows: rows}
	for i, key := range t.Keys {
		own := m.meaning(t, i)
		if s.has(i) {
			doc.used[own.entry] = true
			doc.used[doc.base.folded[key]] = doc.used[doc.base.folded[key]] || !m.exact // An entry of `tables` may override it.
		}
		if own.entry == nil && own.columns == nil && !doc.in.Shipped {
			s.unknown = append(s.unknown, &column{index: i, header: t.Header.Cell(i), key: unique.Make(t.Header.Cell(i))})
		}
		for _, c := range own.columns[:min(len(own.columns), maxColumns+1-len(s.columns))] {
			c.outer = m.exact && doc.in.RowsAt != nil && (strings.HasPrefix(c.header, "/") || strings.HasPrefix(c.header, "../"))
			if s.columns = append(s.columns, c); c.option("decimal") != "" {
				t.SetDecimalMark(i, c.option("decimal") == "comma")
			}
		}
	}
	if len(s.columns) > maxColumns {
		s.columns = s.columns[:maxColumns]
		out.ReportLine(schema.RuleIncomplete, schema.Warning, t.Header.Line,
			"only the first "+plain.Count(maxColumns, "column")+" of this table are read",
			"Map the columns that you do not need to ignore.")
	}
	return s
}

// takeUnits takes the units from a first row without digits that gives only those, or dashes.
func (s *sheet) takeUnits() {
	row := lo.FirstOr(s.Rows, grid.Row{Cut: true})
	isValue := func(cell string) bool { return len(cell) > 16 || strings.ContainsAny(cell, "0123456789") }
	isFact := func(c *column) bool {
		cell := row.Cell(c.index)
		return failedCell(cell) || !c.numeric() && c.field != "setting" && c.field != "detail" && !grid.Blank(cell)
	}
	if row.Cut || slices.ContainsFunc(row.Cells, isValue) || slices.ContainsFunc(s.columns, isFact) {
		return
	}
	for _, c := range s.columns {
		if c.unit == "" && !grid.Blank(row.Cell(c.index)) {
			c.unit = strings.Trim(row.Cell(c.index), "()[]")
		}
	}
	s.Rows = s.Rows[1:]
}

// takeRows keeps the lines of a table that are sound rows. Numbered gives each its number in the file.
func (s *sheet) takeRows(numbered *tree.Node) {
	for _, line := range s.Comments {
		if slices.ContainsFunc(s.columns, func(c *column) bool { return c.metric && grid.IsNumber(line.Cell(c.index)) }) {
			s.doc.omit(commentedRow, line.Line)
		}
	}
	for _, line := range s.Rows {
		isRemark := len(line.Cells) == 1 && len(s.Keys) > 1 && !hasNumber(line) // Such as a section's title.
		if !line.Cut && (isRemark || grid.Summary(line.Cells)) {
			continue
		}
		node := numbered.Append(tree.NewObject(line.Line))
		switch r := (&row{Row: line, node: node, number: node.Index() + 1}); {
		case slices.ContainsFunc(line.Cells, func(cell string) bool { return strings.Contains(cell, "\x00") }):
			s.out.ReportLine(schema.RuleSchema, schema.Error, line.Line, "the row holds NUL bytes", format.RemedyBrokenRow)
		case !line.Cut && isCommented(line):
			s.doc.omit(commentedRow, line.Line)
		case !line.Cut && s.omitsAggregate(r):
		case s.out.Aligned(s.Table, line, true):
			s.rows = append(s.rows, r)
		default:
			s.doc.cut = true
		}
	}
}

// takeLabels makes a column of each line above a Markdown table that the map names, or that has one of our
// names for a fact in bold. Such a name yields to what the owner states.
func (s *sheet) takeLabels() {
	if !s.Ruled {
		return
	}
	for _, label := range s.doc.outline().Labels(s.Header.Line) {
		key := grid.Fold(label.Name)
		base := column{index: -1, header: label.Name, label: tree.NewString(label.Value, label.Line), outer: true}
		field, _ := lookUpField(key)
		switch entry := s.folded[key]; {
		case s.Column(key) >= 0:
		case entry != nil:
			s.columns, s.doc.used[entry] = append(s.columns, columnsOf(entry, base)...), true
		case !label.Bold:
		case !isOuterFact(key):
			s.unknown = append(s.unknown, &base)
		case key != schema.FieldHardware && strings.Contains(label.Value, ", "):
			// A list or a sentence names no one model or engine. A machine is often named by its parts.
		case s.doc.in.States == nil || !s.doc.in.States(field):
			s.columns = append(s.columns, new(base.named(key)))
		}
	}
}

// read drafts the runs of the sheet's rows.
func (s *sheet) read() {
	s.reportUnread()
	if s.unknown = s.unknown[:min(len(s.unknown), maxMembers)]; !s.prepare() {
		return
	}
	s.fillDown()
	s.readDates()
	if s.doc.in.EachRow.Text() == "request" {
		s.readRequests()
		return
	}
	for _, r := range s.rows {
		s.readRow(r)
	}
}

// fillDown gives the blank cells of columns with `fill` the text above them.
func (s *sheet) fillDown() {
	for _, c := range s.columns {
		if !c.entry.Get("fill").Is(true) || c.index < 0 {
			continue
		}
		above := ""
		for _, r := range s.rows {
			if !slices.Contains([]string{"", `"`, "〃", "^"}, r.Cell(c.index)) {
				above = r.Cell(c.index)
			} else {
				r.setText(c.index, above)
			}
		}
	}
}

// readDates reads the column of dates as a whole, as one row may settle the order of day and month for all.
func (s *sheet) readDates() {
	if c, ok := lo.Find(s.columns, func(c *column) bool { return c.field == schema.FieldDate }); ok {
		cells := lo.Map(s.rows, func(r *row, _ int) grid.Row { return grid.Row{Line: r.Line, Cells: []string{s.cell(r, c).text}} })
		for i, date := range s.out.Dates(&grid.Table{Rows: cells}, 0, format.DateOrder(c.option("order"))) {
			s.rows[i].date = date
		}
	}
}

// dropRepeats drops the table's runs that an earlier table has in every fact and
// figure, as an overview has. They start at first; earlier maps runs to their tables.
func (s *sheet) dropRepeats(first int, earlier map[string]int) {
	var lines []int
	own := slices.DeleteFunc(s.out.Drafts[first:], func(d *format.Draft) bool {
		parts := []string{string(d.Status), d.Label}
		for _, field := range d.Fields() {
			parts = append(parts, field.Name, spelling(d, field))
		}
		for _, m := range d.Metrics {
			parts = append(parts, m.Name, m.Stat, m.Case, strconv.FormatFloat(m.Value, 'g', -1, 64))
		}
		key := strings.Join(parts, "\n")
		if line, seen := earlier[key]; seen && line != s.Header.Line {
			lines = append(lines, line)
			return true
		}
		earlier[key] = s.Header.Line
		return false
	})
	s.out.Drafts = s.out.Drafts[:first+len(own)]
	if len(lines) > 0 {
		s.out.ReportLine(schema.RuleDuplicate, schema.Note, s.Header.Line,
			"this table repeats "+plain.Count(len(lines), "result")+" from above, on "+lineList(lines)+"; each counts once", "Nothing.")
	}
}

// prepare settles units and the order of the columns, and reports whether they are unambiguous. One of our
// names yields to the map and to a nearer column: a fact is used where that is blank, and a figure is not.
func (s *sheet) prepare() bool {
	slices.SortStableFunc(s.columns, func(a, b *column) int {
		return cmp.Or(figureOrder(a.field, a.stat)-figureOrder(b.field, b.stat), a.distance()-b.distance())
	})
	var kept []*column
	seen := map[string]*column{}
	for _, c := range s.columns {
		problem := c.settleUnit()
		if c.run != "" && s.doc.in.EachRow.Text() == "request" {
			problem = "has facts of its own, so it cannot be a figure of a request"
		}
		switch other, twice := seen[c.identity()]; {
		case !twice:
			seen[c.identity()] = c
		case c.distance() == other.distance() && (!s.exact || c.entry != nil):
			problem = fmt.Sprintf("and column %d, %q, both hold %s", other.index+1, plain.Shorten(other.header, 60), c.field)
		case c.metric || c.field == "status":
			continue
		}
		if problem != "" {
			s.out.ReportLine(schema.RuleSchema, schema.Error, s.Header.Line,
				fmt.Sprintf("column %d, %q, %s", c.index+1, plain.Shorten(c.header, 60), problem),
				"Correct `columns`; docs/maps.md lists units, and how stat, case and workload tell columns apart.")
			return false
		}
		if kept = append(kept, c); c.field == "status" {
			s.good = s.goodWords(c)
		}
	}
	s.columns = kept
	return true
}
