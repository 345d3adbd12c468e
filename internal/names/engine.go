package names

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

// A namePattern is a pattern for one name. In a list of them, the first match wins.
type namePattern struct {
	name, source string
	pattern      *regexp.Regexp
}

func namePatterns(pairs ...string) []namePattern {
	var list []namePattern
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, namePattern{pairs[i], pairs[i+1], regexp.MustCompile(`(?i)\b(?:` + pairs[i+1] + `)\b`)})
	}
	return list
}

var (
	engines = namePatterns(
		"LM Studio", `lm[ _-]?studio`,
		"Ollama", `ollama`,
		"ik_llama.cpp", `ik[ _-]llama(\.cpp)?`,
		"llama.cpp", `llama[._-]?cpp|llama-(server|bench|cli)`,
		"vLLM", `vllm`,
		"SGLang", `sgl(ang)?`,
		"TensorRT-LLM", `(tensorrt|trt)[_-]?llm|trt`,
		"MLX", `mlx([_-]lm)?`,
		"PyTorch", `pytorch`,
		"TGI", `tgi`,
		"LMDeploy", `lmdeploy`,
	)
	backends = namePatterns("CUDA", `cuda\d*`, "ROCm", `rocm|hip`, "SYCL", `sycl`, "Vulkan", `vulkan`, "Metal", `metal`, "OpenCL", `opencl`)

	// reference matches the quoted name of another run or service, whose parts
	// say nothing about this one.
	reference = regexp.MustCompile("`[^`]*`")
	build     = regexp.MustCompile(`\bb\d{4,5}\b`)
	version   = regexp.MustCompile(`^(?: v?|\S*@)(\d+\.\d+[\w.+]*\w|\d+\.\d+)`)

	statedSettings = []struct {
		name, value string
		pattern     *regexp.Regexp
	}{
		{schema.SettingContext, "", regexp.MustCompile(`(?i)\b(\d+k?) (?:ctx|context)\b`)},
		{schema.SettingSlots, "", regexp.MustCompile(`(?i)\b(\d+) slots?\b`)},
		{schema.SettingKVType, "", regexp.MustCompile(`(?i)\b(i?q\d_\w+|b?f16|f32|fp8|fp16) KV\b`)},
		{schema.SettingSpeculation, "MTP", regexp.MustCompile(`(?i)\bMTP\b|multi-token prediction`)},
		{schema.SettingSpeculation, "off", regexp.MustCompile(`(?i)\b(?:no|without) (?:speculation|MTP|multi-token prediction)\b|` +
			`\b(?:MTP|speculation) off\b`)},
		{schema.SettingFlashAttn, "", regexp.MustCompile(`(?i)\bflash[ -]att(?:ention|n) (on|off)\b`)},
		{schema.SettingRepeatPenalty, "", regexp.MustCompile(`(?i)\brepeat[-_ ]penalty[ =](\d+(?:\.\d+)?)`)},
		{"top_k", "", regexp.MustCompile(`(?i)\btop[-_]k[ =](\d+)`)},
		{"cache_ram", "", regexp.MustCompile(`--cache-ram[ =](\d+)`)},
		{"load_mode", "", regexp.MustCompile(`--load-mode[ =](\w+)`)},
		{"memory_cap", "", regexp.MustCompile(`\b(\d+ Gi?B) (?:container )?cap\b`)},
	}
)

// A Runtime is what free text states about an engine. What it does not state is
// empty.
type Runtime struct {
	Engine, Version, Backend string
	Settings                 []schema.Setting
}

// ReadRuntime reads text such as "CUDA b4677, q8_0 KV, no speculation".
func ReadRuntime(text string) Runtime {
	text = bounded(text)
	var setup schema.Setup
	for _, s := range statedSettings {
		if m := s.pattern.FindStringSubmatch(text); m != nil {
			setup.Set(s.name, cmp.Or(s.value, m[len(m)-1]), schema.FromFile)
		}
	}
	r := Runtime{Settings: setup.Settings}
	text = reference.ReplaceAllString(text, "")
	r.Backend, _ = first(backends, text)
	var rest string
	r.Engine, rest = first(engines, text)
	if m := version.FindStringSubmatch(rest); m != nil {
		r.Version = m[1]
	} else if r.Engine == "" || strings.HasSuffix(r.Engine, "llama.cpp") {
		// Only llama.cpp and its forks number their builds so.
		if r.Version = build.FindString(text); r.Version != "" && r.Engine == "" {
			r.Engine = "llama.cpp"
		}
	}
	return r
}

// first returns the first word that the text has, and the text after it.
func first(list []namePattern, text string) (name, rest string) {
	for _, w := range list {
		if at := w.pattern.FindStringIndex(text); at != nil {
			return w.name, text[at[1]:]
		}
	}
	return "", ""
}

// Engine returns the engine that a text names, else the text itself.
func Engine(spelling string) string {
	if name, _ := first(engines, bounded(spelling)); name != "" {
		return name
	}
	return Clean(spelling)
}

var backendNames = map[string]string{
	"cuda": "CUDA", "rocm": "ROCm", "hip": "ROCm", "sycl": "SYCL", "vulkan": "Vulkan", "metal": "Metal", "mtl": "Metal",
	"opencl": "OpenCL", "gpuopencl": "OpenCL", "kompute": "Kompute", "cpu": "CPU", "blas": "BLAS", "rpc": "RPC", "zendnn": "ZenDNN",
}

var (
	// backendBuild matches a build as paths spell it: a family, a version, and further words.
	backendBuild = regexp.MustCompile(`^(` + backendFamilies + `)(?:[-_.]?(\d+(?:[._]\d+)*))?((?:[-_][\w.]+)*)$`)
	buildWords   = strings.NewReplacer("_", " ", "-", " ", "radv", "RADV", "amdvlk", "AMDVLK")
)

// Backend returns the usual spelling of a backend's name, such as ROCm 6.4.4 for rocm6_4_4.
func Backend(spelling string) string {
	name := Clean(spelling)
	if m := backendBuild.FindStringSubmatch(name); m != nil {
		return Clean(backendNames[m[1]] + " " + strings.ReplaceAll(m[2], "_", ".") + " " + buildWords.Replace(m[3]))
	}
	return cmp.Or(backendNames[strings.ToLower(name)], name)
}
