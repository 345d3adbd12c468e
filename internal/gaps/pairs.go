package gaps

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// scorePair puts a missing pair beside the best of the empty cells: one run settles a question.
const scorePair = 20

// missingPairs returns, for the most used models, the measurements that would let two
// machines be compared, or two engines on one machine, where both ran but never alike.
func missingPairs(runs []*schema.Run) (found []Gap) {
	byModel := lo.GroupBy(runs, func(r *schema.Run) string { return r.Model.Value })
	dims := compare.By(schema.FieldHardware, schema.FieldEngine)
	machine, engine := dims[0], dims[1]
	for _, model := range mostUsed(lo.MapValues(byModel, func(own []*schema.Run, _ string) int { return len(own) })) {
		results := compare.Results(byModel[model])
		found = append(found, unpaired(results, machine)...)
		for _, own := range lo.PartitionBy(results, func(r *compare.Result) string { return r.Run.Hardware.Key() }) {
			found = append(found, unpaired(own, engine)...)
		}
	}
	return found
}

// unpaired proposes one measurement for each value that has no pair with any other.
func unpaired(results []*compare.Result, d compare.Dimension) (found []Gap) {
	paired := map[string]bool{}
	// Those with pairs come first.
	for _, v := range compare.HeadToHeads(results, d, compare.Lead(results)) {
		if len(v.Pairs) == 0 {
			if paired[v.A] && paired[v.B] || len(found) == gridSide || v.Wanted() == nil || v.Wanted().Like.Workload.Scope != "" {
				continue
			}
			found = append(found, pairGap(v))
		}
		paired[v.A], paired[v.B] = true, true
	}
	return found
}

func pairGap(v *compare.Versus) Gap {
	like, other := v.Wanted().Like, v.Wanted().Other.Run
	hardware := " --hardware " + plain.ShellQuote(other.Hardware.Value)
	gap := Gap{Hardware: other.Hardware.String(), Model: other.Model.String(), Fields: []string{v.Dimension.Name}, Score: scorePair, Reason: show.Versus(v).String()}
	if like.Headline.Metric.Clock == schema.ClockClient && repeatable(like.Workload) {
		gap.Command = remeasure(like.Run, hardware)
	} else {
		gap.Command = "benchbook add FILE" + hardware
		gap.Reason += fmt.Sprintf(" Use the tool and settings of %s.", like.Run.ID)
	}
	return gap
}
