package names

import (
	"slices"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

var (
	// modelWords finds a family or a size. It finds engines too, so that llama.cpp is not taken for a Llama.
	modelWords = NewVocabulary(engineWords + `|` + modelFamilies + `(?:\d+(?:\.\d+)*)?|gpt[-_]?oss|moe|` + modelSize)
	lengths    = NewVocabulary(`short|long|\d+k`)
)

// Mentions returns the words of some texts that hint at a field's value, as qwen3 in qwen3_vllm does at the model.
// They are distinct, sorted and in lower case.
func Mentions(field string, texts []string) (words []string) {
	for _, text := range texts {
		var found [][]int
		switch field {
		case schema.FieldHardware:
			found = slices.Concat(FindCards(text), Computers.Find(text))
		case schema.FieldAccelerator:
			found = CardCounts.Find(text)
		case schema.FieldModel:
			found = modelWords.Find(text)
		case schema.FieldEngine:
			found = Engines.Find(text)
		case schema.FieldInputTokens, schema.FieldOutputTokens:
			found = lengths.Find(text)
		}
		for _, at := range found {
			if word := text[at[0]:at[1]]; field != schema.FieldModel || !Engines.Is(word) {
				words = append(words, strings.ToLower(word))
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
