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
	doc     *document
	out     *format.Output
	rows    []row
	columns []column
	// unknown holds the indexes of the columns that nothing explains, and around such labels above the table.
	unknown []int
	around  []member
	// dates is keyed by a row's number. Good lists further words for success, and statuses is a cache.
	dates    map[int]schema.Fact
	good     []string
	statuses map[string]schema.Status
}

// leftOut holds the lines of the rows that give no run.
type leftOut struct{ empty, aggregates, comments, warmUps []int }

// Read implements format.Reader.
func (Reader) Read(in *format.Input, out *format.Output) {
	doc, numbered := newDocument(in), tree.NewArray(1)
	earlier := map[string]int{}
	tables := out.Tables(in, doc.shape())
	var sheets []*sheet
	for _, t := range tables {
		out.Form = tables[0].Form()
		m, first := doc.mappingAt(t.Header.Line), len(out.Drafts)
		s := &sheet{Table: t, mapping: m, doc: doc, out: out, columns: m.columns(t)}
		if len(s.columns) >= maxColumns && len(t.Keys) > maxColumns {
			out.ReportLine(schema.RuleIncomplete, schema.Warning, t.Header.Line,
				"only the first "+plain.Count(maxColumns, "column")+" of this table are read",
				"Map the columns that you do not need to ignore.")
		}
		s.takeUnits()
		s.takeRows(numbered)
		s.takeLabels()
		s.read()
		if in.Tables != nil {
			s.dropRepeats(first, earlier)
		}
		s.rows, sheets = nil, append(sheets, s)
	}
	if tables != nil {
		doc.reportLeftOut(out, tables)
	}
	doc.report(out, sheets)
}

// takeUnits takes the units from a first row that has nothing else.
func (s *sheet) takeUnits() {
	if len(s.Rows) == 0 || !s.isUnitRow(s.Rows[0]) {
		return
	}
	for i := range s.columns {
		if c := &s.columns[i]; c.unit == "" && !grid.Blank(s.Rows[0].Cell(c.index)) {
			c.unit = strings.Trim(s.Rows[0].Cell(c.index), "()[]")
		}
	}
	s.Rows = s.Rows[1:]
}

// takeRows keeps the lines of a table that are sound rows. Numbered gives each its number in the file.
func (s *sheet) takeRows(numbered *tree.Node) {
	left := &s.doc.left
	for _, line := range s.Comments {
		if slices.ContainsFunc(s.columns, func(c column) bool { return c.metric() && grid.IsNumber(line.Cell(c.index)) }) {
			left.comments = append(left.comments, line.Line)
		}
	}
	s.rows = make([]row, 0, len(s.Rows))
	for _, line := range s.Rows {
		if !line.Cut && (grid.Summary(line.Cells) || s.isRemark(line)) {
			continue
		}
		node := numbered.Append(tree.NewObject(line.Line))
		switch r := (row{Row: line, node: node, number: node.Index() + 1}); {
		case slices.ContainsFunc(line.Cells, func(cell string) bool { return strings.Contains(cell, "\x00") }):
			s.out.ReportLine(schema.RuleSchema, schema.Error, line.Line, "the row holds NUL bytes", format.RemedyBrokenRow)
		case !line.Cut && isCommented(line):
			left.comments = append(left.comments, line.Line)
		case !line.Cut && s.isAggregate(&r):
			left.aggregates = append(left.aggregates, line.Line)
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
		key, value := grid.Fold(label.Name), tree.NewString(label.Value, label.Line)
		base := column{index: -1, header: label.Name, label: value, outer: true}
		switch entry := s.folded[key]; {
		case s.Column(key) >= 0:
		case entry != nil:
			s.columns, s.doc.used[entry] = append(s.columns, columnsOf(entry, base)...), true
		case !label.Bold:
		case !isOuterFact(key):
			s.around = append(s.around, member{label.Name, value})
		case key != schema.FieldHardware && strings.Contains(label.Value, ", "):
			// A list or a sentence names no one model or engine. A machine is often named by its parts.
		case !s.doc.states(key):
			base.plain = true
			s.columns = append(s.columns, base.named(key))
		}
	}
}

// read drafts the runs of the sheet's rows.
func (s *sheet) read() {
	sound := s.prepare()
	if !s.doc.in.Shipped {
		s.reportUnread()
	}
	if !sound {
		return
	}
	rows, above := make([]*row, 0, len(s.rows)), map[int]string{}
	for i := range s.rows {
		if r := &s.rows[i]; s.exact && s.isAggregate(r) {
			s.doc.left.aggregates = append(s.doc.left.aggregates, r.Line)
		} else {
			r.Row, rows = s.filled(r.Row, above), append(rows, r)
		}
	}
	s.readDates(rows)
	columns := lo.ToSlicePtr(s.columns)
	if s.doc.in.EachRow.Text() == "request" {
		s.readRequests(rows, columns)
	} else {
		for _, r := range rows {
			if !s.readRow(r, columns) {
				s.doc.left.empty = append(s.doc.left.empty, r.Line)
			}
		}
	}
	s.reportSkipped()
}

// readDates reads the column of dates as a whole, as one row may settle the order of day and month for all.
func (s *sheet) readDates(rows []*row) {
	i := slices.IndexFunc(s.columns, func(c column) bool { return c.field == schema.FieldDate })
	if i < 0 {
		return
	}
	cells := make([]grid.Row, len(rows))
	for j, r := range rows {
		cells[j] = grid.Row{Line: r.Line, Cells: []string{s.cell(r, &s.columns[i]).text}}
	}
	s.dates = make(map[int]schema.Fact, len(rows))
	for j, date := range s.out.Dates(&grid.Table{Rows: cells}, 0, s.columns[i].order) {
		s.dates[rows[j].number] = date
	}
}

// filled gives the blank cells of columns with `fill` the text above them.
func (s *sheet) filled(row grid.Row, above map[int]string) grid.Row {
	for i := range s.columns {
		switch c := &s.columns[i]; {
		case !c.fill || c.index < 0 || c.index >= len(row.Cells):
		case slices.Contains([]string{"", `"`, "〃", "^"}, row.Cells[c.index]):
			row = row.With(c.index, above[c.index])
		default:
			above[c.index] = row.Cells[c.index]
		}
	}
	return row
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
	if count := len(lines); count > 0 {
		slices.Sort(lines)
		s.out.ReportLine(schema.RuleDuplicate, schema.Note, s.Header.Line,
			"this table repeats "+plain.Count(count, "result")+" from above, on "+lineList(slices.Compact(lines))+"; each counts once",
			"Nothing.")
	}
}

func (left leftOut) report(out *format.Output) {
	report := func(lines []int, level schema.Level, what, noun, remedy string) {
		if lines != nil {
			slices.Sort(lines)
			out.ReportLine(schema.RuleIncomplete, level, lines[0], what+countOnLines(lines, noun), remedy)
		}
	}
	report(left.empty, schema.Warning, "no measurements in ", "row",
		"Measure them, or accept this finding in benchbook.yaml. They are left out.")
	report(left.comments, schema.Warning, "left out as commented or struck through: ", "row",
		"Nothing, if they are no results; then accept this finding.")
	report(left.warmUps, schema.Note, "left out as warm-up: ", "request", "Nothing.")
	report(left.aggregates, schema.Note, "left out as totals or statistics of other rows: ", "row", "Nothing. Pages compute their own.")
}

// countOnLines returns words such as "3 cells, on lines 4, 7". A line that stands in lines twice is named once.
func countOnLines(lines []int, noun string) string {
	return plain.Count(len(lines), noun) + ", on " + lineList(lo.Uniq(lines))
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

// prepare settles units and the order of the columns, and reports whether they are unambiguous. One of our
// names yields to the map and to a nearer column: a fact is used where that is blank, and a figure is not.
func (s *sheet) prepare() bool {
	for i := range s.Keys {
		if entry, _, _ := s.entry(s.Table, i); entry == nil && !isPlain(s.Keys[i]) && len(s.unknown) < maxMembers {
			s.unknown = append(s.unknown, i)
		}
	}
	for i := range s.columns {
		if c := &s.columns[i]; s.exact && s.doc.in.RowsAt != nil {
			c.outer = strings.HasPrefix(c.header, "/") || strings.HasPrefix(c.header, "../")
		}
	}
	slices.SortStableFunc(s.columns, func(a, b column) int {
		return cmp.Or(figureOrder(a.field, a.stat)-figureOrder(b.field, b.stat), a.distance()-b.distance())
	})
	var kept []column
	seen := map[string]column{}
	for _, c := range s.columns {
		problem := c.settleUnit()
		if c.run != "" && s.doc.in.EachRow.Text() == "request" {
			problem = "has facts of its own, so it cannot be a figure of a request"
		}
		switch other, twice := seen[c.identity()]; {
		case !twice:
			seen[c.identity()] = c
		case c.distance() == other.distance() && (!s.exact || !c.plain):
			problem = fmt.Sprintf("and column %d, %q, both hold %s", other.index+1, plain.Shorten(other.header, 60), c.field)
		case c.metric() || c.field == "status":
			continue
		}
		if problem != "" {
			s.out.ReportLine(schema.RuleSchema, schema.Error, s.Header.Line,
				fmt.Sprintf("column %d, %q, %s", c.index+1, plain.Shorten(c.header, 60), problem),
				"Correct `columns`; docs/maps.md lists units, and how stat, case and workload tell columns apart.")
			return false
		}
		if kept = append(kept, c); c.field == "status" {
			s.good = s.goodWords(&c)
		}
	}
	s.columns, s.statuses = kept, map[string]schema.Status{}
	return true
}

// isUnitRow recognises a row without digits that gives only units, or dashes.
func (s *sheet) isUnitRow(row grid.Row) bool {
	for _, c := range s.columns {
		if cell := row.Cell(c.index); failedCell(cell) || !c.numeric() && c.field != "setting" && c.field != "detail" && !grid.Blank(cell) {
			return false
		}
	}
	return !row.Cut && !slices.ContainsFunc(row.Cells,
		func(cell string) bool { return len(cell) > 16 || strings.ContainsAny(cell, "0123456789") })
}
