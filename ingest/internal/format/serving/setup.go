package serving

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A block is a result, whose arguments stand in for the keys that it lacks.
type block struct{ *format.Result }

// text returns a key of the result, else the argument of that name.
func (b block) text(key string) string {
	if s := cmp.Or(b.Get(key).Text(), b.Call.Value(key)); s != "None" {
		return s
	}
	return ""
}

// number is text as a number, and NaN if it is none.
func (b block) number(key string) float64 { return format.Number(b.text(key)) }

// sent returns how many requests were to be sent, or NaN.
func (b block) sent() float64 {
	completed, asked := b.number("completed"), b.number("num_prompts")
	dataset := strings.ToLower(b.text("dataset_name"))
	failed, counted := b.Get("failed").Float()
	// A tool that counts its failures sends fewer only if its dataset runs out, which
	// generated prompts do not. Those are told by their name, or by having one length.
	generated := strings.HasPrefix(dataset, "random") || (dataset == "" && completed >= 10 && math.Mod(b.number("total_input_tokens"), completed) == 0)
	switch outcomes := b.Get("errors").Items(); {
	case counted && !(generated && asked > completed+failed):
		return completed + failed
	case outcomes != nil && !(asked >= 0):
		return float64(len(outcomes))
	case asked < 1, // That asks for the whole dataset.
		(dialect(b.Node) == sglang || b.Printed) && asked < completed, dialect(b.Node) == sglang && !sendsAll(dataset):
		return math.NaN()
	}
	return asked
}

// sendsAll is false for a dataset that can run out, or sets the number of prompts itself.
func sendsAll(dataset string) bool {
	return dataset == "" || dataset == "sharegpt" || strings.HasPrefix(dataset, "random")
}

// replayed reports whether the requests were sent at the times of a trace.
func (b block) replayed() bool {
	if timed := b.text("self_timed"); timed != "" {
		return strings.EqualFold(timed, "true")
	}
	return b.text("request_rate") == "trace" || b.text("dataset_name") == "timed_trace"
}

// serverFields lists the arguments of an SGLang server that may be published.
var serverFields = []format.Field{
	{Name: "settings.tensor_parallel", At: "tp_size"}, {Name: "settings.data_parallel", At: "dp_size"},
	{Name: "settings.pipeline_parallel", At: "pp_size"}, {Name: "settings.expert_parallel", At: "ep_size"},
	{Name: "settings.context", At: "context_length"}, {Name: "settings.kv_type", At: "kv_cache_dtype"},
	{Name: "settings.slots", At: "max_running_requests"}, {Name: "settings.batch", At: "chunked_prefill_size"},
	{Name: "settings.speculation", At: "speculative_algorithm"}, {Name: "settings.draft_tokens", At: "speculative_num_draft_tokens"},
	{Name: "settings.attention_backend", At: "attention_backend"},
}

// readSetup takes no engine from `backend`, which names the client's protocol.
func readSetup(d *format.Draft, b block) {
	row, server := b.Node, b.Get("server_info")
	if workers := server.Get("decode").Items(); server.Get("model_path") == nil && len(workers) > 0 {
		server = workers[0] // A router lists its prefill and decode servers.
	}
	d.Model.Spelling = cmp.Or(b.text("model_id"), server.Get("model_path").Text(), b.text("model"))
	d.CountedBy(cmp.Or(b.text("tokenizer_id"), b.text("tokenizer")))
	d.SentTo(cmp.Or(b.text("base_url"), b.text("host")))
	if agreesWithCommand(&b.Call, row) {
		d.Ran(b.Call.Command)
	}
	d.Label = row.First("label", "tag").Text()
	d.Date = format.Date(row.Get("date").Text())
	d.Detail("Client protocol", row.First("backend", "endpoint_type", "console_backend"))

	// These keys are not the tool's own, but what people add with --metadata.
	d.Hardware, d.Accelerator = named(row.Get("hardware")), named(row.First("accelerator", "gpu"))
	d.Engine, d.Quant = named(row.Get("engine")), named(row.First("quant", "quantization"))
	d.EngineVersion = format.Spelled(row.Get("engine_version"))
	d.HardwareFromAccelerator()
	for _, n := range row.Items() {
		if !ownKey(n.Key()) && !slices.Contains(metadataKeys, n.Key()) {
			d.UnknownFrom(n)
		}
	}

	if server.Get("model_path") == nil {
		return
	}
	d.Engine.Spelling, d.EngineVersion = "SGLang", format.Spelled(server.Get("version"))
	d.Quant.Spelling = cmp.Or(d.Quant.Spelling, server.Get("quantization").Text())
	d.Describe(server, serverFields...)
	if off := server.Get("disable_radix_cache"); off.Kind() == tree.Bool {
		d.SetFrom(schema.SettingPrefixCache, tree.NewBool(off.Is(false), 0))
	}
}

// metadataKeys are those of --metadata that give a fact or a length.
var metadataKeys = []string{"hardware", "engine", "engine_version", "input_len", "output_len"}

// ownKey reports whether the tools write a key.
var ownKey = names.Memo(regexp.MustCompile(`^(total|mean|median|std|min|p[\d.]+|spec_decode|diffusion|probe|ramp_up|request|peak)_|_(ms|throughput|lens)$|^(` +
	`date|backend|endpoint_type|console_backend|model_id|model|tokenizer_id|num_prompts|burstiness|max_concurrency|duration|completed|failed|` +
	`max_output_tokens_per_s|max_concurrent_requests|concurrency|accept_length|rtfx|rps_change_events|self_timed|generated_texts|errors|` +
	`ttfts|itls|start_times|server_info|dataset_name|(random|sharegpt)_(input|output|prefix)_len)$`).MatchString)

// named ignores a value such as gpu=0, which is an index or a count.
func named(n *tree.Node) schema.Fact {
	if n.Kind() != tree.String || !strings.ContainsFunc(n.Text(), unicode.IsLetter) {
		return schema.Fact{}
	}
	return format.Spelled(n)
}

func readWorkload(d *format.Draft, b block) {
	w, completed := &d.Workload, b.number("completed")
	noOutput := b.First("total_output_tokens", "output_throughput", "median_ttft_ms", "mean_ttft_ms") == nil
	if noOutput && b.Get("total_token_throughput") != nil || strings.Contains(b.First("backend", "console_backend").Text(), "embedding") {
		w.Task = schema.Embedding
	}
	// The random_* arguments are recorded for every dataset, and SGLang's are upper bounds.
	dataset, input, output := b.text("dataset_name"), b.number("input_len"), b.number("output_len")
	prompt := b.number("total_input_tokens") / completed
	switch name := strings.ToLower(dataset); {
	case strings.HasPrefix(name, "random") || name == "" && b.number("random_prefix_len") > 0:
		input, output = b.number("random_input_len"), b.number("random_output_len")
		prompt = d.SharedPrefix(b.number("random_prefix_len"), prompt)
	case name == "prefix_repetition":
		prompt = d.SharedPrefix(b.number("prefix_repetition_prefix_len"), prompt)
	case name == "generated-shared-prefix":
		prompt = d.SharedPrefix(b.number("gsp_system_prompt_len"), prompt)
	}
	d.Dataset(dataset)
	d.Lengths(prompt, b.number("total_output_tokens")/completed, input, output)
	d.CheckRequested(b.Get("total_output_tokens"), b.number("total_output_tokens")/completed, output)
	readLoad(d, b)
}

func readLoad(d *format.Draft, b block) {
	w, requests := &d.Workload, b.Get("completed").Count()
	if sent := b.sent(); sent > float64(requests) && sent < 1e12 {
		requests = int(sent)
	}
	if b.replayed() && requests > 0 {
		d.Replayed(requests)
		return
	}
	rate := func(key string) *float64 { return format.Positive(b.number(key)) }
	if strategy := names.Clean(b.text("ramp_up_strategy")); strategy != "" { // vLLM then ignores request_rate.
		w.Ramp = schema.Ramp{Strategy: strategy, Start: lo.FromPtr(rate("ramp_up_start_rps")), End: lo.FromPtr(rate("ramp_up_end_rps"))}
	} else {
		w.Rate = rate("request_rate")
	}
	paced := w.Rate != nil || w.Ramp != schema.Ramp{}
	if burstiness := b.number("burstiness"); paced && burstiness > 0 && burstiness != 1 {
		d.Set("burstiness", format.Short(burstiness), schema.FromFile)
	}
	switch limit := b.number("max_concurrency"); {
	case limit >= 1 && limit < 1e9 && !(paced && requests > 0 && float64(requests) < limit):
		d.Users(int(limit), requests)
	case paced:
	// Consoles that count failures also print a rate or a limit, if there was one.
	case limit >= 1, math.IsInf(b.number("request_rate"), 1), b.Printed && b.Get("failed") != nil:
		d.Users(requests, requests)
	default:
		d.Users(0, requests)
	}
}
