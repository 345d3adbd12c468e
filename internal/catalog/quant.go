package catalog

import (
	"cmp"
	"regexp"
	"strings"
)

// Bits is the storage that a quantisation takes for each weight.
type Bits struct {
	// Estimate is typical of a whole file. AtLeast is a lower bound for the weights
	// that decoding reads, and is the one to use for a ceiling on speed.
	Estimate, AtLeast float64
}

// typicalBits has the figures for Llama 3.1 8B from llama.cpp's
// tools/quantize/README.md, and for the types without mixtures the block sizes of
// its gguf-py/gguf/constants.py.
var typicalBits = map[string]float64{
	"IQ1_S": 2.00, "IQ1_M": 2.15, "IQ2_XXS": 2.38, "IQ2_XS": 2.59, "IQ2_S": 2.74, "IQ2_M": 2.93,
	"IQ3_XXS": 3.25, "IQ3_XS": 3.50, "IQ3_S": 3.66, "IQ3_M": 3.76, "IQ4_XS": 4.46, "IQ4_NL": 4.68,
	"Q2_K_S": 2.97, "Q2_K": 3.16, "Q3_K_S": 3.64, "Q3_K_M": 4.00, "Q3_K_L": 4.30, "Q4_K_S": 4.67, "Q4_K_M": 4.89,
	"Q5_K_S": 5.57, "Q5_K_M": 5.70, "Q6_K": 6.56, "Q8_0": 8.5,
	"Q4_0": 4.5, "Q4_1": 5, "Q5_0": 5.5, "Q5_1": 6, "Q1_0": 1.125, "Q2_0": 2.25, "TQ1_0": 1.69, "TQ2_0": 2.06,
}

var (
	ggufQuant  = regexp.MustCompile(`^(UD-)?(?:I1-)?([IT]?Q([1-8])(_[0-9A-Z]+)?)(_[0-9A-Z_]+)?$`)
	exactWidth = regexp.MustCompile(`^(?:BF|FP?)(8|16|32)(?:[-_](?:DYNAMIC|BLOCK|E\dM\d))?$|^(?:EXL\d[- ])?([1-8](?:\.\d+)?) ?BPW$`)
	integer    = regexp.MustCompile(`^(?:(?:AWQ|GPTQ|MLX|BNB)-)?(?:INT([2-8])|([2-8])-?BITS?|W([2-8])A\d+)$`)
)

// QuantBits returns the bits per weight of a quantisation as names.Quant spells it,
// such as "UD-Q4_K_XL", "FP8" or "4BIT".
func QuantBits(quant string) (Bits, bool) {
	quant = strings.ToUpper(strings.TrimSpace(quant))
	if m := ggufQuant.FindStringSubmatch(quant); m != nil {
		return ggufBits(m[2], m[5], number(m[3]), m[1] != ""), true
	}
	if m := exactWidth.FindStringSubmatch(quant); m != nil {
		return Bits{number(m[1] + m[2]), number(m[1] + m[2])}, true
	}
	if m := integer.FindStringSubmatch(quant); m != nil {
		// Each group of weights adds a scale and an offset of 16 bits each. AWQ and GPTQ take groups of 128.
		// MLX, whose models are named as in "4bit", takes 64.
		width := number(m[1] + m[2] + m[3])
		if strings.HasPrefix(quant, "MLX") || strings.HasPrefix(quant, m[2]) && m[2] != "" {
			return Bits{width + 0.5, width}, true
		}
		return Bits{width + 0.25, width}, true
	}
	bits, ok := map[string]Bits{
		"MXFP4": {4.25, 4.25}, "NVFP4": {4.5, 4.5}, "FP4": {4.5, 4}, "NF4": {4.5, 4}, "MXFP8": {8.25, 8},
		// These are nearly always four bits wide, but the name does not say so.
		"AWQ": {4.25, 3}, "GPTQ": {4.25, 2},
	}[strings.TrimSuffix(quant, "_MOE")]
	return bits, ok
}

// ggufBits handles a type such as Q4_K with a mixture such as _M. An unknown mixture
// is estimated as the medium one.
func ggufBits(base, mixture string, width float64, dynamic bool) Bits {
	estimate := cmp.Or(typicalBits[base+mixture], typicalBits[base+"_M"], typicalBits[base], width+0.6)
	// Dynamic quantisations and IQ3_XXS store some tensors in a narrower type than they name.
	if dynamic || base == "IQ3_XXS" {
		width = max(1, width-0.5)
	}
	return Bits{estimate, width}
}

// Bits is QuantBits for this model. A model with NativeBits has at most those, also
// where its quantisation is unknown.
func (m Model) Bits(quant string) (Bits, bool) {
	bits, ok := QuantBits(quant)
	switch {
	case m.NativeBits == 0:
		return bits, ok
	case !ok:
		return Bits{m.NativeBits, m.NativeBits}, true
	}
	return Bits{min(bits.Estimate, m.NativeBits), min(bits.AtLeast, m.NativeBits)}, true
}
