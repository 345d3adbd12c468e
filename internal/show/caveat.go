package show

import (
	"cmp"
	"fmt"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Remarks lists what travels with a figure: speculation, its repeats, and a check of its publisher's that it failed.
func Remarks(v *compare.Value) string {
	if v.Run.FailedGates() > 0 {
		return Join("; ", Speculation(v.Entry), Repeats(v), "gate failed")
	}
	return Join("; ", Speculation(v.Entry), Repeats(v))
}

// Notes is Remarks for a cell, with why it is not ranked and which setup it shows.
func Notes(c compare.Cell) string {
	if c.Value == nil {
		return ""
	}
	var unranked, setup, noisy string
	if c.State == compare.Unranked && c.Reason != compare.NotRanked {
		unranked = "not ranked: " + c.Reason
	}
	if name, n := CellSetup(c); n > 1 && !c.Follows {
		setup = "best of " + plain.Int(n) + ": " + name
	}
	if c.Against.Outcome == compare.Noisy {
		noisy = Outcome(compare.Noisy)
	}
	return Join("; ", unranked, setup, Remarks(c.Value), noisy)
}

// CellSetup names the result that a cell shows among the n that it covers, apart from failures
// and runs that do not count. The name is empty for a single one.
func CellSetup(c compare.Cell) (name string, n int) {
	covers := lo.Filter(c.Covers, func(r *compare.Result, i int) bool { return i == 0 || len(r.Runs) > 0 })
	if len(covers) < 2 {
		return "", len(covers)
	}
	return cmp.Or(Names(covers)[covers[0]], BaseSetup), len(covers)
}

// Repeats writes the count and range behind a figure, such as "4 runs, 39.7 to 52.9".
// It is empty for a single run.
func Repeats(v *compare.Value) string {
	if v.Repeats < 2 {
		return ""
	}
	low, high := Value(v.Metric.Name, v.Min), Value(v.Metric.Name, v.Max)
	if low == high {
		return plain.Count(v.Repeats, "run")
	}
	return plain.Count(v.Repeats, "run") + ", " + low + " to " + high
}

// Speculation returns the mark to put beside a figure that speculation may have
// raised, such as "MTP" or "speculation". Otherwise it is empty.
func Speculation(e compare.Entry) string {
	if !compare.SpeculationAffects(e.Metric.Name) || e.Run.Speculation() != schema.SpeculationOn {
		return ""
	}
	method := e.Run.Setting(schema.SettingSpeculation)
	if method == "" || method == "on" || len(method) > 16 {
		return "speculation"
	}
	return method
}

func aboutSpeculation(d compare.Dimension) bool {
	return d.Short == schema.SettingSpeculation || d.Short == schema.SettingDraftTokens
}

// SpeculationCaveat returns a sentence for a ratio of two figures of which only one
// is known to use speculation. It is empty otherwise.
func SpeculationCaveat(a, b compare.Entry, nameA, nameB string) string {
	if Speculation(a) == "" {
		a, b, nameA, nameB = b, a, nameB, nameA
	}
	mark := Speculation(a)
	if mark == "" || Speculation(b) != "" {
		return ""
	}
	if b.Run.Speculation() == schema.SpeculationOff {
		return fmt.Sprintf("%s uses %s, and %s does not.", nameA, mark, nameB)
	}
	return fmt.Sprintf("%s uses %s, and %s does not record whether it does.", nameA, mark, nameB)
}

// speculationCaveat is SpeculationCaveat for the first of some pairs that needs one.
func speculationCaveat(pairs []compare.Pair, nameA, nameB string) (caveat string) {
	for _, p := range pairs {
		caveat = cmp.Or(caveat, SpeculationCaveat(p.A.Entry, p.B.Entry, nameA, nameB))
	}
	return caveat
}

// costs words what compare.Costs found for the side that is ahead.
func costs(pairs []compare.Pair, name string) string {
	if len(pairs) == 0 {
		return ""
	}
	return "But " + name + " is worse in " + List(lo.Map(pairs, func(p compare.Pair, _ int) string {
		return fmt.Sprintf("%s (%s against %s)", Noun(p.B.Metric.Name), Amount(p.B.Metric), Value(p.A.Metric.Name, p.A.Metric.Value))
	})) + "."
}

// LengthGaps lists the measured lengths that differ widely among runs, such as
// "output length from 154 to 454 tokens".
func LengthGaps(runs []*schema.Run) string {
	var gaps []string
	for _, metric := range []string{schema.InputTokens, schema.OutputTokens} {
		if low, high, wide := compare.LengthRange(runs, metric); wide {
			gaps = append(gaps, fmt.Sprintf("%s from %s to %s tokens", Noun(metric), Number(low), Number(high)))
		}
	}
	return List(gaps)
}

// LengthCaveat is LengthGaps as a sentence, or "".
func LengthCaveat(runs []*schema.Run) string {
	if gaps := LengthGaps(runs); gaps != "" {
		return "The measured averages differ widely: " + gaps + "."
	}
	return ""
}

// MeasureNoun names a measure inside a sentence, such as "p95 first token".
func MeasureNoun(m compare.Measure) string { return Join(" ", m.Stat, Noun(m.Metric)) }

// MeasureHeading names a measure with its unit, such as "First token p95, s".
func MeasureHeading(m compare.Measure) string {
	return Join(", ", Join(" ", schema.Define(m.Metric).Label, m.Stat), Unit(m.Metric))
}
