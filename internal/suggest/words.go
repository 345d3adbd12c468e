package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A wordPattern finds a word in one part of a path. It remembers its answers, as
// the files of a folder share most of their paths.
type wordPattern struct {
	*regexp.Regexp
	find func(string) []int
}

// word compiles a pattern for a whole word, which is its first group.
func word(pattern string) wordPattern {
	re := regexp.MustCompile(`(?i)(?:^|[^a-z0-9])(` + pattern + `)(?:$|[^a-z0-9])`)
	return wordPattern{re, names.Memo(re.FindStringSubmatchIndex)}
}

// in returns the first word that the pattern finds in a text, or "".
func (w wordPattern) in(text string) string {
	if at := w.find(text); at != nil {
		return text[at[2]:at[3]]
	}
	return ""
}

// several reports whether a text has two different such words, as "vllm-vs-sglang" has.
func (w wordPattern) several(text string, normal func(string) string) bool {
	at := w.find(text)
	return at != nil && w.in(text[at[3]:]) != "" && normal(w.in(text[at[3]:])) != normal(w.in(text))
}

var (
	engineWord      = word(`vllm|sglang|sgl|tensorrt[-_]?llm|trt[-_]?llm|trt|tgi|ollama|lm[-_]?studio|ik_llama(?:\.cpp)?|llama[._-]?cpp|mlx|lmdeploy|exllamav\d`)
	backendWord     = word(`(?:cuda|rocm|vulkan|sycl|metal|opencl)(?:[-_.]?\d+(?:[._]\d+)*|[-_](?:radv|amdvlk))?`)
	quantWord       = word(`(?:UD-)?(?:I?Q\d_[0-9K](?:_X?[SML])?|IQ\d_(?:X{0,2}S|M|NL)|(?:MX|NV)?FP(?:4|8|16|32)|BF16|F16|(?:AWQ|GPTQ)(?:-INT[48]|-[48]bit)?|[2-8]bit|INT[48]|W[48]A(?:8|16))`)
	dateWord        = word(`20\d{6}[-_T]\d{6}|20\d\d-\d\d-\d\d|20\d{6}`)
	datasetWord     = word(`sharegpt|sonnet|burstgpt|longbench|gsm8k|humaneval|mt-?bench`)
	speculationWord = word(`spec|speculative`)
	negated         = regexp.MustCompile(`(?i)(no|non|without)[-_]$`)
	// dated matches a date in any order of its parts.
	dated = word(`\d{1,4}[-_.]\d\d[-_.]\d{2,4}|\d{8}`)

	engineAbbreviations = map[string]string{
		"sgl": "SGLang", "trt": "TensorRT-LLM", "tensorrtllm": "TensorRT-LLM", "trtllm": "TensorRT-LLM", "tgi": "TGI", "llamacpp": "llama.cpp",
	}
	engineName  = names.Memo(func(text string) string { return cmp.Or(engineAbbreviations[fold(text)], names.Engine(text)) })
	backendName = names.Memo(spellBackend)

	backendParts = regexp.MustCompile(`^([A-Za-z]+)[-_.]?(\d+(?:[._]\d+)*)?(.*)$`)
)

const inPaths = "as the paths spell them"

// findWord returns the deepest place where a word stands in what is unread of a path.
func (f *file) findWord(w wordPattern) (span, bool) {
	for i, part := range slices.Backward(f.unread) {
		if at := w.find(part); at != nil {
			return span{i, at[2], at[3]}, true
		}
	}
	return span{}, false
}

// agrees reports whether the file names no value for a field, or only this one.
func (f *file) agrees(name, text string) bool {
	return !slices.ContainsFunc(f.values(name), func(own string) bool { return fold(own) != fold(text) })
}

// readWord reads one kind of word as a field, unless the file says otherwise or the name has several.
func (a *analysis) readWord(w wordPattern, name string, normal func(string) string) (readings []reading) {
	shared := a.sharedFolders()
	for _, f := range a.files {
		s, ok := f.findWord(w)
		if !ok || !stated(f.runs[0], name) && !f.agrees(name, normal(f.text(s))) {
			continue
		}
		f.consume(s)
		// What a folder that holds all the files says needs no capture.
		text := normal(f.text(s))
		if i := slices.IndexFunc(f.parts[:shared], func(part string) bool { return normal(w.in(part)) == text }); i >= 0 && !w.several(f.parts[i], normal) {
			readings = append(readings, f.constant(f.whole(i), value{name, text}))
		} else if !w.several(f.parts[s.part], normal) {
			readings = append(readings, f.captured(s, name))
		}
	}
	return readings
}

func (a *analysis) engines() {
	readings := a.readWord(engineWord, schema.FieldEngine, engineName)
	if !slices.ContainsFunc(readings, func(r reading) bool { return r.file.lacks(schema.FieldEngine) }) {
		return
	}
	a.adopt(readings)
	for _, r := range readings {
		a.alias(schema.FieldEngine, names.Engine(r.values[0].text), engineName(r.values[0].text), inPaths)
	}
}

// quants captures a whole folder that starts with a quant, as the quant is found in it.
func (a *analysis) quants() {
	readings := a.readWord(quantWord, schema.FieldQuant, quantName)
	for i, r := range readings {
		if folder := r.file.parts[r.part]; r.part < len(r.file.parts)-1 && quantName(folder) == quantName(r.values[0].text) {
			readings[i] = r.file.captured(r.file.whole(r.part), schema.FieldQuant)
		}
	}
	a.adoptIfMissing(readings)
}

// dates states days only for files that have none, as a file's own time is better.
func (a *analysis) dates() {
	var readings []reading
	for _, f := range a.files {
		s, ok := f.findWord(dateWord)
		if !ok {
			continue
		}
		if _, err := time.Parse("20060102", fold(f.text(s))[:8]); err == nil && len(f.values(schema.FieldDate)) == 0 {
			readings = append(readings, f.captured(s, schema.FieldDate))
		}
		f.consume(s)
	}
	a.adoptUpTo(fewRules, readings)
}

func (a *analysis) datasets() {
	var readings []reading
	for _, f := range a.files {
		if s, ok := f.findWord(datasetWord); ok && f.agrees(schema.FieldDataset, f.text(s)) {
			f.consume(s)
			r := f.constant(s, value{schema.FieldDataset, strings.ToLower(f.text(s))})
			r.shapes = slices.Insert(r.shapes, 0, "*"+f.text(s)+"*")
			readings = append(readings, r)
		}
	}
	a.adoptIfMissing(readings)
}

// speculation marks the runs whose paths say so, as it lifts the physical limit.
func (a *analysis) speculation() {
	const name = schema.SettingPrefix + schema.SettingSpeculation
	var readings []reading
	for _, f := range a.files {
		if s, ok := f.findWord(speculationWord); ok && s.start > 0 && f.agrees(name, "on") && !negated.MatchString(f.parts[s.part][:s.start]) {
			f.consume(s)
			readings = append(readings, f.constant(s, value{name, "on"}))
		}
	}
	a.adoptIfMissing(readings)
}

// backends reads builds, such as vulkan_radv, where the files give only their family.
func (a *analysis) backends() {
	var readings []reading
	builds, useful, parents := map[string]string{}, false, a.backendParents()
	for _, f := range a.files {
		s, ok := f.findWord(backendWord)
		if !ok || s.part < len(f.folders()) && !parents[f.dir(s.part)] {
			continue
		}
		r := f.backend(s)
		build, own := backendName(r.values[len(r.values)-1].text), f.runs[0].Backend.Value
		if stated(f.runs[0], schema.FieldBackend) || len(f.values(schema.FieldBackend)) > 1 || !strings.HasPrefix(build, own) {
			continue
		}
		useful = useful || own == "" || lo.ValueOr(builds, own, build) != build
		builds[own], readings = build, append(readings, r)
	}
	if !useful {
		return
	}
	a.adopt(readings)
	for _, r := range readings {
		text := r.values[len(r.values)-1].text
		a.alias(schema.FieldBackend, names.Backend(text), backendName(text), inPaths)
	}
}

// backendParents finds the folders in which at least half of the folders name a backend.
// Elsewhere a name such as "rocm" beside "triton" and "aiter" is that of something else.
func (a *analysis) backendParents() map[string]bool {
	children := map[string]map[string]bool{}
	for _, f := range a.files {
		for i, folder := range f.folders() {
			if children[f.dir(i)] == nil {
				children[f.dir(i)] = map[string]bool{}
			}
			children[f.dir(i)][folder] = backendWord.find(folder) != nil
		}
	}
	return lo.MapValues(children, func(named map[string]bool, _ string) bool { return 2*lo.Count(lo.Values(named), true) >= len(named) })
}

// backend reads a build from its first word to the end of its folder, or of its
// field in a name with double underscores.
func (f *file) backend(s span) reading {
	part := f.parts[s.part][:f.whole(s.part).end]
	fielded := strings.Contains(part, "__")
	if fielded || s.part < len(f.parts)-1 {
		rest, _, _ := strings.Cut(part[s.start:], "__")
		s.end = s.start + len(rest)
	}
	f.consume(s)
	r := f.captured(s, schema.FieldBackend)
	// After a *, a capture would take the shortest field, so the model is captured too.
	if first, prefix, _ := strings.Cut(part[:s.start], "__"); fielded && !strings.Contains(prefix, "__") && first == f.model {
		r.values = slices.Insert(r.values, 0, value{schema.FieldModel, first})
		r.shapes = []string{f.around(span{s.part, 0, s.end}, "{model}__"+pathmatch.Escape(prefix)+"{backend}")}
	}
	return r
}

// spellBackend turns rocm6_4_4 into ROCm 6.4.4.
func spellBackend(text string) string {
	m := backendParts.FindStringSubmatch(text)
	if m == nil {
		return text
	}
	rest := strings.NewReplacer("_", " ", "-", " ", "radv", "RADV", "amdvlk", "AMDVLK").Replace(m[3])
	return names.Clean(names.Backend(m[1]) + " " + strings.ReplaceAll(m[2], "_", ".") + " " + rest)
}
