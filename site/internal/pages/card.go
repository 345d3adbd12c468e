package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// firstRivals is how many a card shows at once, so that the table starts on the first screen.
const firstRivals = 6

// One in strayShare of a rival's dots, on each side, may lie beyond the scale.
const strayShare = 10

// plainParts of a rival's name stand out, and the rest are quiet.
const plainParts = 2

// cardView is one figure's verdict and standings.
type cardView struct {
	// Figure counts the table's figures from 0.
	Figure                   int
	Label, Workload, Verdict ui.HTML
	Lines                    []ui.HTML
	// Rivals are shown at once, and More on demand. With one contest, the table has the rest instead.
	Rivals, More []rivalView
	// Axis is empty where the rivals have bars and figures, and no ratios.
	Axis, Reference, All ui.HTML
	ReferenceHidden      bool
}

type rivalView struct {
	Leader                     bool
	Name, Plot, Figure, BestIn ui.HTML
}

func (g *grid) card(c *show.Card, figure int) cardView {
	v := cardView{Figure: figure, Label: ui.Text(show.Join(" ", schema.Define(c.Measure.Metric).Label, c.Measure.Stat)),
		Workload: ui.Name(c.Workload), Verdict: g.sentence(c.Verdict)}
	for _, line := range c.Lines {
		v.Lines = append(v.Lines, ui.Text(line))
	}
	switch s := &c.Standings; s.Contests {
	case 0:
	case 1:
		v.Rivals = g.bars(c)
	default:
		scale := ui.NewRatioScale(lo.FlatMap(s.Rivals, func(r *compare.Rival, _ int) []float64 {
			// A rival's few farthest dots may stand at the scale's end, so that one broken run does not squeeze the rest.
			stray := len(r.Ratios) / strayShare
			return r.Ratios[stray : len(r.Ratios)-stray]
		}))
		v.Axis, v.Reference, v.All = scale.Axis(), ui.Name(c.Name(s.Reference)), ui.Int(len(s.Rivals))
		for i, r := range s.Rivals {
			row := g.rival(c, r)
			row.Figure, row.BestIn = ui.Hint("never met "+c.Name(s.Reference), "–"), ui.Text(show.BestIn(r))
			if len(r.Ratios) > 0 {
				row.Plot, row.Figure = scale.Dots(r.Ratios, r.Ratio, g.colourOf(r.Result)), ui.Text(show.RivalRatio(r))
			}
			if i < firstRivals || len(s.Rivals) == firstRivals+1 {
				v.Rivals = append(v.Rivals, row)
			} else {
				v.More, v.ReferenceHidden = append(v.More, row), v.ReferenceHidden || r == s.Reference
			}
		}
	}
	return v
}

// bars shows the best figures of a single contest.
func (g *grid) bars(c *show.Card) (rows []rivalView) {
	s := &c.Standings
	rivals := first(filter(s.Rivals, func(r *compare.Rival) bool { return r.Contests > 0 }), firstRivals)
	largest := lo.Max(lo.Map(rivals, func(r *compare.Rival, _ int) float64 { return s.Figure(r).Metric.Value }))
	for _, r := range rivals {
		row, m := g.rival(c, r), s.Figure(r).Metric
		row.Plot, row.Figure = ui.Bar(m.Value, largest, g.colourOf(r.Result)), amount(m)
		rows = append(rows, row)
	}
	return rows
}

// rival names a rival, and says so if a machine ran on only some of its cards.
func (g *grid) rival(c *show.Card, r *compare.Rival) rivalView {
	row := rivalView{Leader: lo.Contains(c.Standings.Leaders, r), Name: ui.Name(c.Name(r))}
	if parts := c.Parts(r); len(parts) > plainParts {
		row.Name = ui.Name(parts[:plainParts].String()) + ui.Unit(ui.Name(parts[plainParts:].String()))
	}
	if compare.ByMachine.In(g.rivals) {
		used := lo.Map(r.Values, func(v *compare.Value, _ int) string { return g.cardsUsed(v.Run) })
		if some := lo.Compact(used); len(some) == len(used) && len(lo.Uniq(some)) == 1 {
			row.Name += ui.Unit(ui.Text("(" + some[0] + ")"))
		} else if len(some) > 0 {
			row.Name += ui.Unit(ui.Text("(" + some[0] + " in some)"))
		}
	}
	return row
}

// tiles shows the figures of a table that has one setup.
func (g *grid) tiles() (tiles []tile) {
	for _, c := range g.cards {
		if cell := c.Cell(0, 0); cell.Value != nil {
			about := show.Join(", ", c.Workload, show.Notes(cell))
			tiles = append(tiles, tile{ui.Text(schema.Define(c.Measure.Metric).Label), g.toRun(cell.Value.Run, amount(cell.Value.Metric)), ui.Text(about)})
		}
	}
	return tiles
}
