package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

var (
	// sized matches a family and a size, such as Heron-8B, and family a well-known
	// family with its version.
	sized  = regexp.MustCompile(`(?i)^[a-z].*[-_:](e|\d+x)?\d+(\.\d+)?b($|[-_.])`)
	family = regexp.MustCompile(`(?i)^(meta-)?(llama|qwen|gemma|phi|glm|deepseek|mi[sx]tral|granite|kimi|minimax|nemotron)[-_]?[a-z]?\d`)
	// modelWords matches a model's name at the start of a longer one, after any publisher.
	modelWords = regexp.MustCompile(`(?i)^(?:[a-z][a-z0-9-]*_)??([a-z][a-z0-9.-]*?[-_:](e|\d+x)?\d+(\.\d+)?b([-_](a\d+b|instruct|it|chat|base|\d{4}\b))*)`)

	looksLikeModel = names.Memo(func(text string) bool { return sized.MatchString(text) || family.MatchString(text) })
	modelSize      = names.Memo(names.Size)
)

// fold reduces a name to its letters and digits.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// modelSpan finds the model in a file's path: the first field of a name with double
// underscores, the deepest folder of models, or the start of the name.
func (f *file) modelSpan(folders map[level]bool) (span, bool) {
	last, own := len(f.parts)-1, lo.Map(f.values(schema.FieldModel), func(name string, _ int) string { return fold(name) })
	if first, _, ok := strings.Cut(stem(f.name()), "__"); ok && (looksLikeModel(first) || modelName(first).Quant != "" || slices.Contains(own, fold(first))) {
		return span{last, 0, len(first)}, true
	}
	for i := last - 1; i >= 0; i-- {
		if folders[level{last, i}] && !dated.MatchString(f.parts[i]) || slices.Contains(own, fold(f.parts[i])) {
			return f.whole(i), true
		}
	}
	name := stem(f.name())
	if slices.Contains(own, fold(modelName(name).Name)) {
		return f.whole(last), true
	}
	at := modelWords.FindStringSubmatchIndex(name)
	if at == nil || strings.HasPrefix(strings.ToLower(name[at[3]:]), "it") || // As in 4bit.
		engineWord.MatchString(name[at[2]:at[3]]) || gpuWord.MatchString(name[at[2]:at[3]]) {
		return f.familyField()
	}
	s := span{last, at[2], at[3]}
	if quant := quantWord.find(name[s.end:]); quant != nil && quant[2] == 1 {
		s.end += quant[3]
	}
	if more := strings.IndexByte(name[s.end:], '_'); more > 0 && !strings.Contains(name[s.start:at[3]], "_") {
		s.end += more // Underscores part this name's fields.
	}
	return s, true
}

// familyField finds the one field between underscores that starts with a known family and has
// hyphens of its own, as in h100_org_GLM-4.5-Air_serve.txt. It is for files that name no model.
func (f *file) familyField() (span, bool) {
	name := stem(f.name())
	fields := lo.Filter(strings.Split(name, "_"), func(field string, _ int) bool { return family.MatchString(field) })
	if len(fields) != 1 || fields[0] == name || !strings.Contains(fields[0], "-") || len(f.values(schema.FieldModel)) > 0 {
		return span{}, false
	}
	s := span{part: len(f.parts) - 1, start: strings.Index(name, fields[0])}
	s.end = s.start + len(fields[0])
	if quant := quantWord.find(name[s.start:]); quant != nil && s.start+quant[2] < s.end {
		s.end = max(s.end, s.start+quant[3]) // Q4_K_M has underscores too.
	}
	return s, true
}

// A level is the nth folder of the files that lie in so many folders.
type level struct{ folders, nth int }

// modelFolders finds the levels at which most folders are named after models.
func (a *analysis) modelFolders() map[level]bool {
	levels := map[level][]string{}
	for _, f := range a.files {
		for i, part := range f.folders() {
			levels[level{len(f.parts) - 1, i}] = append(levels[level{len(f.parts) - 1, i}], part)
		}
	}
	return lo.MapValues(levels, func(parts []string, _ level) bool {
		parts = lo.Uniq(parts)
		return 2*lo.CountBy(parts, func(part string) bool { return looksLikeModel(part) && !gpuWord.MatchString(part) }) > len(parts)
	})
}

// models takes models from paths where the files name none, or only an architecture
// or a served name.
func (a *analysis) models() {
	folders := a.modelFolders()
	var readings []reading
	for _, f := range a.files {
		switch s, ok := f.modelSpan(folders); {
		case ok && !f.namesModelBetter(f.text(s)):
			f.consume(s)
			readings = append(readings, f.captured(s, schema.FieldModel))
		case ok && (s.part == len(f.folders()) || sized.MatchString(f.text(s))):
			f.consume(s) // It is short for the model, and no setting.
		}
	}
	byText := lo.GroupBy(readings, func(r reading) string { return r.values[0].text })
	several := lo.MapValues(byText, func(group []reading, text string) bool { return severalModels(text, group) })
	readings = lo.Reject(readings, func(r reading, _ int) bool { return several[r.values[0].text] })
	for _, r := range readings {
		r.file.model = r.values[0].text
	}
	if !improveModels(readings) {
		a.quantsOfModels(readings)
		return
	}
	fuller := a.fullerNames(readings)
	a.adopt(readings)
	a.adopt(fuller, "as the files name it")
}

// namesModelBetter reports whether the file's own name for its model is surer than a text of its
// path: it is that of a GGUF file with a size, or has a known family and a size, and the text lacks one.
func (f *file) namesModelBetter(text string) bool {
	model := f.runs[0].Model
	own, inPath := fold(model.Value), fold(modelName(text).Name)
	architecture := f.runs[0].ModelSize.Type != "" && !strings.HasSuffix(model.Spelling, ".gguf")
	switch {
	case f.lacks(schema.FieldModel) || architecture || stated(f.runs[0], schema.FieldModel) || own == inPath || !sized.MatchString(model.Value):
		return false
	case strings.HasSuffix(model.Spelling, ".gguf"):
		return true
	}
	return family.MatchString(model.Value) && strings.Contains(text, "_") && !family.MatchString(text)
}

// quantsOfModels adopts the readings if they name a quant that a file lacks.
func (a *analysis) quantsOfModels(readings []reading) {
	if slices.ContainsFunc(readings, func(r reading) bool {
		return modelName(r.values[0].text).Quant != "" && r.file.lacks(schema.FieldQuant) && !stated(r.file.runs[0], schema.FieldModel)
	}) {
		a.adopt(readings, "for the quant")
	}
}

// severalModels reports whether the files under one text hold models that one name
// must not merge: several in a file, or models of different sizes.
func severalModels(text string, group []reading) bool {
	sizes := []int64{modelSize(modelName(text).Name).Parameters}
	for _, r := range group {
		if len(r.file.values(schema.FieldModel)) > 1 {
			return true
		}
		if run := r.file.runs[0]; fold(run.Model.Value) != fold(modelName(text).Name) {
			sizes = append(sizes, run.ModelSize.Parameters)
		}
	}
	sizes = lo.Compact(sizes)
	return len(sizes) > 0 && float64(slices.Max(sizes)) > 1.3*float64(slices.Min(sizes))
}

// improveModels reports whether the paths name models better than the files do.
func improveModels(readings []reading) bool {
	ofPath, ofFile := map[string]string{}, map[string]string{}
	for _, r := range readings {
		run, inPath := r.file.runs[0], fold(modelName(r.values[0].text).Name)
		if stated(run, schema.FieldModel) {
			continue
		}
		own := fold(run.Model.Value)
		architecture := run.ModelSize.Type != "" && !strings.Contains(own, inPath) && !strings.Contains(inPath, own)
		if r.file.lacks(schema.FieldModel) || architecture || lo.ValueOr(ofPath, inPath, own) != own || lo.ValueOr(ofFile, own, inPath) != inPath {
			return true
		}
		ofPath[inPath], ofFile[own] = own, inPath
	}
	return false
}

// fullerNames keeps the name of a fine-tune that lies under its base model's name.
func (a *analysis) fullerNames(readings []reading) (kept []reading) {
	const suffix = 12 // More letters than a vendor, a date or "instruct" add.
	place := func(r reading) string {
		return path.Join(append(slices.Clone(r.file.parts[:r.part]), r.values[0].text)...)
	}
	fuller := map[string]string{}
	for _, r := range readings {
		own, inPath := r.file.runs[0].Model.Value, fold(modelName(r.values[0].text).Name)
		if r.file.runs[0].ModelSize.Type == "" && strings.Contains(fold(own), inPath) && len(fold(own)) > len(inPath)+suffix {
			fuller[place(r)] = own
		}
	}
	for _, r := range readings {
		if name := fuller[place(r)]; name != "" {
			shape := strings.Replace(r.shapes[0], "{"+schema.FieldModel+"}", pathmatch.Escape(r.values[0].text), 1)
			kept = append(kept, reading{file: r.file, part: r.part, values: []value{{schema.FieldModel, name}}, shapes: []string{shape}})
		}
	}
	return kept
}
