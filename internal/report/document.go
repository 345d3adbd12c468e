package report

import (
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
)

// A document is paragraphs and tables, for a terminal or as Markdown in GitHub's dialect.
type document struct {
	markdown bool
	blocks   []string
}

// newDocument takes "markdown" or "text".
func newDocument(format string) *document { return &document{markdown: format == "markdown"} }

// write puts a blank line between the blocks.
func (d *document) write(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(d.blocks, "\n"))
	return err
}

// add adds a block of lines that are escaped already.
func (d *document) add(lines ...string) {
	if text := show.Join("\n", lines...); text != "" {
		d.blocks = append(d.blocks, text+"\n")
	}
}

// paragraph adds the sentences that are not empty. A terminal gives each a line.
func (d *document) paragraph(sentences ...string) {
	if d.markdown {
		sentences = []string{show.Join(" ", sentences...)}
	}
	d.add(lo.Map(sentences, func(s string, _ int) string { return d.escape(s) })...)
}

// item joins the lines of a list's item, which are escaped already.
func (d *document) item(indent int, lines ...string) string {
	lineEnd := "\n"
	if d.markdown {
		lineEnd = "\\\n"
	}
	return show.Join(lineEnd+strings.Repeat(" ", indent), lines...)
}

// code sets text apart that is to be copied. In Markdown, nothing in it becomes a link or a mention.
func (d *document) code(text string) string {
	if d.markdown && text != "" {
		return plain.Code(text)
	}
	return plain.Line(text)
}

// escape makes text show as it is. An underscore inside a word, as in Q4_K_M, has no
// meaning in Markdown and stays bare.
func (d *document) escape(text string) string {
	if text = plain.Line(text); !d.markdown {
		return text
	}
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

// widths measures text in the same way in every locale.
var widths = &runewidth.Condition{StrictEmojiNeutral: true}

// table adds rows of plain text, if there are any. Figures has the indexes of the columns that
// align right. A column that no row fills is left out.
func (d *document) table(head []string, rows [][]string, figures ...int) {
	if len(rows) == 0 {
		return
	}
	cells, rule := lo.Times(1+len(rows), func(int) []string { return make([]string, 0, len(head)) }), "|"
	for col, name := range head {
		if col > 0 && !slices.ContainsFunc(rows, func(row []string) bool { return row[col] != "" }) {
			continue
		}
		column := make([]string, 1+len(rows))
		column[0] = d.escape(name)
		for i, row := range rows {
			column[1+i] = d.escape(row[col])
		}
		fill, dashes := widths.FillRight, " --- |"
		if slices.Contains(figures, col) {
			fill, dashes = widths.FillLeft, " ---: |"
		}
		rule += dashes
		if !d.markdown {
			width := lo.Max(lo.Map(column, func(cell string, _ int) int { return widths.StringWidth(cell) }))
			column = lo.Map(column, func(cell string, _ int) string { return fill(cell, width) })
		}
		for i, cell := range column {
			cells[i] = append(cells[i], cell)
		}
	}
	if d.markdown {
		d.add(slices.Insert(lo.Map(cells, markdownRow), 1, rule)...)
	} else {
		d.add(lo.Map(cells, func(row []string, _ int) string { return strings.TrimRight(strings.Join(row, "  "), " ") })...)
	}
}

func markdownRow(cells []string, _ int) string { return "| " + strings.Join(cells, " | ") + " |" }
