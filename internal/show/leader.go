package show

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

func figure(v *compare.Value) Span { return Span{Text: Amount(v.Metric), Strong: true, Run: v.Run} }

// aside puts what travels with a figure in brackets.
func aside(v *compare.Value) Span {
	// A price means nothing without its currency, which is part of its suite.
	priced := v.Metric.Name == schema.CostPerMillion || v.Metric.Name == schema.SpeedPerPrice
	notes := Join("; ", lo.Ternary(priced, v.Metric.Suite, ""), Repeats(v), lo.Ternary(Speculation(v.Entry) == "", "", "with "+Speculation(v.Entry)))
	return text(lo.Ternary(notes == "", "", " ("+notes+")"))
}

func isSpeed(metric string) bool { return schema.Define(metric).Timed }

// Leader names the best setup of a leaderboard, by the facts that set it apart, and
// says how it stands against the next. It credits no single fact.
func Leader(b *compare.Leaderboard, m compare.Measure) Sentence {
	if len(b.Ranked) == 0 {
		return say("No %s figure here can be ranked.", text(MeasureNoun(m)))
	}
	names := Names(b.Results())
	name := func(i int) string {
		return cmp.Or(names[i], lo.Ternary(len(names) == 1, Title(b.Ranked[i].Run), "the base setup"))
	}
	top, noun := b.Ranked[0].Value, text(MeasureNoun(m))
	if len(b.Ranked) == 1 {
		s := say("%s reaches %s in %s%s, with no like figure to rank it against.", strong(name(0)), figure(top), noun, aside(top))
		return s.Then(apartNote(b))
	}
	next := b.Ranked[1].Value
	keepingUp := rateNote(b, m)
	best := text(lo.Ternary(isSpeed(m.Metric) && keepingUp == nil, "fastest", "best"))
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
	return s.Then(note(sentenceCase(SpeculationCaveat(top.Entry, next.Entry, "the first", "the second")))).Then(keepingUp).Then(queueNote(b, name)).Then(apartNote(b))
}

// queueNote warns where the leader keeps its users waiting, and names the best setup that does not.
func queueNote(b *compare.Leaderboard, name func(place int) string) Sentence {
	for i, rival := range b.Ranked[1:] {
		if wait, other, ok := compare.Queues(b.Ranked[0].Value, rival.Value); ok {
			return say("But its users wait %s for a first token, against %s with %s, so it may be serving fewer at once.",
				figure(wait), Span{Text: Amount(other.Metric), Run: other.Run}, text(name(i+1)))
		}
	}
	return nil
}

// rateNote warns where the two leaders both keep up with a fixed rate, and names the setup
// that serves one user fastest there.
func rateNote(b *compare.Leaderboard, m compare.Measure) Sentence {
	follows := func(p compare.Placed) bool { return compare.FollowsRate(p.Entry) }
	if !lo.EveryBy(b.Ranked[:2], follows) {
		return nil
	}
	n := lo.CountBy(b.Ranked, follows)
	s := say("But %s keep up with the %s req/s offered, so %s says little of their speed.",
		text(lo.Ternary(n == len(b.Ranked), lo.Ternary(n == 2, "both", "all"), plain.Int(n)+" of "+plain.Int(len(b.Ranked)))),
		text(strconv.FormatFloat(b.Workload.Rate, 'g', -1, 64)), text(MeasureNoun(m)))
	results := b.Results()
	for _, metric := range []string{schema.DecodeTPS, schema.TPOT, schema.TTFT} {
		if boards := compare.Leaderboards(results, compare.Measure{Metric: metric}); len(boards) > 0 && len(boards[0].Ranked) > 1 {
			top, tied := boards[0].Ranked[0], boards[0].Ranked[1].Place == 1
			return s.Then(say("In %s, %s %s: %s%s.", text(Noun(metric)), strong(Name(top.Result, results)),
				text(lo.Ternary(tied, "ties for the lead", "leads")), figure(top.Value), aside(top.Value)))
		}
	}
	return s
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
		// Only quality has a suite of checks. Other figures keep their basis there, such as "sparse models".
		what := compare.Difference(v.Entry, b.Ranked[0].Entry)
		return lo.Ternary(what == compare.OtherSuite && v.Metric.Name != schema.Quality, "basis", what)
	}))
	slices.Sort(reasons)
	return say("%s of this workload %s apart, as the %s differs.", text(plain.Count(len(others), "more result")),
		text(lo.Ternary(len(others) == 1, "stands", "stand")), text(strings.Join(reasons, " or ")))
}
