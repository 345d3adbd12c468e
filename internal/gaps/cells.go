package gaps

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// gridSide bounds the hardware × model grid to the most used of each. The whole
// grid of a community archive is quadratic, and nearly all of it is empty.
const gridSide = 20

const (
	// scorePair puts a missing pair beside the best of the empty cells: one run settles a question.
	scorePair = 20
	// scoreEngine is lower, since an engine may not run on every machine.
	scoreEngine = 8
)

// A grid holds the runs that count, and that name their machine and model.
type grid struct {
	byModel map[string][]*schema.Run
	// examples holds one run of each machine for each backend that it has used.
	examples  map[string][]*schema.Run
	estimator *estimate.Estimator
}

// unmeasured returns the gaps that are measurements which nobody has made.
func unmeasured(archive *schema.Archive, estimator *estimate.Estimator) (found []Gap) {
	g := grid{byModel: map[string][]*schema.Run{}, examples: map[string][]*schema.Run{}, estimator: estimator}
	machineRuns, modelMachines, filled := map[string]int{}, map[string]int{}, map[[2]string]bool{}
	for _, r := range archive.Runs {
		if !r.Counts() || r.Workload.Task != schema.TextGeneration || !named(r.Hardware) || !named(r.Model) {
			continue
		}
		machine, model := r.Hardware.Value, r.Model.Value
		g.byModel[model] = append(g.byModel[model], r)
		if machineRuns[machine]++; !filled[[2]string{machine, model}] {
			filled[[2]string{machine, model}] = true
			modelMachines[model]++
		}
		if g.example(machine, r) == nil {
			g.examples[machine] = append(g.examples[machine], r)
		}
	}
	machines := mostUsed(machineRuns)
	for _, model := range mostUsed(modelMachines) {
		results := compare.Results(g.byModel[model])
		for _, machine := range machines {
			if !filled[[2]string{machine, model}] {
				found = append(found, g.emptyCell(machine, results, modelMachines[model]))
			}
		}
		byMachine := compare.GroupBy(results, compare.ByMachine)
		found = append(found, unpaired(results, compare.ByMachine)...)
		for _, own := range byMachine {
			found = append(found, unpaired(own, compare.ByEngine)...)
		}
		found = append(found, g.untriedEngines(byMachine)...)
	}
	return found
}

func mostUsed(counts map[string]int) []string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return names[:min(len(names), gridSide)]
}

// example returns a run of a machine with the backend of another run, or nil.
func (g *grid) example(machine string, like *schema.Run) *schema.Run {
	r, _ := lo.Find(g.examples[machine], func(r *schema.Run) bool { return r.Backend.Key() == like.Backend.Key() })
	return r
}

// wishOn asks for a result on another machine.
func (g *grid) wishOn(machine string, like *compare.Result) wish {
	return wish{like: like, on: cmp.Or(g.example(machine, like.Run), g.examples[machine][0]), changed: compare.ByMachine}
}

// emptyCell asks a machine for one of a model's results, so that the new figure has a rival.
// It prefers a backend that the machine has used, the leading figure, and a shallow depth.
func (g *grid) emptyCell(machine string, results []*compare.Result, others int) Gap {
	var best *compare.Result
	var most []int
	for _, r := range results {
		if !r.Ranked() || r.Workload.Scope != "" || r.Workload.Suite != "" && flags.Benchmark(r.Run).Line == "" {
			continue
		}
		fit := []int{count(g.example(machine, r.Run) != nil), count(r.Workload.Output > 0), -r.Workload.Depth, -r.Workload.Concurrency}
		if slices.Compare(fit, most) > 0 {
			best, most = r, fit
		}
	}
	like := cmp.Or(best, results[0])
	score, outlook := doubt(g.estimator.On(g.wishOn(machine, like).on, like.Run))
	gap := Gap{
		Hardware: machine, Model: like.Run.Model.Value, Score: score,
		Reason: fmt.Sprintf("This model has a complete run on %s, but none on this one. %s", plain.Count(others, "other machine"), outlook),
	}
	if best != nil {
		return g.wishOn(machine, best).gap(gap)
	}
	gap.Command = "benchbook run " + plain.ShellJoin([]string{"--url", ExampleURL, "--hardware", machine, "--model", gap.Model})
	return gap
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// unpaired proposes one measurement for each machine or engine that ran a model, but never as another did.
func unpaired(results []*compare.Result, d compare.Dimension) (found []Gap) {
	for _, v := range lo.Slice(compare.Unpaired(results, d, compare.Lead(results)), 0, gridSide) {
		w := v.Wanted()
		if w == nil || w.Like.Workload.Scope != "" || w.Other.Workload.Scope != "" { // An unknown test needs stating, not measuring.
			continue
		}
		// Where the two differ only in a version, or in what one does not record, tables compare them already.
		changed := slices.DeleteFunc(slices.Clone(w.Diff.Changed), func(d compare.Dimension) bool { return d == compare.ByVersion })
		if _, comparable := compare.PairOf(w.Like, w.Other, v.Measure); comparable && len(changed) == 0 {
			continue
		}
		gap := Gap{Fields: []string{d.Name}, Score: scorePair, Reason: show.Versus(v)}
		found = append(found, wish{like: w.Like, on: w.Other.Run, changed: d, exact: true}.gap(gap))
	}
	return found
}

// untriedEngines takes one model's results by machine. It proposes each engine that a
// machine lacks, and that ran elsewhere beside one of its own under the same workload.
func (g *grid) untriedEngines(byMachine [][]*compare.Result) (found []Gap) {
	type test struct {
		engine   string
		workload compare.Workload
	}
	slices.SortStableFunc(byMachine, func(a, b []*compare.Result) int { return len(b) - len(a) })
	byMachine = lo.Slice(byMachine, 0, gridSide)
	for _, own := range byMachine {
		tests, tried := map[test]bool{}, map[string]bool{}
		for _, r := range own {
			tests[test{r.Run.Engine.Key(), r.Workload}], tried[r.Run.Engine.Key()] = named(r.Run.Engine), true
		}
		for _, theirs := range byMachine {
			shared := map[compare.Workload]bool{}
			for _, r := range theirs {
				shared[r.Workload] = shared[r.Workload] || tests[test{r.Run.Engine.Key(), r.Workload}]
			}
			for _, r := range theirs {
				engine := r.Run.Engine
				if named(engine) && !tried[engine.Key()] && shared[r.Workload] && r.Headline != nil && len(found) < gridSide {
					tried[engine.Key()] = true
					reason := fmt.Sprintf("%s ran this model on %s, but not on this machine.", engine, r.Run.Hardware)
					gap := Gap{Fields: []string{schema.FieldEngine}, Score: scoreEngine, Reason: reason}
					found = append(found, g.wishOn(own[0].Run.Hardware.Value, r).gap(gap))
				}
			}
		}
	}
	return found
}

// An empty cell scores by how uncertain its estimate is.
const (
	scoreTooLarge, scoreCell = 1, 6
	// scoreCellMax is for a range that reaches to twice the estimate, and for a cell without one.
	scoreCellMax = 30
)

// doubt scores an empty cell by its estimate, and puts that in words.
func doubt(e estimate.Estimate) (score int, words string) {
	switch {
	case e.Fit == estimate.TooLarge:
		return scoreTooLarge, show.Join(" ", "Its", e.Setup.Quant.Value, "weights would not fit.")
	case e.Method == "":
		score, words = scoreCellMax, "Nothing supports an estimate."
	default:
		score = scoreCell + int((scoreCellMax-scoreCell)*min(1, e.Margin()/math.Ln2))
		words = fmt.Sprintf("Its estimated %s is %s.", show.Noun(e.Like.Metric.Name), show.About(e))
	}
	if e.Fit == estimate.FitUnknown {
		return (score + 1) / 2, words + " It may not fit."
	}
	return score, words
}
