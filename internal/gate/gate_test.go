package gate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/compare/comparetest"
	"github.com/benchbook/benchbook/schema"
)

var run, set, with, built, repeats = comparetest.Run, comparetest.Set, comparetest.With, comparetest.Built, comparetest.Repeats

func TestGateOutcomes(t *testing.T) {
	series := func(values ...float64) (runs []*schema.Run) {
		for _, v := range values {
			runs = append(runs, run(fmt.Sprint(v), v))
		}
		return runs
	}
	nightly := func(values ...float64) []*schema.Run {
		runs := series(values...)
		for i, r := range runs {
			built("b" + strconv.Itoa(8+i))(r)
		}
		return runs
	}
	one := func(value float64, changes ...func(*schema.Run)) []*schema.Run {
		return []*schema.Run{run("one", value, changes...)}
	}
	failed := func(r *schema.Run) { r.Status, r.Metrics = schema.Failed, nil }
	crashIn := func(file string) func(*schema.Run) {
		return func(r *schema.Run) { r.Source.File, r.Workload.OutputTokens = file, nil }
	}
	for name, c := range map[string]struct {
		earlier, added []*schema.Run
		outcome        compare.Outcome
		passed         bool
	}{
		"exactly the allowance":       {series(100), series(95), Allowed, true},
		"beyond it":                   {series(100), series(94), compare.Worse, false},
		"a small but certain loss":    {series(100, 100.1, 99.9), series(97, 97.1, 96.9), Allowed, true},
		"noisy repeats":               {series(100, 115, 85), series(90, 105, 75), compare.Noisy, true},
		"noisy samples":               {one(100, repeats(100, 115, 85)), one(90, repeats(90, 105, 75)), compare.Noisy, true},
		"steady samples":              {one(100, repeats(100, 101, 99)), one(90, repeats(90, 91, 89)), compare.Worse, false},
		"two runs excuse no big loss": {series(104, 96), series(70), compare.Worse, false},
		"versions pool their noise":   {nightly(100, 108, 93, 105, 96, 103), series(92), compare.Noisy, true},
		"a merged gain is defended":   {nightly(100, 101, 99, 100, 130), series(100), compare.Worse, false},
		"an accepted loss is past":    {nightly(100, 80), series(80), Allowed, true},
		"another setting":             {series(100), one(50, set("threads", "4")), compare.Incomparable, false},
		"a new failure":               {series(100), slices.Concat(series(100), one(0, failed)), NewFailure, false},
		"requests that newly fail":    {series(100), one(100, func(r *schema.Run) { r.Status = schema.Partial }), NewFailure, false},
		"an old failure":              {one(0, failed), one(0, failed), compare.Incomparable, false},
		"an old crash in a new file":  {one(0, failed, crashIn("a.log")), one(0, failed, crashIn("b.log")), compare.Incomparable, false},
		"a rare failure made certain": {slices.Concat(series(100), one(0, failed)), one(0, failed), NewFailure, false},
	} {
		g := New(c.earlier, c.added, nil)
		if got := g.Checks[0].Outcome; got != c.outcome || g.Passed() != c.passed {
			t.Errorf("%s: %s, passed %v; want %s, %v", name, got, g.Passed(), c.outcome, c.passed)
		}
	}

	earlier := one(100, with(schema.Metric{Name: schema.TTFT, Stat: "p99", Value: 1}))
	if !New(earlier, series(100), nil).Passed() {
		t.Error("a lost figure fails")
	}
	if New(earlier, series(100), []schema.Allowance{{Metric: schema.TTFT}}).Passed() {
		t.Error("a lost figure that was named passes")
	}
}

// simulatedGate has 20 figures with normal noise, of which the first loses a share.
func simulatedGate(random *rand.Rand, repeats int, noise, loss float64, asSamples bool) *Gate {
	measure := func(loss float64) (runs []*schema.Run) {
		for figure := range 20 {
			model := func(r *schema.Run) { r.Model.Value = strconv.Itoa(figure) }
			var samples []float64
			for i := range repeats {
				samples = append(samples, 100*(1-loss)*(1+noise*random.NormFloat64()))
				if !asSamples {
					runs = append(runs, run(strconv.Itoa(i), samples[i], model))
				}
			}
			if asSamples {
				r := run("all", slices.Sorted(slices.Values(samples))[repeats/2], model)
				r.Metrics[0].Samples, r.Metrics[0].Repeats = samples, true
				runs = append(runs, r)
			}
			loss = 0
		}
		return runs
	}
	return New(measure(0), measure(loss), nil)
}

// TestGateSimulation logs the table of docs/gate.md.
func TestGateSimulation(t *testing.T) {
	const reports = 1000
	for _, c := range []struct {
		repeats   int
		noise     float64
		asSamples bool
		// caught is the least share of the losses of 15% that must be found.
		caught float64
	}{{5, 0.03, false, 0.95}, {3, 0.03, true, 0.5}, {5, 0.06, true, 0.5}} {
		random := rand.New(rand.NewPCG(1, 2))
		var rates []float64
		for _, loss := range []float64{0, 0.10, 0.15} {
			n := 0.0
			for range reports {
				g := simulatedGate(random, c.repeats, c.noise, loss, c.asSamples)
				changed := func(c Check) bool { return c.Fails() && c.Result.Run.Model.Value == "0" }
				if loss == 0 && !g.Passed() || slices.ContainsFunc(g.Checks, changed) {
					n++
				}
			}
			rates = append(rates, n/reports)
		}
		t.Logf("%+v: unchanged reports that fail, and losses of 10%% and 15%% that are caught: %.3f", c, rates)
		if rates[0] > compare.Alpha || rates[2] < c.caught {
			t.Errorf("%+v: %.3f", c, rates)
		}
	}
}
