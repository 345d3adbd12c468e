// Package offline reads `vllm bench throughput` and `vllm bench latency`, which
// run vLLM in their own process, without a server. One result is one run. Only the
// lines above a printed result state its setup.
package offline

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/schema"
)

// Each tool's result starts on a line with its phrase.
const (
	throughputPhrase = " requests/s, "
	latencyPhrase    = "Avg latency: "
)

var (
	// throughputLine has a bare "tokens/s" in older releases, which also counts prompts.
	throughputLine = format.Line(throughputPhrase, `Throughput: +(?P<requests_per_second>-?\d\S*) requests/s, +`+
		`(?P<tokens_per_second>\S+) (?:total )?tokens/s(?:, +(?P<output_tokens_per_second>\S+) output tokens/s)?`)
	totalLine = format.Line("Total num ", `Total num (prompt|output) tokens: +(\S+)`)
	// averageLine wants the many digits that vLLM prints, as other scripts use the same words.
	averageLine    = format.Line(latencyPhrase, `Avg latency: (?P<avg_latency>-?\d+\.\d{7,}) seconds`)
	deviationLine  = format.Line("Std", `Std latency: (?P<std_latency>\S+) seconds`)
	percentileLine = format.Line("percentile", `(\d\d)% percentile latency: (\S+) seconds`)

	program      = format.Line("bench", `bench +(?:throughput|latency)|benchmark_(?:throughput|latency)\.py`)
	engineLine   = format.Line("LLM engine", `Initializing an? (?:V\d )?LLM engine(?: \(v([^)]+)\))? with config:`)
	progressLine = format.Line("Processed prompts", `Processed prompts: 100%.*?\| *\d+/(\d+)`)
	// speculativeConfig has no method in older releases.
	speculativeConfig = regexp.MustCompile(`^SpeculativeConfig\((?:method='([\w-]+)')?.*?num_spec_tokens=(\d{1,4})`)
)

// blocks describes the results of the tool with that phrase and first line.
func blocks(phrase string, first *format.Pattern) format.Blocks {
	return format.Blocks{Phrases: []string{phrase}, Parse: func(c *format.Console) {
		for c.Scan() {
			switch {
			case c.Is(first):
				c.Start()
				c.PutGroups()
			case c.Open != nil && c.Is(deviationLine):
				c.PutGroups()
			case c.Open != nil && c.Is(percentileLine):
				c.Put("percentiles/"+c.Match[1], c.Match[2])
			case c.Open == nil || !c.Is(totalLine):
				readCall(c)
			// A count that the file ends in is kept only if the rates show it to be whole.
			case !c.Unended || format.Number(c.Match[2]) > outputTokens(c.Open.Node)/2:
				c.Put("total_"+c.Match[1]+"_tokens", c.Match[2])
			}
		}
	}}
}

// readCall reads a line that is no part of a result, for what it says about the next.
func readCall(c *format.Console) {
	c.End()
	switch line := c.Line; {
	case strings.Contains(line, throughputPhrase), strings.Contains(line, latencyPhrase), strings.Contains(line, "Serving Benchmark Result"):
		c.Call = format.Arguments{} // The lines so far were another benchmark's.
	case c.Is(engineLine):
		// A draft model's own name=value pairs follow the target's.
		before, after, _ := strings.Cut(line, "speculative_config=")
		c.Call.ReadPrinted(after)
		c.Call.ReadPrinted(before)
		method, tokens := "", ""
		if m := speculativeConfig.FindStringSubmatch(after); m != nil {
			method, tokens = cmp.Or(m[1], "on"), m[2]
		} else if strings.HasPrefix(after, "None") {
			method = "off"
		}
		c.Call.Note("engine version", c.Match[1])
		c.Call.Note("draft method", method)
		c.Call.Note("draft tokens", tokens)
	case c.Is(progressLine):
		c.Call.Note("processed prompts", c.Match[1])
	case strings.Contains(line, "Namespace("):
		c.Call.ReadPrinted(line)
	default:
		c.ReadCommand(program)
	}
}

// settings lists our name for a setting, and then those of its argument.
var settings = [][]string{
	{schema.SettingTensorParallel, "tensor_parallel_size", "tp"}, {schema.SettingPipelineParallel, "pipeline_parallel_size", "pp"},
	{schema.SettingContext, "max_seq_len", "max_model_len"}, {schema.SettingKVType, "kv_cache_dtype"},
	{schema.SettingSlots, "max_num_seqs"}, {schema.SettingBatch, "max_num_batched_tokens"}, {"dtype", "dtype"},
	{schema.SettingSpeculation, "draft method"}, {schema.SettingDraftTokens, "draft tokens"},
}

var otherEngines = map[string]string{"hf": "Transformers", "mii": "DeepSpeed-MII"}

func readSetup(d *format.Draft, call *format.Arguments) {
	d.Ran(call.Command)
	d.Engine.Spelling, d.EngineVersion.Spelling = cmp.Or(otherEngines[call.Value("backend")], "vLLM"), call.Value("engine version")
	d.Model.Spelling, d.Quant.Spelling = call.Value("model"), call.Value("quantization")
	for _, s := range settings {
		d.Set(s[0], strings.TrimPrefix(call.Value(s[1:]...), "torch."), schema.FromFile)
	}
	if call.Value("draft method") == "" { // The engine's first line outranks the command.
		asked := flags.Settings(call.Command)
		d.Set(schema.SettingSpeculation, asked[schema.SettingSpeculation], schema.FromFile)
		d.Set(schema.SettingDraftTokens, asked[schema.SettingDraftTokens], schema.FromFile)
	}
	if offloaded := call.Value("cpu_offload_gb"); strings.Trim(offloaded, "0.") != "" {
		d.Set(flags.CPUOffload, offloaded, schema.FromFile)
	}
	if replies := call.Count("n"); replies.Num() > 1 {
		d.SetFrom("replies_per_prompt", replies)
	}
}
