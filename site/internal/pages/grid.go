package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	gridRows    = 20
	gridColumns = 10
)

// An edge is the rows or the columns of a grid.
type edge struct {
	key  func(*schema.Run) string
	head func(*schema.Run) ui.HTML
}

// A grid crosses two edges. Each cell is the best run of one cohort there.
type grid struct {
	corner        ui.HTML
	rows, columns edge
	// across says that a row's cells compete, and not a column's.
	across bool
	// detail is the second line of a cell.
	detail func(*schema.Run) ui.HTML
}

type spot struct{ row, column string }

// fullest returns a run for each of the keys that cover most of the other edge.
func fullest(runs []*schema.Run, e, other edge, limit int) []*schema.Run {
	groups := lo.PartitionBy(runs, e.key)
	cover := make(map[*schema.Run]int, len(groups))
	heads := make([]*schema.Run, len(groups))
	for i, g := range groups {
		heads[i], cover[g[0]] = g[0], distinct(g, other.key)
	}
	slices.SortStableFunc(heads, func(a, b *schema.Run) int { return cover[b] - cover[a] })
	return first(heads, limit)
}

// grid draws ranked figures. All the runs of their workload tell which of the
// other cells were tried.
func (p *page) grid(g grid, ranked []compare.Entry, all []*schema.Run) ui.Block {
	runs := compare.RunsOf(ranked)
	columns := fullest(runs, g.columns, g.rows, gridColumns)
	shown := map[string]bool{}
	for _, c := range columns {
		shown[g.columns.key(c)] = true
	}
	inColumns := filter(runs, func(r *schema.Run) bool { return shown[g.columns.key(r)] })
	rows := fullest(inColumns, g.rows, g.columns, gridRows)
	slices.SortStableFunc(rows, func(a, b *schema.Run) int { return slices.Index(inColumns, a) - slices.Index(inColumns, b) })

	at := func(r *schema.Run) spot { return spot{g.rows.key(r), g.columns.key(r)} }
	cells, rivals, tried := map[spot][]compare.Entry{}, map[string][]compare.Entry{}, map[spot]*schema.Run{}
	for _, e := range ranked {
		s := at(e.Run)
		if !shown[s.column] {
			continue
		}
		if cells[s] = append(cells[s], e); len(cells[s]) == 1 {
			rivals[g.contest(s)] = append(rivals[g.contest(s)], e)
		}
	}
	for _, r := range all {
		if shown[g.columns.key(r)] && (r.Counts() || tried[at(r)] == nil) {
			tried[at(r)] = r
		}
	}

	t := &ui.Table{Class: "grid", Head: []ui.Cell{ui.Words(g.corner)}}
	for _, c := range columns {
		t.Head = append(t.Head, ui.Num(g.columns.head(c)))
	}
	for _, r := range rows {
		row := []ui.Cell{ui.Words(g.rows.head(r))}
		for _, c := range columns {
			s := spot{g.rows.key(r), g.columns.key(c)}
			row = append(row, p.gridCell(g, cells[s], rivals[g.contest(s)], ranked[0], tried[s]))
		}
		t.Add(row...)
	}
	var cut ui.Block
	if allRows, allColumns := distinct(runs, g.rows.key), distinct(runs, g.columns.key); allRows > len(rows) || allColumns > len(columns) {
		part := func(shown, all int, ofAll ui.HTML) ui.HTML {
			if shown == all {
				return ""
			}
			return ui.F("%s of %s", ui.Int(shown), ofAll)
		}
		cut = ui.Note(ui.F("These are the fullest %s. %s has them all.",
			ui.Join(" and ", part(len(rows), allRows, ui.Count(allRows, "row")), part(len(columns), allColumns, ui.Count(allColumns, "column"))), p.link(explorePath, "Explore")))
	}
	return ui.Stack(p.table("Grid", t, gridRows), cut)
}

func (g grid) contest(s spot) string {
	if g.across {
		return s.row
	}
	return s.column
}

func (p *page) gridCell(g grid, here, rivals []compare.Entry, top compare.Entry, tried *schema.Run) ui.Cell {
	switch {
	case len(here) > 0:
	case tried == nil:
		return ui.NotRun
	case tried.Status == schema.Failed:
		return ui.Cell{Body: p.toRun(tried, "failed"), Class: ui.Failed.Class}
	default:
		return p.triedCell(tried, top)
	}
	e := here[0]
	var star, of ui.HTML
	if len(rivals) > 1 && compare.Tie(rivals[0], e) {
		star = ui.Star
	}
	if len(here) > 1 {
		of = ui.Span("of", ui.F("best of %s ", ui.Int(len(here))))
	}
	return ui.Cell{
		Body:  p.toRun(e.Run, of+ui.F("**%s**%s", value(e.Metric), star)+ui.Small(g.detail(e.Run))),
		Class: ui.Heat(compare.Gain(e.Metric, top.Metric)),
	}
}

// triedCell says why a run has no figure in the cohort of another.
func (p *page) triedCell(r *schema.Run, like compare.Entry) ui.Cell {
	why := compare.Standing(r)
	if m := compare.Figure(r, like.Metric.Name); why == "" && m == nil {
		return ui.NotRecorded
	} else if why == "" {
		why = compare.Judge(compare.Entry{Run: r, Metric: m}, like).Reason
	}
	return ui.Cell{Body: p.toRun(r, ui.Text(cmp.Or(why, "not ranked"))), Class: "tried"}
}
