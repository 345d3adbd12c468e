package flags

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

// A Command is one of the commands behind a run, ready to copy and run.
type Command struct {
	// Role is "Server" or "Benchmark".
	Role string
	// Line is quoted for a POSIX shell.
	Line string
	// Rebuilt marks a command that the run's file does not hold.
	Rebuilt bool
	// Note is a sentence on how the line differs from what was typed, or "".
	Note string
}

// Commands returns those of a run's server and of its benchmark that are known, in that order.
func Commands(r *schema.Run) []Command {
	return lo.Compact([]Command{command(r, "Server", r.ServerCommand, serverWords), Benchmark(r)})
}

// Benchmark returns the command of a run's benchmark. It is zero if it is unknown.
func Benchmark(r *schema.Run) Command {
	return command(r, "Benchmark", r.BenchmarkCommand, benchmarkWords)
}

// command returns the command that a run's file holds, or else one that is rebuilt from its settings and workload.
func command(r *schema.Run, role string, recorded schema.Command, rebuild func(*schema.Run) []string) Command {
	if len(recorded.Words) > 0 {
		c := Command{Role: role, Line: plain.ShellJoin(recorded.Words)}
		if len(recorded.Without) > 0 {
			c.Note = "Published without " + strings.Join(recorded.Without, ", ") + "."
		}
		return c
	}
	if words := rebuild(r); words != nil && modelArgument(r) != "" {
		return Command{role, plain.ShellJoin(words), true, "Rebuilt from the recorded settings, so other flags may be missing."}
	}
	return Command{}
}

// llamaDefaults holds the settings that llama.cpp's programs have had for years without a flag.
var llamaDefaults = map[string]string{
	schema.SettingBatch: "2048", "ubatch": "512", schema.SettingKVType: "f16", schema.SettingRepeatPenalty: "1", "cpu_moe_layers": "0",
	"split_mode": "layer", "main_gpu": "0", "tensor_split": "0", TensorOverrides: "none", "no_kv_offload": "off", "no_op_offload": "off",
	"no_host": "off", "mmap": "on", "direct_io": "off", "embeddings": "off", "cpu_mask": "0x0", "cpu_strict": "off", "poll": "50",
	"fit_target": "0", "fit_min_ctx": "0",
}

// pythonDefaults is the same for vLLM and SGLang.
var pythonDefaults = map[string]string{
	schema.SettingKVType: "auto", schema.SettingPrefixCache: "on", "dtype": "auto", "expert_parallel": "1",
	schema.SettingTensorParallel: "1", schema.SettingPipelineParallel: "1", schema.SettingDataParallel: "1",
}

// An engine is how a server is started.
type engine struct {
	// start is followed by the model.
	start, port string
	defaults    map[string]string
	spellings   func(*option) string
}

var llama = engine{"llama-server -m", "8080", llamaDefaults, func(o *option) string { return o.llama }}

var engines = map[string]engine{
	"llama.cpp": llama, "ik_llama.cpp": llama,
	"vLLM": {"vllm serve", "8000", pythonDefaults, func(o *option) string { return o.vllm }},
	"SGLang": {
		"python3 -m sglang.launch_server --model-path", "30000", pythonDefaults, func(o *option) string { return o.sglang },
	},
	"Ollama": {port: "11434"}, "LM Studio": {port: "1234"},
}

// Chosen returns a run's settings without those that its engine has by default.
func Chosen(r *schema.Run) []schema.Setting {
	defaults := engines[r.Engine.Value].defaults
	return slices.DeleteFunc(slices.Clone(r.Settings), func(s schema.Setting) bool { return defaults[s.Name] == s.Value })
}

// modelArgument returns the model's file or repository, or "" if the run names none.
func modelArgument(r *schema.Run) string {
	if r.Model.Value == "" || r.Model.Generic {
		return ""
	}
	model := cmp.Or(r.Model.Spelling, r.Model.Value)
	if i := slices.IndexFunc(r.Details, func(d schema.Detail) bool { return d.Name == "Weights" }); i >= 0 {
		model = r.Details[i].Value
	}
	if engines[r.Engine.Value].start == llama.start && !strings.HasSuffix(model, ".gguf") {
		model = strings.TrimSuffix(r.Model.Value+"-"+r.Quant.Value, "-") + ".gguf"
	}
	return publishableModel(model)
}

// publishableModel is cached, as each run's page asks for it and it is nine tenths of the time of Commands.
var publishableModel = names.Memo(func(model string) string { return publishableValue("", model) })

// chosenValues returns Chosen by name, with the parts that flags give one by one.
func chosenValues(r *schema.Run) map[string]string {
	values := map[string]string{}
	for _, s := range Chosen(r) {
		values[s.Name] = s.Value
	}
	keys, rest, _ := strings.Cut(values[schema.SettingKVType], "/")
	values[keyType], values[valueType] = keys, cmp.Or(rest, keys)
	if method := values[schema.SettingSpeculation]; method == "on" || r.Speculation() != schema.SpeculationOn {
		delete(values, schema.SettingSpeculation) // No method is known.
	} else if tokens := r.SettingCount(schema.SettingDraftTokens); method != "" && tokens > 0 {
		values[speculativeConfig] = fmt.Sprintf(`{"method":%q,"num_speculative_tokens":%d}`, method, tokens)
	}
	return values
}

// flagsFor returns an engine's flags for settings.
func flagsFor(e engine, values map[string]string) (words []string) {
	for i := range options {
		o := &options[i]
		flag, _, _ := strings.Cut(e.spellings(o), " ")
		switch value := values[o.setting]; {
		case flag == "" || value == "" || value == "auto":
		case o.form == nil && value == o.bare:
			words = append(words, flag)
		case o.form != nil && o.form.MatchString(value):
			words = append(words, flag, value)
		}
	}
	return words
}

// servedFormats are those of the tools that measure a server.
var servedFormats = []string{record.Name, "vllm-bench", "sglang-bench", "llama-benchy", "guidellm", "aiperf", "llmperf"}

func serverWords(r *schema.Run) []string {
	e := engines[r.Engine.Value]
	if e.start == "" || !slices.Contains(servedFormats, r.Source.Format) {
		return nil
	}
	values := chosenValues(r)
	values[Device] = strings.ReplaceAll(values[Device], "/", ",")
	words := flagsFor(e, values)
	if e.start == llama.start {
		slots, context := r.SettingCount(schema.SettingSlots), r.SettingCount(schema.SettingContext)
		if r.Source.Format == record.Name {
			context *= max(slots, 1) // The runner records one slot's share.
		}
		words = appendFlags(words, "-np", number(&slots), "-c", number(&context))
	}
	if words == nil {
		return nil // The model alone would pass for the whole setup.
	}
	return slices.Concat(strings.Fields(e.start), []string{modelArgument(r)}, words)
}

func benchmarkWords(r *schema.Run) []string {
	w := &r.Workload
	if r.Source.Format == "llama-bench" {
		return llamaBenchWords(r)
	}
	if w.InputTokens == nil || w.OutputTokens == nil || w.Dataset != "" || w.Suite != "" || w.Ramp != (schema.Ramp{}) {
		return nil
	}
	switch r.Source.Format {
	case record.Name:
		return runnerWords(r)
	case "vllm-bench":
		return loadTestWords(r, "vllm bench serve")
	case "sglang-bench":
		return loadTestWords(r, "python3 -m sglang.bench_serving --random-range-ratio 1")
	}
	return nil
}

// llamaBenchSwitches pairs settings with the flags that take 0 or 1 in llama-bench.
var llamaBenchSwitches = [][2]string{
	{schema.SettingFlashAttn, "-fa"}, {"no_kv_offload", "-nkvo"}, {"no_op_offload", "-nopo"}, {"mmap", "-mmp"},
}

func llamaBenchWords(r *schema.Run) []string {
	w, values := &r.Workload, chosenValues(r)
	if w.InputTokens == nil && w.Depth == nil {
		return nil // A default test would pass for the one that crashed.
	}
	var switches []string
	for _, s := range llamaBenchSwitches {
		switches = appendFlags(switches, s[1], map[string]string{"on": "1", "off": "0"}[values[s[0]]])
		delete(values, s[0])
	}
	words := slices.Concat([]string{"llama-bench", "-m", modelArgument(r)}, flagsFor(llama, values), switches)
	switch {
	case w.InputTokens == nil || w.OutputTokens == nil: // It crashed before its first test.
	case *w.InputTokens > 0 && *w.OutputTokens > 0:
		words = append(words, "-p", "0", "-n", "0", "-pg", number(w.InputTokens)+","+number(w.OutputTokens))
	default:
		words = append(words, "-p", strconv.Itoa(*w.InputTokens), "-n", strconv.Itoa(*w.OutputTokens))
	}
	words = appendFlags(words, "-d", number(w.Depth))
	// The Markdown table leaves out the model's file and the settings that have their default, such as this one.
	if r.Setting("main_gpu") == llamaDefaults["main_gpu"] {
		words = append(words, "-o", "json")
	}
	return words
}

func runnerWords(r *schema.Run) []string {
	e := engines[r.Engine.Value]
	words := append([]string{"benchbook", "run", "--url", "http://localhost:" + cmp.Or(e.port, llama.port)}, Runner(&r.Workload)...)
	words = appendFlags(words, "--api", strings.TrimPrefix(r.Setting(record.SettingAPI), record.Chat),
		"--temperature", r.Setting(record.SettingTemperature), "--extra-body", r.Setting(record.SettingExtraBody))
	if e.start == "" { // Such a server has several models.
		words = appendFlags(words, "--model", modelArgument(r))
	}
	return words
}

// Runner returns the flags with which benchbook run measures a workload.
func Runner(w *schema.Workload) (words []string) {
	words = appendFlags(words, "--input-tokens", number(w.InputTokens), "--output-tokens", number(w.OutputTokens),
		"--depth", number(w.Depth), "--concurrency", number(w.Concurrency), "--rate", number(w.Rate))
	if w.Cache == schema.CacheWarm {
		words = append(words, "--warm-cache")
	}
	return words
}

func loadTestWords(r *schema.Run, tool string) []string {
	w := &r.Workload
	if w.Measured || w.Concurrency == nil && w.Rate == nil {
		return nil // The prompts or the load that were asked for are unknown.
	}
	words := slices.Concat(strings.Fields(tool), []string{"--model", modelArgument(r)}, LoadTest(w, lo.FromPtr(r.Metric(schema.Success)).N))
	return appendFlags(words, "--burstiness", r.Setting("burstiness"))
}

// LoadTest returns the flags with which the load tests of vLLM and SGLang measure a workload.
func LoadTest(w *schema.Workload, requests int) []string {
	return appendFlags(nil, "--dataset-name", "random", "--random-input-len", number(w.InputTokens),
		"--random-output-len", number(w.OutputTokens), "--max-concurrency", number(w.Concurrency),
		"--request-rate", number(w.Rate), "--num-prompts", number(&requests))
}

// appendFlags takes flags and their values in turn, and appends those that have a value.
func appendFlags(words []string, pairs ...string) []string {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			words = append(words, pair...)
		}
	}
	return words
}

// number writes a field of a workload, and gives "" for one that is unknown or 0.
func number[T int | float64](n *T) string {
	if n == nil || *n <= 0 {
		return ""
	}
	return strconv.FormatFloat(float64(*n), 'f', -1, 64)
}
