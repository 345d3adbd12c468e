package report

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
)

// A table is rows of plain text under headings, with notes below. A column that no row fills is left out.
type table struct {
	// caption stands above the table. A table without rows has only its notes.
	caption string
	head    []string
	rows    [][]string
	// figures has the indexes of the columns that align right.
	figures []int
	// footnotes and then notes stand below the table.
	footnotes, notes []string
}

// widths measures text in the same way in every locale.
var widths = &runewidth.Condition{StrictEmojiNeutral: true}

// render returns the table as "markdown", in GitHub's dialect, and otherwise as text.
func (t *table) render(format string) string {
	escape, layOut := plain.Line, t.text
	if format == "markdown" {
		escape, layOut = escapeMarkdown, t.markdown
	}
	if len(t.rows) == 0 {
		return escape(strings.Join(t.notes, " ")) + "\n"
	}
	filled := lo.Filter(lo.Range(len(t.head)), func(col, _ int) bool {
		return col == 0 || slices.ContainsFunc(t.rows, func(row []string) bool { return row[col] != "" })
	})
	var cells [][]string
	for _, row := range slices.Concat([][]string{t.head}, t.rows) {
		cells = append(cells, lo.Map(filled, func(col, _ int) string { return escape(row[col]) }))
	}
	right := lo.Map(filled, func(col, _ int) bool { return slices.Contains(t.figures, col) })
	lines := layOut(cells, right)
	if t.caption != "" {
		lines = slices.Insert(lines, 0, escape(t.caption), "")
	}
	for _, note := range t.notes {
		lines = append(lines, "", escape(note))
	}
	return strings.Join(lines, "\n") + "\n"
}

// text aligns the cells, and gives each footnote a line.
func (t *table) text(cells [][]string, right []bool) (lines []string) {
	size := make([]int, len(right))
	for _, row := range cells {
		for i, cell := range row {
			size[i] = max(size[i], widths.StringWidth(cell))
		}
	}
	for _, row := range cells {
		for i, cell := range row {
			if row[i] = widths.FillRight(cell, size[i]); right[i] {
				row[i] = widths.FillLeft(cell, size[i])
			}
		}
		lines = append(lines, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	if len(t.footnotes) > 0 {
		lines = append(lines, "")
	}
	for _, footnote := range t.footnotes {
		lines = append(lines, plain.Line(footnote))
	}
	return lines
}

func (t *table) markdown(cells [][]string, right []bool) (lines []string) {
	rule := make([]string, len(right))
	for i := range rule {
		if rule[i] = "---"; right[i] {
			rule[i] = "---:"
		}
	}
	for _, row := range slices.Insert(cells, 1, rule) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	if len(t.footnotes) > 0 {
		lines = append(lines, "", escapeMarkdown(strings.Join(t.footnotes, ". ")+"."))
	}
	return lines
}

// escapeMarkdown makes Markdown show text as it is. An underscore inside a word, as in
// Q4_K_M, has no meaning there and stays bare.
func escapeMarkdown(text string) string {
	text = plain.Line(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= '0' && text[i] <= '9' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z')
	}
	var b strings.Builder
	for i := range len(text) {
		c := text[i]
		if strings.IndexByte("\\`*[]<>|~&$@#!", c) >= 0 || c == '_' && (!inWord(i-1) || !inWord(i+1)) {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return b.String()
}
