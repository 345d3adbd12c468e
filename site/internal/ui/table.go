package ui

import (
	"bytes"
	"math"
	"slices"
	"strconv"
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
	// Groups stand above the headings after the first. Trim does not know them.
	Groups []Group
}

// A Group heads several neighbouring columns.
type Group struct {
	Body  HTML
	Class string
	Span  int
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

// Whole returns all rows as a block.
func (t *Table) Whole() Block { return t.Slice(0, len(t.Rows)) }

// Slice returns the rows from index from up to index to as a block, or nil if there are none.
// The table must not change afterwards. It omits the end tags that HTML makes optional, which
// would add a fifth to its size.
func (t *Table) Slice(from, to int) Block {
	if from >= to {
		return nil
	}
	var groups HTML
	for _, g := range t.Groups {
		groups += F(`<th class="first %s" colspan="%s">%s`, Text(g.Class), Int(g.Span), g.Body)
	}
	open := F(`<div class="scroll"><table%s><thead>%s<tr>`, If(` class="%s"`, Text(t.Class)), If(`<tr class="groups"><td>%s`, groups))
	return enclose(open, &rows{t.Head, t.Rows[from:to]}, "</table></div>")
}

// rows are written straight into the page, as tables are most of a site.
type rows struct {
	head []Cell
	body [][]Cell
}

func (*rows) Template() string { return "" }

func (r *rows) WriteHTML(out *bytes.Buffer) {
	for _, c := range r.head {
		c.write(out, "<th")
	}
	out.WriteString("<tbody>")
	for _, row := range r.body {
		tag := HTML("<tr><th")
		for i, c := range row {
			// Text is the default for a row's heading, and an empty cell has nothing to align.
			if c.Class == "t" && (i == 0 || c.Body == "") {
				c.Class = ""
			}
			c.write(out, tag)
			tag = "<td"
		}
	}
}

func (c Cell) write(out *bytes.Buffer, tag HTML) {
	if c.Class == "" {
		write(out, tag, ">", c.Body)
	} else {
		write(out, tag, ` class="`, Text(c.Class), `">`, c.Body)
	}
}
