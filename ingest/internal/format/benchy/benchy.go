// Package benchy reads llama-benchy as JSON, Markdown and CSV. One set of
// requests is one run, so a table's pp row and the tg row below it are read
// into one object with the keys of the JSON form.
package benchy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "llama-benchy".
var Reader = &format.Tool{
	Format: "llama-benchy", Likeness: likeness, Select: format.Benchmarks, Part: "/$defs/benchmark",
	Draft:     func(d *format.Draft, r *format.Result) { read(d, r.Node, report{Node: r.Parent().Parent()}) },
	HasTables: func(in *format.Input) bool { return in.HasTable(shape) }, Tables: tableResults,
}

func likeness(report *tree.Node) float64 {
	if entries := report.Get("benchmarks").Items(); len(entries) > 0 && entries[0].Get("pp_throughput") != nil {
		return format.Sure
	}
	return format.Marked(report, "latency_mode", "prefix_caching_enabled")
}

var reportFields = []format.Field{
	{Name: schema.FieldModel, At: "model"}, {Name: schema.FieldDate, At: "timestamp"}, {Name: "llama-benchy version", At: "version"},
	{Name: "Latency mode", At: "latency_mode"}, {Name: "Baseline latency (ms)", At: "latency_ms"},
}

// read takes one set of requests, and the report that it stands in.
func read(d *format.Draft, node *tree.Node, report report) {
	d.Describe(report.Node, reportFields...)
	d.Model.Spelling = cmp.Or(node.Get("model").Text(), d.Model.Spelling)
	switch {
	case !report.fellBack:
	case report.serverCounts && node.Get("stated_count") == nil:
		d.Notes = append(d.Notes, "The prompts were cut to length with GPT-2's tokenizer, as the model's did not load. "+
			"Prefill uses the server's count, but the stated length can be off by a fifth.")
	default:
		d.Doubt("the model's tokenizer did not load, so the prompts were counted with that of GPT-2",
			schema.PrefillTPS, schema.TotalPrefillTPS, schema.PrefillTime, schema.TTFT)
	}
	w := &d.Workload
	w.InputTokens, w.OutputTokens = node.Get("prompt_size").IntPtr(), node.Get("response_size").IntPtr()
	w.Depth, w.Concurrency = new(node.Get("context_size").Count()), new(max(1, node.Get("concurrency").Count()))
	// The same label means three workloads, whose first tokens cannot be compared.
	switch {
	case node.Get("is_context_prefill_phase").Is(true):
		w.InputTokens, w.Depth, w.Cache = w.Depth, new(0), schema.CacheFill
	case *w.Depth > 0 && report.Get("prefix_caching_enabled").Is(true):
		w.Cache = schema.CacheContext
	case *w.Depth > 0:
		d.Notes = append(d.Notes, "The context was not cached, so prefill and the first token cover the context and the prompt together.")
	}
	w.Dataset = strings.TrimSpace(node.Get("prompt_id").Text())
	readMetrics(d, node)
}

// series lists the figures, each an object with a mean, a deviation and values. A Markdown column
// holds the first two, and a CSV has one more for the deviation. Those of pp and tg share their columns.
var series = []format.Field{
	{Name: schema.DecodeTPS, At: "tg_req_throughput", Labels: "t_s_req t_s_req_mean"},
	{Name: schema.PrefillTPS, At: "pp_req_throughput", Labels: "t_s_req t_s_req_mean"},
	{Name: schema.TotalDecodeTPS, At: "tg_throughput", Labels: "t_s t_s_total t_s_mean"},
	{Name: schema.TotalPrefillTPS, At: "pp_throughput", Labels: "t_s t_s_total t_s_mean"},
	{Name: schema.PeakOutputTPS, At: "peak_throughput", Labels: "peak_t_s peak_ts_mean"},
	{Name: schema.TTFT, At: "e2e_ttft", Labels: "e2e_ttft_ms e2e_ttft_mean", Unit: format.Milliseconds},
	// The tool floors the prompt's time at 0.
	{Name: schema.PrefillTime, At: "est_ppt", Labels: "est_ppt_ms est_ppt_mean", Unit: format.Milliseconds, Optional: true},
}

// alone is series for one user, whose rates are the totals.
var alone = slices.Concat([]format.Field{{Name: schema.DecodeTPS, At: "tg_throughput"}, {Name: schema.PrefillTPS, At: "pp_throughput"}},
	series[4:])

func readMetrics(d *format.Draft, node *tree.Node) {
	measured := func(key string) bool { return node.Get(key, "mean").Num() > 0 }
	if !measured("tg_throughput") && !measured("pp_throughput") && !measured("e2e_ttft") {
		d.Fail("no request succeeded")
	}
	fields := series
	if *d.Workload.Concurrency == 1 {
		fields = alone
	}
	for _, f := range fields {
		if n := node.Get(f.At); !f.Optional || measured(f.At) {
			d.AddRepeats(format.Clocked(f.Name, schema.ClockClient), n.Get("mean"), n.Get("std"), n.Get("values"), f.Unit)
		}
	}
	d.Add(schema.Metric{Name: schema.DraftAcceptance}, node.Get("speculative", "acceptance_rate"), format.Ratio)
	d.Expect = []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT}

	// The tool leaves failed requests out in silence. A total has a value for each round.
	rounds, timed := len(node.Get("pp_throughput", "values").Items()), node.Get("e2e_ttft", "values")
	if got, sent := len(timed.Items()), rounds**d.Workload.Concurrency; got > rounds && got < sent {
		d.Tally(float64(got), float64(sent), "timed requests / (rounds × concurrency)", timed)
	}
	// It takes the prompt's time as that of the first chunk, less a baseline.
	if prefill, wait := node.Get("est_ppt", "mean").Num(), node.Get("e2e_ttft", "mean").Num(); prefill > 0 && prefill < wait/3 {
		d.Doubt(fmt.Sprintf("only %s ms of the %s ms until the first token are counted as prefill, "+
			"so its rate rests on the baseline that was subtracted, or on an empty first chunk", format.Short(prefill), format.Short(wait)),
			schema.PrefillTPS, schema.PrefillTime)
	}
}
