// Package grid finds tables in text, and reads the numbers in their cells. A
// table may be Markdown among prose or logs, or CSV with any usual separator
// below title rows.
package grid

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"
	"golang.org/x/text/unicode/norm"
)

// A Table is a header and the rows below it, without the blank ones.
type Table struct {
	Header Row
	// Keys holds the header's cells, folded.
	Keys []string
	Rows []Row
	// Comments holds the lines among the rows that start with "# ".
	Comments []Row
	// Ruled marks a Markdown header with its line of dashes below it.
	Ruled bool
	// TooLarge marks the table at which the file passed the limit of rows or values.
	TooLarge bool
	// Spell gives the cells of rows that hold none, as they are not made of text. It may be nil.
	Spell func(row, column int) string

	separator byte
	// closed marks a Markdown table whose lines end in a pipe.
	closed bool
	// narrowest is the fewest cells that a line has had.
	narrowest int
	// usages has one for each column, and then one for all. It is nil until a cell needs it.
	usages []usage
}

// A Row is one line of a table, or several where a quoted cell has line breaks.
type Row struct {
	Line  int
	Cells []string
	// Unended marks a last row without a line end, and Cut one that the file
	// clearly ends inside.
	Unended, Cut bool
	// NextHeader marks another table's header that has a row's words, such as pp512. It
	// has no cells, and stands here only because the ids of later runs count it.
	NextHeader bool
}

// MarkdownRow splits one line of a Markdown table. Log text may stand before it.
func MarkdownRow(line string, number int) Row {
	line = strings.TrimSpace(line)
	cells := splitPipes(line)
	if len(cells) > 2 && strings.HasSuffix(line, "|") && strings.IndexByte("|>", line[0]) < 0 && !IsNumber(cells[1]) {
		cells = cells[1:]
	}
	return Row{Line: number, Cells: cells}
}

// NewTable returns a table of cells that were split elsewhere. Its header has the line of its first row.
func NewTable(separator byte, header []string, rows ...Row) *Table {
	line := lo.FirstOrEmpty(rows).Line
	return &Table{Header: Row{Line: line, Cells: header}, Keys: foldAll(header), Rows: rows, separator: separator}
}

func foldAll(cells []string) []string {
	return lo.Map(cells, func(cell string, _ int) string { return Fold(cell) })
}

// Cell returns the text of a column, or "" if the row has no such column.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Cell returns the text of a column in the row of that index.
func (t *Table) Cell(row, column int) string {
	if t.Spell != nil {
		return t.Spell(row, column)
	}
	return t.Rows[row].Cell(column)
}

// Any reports whether a test holds for a column's cell in one of the first rows.
func (t *Table) Any(column, rows int, test func(cell string) bool) bool {
	for row := range min(rows, len(t.Rows)) {
		if test(t.Cell(row, column)) {
			return true
		}
	}
	return false
}

// Column returns the index of the first of these keys that the table has, or -1.
func (t *Table) Column(keys ...string) int {
	for _, key := range keys {
		if i := slices.Index(t.Keys, key); i >= 0 {
			return i
		}
	}
	return -1
}

// Has reports whether the table has all of these keys.
func (t *Table) Has(keys ...string) bool { return lo.Every(t.Keys, keys) }

// LastLine returns the line of the last row, or else of the header.
func (t *Table) LastLine() int { return lo.LastOr(t.Rows, t.Header).Line }

// Markdown reports whether pipes separate the cells.
func (t *Table) Markdown() bool { return t.separator == '|' }

// Form returns "markdown" or "csv".
func (t *Table) Form() string {
	if t.Markdown() {
		return "markdown"
	}
	return "csv"
}

// Fold returns a header as lower-case words joined by underscores, so that
// "Avg TS" is avg_ts and "t/s" is t_s.
func Fold(header string) string {
	folded, gap := make([]byte, 0, 128), false
	for _, r := range norm.NFKC.String(header) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			gap = len(folded) > 0
			continue
		}
		if gap {
			folded = append(folded, '_')
		}
		folded, gap = utf8.AppendRune(folded, unicode.ToLower(r)), false
	}
	return string(folded)
}

// Letters is Fold without the separators, for names that may differ in punctuation.
func Letters(name string) string { return strings.ReplaceAll(Fold(name), "_", "") }

// Summary reports whether a row's only text calls it a total or an average,
// as a spreadsheet's last row does. Such a row takes no number in its file, so the
// words here are fixed by the ids of runs.
func Summary(cells []string) bool {
	found := false
	for _, cell := range cells {
		if Blank(cell) || IsNumber(cell) {
			continue
		}
		if found || !slices.Contains([]string{"total", "totals", "grand_total", "subtotal", "sum", "average", "avg", "mean", "median"},
			Fold(cell)) {
			return false
		}
		found = true
	}
	return found
}
