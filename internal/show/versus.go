package show

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// Versus says how B stands against A over their matched pairs, with what a reader must also
// know. Without a pair, it says which measurement would make one.
func Versus(v *compare.Versus) string {
	a, b := DimensionValue(v.Dimension, v.A), DimensionValue(v.Dimension, v.B)
	if len(v.Pairs) == 0 {
		return Join(" ", fmt.Sprintf("%s and %s have no matched pair in %s.", a, b, MeasureNoun(v.Measure)), wanted(v))
	}
	// The rest is told from the side that is ahead.
	pairs, wins, losses, ratio, points := v.Pairs, v.Wins, v.Losses, v.Ratio, v.Difference
	inPoints := Unit(v.Measure.Metric) == "%"
	decider, without := v.Decider()
	if inPoints && points < 0 || !inPoints && ratio > 0 && ratio < 1 {
		a, b, wins, losses, ratio, points, without = b, a, losses, wins, 1/ratio, -points, 1/without
		pairs = lo.Map(pairs, func(p compare.Pair, _ int) compare.Pair { return p.Swapped() })
	}
	noun, all := MeasureNoun(v.Measure), plain.Count(len(pairs), "matched pair")
	size := Ratio(ratio) + " as good as"
	if inPoints {
		size = strings.TrimSuffix(fmt.Sprintf("%.1f", points), ".0") + " points ahead of"
	} else if schema.Define(v.Measure.Metric).Timed {
		size = Ratio(ratio) + " as fast as"
	}
	verdict := fmt.Sprintf("%s is %s %s in %s: ahead in %d of %s.", b, size, a, noun, wins, all)
	switch {
	case v.Ties == len(pairs):
		verdict, decider = fmt.Sprintf("%s and %s tie in %s, over %s.", b, a, noun, all), nil
	case wins+losses == 0:
		verdict, decider = fmt.Sprintf("%s against %s is too noisy to tell in %s, over %s.", b, a, noun, all), nil
	case losses > wins:
		verdict = fmt.Sprintf("%s is ahead in %s in %d of %s, but on average %s is %s it.", a, noun, losses, all, b, size)
	}
	if decider != nil {
		verdict += fmt.Sprintf(" One pair decides that mean: without %s (%s), it is %s.",
			Common(decider.A.Result, v.Dimension), decider.A.Result.Workload.Describe(decider.A.Run), Ratio(without))
	}
	return Join(" ", append([]string{verdict}, pairCaveats(v, pairs, a, b)...)...)
}

func pairCaveats(v *compare.Versus, pairs []compare.Pair, a, b string) (caveats []string) {
	if !aboutSpeculation(v.Dimension) {
		caveats = append(caveats, speculationCaveat(pairs, a, b))
	}
	some := func(format string, holds func(compare.Pair) bool) {
		switch n := lo.CountBy(pairs, holds); n {
		case 0:
		case len(pairs):
			caveats = append(caveats, fmt.Sprintf(format, ""))
		default:
			caveats = append(caveats, fmt.Sprintf(format, " in "+plain.Count(n, "pair")))
		}
	}
	some("Both keep up with the rate offered%s, which then sets the figure.", compare.Pair.FollowsRate)
	some("They ran on different days%s.", func(p compare.Pair) bool { return !p.SameDay && p.A.Run.Day() != "" && p.B.Run.Day() != "" })
	lengths := ""
	for _, p := range pairs {
		lengths = cmp.Or(lengths, LengthCaveat([]*schema.Run{p.A.Run, p.B.Run}))
	}
	return append(caveats, costs(compare.Costs(pairs, v.Measure.Metric), b), lengths)
}

// wanted gives the closest two results, and the measurement that would make a pair. Nobody
// can repeat an unstated workload.
func wanted(v *compare.Versus) (s string) {
	w, d := v.Wanted(), v.Dimension
	if w == nil {
		return ""
	}
	const named = 3
	others := someOf(lo.Map(w.Diff.All(), func(d compare.Dimension, _ int) string { return DimensionNoun(d) }), named)
	switch p := w.Near; {
	case p != nil:
		s = Join(" ", fmt.Sprintf("The nearest is %s (%s): %s against %s, but those runs also differ in %s.",
			Common(p.A.Result, d), p.A.Result.Workload.Describe(p.A.Run), Amount(p.A.Metric), Amount(p.B.Metric), others),
			SpeculationCaveat(p.A.Entry, p.B.Entry, DimensionValue(d, v.A), DimensionValue(d, v.B)))
	case others != "" && w.Like.Workload == w.Other.Workload:
		s = "The closest two also differ in " + others + "."
	}
	if w.Like.Workload.Scope != "" {
		return s
	}
	var details []string
	for _, other := range w.Diff.All() {
		if other.Kind == schema.KindSetting || other == compare.ByVersion {
			details = append(details, DimensionNoun(other)+" "+Short(cmp.Or(other.TextOf(w.Like), compare.Unset), 60))
		}
	}
	change := "with " + DimensionValue(d, d.TextOf(w.Other))
	if d == compare.ByMachine {
		change = "on " + d.TextOf(w.Other)
	}
	if len(details) > 0 {
		change += ", keeping " + someOf(details, named)
	}
	return Join(" ", s, fmt.Sprintf("To make a pair, measure %s (%s) %s.", Common(w.Like, d), w.Like.Workload.Describe(w.Like.Run), change))
}
