package estimate

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/benchbook/benchbook/internal/catalog"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

var byAccelerator = compare.ByField(schema.FieldAccelerator)

// Machine returns a run on a machine of the archive. Any other name is read as that of cards.
func (e *Estimator) Machine(name string) *schema.Run {
	if r := commonest(having(compare.ByMachine, name, e.results), byAccelerator); r != nil {
		return r
	}
	r := new(schema.Run)
	r.Hardware.Value = names.Clean(name)
	r.Accelerator.Value, _ = names.Accelerator(name)
	// The question is about the cards that it names, so one without a count is one card.
	if r.Devices = names.Devices(r.Accelerator.Value); len(r.Devices) == 1 && !catalog.Several(r.Devices[0].Kind) {
		r.Set(schema.SettingGPUCount, strconv.Itoa(max(r.Devices.Count(), 1)), schema.FromFile)
	}
	return r
}

// Weights returns a run of a model and quant, made up if the archive has none. Without a
// quant, it takes the one in the model's name, or else the model's commonest.
func (e *Estimator) Weights(model, quant string) *schema.Run {
	own := having(compare.ByModel, model, e.results)
	if parsed := names.Model(model); len(own) == 0 {
		model, quant = parsed.Name, cmp.Or(quant, parsed.Quant)
		own = having(compare.ByModel, model, e.results)
	}
	known := commonest(own, compare.ByQuant)
	if known == nil {
		known = &schema.Run{Setup: schema.Setup{Model: schema.Fact{Value: model}, ModelSize: names.Size(model)}}
	}
	if quant = names.Quant(quant); quant == "" {
		return known
	}
	return cmp.Or(commonest(having(compare.ByQuant, quant, own), compare.ByQuant), withQuant(known, schema.Fact{Value: quant}))
}

// withQuant returns a setup with another quant, and so without its recorded size.
func withQuant(r *schema.Run, quant schema.Fact) *schema.Run {
	other := Setup(r, r)
	other.Quant, other.ModelSize.Bytes = quant, 0
	return other
}

func having(d compare.Dimension, value string, results []*compare.Result) []*compare.Result {
	return compare.Select(results, []compare.Filter{{Dimension: d, Values: []string{value}}})
}

// commonest returns a run with the value of a dimension that most results have, or nil.
func commonest(results []*compare.Result, d compare.Dimension) *schema.Run {
	if len(results) == 0 {
		return nil
	}
	return slices.MaxFunc(compare.GroupBy(results, d), func(a, b []*compare.Result) int { return len(a) - len(b) })[0].Run
}
