package catalog

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// A Kind says whether a model reads all its weights for each token.
type Kind string

// The kinds. Sparse covers mixtures of experts, and models that look up a large
// part of their weights by token, such as Gemma's E2B.
const (
	Unknown Kind = ""
	Dense   Kind = "dense"
	Sparse  Kind = "sparse"
)

// A Model is one size of a model family.
type Model struct {
	Name string
	Kind Kind
	// Total counts the parameters, with any embeddings and vision encoder. Active
	// counts those used for one token, and equals Total if the model is dense.
	// Either is 0 if unknown.
	Total, Active float64
	// NativeBits is the bits per weight of a model that was released quantised, and
	// whose files keep most weights so whatever their label. Otherwise it is 0.
	NativeBits float64
	Source     string
	// Stated marks a model that was found among the owner's entries.
	Stated bool

	words []string
}

// SourceName is the Source of figures that were read from the name itself.
const SourceName = "the model's name"

var (
	// modelWord matches a size (30b, a3b, e4b, 8x7b), a version or a run of letters.
	modelWord = regexp.MustCompile(`\b(?:[ae]|\d+x)?\d+(?:\.\d+)?[bmt]\b|\d+(?:\.\d+)?|\pL+`)
	sizeWord  = regexp.MustCompile(`^([ae]|\d+x)?(\d+(?:\.\d+)?)([bmt])$`)
	// packaging matches what names a file, a quantisation or a context length.
	packaging = regexp.MustCompile(`\d{5}-of-\d{5}|(?:\b|_)(?:ud-|i1-)?(?:[it]?q\d(?:_[0-9a-z]{1,3})*|(?:mx|nv|b)?fp?\d+(?:[_ ]moe)?|` +
		`int\d|w\da\d+|\d-?bits?|[\d.]+bpw|exl\d|\d+[ke]|1m)\b`)

	// fillers are words that do not change a model's size.
	fillers = strings.Fields("meta instruct it chat base hf thinking reasoning gguf mlx awq gptq qat bnb dynamic latest")
	// companions mark a small model that is named after the large one that it serves.
	companions = strings.Fields("eagle draft dflash speculator assistant mmproj")
	// reshaping words mark a model that was built from a known one, with another size or structure.
	reshaping = append(strings.Fields("moe reap pruned minitron embedding reranker"), companions...)
)

func modelWords(name string) []string {
	name = strings.ToLower(strings.TrimRight(name, `/\`))
	name, _, _ = strings.Cut(name[strings.LastIndexAny(name, `/\`)+1:], " - ") // llama.cpp writes "Q4_K - Medium".
	name = strings.ReplaceAll(packaging.ReplaceAllString(name, " "), "_", "-")
	return lo.Without(modelWord.FindAllString(name, -1), fillers...)
}

// Model finds a model by its name, repository, file name or Ollama tag, or by
// llama.cpp's description such as "gpt-oss 20B". Failing that, it reads a sparse
// model's size from a name such as "30B-A3B". A size alone, as in "Heron-8B", finds
// nothing: such a model may be sparse.
func (c *Catalog) Model(name string) (Model, bool) {
	words := modelWords(name)
	if m, ok := longest(c.models, words); ok {
		m.Stated = true
		return m, true
	}
	// Without a size, this Ollama tag is a small distilled model.
	if strings.TrimSuffix(name, ":latest") == "deepseek-r1" {
		return Model{}, false
	}
	if m, ok := longest(builtIn().models, words); ok {
		return m, true
	}
	return sparseByName(name, words)
}

// longest returns the fitting entry with the most words.
func longest(entries []Model, words []string) (Model, bool) {
	var best Model
	for _, e := range entries {
		if len(e.words) > len(best.words) && e.fits(words) {
			best = e
		}
	}
	return best, best.words != nil
}

// fits reports whether a name has the entry's words in a row, and nothing that
// speaks of another model. Beside an entry with a size, any other word is taken for
// a fine-tune's. Beside one without, it may be a smaller sibling's, such as "Air".
func (e Model) fits(words []string) bool {
	for at := 0; len(e.words) > 0 && at+len(e.words) <= len(words); at++ {
		if !slices.Equal(words[at:at+len(e.words)], e.words) {
			continue
		}
		sized := slices.ContainsFunc(e.words, sizeWord.MatchString)
		return lo.EveryBy(slices.Concat(words[:at], words[at+len(e.words):]), func(word string) bool {
			if _, size := parseSize(word); size > 0 {
				return near(size, e.Total) || near(size, e.Active)
			}
			isDate := len(word) == 4 && number(word) > 0
			return isDate || word == "moe" && e.Kind == Sparse || sized && !slices.Contains(reshaping, word)
		})
	}
	return false
}

// near allows for the rounding of sizes in names.
func near(a, b float64) bool { return math.Abs(a-b) <= 0.1*b }

// parseSize splits a word such as "a3b" into its prefix and its parameters, which
// are 0 if it is no size.
func parseSize(word string) (prefix string, parameters float64) {
	m := sizeWord.FindStringSubmatch(word)
	if m == nil {
		return "", 0
	}
	return m[1], number(m[2]) * map[string]float64{"m": 1e6, "b": 1e9, "t": 1e12}[m[3]]
}

func sparseByName(name string, words []string) (Model, bool) {
	m := Model{Name: name, Source: SourceName}
	for _, word := range words {
		switch prefix, size := parseSize(word); {
		case slices.Contains(companions, word):
			return Model{}, false
		case prefix == "a":
			m.Kind, m.Active = Sparse, size
		case strings.HasSuffix(prefix, "x") || strings.HasSuffix(word, "moe"):
			m.Kind = Sparse
		case prefix == "" && size > 0:
			m.Total = size
		}
	}
	if m.Kind == Unknown {
		return Model{}, false
	}
	return m, true
}

// denseArchitectures are llama.cpp's names for architectures whose sparse relatives
// have names of their own, or far more parameters than their size class.
var denseArchitectures = strings.Fields("llama qwen qwen2 qwen2vl qwen3 qwen3vl qwen35 gemma gemma2 gemma3 " +
	"phi2 phi3 mistral3 granite olmo olmo2 falcon glm4 starcoder2 seed_oss")

// Type finds a model by llama.cpp's description of it, such as "qwen3 8B", and the
// parameters that its file counts.
func (c *Catalog) Type(description string, parameters float64) (Model, bool) {
	architecture, class, _ := strings.Cut(strings.ToLower(description), " ")
	class, _, _ = strings.Cut(class, " ")
	prefix, size := parseSize(class)
	if prefix == "" && size > 0 && math.Abs(parameters/size-1) <= 0.3 && slices.Contains(denseArchitectures, architecture) {
		return Model{Name: description, Kind: Dense, Total: parameters, Active: parameters, Source: "its architecture"}, true
	}
	return c.Model(description)
}
