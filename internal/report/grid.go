package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// MaxCells bounds a table's rows × columns × metrics, as every cell is written.
const MaxCells = 1_000_000

// Grid writes a table as "text", "markdown", "json" or "csv".
func Grid(w io.Writer, t *compare.Table, format string) error {
	if len(t.Rows)*len(t.Columns)*len(t.Layers) > MaxCells {
		return fmt.Errorf("a table of %d rows and %d columns passes the limit of %d cells; narrow it with a filter", len(t.Rows), len(t.Columns), MaxCells)
	}
	switch format {
	case "json":
		return gridJSON(w, t)
	case "csv":
		return gridCSV(w, t)
	}
	// Without columns, the metrics stand side by side.
	for i, layers := range lo.Chunk(t.Layers, lo.Ternary(len(t.Query.Columns) == 0, len(t.Layers), 1)) {
		if i > 0 {
			fmt.Fprintln(w)
		}
		if err := grid(t, layers, format == "text" && len(t.Columns) > 1).Write(w, format); err != nil {
			return err
		}
	}
	return nil
}

// longNote is the most characters that a cell's note may have where footnotes are allowed.
const longNote = 24

// grid lays out some metrics of a table. A terminal cannot wrap a cell, so for one,
// footnotes take the notes that would widen a column.
func grid(t *compare.Table, layers []*compare.Layer, withFootnotes bool) *Table {
	q, out := t.Query, &Table{}
	for _, f := range q.Where {
		if len(f.Values) == 1 && f.Values[0] != "" && f.Kind != schema.KindWorkload {
			out.caption = show.Join(" · ", out.caption, show.DimensionValue(f.Dimension, f.Values[0]))
		}
	}
	if out.caption != "" {
		out.caption += ":"
	}
	for _, d := range q.Rows {
		out.column(d.Label, false)
	}
	for _, l := range layers {
		about := show.Join("; ", show.LayerWorkload(l), show.LayerBasis(l))
		out.caption = show.Join(" ", out.caption, bracketed(show.MeasureHeading(l.Measure), about)+".")
		for _, h := range t.Columns {
			out.column(cmp.Or(show.Head(q.Columns, h), show.MeasureHeading(l.Measure)), true)
		}
	}
	down, starred, numbers := t.RanksDown(), false, map[string]int{}
	for i, h := range t.Rows {
		row := slices.Clone(h.Texts)
		if lo.EveryBy(row, lo.IsEmpty) {
			row[0] = "unknown"
		}
		for _, l := range layers {
			for j := range t.Columns {
				c := l.Cell(i, j)
				star := lo.Ternary(down, c.BestInColumn, c.Best)
				figure, note := cellText(c, down)
				if withFootnotes && utf8.RuneCountInString(note) > longNote {
					if numbers[note] == 0 {
						numbers[note] = len(numbers) + 1
						out.footnotes = append(out.footnotes, fmt.Sprintf("[%d] %s", numbers[note], note))
					}
					figure, note = fmt.Sprintf("%s [%d]", figure, numbers[note]), ""
				}
				star = star && c.Value != nil
				row, starred = append(row, bracketed(lo.Ternary(star, "★ ", "")+figure, note)), starred || star
			}
		}
		out.rows = append(out.rows, row)
	}
	out.dropEmpty()
	out.notes = []string{show.Layer(lo.Ternary(len(layers) > 1, t.Lead(), layers[0])).String()}
	for _, l := range layers {
		out.notes = append(out.notes, show.LayerCaveats(l)...)
	}
	if starred {
		out.notes = append(out.notes, "★ marks the best of a "+lo.Ternary(down || len(q.Columns) == 0, "column", "row")+", and what is within 2% of it.")
	}
	return out
}

// cellText returns a cell's figure, or why it has none, and the note that goes with it.
func cellText(c compare.Cell, down bool) (figure, note string) {
	switch {
	case c.State == compare.NotRun:
		return "not run", ""
	case c.State == compare.Failed:
		return show.Failure(c.Result), ""
	case c.Value == nil:
		return c.Reason, ""
	}
	v := c.Value
	noisy := lo.Ternary(!down && c.Against.Outcome == compare.Noisy, show.Outcome(compare.Noisy), "")
	unranked := lo.Ternary(c.State == compare.Unranked && c.Reason != "not ranked", "not ranked: "+c.Reason, "")
	return show.Value(v.Metric.Name, v.Metric.Value), show.Join("; ", lo.Uniq([]string{show.CellName(c), show.Speculation(v.Entry), show.Repeats(v), noisy, unranked})...)
}
