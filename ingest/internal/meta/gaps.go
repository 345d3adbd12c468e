package meta

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// sizeMargin is how far the size in a model's name may be from its count of parameters, as a
// ratio. Names round, and leave out embeddings: Qwen3-0.6B has 0.75 billion.
const sizeMargin = 1.3

// Fills reports whether a rule with `override: false` gives a run a normalised value: the run has
// none, or its file has only a vague form of that value.
func Fills(r *schema.Run, field schema.Field, value string) bool {
	own := field.Fact(r)
	// llama.cpp describes a file by its architecture and size, as "llama 8B".
	described := r.ModelSize.Type != "" && strings.HasPrefix(r.Model.Spelling, r.ModelSize.Type)
	switch {
	case own == nil || own.Value == "":
		return field.Text(r) == ""
	case own.From != schema.FromFile || own.Value == value || value == "":
		return false
	case field.Name == schema.FieldBackend:
		return strings.HasPrefix(value, own.Value+" ")
	case field.Name == schema.FieldQuant:
		// A GGUF file's type is that of most of its weights, so UD-Q4_K_XL may record Q4_K_M or Q5_K_M.
		return described && math.Abs(bits(own.Value)-bits(value)) <= 1
	case field.Name == schema.FieldModel && (own.Generic || described):
		named, counted := float64(modelSize(value).Parameters), float64(r.ModelSize.Parameters)
		return min(named, counted) == 0 || max(named, counted) <= sizeMargin*min(named, counted)
	}
	return false
}

// Normalised returns the name that loading makes of a field's spelling and, for a model, the quant in it.
func Normalised(field, spelling string) (name, quant string) {
	f, quant := normalised(field, spelling)
	return f.Value, quant
}

var digits = regexp.MustCompile(`\d+`)

func bits(quant string) float64 {
	n, _ := strconv.ParseFloat(digits.FindString(quant), 64) // A quant without a number has 0.
	return n
}

// isOfAnother reports whether the facts name another machine or engine than a run has, so that
// what follows from theirs, such as a card or a version, is not the run's.
func (s statement) isOfAnother(d *format.Draft, name string) bool {
	field, ok := schema.LookupField(name)
	if !ok || s.facts.Get(name) == nil {
		return false
	}
	stated, _ := normalised(name, s.facts.Get(name).Text())
	return field.Fact(d.Run).Value != stated.Value
}
