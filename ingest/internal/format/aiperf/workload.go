package aiperf

import (
	"cmp"
	"math"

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

// planned returns how many requests were to be sent, or NaN where something else,
// such as a time limit, could end the run.
func (s summary) planned() float64 {
	if s.phase != nil && s.phase.First("duration", "sessions", "cancellation") == nil {
		return s.phase.Get("requests").Num()
	}
	if s.option("loadgen/benchmark_duration input/file input/fixed_schedule input/conversation").Known() {
		return math.NaN()
	}
	return s.option("loadgen/request_count").Num()
}

// nominal returns a length that is a number, a fixed value or a distribution's mean.
func nominal(length *tree.Node) *tree.Node {
	if length.Kind() == tree.Number {
		return length
	}
	return length.First("mean", "value")
}

func readWorkload(d *format.Draft, s summary) {
	if kind := s.option("endpoint/type endpoint/endpoint_type type endpoint_type").Text(); kind == "embeddings" || kind == "rankings" {
		d.Workload.Task = schema.Embedding
	}
	if d.Dataset(s.option("input/public_dataset").Text()); s.dataset.Get("type").Text() == "public" {
		d.Dataset(s.dataset.First("dataset", "name").Text())
	}
	askedIn := cmp.Or(nominal(s.dataset.Get("prompts", "isl")),
		s.option("input/prompt/input_tokens/mean input/synthetic_tokens/mean synthetic_input_tokens_mean"))
	askedOut := cmp.Or(nominal(s.dataset.Get("prompts", "osl")),
		s.option("input/prompt/output_tokens/mean input/output_tokens/mean output_tokens_mean"))
	prompt, output := s.avg("input_sequence_length", "num_input_token").Num(), s.avg("output_sequence_length", "num_output_token")
	prefix := cmp.Or(s.dataset.Get("prefix_prompts"), s.option("input/prompt/prefix_prompt input/prefix_prompt"))
	if prefix.First("pool_size", "num").Num() > 0 {
		prompt = d.SharedPrefix(prefix.Get("length").Num(), prompt)
	}
	d.Lengths(prompt, output.Num(), askedIn.Num(), askedOut.Num())
	d.CheckRequested(output, output.Num(), askedOut.Num())
	readLoad(d, s)
}

func readLoad(d *format.Draft, s summary) {
	w, phase, requests := &d.Workload, s.phase, s.avg("request_count").Count()
	if phase.Get("type").Text() == "fixed_schedule" || s.option("input/fixed_schedule fixed_schedule").Is(true) {
		d.Replayed(requests)
		return
	}
	users := cmp.Or(phase.First("concurrency", "users"), s.option("perf_analyzer/stimulus/concurrency loadgen/concurrency concurrency"))
	if users.Count() > 0 || phase.Get("type").Text() == "concurrency" {
		w.Concurrency = new(max(1, users.Count())) // The default is not exported.
	}
	switch rate := cmp.Or(phase.Get("rate"), s.option("perf_analyzer/stimulus/request_rate loadgen/request_rate request_rate")); {
	case phase.Get("rate_series").Known():
		d.Replayed(requests)
	case rate.Num() > 0 && phase.Get("rate_ramp").Known():
		w.Ramp = schema.Ramp{Strategy: cmp.Or(phase.Get("rate_ramp", "strategy").Text(), "linear"), End: rate.Num()}
	case rate.Num() > 0:
		w.Rate = rate.FloatPtr()
	case w.Concurrency == nil:
		d.Users(0, requests)
	}
	d.SetFrom("concurrency_ramp_s", format.Pick(phase, "concurrency_ramp/duration concurrency_ramp"))
	// Users that ramp up are idle at first. Conversations and recorded sessions wait between their turns.
	delay := nominal(cmp.Or(s.dataset.Get("turn_delay"), s.option("input/conversation/turn/delay")))
	d.Pauses = phase.First("concurrency_ramp", "timing_mode") != nil || delay.Num() > 0 || s.dataset.Get("type").Text() == "file" ||
		s.option("input/custom_dataset_type loadgen/trace_idle_gap_cap_seconds trace_idle_gap_cap_seconds").Known()
}
