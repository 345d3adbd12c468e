package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Repeats writes the count and range behind a figure, such as "4 runs, 39.7 to 52.9".
// It is empty for a single run.
func Repeats(v *compare.Value) string {
	if v.Repeats < 2 {
		return ""
	}
	low, high := Value(v.Metric.Name, v.Min), Value(v.Metric.Name, v.Max)
	return plain.Count(v.Repeats, "run") + lo.Ternary(low == high, "", ", "+low+" to "+high)
}

// Speculation returns the mark to put beside a figure that speculation may have
// raised, such as "MTP" or "speculation". Otherwise it is empty.
func Speculation(e compare.Entry) string {
	if !compare.SpeculationAffects(e.Metric.Name) || compare.SpeculationOf(e.Run) != compare.SpeculationOn {
		return ""
	}
	method := e.Run.Setting(schema.SettingSpeculation)
	return lo.Ternary(method == "" || method == "on" || len(method) > 16, "speculation", method)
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
	other := lo.Ternary(compare.SpeculationOf(b.Run) == compare.SpeculationOff, "does not", "does not record whether it does")
	return fmt.Sprintf("%s uses speculation%s, and %s %s.", nameA, lo.Ternary(mark == "speculation", "", " ("+mark+")"), nameB, other)
}

// LengthGaps lists the measured lengths that differ widely among runs, such as
// "output length from 154 to 454 tokens".
func LengthGaps(runs []*schema.Run) string {
	return List(lo.Map(compare.LengthGaps(runs), func(g compare.LengthGap, _ int) string {
		return fmt.Sprintf("%s from %s to %s tokens", Noun(g.Metric), Number(g.Min), Number(g.Max))
	}))
}

// LengthCaveat is LengthGaps as a sentence, or "".
func LengthCaveat(runs []*schema.Run) string {
	gaps := LengthGaps(runs)
	return lo.Ternary(gaps == "", "", "The measured averages differ widely: "+gaps+".")
}

// Apart says why a figure stands outside a ranking, such as "partial" or "other
// clock: mean, server clock".
func Apart(v *compare.Value, b *compare.Leaderboard) string {
	if reason := compare.Barred(v.Entry); reason != "" || len(b.Ranked) == 0 {
		return reason
	}
	return Join(": ", compare.WhyApart(v.Entry, b.Ranked[0].Entry), Basis(v.Metric))
}

// MeasureNoun names a measure inside a sentence, such as "p95 first token".
func MeasureNoun(m compare.Measure) string { return Join(" ", m.Stat, Noun(m.Metric)) }

// MeasureHeading names a measure with its unit, such as "First token p95, s".
func MeasureHeading(m compare.Measure) string {
	return Join(", ", Join(" ", schema.Define(m.Metric).Label, m.Stat), Unit(m.Metric))
}

// LayerWorkload describes what all of a layer's cells share, which may be nothing.
func LayerWorkload(l *compare.Layer) string {
	if l.Workload == (compare.Workload{}) {
		return ""
	}
	return l.Workload.Describe(lo.Map(l.Values(), func(v *compare.Value, _ int) *schema.Run { return v.Run })...)
}

// LayerBasis lists the statistics and clocks of a layer's ranked figures.
func LayerBasis(l *compare.Layer) string {
	bases := lo.Uniq(lo.FilterMap(l.Boards, func(b *compare.Leaderboard, _ int) (string, bool) {
		if len(b.Ranked) == 0 {
			return "", false
		}
		m := b.Ranked[0].Metric
		return Join(", ", lo.Ternary(m.Case == "", "", "case "+m.Case), Basis(m)), true
	}))
	slices.Sort(bases)
	return strings.Join(lo.Compact(bases), "; ")
}

// LayerCaveats returns what a reader of a layer's figures must know, as sentences.
func LayerCaveats(l *compare.Layer) (caveats []string) {
	if l.Omitted > 0 {
		others := len(l.Workloads) - min(len(l.Boards), 1)
		caveats = append(caveats, fmt.Sprintf("%s keeps to %s, and leaves out %s under %s.", schema.Define(l.Measure.Metric).Label,
			cmp.Or(LayerWorkload(l), "one workload"), plain.Count(l.Omitted, "result"), plain.Count(others, "other workload")))
	}
	for _, b := range l.Boards {
		if caveat := LengthCaveat(lo.Map(b.Ranked, func(p compare.Placed, _ int) *schema.Run { return p.Run })); caveat != "" {
			caveats = append(caveats, lo.Ternary(len(l.Boards) > 1, b.Workload.String()+": ", "")+caveat)
		}
	}
	return caveats
}
