package show

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// MaxWords bounds a verdict.
const MaxWords = 30

func withinMaxWords(text string) bool { return len(strings.Fields(text)) <= MaxWords }

// A sentence names up to maxTied rivals of a tie, in up to maxTiedLetters. It counts more, as its standings name them.
const maxTied, maxTiedLetters = 4, 64

// verdict words the standings, after a condition such as "With 8 users". Where long names
// would pass MaxWords, it says less.
func (c *Card) verdict(condition string) (s Sentence) {
	var forms []Sentence
	switch c.Standings.Form {
	case compare.FormLead:
		forms = c.lead()
	case compare.FormTie:
		forms = c.tie()
	default:
		forms = c.none()
	}
	for _, s = range forms {
		if s = after(condition, s); withinMaxWords(s.String()) {
			return s
		}
	}
	return forms[len(forms)-1]
}

// after puts a condition before a sentence. A name keeps its letter case.
func after(condition string, s Sentence) Sentence {
	if condition != "" {
		return append(note(condition+", "), s...)
	}
	if !s[0].Strong {
		s[0].Text = plain.Capital(s[0].Text)
	}
	return s
}

// brief cuts a name to a few words.
func brief(name string) string {
	const most = 10
	if words := strings.Fields(name); len(words) > most {
		return strings.Join(words[:most-1], " ") + " …"
	}
	return name
}

func (c *Card) lead() []Sentence {
	s := &c.Standings
	name, claim := c.Name(s.Top), "leads"
	if schema.Define(c.Measure.Metric).Timed && !c.followsRate() {
		claim = "is fastest"
	}
	// The detail is said with each name of the next rival, and then without it.
	var details []Sentence
	for _, next := range []string{c.Name(s.Next), "the next"} {
		switch {
		case s.Next == nil:
		case s.Top.Contests == 1:
			details = append(details, say("%s, against %s for %s", figure(s.Pairs[0].B), bare(s.Pairs[0].A), text(next)))
		case s.Top.BestIn == 0:
			details = append(details, say("%s %s", text(c.margin()), text(next)))
		default:
			details = append(details, say("best in %s, and %s %s", text(BestIn(s.Top)), text(c.margin()), text(next)))
		}
	}
	alone := note("best in " + BestIn(s.Top))
	if s.Contests == 1 {
		alone = Sentence{figure(s.Figure(s.Top))}
	}
	var forms []Sentence
	for _, detail := range append(details, alone) {
		forms = append(forms, slices.Concat(say("%s %s: ", strong(name), text(claim)), detail, note(".")))
	}
	return append(forms, slices.Concat(say("%s %s: ", strong(brief(name)), text(claim)), alone, note(".")))
}

func (c *Card) tie() (forms []Sentence) {
	s := &c.Standings
	counted := plain.Count(len(s.Leaders), rivalNoun(c.Table.Query.Rivals()))
	if len(s.Leaders) == len(s.Rivals) && len(s.Leaders) > 2 {
		counted = "all " + counted
	}
	subjects := []Sentence{note(counted)}
	if names := c.names(s.Leaders); len(names) <= maxTied && utf8.RuneCountInString(List(names)) <= maxTiedLetters {
		spans := lo.Map(names, func(name string, _ int) Span { return strong(name) })
		subjects = []Sentence{say(List(slices.Repeat([]string{"%s"}, len(names))), spans...), note(counted)}
	}
	for i, subject := range subjects {
		named, tied := i < len(subjects)-1, append(subject, text(" tie"))
		if s.Contests == 1 {
			tied = append(tied, say(" at about %s", figure(s.Figure(s.Top)))...)
		}
		end := func(rest Sentence) { forms = append(forms, slices.Concat(tied, rest)) }
		switch {
		case s.Next == nil:
		case s.Contests > 1 && !s.GapIsShared():
			end(say(", and %s is %s %s.", text(c.Name(s.Top)), text(c.margin()), text(c.Name(s.Next))))
		case s.Contests > 1:
			end(say(", %s %s.", text(c.margin()), text(c.Name(s.Next))))
		case named:
			end(say(", against %s for %s.", bare(s.Pairs[0].A), text(c.Name(s.Next))))
		default: // To name only the loser would leave the wrong name in mind.
			end(say(", against %s for the next.", bare(s.Pairs[0].A)))
		}
		end(note("."))
	}
	return forms
}

func (c *Card) none() []Sentence {
	s, noun := &c.Standings, rivalNoun(c.Table.Query.Rivals())
	switch s.Obstacle {
	case compare.AllLose:
		often := lo.MaxBy(s.Rivals, func(a, b *compare.Rival) bool { return a.BestIn > b.BestIn })
		return []Sentence{say("no %s leads, as each loses to another: %s is best in %s.", text(noun), text(brief(c.Name(often))), text(BestIn(often)))}
	case compare.TooNoisy:
		top, next := strong(brief(c.Name(s.Top))), text(brief(c.Name(s.Next)))
		if s.Contests == 1 {
			return []Sentence{say("%s against %s is too noisy to tell: %s against %s.", top, next, figure(s.Pairs[0].B), bare(s.Pairs[0].A))}
		}
		return []Sentence{say("%s against %s is too noisy to tell, typically %s.", top, next, text(Ratio(s.Gap)))}
	}
	values := lo.FlatMap(s.Rivals, func(r *compare.Rival, _ int) []*compare.Value { return r.Values })
	if len(values) == 0 {
		return []Sentence{say("no %s figure here can be ranked.", text(MeasureNoun(c.Measure)))}
	}
	low := lo.MinBy(values, func(a, b *compare.Value) bool { return a.Metric.Value < b.Metric.Value })
	high := lo.MaxBy(values, func(a, b *compare.Value) bool { return a.Metric.Value > b.Metric.Value })
	figures := say("%s to %s.", bare(low), figure(high))
	if low.Metric.Value == high.Metric.Value {
		figures = say("%s.", figure(high))
	}
	switch {
	case len(s.Rivals) == 1:
		return []Sentence{append(say("%s has no rival here: ", strong(brief(c.Name(s.Rivals[0])))), figures...)}
	case lo.SomeBy(values, func(v *compare.Value) bool { return compare.ModelKey(v.Run) == "" }):
		return []Sentence{append(note("the model is not recorded, so these cannot be ranked: "), figures...)}
	}
	return []Sentence{append(say("no two %ss ran the same test; the figures are ", text(noun)), figures...)}
}

// margin words the gap at the top, such as "typically 3% ahead of" or "2.80× as fast as".
func (c *Card) margin() string {
	gain, typically := c.Standings.Gap, ""
	if len(c.Standings.Pairs) > 1 {
		typically = "typically "
	}
	switch {
	case math.IsInf(gain, 1):
		return typically + "ahead of"
	case gain >= 1.995 && schema.Define(c.Measure.Metric).Timed:
		return typically + Ratio(gain) + " as fast as"
	case gain >= 1.995:
		return typically + Ratio(gain) + " as good as"
	case gain < 1.015:
		return typically + strconv.FormatFloat(100*(gain-1), 'g', 2, 64) + "% ahead of"
	}
	return typically + strconv.FormatFloat(100*(gain-1), 'f', 0, 64) + "% ahead of"
}

// BestIn counts the contests in which a rival is best, such as "14 of 19".
func BestIn(r *compare.Rival) string { return plain.Int(r.BestIn) + " of " + plain.Int(r.Contests) }

// RivalRatio writes the ratio of a rival that met the reference.
func RivalRatio(r *compare.Rival) string {
	switch {
	case r.HasRatio():
		return Ratio(r.Ratio)
	case r.Ratio > 1:
		return "better"
	}
	return "worse"
}

// leading words a list of leaders, such as "A leads" or "A and B lead".
func leading(names []string) string {
	if len(names) == 1 {
		return names[0] + " leads"
	}
	return someOf(names, 2) + " lead"
}

func (c *Card) exception() string {
	e := c.Standings.Exception
	// The line on other workloads says more about the one axis that is a table's rows.
	if e == nil || e.Field.OfWorkload() && c.rowAxis() != nil {
		return ""
	}
	value := func(r *compare.Result) string {
		return cmp.Or(NameBy([]compare.Dimension{e.Field}, r).String(), DimensionValue(e.Field, ""))
	}
	where := "at " + value(e.At[0])
	switch {
	case e.Side < 0 && len(e.At) > 1:
		where = "up to " + value(e.At[len(e.At)-1])
	case e.Side > 0 && len(e.At) > 1:
		where = "from " + value(e.At[0])
	case e.Field == compare.ByModel:
		where = "for " + value(e.At[0])
	case e.Field == compare.ByMachine:
		where = "on " + value(e.At[0])
	case e.Field.OfSetup() && e.Field != compare.ByQuant:
		where = "with " + value(e.At[0])
	}
	return "Except " + where + ", where " + leading(c.names(e.Leaders)) + "."
}

func figure(v *compare.Value) Span { return Span{Text: Amount(v.Metric), Run: v.Run} }

// bare is figure without the unit.
func bare(v *compare.Value) Span { return Span{Text: Value(v.Metric.Name, v.Metric.Value), Run: v.Run} }
