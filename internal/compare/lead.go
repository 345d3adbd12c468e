package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// headlineMetrics lists the metrics that can be a run's headline, by priority.
var headlineMetrics = []string{
	schema.DecodeTPS, schema.TotalOutputTPS, schema.TPOT, schema.PrefillTPS, schema.CombinedTPS,
	schema.RequestOutputTPS, schema.TotalDecodeTPS, schema.TotalTokenTPS, schema.TotalPrefillTPS,
	schema.E2E, schema.TTFT, schema.RequestsPerS, schema.ITL, schema.Quality, schema.Perplexity,
}

// loadMetrics is headlineMetrics for a load test.
var loadMetrics = lo.Uniq(slices.Concat([]string{schema.TotalOutputTPS, schema.TotalDecodeTPS}, headlineMetrics))

// withOwn adds the runs' own figures to a list of headlines. They follow the speeds, and
// come before the times, as an owner who declares one mostly keeps the sheet for it.
func withOwn(order []string, runs ...*schema.Run) []string {
	for _, d := range schema.OwnMetrics(runs) {
		at := len(order)
		if d.Better != schema.Neutral {
			at = slices.Index(order, schema.E2E)
		}
		order = slices.Insert(slices.Clip(order), at, d.Name)
	}
	return order
}

// Figure returns a run's leading figure of that name: for the whole run, else
// for its first case. It is nil if the run has neither.
func Figure(r *schema.Run, name string) *schema.Metric { return Measure{Metric: name}.Of(r) }

// Headline returns the figure that a run is known by, or nil. Of a run that
// counts, it prefers one that may be ranked. A load test leads with its total output.
func Headline(r *schema.Run) *schema.Metric {
	var first *schema.Metric
	order := headlineMetrics
	if underLoad(r.Workload.Load()) {
		order = loadMetrics
	}
	for _, name := range withOwn(order, r) {
		switch m := Figure(r, name); {
		case m == nil:
		case !r.Counts() || Rankable(r, m):
			return m
		case first == nil:
			first = m
		}
	}
	return first
}

// The figures that readers want first, of one user and of a load test.
var (
	wantedAlone = []string{schema.DecodeTPS, schema.PrefillTPS, schema.Quality, schema.TTFT, schema.BandwidthShare, schema.GPUMemory,
		schema.CostPerMillion, schema.TokensPerJoule, schema.SpeedPerPrice}
	wantedUnderLoad = []string{schema.TotalOutputTPS, schema.TTFT, schema.DecodeTPS, schema.TotalTokenTPS, schema.Quality,
		schema.CostPerMillion, schema.TotalDecodeTPS, schema.TPOT}
)

// Lead returns the measure that the results are known by. Of the headlines that
// are at least half as common as the commonest, it is the first in priority, so
// that decode leads prompt tests of a like number.
func Lead(results []*Result) Measure {
	counts, most := map[string]int{}, 0
	var runs []*schema.Run
	for _, r := range results {
		if r.Headline != nil {
			runs = append(runs, r.Headline.Run)
			counts[r.Headline.Metric.Name]++
			most = max(most, counts[r.Headline.Metric.Name])
		}
	}
	order := headlineMetrics
	if most > 0 && counts[schema.TotalOutputTPS] >= counts[schema.DecodeTPS] {
		order = loadMetrics
	}
	name, _ := lo.Find(withOwn(order, runs...), func(name string) bool { return 2*counts[name] >= most })
	return Measure{Metric: name}
}

// wanted lists metrics in the order in which readers of some results want them.
func wanted(results []*Result) []string {
	order := wantedAlone
	if slices.ContainsFunc(results, func(r *Result) bool { return r.Workload.LoadTest() }) {
		order = wantedUnderLoad
	}
	own := lo.Map(schema.OwnMetrics(Representatives(results)), func(d schema.Definition, _ int) string { return d.Name })
	return slices.Concat(order[:2], own, order[2:])
}

// Figures returns up to limit measures for a table of results: their Lead, then the most
// wanted of those that most of them have.
func Figures(results []*Result, limit int) []Measure {
	list := []Measure{Lead(results)}
	for _, metric := range lo.Without(wanted(results), list[0].Metric) {
		if len(list) >= limit {
			break
		}
		m, have, apply := Measure{Metric: metric}, 0, 0
		for _, r := range results {
			if r.Ranked() && r.Run.Workload.Applies(metric) {
				if apply++; r.Value(m) != nil {
					have++
				}
			}
		}
		if 2*have > apply {
			list = append(list, m)
		}
	}
	return list
}

// Offered returns the measures of results that are worth a choice: the lead, then the most wanted.
// It leaves out those that only restate another.
func Offered(results []*Result, lead Measure) []Measure {
	restated := []string{schema.PrefillTime, schema.DecodeTime, schema.Success, schema.KVConcurrency, schema.AcceptLength}
	if !slices.ContainsFunc(results, func(r *Result) bool { return r.Workload.LoadTest() }) {
		restated = append(restated, schema.RequestsPerS, schema.TotalTokenTPS, schema.OutputPerGPU, schema.TokensPerGPU)
	} else if !slices.ContainsFunc(results, func(r *Result) bool { gpus, _ := r.Run.GPUsUsed(); return gpus > 1 }) {
		restated = append(restated, schema.OutputPerGPU, schema.TokensPerGPU)
	}
	measures := slices.DeleteFunc(Measures(results), func(m Measure) bool { return m == lead || slices.Contains(restated, m.Metric) })
	order := wanted(results)
	slices.SortStableFunc(measures, func(a, b Measure) int {
		i, j := slices.Index(order, a.Metric), slices.Index(order, b.Metric)
		return cmp.Or(TrueFirst(i >= 0, j >= 0), i-j)
	})
	return slices.Insert(measures, 0, lead)
}
