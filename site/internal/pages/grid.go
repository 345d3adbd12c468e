package pages

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	// wideColumns fit side by side at 1,280 px. With more, each figure gets a table of its own.
	wideColumns = 12
	// searchedRows is the length from which a grid has a search and filters, and opens on its first rows.
	searchedRows = 25
	gridRows     = 200
)

// notRun is plain words, as a grid has room for them and may have thousands of such cells.
var notRun = ui.Cell{Body: "not run", Class: "no", Absent: true}

// gridView is the tables of an answer.
type gridView struct {
	// Name goes before its query parameters. Filters is JSON: a ui.Control for each
	// part of a row's name. It is empty for a short grid.
	Name, Filters string
	Rows          ui.HTML
	Tables        []ui.Block
}

func (gridView) Template() string { return "sections/grid" }

// A grid is an answer that is being laid out.
type grid struct {
	*page
	*show.Answer
	rivals []compare.Dimension
	// cards has those with a figure, the lead first.
	cards []*show.Card
	// rows and columns have the indexes of the table's heads, in the order shown.
	rows, columns []int
	colours       map[compare.Key]int
}

func newGrid(p *page, a *show.Answer) *grid {
	t := a.Table
	g := &grid{page: p, Answer: a, rivals: t.Query.Rivals(), colours: map[compare.Key]int{}}
	g.cards = lo.Uniq(append([]*show.Card{a.Lead()}, filter(a.Cards, func(c *show.Card) bool { return len(c.Boards) > 0 })...))
	g.rows, g.columns = lo.Range(len(t.Rows)), lo.Range(len(t.Columns))
	heads, order := t.Columns, g.columns
	if t.Query.RanksDown() {
		heads, order = t.Rows, g.rows
	}
	for i, h := range heads {
		if !t.Query.RanksDown() && len(heads) <= chart.Palette {
			g.colours[compare.KeyOf(g.rivals, h.Result)] = i
		}
	}
	// Rivals stand in the order of the standings, unless they are numbers or a ranking has sorted them.
	if len(t.Query.Columns) > 0 && len(g.rivals) > 0 && !g.rivals[0].Numeric(heads[0].Result) {
		places := map[compare.Key]int{}
		for i, r := range a.Lead().Standings.Rivals {
			places[compare.KeyOf(g.rivals, r.Result)] = i - len(heads)
		}
		slices.SortStableFunc(order, func(i, j int) int {
			return places[compare.KeyOf(g.rivals, heads[i].Result)] - places[compare.KeyOf(g.rivals, heads[j].Result)]
		})
	}
	return g
}

// colourOf gives a rival a colour of its own where there are enough, and otherwise that of its machine.
func (g *grid) colourOf(r *compare.Result) int {
	if colour, ok := g.colours[compare.KeyOf(g.rivals, r)]; ok {
		return colour
	}
	if compare.ByMachine.In(g.rivals) {
		return g.colour(r.Run)
	}
	return 0
}

// tables shows the figures side by side, or one below the other if they are too wide.
func (g *grid) tables(name string) ui.Block {
	t := g.Table
	if len(t.Rows)*len(t.Columns)*len(g.cards) > compare.MaxCells {
		return ui.Note(ui.F("A table of %s and %s is too large to show. Explore can narrow it.", ui.Count(len(t.Rows), "row"), ui.Count(len(t.Columns), "column")))
	}
	v := gridView{Name: name, Rows: ui.Count(len(t.Rows), "row")}
	named := g.namedDimensions()
	for figures := range slices.Chunk(lo.Range(len(g.cards)), max(1, wideColumns/len(t.Columns))) {
		v.Tables = append(v.Tables, g.table(g.cards[figures[0]].Heading, g.draw(figures, named), gridRows))
	}
	if len(t.Rows) >= searchedRows {
		controls := lo.Map(named, func(d compare.Dimension, _ int) ui.Control {
			return ui.Control{Param: d.Short, Label: ui.Label(d.Label)}
		})
		filters, _ := json.Marshal(controls) // Strings alone cannot fail.
		v.Filters = string(filters)
	}
	return v
}

// namedDimensions returns the first few that the rows' names mention. Each gets a filter.
func (g *grid) namedDimensions() []compare.Dimension {
	const most = 4
	mentioned := map[compare.Dimension]bool{}
	for _, name := range g.Rows {
		for _, part := range name {
			mentioned[part.Dimension] = true
		}
	}
	return first(filter(g.Table.Query.Rows, func(d compare.Dimension) bool { return mentioned[d] }), most)
}

// draw makes one table of some figures, each a band of columns.
func (g *grid) draw(figures []int, named []compare.Dimension) *ui.Table {
	ranking := len(g.Table.Query.Columns) == 0
	title := ui.HTML("Setup")
	if len(named) == 1 || len(named) > 1 && (named[0].OfWorkload() || named[0].Name == schema.FieldModel) {
		title = ui.Name(named[0].Label)
	}
	t := &ui.Table{Class: "grid sort ranking", Head: []ui.Cell{ui.Words(title)}}
	if !ranking {
		t.Class = "grid sort"
	}
	if !ranking && len(figures) == 1 {
		t.Class += " f" + strconv.Itoa(figures[0])
	}
	for _, row := range g.rows {
		t.Add(append(make([]ui.Cell, 0, 1+len(figures)*len(g.columns)), ui.Words(g.rowName(row, named)))...)
	}
	for _, figure := range figures {
		c, class := g.cards[figure], "f"+strconv.Itoa(figure)
		estimateOf := g.estimator.Cells(c.Layer)
		heading := ui.Text(c.Heading) + ui.Small(ui.Name(c.Workload))
		if !ranking {
			t.Groups = append(t.Groups, ui.Group{Body: heading, Class: class, Span: len(g.columns)})
		}
		for n, column := range g.columns {
			head := ui.Cell{Body: ui.Text(c.Heading), Class: class}
			if !ranking {
				head.Body = g.columnName(column)
			}
			if n == 0 && !ranking {
				head.Class += " first"
			}
			for i, row := range g.rows {
				cell := g.cell(c.Cell(row, column), c.Measure.Metric)
				if cell == notRun {
					cell.Body = withEstimate(cell.Body, estimateOf(row, column))
				}
				cell.Class = show.Join(" ", head.Class, cell.Class)
				t.Rows[i] = append(t.Rows[i], cell)
			}
			if schema.Define(c.Measure.Metric).Better == schema.Lower {
				head.Class += " low"
			}
			t.Head = append(t.Head, head)
		}
	}
	return t
}

// rowName has a span for each part, which grid.js filters by. In a ranking, it adds the setup that the row shows.
func (g *grid) rowName(row int, named []compare.Dimension) (name ui.HTML) {
	r := g.Table.Rows[row].Run
	for _, part := range g.Rows[row] {
		text := ui.Name(part.Text)
		switch part.Name {
		case schema.FieldHardware:
			text = g.sideLink(byMachine, r)
		case schema.FieldModel:
			text = g.sideLink(byModel, r)
		}
		name = ui.Join(" ", name, ui.Part(slices.Index(named, part.Dimension), text))
	}
	if cell := g.Lead().Cell(row, 0); g.Table.Query.OneSetupPerRow() && cell.Value != nil {
		setup, _ := show.CellSetup(cell)
		name += ui.Unit(ui.Name(show.Join(" · ", strings.TrimPrefix(setup, show.BaseSetup), g.cardsUsed(cell.Value.Run))))
	}
	return cmp.Or(name, "All")
}

func (g *grid) columnName(column int) (name ui.HTML) {
	if colour, ok := g.colours[compare.KeyOf(g.rivals, g.Table.Columns[column].Result)]; ok {
		name = ui.Key(colour)
	}
	parts := g.Columns[column]
	return name + ui.Name(parts[0].Text) + ui.Small(ui.Name(parts[1:].String()))
}

// cell shows a figure with one mark for its notes, or why there is none.
func (g *grid) cell(c compare.Cell, metric string) ui.Cell {
	switch {
	case c.State == compare.NotRun:
		return notRun
	case c.State == compare.Failed:
		r := c.Result.Run // The source's own words show on hover.
		return ui.Cell{Body: g.toRun(r, ui.Hint(cmp.Or(r.Failure.Text, r.StatusText, string(r.Status)), ui.Text(cause(r)))), Class: ui.Failed.Class}
	case c.Value == nil && !c.Result.Run.Workload.Applies(metric):
		return ui.NotApplicable
	case c.Value == nil && c.Reason == compare.NotRecorded:
		return ui.NotRecorded
	case c.Value == nil:
		return ui.Cell{Body: g.toRun(c.Result.Run, ui.Text(c.Reason)), Class: "tried"}
	}
	cell := ui.Cell{Body: g.toRun(c.Value.Run, value(c.Value.Metric))}
	switch {
	case c.State == compare.Unranked:
		cell.Class = "unranked"
	case c.Star:
		cell.Class, cell.Body = "won", cell.Body+ui.Star
	case c.Against.Outcome == compare.Noisy:
		cell.Body += ui.Noisy
	}
	cell.Body += ui.Mark(show.Join("; ", show.Notes(c), g.cardsUsed(c.Value.Run)))
	return cell
}

// notes says once what the figures are, how they were taken, and what the marks mean.
func (g *grid) notes() ui.HTML {
	var parts []ui.HTML
	var footnotes []string
	for _, c := range g.cards {
		d := schema.Define(c.Measure.Metric)
		about := ui.F("**%s**%s: %s", ui.Text(d.Label), ui.If(" (%s)", ui.Name(c.Basis())), ui.Text(d.Meaning))
		if d.Better == schema.Lower {
			about += " Lower is better."
		}
		parts, footnotes = append(parts, about), append(footnotes, c.Footnotes...)
	}
	if g.Table.Lead().Workload.SinglePhase() {
		parts = append(parts, ui.F("**pp** only reads a prompt of that many tokens, and **tg** only generates them; depth is the tokens already in context."))
	}
	if g.Lead().Standings.Contests > 0 {
		footnotes = append(footnotes, g.StarNote())
	}
	return ui.Join(" ", append(parts, lo.Map(lo.Uniq(footnotes), func(note string, _ int) ui.HTML { return ui.Text(note) })...)...)
}

// withEstimate carries an empty cell's estimate to grid.js, as its lines between bars.
// It has no text, so that nothing can take it for a measurement.
func withEstimate(empty ui.HTML, e estimate.Estimate) ui.HTML {
	var lines string
	switch {
	case e.Fit == estimate.TooLarge:
		lines = "would not fit"
	case e.Method != "":
		lines = "~" + show.Value(e.Like.Metric.Name, e.Value) + "|" + show.Range(e)
		if e.Fit == estimate.FitUnknown {
			lines += "|if it fits"
		}
	}
	if lines == "" {
		return empty
	}
	return ui.F(`<i>%s</i><em data-e="%s"></em>`, empty, ui.Text(lines))
}
