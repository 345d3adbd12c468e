package names

import (
	"regexp"
	"strings"
)

const quantPattern = `(?:UD-)?(?:[IT]?Q\d(?:_[0-9A-Z]{1,3}){0,3}|(?:MX|NV)FP\d(?:_MOE)?|BF16|FP?16|FP?32|FP[48]|INT[48]|AWQ|GPTQ)`

var (
	quantSuffix = regexp.MustCompile(`(?i)(?: · |[-_.: ])(` + quantPattern + `)$`)
	quantWord   = regexp.MustCompile(`(?i)(?:^|[^0-9a-z])(` + quantPattern + `)(?:$|[^0-9a-z])`)
	modelPath   = regexp.MustCompile(`(?i)^(/[\w.]|~/|[a-z]:[\\/]|[\w.-]*\w/[\w.:-]+$)|\.gguf$`)
	hubCache    = regexp.MustCompile(`models--[^\\/]+?--([^\\/]+)`)
	fileEnding  = regexp.MustCompile(`(?i)(-\d{5}-of-\d{5})?\.gguf$`)
	ggufSuffix  = regexp.MustCompile(`(?i)[-_.]gguf$`)
	vagueModel  = regexp.MustCompile(`(?i)\?B|^\d+(\.\d+)?[BM]( MoE)?$|^(ggml-)?model$|^(test|default)$`)
)

// A ModelName is what a spelling says about a model.
type ModelName struct {
	Name, Quant string
	// Spelling is the original without its folders.
	Spelling string
	// Generic marks a name that many models could have.
	Generic bool
}

// Model reads a model's name, repository or file path.
func Model(spelling string) ModelName {
	name := Clean(spelling)
	m := ModelName{Spelling: name}
	if modelPath.MatchString(name) {
		base := strings.TrimRight(name, `\/`)
		base = base[strings.LastIndexAny(base, `\/`)+1:]
		if cached := hubCache.FindStringSubmatch(name); cached != nil && !fileEnding.MatchString(base) {
			base = cached[1]
		}
		if strings.Count(name, "/") != 1 || strings.ContainsAny(name, `\~`) || name[0] == '/' {
			m.Spelling = base
		}
		name = fileEnding.ReplaceAllString(base, "")
	}
	name = ggufSuffix.ReplaceAllString(name, "")
	if at := quantSuffix.FindStringSubmatchIndex(name); at != nil && at[0] > 0 {
		name, m.Quant = name[:at[0]], strings.ToUpper(name[at[2]:at[3]])
	}
	m.Name = ggufSuffix.ReplaceAllString(name, "")
	m.Generic = vagueModel.MatchString(m.Name)
	return m
}

// Quant returns the quantisation that a text names, else the text itself.
func Quant(spelling string) string {
	if quant := QuantIn(spelling); quant != "" {
		return quant
	}
	return Clean(spelling)
}

// QuantIn returns the quantisation that a text names, or "".
func QuantIn(text string) string {
	if m := quantWord.FindStringSubmatch(text); m != nil {
		return strings.ToUpper(m[1])
	}
	return ""
}
