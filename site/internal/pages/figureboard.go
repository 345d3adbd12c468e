package pages

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// maxKinds bounds the rankings of one measure, of which there is one for each
// clock, statistic or suite. Figures of further kinds are listed under the first.
const maxKinds = 6

// A figureBoard is a leaderboard on offer in a page's menu of figures.
type figureBoard struct {
	*compare.Leaderboard
	measure compare.Measure
	// test is set where the view has several tests, and kind counts the boards of
	// the same measure before this one.
	test string
	kind int
	// values and places are by setup. Values has those that stand apart too.
	values map[string]*compare.Value
	places map[string]int
	// percentiles holds the boards of the metric's other statistics.
	percentiles []*figureBoard
}

// like returns a figure of the kind that the board ranks.
func (b *figureBoard) like() *schema.Metric { return b.Ranked[0].Metric }

func (b *figureBoard) label() string {
	label := show.Join(", ", schema.Define(b.measure.Metric).Label, b.test)
	if b.kind > 0 {
		label += " (" + basis(b.like()) + ")"
	}
	return label
}

// A standings is the results of one workload, ranked by each of their figures. A
// generation test and a prompt test of one depth count as one workload.
type standings struct {
	results []*compare.Result
	// boards has the leading figure first.
	boards []*figureBoard
	// names sets each setup apart from the others, beside the page's other side.
	names map[string]string
	// several marks standings with more than one machine, or model.
	several bool
}

// allStandings returns those of each workload in which something is ranked. The
// first covers most machines, or models.
func allStandings(results []*compare.Result, s side) []*standings {
	var all []*standings
	cover := map[*standings]int{}
	for _, group := range lo.PartitionBy(results, sharedWorkload) {
		for _, tests := range pairTests(group) {
			if st := newStandings(tests, s); len(st.boards) > 0 {
				all = append(all, st)
				cover[st] = distinct(st.boards[0].Ranked, func(p compare.Placed) string { return s.name(p.Run) })
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *standings) int {
		x, y := a.boards[0], b.boards[0]
		if c := cmp.Or(cover[b]-cover[a], min(x.Workload.Depth, 1)-min(y.Workload.Depth, 1),
			min(len(x.Workload.Scope), 1)-min(len(y.Workload.Scope), 1), len(y.Ranked)-len(x.Ranked), len(b.results)-len(a.results)); c != 0 {
			return c
		}
		return x.Workload.Compare(y.Workload)
	})
	return all
}

// sharedWorkload is equal for a setup's prompt and generation tests.
func sharedWorkload(r *compare.Result) compare.Workload {
	w := r.Workload
	if w.SinglePhase() {
		w.Input, w.Output = 0, 0
	}
	return w
}

// pairTests splits results of one sharedWorkload into tests. It gives each generation test the
// prompt test that most of its setups ran, and each prompt test left over such a generation test.
func pairTests(results []*compare.Result) (views [][][]*compare.Result) {
	tests := compare.ByWorkload(results)
	slices.SortFunc(tests, func(a, b []*compare.Result) int { return a[0].Workload.Compare(b[0].Workload) })
	shown := map[int]bool{}
	for i, test := range tests {
		if shown[i] {
			continue
		}
		view, most := [][]*compare.Result{test}, 0
		setups := lo.Keyify(lo.Map(test, func(r *compare.Result, _ int) string { return r.Setup }))
		companion := i
		for j, other := range tests {
			if other[0].Workload.Input == 0 == (test[0].Workload.Input == 0) {
				continue
			}
			if shared := lo.CountBy(other, func(r *compare.Result) bool { return lo.HasKey(setups, r.Setup) }); shared > most {
				companion, most = j, shared
			}
		}
		if companion != i {
			view, shown[companion] = append(view, tests[companion]), true
		}
		views = append(views, view)
	}
	return views
}

func newStandings(tests [][]*compare.Result, s side) *standings {
	results := lo.Flatten(tests)
	st := &standings{results: results, names: map[string]string{}}
	for _, test := range tests {
		for _, b := range boardsOf(test) {
			if w := b.Workload; len(tests) > 1 {
				b.test = compare.Workload{Input: w.Input, Output: w.Output}.String()
			}
			st.boards = append(st.boards, b)
		}
	}
	if len(st.boards) == 0 {
		return st
	}
	lead, order := compare.Lead(lo.Ternary(len(tests) > 1, filter(results, func(r *compare.Result) bool { return r.Workload.Input == 0 }), results)), metricOrder(results[0].Workload)
	position := func(b *figureBoard) int { return lo.Ternary(b.measure == lead, -1, order(b.measure.Metric)) }
	slices.SortStableFunc(st.boards, func(a, b *figureBoard) int { return cmp.Or(position(a)-position(b), len(b.Ranked)-len(a.Ranked)) })

	// A run that failed records little, which must not lengthen the names of the others.
	setups := lo.UniqBy(results, func(r *compare.Result) string { return r.Setup })
	ranked := lo.UniqBy(filter(results, isRanked), func(r *compare.Result) string { return r.Setup })
	for _, among := range lo.Ternary(len(ranked) < len(setups), [][]*compare.Result{setups, ranked}, [][]*compare.Result{ranked}) {
		for i, name := range show.Names(among, s.dimension()) {
			st.names[among[i].Setup] = cmp.Or(name, st.names[among[i].Setup])
		}
	}
	st.several = distinct(setups, func(r *compare.Result) string { return s.name(r.Run) }) > 1
	return st
}

// The figures that readers want first, of one user and of a load test. The rest
// follow in the catalogue's order.
var (
	wantedAlone = []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.Quality, schema.BandwidthShare, schema.GPUMemory,
		schema.CostPerMillion, schema.TokensPerJoule, schema.SpeedPerPrice}
	wantedUnderLoad = []string{schema.TotalOutputTPS, schema.TotalDecodeTPS, schema.TTFT, schema.DecodeTPS, schema.TotalTokenTPS, schema.Quality,
		schema.CostPerMillion, schema.OutputPerGPU, schema.TokensPerGPU, schema.TPOT}
)

func metricOrder(w compare.Workload) func(metric string) int {
	wanted := lo.Ternary(w.LoadTest(), wantedUnderLoad, wantedAlone)
	return func(metric string) int {
		if i := slices.Index(wanted, metric); i >= 0 {
			return i
		}
		return len(wanted) + schema.Position(metric)
	}
}

// offered returns the measures of results that are worth a choice. It leaves out
// those that only restate another, unless a result is known by them.
func offered(results []*compare.Result) []compare.Measure {
	restated := []string{schema.PrefillTime, schema.DecodeTime, schema.Success, schema.KVConcurrency, schema.AcceptLength}
	if !slices.ContainsFunc(results, func(r *compare.Result) bool { return r.Workload.LoadTest() }) {
		restated = append(restated, schema.RequestsPerS, schema.TotalTokenTPS, schema.OutputPerGPU, schema.TokensPerGPU)
	} else if !slices.ContainsFunc(results, func(r *compare.Result) bool { return lo.T2(r.Run.GPUsUsed()).A > 1 }) {
		restated = append(restated, schema.OutputPerGPU, schema.TokensPerGPU)
	}
	return filter(compare.Measures(results), func(m compare.Measure) bool {
		return !slices.Contains(restated, m.Metric) || slices.ContainsFunc(results, func(r *compare.Result) bool { return knownBy(r, m.Metric) })
	})
}

func isRanked(r *compare.Result) bool { return r.Headline != nil && r.Headline.Ranked }

func knownBy(r *compare.Result, metric string) bool {
	return r.Headline != nil && r.Headline.Metric.Name == metric
}

// boardsOf ranks the results of one workload by each measure.
func boardsOf(results []*compare.Result) (boards []*figureBoard) {
	leading := map[string]*figureBoard{}
	for _, m := range offered(results) {
		kinds := boardsByKind(results, m)
		switch lead := leading[m.Metric]; {
		case len(kinds) == 0:
		case m.Stat == "":
			boards, leading[m.Metric] = append(boards, kinds...), kinds[0]
		case lead != nil && lead.like().Stat != m.Stat:
			lead.percentiles = append(lead.percentiles, kinds[0])
		}
	}
	return boards
}

// boardsByKind ranks the commonest kind of a figure, and then those that stand apart from it.
func boardsByKind(results []*compare.Result, m compare.Measure) (boards []*figureBoard) {
	for len(results) > 0 && len(boards) < maxKinds {
		all := compare.Leaderboards(results, m)
		if len(all) == 0 || len(all[0].Ranked) == 0 {
			break
		}
		b := &figureBoard{Leaderboard: all[0], measure: m, kind: len(boards), values: make(map[string]*compare.Value, len(results)), places: make(map[string]int, len(results))}
		results = nil
		for _, v := range b.Apart {
			if b.values[v.Result.Setup] = v; v.Ranked {
				results = append(results, v.Result)
			}
		}
		for _, p := range b.Ranked {
			b.values[p.Result.Setup], b.places[p.Result.Setup] = p.Value, p.Place
		}
		// A later board says that the earlier ones stand apart from it.
		for _, earlier := range boards {
			b.Apart = append(b.Apart, lo.Map(earlier.Ranked, func(p compare.Placed, _ int) *compare.Value { return p.Value })...)
		}
		boards = append(boards, b)
	}
	return boards
}

// choices returns the boards that get a place in the menu, with their slugs: the
// first, those with a contest, and those that some result is known by.
func (st *standings) choices() (boards []*figureBoard, slugs []string) {
	seen := map[string]int{}
	for i, b := range st.boards {
		metric := b.measure.Metric
		if i > 0 && len(b.Ranked) < 2 && !knownBy(b.Ranked[0].Result, metric) {
			continue
		}
		seen[metric]++
		boards, slugs = append(boards, b), append(slugs, metric+lo.Ternary(seen[metric] > 1, "-"+strconv.Itoa(seen[metric]), ""))
	}
	return boards, slugs
}

// board returns the first board of a metric, or nil.
func (st *standings) board(metric string) *figureBoard {
	b, _ := lo.Find(st.boards, func(b *figureBoard) bool { return b.measure.Metric == metric })
	return b
}

// tests names the prompt and the generation test, if there are both.
func (st *standings) tests() string {
	prompt, _ := lo.Find(st.boards, func(b *figureBoard) bool { return b.Workload.Output == 0 })
	generation, _ := lo.Find(st.boards, func(b *figureBoard) bool { return b.Workload.Input == 0 })
	if prompt == nil || generation == nil {
		return ""
	}
	return show.Join(" + ", prompt.test, generation.test)
}
