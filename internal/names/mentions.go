package names

import (
	"slices"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

// modelWords finds a family or a size. It finds engines too, so that llama.cpp is not taken for a Llama.
var modelWords = NewVocabulary(engineWords + `|` + modelFamilies + `(?:\d+(?:\.\d+)*)?|gpt[-_]?oss|moe|` + modelSize)

var lengths = NewVocabulary(`short|long|\d+k`)

// hints has the words that hint at each field's value.
var hints = map[string][]func(string) [][]int{
	schema.FieldHardware: {FindCards, Computers.Find}, schema.FieldAccelerator: {CardCounts.Find}, schema.FieldEngine: {Engines.Find},
	schema.FieldModel: {modelWords.Find}, schema.FieldInputTokens: {lengths.Find}, schema.FieldOutputTokens: {lengths.Find},
}

// Mentions returns the words of some texts that hint at a field's value, as qwen3 in qwen3_vllm does at the model.
// They are distinct, sorted and in lower case.
func Mentions(field string, texts []string) (words []string) {
	for _, text := range texts {
		for _, find := range hints[field] {
			for _, at := range find(text) {
				if word := text[at[0]:at[1]]; field != schema.FieldModel || !Engines.Is(word) {
					words = append(words, strings.ToLower(word))
				}
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
