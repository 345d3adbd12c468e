package suggest

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// The bounds of the sample from which a map is made: the start of a file, and its first tables, rows, columns and levels.
const (
	sampleBytes   = 4 << 20
	sampleTables  = 200
	sampleRows    = 1000
	sampleColumns = 500
	sampleDepth   = 16
	// pooledRows bounds the rows of all files of one shape.
	pooledRows = 10 * sampleRows
)

// A sheet is a table, or the rows that one pointer finds in JSON.
type sheet struct {
	file *file
	// rows is the pointer, and titles are those above a table, from the nearest outward.
	rows    string
	titles  []grid.Title
	columns []*column
	size    int
	// shape is nil for a sheet that is not to be mapped.
	shape *shape
}

// A column has a cell and a number for each row of its sheet. A cell without a number has NaN.
type column struct {
	header  string
	name    names.Column
	cells   []string
	numbers []float64
	// unit is that which a cell gives.
	unit string
	// label marks a line above the table, such as "System: Desk", that needs a map whatever its name.
	label bool
	// isNumeric is nil until numeric has been asked.
	isNumeric *bool
	// meaning is what the map says of it.
	meaning
}

// column returns the column with a header. A new one is blank in the rows so far.
func (s *sheet) column(header string, name names.Column) *column {
	c, ok := lo.Find(s.columns, func(c *column) bool { return c.header == header })
	if !ok {
		c = &column{header: header, name: name}
		s.columns = append(s.columns, c)
		s.grow(0)
	}
	return c
}

// grow counts some more rows, and gives blank cells to the columns that lack them.
func (s *sheet) grow(rows int) {
	s.size += rows
	for _, c := range s.columns {
		for len(c.cells) < s.size {
			c.cells, c.numbers = append(c.cells, ""), append(c.numbers, math.NaN())
		}
	}
}

func (c *column) add(cell string, parse func(string) (grid.Number, error)) {
	text, remarked := grid.WithoutRemark(cell)
	if !remarked {
		text = cell
	}
	n, err := parse(text)
	if err != nil {
		n = grid.Number{Value: math.NaN()}
	}
	c.cells, c.numbers, c.unit = append(c.cells, cell), append(c.numbers, n.Value), cmp.Or(c.unit, n.Unit)
}

// texts returns the distinct cells that are not blank.
func (c *column) texts() []string { return slices.DeleteFunc(lo.Uniq(c.cells), grid.Blank) }

// numeric reports whether the column has numbers, and fewer other texts. It must have all its cells.
func (c *column) numeric() bool {
	if c.isNumeric == nil {
		balance := lo.CountBy(c.numbers, func(x float64) bool { return !math.IsNaN(x) })
		for i := 0; i < len(c.cells) && balance > 0; i++ {
			if math.IsNaN(c.numbers[i]) && !grid.Blank(c.cells[i]) && schema.ParseFailure(c.cells[i]).Cause != schema.OutOfMemory {
				balance--
			}
		}
		c.isNumeric = new(balance > 0)
	}
	return *c.isNumeric
}

// speeds returns the columns of measured tokens a second. Only the table can tell that of a bare "throughput",
// or of a header that is a name.
func (s *sheet) speeds() []*column {
	titled := len(s.titles) > 0 && names.Header(s.titles[0].Text).Tokens
	tokens := slices.ContainsFunc(s.columns, func(c *column) bool {
		return strings.Contains(c.name.Key, "token") || c.name.Time == schema.TTFT
	})
	return lo.Filter(s.columns, func(c *column, _ int) bool {
		n := c.name
		inCells := c.unit != "" && 2*lo.CountBy(c.cells, func(cell string) bool { return names.Header(cell).Tokens }) > len(c.cells)
		named := n.Tokens || n.Rate && c.unit == "" && (n.Speed != "" || tokens && strings.Contains(n.Key, "throughput"))
		byTitle := titled && names.FieldOf([]string{c.header}) != ""
		return (named || inCells || byTitle) && c.numeric() && !n.Derived && !names.Training.In(n.Key)
	})
}

// timeKind returns which time a column holds, or "". A bare "prefill" may as well be a speed.
func (c *column) timeKind() string {
	bare := c.name.Unit == "" && c.unit == "" && c.name.Speed != ""
	if c.name.Time == "" || bare || !c.numeric() || c.unit != "" && names.PerSecond[c.unit] == 0 {
		return ""
	}
	return c.name.Time
}

// aboutInference reports whether a sheet has a speed in tokens or the time of one, and is not about training.
func (s *sheet) aboutInference() bool {
	timed := func(c *column) bool { return c.timeKind() == schema.TTFT || c.timeKind() == schema.TPOT }
	trained := func(c *column) bool { return !c.name.Rate && names.Training.In(c.header) }
	return (len(s.speeds()) > 0 || slices.ContainsFunc(s.columns, timed)) && !slices.ContainsFunc(s.columns, trained) &&
		!slices.ContainsFunc([]string{s.file.parts[s.file.last()], s.rows, lo.FirstOrEmpty(s.titles).Text}, names.Training.In)
}

// namesLoad reports whether a sheet's path, titles or first column show several requests at once.
func (s *sheet) namesLoad() bool {
	return strings.Contains(s.rows, "{concurrency}") || slices.ContainsFunc(append(s.columns[0].texts(), s.file.id), names.Loads.In) ||
		slices.ContainsFunc(s.titles, func(title grid.Title) bool { return names.Loads.In(title.Text) })
}

// sample returns the text at the start of a file that loading has read.
func (a *analysis) sample(name, encoding string) []byte {
	opened, err := a.fsys.Open(name)
	if err != nil {
		return nil
	}
	defer opened.Close()
	limit := int64(sampleBytes)
	if strings.HasSuffix(name, ".gz") || strings.HasSuffix(name, ".xlsx") { // A part of these cannot be unpacked.
		limit = limits.FileBytes
		a.unpacking.Lock()
		defer a.unpacking.Unlock()
	}
	data, _ := io.ReadAll(io.LimitReader(opened, limit))
	text := ingest.TextAs(data, encoding)
	return text[:min(len(text), sampleBytes)]
}

// findSheets gives some files their sheets. Each is read only once, however many passes ask.
func (a *analysis) findSheets(files []*file) {
	parallel.Each(files, func(_ int, f *file) {
		sheets, known := a.sampled[f.path]
		if !known {
			sheets = a.readSheets(f)
		}
		f.sheets = lo.Map(sheets, func(s *sheet, _ int) *sheet {
			return &sheet{file: f, rows: s.rows, titles: s.titles, columns: s.columns, size: s.size}
		})
	})
	for _, f := range files {
		a.sampled[f.path] = f.sheets
	}
}

func (a *analysis) readSheets(f *file) []*sheet {
	content := a.sample(f.path, f.encoding)
	if start := bytes.TrimSpace(content); len(start) > 0 && (start[0] == '{' || start[0] == '[') && !f.isDocument() {
		return f.bestRows(content)
	}
	// In a document only pipes make a table, as any two lines of prose may have equally many commas.
	tables := grid.Find(content, grid.Shape{Accept: func(t *grid.Table) bool {
		figure := func(key string) bool { return names.Header(key).Figure() }
		return t.Ruled || !f.isDocument() && len(t.Keys) > 1 && slices.ContainsFunc(t.Keys, figure)
	}})
	if tables == nil {
		return nil
	}
	outline := grid.NewOutline(content)
	return lo.FilterMap(lo.Slice(tables, 0, sampleTables), func(t *grid.Table, _ int) (*sheet, bool) {
		s := f.sheetOf(t, outline)
		return s, s.size > 0 && len(s.columns) > 0
	})
}

func (f *file) sheetOf(t *grid.Table, outline *grid.Outline) *sheet {
	s := &sheet{file: f, titles: outline.Above(t.Header.Line)}
	t.Rows = slices.DeleteFunc(t.Rows, func(row grid.Row) bool { return grid.Summary(row.Cells) })
	rows := lo.Slice(t.Rows, 0, sampleRows)
	for i, key := range lo.Slice(t.Keys, 0, sampleColumns) {
		if header := grid.Plain(t.Header.Cell(i)); key != "" && t.Column(key) == i {
			c := s.column(header, names.Header(header))
			for _, row := range rows {
				c.add(grid.Plain(row.Cell(i)), func(text string) (grid.Number, error) { return t.Parse(text, i, false) })
			}
		}
	}
	for _, label := range outline.Labels(t.Header.Line) {
		if name := names.Header(label.Name); name.Fact != "" && field(name.Fact).Kind == schema.KindSetup && t.Column(name.Key) < 0 {
			c := s.column(label.Name, name)
			c.cells, c.numbers = slices.Repeat([]string{label.Value}, len(rows)), slices.Repeat([]float64{math.NaN()}, len(rows))
			c.label = !label.Bold
		}
	}
	s.size = len(rows)
	return s
}
