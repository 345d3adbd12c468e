package compare

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A NearPair is two figures that are no matched pair, but share model, quant, engine and
// backend, unless one of those is the Dimension. It supports no ratio.
type NearPair struct {
	Dimension Dimension
	A, B      *Value
	// Shared has the recorded ones of those facts, and Others what else differs.
	Shared, Others []Dimension
}

// Near returns the best near pair of a ranking whose figures have the values a and b of a dimension.
func Near(ranked []Placed, d Dimension, a, b string) (NearPair, bool) {
	facts := slices.DeleteFunc(By(schema.FieldHardware, schema.FieldModel, schema.FieldQuant, schema.FieldEngine, schema.FieldBackend),
		func(fact Dimension) bool { return fact.Name == d.Name })
	others := map[string]*Value{}
	for _, p := range slices.Backward(ranked) {
		if d.Text(p.Run) == b {
			others[keyOf(facts, p.Run)] = p.Value
		}
	}
	for _, p := range ranked {
		if other := others[keyOf(facts, p.Run)]; other != nil && d.Text(p.Run) == a && p.Run.Engine.Value != "" {
			differing := lo.Filter(Varying([]*Result{p.Result, other.Result}), func(o Dimension, _ int) bool { return o.Name != d.Name && !d.follows(o.Field) })
			shared := lo.Filter(facts, func(fact Dimension, _ int) bool { return fact.Key(p.Run) != "" })
			return NearPair{d, p.Value, other, shared, differing}, len(differing) > 0
		}
	}
	return NearPair{}, false
}
