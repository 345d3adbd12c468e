package names

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Vocabulary finds the names of one kind among other words, as in the name of a file.
type Vocabulary struct {
	all func(string) [][]int
}

// NewVocabulary compiles a pattern for whole words, in any letter case.
func NewVocabulary(pattern string) Vocabulary {
	re := regexp.MustCompile(`(?i)(?:^|[^a-z0-9])(` + pattern + `)(?:$|[^a-z0-9])`)
	return Vocabulary{Memo(func(text string) (found [][]int) {
		for from := 0; from < len(text); {
			at := re.FindStringSubmatchIndex(text[from:])
			if at == nil {
				break
			}
			for i := range at {
				at[i] += from
			}
			found, from = append(found, at[2:]), at[3]
		}
		return found
	})}
}

// Find returns the start and end of each name in a text, followed by those of the pattern's
// groups. The result is shared, and must not be changed.
func (v Vocabulary) Find(text string) [][]int { return v.all(bounded(text)) }

// In reports whether a text has such a name.
func (v Vocabulary) In(text string) bool { return v.Find(text) != nil }

// Is reports whether a text is wholly one such name.
func (v Vocabulary) Is(text string) bool {
	found := v.Find(text)
	return found != nil && found[0][0] == 0 && found[0][1] == len(text)
}

const (
	backendFamilies = `cuda|rocm|vulkan|sycl|metal|opencl`
	modelFamilies   = `(?:meta-)?(?:llama|qwen|gemma|phi|glm|deepseek|mi[sx]tral|granite|kimi|minimax|nemotron)`
	modelSize       = `(?:e|\d+x)?\d+(?:\.\d+)?b`
	// cardPattern has groups for a count before the card, its series, its number, its qualifiers and a count after it.
	cardPattern = `(?:(\d{1,2})[-_ ]?x[-_ ]?)?(?:(rtx[-_ ]?pro|rtx|gtx|rx|pro)[-_ ]?)?` +
		`(a?\d{4}|g?[hb][123]00|[av]100|[ah]800|h20|r9700|gb10|a10g|a40|l40s?|mi\d{2,3}x?|m[1-5])` +
		`((?:[-_ ]?(?:ti|super|xtx?|gre|ada|laptop|mobile|max-?q|sxm\d?|pcie|nvl|pro|max|ultra|\d{2,3}gb))*)(?:[-_ ]?x[-_ ]?(\d{1,2}))?`
)

var engineWords = strings.Join(lo.Map(engines, func(p namePattern, _ int) string { return p.source }), "|")

// The vocabularies.
var (
	Engines  = NewVocabulary(engineWords)
	Backends = NewVocabulary(`(?:` + backendFamilies + `)(?:[-_.]?\d+(?:[._]\d+)*|[-_](?:radv|amdvlk))?`)
	Quants   = NewVocabulary(quantPattern)
	Datasets = NewVocabulary(`sharegpt|sonnet|burstgpt|longbench|gsm8k|humaneval|mt-?bench`)
	// Computers are what people name a machine after, other than its card.
	Computers = NewVocabulary(`(?:\w+-)?(?:ryzen|threadripper|epyc|xeon|laptop|desktop|workstation|macbook|mac[-_ ]?(?:mini|studio|pro)|` +
		`nuc|jetson|raspberry)|rig\d*|(?:machine|host|node|pc)[-_]?\d+`)
	// Models finds a name up to its size and the usual words after that, or a well-known family with its version.
	Models = NewVocabulary(`(?:[a-z][a-z0-9.-]*?[-:]|` + modelFamilies + `[\w.-]*?_)` + modelSize +
		`(?:-(?:a\d+b|instruct|it|chat|base|thinking|reasoning|\d{4}))*|` +
		modelFamilies + `-?[a-z]?\d[\d.]*(?:-(?:air|flash|mini|coder|next|instruct|\d{4}))*`)

	cardWords = NewVocabulary(cardPattern)
	cardParts = regexp.MustCompile(`(?i)^` + cardPattern + `$`)
	// geForce and radeon match the numbers that need no series to be a card's.
	geForce    = regexp.MustCompile(`^[345]0[6-9]0$`)
	radeon     = regexp.MustCompile(`^[679]\d[07]0$`)
	qualifier  = regexp.MustCompile(`TI|SUPER|XTX?|GRE|ADA|LAPTOP|MOBILE|MAX-?Q|SXM\d?|PCIE|NVL|PRO|MAX|ULTRA|\d+GB`)
	qualifiers = map[string]string{
		"TI": "Ti", "ADA": "Ada", "LAPTOP": "Laptop", "MOBILE": "Laptop", "MAXQ": "Max-Q", "MAX-Q": "Max-Q", "PCIE": "PCIe",
		"PRO": "Pro", "MAX": "Max", "ULTRA": "Ultra",
	}
)

// FindCards returns the start and end of each card that a text names.
func FindCards(text string) (found [][]int) {
	for _, at := range cardWords.Find(text) {
		if name, _ := Card(text[at[0]:at[1]]); name != "" {
			found = append(found, at)
		}
	}
	return found
}

// CardIn is Card for the one card that a text names among other words.
func CardIn(text string) (name string, counted bool) {
	if found := FindCards(text); len(found) == 1 {
		return Card(text[found[0][0]:found[0][1]])
	}
	return "", false
}

// Card reads a text that is wholly a card as paths spell it, with its count if it has one:
// pro6000_x_8 is "8 × RTX PRO 6000". Counted reports a count, or a card of which a machine
// usually has one. For any other text the name is "".
func Card(text string) (name string, counted bool) {
	m := cardParts.FindStringSubmatch(strings.ToUpper(bounded(text)))
	if m == nil {
		return "", false
	}
	series, number, words := m[2], m[3], qualifier.FindAllString(m[4], -1)
	for i, word := range words {
		words[i] = cmp.Or(qualifiers[word], word)
	}
	switch {
	case strings.HasSuffix(series, "PRO"):
		series = "RTX PRO"
	case series == "RX", radeon.MatchString(number) && strings.Contains(m[4], "XT"):
		series = "Radeon RX"
	case series != "":
	case geForce.MatchString(number), number == "A4000", number == "A5000", number == "A6000":
		series = "RTX"
	case len(number) == 2 && number[0] == 'M' && words != nil:
		series = "Apple"
	case number[0] <= '9', len(number) == 2, len(number) == 5 && number[0] == 'A':
		return "", false
	}
	name = Clean(series + " " + number + " " + strings.Join(words, " "))
	if count := strings.TrimLeft(cmp.Or(m[1], m[5]), "0"); count != "" {
		return count + " × " + name, true
	}
	return name, series != "" || number == "GB10"
}

// keyed finds a number after one of some keys. The number is its group.
func keyed(keys string) Vocabulary {
	return NewVocabulary(`(?:` + keys + `)[-_=]?([1-9]\d{0,6}(?:\.\d+)?|0\.\d+)`)
}

// Numbers lists the fields that paths give as a word with a number, which is the pattern's group.
var Numbers = []struct {
	Field string
	Vocabulary
}{
	{schema.SettingPrefix + schema.SettingTensorParallel, keyed(`tp`)}, {schema.SettingPrefix + schema.SettingDataParallel, keyed(`dp`)},
	{schema.FieldInputTokens, keyed(`in|isl|input|input[-_]?len`)}, {schema.FieldOutputTokens, keyed(`out|osl|output|output[-_]?len`)},
	{schema.FieldConcurrency, keyed(`conc|concurrency|users?`)},
	{schema.FieldConcurrency, NewVocabulary(`c=?([1-9]\d{0,6})`)}, // A letter that stands apart, as in C-32, may be any label.
	{schema.FieldConcurrency, NewVocabulary(`([1-9]\d{0,4})[-_]?users?`)},
	{schema.FieldRate, keyed(`rate|qps|rps`)},
}

var cardCounts = map[string]int{"single": 1, "dual": 2, "quad": 4}

// CardCount returns the number that a word of CardCounts stands for.
func CardCount(word string) int { return cardCounts[strings.ToLower(word)] }

// Further words of paths.
var (
	Dates      = NewVocabulary(`20\d{6}[-_T]\d{6}Z?|20\d\d-\d\d-\d\d|20\d{6}`)
	Caches     = NewVocabulary(`kv[a-z]*|cache|ct[kv]`)
	CardCounts = NewVocabulary(strings.Join(slices.Sorted(maps.Keys(cardCounts)), "|"))
	// Comparisons mark a name that is about several things.
	Comparisons = NewVocabulary(`vs|versus|or|and`)
	// Repeats finds what only numbers the repeats of a test: a count, a date, a time or a hash.
	Repeats = NewVocabulary(`(?:run|rep|repeat|trial|try|take|iter|round|r)[-_ ]?\d+|\d{1,4}[-_.]\d\d[-_.]\d{2,4}|\d{6,}|0\d+|` +
		`copy|again|retry|rerun|[a-z]|[0-9a-f]*\d[0-9a-f]{5,}|[0-9a-f]{5,}\d[0-9a-f]*`)
)
