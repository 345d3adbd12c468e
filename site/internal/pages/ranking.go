package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	// maxBeside is the most figures that stand beside the leading one.
	maxBeside = 5
	// A ranking longer than shortRanking opens on at most abridgedRows of its rows,
	// and one longer than rankingRows continues on further pages.
	shortRanking = 15
	abridgedRows = 40
	rankingRows  = 200
)

// abridged is a table that hides its minor rows until the reader asks for all.
type abridged struct {
	Shown, All ui.HTML
	// Side is "machine" or "model".
	Side  string
	Table ui.Block
}

func (abridged) Template() string { return "sections/abridged" }

// ranking lists the setups of a board, best first, and then those without a place.
func (p *page) ranking(st *standings, b *figureBoard, s side) ui.Block {
	major := majorRows(b, s)
	beside := st.beside(b, major)
	t := &ui.Table{Class: "rank sort", Head: []ui.Cell{ui.Words("Setup"), b.heading(), ui.Num("Against" + ui.Small("the best"))}}
	for _, other := range beside {
		// Beside other figures, shares of every kind stand in one column, and are not ranked.
		t.Head = append(t.Head, lo.Ternary(other.isShare(), ui.Num(ui.Text(show.Heading(schema.BandwidthShare))), other.heading()))
	}
	add := func(name ui.Cell, r *compare.Result, figure, against ui.Cell) {
		cells := append(make([]ui.Cell, 0, len(t.Head)), name, figure, against)
		for _, other := range beside {
			cells = append(cells, p.besideCell(other, r, b.values[r.Setup]))
		}
		t.Add(cells...)
	}
	largest := max(b.Ranked[0].Metric.Value, b.Ranked[len(b.Ranked)-1].Metric.Value)
	for i, v := range b.Ranked {
		name := ui.Words(ui.Place(v.Place) + p.setupName(st, v.Result, s))
		if !major[i] {
			name.Class = "minor"
		}
		figure := ui.Bar(v.Metric.Value/cmp.Or(largest, 1), p.colour(v.Run)) + ui.Bold(p.toRun(v.Run, bounded(v.Value))) + ui.Small(ui.Join(" ", resultSpread(v.Value), resultTags(v.Value)))
		add(name, v.Result, ui.Cell{Body: figure, Class: "main"}, againstBest(b, i))
	}
	for _, r := range st.unplaced(b) {
		figure, why := p.unplacedCells(b, r)
		add(ui.Words(ui.Span("unplaced", p.setupName(st, r, s))), r, figure, why)
	}
	table := p.table("Ranking by "+show.Noun(b.measure.Metric), t.Trim(), rankingRows)
	if hidden := lo.Count(major, false); hidden > 0 {
		return abridged{ui.Int(len(t.Rows) - hidden), ui.Count(len(t.Rows), "setup"), show.DimensionNoun(s.dimension()), table}
	}
	return table
}

// majorRows marks the rows that a long ranking opens on: all that tie for first, and the
// best setup of each machine or model with each quant.
func majorRows(b *figureBoard, s side) []bool {
	type variant struct{ name, quant, accelerator string }
	seen, major := map[variant]bool{}, make([]bool, len(b.Ranked))
	for i, v := range b.Ranked {
		key := variant{s.name(v.Run), v.Run.Quant.Value, v.Run.Accelerator.Key()}
		// Further pages hide nothing.
		major[i] = len(b.Ranked) <= shortRanking || i < 3 || v.Place == 1 || i >= rankingRows || !seen[key] && len(seen) < abridgedRows
		seen[key] = true
	}
	return major
}

// beside returns the boards whose figures stand next to those of one: the most wanted
// next to the lead, and next to another its percentiles and the lead.
func (st *standings) beside(b *figureBoard, major []bool) []*figureBoard {
	if b != st.boards[0] {
		return append(slices.Clip(b.percentiles), st.boards[0])
	}
	// A figure of another kind is shown, with its basis, in the column of the first kind.
	others := filter(st.boards[1:], func(o *figureBoard) bool {
		// A column that the opening rows all lack is left to the menu of figures, which has every contest.
		opens := len(o.Ranked) < 2 || len(lo.Filter(b.Ranked, func(v compare.Placed, i int) bool { return major[i] && o.values[v.Result.Setup] != nil })) > 0
		return o.kind == 0 && opens
	})
	return slices.Concat(first(others, max(3, maxBeside-len(b.percentiles))), b.percentiles)
}

func (b *figureBoard) heading() ui.Cell {
	m := b.like()
	if b.measure.Stat != "" {
		return ui.Num(ui.Name(show.MeasureHeading(b.measure)))
	}
	return ui.Num(ui.Text(show.Heading(m.Name)) + ui.Small(ui.Name(show.Join(", ", b.test, basis(m)))))
}

// setupName names a row by the facts that set it apart.
func (p *page) setupName(st *standings, r *compare.Result, s side) ui.HTML {
	name := st.names[r.Setup]
	switch {
	case st.several:
		return p.sideLink(s, r.Run) + ui.Small(ui.Text(show.Join(" · ", name, p.cardsUsed(r.Run))))
	case len(st.names) == 1:
		return p.sideLink(s, r.Run) + ui.Small(ui.Name(show.Join(" · ", r.Run.Quant.Value, p.accelerator(r.Run), show.Engine(r.Run))))
	}
	return ui.Text(cmp.Or(name, "base setup")) + ui.Small(ui.Join(" · ", p.sideLink(s, r.Run), ui.Text(p.cardsUsed(r.Run))))
}

// bounded writes a figure. A share of the bandwidth says if it is a lower bound, or an estimate.
func bounded(v *compare.Value) ui.HTML {
	switch limit := v.Run.Bandwidth; {
	case v.Metric.Name != schema.BandwidthShare || !limit.Known():
	case limit.AtLeast:
		return ui.Span("bound", ui.Spoken("at least ")) + value(v.Metric)
	case !limit.Recorded:
		return ui.Span("estimate", ui.Spoken("about ")) + value(v.Metric)
	}
	return value(v.Metric)
}

func (b *figureBoard) isShare() bool { return b.measure.Metric == schema.BandwidthShare }

// shareCaveat says why a share of the bandwidth is unlike that of plain decoding with a dense model.
func shareCaveat(v *compare.Value) string {
	return show.Join(", ", lo.Ternary(v.Run.Bandwidth.Known() && v.Run.Bandwidth.Sparse, "sparse", ""),
		cmp.Or(show.Speculation(v.Entry), lo.Ternary(v.Metric.Value > 100, "above the limit", "")))
}

// resultSpread gives the count and range of a result's repeats, else what its one run says of its samples.
func resultSpread(v *compare.Value) ui.HTML {
	if v.Repeats > 1 || v.Metric.Name == schema.Quality {
		return cmp.Or(ui.Text(show.Repeats(v)), checks(v.Metric))
	}
	if m := compare.Leading(v.Run, v.Metric); m.Repeats {
		return spread(v.Entry)
	}
	return ""
}

func againstBest(b *figureBoard, i int) ui.Cell {
	v, best := b.Ranked[i], b.Ranked[0]
	switch {
	case len(b.Ranked) == 1:
		return ui.Num("")
	case v.Place == 1:
		return ui.Num(ui.Tag("best", lo.Ternary(b.Ranked[1].Place == 1, "tied best", "best")))
	}
	verdict := v.Against(best.Value)
	text := ui.Text(show.Ratio(verdict.Gain))
	if verdict.Gain == 0 || show.Unit(v.Metric.Name) == "%" {
		text = ui.Text(show.Change(v.Metric, best.Metric))
	}
	noisy := lo.Ternary(verdict.Outcome == compare.Noisy, show.Outcome(verdict.Outcome), "")
	return ui.Num(text + ui.Small(ui.Text(noisy)) + ui.Small(speculationGap(v.Entry, best.Entry)))
}

// speculationGap marks a ratio of which only one side is known to use speculation.
func speculationGap(e, reference compare.Entry) ui.HTML {
	lacks := func(r *schema.Run) ui.HTML {
		return lo.Ternary[ui.HTML](compare.SpeculationOf(r) == compare.SpeculationOff, "has none", "does not say")
	}
	switch own, other := show.Speculation(e), show.Speculation(reference); {
	case own != "" && other == "":
		return ui.F("this has %s, the best %s", ui.Name(own), lacks(reference.Run))
	case own == "" && other != "":
		return ui.F("the best has %s, this %s", ui.Name(other), lacks(e.Run))
	}
	return ""
}

// besideCell shows a setup's figure on another board. It links to the figure's run
// unless the row's own figure does.
func (p *page) besideCell(b *figureBoard, r *compare.Result, own *compare.Value) ui.Cell {
	v := b.values[r.Setup]
	switch {
	case v == nil && r.Workload == b.Workload && !r.Failed():
		return absentCell(r.Run, b.measure.Metric)
	case v == nil:
		if failed, ok := lo.Find(b.Without, func(o *compare.Result) bool { return o.Failed() && o.Setup == r.Setup }); ok {
			return ui.Cell{Body: ui.Name(show.Failure(failed)), Class: ui.Failed.Class, Absent: true}
		}
		return ui.NoneRanked
	}
	text := bounded(v)
	if own == nil || own.Run != v.Run {
		text = p.toRun(v.Run, text)
	}
	switch place := b.places[r.Setup]; {
	case !v.Ranked:
		return ui.Num(text + ui.Small(ui.Tag("warn", compare.Barred(v.Entry))))
	case b.isShare():
		return ui.Num(text + ui.Small(ui.Text(shareCaveat(v))))
	case place == 0:
		return ui.Num(text + ui.Small(ui.Name(otherBasis(v.Metric, b.like()))))
	case place == 1 && len(b.Ranked) > 1 && b.Ranked[len(b.Ranked)-1].Place > 1:
		text += ui.Star
	}
	// A row's own figure has the mark already, if speculation affects it.
	var mark ui.HTML
	if own == nil || show.Speculation(own.Entry) == "" {
		mark = ui.Tag("off", show.Speculation(v.Entry))
	}
	var spread ui.HTML
	switch low, high := show.Value(v.Metric.Name, v.Min), show.Value(v.Metric.Name, v.Max); {
	case own == nil || own.Result != v.Result || own.Repeats != v.Repeats:
		spread = resultSpread(v)
	case low != high:
		// The row's own figure gives the count.
		spread = ui.Text(low + " to " + high)
	}
	return ui.Num(text + ui.Small(ui.Join(" ", spread, mark)))
}

// unplaced returns a result for each setup that has no place on a board: those with a figure
// of another kind and, under the lead, those that failed or are known by another figure.
func (st *standings) unplaced(b *figureBoard) []*compare.Result {
	var rest []*compare.Result
	if b.kind == 0 {
		rest = lo.FilterMap(b.Apart, func(v *compare.Value, _ int) (*compare.Result, bool) { return v.Result, v.Ranked })
	}
	if b == st.boards[0] {
		rest = slices.Concat(rest, filter(b.Without, isRanked), filter(b.Without, (*compare.Result).Failed), filter(st.results, isRanked))
	}
	rest = filter(rest, func(r *compare.Result) bool { return b.places[r.Setup] == 0 })
	return lo.UniqBy(rest, func(r *compare.Result) string { return r.Setup })
}

// unplacedCells returns a setup's figure, if it has one, and why it has no place.
func (p *page) unplacedCells(b *figureBoard, r *compare.Result) (figure, why ui.Cell) {
	switch v := b.values[r.Setup]; {
	case r.Failed():
		return ui.Cell{Body: p.toRun(r.Run, ui.Name(show.Failure(r))), Class: ui.Failed.Class}, ui.Num("")
	case v != nil:
		return ui.Num(p.toRun(v.Run, bounded(v)) + ui.Small(ui.Join(" ", resultSpread(v), resultTags(v)))), ui.Cell{Body: ui.Small(ui.Name(show.Apart(v, b.Leaderboard))), Class: "why"}
	case r.Workload != b.Workload:
		return ui.NoneRanked, ui.Num("")
	}
	return absentCell(r.Run, b.measure.Metric), ui.Num("")
}
