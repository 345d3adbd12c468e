package names

import (
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/internal/secret"
)

const (
	// A quantWidth may have a quantMethod before or after it.
	quantWidth   = `(?:INT[48](?:A(?:4|8|16))?|W[48]A(?:4|8|16)|[1-8]\.\d{1,3}(?:bit|bpw)|[2-8](?:bit|bpw))`
	quantMethod  = `(?:AWQ|GPTQ|AUTOROUND|RTN|HQQ|DWQ)`
	quantPattern = `(?:UD-|i1-)?(?:[IT]?Q\d(?:_[0-9A-Z]{1,3}){0,3}|(?:MX|NV)FP\d(?:_MOE)?|BF16|FP?16|FP?32|FP8(?:-dynamic)?|FP4|` +
		quantMethod + `-` + quantWidth + `|AWQ|GPTQ|` + quantWidth + `(?:-` + quantMethod + `)?)`
)

var (
	quantSuffix = regexp.MustCompile(`(?i)(?: · |[-_.: ])(` + quantPattern + `)$`)
	quantWord   = regexp.MustCompile(`(?i)(?:^|[^0-9a-z])(` + quantPattern + `)(?:$|[^0-9a-z])`)
	modelPath   = regexp.MustCompile(`(?i)^(/[\w.]|[~.]{1,2}[\\/]|\\\\|[a-z]:[\\/]|[\w.-]*\w([\\/][\w.:@+-]+)+[\\/]?$)|\.gguf$`)
	hubCache    = regexp.MustCompile(`models--[^\\/]+?--([^\\/]+)`)
	fileEnding  = regexp.MustCompile(`(?i)(-\d{5}-of-\d{5})?\.gguf$|-\d{5}-of-\d{5}$`)
	ggufSuffix  = regexp.MustCompile(`(?i)[-_.]gguf$`)
	// download is what llama.cpp's cache, or a publisher of quants, puts before a file's name.
	download = regexp.MustCompile(`(?i)^(?:.+-GGUF_(?:` + quantPattern + `_)?)?` +
		`(?:(?:Qwen|google|meta-llama|mistralai|microsoft|openai|nvidia|deepseek-ai|zai-org|ibm-granite)_([a-z]))?`)
	vagueModel = regexp.MustCompile(`(?i)\?B|^\d+(\.\d+)?[BM]( MoE)?$|^(ggml-)?models?$|^(test|default|…|local-model|checkpoint(-\d+)?|weights)$|` +
		`^(sha256[-:])?[0-9a-f]{40,}$|^` + quantPattern + `$`)
	// ggufType is llama.cpp's description of a file, such as "llama 7B Q4_K - Medium".
	ggufType = regexp.MustCompile(`(?i)^(.+?) (?:\(guessed\) )?(?:mostly |all )?(` + quantPattern + `)( mix| MoE)?(?: - (Small|Medium|Large)| - [\d.]+ bpw|, some F16)?(?: \(guessed\))?$`)
)

// A ModelName is what a spelling says about a model.
type ModelName struct {
	Name, Quant string
	// Spelling is the original without its folders.
	Spelling string
	// Generic marks a name that many models could have.
	Generic bool
}

// Model reads a model's name, repository, Ollama tag or file path.
func Model(spelling string) ModelName {
	name := Clean(spelling)
	m := ModelName{Spelling: name}
	if modelPath.MatchString(name) {
		base := strings.TrimRight(name, `\/`)
		if secret.ScrubHomes(base) == "…" {
			base = "…" // The last part is a user's name, not a model's.
		}
		base = base[strings.LastIndexAny(base, `\/`)+1:]
		if cached := hubCache.FindStringSubmatch(name); cached != nil && !fileEnding.MatchString(base) {
			base = cached[1]
		}
		if strings.Count(name, "/") != 1 || strings.ContainsAny(name, `\~`) || name[0] == '/' {
			m.Spelling = base
		}
		if name = base; fileEnding.MatchString(base) {
			name = download.ReplaceAllString(base, "$1")
		}
	}
	name = strings.TrimSuffix(fileEnding.ReplaceAllString(name, ""), ":latest")
	name = ggufSuffix.ReplaceAllString(name, "")
	if at := quantSuffix.FindStringSubmatchIndex(name); at != nil && at[0] > 0 {
		name, m.Quant = name[:at[0]], quantName(name[at[2]:at[3]])
	}
	m.Name = ggufSuffix.ReplaceAllString(name, "")
	if repeated := "-" + m.Quant; m.Quant != "" && len(m.Name) > len(repeated) && strings.EqualFold(m.Name[len(m.Name)-len(repeated):], repeated) {
		m.Name = m.Name[:len(m.Name)-len(repeated)]
	}
	m.Generic = vagueModel.MatchString(m.Name)
	return m
}

// ModelType reads llama.cpp's description of a model file. Its Name is only an
// architecture and a size class.
func ModelType(spelling string) ModelName {
	name := Clean(spelling)
	m := ModelName{Name: name, Spelling: name}
	if parts := ggufType.FindStringSubmatch(name); parts != nil {
		m.Name, m.Quant = parts[1], quantName(parts[2])
		switch size := strings.ToUpper(parts[4]); {
		case strings.EqualFold(parts[3], " mix"):
			m.Quant = strings.TrimSuffix(m.Quant, "_S") + "_M"
		case size != "" && (m.Quant != "Q2_K" || size != "MEDIUM"):
			m.Quant += "_" + size[:1]
		}
	}
	m.Generic = vagueModel.MatchString(m.Name)
	return m
}

// IsCloudModel reports whether Ollama sends a model of that name to its cloud, as it
// does for the tags "cloud" and "120b-cloud".
func IsCloudModel(name string) bool {
	at := strings.LastIndexByte(name, ':')
	tag := strings.ToLower(name[at+1:])
	return at >= 0 && !strings.Contains(tag, "/") && (tag == "cloud" || strings.HasSuffix(tag, "-cloud"))
}

func quantName(spelling string) string { return strings.TrimSuffix(strings.ToUpper(spelling), "_MOE") }

// Quant returns the quantisation that a text names, else the text itself.
func Quant(spelling string) string {
	if strings.Contains(spelling, " - ") {
		if quant := ModelType("model " + spelling).Quant; quant != "" {
			return quant
		}
	}
	if quant := QuantIn(spelling); quant != "" {
		return quant
	}
	return Clean(spelling)
}

// QuantIn returns the quantisation that a text names, or "".
func QuantIn(text string) string {
	if m := quantWord.FindStringSubmatch(bounded(text)); m != nil {
		return quantName(m[1])
	}
	return ""
}
