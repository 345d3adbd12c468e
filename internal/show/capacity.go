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

// Target writes a target, such as "p95 first token ≤ 2 s".
func Target(t schema.Target) string {
	op := strings.NewReplacer("<=", "≤", ">=", "≥").Replace(t.Op)
	return fmt.Sprintf("%s %s %g %s", MeasureNoun(compare.TargetMeasure(t)), op, Round(t.Limit*Scale(t.Metric), 6), Unit(t.Metric))
}

// Load writes a sweep's load at one of its results, such as "0.3 req/s" or "8 users".
func Load(s *compare.Curve, r *compare.Result) string {
	return DimensionValue(s.Axis.Dimension, s.Axis.TextOf(r))
}

// Capacity writes a capacity, such as "0.3 req/s", "at least 8 users" or "none".
func Capacity(c compare.Capacity) string {
	switch {
	case c.Unrecorded():
		return NotRecorded
	case c.Passed == nil:
		return "none"
	case c.AtLeast():
		return "at least " + Load(c.Curve, c.Passed)
	}
	return Load(c.Curve, c.Passed)
}

// CapacityLimit says what ends a capacity, such as "at 0.5 req/s, p95 first token is 2.17 s".
func CapacityLimit(c compare.Capacity) string {
	if c.AtLeast() {
		return "no higher load was measured"
	}
	at, noun := "at "+Load(c.Curve, c.Stopped)+", ", MeasureNoun(compare.TargetMeasure(c.Target))
	switch {
	case c.Stopped.Failed():
		return at + "the run failed"
	case c.Figure == nil:
		return at + noun + " is " + NotRecorded
	case !c.Figure.Counts():
		return at + noun + " does not count: " + compare.Barred(c.Figure.Entry)
	}
	return at + noun + " is " + Amount(c.Figure.Metric)
}

// CostBasis says what one of compare.CostMetrics is the price of.
func CostBasis(metric string) string {
	if metric == schema.CostOfAllTokens {
		return "per million of all tokens"
	}
	return "per million output tokens"
}

// SweepNames names each of some sweeps by what sets it apart from the others.
func SweepNames(sweeps []*compare.Curve) map[*compare.Curve]string {
	names := Names(lo.Map(sweeps, func(s *compare.Curve, _ int) *compare.Result { return s.Results[0] }))
	if len(sweeps) == 1 {
		names[sweeps[0].Results[0]] = Title(sweeps[0].Results[0].Run)
	}
	return lo.Associate(sweeps, func(s *compare.Curve) (*compare.Curve, string) { return s, cmp.Or(names[s.Results[0]], BaseSetup) })
}

// SharedTitle returns the model and machine of several sweeps, which their names then leave out, or "".
func SharedTitle(sweeps []*compare.Curve) string {
	title := func(s *compare.Curve) string { return Title(s.Results[0].Run) }
	if len(sweeps) == 1 || len(lo.UniqBy(sweeps, title)) > 1 {
		return ""
	}
	return title(sweeps[0])
}

// CapacityVerdict says which setup is cheapest within the targets or, without costs, which takes
// the most load. The name is that of the first row, and is left to the table if it is too long.
// capacity.js has the same forms.
func CapacityVerdict(t *compare.CapacityTable, name, currency string) Sentence {
	if s := capacityVerdict(t, name, currency); withinMaxWords(s.String()) {
		return s
	}
	return capacityVerdict(t, "the first setup below", currency)
}

func capacityVerdict(t *compare.CapacityTable, name, currency string) Sentence {
	with, top := text("With "+Target(t.Targets[0])), t.Rows[0]
	if len(t.Targets) > 1 {
		with = text("Within the " + plain.Count(len(t.Targets), "target"))
	}
	if t.Leaders == 0 {
		return say("%s, %s passes at its lowest measured load.", with, strong("no setup"))
	}
	// Of equal loads, those that are only a lower bound come first.
	subject, load := strong(name), strong(Capacity(t.Rows[t.Leaders-1]))
	if t.Leaders > 1 {
		subject = strong(fmt.Sprintf("%d of %s", t.Leaders, plain.Count(len(t.Rows), "setup")))
	}
	if t.Cost == "" {
		switch {
		case len(t.Rows) == 1:
			return say("%s, %s takes %s.", with, subject, load)
		case t.Leaders == len(t.Rows):
			return say("%s, %s takes %s.", with, strong("every setup"), load)
		case t.Leaders == 1:
			return say("%s, %s has the highest capacity: %s.", with, subject, load)
		}
		return say("%s, %s share the highest capacity: %s.", with, subject, load)
	}
	cost := strong(Join(" ", Number(compare.CostUnderLoad(top.Passed, t.Cost).Metric.Value), currency))
	basis, cheapest := text(CostBasis(t.Cost)), text("cheapest")
	for _, c := range t.Rows {
		if c.Passed != nil && compare.CostUnderLoad(c.Passed, t.Cost) == nil {
			cheapest = text("cheapest of those priced")
		}
	}
	switch {
	case len(t.Rows) == 1:
		return say("%s, %s takes %s, at %s %s.", with, subject, load, cost, basis)
	case t.Leaders == 1:
		return say("%s, %s is %s: %s %s at %s.", with, subject, cheapest, cost, basis, text(Load(top.Curve, top.Passed)))
	}
	return say("%s, %s tie as %s, from %s %s.", with, subject, cheapest, cost, basis)
}
