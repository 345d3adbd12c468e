package compare

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

var digits = regexp.MustCompile(`\d+(\.\d+)?`)

// A step is a run with known lengths, as a candidate for a sweep over load.
type step struct {
	run      *schema.Run
	workload Workload
}

func (s step) input() int  { return s.workload.Input }
func (s step) output() int { return s.workload.Output }

func (s step) load() [2]float64 { return [2]float64{s.workload.Rate, float64(s.workload.Concurrency)} }

// JoinSweeps sets SweepInput and SweepOutput of the runs of each sweep over load that
// its measured lengths would split. A sweep is one setup's runs whose input lengths
// lie within a quarter of each other, and whose output lengths do too. If the files'
// names differ only in numbers, the output may vary freely from load to load, as it
// does where the model decides when to stop.
func JoinSweeps(runs []*schema.Run) {
	var steps []step
	for _, r := range runs {
		r.SweepInput, r.SweepOutput = 0, 0
		w := WorkloadOf(r)
		if sweptLoad(w) != "" && w.Input > 0 && w.Output > 0 && r.DuplicateOf == "" {
			steps = append(steps, step{r, w})
		}
	}
	if !slices.ContainsFunc(steps, func(s step) bool { return s.run.Workload.Measured }) {
		return
	}
	type key struct {
		setup, load string
		rest        Workload
	}
	for _, same := range lo.PartitionBy(steps, func(s step) key {
		load := sweptLoad(s.workload)
		rest := ByField(load).Without(s.workload)
		rest.Input, rest.Output = 0, 0
		return key{SetupKey(s.run), load, rest}
	}) {
		for _, alike := range clusters(same, step.input) {
			var left []step
			for _, named := range lo.PartitionBy(alike, func(s step) string { return digits.ReplaceAllString(s.run.FileID(), "#") }) {
				if !oneOutputPerLoad(named) || !join(named) {
					left = append(left, named...)
				}
			}
			for _, rest := range clusters(left, step.output) {
				join(rest)
			}
		}
	}
}

// clusters splits steps into groups within which a length varies by less than lengthMargin.
func clusters(steps []step, length func(step) int) (groups [][]step) {
	for _, s := range slices.SortedFunc(slices.Values(steps), func(a, b step) int { return cmp.Compare(length(a), length(b)) }) {
		if n := len(groups); n == 0 || float64(length(s)) >= lengthMargin*float64(length(groups[n-1][0])) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], s)
	}
	return groups
}

// oneOutputPerLoad is false for steps that also vary the output length on purpose.
func oneOutputPerLoad(steps []step) bool {
	asked := lo.Filter(steps, func(s step, _ int) bool { return chosen(s.run, schema.OutputTokens, s.output()) })
	return len(lo.UniqBy(asked, step.output)) < 2 &&
		lo.EveryBy(lo.PartitionBy(steps, step.load), func(same []step) bool { return len(clusters(same, step.output)) == 1 })
}

// join gives steps common lengths, if they have two loads or more: the median of those
// that were asked for, else of all. A length that was asked for stays.
func join(steps []step) bool {
	if len(lo.UniqBy(steps, step.load)) < 2 {
		return false
	}
	unify := func(name string, length func(step) int, set func(*schema.Run, int)) {
		asked, open := lo.FilterReject(steps, func(s step, _ int) bool { return chosen(s.run, name, length(s)) })
		if len(asked) == 0 {
			asked = open
		}
		lengths := lo.Map(asked, func(s step, _ int) int { return length(s) })
		slices.Sort(lengths)
		for _, s := range open {
			if common := lengths[len(lengths)/2]; length(s) != common {
				set(s.run, common)
			}
		}
	}
	unify(schema.InputTokens, step.input, func(r *schema.Run, n int) { r.SweepInput = n })
	unify(schema.OutputTokens, step.output, func(r *schema.Run, n int) { r.SweepOutput = n })
	return true
}
