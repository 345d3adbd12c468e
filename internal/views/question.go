package views

import (
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// facts are the main facts of a setup. A contest holds fixed all that stand before its rivals.
var facts = []compare.Dimension{compare.ByModel, compare.ByMachine, compare.ByEngine, compare.ByBackend, compare.ByQuant}

// maxTried bounds the settings that are tried as rivals, or as rows, so that the time grows
// in proportion to the input. Those that vary in most results are tried.
const maxTried = 12

// A contest is results that differ in the rivals, and are otherwise alike.
type contest = []*compare.Result

// A question is the contests of one set of rivals.
type question struct {
	rivals []compare.Dimension
	// fixed has what is equal within each contest.
	fixed    []compare.Dimension
	contests []contest
	// cells counts the rivals of each contest.
	cells int
	// weight is the cells of all contests of these rivals, also those of other tables. Quants
	// count half, as a smaller one does less work.
	weight int
}

// candidates returns a question for each field whose values meet among ranked results.
func candidates(ranked []*compare.Result) (questions []*question) {
	add := func(q *question) {
		if q != nil {
			questions = append(questions, q)
		}
	}
	groups := likeTests(ranked)
	var anyQuant []contest
	for i, d := range facts[1:] {
		add(meet(groups, facts[:i+1], []compare.Dimension{d}))
		anyQuant, groups = groups, split(groups, d)
	}
	details := mostVaried(groups)
	if parallelism := lo.Filter(compare.Parallelism, func(d compare.Dimension, _ int) bool { return d.In(details) }); len(parallelism) > 0 {
		add(meet(groups, facts, parallelism))
	}
	for _, d := range details {
		// Arms are rivals only where nothing that is recorded tells them apart.
		explained := d == compare.ByArm && len(split(groups, lo.Without(details, compare.ByArm)...)) == 0
		switch {
		case d.In(compare.Parallelism) || explained:
		case setsQuant(d, anyQuant):
			add(meet(anyQuant, facts[:len(facts)-1], []compare.Dimension{d}))
		default:
			add(meet(groups, facts, []compare.Dimension{d}))
		}
	}
	return questions
}

// setsQuant reports a setting of which each value comes with one quant, and not all with the
// same. To hold the quant fixed would leave some of its values out of their own question.
func setsQuant(d compare.Dimension, groups []contest) bool {
	varies := false
	for _, own := range groups {
		if !compare.ByQuant.Varies(own) {
			continue
		}
		if varies = true; compare.Distinct(own, d, compare.ByQuant) > compare.Distinct(own, d) {
			return false
		}
	}
	return varies && d.Kind == schema.KindSetting
}

// ask returns the question about some rivals, or nil if they do not meet.
func ask(ranked []*compare.Result, rivals []compare.Dimension) *question {
	fixed := facts
	if i := slices.IndexFunc(facts, func(d compare.Dimension) bool { return d.In(rivals) }); i >= 0 {
		fixed = facts[:i]
	}
	return meet(split(likeTests(ranked), fixed[1:]...), fixed, rivals)
}

// likeTests groups the results of one model whose headlines may be ranked against each other.
// Unknown machines are the same only within a file.
func likeTests(ranked []*compare.Result) []contest {
	test := []compare.Dimension{compare.ByKnownModel, compare.ByScope, compare.ByWorkload, compare.ByCase}
	known := lo.Filter(ranked, func(r *compare.Result, _ int) bool { return compare.ByKnownModel.Known(r) })
	return compare.AppendGroups(nil, known, 2, func(r *compare.Result) compare.Key { return compare.KeyOf(test, r).Then(r.Headline.Kind()) })
}

// split divides groups by their values of some dimensions, and drops the results that are left alone.
func split(groups []contest, dims ...compare.Dimension) []contest {
	parts := make([]contest, 0, len(groups))
	for _, own := range groups {
		parts = compare.AppendGroups(parts, own, 2, func(r *compare.Result) compare.Key { return compare.KeyOf(dims, r) })
	}
	return parts
}

// mostVaried returns the dimensions that vary within the groups, those in most results first.
func mostVaried(groups []contest) []compare.Dimension {
	counts := map[compare.Dimension]int{}
	var dims []compare.Dimension
	for _, own := range groups {
		for _, d := range compare.Varying(own) {
			if counts[d] == 0 {
				dims = append(dims, d)
			}
			counts[d] += len(own)
		}
	}
	slices.SortStableFunc(dims, func(a, b compare.Dimension) int { return counts[b] - counts[a] })
	return dims[:min(len(dims), maxTried)]
}

// meet finds the contests of some rivals within groups that share the fixed facts.
func meet(groups []contest, fixed, rivals []compare.Dimension) *question {
	q := &question{rivals: rivals, fixed: fixed}
	if d := rivals[0]; d.Kind != schema.KindSetting {
		// An unknown fact is no rival, nor is a machine whose name fits many. A setting that is left unset is one.
		groups = lo.Map(groups, func(own contest, _ int) contest {
			return lo.Filter(own, func(r *compare.Result, _ int) bool {
				return d.Known(r) && (d != compare.ByMachine || r.Run.Hardware.Scope == "")
			})
		})
	}
	if q.keep(slices.Clone(groups)); q.cells == 0 {
		return nil
	}
	switch {
	case rivals[0].In(facts):
		q.narrow()
	case rivals[0].Kind == schema.KindSetting:
		// A setting is credited only where all else is equal.
		*q = *q.holding(lo.Without(q.besidesRivals(q.contests), facts...)...)
	default:
		// A version or an arm may bring its own settings, but not those that were varied apart from it.
		*q = *q.holding(q.besidesRivals(q.cellGroups())...)
	}
	if q.cells == 0 {
		return nil
	}
	if q.weight = q.cells; compare.ByQuant.In(rivals) {
		q.weight /= 2
	}
	q.keep(q.block())
	return q
}

// keep takes the groups in which rivals meet as the contests, and reuses the slice.
func (q *question) keep(groups []contest) {
	q.contests, q.cells = groups[:0], 0
	for _, own := range groups {
		if rivals := compare.Distinct(own, q.rivals...); rivals > 1 {
			q.contests, q.cells = append(q.contests, own), q.cells+rivals
		}
	}
}

func (q *question) rivalsOf(results []*compare.Result) map[compare.Key]bool {
	keys := map[compare.Key]bool{}
	for _, r := range results {
		keys[compare.KeyOf(q.rivals, r)] = true
	}
	return keys
}

func (q *question) rivalCount() int { return compare.Distinct(lo.Flatten(q.contests), q.rivals...) }

// size counts the results of contests.
func size(contests []contest) int { return lo.SumBy(contests, func(c contest) int { return len(c) }) }

// holding returns the question with more dimensions held fixed.
func (q *question) holding(dims ...compare.Dimension) *question {
	next := &question{rivals: q.rivals, fixed: slices.Concat(q.fixed, dims)}
	next.keep(split(q.contests, dims...))
	return next
}

// cellGroups returns the cells that cover several results.
func (q *question) cellGroups() []contest { return split(q.contests, q.rivals...) }

// differing returns what varies within a contest, besides the rivals.
func (q *question) differing() []compare.Dimension { return lo.Flatten(lo.Map(q.contests, varying)) }

func varying(own contest, _ int) []compare.Dimension { return compare.Varying(own) }

func (q *question) besidesRivals(groups []contest) []compare.Dimension {
	dims := slices.DeleteFunc(lo.Uniq(lo.FlatMap(groups, varying)), func(d compare.Dimension) bool { return d.Among(q.rivals) || d == compare.ByArm })
	slices.SortFunc(dims, func(a, b compare.Dimension) int { return strings.Compare(a.Name, b.Name) })
	return dims
}

// narrow makes the contests of a fact more alike. It holds fixed each later fact that all
// rivals and most cells can share, and then each version or setting that gives more results a
// cell of their own than it leaves without a rival.
func (q *question) narrow() {
	for _, d := range append(slices.Clip(facts), compare.ByField(schema.FieldAccelerator)) {
		if d.In(q.fixed) || d.Among(q.rivals) {
			continue
		}
		if next := q.holding(d); 2*next.cells > q.cells && next.rivalCount() == q.rivalCount() {
			*q = *next
		}
	}
	dims := mostVaried(q.cellGroups())
	for {
		best := q
		for _, d := range dims {
			if d.In(q.fixed) || d.Among(q.rivals) {
				continue
			}
			next := q.holding(d)
			if next.cells-q.cells <= size(q.contests)-size(next.contests) {
				continue
			}
			if next.cells > best.cells || best != q && next.cells == best.cells && len(next.contests) < len(best.contests) {
				best = next
			}
		}
		if best == q {
			return
		}
		*q = *best
	}
}

// block returns the contests that make one table. It starts from the rivals that meet most. Machines
// belong together if they met at all. Other rivals do if they mostly met the same ones on the fullest
// machine, and another machine joins if it tried no further rival.
func (q *question) block() []contest {
	ofMachines := compare.ByMachine.In(q.rivals)
	machines := [][]contest{q.contests}
	if !ofMachines {
		machines = compare.Partition(q.contests, func(c contest) compare.Key { return compare.ByMachine.KeyOf(c[0]) })
	}
	main := mostSetups(machines)
	// A sum does not depend on the rivals' order. Their keys are hashed again, as an unset one's is 0.
	alike := compare.Partition(main, func(c contest) compare.Key { return lo.SumBy(lo.Keys(q.rivalsOf(c)), compare.KeyFor) })
	rivals := q.rivalsOf(mostSetups(alike)[0])
	var block []contest
	for grown := true; grown; {
		grown = false
		alike = slices.DeleteFunc(alike, func(contests []contest) bool {
			own := q.rivalsOf(contests[0])
			known := lo.CountBy(lo.Keys(own), func(key compare.Key) bool { return rivals[key] })
			if known == 0 || !ofMachines && 2*known <= len(own) {
				return false
			}
			maps.Copy(rivals, own)
			block, grown = append(block, contests...), true
			return true
		})
	}
	for _, contests := range machines {
		own := q.rivalsOf(lo.Flatten(contests))
		if &contests[0] != &main[0] && lo.EveryBy(lo.Keys(own), func(key compare.Key) bool { return rivals[key] }) {
			block = append(block, contests...)
		}
	}
	return block
}

// mostSetups returns the group of contests that has most setups, and of equals the first.
func mostSetups(groups [][]contest) (best []contest) {
	most := 0
	for _, contests := range groups {
		if n := compare.Distinct(lo.Flatten(contests), compare.BySetup); n > most {
			best, most = contests, n
		}
	}
	return best
}
