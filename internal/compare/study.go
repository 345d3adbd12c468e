package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Study is the arms of a study, set against each other.
type Study struct {
	*schema.Study
	// Arms are in the order of their first runs, with the baseline first.
	Arms []*Arm
	// Reference is the baseline's arm, or nil if the study names none.
	Reference *Arm
	// Lead is the measure that the study is known by: that of its publisher's claims, if any.
	Lead Measure
}

// An Arm is one setup of a study.
type Arm struct {
	// Name is empty if the study names no arms. The facts of Run then tell them apart.
	Name    string
	Run     *schema.Run
	Results []*Result
}

// Failed reports an arm all of whose results failed.
func (a *Arm) Failed() bool { return lo.EveryBy(a.Results, (*Result).Failed) }

// StudyOf pools a study's runs. Its arms are its distinct setups, unless it names them.
func StudyOf(s *schema.Study) *Study {
	results := inOrderOf(s.Runs)
	study := &Study{Study: s, Lead: Lead(results)}
	if len(s.Claims) > 0 {
		claimed := Measure{Metric: s.Claims[0].Metric}
		if lo.SomeBy(results, func(r *Result) bool { return r.Value(claimed) != nil }) {
			study.Lead = claimed
		}
	}
	// A name that all runs share, such as their file's, tells no arms apart.
	named := slices.ContainsFunc(results, func(r *Result) bool { return r.Run.Arm != results[0].Run.Arm })
	name := func(r *Result) string { return lo.Ternary(named, r.Run.Arm, "") }
	for _, own := range lo.PartitionBy(results, func(r *Result) string { return cmp.Or(name(r), r.Setup) }) {
		arm := &Arm{name(own[0]), own[0].Run, own}
		if arm.Name != "" && arm.Name == s.Baseline {
			study.Reference, study.Arms = arm, slices.Insert(study.Arms, 0, arm)
		} else {
			study.Arms = append(study.Arms, arm)
		}
	}
	return study
}

// A Condition is one workload, case and suite under which arms were measured.
type Condition struct {
	Workload    Workload
	Case, Suite string
	// Arms has the indexes of the arms with a figure, in order, and Values those figures.
	Arms   []int
	Values map[int]*Value
	// Reference is the baseline's figure or, without a baseline, the best. It is nil
	// if that may not be ranked.
	Reference *Value
}

// Verdict compares an arm with the reference. It is empty where either has no figure.
func (c *Condition) Verdict(arm int) Verdict {
	if c.Values[arm] == nil || c.Reference == nil {
		return Verdict{}
	}
	return c.Values[arm].Against(c.Reference)
}

// Conditions returns every condition under which an arm has the measure. Each suite
// of checks is one.
func (s *Study) Conditions(m Measure) []*Condition {
	type key struct {
		workload    Workload
		part, suite string
	}
	index := map[key]*Condition{}
	var list []*Condition
	for i, arm := range s.Arms {
		for _, v := range lo.FlatMap(arm.Results, func(r *Result, _ int) []*Value { return r.everySuite(m) }) {
			k := key{v.Result.Workload, v.Metric.Case, v.kind().suite}
			if index[k] == nil {
				index[k] = &Condition{Workload: k.workload, Case: k.part, Suite: k.suite, Values: map[int]*Value{}}
				list = append(list, index[k])
			}
			if c := index[k]; c.Values[i] == nil {
				c.Arms, c.Values[i] = append(c.Arms, i), v
			} else if better(v, c.Values[i]) < 0 {
				c.Values[i] = v
			}
		}
	}
	for _, c := range list {
		if c.Reference = c.Values[0]; s.Reference == nil {
			c.Reference = slices.MinFunc(lo.Map(c.Arms, func(i, _ int) *Value { return c.Values[i] }), better)
		}
		if c.Reference != nil && !c.Reference.Ranked {
			c.Reference = nil
		}
	}
	return list
}

// better puts ranked figures first, and the best of those.
func better(a, b *Value) int {
	return cmp.Or(trueFirst(a.Ranked, b.Ranked), bestFirst(a.Entry, b.Entry))
}

// everySuite is Parts, for each suite of checks that the result took.
func (r *Result) everySuite(m Measure) []*Value {
	if m.Metric != schema.Quality || m.Suite != "" {
		return r.Parts(m)
	}
	suites := lo.FilterMap(r.Run.Metrics, func(f schema.Metric, _ int) (string, bool) { return kindOf(r.Run, &f).suite, f.Name == m.Metric })
	return lo.FlatMap(lo.Uniq(suites), func(suite string, _ int) []*Value {
		m.Suite = suite
		return r.Parts(m)
	})
}

// A Score is how one arm did against the reference of each condition.
type Score struct {
	*Arm
	// Versus has the reference as A, and the arm as B.
	Versus
}

// Scores returns the arms that can be compared under the conditions, best first.
// The baseline has no score.
func (s *Study) Scores(conditions []*Condition) []Score {
	pairs := make([][]Pair, len(s.Arms))
	for _, c := range conditions {
		for _, i := range c.Arms {
			if v := c.Verdict(i); s.Arms[i] != s.Reference && v.Outcome != "" && v.Outcome != Incomparable {
				pairs[i] = append(pairs[i], Pair{A: c.Reference, B: c.Values[i], Verdict: v})
			}
		}
	}
	var scores []Score
	for i, arm := range s.Arms {
		score := Score{Arm: arm}
		score.Pairs = pairs[i]
		if score.tally(); len(score.Pairs) > 0 {
			score.Measure = Measure{Metric: score.Pairs[0].A.Metric.Name}
			scores = append(scores, score)
		}
	}
	slices.SortStableFunc(scores, func(a, b Score) int { return cmp.Compare(b.Ratio, a.Ratio) })
	return scores
}

// tradeMetrics are what an arm may pay with for its lead.
var tradeMetrics = []string{schema.Quality, schema.KVCapacity, schema.GPUMemory, schema.TTFT, schema.Energy, schema.DecodeTPS}

// tradeMargin is the ratio from which a loss is worth naming beside a lead.
const tradeMargin = 1.05

// A Trade is a figure in which an arm is clearly worse than a rival.
type Trade struct {
	*Condition
	Paid, Kept *Value
}

// Trades returns, for each metric other than the lead in which an arm is worse than
// a rival, the condition with the widest gap.
func (s *Study) Trades(arm, rival *Arm) (trades []Trade) {
	i, j := slices.Index(s.Arms, arm), slices.Index(s.Arms, rival)
	for _, metric := range lo.Without(tradeMetrics, s.Lead.Metric) {
		var widest Trade
		least := 1 / tradeMargin
		for _, c := range s.Conditions(Measure{Metric: metric}) {
			if paid, kept := c.Values[i], c.Values[j]; paid != nil && kept != nil {
				if v := paid.Against(kept); v.Outcome == Worse && v.Gain < least {
					widest, least = Trade{c, paid, kept}, v.Gain
				}
			}
		}
		if widest.Condition != nil {
			trades = append(trades, widest)
		}
	}
	return trades
}
