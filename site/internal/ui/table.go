package ui

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"sync"
)

// A Cell is one cell of a table. It is aligned as a number unless it has a class.
type Cell struct {
	Body HTML
	// Class is "t" for text, or another class of the style sheet.
	Class string
	// Absent marks a cell that only says why it has no value.
	Absent bool
}

// Cells without a value. Each looks different, and says what it is on hover and
// to a screen reader.
var (
	NotRecorded   = absent("nr", "not recorded")
	NotApplicable = absent("na", "not applicable")
	NotRun        = absent("no", "not run")
	NoneRanked    = absent("no", "no run with a ranked figure")
	Failed        = Cell{Body: "failed", Class: "failed", Absent: true}
)

func absent(class string, text HTML) Cell {
	return Cell{F(`<i title="%s"><span class="sr">%s</span></i>`, text, text), class, true}
}

// Num is a cell that holds a figure.
func Num(body HTML) Cell { return Cell{Body: body, Absent: body == ""} }

// Words is a cell that holds text.
func Words(body HTML) Cell { return Cell{Body: body, Class: "t", Absent: body == ""} }

// Known is a cell that holds a name, or says that none was recorded.
func Known(name string) Cell {
	if name == "" {
		cell := NotRecorded
		cell.Class += " t"
		return cell
	}
	return Words(Name(name))
}

// Heat returns the class that shades a cell by a share from 0 to 1.
func Heat(share float64) string { return "h" + strconv.Itoa(max(0, min(5, int(math.Ceil(share*5))))) }

// A Table is rows under one row of headings. The first cell of a row heads it.
type Table struct {
	// Class may hold "sort" for a table that readers can sort.
	Class string
	Head  []Cell
	Rows  [][]Cell
	// Groups stand above the headings after the first, and Foot is a row that stays
	// last. Trim knows neither.
	Groups []Group
	Foot   []Cell
}

// A Group heads several neighbouring columns.
type Group struct {
	Body HTML
	Span int
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Trim removes the columns in which no row has a value.
func (t *Table) Trim() *Table {
	for col := len(t.Head) - 1; col > 0; col-- {
		if slices.ContainsFunc(t.Rows, func(row []Cell) bool { return !row[col].Absent }) {
			continue
		}
		t.Head = slices.Delete(t.Head, col, col+1)
		for i, row := range t.Rows {
			t.Rows[i] = slices.Delete(row, col, col+1)
		}
	}
	return t
}

type tableBlock struct {
	Class                    string
	Groups, Head, Rows, Foot HTML
}

func (tableBlock) Template() string { return "blocks/table" }

// Slice returns the rows from index from up to index to as a block, or nil if
// there are none. End tags that HTML makes optional are omitted, as they would
// add a fifth to the size.
func (t *Table) Slice(from, to int) Block {
	if from >= to {
		return nil
	}
	b := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(b)
	b.Reset()
	for _, c := range t.Head {
		open(b, "<th", c.Class)
		b.WriteString(string(c.Body))
	}
	head := b.Len()
	for _, row := range t.Rows[from:to] {
		writeRow(b, row)
	}
	foot := b.Len()
	writeRow(b, t.Foot)
	cells := HTML(b.String()) // Made of constants and safe cells.
	var groups HTML
	for _, g := range t.Groups {
		groups += F(`<th class="first" colspan="%s">%s`, Int(g.Span), g.Body)
	}
	return tableBlock{t.Class, groups, cells[:head], cells[head:foot], cells[foot:]}
}

// buffers hold a table until its size is known.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func writeRow(b *bytes.Buffer, row []Cell) {
	for i, c := range row {
		switch {
		case i > 0 && c.Body == "" && (c.Class == "" || c.Class == "t"):
			b.WriteString("<td>")
		case i > 0:
			open(b, "<td", c.Class)
		case c.Class == "t":
			b.WriteString("<tr><th>")
		default:
			open(b, "<tr><th", c.Class)
		}
		b.WriteString(string(c.Body))
	}
}

func open(b *bytes.Buffer, tag, class string) {
	b.WriteString(tag)
	if class != "" {
		b.WriteString(` class="`)
		b.WriteString(string(Text(class)))
		b.WriteByte('"')
	}
	b.WriteByte('>')
}
