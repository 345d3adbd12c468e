package table

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// A document is a file with its `columns`, and the `tables` that add to them.
type document struct {
	in      *format.Input
	base    *mapping
	outline func() *grid.Outline
	// mappings holds the map under each title, by the title's line.
	mappings map[int]*mapping
	// used marks the entries of the map that fit.
	used map[*tree.Node]bool
	// omitted holds the lines that give no run or no value, by the reason.
	omitted map[omission][]int
	// runs counts the runs of requests. Cut is set once a row was cut off or broken.
	runs int
	cut  bool
}

func newDocument(in *format.Input) *document {
	return &document{
		in: in, base: newMapping(in.Columns), outline: sync.OnceValue(func() *grid.Outline { return grid.NewOutline(in.Text) }),
		mappings: map[int]*mapping{}, used: map[*tree.Node]bool{}, omitted: map[omission][]int{},
	}
}

// mappingAt returns the map of a table that starts on a line.
func (doc *document) mappingAt(line int) *mapping {
	if doc.in.Tables == nil {
		return doc.base
	}
	titles := doc.outline().Above(line)
	nearest := lo.FirstOrEmpty(titles).Line
	if doc.mappings[nearest] == nil {
		m := newMapping(doc.in.Columns)
		for _, entry := range doc.in.Tables.Items() {
			if grid.Under(titles, entry.Get("under").Text()) {
				m.add(entry, titles)
				doc.used[entry] = true
			}
		}
		doc.mappings[nearest] = m
	}
	return doc.mappings[nearest]
}

// add applies an entry of `tables`.
func (m *mapping) add(entry *tree.Node, titles []grid.Title) {
	m.ruled = true
	m.addColumns(entry.Get("columns"))
	m.ignored = m.ignored || entry.Get("ignore").Is(true)
	m.stated = append(m.stated, statedFacts(entry)...)
	if p := headingPattern(entry); p != nil {
		for _, title := range grid.NamesFirst(titles) {
			if facts := p.match(title.Text); facts != nil && (!p.bare || !title.Sentence) {
				m.titled = append(facts, m.titled...)
				break
			}
		}
	}
}

// headingPattern reads `heading`, which is a field's name or a pattern.
func headingPattern(entry *tree.Node) *pattern {
	heading := entry.Get("heading").Text()
	if !strings.Contains(heading, "{") {
		heading = "{" + heading + "}"
	}
	return newPattern(heading, entry)
}

func (doc *document) shape() grid.Shape {
	most, _ := doc.mostRows()
	return grid.Shape{MostRows: most, Accept: func(t *grid.Table) bool { return doc.mappingAt(t.Header.Line).isHeader(t) }}
}

// mostRows returns the limit on the file's rows, and what they are.
func (doc *document) mostRows() (int, string) {
	if doc.in.EachRow.Text() == "request" {
		return limits.Requests, "request"
	}
	return limits.Rows, "run"
}

// An omission is a reason to leave out a row or a cell. What it says is followed by their count and lines.
type omission struct {
	level                       schema.Level
	says, noun, pointer, remedy string
}

var (
	emptyRow = omission{schema.Warning, "no measurements in ", "row", "",
		"Measure them, or accept this finding in benchbook.yaml. They are left out."}
	commentedRow = omission{schema.Warning, "left out as commented or struck through: ", "row", "",
		"Nothing, if they are no results; then accept this finding."}
	warmUp       = omission{schema.Note, "left out as warm-up: ", "request", "", "Nothing."}
	aggregateRow = omission{schema.Note, "left out as totals or statistics of other rows: ", "row", "", "Nothing. Pages compute their own."}
)

func (doc *document) omit(why omission, line int) { doc.omitted[why] = append(doc.omitted[why], line) }

// lineList returns words such as "lines 4, 7", with each line once and in order.
func lineList(lines []int) string {
	const most = 8
	list := lo.Map(slices.Compact(slices.Sorted(slices.Values(lines))), func(line, _ int) string { return strconv.Itoa(line) })
	if len(list) == 1 {
		return "line " + list[0]
	} else if len(list) > most {
		list = append(list[:most], "…")
	}
	return "lines " + strings.Join(list, ", ")
}

// report reports the rows and cells that were left out, and the entries that fit no table or column, as a
// mistyped one would silently drop its figures. The file's first header is on a line, and keys are those that it has.
func (doc *document) report(out *format.Output, line int, keys []string) {
	byLine := func(a, b omission) int {
		return cmp.Or(doc.omitted[a][0]-doc.omitted[b][0], cmp.Compare(a.says, b.says))
	}
	for _, why := range slices.SortedFunc(maps.Keys(doc.omitted), byLine) {
		lines := doc.omitted[why]
		message := why.says + plain.Count(len(lines), why.noun) + ", on " + lineList(lines)
		out.ReportLine(schema.RuleIncomplete, why.level, slices.Min(lines), message, why.remedy).Pointer = why.pointer
	}
	if doc.in.Shipped {
		return
	}
	out.Entries = map[*tree.Node]string{}
	misfit := func(entry *tree.Node, what, name, near string) {
		out.Entries[entry] = fmt.Sprintf(what, plain.Shorten(name, 60)) + near
		out.ReportLine(schema.RuleUnmatched, schema.Warning, line, out.Entries[entry], remedyMisfit)
	}
	entries := doc.in.Columns.Items()
	for _, rule := range doc.in.Tables.Items() {
		switch out.Entries[rule] = ""; {
		case !doc.used[rule]:
			misfit(rule, "`tables` has an entry under %q, but no heading or caption has those words", rule.Get("under").Text(), "")
		case rule.Get("heading") != nil && headingPattern(rule) == nil:
			misfit(rule, "`tables` has the heading %q, which names no field", rule.Get("heading").Text(), "")
		default:
			entries = slices.Concat(entries, rule.Get("columns").Items())
		}
	}
	for _, entry := range entries {
		if out.Entries[entry] = ""; !doc.used[entry] && entry.Text() != "ignore" {
			misfit(entry, "`columns` maps %q, but no row has it", entry.Key(), nearest(entry.Key(), keys))
		}
	}
}

// reportLeftOut reports the Markdown tables, loose rows and sheets that were neither
// read nor ignored.
func (doc *document) reportLeftOut(out *format.Output, tables []*grid.Table) {
	read := map[int]bool{}
	for _, t := range tables {
		read[t.Header.Line] = true
		for _, row := range t.Rows {
			read[row.Line] = true
		}
	}
	others, level := doc.otherTables(read), schema.Note
	if slices.ContainsFunc(others, func(t *grid.Table) bool { return hasSpeeds(t) || t.Markdown() && !t.Ruled }) {
		level = schema.Warning
	}
	reportTables(out, level, others)
}

func reportTables(out *format.Output, level schema.Level, tables []*grid.Table) {
	if starts := lo.Map(tables, func(t *grid.Table, _ int) int { return t.Header.Line }); len(starts) > 0 {
		out.ReportLine(schema.RuleUnknownFormat, level, starts[0],
			"left out: "+plain.Count(len(starts), "table")+" without a header that names a metric, on "+lineList(starts),
			"Map each under `tables` in the sidecar, or list it there with ignore: true. `benchbook suggest` proposes both.")
	}
}

// ReportBeside reports the tables of speeds that stand beside a tool's results, and that
// neither a header nor a map explains. Read holds the lines that other readers took.
func ReportBeside(tool format.Reader, in *format.Input, out *format.Output, read map[int]bool) {
	// A tool may print its results twice, and its reader then skips the echo.
	isEcho := func(t *grid.Table) bool {
		line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
		sample := line(t.Header.Cells) + line(slices.Repeat([]string{"---"}, len(t.Header.Cells))) + line(t.Rows[0].Cells)
		return tool.Detect(&format.Input{Text: []byte(sample)}) >= format.Sure
	}
	others := newDocument(in).otherTables(read)
	reportTables(out, schema.Note, slices.DeleteFunc(others, func(t *grid.Table) bool { return !t.Ruled || !hasSpeeds(t) || isEcho(t) }))
}

// otherTables returns each block of Markdown rows, and each sheet of a workbook,
// that was neither read nor ignored. Its first line stands for its header.
func (doc *document) otherTables(read map[int]bool) (tables []*grid.Table) {
	var open *grid.Table
	sheet := 0
	for lines := text.NewScanner(doc.in.Text); lines.Scan(); {
		line := strings.TrimSpace(lines.Line)
		switch {
		case lines.Line == "\f":
			sheet = lines.Number + 1
		case read[lines.Number]:
			open, sheet = nil, 0
		case grid.IsRule(line):
			if open != nil {
				open.Ruled = true
			}
		case strings.Count(line, "|") < 2 && (open == nil || !strings.Contains(line, "|")), len(line) > 1<<16:
			open = nil
		case open == nil:
			header := grid.MarkdownRow(line, lines.Number)
			open = grid.NewTable('|', header.Cells, header)
			tables = append(tables, open)
		case len(open.Rows) < 20:
			open.Rows = append(open.Rows, grid.MarkdownRow(line, lines.Number))
		}
		if ahead := lines; sheet > 0 && lines.Number >= sheet && (!ahead.Scan() || ahead.Line == "\f") {
			tables, sheet = append(tables, &grid.Table{Header: grid.Row{Line: sheet}, Ruled: true}), 0
		}
	}
	// Without a header or a figure, pipes are a shell's or a log's.
	return slices.DeleteFunc(tables, func(t *grid.Table) bool {
		return !t.Ruled && !slices.ContainsFunc(t.Rows, hasNumber) || doc.mappingAt(t.Header.Line).ignored
	})
}
