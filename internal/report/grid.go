package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
)

// Grid writes a table with its answer as "text", "markdown", "json" or "csv".
func Grid(w io.Writer, t *compare.Table, format string) error {
	if len(t.Rows)*len(t.Columns)*len(t.Layers) > compare.MaxCells {
		return fmt.Errorf("a table of %d rows and %d columns passes the limit of %d cells; narrow it with a filter",
			len(t.Rows), len(t.Columns), compare.MaxCells)
	}
	a := show.AnswerOf(t)
	switch format {
	case "json":
		return gridJSON(w, a)
	case "csv":
		return gridCSV(w, a)
	}
	// Without columns, the figures stand side by side under the first one's answer.
	groups := [][]*show.Card{a.Cards}
	if len(t.Query.Columns) > 0 {
		groups = lo.Chunk(a.Cards, 1)
	}
	d := newDocument(format)
	for _, cards := range groups {
		lead := cards[0]
		if len(cards) > 1 {
			lead = a.Lead()
		}
		if d.markdown {
			d.add(show.Join(" ", withBold(d, lead.Verdict), d.escape(show.Join(" ", lead.Lines...))))
		} else {
			d.paragraph(append([]string{lead.Verdict.String()}, lead.Lines...)...)
		}
		if !d.markdown && lead.Standings.Contests > 0 {
			d.table([]string{"", "", "typical", "best in"}, bars(lead), 2, 3)
		}
		if len(t.Rows) > 0 {
			grid(d, a, cards)
		}
	}
	return d.write(w)
}

func withBold(d *document, s show.Sentence) (text string) {
	for _, span := range s {
		if span.Strong {
			text += "**" + d.escape(span.Text) + "**"
		} else {
			text += d.escape(span.Text)
		}
	}
	return text
}

const (
	barWidth = 24
	// maxBars is the most rivals that get a bar. The table has them all.
	maxBars = 12
)

// bars draws each rival's ratio to the reference.
func bars(c *show.Card) (rows [][]string) {
	rivals := lo.Filter(c.Standings.Rivals, func(r *compare.Rival, _ int) bool { return r.Contests > 0 })
	drawn := lo.Filter(rivals, func(r *compare.Rival, _ int) bool { return r.HasRatio() })
	longest := lo.Max(lo.Map(drawn, func(r *compare.Rival, _ int) float64 { return r.Ratio }))
	for _, r := range lo.Slice(rivals, 0, maxBars) {
		var bar, ratio string
		switch {
		case r.HasRatio():
			bar, ratio = strings.Repeat("█", max(1, int(math.Round(barWidth*r.Ratio/longest)))), show.RivalRatio(r)
		case len(r.Ratios) > 0:
			ratio = show.RivalRatio(r)
		default:
			bar = "never met " + show.Short(c.Name(c.Standings.Reference), barWidth)
		}
		rows = append(rows, []string{show.Short(c.Name(r), maxName), bar, ratio, show.BestIn(r)})
	}
	if more := len(c.Standings.Rivals) - len(rows); more > 0 {
		rows = append(rows, []string{plain.Int(more) + " more in the table", "", "", ""})
	}
	return rows
}

// longNote is the most characters of a cell's note that may widen its column.
const longNote = 24

// grid lays out some cards of an answer. A long note becomes a footnote.
func grid(d *document, a *show.Answer, cards []*show.Card) {
	t, caption := a.Table, ""
	if len(a.Scope) > 0 {
		caption = a.Scope.String() + ":"
	}
	head := lo.Map(t.Query.Rows, func(dim compare.Dimension, _ int) string { return dim.Label })
	var notes, footnotes []string
	for _, c := range cards {
		caption = show.Join(" ", caption, bracketed(c.Heading, show.Join("; ", c.Workload, c.Basis()))+".")
		for _, name := range a.Columns {
			head = append(head, cmp.Or(name.String(), c.Heading))
		}
		notes = append(notes, c.Footnotes...)
	}
	var rows [][]string
	starNote, numbers := "", map[string]int{}
	for i, h := range t.Rows {
		row := compare.Texts(t.Query.Rows, h.Result)
		if lo.EveryBy(row, lo.IsEmpty) {
			row[0] = "unknown"
		}
		for _, c := range cards {
			for j := range t.Columns {
				cell := c.Cell(i, j)
				figure, note := cellText(cell), show.Notes(cell)
				if utf8.RuneCountInString(note) > longNote {
					if numbers[note] == 0 {
						numbers[note] = len(numbers) + 1
						footnotes = append(footnotes, fmt.Sprintf("[%d] %s.", numbers[note], note))
					}
					figure, note = fmt.Sprintf("%s [%d]", figure, numbers[note]), ""
				}
				if cell.Star {
					figure, starNote = "★ "+figure, a.StarNote()
				}
				row = append(row, bracketed(figure, note))
			}
		}
		rows = append(rows, row)
	}
	d.paragraph(caption)
	d.table(head, rows, lo.Range(len(head))[len(t.Query.Rows):]...)
	d.paragraph(footnotes...)
	d.paragraph(append(lo.Uniq(notes), starNote)...)
}

// cellText returns a cell's figure, or why it has none.
func cellText(c compare.Cell) string {
	switch {
	case c.State == compare.NotRun:
		return "not run"
	case c.State == compare.Failed:
		return show.Failure(c.Result)
	case c.Value == nil:
		return c.Reason
	}
	return show.Value(c.Value.Metric.Name, c.Value.Metric.Value)
}
