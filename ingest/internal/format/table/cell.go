package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A row is a line of a table, or an object of a JSON file.
type row struct {
	grid.Row
	// node has the row's place. Facts are put into it under the names of their fields.
	node *tree.Node
	// number counts the file's rows from 1.
	number int
	date   schema.Fact
	// values holds JSON in place of the cells, and around the unknown keys of the objects above the row.
	values []*tree.Node
	around []member
}

// Cell returns the text of a column, or "" if the row has no such column.
func (r *row) Cell(column int) string {
	if r.values == nil {
		return r.Row.Cell(column)
	}
	n := r.value(column)
	return cmp.Or(strings.TrimSpace(n.Text()), n.NonFinite())
}

// value returns the JSON of a column, or nil.
func (r *row) value(column int) *tree.Node {
	if column < 0 || column >= len(r.values) {
		return nil
	}
	return r.values[column]
}

// setText gives a blank cell a text.
func (r *row) setText(column int, text string) {
	switch n := r.value(column); {
	case column < len(r.Cells):
		r.Cells[column] = text
	case r.values == nil || len(n.Items()) > 0:
	case n == nil:
		r.set(column, tree.NewString(text, 0))
	default:
		r.set(column, n.StandIn(tree.NewString(text, n.Line())))
	}
}

// set gives a row of JSON the value of a column.
func (r *row) set(column int, n *tree.Node) {
	for len(r.values) <= column {
		r.values = append(r.values, nil)
	}
	r.values[column] = n
}

// A cell is what one column holds in one row.
type cell struct {
	*column
	text string
	line int
	// source is the JSON value or the labelled line that the text is from, and nil for a table's own cell.
	source *tree.Node
	// misfit is the text of a cell that its column's pattern does not fit.
	misfit string
}

// text returns a column's text in a row, before any pattern.
func (s *sheet) text(r *row, c *column) string {
	if c.label != nil {
		return c.label.Text()
	} else if s.Markdown() {
		return grid.Plain(r.Cell(c.index))
	}
	return r.Cell(c.index)
}

// cell returns what a column holds in a row. It is empty where another entry of the column's list applies.
func (s *sheet) cell(r *row, c *column) cell {
	choice, _ := lo.Find(c.choices, func(n *tree.Node) bool { return s.holds(r, n.Get("where")) })
	if c.choices != nil && choice != c.entry {
		return cell{column: c}
	}
	at := cell{column: c, text: s.text(r, c), source: cmp.Or(c.label, r.value(c.index))}
	at.line = cmp.Or(at.source.Line(), r.Line)
	if c.pattern == nil || grid.Blank(at.text) {
		return at
	}
	if texts := c.pattern.captures(at.text); texts != nil {
		at.text = texts[c.capture]
		return at
	}
	switch failed := failedCell(at.text); {
	case !failed && c.capture == 0 && c.choices == nil:
		at.text, at.misfit = "", at.text
	case !failed || !c.metric:
		return cell{column: c}
	}
	return at
}

// cells returns those of some columns in a row. They are valid until the next call.
func (s *sheet) cells(r *row, columns []*column) []cell {
	s.rowCells = s.rowCells[:0]
	for _, c := range columns {
		s.rowCells = append(s.rowCells, s.cell(r, c))
	}
	return s.rowCells
}

// holds reports whether a row has one of the values that `where` gives for each of its columns.
func (s *sheet) holds(r *row, where *tree.Node) bool {
	for _, condition := range where.Items() {
		index := slices.Index(s.Header.Cells, condition.Key())
		if index < 0 {
			index = s.Column(grid.Fold(condition.Key()))
		}
		if !containsFold(condition.Texts(), grid.Plain(r.Cell(index))) {
			return false
		}
	}
	return true
}

func containsFold(words []string, word string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return strings.EqualFold(other, word) })
}

// A figure is a cell's number. Its Value is NaN if the cell gives none.
type figure struct {
	cell
	grid.Number
	// by converts the value to its metric's unit.
	by format.Unit
	// remarked marks a cell such as "30 (Q4)" or "~30".
	remarked bool
	// node is a metric's number, list of samples or object of statistics. It is nil for a cell such as "OOM".
	node *tree.Node
}

const problemMisfit = "does not fit its pattern"

// usersPrefix matches a count of users that is written as c8 or c=8.
var usersPrefix = regexp.MustCompile(`^[cC] ?=? ?\d`)

// number reads a cell, whose own unit comes before its column's. One that is neither blank nor
// a number is reported, and costs nothing else.
func (s *sheet) number(at cell) figure {
	f, text, users := figure{cell: at, by: at.conversion}, at.text, at.field == schema.FieldConcurrency
	if f.Value = at.source.Num(); !math.IsNaN(f.Value) && at.pattern == nil && !users {
		return f
	}
	if number, ok := grid.WithoutRemark(text); ok && (at.metric || strings.ContainsAny(text, "~≈")) {
		text, f.remarked = number, true
	} else if users && usersPrefix.MatchString(text) {
		text = strings.TrimLeft(text, "cC= ")
	}
	n, err := s.Parse(text, at.index, users || at.target() == "tokens")
	known, problem := true, ""
	if f.Number = n; n.Unit != "" {
		f.by, known = format.ParseUnit(n.Unit, at.target())
	}
	switch inK, k := strings.EqualFold(cmp.Or(n.Unit, at.unit), "k"), at.entry.Get("k").Num(); {
	case at.misfit != "":
		problem = problemMisfit
	case errors.Is(err, grid.ErrBlank):
		f.Value = math.NaN()
	case errors.Is(err, grid.ErrAmbiguous):
		problem = err.Error() + "; add decimal: point or decimal: comma to its entry in `columns`"
	case err != nil:
		problem = err.Error()
	case inK && k > 0:
		f.by = format.Unit{Per: 1 / k, Formula: "k × " + format.Short(k)}
	case inK:
		problem = "could count in 1000s or in 1024s; add k: 1000 or k: 1024 to its entry in `columns`"
	case !known && (at.target() != "" || schema.Builtin(at.field)):
		problem = "has a unit that does not convert to " + at.target()
	case users && n.Value != math.Trunc(n.Value):
		problem = "is no whole number"
	}
	if problem != "" {
		s.skip(at, problem)
		f.Value = math.NaN()
	}
	return f
}

// place returns a node for a cell's number, which has the cell's line and pointer. A
// table's cell counts as a member of its row.
func (r *row) place(at cell, value float64) *tree.Node {
	n := tree.NewNumber(value, "", at.line)
	if at.source.Parent() != nil {
		return at.source.StandIn(n)
	} else if r.node.Get(at.field) != nil {
		return r.node.Put(fmt.Sprint(at.field, "_", at.index+1), n)
	}
	return r.node.Put(at.field, n)
}

// skip leaves out a cell. A column gets one finding, which describes the first.
func (s *sheet) skip(at cell, problem string) {
	if at.skipped.says == "" {
		text := cmp.Or(at.text, at.misfit)
		says := fmt.Sprintf("%q in the column %q %s; left out: ", plain.Shorten(text, 60), plain.Shorten(at.header, 60), problem)
		at.skipped = omission{schema.Warning, says, "cell", at.source.Pointer(),
			"Say under `columns` how to read the column, or accept this finding. The other cells are read."}
	}
	s.doc.omit(at.skipped, at.line)
}
