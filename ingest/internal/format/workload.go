package format

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Lengths sets a workload's lengths from the measured averages. The nominal
// lengths stand instead where both are known and were met within 5%.
func (d *Draft) Lengths(input, output, nominalInput, nominalOutput float64) {
	met := func(measured, nominal float64) bool {
		return nominal >= 1 && nominal < 1e12 && (d.Status == schema.Failed || math.Abs(measured-nominal) <= 0.05*nominal)
	}
	w := &d.Workload
	if met(input, nominalInput) && met(output, nominalOutput) {
		w.InputTokens, w.OutputTokens = new(int(nominalInput)), new(int(nominalOutput))
		return
	}
	w.InputTokens, w.OutputTokens = RoundLength(input), RoundLength(output)
	w.Measured = w.InputTokens != nil || w.OutputTokens != nil
	if met(input, nominalInput) && output < nominalOutput && nominalOutput < 1e12 {
		w.AskedInput, w.AskedOutput = int(nominalInput), int(nominalOutput)
	}
}

// Dataset names where the prompts came from, unless it is a generator, whose
// prompts their lengths describe in full.
func (d *Draft) Dataset(name string) {
	if name = strings.ToLower(names.Clean(name)); !slices.Contains([]string{"random", "random-ids", "synthetic"}, name) {
		d.Workload.Dataset = name
	}
}

// Users sets a load test's concurrency from its limit on users, which fewer requests do not reach.
// Either is 0 if unknown. Without a limit, the test is ranked only against those of as many requests.
func (d *Draft) Users(limit, requests int) {
	if limit > 0 || requests == 1 {
		d.Workload.Concurrency = new(min(max(limit, 1), cmp.Or(requests, limit)))
	} else {
		d.Workload.Requests = max(requests, 0)
	}
}

// RoundLength turns a measured average length into the length of a workload,
// and returns nil for a value that is no length.
func RoundLength(average float64) *int {
	if !(average >= 1 && average < 1e12) {
		return nil
	}
	// A round number that was met exactly stays, and one such as 1000 also takes in
	// what misses it by a token or two, which would else become a power of two.
	step := math.Pow10(int(math.Log10(average + 2)))
	if round := math.Round(average/step) * step; math.Abs(average-round) <= min(0.005*round, 5) {
		return new(int(round))
	}
	if schema.IsRoundLength(average) {
		return new(int(average))
	}
	return new(schema.RoundLength(average))
}

// Replayed marks a test whose requests were sent at the times of a trace. A limit
// on users is then not its load, and it is ranked only against traces of as many
// requests.
func (d *Draft) Replayed(requests int) {
	if d.Workload.Dataset == "" {
		d.Workload.Dataset = "trace"
	}
	d.Workload.Concurrency = nil
	d.Set("arrivals", "trace", schema.FromFile)
	d.Users(0, requests)
}

// leastPrefix is the share of a prompt from which a common start changes the workload.
// Lengths count as met within the same share.
const leastPrefix = 0.05

// SharedPrefix makes the tokens with which every prompt starts a cached context. Of the
// average length of a whole prompt, it returns the rest.
func (d *Draft) SharedPrefix(prefix, input float64) float64 {
	if !(prefix > leastPrefix*input && prefix < input && prefix < 1e12) {
		return input
	}
	d.Workload.Depth, d.Workload.Cache = new(int(prefix)), schema.CacheContext
	return input - prefix
}
