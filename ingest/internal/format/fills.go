package format

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/names"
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
		return described && math.Abs(quantBits(own.Value)-quantBits(value)) <= 1
	case field.Name == schema.FieldModel && (own.Generic || described):
		named, counted := float64(names.Size(value).Parameters), float64(r.ModelSize.Parameters)
		return min(named, counted) == 0 || max(named, counted) <= sizeMargin*min(named, counted)
	}
	return false
}

var firstNumber = regexp.MustCompile(`\d+`)

func quantBits(quant string) float64 {
	n, _ := strconv.ParseFloat(firstNumber.FindString(quant), 64) // A quant without a number has 0.
	return n
}
