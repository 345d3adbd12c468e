package aiperf

import (
	"cmp"
	"math"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// only returns the one element of a list, or nil if it has none or several.
func only(list []*tree.Node) *tree.Node {
	if len(list) != 1 {
		return nil
	}
	return list[0]
}

// phase returns the only phase whose requests are in the summary, or nil. Older versions have none.
func (s summary) phase() *tree.Node {
	return only(slices.DeleteFunc(slices.Clone(s.root.Get("input_config", "phases").Items()), func(phase *tree.Node) bool {
		return cmp.Or(phase.First("kind", "name").Text(), phase.Key()) == "warmup" || phase.Get("exclude_from_results").Is(true)
	}))
}

// dataset returns the only dataset, or nil.
func (s summary) dataset() *tree.Node { return only(s.root.Get("input_config", "datasets").Items()) }

// planned returns how many requests were to be sent, or NaN where something else,
// such as a time limit, could end the run.
func (s summary) planned() float64 {
	if phase := s.phase(); phase != nil && phase.First("duration", "sessions", "cancellation") == nil {
		return phase.Get("requests").Num()
	}
	config := s.root.Get("input_config")
	if config.Get("loadgen", "benchmark_duration").Known() || config.Get("input").First("file", "fixed_schedule", "conversation") != nil {
		return math.NaN()
	}
	return config.Get("loadgen", "request_count").Num()
}

// nominal returns a length that is a number, a fixed value or a distribution's mean.
func nominal(length *tree.Node) *tree.Node {
	if length.Kind() == tree.Number {
		return length
	}
	return length.First("mean", "value")
}

func readWorkload(d *format.Draft, s summary) {
	if kind := s.config("endpoint", "type", "endpoint_type").Text(); slices.Contains([]string{"embeddings", "rankings"}, kind) {
		d.Workload.Task = schema.Embedding
	}
	input, dataset := s.root.Get("input_config", "input"), s.dataset()
	if dataset.Get("type").Text() == "public" {
		d.Dataset(dataset.First("dataset", "name").Text())
	} else {
		d.Dataset(input.Get("public_dataset").Text())
	}
	askedIn := cmp.Or(nominal(dataset.Get("prompts", "isl")), input.Get("prompt", "input_tokens", "mean"), input.Get("synthetic_tokens", "mean"), s.config("", "synthetic_input_tokens_mean"))
	askedOut := cmp.Or(nominal(dataset.Get("prompts", "osl")), input.Get("prompt", "output_tokens", "mean"), input.Get("output_tokens", "mean"), s.config("", "output_tokens_mean"))
	output := s.avg("output_sequence_length", "num_output_token")
	prefix := cmp.Or(dataset.Get("prefix_prompts"), input.Get("prompt", "prefix_prompt"), input.Get("prefix_prompt"))
	prompt := s.avg("input_sequence_length", "num_input_token").Num()
	if prefix.First("pool_size", "num").Num() > 0 {
		prompt = d.SharedPrefix(prefix.Get("length").Num(), prompt)
	}
	d.Lengths(prompt, output.Num(), askedIn.Num(), askedOut.Num())
	d.CheckRequested(output, output.Num(), askedOut.Num())
	readLoad(d, s)
}

func readLoad(d *format.Draft, s summary) {
	w, phase, stimulus := &d.Workload, s.phase(), s.root.Get("input_config", "perf_analyzer", "stimulus")
	requests := s.avg("request_count").Count()
	if phase.Get("type").Text() == "fixed_schedule" || s.config("input", "fixed_schedule").Is(true) {
		d.Replayed(requests)
		return
	}
	if users := cmp.Or(phase.First("concurrency", "users"), stimulus.Get("concurrency"), s.config("loadgen", "concurrency")); users.Count() > 0 {
		w.Concurrency = users.IntPtr()
	} else if phase.Get("type").Text() == "concurrency" {
		w.Concurrency = new(1) // The default is not exported.
	}
	switch rate := cmp.Or(phase.Get("rate"), stimulus.Get("request_rate"), s.config("loadgen", "request_rate")); {
	case phase.Get("rate_series").Known():
		d.Replayed(requests)
	case rate.Num() > 0 && phase.Get("rate_ramp").Known():
		w.Ramp = schema.Ramp{Strategy: cmp.Or(phase.Get("rate_ramp", "strategy").Text(), "linear"), End: rate.Num()}
	case rate.Num() > 0:
		w.Rate = rate.FloatPtr()
	case w.Concurrency == nil:
		d.Users(0, requests)
	}
	if ramp := phase.Get("concurrency_ramp"); ramp.Known() {
		d.SetFrom("concurrency_ramp_s", cmp.Or(ramp.Get("duration"), ramp))
		d.Pauses = true
	}
	// Conversations and recorded sessions wait between their turns.
	input := s.root.Get("input_config", "input")
	if nominal(cmp.Or(s.dataset().Get("turn_delay"), input.Get("conversation", "turn", "delay"))).Num() > 0 || s.dataset().Get("type").Text() == "file" ||
		input.Get("custom_dataset_type").Known() || phase.Get("timing_mode").Known() || s.config("loadgen", "trace_idle_gap_cap_seconds") != nil {
		d.Pauses = true
	}
}
