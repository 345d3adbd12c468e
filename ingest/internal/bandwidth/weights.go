package bandwidth

import (
	"cmp"
	"fmt"
	"math"

	"github.com/benchbook/benchbook/internal/catalog"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// The parts of the weights that decoding reads at the least. Embeddings, vision
// towers and draft heads are not read, and weigh more in a small model and among a
// sparse model's active parameters.
const (
	readOfLarge = 0.75
	readOfSmall = 0.6
	largeModel  = 2e9
)

// model is what a run says about its weights.
type model struct {
	name, spelling, quant string
	size                  schema.ModelSize
}

// weights has a model's bytes: all of them, and the best estimate and a lower bound
// of those that are read for a token.
type weights struct {
	total, read, atLeast float64
	recorded, sparse     bool
	basis                string
	// missing names the fact without which those are unknown. The family, or roughly the total, is often known even so.
	missing string
	family  catalog.Model
	roughly float64
}

func (e *Estimator) weightsOf(r *schema.Run) *weights {
	m := model{r.Model.Value, r.Model.Spelling, r.Quant.Value, r.ModelSize}
	if known, ok := e.models.Load(m); ok {
		return known.(*weights)
	}
	bits, _ := catalog.QuantBits(m.quant)
	w := &weights{family: e.family(m), roughly: cmp.Or(float64(m.size.Bytes), float64(m.size.Parameters)*bits.Estimate/8)}
	w.missing = w.estimate(m)
	e.models.Store(m, w)
	return w
}

func (w *weights) estimate(m model) (missing string) {
	known := w.family
	switch {
	case m.name == "":
		return "the model"
	case known.Kind == catalog.Unknown:
		return "whether the model is dense or sparse; state it under models: in benchbook.yaml"
	case known.Kind == catalog.Sparse && known.Active == 0:
		return "the model's active parameters; state them under models: in benchbook.yaml"
	}
	parameters := cmp.Or(known.Total, float64(m.size.Parameters))
	if m.size.Recorded {
		parameters = float64(m.size.Parameters)
	}
	w.sparse, w.recorded = known.Kind == catalog.Sparse, m.size.Bytes > 0 && known.Kind == catalog.Dense
	bits, hasBits := known.Bits(m.quant)
	switch {
	case parameters == 0 && !w.recorded:
		return "the model's parameters; state them under models: in benchbook.yaml"
	case m.size.Bytes > 0:
		w.total, w.atLeast = float64(m.size.Bytes), float64(m.size.Bytes)
		w.basis = show.Number(w.total/1e9) + " GB of weights, as the result file records"
	case !hasBits:
		return "the size of the weights, or a quant that gives it"
	default:
		w.total, w.atLeast = parameters*bits.Estimate/8, parameters*bits.AtLeast/8
		w.basis = fmt.Sprintf("%s parameters × %.3g bits", billions(parameters), bits.Estimate)
	}
	active, kind := 1.0, "; dense"
	if w.sparse {
		active, kind = min(1, known.Active/parameters), fmt.Sprintf(" × %s active of %s", billions(known.Active), billions(parameters))
	}
	w.basis += kind + " (source: " + known.Source + ")"
	w.read = math.Round(w.total * active)
	if w.sparse || w.total < largeModel {
		w.atLeast *= active * readOfSmall
	} else {
		w.atLeast *= readOfLarge
	}
	return ""
}

// family looks a model up by each name that the run has for it. A file that counts
// other parameters than a built-in entry holds another model.
func (e *Estimator) family(m model) catalog.Model {
	counted := float64(m.size.Parameters)
	fits := func(known catalog.Model) bool {
		return known.Stated || !m.size.Recorded || known.Total == 0 || math.Abs(counted/known.Total-1) <= 0.3
	}
	for _, name := range []string{m.name, m.spelling} {
		if known, ok := e.catalog.Model(name); ok && fits(known) {
			return known
		}
	}
	if known, ok := e.catalog.Type(m.size.Type, counted); ok && fits(known) {
		return known
	}
	return catalog.Model{}
}

func billions(parameters float64) string { return show.Number(parameters/1e9) + " B" }
