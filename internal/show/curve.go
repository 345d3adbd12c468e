package show

import (
	"math"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// Curves says how a figure changes between the two ends that most curves share. Under a rising
// load, it adds the first token. It is empty if no curve has ranked figures at both ends.
func Curves(curves []*compare.Curve, lead compare.Measure) Sentence {
	ends := func(c *compare.Curve) [2]float64 {
		return [2]float64{c.At(c.Results[0]), c.At(c.Results[len(c.Results)-1])}
	}
	typical := lo.MaxBy(lo.PartitionBy(curves, ends), func(a, b []*compare.Curve) bool { return len(a) > len(b) })[0]
	axis, span := typical.Axis, ends(typical)
	measures := []compare.Measure{lead}
	if axis.IsLoad() && lead.Metric != schema.TTFT {
		measures = append(measures, compare.Measure{Metric: schema.TTFT})
	}
	var changes Sentence
	for _, m := range measures {
		factor, n := compare.TypicalChange(curves, m, span[0], span[1])
		noun, change := text(MeasureNoun(m)), strong(moves(factor))
		switch {
		case n == 0:
		case changes != nil:
			changes = append(changes, say(", and %s %s", noun, change)...)
		case n > 1:
			changes = say("%s typically %s", noun, change)
		default:
			changes = say("%s %s", noun, change)
		}
	}
	if changes == nil {
		return nil
	}
	return slices.Concat(say("From %s, ", text(place(axis, Place(span[0])+" to "+Place(span[1])))), changes, note("."))
}

// moves words a factor, such as "falls 18%" or "rises 8.20×".
func moves(factor float64) string {
	switch percent := int(math.Round(100 * (factor - 1))); {
	case percent >= 100:
		return "rises " + Ratio(factor)
	case percent > 0:
		return "rises " + strconv.Itoa(percent) + "%"
	case percent < 0:
		return "falls " + strconv.Itoa(-percent) + "%"
	}
	return "stays the same"
}
