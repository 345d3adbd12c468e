package views

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

const (
	// fewRivals always fit as columns. More are rows if they outnumber the contests.
	fewRivals = 5
	// maxColumns bounds a table's width. The contests that do not fit make a further question.
	maxColumns = 20
	// fewContests are too few for a median, so the table then gets a row for each place on an axis.
	fewContests = 3
)

// view lays a question out as a table. All has the results of the page.
func (q *question) view(all []*compare.Result) View {
	ranked := lo.Flatten(q.contests)
	rows := q.rows(ranked)
	rivals := lo.Filter(q.rivals, func(d compare.Dimension, _ int) bool {
		return slices.ContainsFunc(ranked, d.Known)
	})
	heads := compare.GroupBy(ranked, rows...)
	query := compare.Query{Rows: rows, Columns: rivals, MostFigures: gridFigures}
	if n := q.rivalCount(); n > fewRivals && (n > len(heads) || n > maxColumns) {
		query.Rows, query.Columns = rivals, rows
		if len(heads) > maxColumns {
			slices.SortStableFunc(heads, func(a, b []*compare.Result) int { return len(b) - len(a) })
			ranked = lo.Flatten(heads[:maxColumns])
		}
	} else if len(heads) < fewContests {
		query.Rows = append(query.Rows, longestAxis(ranked)...)
	}
	v := View{Name: "settings", Title: show.Question(rivals, ranked), Query: query, Results: q.withRelated(ranked, all)}
	if rivals[0].Kind != schema.KindSetting {
		v.Name = strings.ReplaceAll(show.DimensionNoun(rivals[0]), " ", "-") + "s"
	}
	v.Query.First = firstWorkload(v)
	return v
}

// rows returns the model, the machine and quant where they are fixed, and what else tells contests apart.
func (q *question) rows(ranked []*compare.Result) []compare.Dimension {
	rows := []compare.Dimension{compare.ByModel}
	for _, d := range []compare.Dimension{compare.ByQuant, compare.ByMachine} {
		if d.In(q.fixed) && (d.Varies(ranked) || d == compare.ByQuant && d.Known(ranked[0])) {
			rows = append(rows, d)
		}
	}
	if compare.ByCase.Varies(ranked) {
		rows = append(rows, compare.ByCase)
	}
	return append(rows, compare.Separating(ranked, append(slices.Clip(rows), compare.ByWorkload), q.fixed)...)
}

// longestAxis returns the part of the workload that takes most values while the rest stays
// the same, if any varies. The lengths of prompt and generation tests stay together.
func longestAxis(ranked []*compare.Result) (dims []compare.Dimension) {
	workloads := lo.Uniq(lo.Map(ranked, func(r *compare.Result, _ int) compare.Workload { return r.Workload }))
	most := 1
	for _, axis := range compare.WorkloadAxes {
		if workloads[0].SinglePhase() && schema.IsLength(axis.Name) {
			continue
		}
		if n := lo.Max(lo.Values(lo.CountValuesBy(workloads, axis.Without))); n > most {
			dims, most = []compare.Dimension{axis.Dimension}, n
		}
	}
	return dims
}

// withRelated adds to the results of the contests what a reader would miss in their table: the other
// results of the same setups, and the attempts that failed or do not count.
func (q *question) withRelated(ranked, all []*compare.Result) []*compare.Result {
	in := func(dims ...compare.Dimension) func(*compare.Result) bool { return compare.SeenIn(ranked, dims...) }
	sameSetup, sameWorkload, sameRival, sameMachine := in(compare.BySetup), in(compare.ByWorkload), in(q.rivals...), in(compare.ByMachine)
	sameRow := in(lo.Filter(facts, func(d compare.Dimension, _ int) bool { return d.In(q.fixed) && d != compare.ByEngine })...)
	worked := compare.SeenIn(rankedOf(all), append([]compare.Dimension{compare.ByMachine}, q.rivals...)...)
	return lo.Filter(all, func(r *compare.Result, _ int) bool {
		switch {
		case sameSetup(r):
			return true
		case r.Ranked() || !r.Crashed() && !sameWorkload(r):
			return false
		case sameRow(r):
			return sameRival(r) || r.Failed() && q.rivals[0].Known(r) && !worked(r)
		}
		return r.Failed() && q.rivals[0].In(facts[2:]) && sameRival(r) && sameMachine(r)
	})
}
