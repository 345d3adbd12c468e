package format

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// ReportCell reports an invalid cell, whose row is left out.
func (o *Output) ReportCell(t *grid.Table, row grid.Row, column int, cause string) {
	o.ReportLine(schema.RuleSchema, schema.Error, row.Line,
		fmt.Sprintf("%q in the column %q %s", plain.Shorten(row.Cell(column), 60), plain.Shorten(t.Header.Cell(column), 60), cause),
		"The row is left out. Say under `columns` in the sidecar how to read the column, or to ignore it.")
}

// Tables returns the file's tables of a shape, and reports those without rows.
// It returns none if they pass a limit.
func (o *Output) Tables(in *Input, shape grid.Shape) []*grid.Table {
	if !in.Prose() {
		return nil
	}
	tables := grid.Find(in.Text, shape)
	if n := len(tables); n > 0 && tables[n-1].TooLarge {
		o.Report(schema.RuleUnreadable, schema.Error, nil,
			"the file holds more than the limit of "+plain.Count(limits.Rows, "run")+" or "+plain.Count(limits.Values, "value"),
			RemedyTooLarge)
		return nil
	}
	for _, t := range tables {
		if len(t.Rows) == 0 {
			o.ReportLine(schema.RuleIncomplete, schema.Warning, t.Header.Line,
				"this table has a header, but no measurements", "Measure again, or accept this finding in benchbook.yaml.")
		}
	}
	return tables
}

// Aligned reports whether a row's cells line up with its header, and else why not.
// A spreadsheet may leave out the empty cells at the end of a row; a tool does not.
func (o *Output) Aligned(t *grid.Table, row grid.Row, ragged bool) bool {
	named := len(t.Keys)
	for named > 0 && t.Keys[named-1] == "" {
		named--
	}
	switch n := len(row.Cells); {
	case row.NextHeader:
	case row.Cut:
		o.ReportLine(schema.RuleIncomplete, schema.Warning, row.Line,
			"the file is cut off in this row; only the whole ones before it were read",
			"Add the whole file, or measure the missing rows again.")
	case n > len(t.Keys) || (n < named && !ragged):
		o.ReportLine(schema.RuleSchema, schema.Error, row.Line,
			fmt.Sprintf("the row has %s, but its header on line %d has %d", plain.Count(n, "cell"), t.Header.Line, len(t.Keys)),
			RemedyBrokenRow)
	default:
		return true
	}
	return false
}

// Cell reads a number from a cell. Its Value is NaN if the cell is blank, and ok is false if the cell
// was reported. Whole marks a column that counts something. If there are units, the cell may have no other.
func (o *Output) Cell(t *grid.Table, row grid.Row, column int, whole bool, units ...string) (n grid.Number, ok bool) {
	n, err := t.Parse(row.Cell(column), column, whole)
	switch {
	case errors.Is(err, grid.ErrBlank):
		return grid.Number{Value: math.NaN(), Spread: math.NaN()}, true
	case errors.Is(err, grid.ErrAmbiguous):
		err = fmt.Errorf("%w; add decimal: point or decimal: comma to its entry in `columns`", err)
	case err == nil && n.Unit != "" && units != nil && !slices.Contains(units, strings.ToLower(n.Unit)):
		err = errors.New("has a unit that the tool does not print")
	}
	if err != nil {
		o.ReportCell(t, row, column, err.Error())
	}
	return n, err == nil
}

// Dates reads a column of dates, one for each row. Without an order, the
// column's own dates settle it. The first cell that gives no date is reported.
func (o *Output) Dates(t *grid.Table, column int, order DateOrder) []schema.Fact {
	read := lo.Map(t.Rows, func(row grid.Row, _ int) date { return readDate(row.Cell(column)) })
	onlyDayFirst := slices.ContainsFunc(read, func(d date) bool { return d.dayFirst != "" && d.monthFirst == "" })
	onlyMonthFirst := slices.ContainsFunc(read, func(d date) bool { return d.dayFirst == "" && d.monthFirst != "" })
	if onlyDayFirst && !onlyMonthFirst {
		order = cmp.Or(order, DayFirst)
	} else if onlyMonthFirst && !onlyDayFirst {
		order = cmp.Or(order, MonthFirst)
	}
	dates, reported := make([]schema.Fact, len(t.Rows)), false
	for i, row := range t.Rows {
		cell := strings.TrimSpace(row.Cell(column))
		if dates[i] = (schema.Fact{Value: read[i].in(order), Spelling: cell}); dates[i].Value == "" {
			dates[i].Value = countedDate(cell)
		}
		if dates[i].Value != "" || reported || row.Cut || !strings.ContainsAny(cell, "0123456789") {
			continue
		}
		cause, remedy := "is no date that benchbook reads", "State the date in the sidecar, as 2026-03-01."
		if read[i].dayFirst != "" {
			cause = "could have its day or its month first"
			remedy = "Map a spreadsheet's column to {field: date, order: day-first} or month-first, or state the date in the sidecar."
		}
		o.ReportLine(schema.RuleMissingTelemetry, schema.Warning, row.Line,
			fmt.Sprintf("%.48q %s, so dates like it are left out", cell, cause), remedy).Fields = []string{"date"}
		reported = true
	}
	return dates
}
