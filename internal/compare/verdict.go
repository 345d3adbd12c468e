package compare

import (
	"cmp"

	"github.com/benchbook/benchbook/schema"
)

// An Outcome says how a figure stands against a reference.
type Outcome string

// The outcomes.
const (
	Better Outcome = "better"
	Worse  Outcome = "worse"
	// Tied is within 2%, and Noisy a larger gap that the noise cannot confirm.
	Tied         Outcome = "tied"
	Noisy        Outcome = "noisy"
	Incomparable Outcome = "incomparable"
)

// A Verdict is the result of comparing one figure with another.
type Verdict struct {
	Outcome Outcome
	// Gain is the speed-up; above 1 is better. It is 0 for incomparable figures.
	Gain float64
	// Reason says why the figures are incomparable.
	Reason string
	// SpreadUnknown marks a verdict that rests on the 2% margin alone.
	SpreadUnknown bool
}

// Against compares a figure with a reference of the same metric.
func (v *Value) Against(reference *Value) Verdict {
	switch {
	case v.like != reference.like || v.workload() != reference.workload():
		return Verdict{Outcome: Incomparable, Reason: WhyApart(v.Entry, reference.Entry)}
	case !v.Ranked:
		return Verdict{Outcome: Incomparable, Reason: Barred(v.Entry)}
	case !reference.Ranked:
		return Verdict{Outcome: Incomparable, Reason: "reference: " + Barred(reference.Entry)}
	}
	verdict := Verdict{Outcome: Worse, Gain: Gain(v.Metric, reference.Metric), SpreadUnknown: !v.noiseKnown() || !reference.noiseKnown()}
	switch {
	case Tie(v.Entry, reference.Entry):
		verdict.Outcome = Tied
	case v.withinNoise(reference):
		verdict.Outcome = Noisy
	case bestFirst(v.Entry, reference.Entry) < 0:
		verdict.Outcome = Better
	}
	return verdict
}

func (v *Value) workload() Workload {
	if v.Result == nil {
		return WorkloadOf(v.Run)
	}
	return v.Result.Workload
}

// Judge sets one run's figure, as B, against another's, whatever their repeats.
func Judge(e, reference Entry) Pair { return newPair(Alone(reference), Alone(e)) }

// WhyApart says what puts two figures of one metric in different cohorts, such as "other clock", or is "".
func WhyApart(e, reference Entry) string {
	switch a, b := e.kind(), reference.kind(); {
	case WorkloadOf(e.Run) != WorkloadOf(reference.Run):
		return "other workload"
	case a.suite != b.suite || a.scope != b.scope:
		return "other suite"
	case a.clock != b.clock:
		return "other clock"
	case a != b:
		return "other statistic"
	}
	return ""
}

// Exclusion returns why a run does not count, or "" if it does.
func Exclusion(r *schema.Run) string {
	switch {
	case r.DuplicateOf != "":
		return "duplicate"
	case r.SupersededBy != "":
		return "superseded"
	case r.Status != schema.Complete:
		return string(r.Status)
	}
	return ""
}

// NotRanked is what Barred says of a figure that nothing is wrong with, such as a power.
const NotRanked = "not ranked"

// Barred returns why a figure may not be ranked, or "" if it may.
func Barred(e Entry) string {
	if Rankable(e.Run, e.Metric) {
		return ""
	}
	return cmp.Or(Exclusion(e.Run), string(e.Metric.Taint), NotRanked)
}

// Claimed returns the figures that a study's claim is about, if both are there. Where its reference
// is not in the archive, A is the baseline's under the same workload.
func Claimed(s *schema.Study, c schema.Claim, run *schema.Run) (p Pair, ok bool) {
	own := Measure{Metric: c.Metric, Stat: c.Stat}.Of(run)
	for _, r := range s.Runs {
		isReference := r.ID == c.Against || c.Against == "" && s.Baseline != "" && r.Arm == s.Baseline
		if own != nil && own.Case == "" && isReference && InCohort(r, own.Cohort) != nil {
			p, ok = Judge(Entry{run, own}, Entry{r, InCohort(r, own.Cohort)}), true
		}
	}
	return p, ok
}

// Gain returns how many times better a figure is than a reference in its
// cohort: above 1 is better, whichever way the metric points. It is 0 where
// either figure is not above zero.
func Gain(m, reference *schema.Metric) float64 {
	switch {
	case m.Value <= 0 || reference.Value <= 0:
		return 0
	case schema.Define(m.Name).Better == schema.Lower:
		return reference.Value / m.Value
	}
	return m.Value / reference.Value
}
