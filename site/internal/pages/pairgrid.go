package pages

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A ranking serves better than a grid with more columns, or with a lower share of its cells filled.
const (
	pairGridColumns = 8
	pairGridFill    = 0.6
)

// A pairGrid sets the setups of one workload against the machines, engines or
// backends that ran them, so that each row is a set of matched pairs.
type pairGrid struct {
	query compare.Query
	// results has those of the grid's columns, with the crashes that did not state their workload.
	results []*compare.Result
	// omitted counts the ranked setups of other columns.
	omitted int
}

// newPairGrid returns nil unless most of the ranked setups stand in pairs, on several rows.
func newPairGrid(st *standings, rivals []rivalry, crashes []*compare.Result) *pairGrid {
	for _, r := range rivals {
		if r.Kind != schema.KindSetup || !slices.ContainsFunc(r.paired, func(v *compare.Versus) bool { return len(v.Pairs) > 1 }) {
			continue
		}
		columns := linkedValues(r.paired)
		if len(columns) > pairGridColumns {
			return nil
		}
		within := func(res *compare.Result) bool { return columns[r.Text(res.Run)] }
		pairs := lo.FlatMap(r.paired, func(v *compare.Versus, _ int) []compare.Pair { return lo.Ternary(columns[v.A], v.Pairs, nil) })
		paired := lo.Uniq(lo.FlatMap(pairs, func(p compare.Pair, _ int) []string { return []string{p.A.Result.Setup, p.B.Result.Setup} }))
		ranked := st.boards[0].Results()
		if 2*len(paired) <= len(ranked) {
			continue
		}
		rows, shown := rowDimensions(filter(filter(st.results, within), isRanked), r.Dimension, pairs), filter(ranked, within)
		height := distinct(shown, func(res *compare.Result) string {
			return strings.Join(lo.Map(rows, func(d compare.Dimension, _ int) string { return d.Key(res.Run) }), "\x00")
		})
		if len(rows) > 0 && float64(len(shown)) >= pairGridFill*float64(height*len(columns)) {
			return &pairGrid{compare.Query{Rows: rows, Columns: []compare.Dimension{r.Dimension}},
				filter(lo.Uniq(slices.Concat(st.results, crashes)), within), len(ranked) - len(shown)}
		}
	}
	return nil
}

// linkedValues returns the values that pairs link, directly or not, to those of the first head-to-head.
func linkedValues(all []*compare.Versus) map[string]bool {
	linked := map[string]bool{all[0].A: true}
	for size := 0; size < len(linked); {
		size = len(linked)
		for _, v := range all {
			if linked[v.A] || linked[v.B] {
				linked[v.A], linked[v.B] = true, true
			}
		}
	}
	return linked
}

// rowDimensions returns the fewest dimensions that leave each setup a cell of its own, and each
// row only like setups. What follows from the column may differ along a row. So may the engine's
// version, which a crash seldom records: a cell of several versions names its best.
func rowDimensions(results []*compare.Result, column compare.Dimension, pairs []compare.Pair) (rows []compare.Dimension) {
	keys := make(map[*compare.Result]string, len(results))
	for _, d := range compare.Varying(results) {
		if d.Name == schema.FieldEngineVersion {
			continue
		}
		mayDiffer := slices.ContainsFunc(pairs, func(p compare.Pair) bool { return d.Key(p.A.Run) != d.Key(p.B.Run) })
		place := func(r *compare.Result) string { return keys[r] + lo.Ternary(mayDiffer, "\x01"+column.Key(r.Run), "") }
		splits := distinct(results, func(r *compare.Result) [2]string { return [2]string{place(r), d.Key(r.Run)} }) > distinct(results, place)
		if splits || !mayDiffer && d.Name == schema.FieldQuant {
			rows = append(rows, d)
			for _, r := range results {
				keys[r] += "\x00" + d.Key(r.Run)
			}
		}
	}
	return rows
}

// draw shows the grid of a board, if its figure is among the most wanted. A generation test has its prompt test beside it.
func (g *pairGrid) draw(p *page, st *standings, b *figureBoard) ui.Block {
	if g == nil || b.kind > 0 || len(b.Ranked) < 2 || !slices.Contains(st.measures(), b.measure) {
		return nil
	}
	q := g.query
	q.Measures, q.Workload = []compare.Measure{b.measure}, &b.Workload
	if prompt, ok := lo.Find(st.boards, func(o *figureBoard) bool { return o.Workload.Output == 0 }); ok && b == st.boards[0] && b.Workload.Input == 0 {
		q.Measures = []compare.Measure{prompt.measure, b.measure}
	}
	var rest ui.HTML
	if g.omitted > 0 {
		rest = ui.F("The ranking below also has %s whose %s shares no pair with these.", ui.Count(g.omitted, "setup"), ui.Text(show.DimensionNoun(q.Columns[0])))
	}
	return ui.Stack(p.grid("", compare.Tabulate(g.results, q)), ui.Note(rest))
}
