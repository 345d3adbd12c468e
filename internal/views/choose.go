package views

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
)

// How much a page shows.
const (
	maxQuestions = 5
	// gridFigures stand side by side in a grid, and rankingFigures in a ranking.
	gridFigures, rankingFigures = 2, 5
)

var modelAndQuant = []compare.Dimension{compare.ByModel, compare.ByQuant}

// chooseForHome applies the one rule: the rivals are the field whose values fill the most cells
// in contests. Each further question is chosen from the results that no earlier one shows.
func chooseForHome(results []*compare.Result) (list []View) {
	left := rankedOf(results)
	// A study has a page of its own, so it makes a question only if it is most of the archive.
	if others := lo.Filter(left, func(r *compare.Result, _ int) bool { return r.Run.Study == "" }); 2*len(others) > len(left) {
		left = others
	}
	rankedMachines := map[compare.Key]bool{}
	for tries := 0; len(left) > 0 && len(list) < maxQuestions && tries < 2*maxQuestions; tries++ {
		best := fullest(candidates(left))
		machine := largest(compare.GroupBy(lo.Reject(left, func(r *compare.Result, _ int) bool {
			return rankedMachines[compare.ByMachine.KeyOf(r)]
		}), compare.ByMachine))
		// Models do different work, so a ranking of them counts half, and follows the other questions unless it is the main one.
		models := compare.Distinct(machine, compare.ByModel)
		switch {
		case best != nil && (models < 2 || len(list) > 0 || 2*best.weight >= len(machine)):
			v := best.view(results)
			list, left = add(list, v), lo.Without(left, v.Results...)
		case models > 1 || len(list) == 0:
			key := compare.ByMachine.KeyOf(machine[0])
			rankedMachines[key] = true
			v := ranking(lo.Filter(results, func(r *compare.Result, _ int) bool { return compare.ByMachine.KeyOf(r) == key }), nil)
			if len(machine) < len(rankedOf(results)) && key != 0 {
				v.Title = strings.TrimSuffix(v.Title, "?") + " on " + show.Hardware(machine[0].Run) + "?"
			}
			list = add(list, v)
		default:
			left = nil
		}
	}
	if len(list) == 0 && len(results) > 0 {
		list = []View{ranking(results, nil)}
	}
	return list
}

// ForMachine ranks a machine's models, each with its best setup, and then asks about what was varied.
func ForMachine(results []*compare.Result) []View {
	if !compare.ByModel.Varies(results) {
		return ForModel(results)
	}
	return withVaried(ranking(results, modelAndQuant), results)
}

// ForModel ranks every setup of a model, and then asks about what was varied.
func ForModel(results []*compare.Result) []View { return withVaried(ranking(results, nil), results) }

// withVaried adds to a ranking a question for each field that was varied. Results may stand in
// several, but not in one about something that only changed along with an earlier question's rivals.
func withVaried(ranking View, results []*compare.Result) []View {
	list := []View{ranking}
	ranked := rankedOf(results)
	questions := candidates(ranked)
	shown := map[compare.Dimension][]*compare.Result{}
	for tries := 0; len(questions) > 0 && len(list) <= maxQuestions && tries < 2*maxQuestions; tries++ {
		best := fullest(questions)
		v := best.view(results)
		// A question that has just the ranking's rivals and results would repeat it.
		if len(rankedOf(v.Results)) < len(ranked) || compare.Distinct(ranked, best.rivals...) != compare.Distinct(ranked, ranking.Query.Rows...) {
			list = add(list, v)
		}
		changed := best.differing()
		var next []*question
		for _, q := range questions {
			if d := q.rivals[0]; q == best || d.In(changed) {
				shown[d] = append(shown[d], v.Results...)
				q = ask(lo.Without(ranked, shown[d]...), q.rivals)
			}
			if q != nil {
				next = append(next, q)
			}
		}
		questions = next
	}
	return list
}

// fullest returns the question with the highest weight, and of equals the first. It is nil for none.
func fullest(questions []*question) *question {
	return lo.MaxBy(questions, func(a, b *question) bool { return a.weight > b.weight })
}

func largest(groups [][]*compare.Result) []*compare.Result {
	return lo.MaxBy(groups, func(a, b []*compare.Result) bool { return len(a) > len(b) })
}

func rankedOf(results []*compare.Result) []*compare.Result {
	return lo.Filter(results, func(r *compare.Result, _ int) bool { return r.Ranked() })
}

// ranking sets rows against each other. Without stated rows, each setup is one.
func ranking(results []*compare.Result, rows []compare.Dimension) View {
	if rows == nil {
		rows = setupRows(results)
	}
	v := View{Name: "models", Title: "Which setup is fastest?", Results: results, Query: compare.Query{Rows: rows, MostFigures: rankingFigures}}
	if lo.Every(modelAndQuant, rows) && compare.ByModel.Varies(results) {
		v.Title = "Which model is fastest?"
	}
	if compare.Distinct(results, rows...) == 1 {
		v.Title = "How fast does it run?"
	}
	v.Query.First = firstWorkload(v)
	if v.Query.First != nil && v.Query.First.LoadTest() {
		v.Name = "load"
	}
	return v
}

// setupRows returns the main facts that vary, and what else tells setups of one workload apart.
func setupRows(results []*compare.Result) []compare.Dimension {
	ran := lo.Reject(results, func(r *compare.Result, _ int) bool { return r.Failed() })
	rows := []compare.Dimension{compare.ByModel}
	rows = append(rows, lo.Filter(compare.Facts, func(d compare.Dimension, _ int) bool { return d.In(facts[1:]) && d.Varies(results) })...)
	return append(rows, compare.Separating(ran, append(slices.Clip(rows), compare.ByWorkload), compare.Varying(ran))...)
}

// firstWorkload returns the workload with the largest table of two rivals or more, and of equals the lightest. A prompt
// test comes later, as it stands beside a generation test. So does a rate that most setups keep up with.
func firstWorkload(v View) *compare.Workload {
	type option struct {
		workload compare.Workload
		contest  bool
		telling  bool
		size     int
	}
	var options []option
	for _, own := range v.Query.Tests(rankedOf(v.Results)) {
		keepingUp := lo.CountBy(own, func(r *compare.Result) bool { return compare.FollowsRate(r.Headline.Entry) })
		contest := compare.Distinct(own, v.Query.Rivals()...) > 1
		size := compare.Distinct(own, v.Query.Rows...) * compare.Distinct(own, v.Query.Columns...)
		options = append(options, option{v.Query.Shared(own[0].Workload), contest, own[0].Workload.Output != 0 && 2*keepingUp < len(own), size})
	}
	if len(options) == 0 {
		return nil
	}
	return new(slices.MinFunc(options, func(a, b option) int {
		return cmp.Or(compare.TrueFirst(a.contest, b.contest), compare.TrueFirst(a.telling, b.telling), b.size-a.size, a.workload.Compare(b.workload))
	}).workload)
}

// add gives a view a name of its own, and a title that says what sets it apart from earlier
// ones about the same rivals. It drops one that has only their leftovers, as it would not show the
// fastest of what its title asks.
func add(list []View, v View) []View {
	named := lo.Filter(list, func(o View, _ int) bool { return o.Name == v.Name || strings.HasPrefix(o.Name, v.Name+"-") })
	if len(named) > 0 {
		v.Name += "-" + strconv.Itoa(len(named)+1)
	}
	question := strings.TrimSuffix(v.Title, "?")
	if earlier := lo.Filter(list, func(o View, _ int) bool { return strings.HasPrefix(o.Title, question) }); len(earlier) > 0 {
		scope := novelty(v, earlier)
		if scope == "" {
			return list
		}
		v.Title = question + " " + scope + "?"
	}
	return append(list, v)
}

// novelty names a machine, a model or a rival of a view that no earlier one has, or is empty.
func novelty(v View, earlier []View) string {
	rivals := v.Query.Rivals()
	seen := lo.FlatMap(earlier, func(v View, _ int) []*compare.Result { return v.Results })
	novel := func(dims ...compare.Dimension) (own []*compare.Result, all int) {
		known := compare.SeenIn(seen, dims...)
		groups := compare.GroupBy(rankedOf(v.Results), dims...)
		slices.SortStableFunc(groups, func(a, b []*compare.Result) int { return len(b) - len(a) })
		own, _ = lo.Find(groups, func(own []*compare.Result) bool { return !known(own[0]) })
		return own, len(groups)
	}
	if own, all := novel(compare.ByMachine); own != nil && all == 1 {
		return "on " + show.Hardware(own[0].Run)
	}
	if own, all := novel(compare.ByModel); own != nil && all == 1 {
		return "for " + show.Model(own[0].Run)
	} else if own != nil && compare.ByMachine.In(rivals) {
		return "for " + show.Model(own[0].Run) + " and " + plain.Count(all-1, "other model")
	}
	if own, all := novel(rivals...); own != nil {
		name := cmp.Or(show.NameBy(rivals, own[0]).String(), show.DimensionValue(rivals[0], ""))
		return "among " + name + " and " + plain.Count(all-1, "other")
	}
	return ""
}
