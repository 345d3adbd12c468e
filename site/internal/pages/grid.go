package pages

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	// gridWidth is the pixels that a wide screen has for a grid's figures and winners.
	// A larger grid is drawn as several tables.
	gridWidth = 980
	// searchedRows is the length from which a grid has a search and filters.
	searchedRows = 6
)

// gridView is what grid.js gives a search and filters.
type gridView struct {
	// Name goes before its query parameters. Filters is JSON: a ui.Control for each
	// part of a row's name. It is empty for a short grid.
	Name, Filters string
	Tables        []ui.Block
	Key           ui.HTML
}

func (gridView) Template() string { return "blocks/grid" }

// A grid is a table of the engine that is being laid out.
type grid struct {
	*page
	*compare.Table
	// down says that the cells of a column compete, and not those of a row.
	down bool
	// order has the indexes of the rows as they are shown, and named those of the
	// rows' dimensions that their names mention.
	order, named []int
	marks        gridMarks
	// quants says that cells name their quant, as it varies and is no row or column.
	quants bool
}

// A band is the columns of one layer that stand together.
type band struct {
	*compare.Layer
	columns []int
	// winner says that a column with each row's winner follows.
	winner bool
}

func (b band) span() int { return len(b.columns) + lo.Ternary(b.winner, 1, 0) }

// width estimates the pixels that columns need, from the longest words of their names.
func (g *grid) width(columns []int, winner bool) int {
	const perLetter, padding, least, leastForWinner = 8, 13, 62, 100
	widths := lo.Map(columns, func(column, _ int) int {
		words := strings.FieldsFunc(strings.Join(headParts(g.Query.Columns, g.Columns, g.Columns[column]), " "), func(c rune) bool { return c == ' ' || c == '-' })
		return max(least, padding+perLetter*lo.Max(lo.Map(words, func(word string, _ int) int { return utf8.RuneCountInString(word) })))
	})
	return lo.Sum(widths) + lo.Ternary(winner, max(leastForWinner, lo.Max(widths)), 0)
}

func (g *grid) widthOf(bands []band) int {
	return lo.SumBy(bands, func(b band) int { return g.width(b.columns, b.winner) })
}

// grid shows every row and column of a table, with its layers side by side and a
// key to its marks. The name is that of its picker, if it has one.
func (p *page) grid(name string, t *compare.Table) ui.Block {
	g := &grid{page: p, Table: t, down: !t.RanksAcross(), named: telling(t.Query.Rows, t.Rows)}
	bands := g.bands()
	if len(bands) == 0 {
		return nil
	}
	g.order = g.rowOrder(bands)
	g.quants = !slices.ContainsFunc(slices.Concat(t.Query.Rows, t.Query.Columns), func(d compare.Dimension) bool { return d.Name == schema.FieldQuant }) &&
		distinct(t.Results(), func(r *compare.Result) string { return r.Run.Quant.Value }) > 1
	v := gridView{Name: name}
	for len(bands) > 0 {
		n := 1
		for n < len(bands) && g.widthOf(bands[:n+1]) <= gridWidth {
			n++
		}
		v.Tables, bands = append(v.Tables, g.draw(bands[:n])), bands[n:]
	}
	if len(t.Rows) >= searchedRows {
		filters, _ := json.Marshal(lo.Map(g.named, func(i, _ int) ui.Control { // Strings alone cannot fail.
			return ui.Control{Param: t.Query.Rows[i].Short, Label: ui.Label(t.Query.Rows[i].Label)}
		}))
		v.Filters = string(filters)
	}
	v.Key = g.key()
	return v
}

func (g *grid) count(l *compare.Layer, column int, state compare.State) int {
	return lo.CountBy(lo.Range(len(g.Rows)), func(row int) bool { return l.Cell(row, column).State == state })
}

// bands leaves out the columns in which a layer has nothing. Models that are columns
// go by how many rows they were measured in.
func (g *grid) bands() (bands []band) {
	order := lo.Range(len(g.Columns))
	if len(g.Query.Columns) == 1 && g.Query.Columns[0].Name == schema.FieldModel {
		measured := lo.Map(order, func(column, _ int) int { return g.count(g.Lead(), column, compare.Measured) })
		slices.SortStableFunc(order, func(a, b int) int { return measured[b] - measured[a] })
	}
	for _, l := range g.Layers {
		if len(l.Boards) == 0 && l != g.Lead() {
			continue
		}
		columns := lo.Filter(order, func(column, _ int) bool { return g.count(l, column, compare.NotRun) < len(g.Rows) })
		parts := min(len(columns), (g.width(columns, !g.down)+gridWidth-1)/gridWidth)
		for i := range parts {
			own := columns[i*len(columns)/parts : (i+1)*len(columns)/parts]
			bands = append(bands, band{l, own, !g.down && len(columns) > 1 && i == parts-1})
		}
	}
	return bands
}

// rowOrder keeps the engine's order, but puts rows without a contest last. Rows that are
// setups which compete go best first by the lead figure's fullest column, and the rest by the next.
func (g *grid) rowOrder(bands []band) []int {
	order := lo.Range(len(g.Rows))
	if !g.down && !slices.ContainsFunc(g.Query.Rows, func(d compare.Dimension) bool { return !d.OfSetup() }) {
		contested, rest := lo.FilterReject(order, func(row, _ int) bool {
			return lo.CountBy(lo.Range(len(g.Columns)), func(column int) bool { return g.Lead().Cell(row, column).State != compare.NotRun }) > 1
		})
		return append(contested, rest...)
	}
	if !g.RanksDown() || slices.ContainsFunc(g.Query.Rows, func(d compare.Dimension) bool { return !d.OfSetup() }) {
		return order
	}
	var columns [][]compare.Placed
	rowOf := map[*compare.Value]int{}
	for _, b := range filter(bands, func(b band) bool { return b.Layer == g.Lead() }) {
		for _, column := range b.columns {
			var values []*compare.Value
			for row := range g.Rows {
				if c := b.Cell(row, column); c.State == compare.Measured {
					values, rowOf[c.Value] = append(values, c.Value), row
				}
			}
			columns = append(columns, compare.Place(values))
		}
	}
	slices.SortStableFunc(columns, func(a, b []compare.Placed) int { return len(b) - len(a) })
	ranked := lo.Map(lo.Flatten(columns), func(p compare.Placed, _ int) int { return rowOf[p.Value] })
	return lo.Uniq(append(ranked, order...))
}

// draw makes one table of bands. It leaves out the rows that have nothing in them.
func (g *grid) draw(bands []band) ui.Block {
	labels := lo.Map(g.named, func(i, _ int) ui.HTML { return ui.Name(g.Query.Rows[i].Label) })
	t := &ui.Table{Class: "grid sort", Head: []ui.Cell{ui.Words(cmp.Or(ui.Join(" · ", labels...), "Setup"))}}
	if g.widthOf(bands) > gridWidth*3/5 {
		t.Class += " dense"
	}
	rows := lo.Map(g.Rows, func(h compare.Head, _ int) []ui.Cell { return []ui.Cell{ui.Words(g.rowName(h))} })
	t.Foot = []ui.Cell{ui.Words("Winner")}
	for _, b := range bands {
		first := len(t.Head)
		g.addBand(t, rows, b)
		for _, row := range append(rows, t.Head, t.Foot) {
			row[first].Class += " first"
		}
	}
	if len(g.Query.Columns) == 0 {
		t.Class += " ranking"
	}
	if !slices.ContainsFunc(t.Foot[1:], func(c ui.Cell) bool { return !c.Absent }) {
		t.Foot = nil
	}
	for _, i := range g.order {
		if slices.ContainsFunc(rows[i][1:], func(c ui.Cell) bool { return c.Body != ui.NotRun.Body && c.Body != "" }) {
			t.Add(rows[i]...)
		}
	}
	return t.Whole()
}

// addBand appends a band's columns to a table's head and foot, and to rows in the engine's order.
func (g *grid) addBand(t *ui.Table, rows [][]ui.Cell, b band) {
	title := ui.Text(show.MeasureHeading(b.Measure))
	about := ui.Name(show.Join(" · ", show.LayerWorkload(b.Layer), show.LayerBasis(b.Layer)))
	if len(g.Query.Columns) > 0 {
		t.Groups = append(t.Groups, ui.Group{Body: ui.Span("band", title+ui.Small(about)), Span: b.span()})
	}
	var across []contest
	if !g.down {
		across = lo.Times(len(g.Rows), func(row int) contest { return g.rowContest(b.Layer, row) })
	}
	for _, column := range b.columns {
		head := ui.Cell{Body: title + ui.Small(about), Class: lo.Ternary(schema.Define(b.Measure.Metric).Better == schema.Lower, "low", "")}
		if len(g.Query.Columns) > 0 {
			head.Body = g.columnName(g.Columns[column])
		}
		rivals := g.columnContest(b.Layer, column)
		t.Head, t.Foot = append(t.Head, head), append(t.Foot, g.winner(lo.Ternary(g.RanksDown(), rivals, contest{})))
		for row := range rows {
			if !g.down {
				rivals = across[row]
			}
			rows[row] = append(rows[row], g.cell(b.Layer, b.Cell(row, column), rivals))
		}
	}
	if b.winner && slices.ContainsFunc(across, func(c contest) bool { return len(c.best) > 0 }) {
		t.Head, t.Foot = append(t.Head, ui.Words("Winner")), append(t.Foot, ui.Num(""))
		for row := range rows {
			rows[row] = append(rows[row], g.winner(across[row]))
		}
	} else if b.winner {
		t.Groups[len(t.Groups)-1].Span--
	}
}

// key says what all rows or columns share, what the marks mean, and the engine's caveats.
func (g *grid) key() ui.HTML {
	var shared []ui.HTML
	for _, side := range []struct {
		dims  []compare.Dimension
		heads []compare.Head
	}{{g.Query.Rows, g.Rows}, {g.Query.Columns, g.Columns}} {
		for _, i := range lo.Without(lo.Range(len(side.dims)), telling(side.dims, side.heads)...) {
			if text := side.heads[0].Texts[i]; text != "" {
				shared = append(shared, ui.Name(show.DimensionValue(side.dims[i], text)))
			}
		}
	}
	parts := []ui.HTML{ui.If("All of these: **%s**.", ui.Join(" · ", shared...)), g.marks.key(g.down)}
	for _, l := range g.Layers {
		d := schema.Define(l.Measure.Metric)
		if len(l.Boards) > 0 {
			parts = append(parts, ui.F("**%s:** %s", ui.Text(d.Label), ui.Text(d.Meaning))+lo.Ternary[ui.HTML](d.Better == schema.Lower, " Lower is better.", ""))
		}
	}
	if g.Lead().Workload.SinglePhase() {
		parts = append(parts, ui.F("**pp** only reads a prompt of that many tokens, and **tg** only generates them; depth is the tokens already in context."))
	}
	caveats := lo.Uniq(lo.FlatMap(g.Layers, func(l *compare.Layer, _ int) []string { return show.LayerCaveats(l) }))
	return ui.Join(" ", append(parts, lo.Map(caveats, func(c string, _ int) ui.HTML { return ui.Text(c) })...)...)
}
