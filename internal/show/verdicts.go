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

func figure(v *compare.Value) Span { return Span{Text: Amount(v.Metric), Strong: true, Run: v.Run} }

// aside puts what travels with a figure in brackets.
func aside(v *compare.Value) Span {
	notes := Join("; ", Repeats(v), lo.Ternary(Speculation(v.Entry) == "", "", "with "+Speculation(v.Entry)))
	return text(lo.Ternary(notes == "", "", " ("+notes+")"))
}

func isSpeed(metric string) bool { return schema.Define(metric).Timed }

// Leader names the best setup of a leaderboard, by the facts that set it apart, and
// says how it stands against the next. It credits no single fact.
func Leader(b *compare.Leaderboard, m compare.Measure) Sentence {
	if len(b.Ranked) == 0 {
		return say("No %s figure here can be ranked.", text(MeasureNoun(m)))
	}
	names := Names(lo.Map(b.Ranked, func(p compare.Placed, _ int) *compare.Result { return p.Result }))
	name := func(i int) string {
		return cmp.Or(names[i], lo.Ternary(len(names) == 1, Title(b.Ranked[i].Run), "the base setup"))
	}
	top, noun := b.Ranked[0].Value, text(MeasureNoun(m))
	if len(b.Ranked) == 1 {
		s := say("%s reaches %s in %s%s, with no like figure to rank it against.", strong(name(0)), figure(top), noun, aside(top))
		return s.Then(apartNote(b))
	}
	best := text(lo.Ternary(isSpeed(m.Metric), "fastest", "best"))
	next := b.Ranked[1].Value
	names[1] = runnerUp(top.Result, next.Result, names[1])
	s := say("The %s setup in %s is %s: %s%s", best, noun, strong(name(0)), figure(top), aside(top))
	switch v, tied := top.Against(next), lo.CountBy(b.Ranked, func(p compare.Placed) bool { return p.Place == 1 }); {
	case tied > 2:
		s = append(s, say(", tied with %s.", text(plain.Count(tied-1, "other")))...)
	case tied == 2:
		s = append(s, say(", tied with %s.", text(name(1)))...)
	case v.Outcome == compare.Noisy:
		s = append(s, say(", but its lead over %s (%s) is too noisy to tell.", text(name(1)), Span{Text: Amount(next.Metric), Run: next.Run})...)
	default:
		s = append(s, say(", ahead of %s at %s%s.", text(name(1)), Span{Text: Amount(next.Metric), Run: next.Run}, aside(next))...)
	}
	return s.Then(note(sentenceCase(SpeculationCaveat(top.Entry, next.Entry, "the first", "the second")))).Then(apartNote(b))
}

// runnerUp shortens a long name that mostly repeats the leader's.
func runnerUp(leader, next *compare.Result, name string) string {
	const repeated = 30
	own := Names([]*compare.Result{leader, next})[1]
	if own == "" || len(name)-len(own) < repeated || leader.Run.Hardware.Key() != next.Run.Hardware.Key() || leader.Run.Model.Key() != next.Run.Model.Key() {
		return name
	}
	return "the one with " + own
}

// apartNote tells of figures that have the workload, but another clock or statistic.
func apartNote(b *compare.Leaderboard) Sentence {
	others := lo.Filter(b.Apart, func(v *compare.Value, _ int) bool { return v.Ranked })
	if len(others) == 0 {
		return nil
	}
	reasons := lo.Uniq(lo.Map(others, func(v *compare.Value, _ int) string {
		return strings.TrimPrefix(compare.WhyApart(v.Entry, b.Ranked[0].Entry), "other ")
	}))
	slices.Sort(reasons)
	return say("%s of this workload %s apart, as the %s differs.", text(plain.Count(len(others), "more result")),
		text(lo.Ternary(len(others) == 1, "stands", "stand")), text(strings.Join(reasons, " or ")))
}

// Versus says how B stands against A, with the number of pairs and how many agree.
// Without a pair it says so, and which measurement would make one.
func Versus(v *compare.Versus) Sentence {
	a, b := DimensionValue(v.Dimension, v.A), DimensionValue(v.Dimension, v.B)
	if len(v.Pairs) == 0 {
		s := say("%s and %s cannot be compared in %s: no two results differ in %s alone.", text(a), text(b), text(MeasureNoun(v.Measure)), text(DimensionNoun(v.Dimension)))
		return s.Then(near(v, a, b)).Then(note(Wanted(v)))
	}
	s := say("Over %s, ", text(plain.Count(len(v.Pairs), "matched pair")))
	s = append(s, standing(v, b, a)...)
	return s.Then(pairCaveats(v, a, b))
}

// near gives the figures of the results that come closest to a pair, and credits no side.
func near(v *compare.Versus, a, b string) Sentence {
	if len(v.Near()) == 0 {
		return nil
	}
	p, others := v.Near()[0], lo.Map(v.OtherDifferences(), func(name string, _ int) string { return Factor(name) })
	s := say("The nearest is %s (%s): %s%s against %s%s, but those runs also differ in %s.",
		text(Common(p.A.Run, v.Dimension)), text(p.A.Result.Workload.Describe(p.A.Run)), figure(p.A), aside(p.A), figure(p.B), aside(p.B), text(someOf(others)))
	if n := len(v.Near()); n > 1 {
		count := func(o compare.Outcome) Span {
			return text(plain.Int(lo.CountBy(v.Near(), func(p compare.Pair) bool { return p.Outcome == o })))
		}
		s = s.Then(say("Of %s such near pairs, %s tie; %s is ahead in %s, and %s in %s.", text(plain.Int(n)), count(compare.Tied), text(a), count(compare.Worse), text(b), count(compare.Better)))
	}
	return s.Then(note(SpeculationCaveat(p.A.Entry, p.B.Entry, a, b)))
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
	s := say("%s is %s%s%s in %s", strong(b), strong(size), text(link), text(a), noun)
	if losses > wins {
		// A few large gains outweigh more losses.
		s = say("the result is %s. %s is %s%s%s in %s", strong("mixed"), text(b), text(size), text(link), text(a), noun)
	}
	switch {
	case n == 1:
	case wins == n:
		s = append(s, text(lo.Ternary(n == 2, ", and ahead in both", ", and ahead in all")))
	default:
		count := func(n int, format string) string { return lo.Ternary(n == 0, "", fmt.Sprintf(format, plain.Int(n))) }
		s = append(s, text(" on average: "+List(lo.Compact([]string{
			count(wins, "ahead in %s"), count(v.Ties, "tied in %s"), count(losses, "behind in %s"), count(v.Noisy, "too noisy to tell in %s"),
		}))))
	}
	return append(s, text("."))
}

func pairCaveats(v *compare.Versus, a, b string) (s Sentence) {
	var speculation, lengths string
	speculating, otherDays := 0, 0
	for _, p := range v.Pairs {
		speculation = cmp.Or(speculation, SpeculationCaveat(p.A.Entry, p.B.Entry, a, b))
		lengths = cmp.Or(lengths, LengthCaveat([]*schema.Run{p.A.Run, p.B.Run}))
		speculating += lo.Ternary(Speculation(p.A.Entry) != "" && Speculation(p.B.Entry) != "", 1, 0)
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
	if otherDays > 0 && v.Dimension.Name != "" {
		s = s.Then(say("They ran on different days%s.", of(otherDays)))
	}
	return s.Then(note(lengths))
}

// Wanted says which measurement would make a pair, or returns "".
func Wanted(v *compare.Versus) string {
	if v.Wanted() == nil {
		return ""
	}
	like, d := v.Wanted().Like, v.Dimension
	return fmt.Sprintf("To make a pair, measure %s (%s) %s %s.", Common(like.Run, d), like.Workload.Describe(like.Run),
		lo.Ternary(d.Name == schema.FieldHardware, "on", "with"), DimensionValue(d, d.Text(v.Wanted().Other.Run)))
}

// Layer answers a table's question for one measure: the best setup, if all share a
// workload, and the head-to-head with most pairs of what the table compares.
func Layer(l *compare.Layer) (s Sentence) {
	switch len(l.Boards) {
	case 0:
		return say("No result here records %s.", text(MeasureNoun(l.Measure)))
	case 1:
		s = Leader(l.Boards[0], l.Measure)
	}
	if all := l.Versus(); len(all) > 0 {
		s = s.Then(Versus(Strongest(all)))
	}
	if len(s) == 0 {
		return say("The table covers %s, and only figures of one workload are compared.", text(plain.Count(len(l.Boards), "workload")))
	}
	return s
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

// Load writes a sweep's load at one of its results, such as "0.3 req/s" or "8 users".
func Load(s *compare.Sweep, r *compare.Result) string {
	d := compare.By(s.Load)[0]
	return DimensionValue(d, d.Text(r.Run))
}

// Capacity writes a capacity, such as "0.3 req/s", "at least 8 users" or "none".
func Capacity(c compare.Capacity) string {
	switch {
	case c.Unrecorded():
		return NotRecorded
	case c.Passed == nil:
		return "none"
	case c.AtLeast():
		return "at least " + Load(c.Sweep, c.Passed)
	}
	return Load(c.Sweep, c.Passed)
}

// CapacityLimit says what ends a capacity, such as "at 0.5 req/s, p95 first token is 2.17 s".
func CapacityLimit(c compare.Capacity) string {
	if c.AtLeast() {
		return "no higher load was measured"
	}
	at, noun := "at "+Load(c.Sweep, c.Stopped)+", ", MeasureNoun(compare.Measure{Metric: c.Target.Metric, Stat: c.Target.Stat})
	switch {
	case c.Stopped.Failed():
		return at + "the run failed"
	case c.Figure == nil:
		return at + noun + " is " + NotRecorded
	case !c.Figure.Run.Counts() || c.Figure.Metric.Taint != "":
		return at + noun + " does not count: " + compare.Barred(c.Figure.Entry)
	}
	return at + noun + " is " + Amount(c.Figure.Metric)
}
