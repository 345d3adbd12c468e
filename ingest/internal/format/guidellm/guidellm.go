// Package guidellm reads GuideLLM's JSON reports, in the layout before 0.4 and
// in schemas 1 and 2. One benchmark, which is one level of load, is one run.
package guidellm

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "guidellm".
var Reader = &format.Tool{Format: "guidellm", Likeness: likeness, Select: format.Benchmarks, Part: "/$defs/benchmark", Draft: read}

func likeness(report *tree.Node) float64 {
	if report.Get("metadata", "guidellm_version") != nil {
		return format.Sure
	}
	benchmarks := report.Get("benchmarks").Items()
	if len(benchmarks) == 0 {
		return 0
	}
	if benchmarks[0].Get("metrics", "time_to_first_token_ms") != nil || benchmarks[0].Get("type_").Text() == "generative_benchmark" {
		return format.Sure
	}
	return 0.9 * format.Likeness(benchmarks[0], "metrics", "start_time", "requests")
}

func read(d *format.Draft, r *format.Result) {
	b, report := r.Node, r.Parent().Parent()
	totals := cmp.Or(b.Get("metrics", "request_totals"), b.Get("request_totals"))
	// A request that was still running when the time limit came did not fail.
	succeeded := totals.Get("successful").Num()
	d.Tally(succeeded, succeeded+totals.Get("errored").Num(), "successful / (successful + errored)", totals)
	if unfinished := totals.Get("incomplete"); unfinished.Num() > 0 {
		d.Detail("Requests unfinished at the end", unfinished)
	}
	d.Model = format.Spelled(cmp.Or(b.Get("config", "backend", "model"), b.Get("worker", "backend_model")))
	d.SentTo(cmp.Or(b.Get("config", "backend", "target"), b.Get("worker", "backend_target")).Text())
	d.Date = format.UnixDate(b.Get("start_time").Num())
	d.Detail("GuideLLM version", report.Get("metadata", "guidellm_version"))

	data := dataOf(b, report)
	input := d.SharedPrefix(nominal(data, "prefix_tokens"), successful(b, "prompt_token_count").Get("mean").Num())
	output := successful(b, "output_token_count").Get("mean")
	d.Lengths(input, output.Num(), nominal(data, "prompt_tokens"), nominal(data, "output_tokens"))
	d.CheckRequested(output, output.Num(), nominal(data, "output_tokens"))
	d.Recompute(totals.Get("total"), succeeded+totals.Get("errored").Num()+totals.Get("incomplete").Num(),
		"successful + errored + incomplete", schema.Success)
	d.PeakUsers = totals.Get("total").Count()
	readLoad(d, b)
	readMetrics(d, b, totals.Get("successful").Count())
}

func readLoad(d *format.Draft, b *tree.Node) {
	strategy, w := cmp.Or(b.Get("config", "strategy"), b.Get("args", "strategy")), &d.Workload
	d.Label = strategy.Get("type_").Text()
	switch rate := strategy.Get("rate").Num(); {
	case d.Label == "synchronous":
		w.Concurrency = new(1)
	case strategy.Get("streams").Count() > 0:
		w.Concurrency = strategy.Get("streams").IntPtr()
	case rate > 0:
		w.Rate = new(format.Number(strconv.FormatFloat(rate, 'g', 4, 64))) // A sweep computes its rates.
	default:
		d.Users(strategy.Get("max_concurrency").Count(), d.PeakUsers)
	}
	// A warm-up that covers the ramp leaves only the steady load in the figures.
	switch ramp := strategy.Get("rampup_duration"); {
	case !(ramp.Num() > 0) || b.Get("warmup_duration").Num() >= ramp.Num():
	case w.Rate != nil:
		w.Ramp, w.Rate = schema.Ramp{Strategy: "linear", End: *w.Rate}, nil
		d.SetFrom("rate_ramp_s", ramp)
	default:
		d.SetFrom("concurrency_ramp_s", ramp)
		d.Pauses = true
	}
	if w.Rate != nil || w.Ramp.End > 0 {
		delay := format.Pick(b, "scheduler_metrics/request_targeted_start_delay_avg run_stats/request_start_time_targeted_delay_avg")
		d.SendDelay = delay.Num()
	}
}

// dataOf returns the description of the prompts. From 0.7 on, it is the report's only dataset.
func dataOf(b, report *tree.Node) *tree.Node {
	if all := report.Get("config", "spec", "data").Items(); len(all) == 1 {
		return all[0]
	}
	return cmp.Or(b.Get("config", "requests", "data"), b.Get("request_loader", "data"))
}

var lengthOption = regexp.MustCompile(`\b((?:prompt|output|prefix)_tokens)["']?\s*[=:]\s*(\d{1,9})\b`)

// nominal finds a length in an object, or in a text such as "prompt_tokens=256,output_tokens=128".
func nominal(data *tree.Node, key string) float64 {
	if buckets := data.Get("prefix_buckets").Items(); key == "prefix_tokens" && len(buckets) == 1 {
		data = buckets[0]
	}
	for _, m := range lengthOption.FindAllStringSubmatch(data.Text(), 3) {
		if m[1] == key {
			return format.Number(m[2])
		}
	}
	return data.Get(key).Num()
}

func successful(b *tree.Node, metric string) *tree.Node {
	return b.Get("metrics", metric, "successful")
}

// GuideLLM's ITL is our time per token. Its own TPOT has had two other definitions.
var fields = []format.Field{
	distribution(schema.TTFT, "time_to_first_token_ms", format.Milliseconds),
	distribution(schema.TPOT, "inter_token_latency_ms", format.Milliseconds),
	distribution(schema.E2E, "request_latency", format.AsIs),
	distribution(schema.InputTokens, "prompt_token_count", format.AsIs),
	distribution(schema.OutputTokens, "output_token_count", format.AsIs),
	{Name: schema.Concurrency + ".mean", At: "request_concurrency/successful/mean"},
}

// distribution is optional, as a time that was not taken, as without streaming, enters as 0.
func distribution(name, key string, unit format.Unit) format.Field {
	return format.Field{Name: name, Stats: key + "/successful/* " + key + "/successful/percentiles/*", Unit: unit, Tail: true, Optional: true}
}

func readMetrics(d *format.Draft, b *tree.Node, requests int) {
	if d.Expect = []string{schema.TotalOutputTPS, schema.TTFT, schema.TPOT, schema.E2E}; d.Status == schema.Failed {
		return // A failed run reports zeros, which are no measurements.
	}
	readRates(d, b)
	d.DecodeFromTPOT(successful(b, "inter_token_latency_ms").Get("median"), format.Milliseconds, requests)
	d.Map(b.Get("metrics"), schema.Metric{Clock: schema.ClockClient, N: requests}, fields...)

	timed, chunks := successful(b, "output_tokens_per_iteration").Get("count"), successful(b, "request_streaming_iterations_count").Get("total_sum")
	if timed.Num() > 0 && timed.Num() < chunks.Num()/2 && successful(b, "output_tokens_per_iteration").Get("mean").Num() > 2 {
		d.Contradict(timed, fmt.Sprintf("only %s of %s streamed chunks were timed, so the first token is late and decode too fast; reasoning may have been counted but not timed",
			timed.Text(), chunks.Text()), schema.TTFT, schema.TPOT, schema.DecodeTPS, schema.TotalDecodeTPS)
	}
	readRequests(d, b, requests)
}

func readRates(d *format.Draft, b *tree.Node) {
	client := func(name string) schema.Metric { return schema.Metric{Name: name, Clock: schema.ClockClient} }
	rate, tokens := successful(b, "output_tokens_per_second").Get("mean"), successful(b, "output_token_count").Get("total_sum")
	// The old layout's rate starts at the first request, and the later ones' at the first token.
	requests, length := successful(b, "requests_per_second").Get("mean"), successful(b, "output_token_count").Get("mean")
	switch {
	case b.Get("config") == nil:
		d.Add(client(schema.TotalOutputTPS), rate, format.AsIs)
	case !trimmed(b):
		d.Derive(client(schema.TotalOutputTPS), tokens.Num()/b.Get("duration").Num(), "output tokens / duration", tokens)
	case requests.Num() > 0:
		d.Derive(client(schema.TotalOutputTPS), requests.Num()*length.Num(), "requests_per_second × mean output tokens", requests)
	}
	if b.Get("config") != nil && (rate.Num() > 0 || rate.Discarded()) {
		d.Add(client(schema.TotalDecodeTPS), rate, format.AsIs)
	}
	d.Map(b, client(""), format.Field{Name: schema.RequestsPerS, At: "metrics/requests_per_second/successful/mean", Optional: true},
		format.Field{Name: schema.WallTime, At: "duration"})
	d.Recompute(b.Get("duration"), b.Get("end_time").Num()-b.Get("start_time").Num(), "end_time - start_time", schema.WallTime)
}

// trimmed reports whether a warm-up or a cool-down was cut from the duration. The
// token counts then still hold every request that overlaps it, whole.
func trimmed(b *tree.Node) bool {
	for _, phase := range []string{"warmup", "cooldown"} {
		asked := b.Get("config", phase)
		if b.Get(phase+"_duration").Num() > 0.005*b.Get("duration").Num() || asked.Num() > 0 || asked.Get("percent").Num() > 0 || asked.Get("value").Num() > 0 {
			return true
		}
	}
	return false
}

// readRequests takes only times and counts, and only if the report kept every request.
func readRequests(d *format.Draft, b *tree.Node, requests int) {
	kept := b.Get("requests", "successful").Items()
	if len(kept) != requests || requests > format.MaxRequests {
		return
	}
	for _, n := range kept {
		r := schema.Request{
			E2ES: n.Get("request_latency").FloatPtr(), Pointer: n.Pointer(),
			TTFTS:       format.Positive(n.Get("time_to_first_token_ms").Num() / 1000),
			DecodeTPS:   format.Positive(1000 / n.Get("inter_token_latency_ms").Num()),
			InputTokens: n.Get("prompt_tokens").IntPtr(), OutputTokens: n.Get("output_tokens").IntPtr(),
		}
		if start := cmp.Or(n.Get("request_start_time"), n.Get("start_time")).Num() - b.Get("start_time").Num(); start >= 0 && start < 1e8 {
			r.StartS = &start
		}
		d.Requests = append(d.Requests, r)
	}
}
