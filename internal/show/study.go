package show

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// maxArmsNamed is how many arms a study's sentence names. It counts the others.
const maxArmsNamed = 3

// ArmNames names each arm of a study. With a baseline, arms keep the names that the
// study gives them. Without one, they are named by their facts if those tell them apart.
func ArmNames(s *compare.Study) map[*compare.Arm]string {
	facts := armFacts(lo.Map(s.Arms, func(a *compare.Arm, _ int) *compare.Result { return a.Results[0] }))
	names := map[*compare.Arm]string{}
	for i, a := range s.Arms {
		names[a] = cmp.Or(lo.Ternary(s.Reference == nil, facts[i], ""), a.Name, facts[i], lo.Ternary(len(facts) == 1, Title(a.Run), "the base setup"))
	}
	return names
}

// armFacts names results by all that varies among them, but for a value that three
// in four share. Where much varies, it takes the fewest facts that set them apart.
func armFacts(results []*compare.Result) []string {
	const mostFacts = 3
	varying := slices.DeleteFunc(compare.Varying(results), func(d compare.Dimension) bool { return d.Name == compare.ArmName })
	if len(varying) > mostFacts {
		return Names(results)
	}
	names := make([]string, len(results))
	for _, d := range varying {
		counts := lo.CountValuesBy(results, func(r *compare.Result) string { return d.Key(r.Run) })
		for i, r := range results {
			if value := d.Text(r.Run); value != "" && (len(varying) == 1 || 4*counts[d.Key(r.Run)] < 3*len(results)) {
				names[i] = Join(" · ", names[i], DimensionValue(d, value))
			}
		}
	}
	if len(lo.Uniq(names)) < len(names) || slices.Contains(names, "") {
		return Names(results)
	}
	return names
}

// Study says what a study showed in its lead measure, what the leader pays for it,
// and which arms failed.
func Study(s *compare.Study) Sentence {
	names, conditions := ArmNames(s), s.Conditions(s.Lead)
	scores := s.Scores(conditions)
	var answer Sentence
	switch {
	case len(scores) == 0 || len(scores) == 1 && s.Reference == nil:
		answer = say("%s of %s, with no two arms that can be ranked against each other.", text(plain.Count(len(s.Runs), "run")), text(plain.Count(len(s.Arms), "setup")))
	case s.Reference != nil:
		answer = againstBaseline(s, scores, names).Then(trades(s, scores[0].Arm, s.Reference, names))
	default:
		answer = amongArms(s, scores, conditions, names).Then(trades(s, scores[0].Arm, scores[1].Arm, names))
	}
	failed := lo.FilterMap(s.Arms, func(a *compare.Arm, _ int) (string, bool) { return names[a], a.Failed() })
	if len(failed) > 0 {
		answer = answer.Then(say("%s %s.", strong("Failed:"), text(someOf(failed))))
	}
	return answer
}

func someOf(names []string) string {
	if len(names) > maxArmsNamed+1 {
		names = append(names[:maxArmsNamed:maxArmsNamed], plain.Count(len(names)-maxArmsNamed, "other"))
	}
	return List(names)
}

func againstBaseline(s *compare.Study, scores []compare.Score, names map[*compare.Arm]string) (answer Sentence) {
	for _, score := range lo.Slice(scores, 0, maxArmsNamed) {
		arm, baseline := names[score.Arm], names[s.Reference]
		claim := standing(&score.Versus, arm, baseline)
		answer = answer.Then(slices.Concat(say("Over %s, ", text(plain.Count(len(score.Pairs), "test"))), claim)).Then(pairCaveats(&score.Versus, baseline, arm))
	}
	if more := len(scores) - maxArmsNamed; more > 0 {
		answer = answer.Then(say("The study has %s.", text(plain.Count(more, "more arm"))))
	}
	return answer
}

// amongArms names the leaders of each condition if there are few, else the arm that
// is best on average.
func amongArms(s *compare.Study, scores []compare.Score, conditions []*compare.Condition, names map[*compare.Arm]string) (answer Sentence) {
	noun, top, last := text(MeasureNoun(s.Lead)), scores[0], scores[len(scores)-1]
	conditions = lo.Filter(conditions, func(c *compare.Condition, _ int) bool { return c.Reference != nil })
	if len(conditions) > maxArmsNamed {
		return say("%s has the best %s in %s of %s, ties included. The weakest, %s, reaches %s of the best on average.", strong(names[top.Arm]), noun,
			text(plain.Int(top.Ties)), text(plain.Count(len(top.Pairs), "test")), text(names[last.Arm]), text(Ratio(last.Ratio)))
	}
	leaders := func(c *compare.Condition, o compare.Outcome) []string {
		return lo.FilterMap(s.Arms, func(a *compare.Arm, i int) (string, bool) { return names[a], c.Verdict(i).Outcome == o })
	}
	for _, same := range lo.PartitionBy(conditions, func(c *compare.Condition) string { return List(leaders(c, compare.Tied)) }) {
		best, noisy := leaders(same[0], compare.Tied), leaders(same[0], compare.Noisy)
		where := lo.Map(same, func(c *compare.Condition, _ int) string {
			return Amount(c.Reference.Metric) + lo.Ternary(len(conditions) > 1, " for "+condition(c), "")
		})
		// A name of several facts is read more easily at the end of a list.
		slices.SortStableFunc(best, func(a, b string) int { return len(a) - len(b) })
		answer = answer.Then(say("In %s, %s %s: %s.", noun, strong(someOf(best)), text(lo.Ternary(len(best) > 1, "tie for the lead", "leads")), text(List(where))))
		if len(noisy) > 0 {
			answer = answer.Then(say("The gap to %s is too noisy to tell.", text(someOf(noisy))))
		}
	}
	return answer
}

func condition(c *compare.Condition) string { return cmp.Or(c.Case, c.Suite, c.Workload.String()) }

// trades names the figures in which the leading arm is worse than its rival.
func trades(s *compare.Study, leader, rival *compare.Arm, names map[*compare.Arm]string) Sentence {
	costs := lo.Map(s.Trades(leader, rival), func(t compare.Trade, _ int) string {
		paid, kept := t.Paid.Metric, t.Kept.Metric
		detail := Amount(paid) + " against " + Value(kept.Name, kept.Value)
		if paid.Name == schema.KVCapacity {
			detail = Number(math.Abs(paid.Value-kept.Value)) + " fewer tokens"
		}
		where := cmp.Or(t.Case, t.Suite, lo.Ternary(len(leader.Results) > 1, t.Workload.String(), ""))
		return Noun(paid.Name) + " (" + detail + lo.Ternary(where == "", "", ", for "+where) + ")"
	})
	if len(costs) == 0 {
		return nil
	}
	return say("Against %s, %s is worse in %s.", text(names[rival]), text(names[leader]), text(List(costs)))
}
