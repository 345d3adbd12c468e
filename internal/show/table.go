package show

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// minTallied is the fewest rows whose winners are worth counting.
const minTallied = 3

// Table answers a table's question, and adds what else its lead figure shows. Where
// columns compete, the answer is the one that wins most matched rows, or else their
// head-to-head. Otherwise, and without a matched pair, it is the best setup.
func Table(t *compare.Table) (answer, more Sentence) {
	l := lo.FindOrElse(append([]*compare.Layer{t.Lead()}, t.Layers...), t.Lead(), func(l *compare.Layer) bool { return len(l.Boards) > 0 })
	var leader Sentence
	if len(l.Boards) == 1 {
		leader = Leader(l.Boards[0], l.Measure)
	}
	var versus Sentence
	v, across := mainVersus(l), t.RanksAcross()
	if v != nil {
		versus = HeadToHead(v)
	}
	if across {
		if tally := tally(t); len(tally) > 0 {
			return tally, versus.Then(leader)
		}
	}
	switch {
	case (across || leadersDifferInModel(l)) && v != nil && len(v.Pairs) > 0:
		return versus, leader
	case len(leader) > 0:
		return leader, versus
	}
	return Layer(l), nil
}

// leadersDifferInModel reports a layer whose two best figures say little about its rivals.
func leadersDifferInModel(l *compare.Layer) bool {
	return len(l.Boards) == 1 && len(l.Boards[0].Ranked) > 1 && l.Boards[0].Ranked[0].Run.Model.Key() != l.Boards[0].Ranked[1].Run.Model.Key()
}

// mainVersus returns the head-to-head that says most about a layer, or nil. Where rows are
// ranked, that is the leader's against the next.
func mainVersus(l *compare.Layer) *compare.Versus {
	// Models are ranked, but one is no rival of another.
	rivals := l.Table.Rivals()
	if len(rivals) != 1 || rivals[0].Name == schema.FieldModel || !rivals[0].OfSetup() {
		return nil
	}
	if v := againstNext(l, rivals[0]); v != nil && !l.Table.RanksAcross() {
		return v
	}
	results := lo.FlatMap(l.Boards, func(b *compare.Leaderboard, _ int) []*compare.Result { return b.Results() })
	if all := compare.HeadToHeads(results, rivals[0], l.Measure); len(all) > 0 {
		return Strongest(all)
	}
	return nil
}

// againstNext sets the leader's value of a dimension against the next in the ranking. It
// returns nil unless the layer has one workload and two such values.
func againstNext(l *compare.Layer, d compare.Dimension) *compare.Versus {
	if len(l.Boards) != 1 {
		return nil
	}
	results := l.Boards[0].Results()
	values := lo.Compact(lo.Uniq(lo.Map(results, func(r *compare.Result, _ int) string { return d.Text(r.Run) })))
	if len(values) < 2 {
		return nil
	}
	return compare.Compare(results, d, values[1], values[0], l.Measure)
}

// tally names, for each layer, the columns that are best in most of its matched rows.
// Two columns are better served by their head-to-head, if one dimension has both.
func tally(t *compare.Table) (s Sentence) {
	if len(t.Columns) == 2 && len(t.Query.Columns) == 1 {
		return nil
	}
	var previous string
	for _, l := range lo.Uniq(append([]*compare.Layer{t.Lead()}, t.Layers...)) {
		wins, rows := l.Wins()
		if rows < minTallied {
			continue
		}
		most := slices.Max(wins)
		names := lo.FilterMap(t.Columns, func(h compare.Head, i int) (string, bool) { return Head(t.Query.Columns, h), wins[i] == most })
		leaders := lo.Ternary(len(names) > 3, plain.Count(len(names), "column"), List(names))
		if len(s) > 0 {
			s = append(s, text(", and "))
		}
		if leaders != previous {
			s = append(s, strong(leaders), text(lo.Ternary(len(names) == 1, " has ", " each have ")))
		}
		previous = leaders
		s = append(s, say("the best %s in %s", text(MeasureNoun(l.Measure)), text(plain.Int(most)+" of "+plain.Int(rows)))...)
	}
	if len(s) == 0 {
		return nil
	}
	rivals := List(lo.Map(t.Query.Columns, func(d compare.Dimension, _ int) string { return DimensionNoun(d) }))
	return append(s, say(" rows that differ in %s alone, ties included.", text(rivals))...)
}

// Layer answers a table's question for one measure: the best setup, if all share a
// workload, and the main head-to-head of what the table compares.
func Layer(l *compare.Layer) (s Sentence) {
	switch len(l.Boards) {
	case 0:
		return say("No result here records %s.", text(MeasureNoun(l.Measure)))
	case 1:
		s = Leader(l.Boards[0], l.Measure)
	}
	if v := mainVersus(l); v != nil {
		s = s.Then(HeadToHead(v))
	}
	if len(s) == 0 {
		return say("The table covers %s, and only figures of one workload are compared.", text(plain.Count(len(l.Boards), "workload")))
	}
	return s
}
