package format

import (
	"errors"
	"fmt"
	"math"

	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// An Adviser is a Reader that can say what a file which it nearly knows lacks.
type Adviser interface {
	Advise(in *Input) (line int, message, remedy string)
}

// Prose reports whether the file has text outside JSON, where a table or a
// console block could be.
func (in *Input) Prose() bool { return in.JSON().Prose }

// Mentions reports whether the file is prose that has a lower-case word.
func (in *Input) Mentions(word string) bool { return in.Prose() && text.Contains(in.Text, word) }

// HasTable reports whether the file holds a table of a tool's shape.
func (in *Input) HasTable(shape grid.Shape) bool {
	return in.Mentions(shape.Hint) && grid.Has(in.Text, shape)
}

// Best returns the highest likeness among the file's JSON rows.
func (in *Input) Best(likeness func(row *tree.Node) float64) float64 {
	best := 0.0
	for row := range in.JSON().All() {
		if best = max(best, likeness(row)); best >= Sure {
			break
		}
	}
	return best
}

// Rows returns the JSON rows that are a format's, or broken. It leaves out what
// has little likeness and stands on its own, such as a log's JSON lines.
func (in *Input) Rows(likeness func(row *tree.Node) float64) []*tree.Node {
	if in.Best(likeness) < Sure {
		return nil
	}
	var rows []*tree.Node
	for _, doc := range in.JSON().Docs {
		switch {
		case doc.Kind() != tree.Array && (doc.Kind() == tree.Null || likeness(doc) > 0.4):
			rows = append(rows, doc)
		case doc.Kind() == tree.Array:
			rows = append(rows, doc.Items()...)
		}
	}
	return rows
}

// Marked returns Sure for an object with all the keys, and else the share that
// it has of them, scaled down.
func Marked(object *tree.Node, keys ...string) float64 {
	if share := Likeness(object, keys...); share < 1 {
		return 0.9 * share
	}
	return Sure
}

// ValidRow is Valid for a tool's row, where a null stands for one that was
// reported already.
func (o *Output) ValidRow(row *tree.Node, part string) bool { return row.Known() && o.Valid(row, part) }

// ReportLine adds a finding about a line.
func (o *Output) ReportLine(rule schema.Rule, level schema.Level, line int, message, remedy string) *schema.Finding {
	return o.Report(rule, level, tree.NewNull(line), message, remedy)
}

// ReportCut reports a row or block that the file ends in.
func (o *Output) ReportCut(line int, what string) {
	o.ReportLine(schema.RuleIncomplete, schema.Warning, line,
		"the file is cut off in this "+what+"; only the whole ones before it were read", "Add the whole file, or measure the missing rows again.")
}

// ReportCell reports a cell that costs its row.
func (o *Output) ReportCell(t *grid.Table, row grid.Row, column int, cause string) {
	o.ReportLine(schema.RuleSchema, schema.Error, row.Line,
		fmt.Sprintf("%q in the column %q %s", plain.Shorten(row.Cell(column), 60), plain.Shorten(t.Header.Cell(column), 60), cause),
		"Correct the cell, or remove the row. It is left out until then.")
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
			"the file holds more than the limit of "+plain.Count(limits.Rows, "run")+" or "+plain.Count(limits.Values, "value"), "Split it.")
		return nil
	}
	for _, t := range tables {
		if len(t.Rows) == 0 {
			o.ReportLine(schema.RuleIncomplete, schema.Warning, t.Header.Line,
				"this table has a header, but no measurements", "Measure again, or remove the table.")
		}
	}
	return tables
}

// Whole reports whether a row's cells line up with its header, and else why not.
// A spreadsheet may leave out the empty cells at the end of a row; a tool does not.
func (o *Output) Whole(t *grid.Table, row grid.Row, ragged bool) bool {
	named := len(t.Keys)
	for named > 0 && t.Keys[named-1] == "" {
		named--
	}
	switch n := len(row.Cells); {
	case row.Cut:
		o.ReportCut(row.Line, "row")
	case n > len(t.Keys) || (n < named && !ragged):
		o.ReportLine(schema.RuleSchema, schema.Error, row.Line,
			fmt.Sprintf("the row has %s, but its header on line %d has %d", plain.Count(n, "cell"), t.Header.Line, len(t.Keys)),
			"Quote cells that hold the separator, or add the row's own header. It is left out until then.")
	default:
		return true
	}
	return false
}

// Cell reads a number from a cell. Its Value is NaN if the cell is blank, and ok
// is false if the cell was reported. Whole marks a column that counts something.
func (o *Output) Cell(t *grid.Table, row grid.Row, column int, whole bool) (n grid.Number, ok bool) {
	n, err := t.Number(row, column, whole)
	switch {
	case errors.Is(err, grid.ErrBlank):
		return grid.Number{Value: math.NaN(), Spread: math.NaN()}, true
	case errors.Is(err, grid.ErrAmbiguous):
		o.ReportCell(t, row, column, err.Error()+"; write it without thousands marks, or with another number of decimals")
	case err != nil:
		o.ReportCell(t, row, column, err.Error())
	}
	return n, err == nil
}

// PutNumber adds a member to a row that is being built from text, unless the
// number is not finite or the row has the key.
func PutNumber(object *tree.Node, key string, v float64, line int) {
	if !math.IsNaN(v) && !math.IsInf(v, 0) && object.Get(key) == nil {
		object.Put(key, tree.NewNumber(v, "", line))
	}
}

// PutText is PutNumber for text, which must not be empty.
func PutText(object *tree.Node, key, s string, line int) {
	if s != "" && object.Get(key) == nil {
		object.Put(key, tree.NewString(s, line))
	}
}
