package grid

import (
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/text"
)

// titleLines is how far down a sheet a header without a hint may stand.
const titleLines = 100

// A Shape describes the tables that a reader wants.
type Shape struct {
	// Hint is a lower-case word in the header of a tool's table. Such a table is
	// found anywhere in a log, and other lines may stand between its rows.
	Hint string
	// Accept reports whether a table without rows yet has a wanted header.
	Accept func(t *Table) bool
	// Row tells rows from the log lines between them. If it is nil, all are rows.
	Row func(t *Table, cells []string) bool
	// MostRows replaces limits.Rows, for rows that are not runs.
	MostRows int
}

// Has reports whether a text holds a header of the shape.
func Has(content []byte, shape Shape) bool {
	f := finder{Shape: shape, lines: text.NewScanner(content)}
	for f.lines.Scan() {
		if f.header() != nil {
			return true
		}
	}
	return false
}

// Find returns the tables of a shape, in the order of the text. A form feed on
// a line of its own starts a new sheet.
func Find(content []byte, shape Shape) []*Table {
	f := finder{Shape: shape, lines: text.NewScanner(content)}
	var tables []*Table
	for f.lines.Scan() {
		if t := f.header(); t != nil {
			tables, f.open = append(tables, t), t
			f.rows, f.cells = f.rows+1, f.cells+len(t.Keys)
		} else if f.open != nil {
			f.row()
		}
		if f.rows > max(2*limits.Rows, f.MostRows) || f.cells > limits.Values {
			tables[len(tables)-1].TooLarge = true
			break
		}
	}
	return tables
}

type finder struct {
	Shape
	lines text.Scanner
	// open is the table that rows go to, and sheet the line where its sheet starts.
	open        *Table
	sheet       int
	rows, cells int
}

// header returns the table that starts on the current line, if any.
func (f *finder) header() *Table {
	line := f.lines.Line
	if line == "\f" {
		f.open, f.sheet = nil, f.lines.Number
	}
	if len(line) > 1<<16 || strings.TrimSpace(line) == "" || (f.Hint != "" && !text.Contains(line, f.Hint)) {
		return nil
	}
	if strings.Contains(line, `":`) || strings.HasSuffix(strings.TrimSpace(line), ":") {
		return nil // A key of JSON or YAML.
	}
	if f.open != nil && f.Hint == "" && !f.open.Markdown() && !strings.Contains(line, "|") && hasMeasurement(line) {
		return nil
	}
	separators := "|\t;,"
	if f.Hint == "" && f.open == nil && f.lines.Number-f.sheet > titleLines {
		if !strings.Contains(line, "|") || !f.ruleFollows() {
			return nil
		}
		separators = "|"
	}
	var best *Table
	after := f.lines
	for _, separator := range []byte(separators) {
		// A line without a separator may head a CSV file of one column, unless it is a row of Markdown.
		if strings.IndexByte(line, separator) < 0 && (separator != ',' || best != nil || line[0] == '|') {
			continue
		}
		ahead := f.lines
		t := &Table{separator: separator, closed: strings.HasSuffix(strings.TrimSpace(line), "|")}
		t.Header = t.split(&ahead, nil)
		t.Keys, t.Ruled = foldAll(t.Header.Cells), separator == '|' && f.ruleFollows()
		if t.narrowest = len(t.Keys); (best == nil || len(t.Keys) > len(best.Keys)) && f.Accept(t) {
			best, after = t, ahead
		}
	}
	f.lines = after
	return best
}

// hasMeasurement reports whether a line has a number with three decimals, as no header does. It
// spares the rows of a long table the search for one.
func hasMeasurement(line string) bool {
	digit := func(i int) bool { return '0' <= line[i] && line[i] <= '9' }
	for i := 1; i+3 < len(line); i++ {
		if line[i] == '.' && digit(i-1) && digit(i+1) && digit(i+2) && digit(i+3) {
			return true
		}
	}
	return false
}

func (f *finder) ruleFollows() bool {
	ahead := f.lines
	return ahead.Scan() && IsRule(ahead.Line)
}

// IsRule recognises the line below a Markdown header.
func IsRule(line string) bool {
	return strings.Contains(line, "-") && strings.Contains(line, "|") && strings.Trim(line, "|-:+> \t") == ""
}

func (f *finder) row() {
	t, line := f.open, strings.TrimSpace(f.lines.Line)
	if t.Markdown() {
		switch piped := strings.Contains(line, "|"); {
		case IsRule(line), line == "":
			return
		case !piped && f.Hint == "", piped && f.ruleFollows() && (f.Row == nil || !f.Row(t, splitPipes(line))):
			f.open = nil // Prose ends a spreadsheet's table, and another header ends any.
			return
		case !piped:
			return
		case f.ruleFollows() && !slices.ContainsFunc(splitPipes(line), IsNumber):
			t.Rows, f.open = append(t.Rows, Row{Line: f.lines.Number, NextHeader: true}), nil
			return
		}
	} else if strings.HasPrefix(line, "```") {
		return
	} else if strings.HasPrefix(line, "# ") {
		ahead := f.lines
		comment := t.split(&ahead, nil)
		t.Comments, f.cells = append(t.Comments, comment), f.cells+len(comment.Cells)
		return
	}
	row := t.split(&f.lines, make([]string, 0, len(t.Keys)))
	if !slices.ContainsFunc(row.Cells, func(cell string) bool { return cell != "" }) && !row.Cut {
		return
	}
	// A last line of prose has too few cells as well, but does not follow a row directly.
	if f.Hint != "" && len(row.Cells) == 1 && row.Line > t.LastLine()+1 && !strings.HasPrefix(line, `"`) {
		row.Cut = false
	}
	if !row.Cut && f.Row != nil && !f.Row(t, row.Cells) {
		return
	}
	if len(row.Cells) > 1 {
		t.narrowest = min(t.narrowest, len(row.Cells))
	}
	t.Rows = append(t.Rows, row)
	f.rows, f.cells = f.rows+1, f.cells+max(len(row.Cells), len(t.Keys))
}
