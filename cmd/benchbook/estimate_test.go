package main

import (
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/schema"
)

// TestEstimatesOfRealArchives logs the table in docs/estimate.md.
func TestEstimatesOfRealArchives(t *testing.T) {
	for _, name := range []string{"readme-tables", "strix-halo"} {
		t.Run(name, func(t *testing.T) {
			dir := addReal(t, name)
			own, _ := os.ReadFile("testdata/adopt/" + name + ".yaml")
			dir.suggest(t, own)
			archive, err := (&app{archive: string(dir)}).load(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for _, metric := range []string{schema.DecodeTPS, schema.PrefillTPS} {
				trials := leaveEachOut(t, archive, compare.Measure{Metric: metric})
				byMethod := lo.GroupBy(trials, func(x trial) estimate.Method { return x.Method })
				t.Logf("%s: %d of %d cells have no estimate", metric, len(byMethod[""]), len(trials))
				delete(byMethod, "")
				byMethod["any"] = lo.Filter(trials, func(x trial, _ int) bool { return x.Method != "" })
				for _, method := range slices.Sorted(maps.Keys(byMethod)) {
					median, tail, held := score(byMethod[method])
					t.Logf("%s by %s: %d cells, median %.1f%%, p90 %.1f%%, in range %.0f%%",
						metric, method, len(byMethod[method]), median, tail, held)
					if method == "any" && held < 80 {
						t.Error("the ranges hold fewer than 80%")
					}
					if name == "readme-tables" && metric == schema.DecodeTPS && method == "any" && (median > 6 || tail > 20) {
						t.Error("the errors are above 6% and 20%")
					}
				}
			}
		})
	}
}

type trial struct {
	estimate.Estimate
	truth float64
}

// leaveEachOut estimates each cell from an archive that lacks all of its results, so that
// neither the figure nor its range has seen them.
func leaveEachOut(t *testing.T, archive *schema.Archive, m compare.Measure) (trials []trial) {
	cell := func(r *compare.Result) compare.Key {
		return compare.KeyOf([]compare.Dimension{compare.ByMachine, compare.ByModel, compare.ByQuant}, r)
	}
	for _, board := range compare.Leaderboards(compare.Results(archive.Runs), m) {
		plain := lo.Filter(compare.ResultsOf(board.Ranked), func(r *compare.Result, _ int) bool {
			return r.Run.Speculation() != schema.SpeculationOn
		})
		for _, best := range lo.UniqBy(plain, cell) {
			others := lo.Filter(plain, func(r *compare.Result, _ int) bool { return cell(r) != cell(best) })
			e := estimate.New(archive, others).Of(best.Run, m)
			if e.Fit == estimate.TooLarge {
				t.Errorf("%s ran, but would not fit", best.Run.ID)
			}
			trials = append(trials, trial{e, best.Value(m).Metric.Value})
		}
	}
	return trials
}

// score returns the median and the 90th percentile of the errors, and the share within the range, in percent.
func score(trials []trial) (median, tail, held float64) {
	var errors []float64
	for _, x := range trials {
		errors = append(errors, 100*math.Abs(x.Value/x.truth-1))
		if x.Low <= x.truth && x.truth <= x.High {
			held += 100 / float64(len(trials))
		}
	}
	slices.Sort(errors)
	return errors[len(errors)/2], errors[len(errors)*9/10], held
}
