package format

import (
	"math"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// MaxRequests bounds the single requests that a run keeps. A longer list is left
// out whole, as a part of it would mislead.
const MaxRequests = 1000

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
}

// Dataset names where the prompts came from, unless it is a generator, whose
// prompts their lengths describe in full.
func (d *Draft) Dataset(name string) {
	if name = strings.ToLower(names.Clean(name)); !slices.Contains([]string{"random", "random-ids", "synthetic"}, name) {
		d.Workload.Dataset = name
	}
}

const unknownLoad = " at an unknown load"

// UnknownLoad marks a load test that records neither concurrency nor rate, so
// that it is ranked only against tests of as many requests.
func (d *Draft) UnknownLoad(requests int) {
	if requests == 1 {
		d.Workload.Concurrency = new(1)
	} else if requests > 1 && d.Workload.Dataset == "" {
		d.Workload.Dataset = plain.Count(requests, "request") + unknownLoad
	}
}

// SettleLoad lifts the mark of UnknownLoad once a sidecar has stated the load.
func (d *Draft) SettleLoad() {
	if w := &d.Workload; (w.Concurrency != nil || w.Rate != nil) && strings.HasSuffix(w.Dataset, unknownLoad) {
		w.Dataset = ""
	}
}

// Outcome is Tally for counts that may be unknown. Without a total, only a run
// in which nothing succeeded shows its failure.
func (d *Draft) Outcome(succeeded, total float64, formula string, n *tree.Node) {
	switch {
	case total > 0 && succeeded >= 0:
		d.Tally(succeeded, total, formula, n)
	case succeeded == 0:
		d.Status, d.Failures = schema.Failed, append(d.Failures, "no request succeeded")
	}
}

// DecodeFromTPOT derives the median decode rate from the median time per token,
// which stands at n. Inverting keeps the middle of a set, but
// the median of a few requests of even count is a mean of two, and is left alone.
func (d *Draft) DecodeFromTPOT(n *tree.Node, unit Unit, requests int) {
	if n.Num() > 0 && (requests%2 == 1 || requests >= 10) {
		m := schema.Metric{Name: schema.DecodeTPS, Stat: schema.StatMedian, Clock: schema.ClockClient, N: requests}
		d.Derive(m, 1/unit.Convert(n.Num()), "1 / median seconds per token", n)
	}
}

// Blur returns the share of a printed figure that its rounding leaves open.
func Blur(v float64) float64 {
	if !(v > 0) {
		return 0
	}
	return 2 * Rounding(v) / v
}

// Tail keeps the percentiles from the 90th up, of the dozen that some tools print.
func Tail(stats []Stat) []Stat {
	return slices.DeleteFunc(stats, func(s Stat) bool {
		return s.Name[0] == 'p' && (len(s.Name) < 3 || s.Name[1] != '9' || s.Name[2] == '.')
	})
}

// HardwareFromAccelerator names a machine after its cards, if nothing else does.
func (d *Draft) HardwareFromAccelerator() {
	if name, _ := names.Accelerator(d.Accelerator.Spelling); d.Hardware.Spelling == "" && name != schema.NoAccelerator {
		d.Hardware.Spelling = strings.TrimPrefix(name, "1 × ")
	}
}
