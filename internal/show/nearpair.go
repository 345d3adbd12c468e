package show

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
)

// NearPair sets two figures side by side, and says what keeps them from being a pair.
func NearPair(p compare.NearPair) Sentence {
	const maxNamed = 4
	shared := lo.Map(p.Shared, func(d compare.Dimension, _ int) string { return d.Text(p.A.Run) })
	others := lo.Map(p.Others, func(d compare.Dimension, _ int) string { return DimensionNoun(d) })
	if len(others) > maxNamed {
		others = append(others[:maxNamed-1], "other settings")
	}
	of := func(v *compare.Value) Span { return text(DimensionValue(p.Dimension, p.Dimension.Text(v.Run))) }
	return say("The nearest is %s: %s%s for %s against %s%s for %s, but they also differ in %s.", text(Join(" · ", shared...)),
		figure(p.A), aside(p.A), of(p.A), figure(p.B), aside(p.B), of(p.B), text(List(others)))
}
