package grid

import (
	"strings"
	"unicode"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/text"
)

// Split returns the cells of one line, in place of those that it is given.
func (t *Table) Split(line string, cells []string) []string {
	return t.split(&text.Scanner{Line: line}, cells[:0]).Cells
}

// split reads the row that starts on the scanner's line. Cells is room for it.
func (t *Table) split(lines *text.Scanner, cells []string) Row {
	row := Row{Line: lines.Number, Unended: lines.Unended}
	if t.Markdown() {
		line := strings.TrimSpace(lines.Line)
		row.Cells = splitPipes(line)
		if len(t.Keys) > 0 && len(row.Cells) == len(t.Keys)+1 && t.closed && line[0] != '|' {
			row.Cells = row.Cells[1:] // A log message without a line end stands before the row.
		}
		row.Cut = lines.Unended && t.closed && strings.HasPrefix(line, "|") &&
			(!strings.HasSuffix(line, "|") || len(row.Cells) < len(t.Keys))
		return row
	}
	row.Cells, row.Cut = t.splitSeparated(lines, cells)
	row.Cut = row.Cut || lines.Unended && len(row.Cells) < t.narrowest
	for len(t.Keys) > 0 && len(row.Cells) > len(t.Keys) && row.Cells[len(row.Cells)-1] == "" {
		row.Cells = row.Cells[:len(row.Cells)-1]
	}
	return row
}

func splitPipes(line string) []string {
	line = strings.TrimPrefix(strings.TrimLeft(line, "> \t"), "|")
	line = strings.ReplaceAll(line, `\|`, "\x00")
	cells := strings.SplitN(strings.TrimSuffix(line, "|"), "|", limits.Values)
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.Trim(strings.ReplaceAll(cell, "**", ""), " \t`"), "\x00", "|")
	}
	return cells
}

// splitSeparated reads a CSV record. Unlike encoding/csv, it reads on after a
// stray quote, and tells a record that was cut off from one that is malformed.
func (t *Table) splitSeparated(lines *text.Scanner, cells []string) (_ []string, cut bool) {
	allQuoted := true
	for rest := lines.Line; len(cells) <= limits.Values; {
		if rest = t.unpadded(rest); strings.HasPrefix(rest, `"`) {
			ahead := *lines
			cell, after, closed := unquote(rest[1:], &ahead)
			if after = t.unpadded(after); closed && after == "" {
				*lines = ahead
				return append(cells, strings.TrimSpace(cell)), false
			} else if closed && after[0] == t.separator {
				cells, *lines, rest = append(cells, strings.TrimSpace(cell)), ahead, after[1:]
				continue
			} else if !closed && (ahead.Number == lines.Number || len(t.Keys) > 1 && ahead.Unended && !t.rowFollows(*lines)) {
				*lines = ahead
				return append(cells, cell), true
			}
		}
		end := strings.IndexByte(rest, t.separator)
		if end < 0 || len(cells) == len(t.Keys)-1 && isProse(rest[:end], rest[end+1:], t.separator) {
			// Where every cell is quoted, an empty last one is the cut after a separator.
			cut = rest == "" && allQuoted && lines.Unended && len(cells) > 1 && len(cells) < len(t.Keys) && t.Keys[len(cells)] != ""
			return append(cells, strings.TrimSpace(rest)), cut
		}
		cells, rest, allQuoted = append(cells, strings.TrimSpace(rest[:end])), rest[end+1:], false
	}
	return cells, false
}

// unpadded drops the blanks that a text starts with.
func (t *Table) unpadded(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') && s[0] != t.separator {
		s = s[1:]
	}
	return s
}

// rowFollows tells a stray quote, below which rows go on, from a cell of several lines.
func (t *Table) rowFollows(lines text.Scanner) bool {
	for lines.Scan() {
		if strings.TrimSpace(lines.Line) != "" {
			return strings.Count(lines.Line, string(t.separator))+1 >= t.narrowest
		}
	}
	return true
}

// unquote reads from after an opening quote to the closing one.
func unquote(rest string, lines *text.Scanner) (cell, after string, closed bool) {
	var b strings.Builder
	for {
		part, tail, found := strings.Cut(rest, `"`)
		b.WriteString(part)
		switch {
		case found && strings.HasPrefix(tail, `"`):
			b.WriteByte('"')
			rest = tail[1:]
		case found:
			return b.String(), tail, true
		case !lines.Scan():
			return b.String(), "", false
		default:
			b.WriteByte('\n')
			rest = lines.Line
		}
	}
}

// isProse recognises a last cell with the commas of a sentence left unquoted.
func isProse(first, others string, separator byte) bool {
	return strings.Contains(strings.TrimSpace(first), " ") && strings.ContainsFunc(first, unicode.IsLetter) &&
		strings.HasPrefix(others, " ") && strings.ContainsFunc(others, unicode.IsLetter) && others[len(others)-1] != separator
}
