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

// Versus is HeadToHead, followed by the measurement that would make a first pair.
func Versus(v *compare.Versus) Sentence { return HeadToHead(v).Then(wanted(v)) }

// HeadToHead says how B stands against A, with the number of pairs and how many agree.
// Without a pair it says so, and what keeps the nearest results from being one.
func HeadToHead(v *compare.Versus) Sentence {
	a, b := DimensionValue(v.Dimension, v.A), DimensionValue(v.Dimension, v.B)
	if len(v.Pairs) == 0 {
		s := say("%s and %s cannot be compared in %s: no two results differ in %s alone.", text(a), text(b), text(MeasureNoun(v.Measure)), text(DimensionNoun(v.Dimension)))
		return s.Then(near(v, a, b))
	}
	s := say("Over %s, ", text(plain.Count(len(v.Pairs), "matched pair")))
	s = append(s, standing(v, b, a)...)
	return s.Then(pairCaveats(v, a, b))
}

// near gives the figures of the results that come closest to a pair, and credits no side.
func near(v *compare.Versus, a, b string) Sentence {
	if len(v.Near()) == 0 {
		return obstacles(v)
	}
	p, others := v.Near()[0], lo.Map(v.OtherDifferences(), func(name string, _ int) string { return Factor(name) })
	s := say("The nearest is %s (%s): %s%s against %s%s, but those runs also differ in %s.",
		text(Common(p.A.Run, v.Dimension)), text(p.A.Result.Workload.Describe(p.A.Run)), figure(p.A), aside(p.A), figure(p.B), aside(p.B), text(someOf(others)))
	if n := len(v.Near()); n > 1 {
		count := func(o compare.Outcome) int {
			return lo.CountBy(v.Near(), func(p compare.Pair) bool { return p.Outcome == o })
		}
		tally := say("Of %s such near pairs, %s.", text(plain.Int(n)), text(List(lo.Compact([]string{
			within(a+" is ahead", count(compare.Worse)), within(b+" is ahead", count(compare.Better)),
			within("they tie", count(compare.Tied)), within("it is too noisy to tell", count(compare.Noisy)),
		}))))
		s = s.Then(lo.Ternary(count(compare.Tied) == n, say("%s such near pairs tie.", text(lo.Ternary(n == 2, "Both", "All "+plain.Int(n)))), tally))
	}
	return s.Then(note(SpeculationCaveat(p.A.Entry, p.B.Entry, a, b)))
}

// within writes such as "tied in 3", or nothing for 0.
func within(words string, n int) string { return lo.Ternary(n == 0, "", words+" in "+plain.Int(n)) }

// obstacles names what else differs between the closest results, if they share a workload.
func obstacles(v *compare.Versus) Sentence {
	w := v.Wanted()
	if w == nil || w.Like.Workload != w.Other.Workload {
		return nil
	}
	names := lo.Map(v.Dimension.Obstacles(w.Like.Run, w.Other.Run), func(f compare.Factor, _ int) string { return Factor(f.Name) })
	return lo.Ternary(len(names) == 0, nil, say("The closest two also differ in %s.", text(someOf(names))))
}

// standing is the claim of a head-to-head, as a sentence that starts with a name.
// It is told from the side that is ahead.
func standing(v *compare.Versus, b, a string) Sentence {
	n, noun := len(v.Pairs), text(MeasureNoun(v.Measure))
	wins, losses, ratio, points := v.Wins, v.Losses, v.Ratio, v.Difference
	inPoints := Unit(v.Measure.Metric) == "%"
	if inPoints && points < 0 || !inPoints && ratio > 0 && ratio < 1 {
		a, b, wins, losses, ratio, points = b, a, losses, wins, 1/ratio, -points
	}
	size := Ratio(ratio) + lo.Ternary(isSpeed(v.Measure.Metric), " as fast", " as good")
	link := " as "
	if inPoints {
		size, link = strings.TrimSuffix(fmt.Sprintf("%.1f", points), ".0")+" points ahead", " of "
	}
	switch {
	case v.Ties == n:
		return say("%s and %s %s in %s.", text(b), text(a), strong("tie"), noun)
	case wins+losses == 0:
		return say("the gap in %s between %s and %s is %s.", noun, text(b), text(a), strong("too noisy to tell"))
	}
	rest := []string{within("tied", v.Ties), within("too noisy to tell", v.Noisy)}
	if losses > wins {
		// A few large gains outweigh more losses, so the mean alone would mislead.
		return say("%s is %s: %s is %s. The leads of %s are larger, so on average it is %s%s%s.", noun, strong("mixed"), text(a),
			text(List(lo.Compact(append([]string{within("ahead", losses), within("behind", wins)}, rest...)))), text(b), text(size), text(link), text(a))
	}
	s := say("%s is %s%s%s in %s", strong(b), strong(size), text(link), text(a), noun)
	switch {
	case n == 1:
	case wins == n:
		s = append(s, text(lo.Ternary(n == 2, ", and ahead in both", ", and ahead in all")))
	default:
		s = append(s, text(" on average: "+List(lo.Compact([]string{within("ahead", wins), rest[0], within("behind", losses), rest[1]}))))
	}
	return append(s, text("."))
}

func pairCaveats(v *compare.Versus, a, b string) (s Sentence) {
	var speculation, lengths string
	speculating, otherDays, keepingUp := 0, 0, 0
	for _, p := range v.Pairs {
		speculation = cmp.Or(speculation, SpeculationCaveat(p.A.Entry, p.B.Entry, a, b))
		lengths = cmp.Or(lengths, LengthCaveat([]*schema.Run{p.A.Run, p.B.Run}))
		speculating += lo.Ternary(Speculation(p.A.Entry) != "" && Speculation(p.B.Entry) != "", 1, 0)
		keepingUp += lo.Ternary(p.FollowsRate(), 1, 0)
		otherDays += lo.Ternary(!p.SameDay && p.A.Run.Day() != "" && p.B.Run.Day() != "", 1, 0)
	}
	about := v.Dimension.Short == schema.SettingSpeculation || v.Dimension.Short == schema.SettingDraftTokens
	if !about {
		s = note(speculation)
	}
	of := func(n int) Span { return text(lo.Ternary(n == len(v.Pairs), "", " in "+plain.Count(n, "pair"))) }
	if speculating > 0 && !about {
		s = s.Then(say("Both use speculation%s.", of(speculating)))
	}
	if keepingUp > 0 {
		s = s.Then(say("Both keep up with the rate offered%s, which then sets the %s.", of(keepingUp), text(MeasureNoun(v.Measure))))
	}
	for _, side := range []struct {
		name    string
		outcome compare.Outcome
	}{{a, compare.Worse}, {b, compare.Better}} {
		if n := lo.CountBy(v.Pairs, func(p compare.Pair) bool { return p.Outcome == side.outcome && p.WinnerQueues() }); n > 0 {
			s = s.Then(say("But users of %s wait several times as long for a first token%s.", text(side.name), of(n)))
		}
	}
	if otherDays > 0 && v.Dimension.Name != "" {
		s = s.Then(say("They ran on different days%s.", of(otherDays)))
	}
	return s.Then(note(lengths))
}

// wanted says which measurement would make a pair. Nobody can repeat an unstated workload.
func wanted(v *compare.Versus) Sentence {
	w, d := v.Wanted(), v.Dimension
	if w == nil || w.Like.Workload.Scope != "" {
		return nil
	}
	// Common has the main facts. The other side may have run those already, with other details.
	details := lo.FilterMap(d.Obstacles(w.Like.Run, w.Other.Run), func(f compare.Factor, _ int) (string, bool) {
		return Factor(f.Name) + " " + Short(cmp.Or(f.Values[0], compare.Unset), 60), f.Setting || f.Follows == schema.FieldEngine
	})
	return say("To make a pair, measure %s (%s) %s %s%s.", text(Common(w.Like.Run, d)), text(w.Like.Workload.Describe(w.Like.Run)),
		text(lo.Ternary(d.Name == schema.FieldHardware, "on", "with")), text(DimensionValue(d, d.Text(w.Other.Run))),
		text(lo.Ternary(len(details) == 0, "", ", keeping "+someOf(details))))
}

// Strongest returns the head-to-head of the two values that win most of theirs, if
// they have a pair, and otherwise that with the most pairs.
func Strongest(all []*compare.Versus) *compare.Versus {
	wins := map[string]int{}
	for _, v := range all {
		wins[v.B] += v.Wins
		wins[v.A] += v.Losses
	}
	return slices.MinFunc(all, func(v, w *compare.Versus) int {
		return cmp.Or(min(len(w.Pairs), 1)-min(len(v.Pairs), 1), wins[w.A]+wins[w.B]-wins[v.A]-wins[v.B])
	})
}
