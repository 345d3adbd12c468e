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
	var parts []string
	for _, cards := range groups {
		lead := cards[0]
		if len(cards) > 1 {
			lead = a.Lead()
		}
		parts = append(parts, verdictOf(lead, format))
		if format != "markdown" && lead.Standings.Contests > 0 {
			parts = append(parts, bars(lead).render(format))
		}
		if len(t.Rows) > 0 {
			parts = append(parts, grid(a, cards).render(format))
		}
	}
	return write(w, strings.Join(parts, "\n"))
}

// verdictOf returns a card's sentences: a line for each, or in Markdown one paragraph.
func verdictOf(c *show.Card, format string) (text string) {
	if format != "markdown" {
		for _, line := range append([]string{c.Verdict.String()}, c.Lines...) {
			text += plain.Line(line) + "\n"
		}
		return text
	}
	for _, span := range c.Verdict {
		if span.Strong {
			text += "**" + escapeMarkdown(span.Text) + "**"
		} else {
			text += escapeMarkdown(span.Text)
		}
	}
	return show.Join(" ", text, escapeMarkdown(show.Join(" ", c.Lines...))) + "\n"
}

const (
	barWidth = 24
	// maxBars is the most rivals that get a bar. The table has them all.
	maxBars = 12
)

// bars draws each rival's ratio to the reference.
func bars(c *show.Card) *table {
	t := &table{head: []string{"", "", "typical", "best in"}, figures: []int{2, 3}}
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
		t.rows = append(t.rows, []string{show.Short(c.Name(r), maxName), bar, ratio, show.BestIn(r)})
	}
	if more := len(c.Standings.Rivals) - len(t.rows); more > 0 {
		t.rows = append(t.rows, []string{plain.Int(more) + " more in the table", "", "", ""})
	}
	return t
}

// longNote is the most characters of a cell's note that may widen its column.
const longNote = 24

// grid lays out some cards of an answer. A long note becomes a footnote.
func grid(a *show.Answer, cards []*show.Card) *table {
	t, out := a.Table, &table{}
	if len(a.Scope) > 0 {
		out.caption = a.Scope.String() + ":"
	}
	for _, d := range t.Query.Rows {
		out.head = append(out.head, d.Label)
	}
	for _, c := range cards {
		out.caption = show.Join(" ", out.caption, bracketed(c.Heading, show.Join("; ", c.Workload, c.Basis()))+".")
		for _, name := range a.Columns {
			out.figures, out.head = append(out.figures, len(out.head)), append(out.head, cmp.Or(name.String(), c.Heading))
		}
		out.notes = append(out.notes, c.Footnotes...)
	}
	starred, numbers := false, map[string]int{}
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
						out.footnotes = append(out.footnotes, fmt.Sprintf("[%d] %s", numbers[note], note))
					}
					figure, note = fmt.Sprintf("%s [%d]", figure, numbers[note]), ""
				}
				if cell.Star {
					figure, starred = "★ "+figure, true
				}
				row = append(row, bracketed(figure, note))
			}
		}
		out.rows = append(out.rows, row)
	}
	if starred {
		out.notes = append(out.notes, a.StarNote())
	}
	out.notes = lo.Compact([]string{show.Join(" ", lo.Uniq(out.notes)...)})
	return out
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
