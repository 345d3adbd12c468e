package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Timeline is a History with the repeats of each day and build pooled.
type Timeline struct {
	ByBuild bool
	Steps   []Step
	// Regressed and Traded mark one of which any step is.
	Regressed, Traded bool
}

// A Step is the result of one day and build.
type Step struct {
	*Value
	When string
	// EachUser is what one user got in a load test that is known by a total, or nil.
	EachUser *Value
	// Since and EachUserSince set those against the step before. They are nil without one.
	Since, EachUserSince *Pair
	// Regressed marks a regression. Traded marks a load test that lost in one of the two figures, and gained in the other.
	Regressed, Traded bool
}

// Timelines returns those of the setups that were measured again.
func Timelines(runs []*schema.Run) (all []Timeline) {
	histories := historiesOf(runs, Headline)
	if len(histories) == 0 {
		return nil
	}
	regressed := lo.KeyBy(Regressions(runs), func(r Regression) *schema.Run { return r.Now.Run })
	for _, h := range histories {
		line := Timeline{ByBuild: h.ByBuild}
		for _, same := range lo.PartitionBy(h.Entries, func(e Entry) [2]string { return [2]string{h.When(e), e.Run.EngineVersion.Key()} }) {
			r := Results(lo.Map(same, func(e Entry, _ int) *schema.Run { return e.Run }))[0]
			step := Step{Value: r.Like(same[0]), When: h.When(same[0])}
			step.Regressed = slices.ContainsFunc(same, func(e Entry) bool { return lo.HasKey(regressed, e.Run) })
			if r.Workload.LoadTest() && schema.Define(step.Metric.Name).Scope == schema.PerMachine {
				step.EachUser = cmp.Or(r.Value(Measure{Metric: schema.DecodeTPS}), r.Value(Measure{Metric: schema.TPOT}))
			}
			if before, ok := lo.Last(line.Steps); ok {
				step.Since = new(newPair(before.Value, step.Value))
				if step.EachUser != nil && before.EachUser != nil {
					step.EachUserSince = new(newPair(before.EachUser, step.EachUser))
					step.Traded = !step.Regressed && lo.Every([]Outcome{step.Since.Outcome, step.EachUserSince.Outcome}, []Outcome{Better, Worse})
				}
			}
			line.Steps, line.Regressed, line.Traded = append(line.Steps, step), line.Regressed || step.Regressed, line.Traded || step.Traded
		}
		if len(line.Steps) > 1 {
			all = append(all, line)
		}
	}
	return all
}
