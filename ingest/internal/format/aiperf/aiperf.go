// Package aiperf reads the summaries of AIPerf and of GenAI-Perf, its
// forerunner, as JSON and CSV. One summary is one run. The tables of a CSV become
// one object with the keys of the JSON form.
package aiperf

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "aiperf".
type Reader struct{}

// Name implements format.Reader.
func (Reader) Name() string { return "aiperf" }

// Detect implements format.Reader.
func (Reader) Detect(in *format.Input) float64 {
	if (in.Mentions("request latency (") || in.Mentions("error request count")) && in.HasTable(shape) {
		return format.Sure
	}
	if in.Mentions("p99") { // An empty export has only a header.
		if tables := grid.Find(in.Text, shape); len(tables) == 1 && tables[0].Rows == nil {
			return format.Sure
		}
	}
	return in.Best(likeness)
}

func likeness(root *tree.Node) float64 {
	s := summarise(root)
	if s.metrics.First("request_latency", "request_throughput", "error_request_count").Get("unit") != nil {
		return format.Sure
	}
	return max(format.Marked(root, "input_config", "error_summary"), 0.9*format.Likeness(root, "experiments", "service_kind"))
}

// A summary is one run's object, and the part of it that holds the metrics.
type summary struct{ root, metrics *tree.Node }

func summarise(root *tree.Node) summary { return summary{root, cmp.Or(root.Get("records"), root)} }

// avg returns the average of the first of these metrics that is there.
func (s summary) avg(tags ...string) *tree.Node { return s.metrics.First(tags...).Get("avg") }

// config finds an option in a section of the configuration, or at its top, where
// early GenAI-Perf has all of them.
func (s summary) config(section string, keys ...string) *tree.Node {
	config := s.root.Get("input_config")
	return cmp.Or(config.Get(section).First(keys...), config.First(keys...))
}

// Read implements format.Reader.
func (Reader) Read(in *format.Input, out *format.Output) {
	roots := in.Rows(likeness)
	if roots != nil {
		defer out.ReportJSON(in.JSON())
	} else {
		out.Form, roots = "csv", tableSummaries(in, out)
	}
	for i, root := range roots {
		if out.ValidRow(root, "/$defs/summary") {
			d, s := out.Numbered(i+1, root), summarise(root)
			readOutcome(d, s)
			readSetup(d, s)
			readWorkload(d, s)
			readMetrics(d, s)
			readTelemetry(d, root.Get("telemetry_data"))
		}
	}
}

func readOutcome(d *format.Draft, s summary) {
	count, failed := s.avg("request_count"), s.avg("error_request_count")
	succeeded, errors := count.Num(), float64(failed.Count())
	if failed == nil {
		for _, kind := range s.root.Get("error_summary").Items() {
			errors += float64(kind.Get("count").Count())
		}
	}
	if count == nil && errors > 0 && !s.metrics.Get("request_latency").Known() {
		succeeded = 0
	}
	// GenAI-Perf does not count failures, and neither CSV says when there were none.
	if errors > 0 || succeeded == 0 || s.root.Get("error_summary") != nil {
		d.Outcome(succeeded, succeeded+errors, "request_count / (request_count + errors)", cmp.Or(count, failed, s.root))
	}
	if stopped := s.root.First("was_cancelled", "cut_off"); stopped.Is(true) && d.Status != schema.Failed {
		d.Status = schema.Partial
		d.Failures = append(d.Failures, map[string]string{
			"was_cancelled": "the run was cancelled", "cut_off": "the file is cut off before the run's totals",
		}[stopped.Key()])
	}
}

func readSetup(d *format.Draft, s summary) {
	if models := s.config("endpoint", "model_names", "model").Texts(); len(models) == 1 {
		d.Model.Spelling = models[0]
	}
	d.Date = format.Date(s.root.Get("start_time").Text())
	if began := format.UnixDate(s.avg("min_request_timestamp").Num() / 1e9); began.Value != "" {
		d.Date = began // This timestamp has a time zone, and start_time has none.
	}
	d.Detail("AIPerf version", s.root.Get("aiperf_version"))
	d.Detail("Prefix cache hits possible (%)", s.avg("theoretical_prefix_cache_hit"))
}

func readWorkload(d *format.Draft, s summary) {
	if kind := s.config("endpoint", "type", "endpoint_type").Text(); slices.Contains([]string{"embeddings", "rankings"}, kind) {
		d.Workload.Task = schema.Embedding
	}
	input := s.root.Get("input_config", "input")
	d.Dataset(input.Get("public_dataset").Text())
	asked := cmp.Or(input.Get("prompt", "output_tokens", "mean"), input.Get("output_tokens", "mean"), s.config("", "output_tokens_mean"))
	output := s.avg("output_sequence_length", "num_output_token")
	d.Lengths(s.avg("input_sequence_length", "num_input_token").Num(), output.Num(),
		cmp.Or(input.Get("prompt", "input_tokens", "mean"), input.Get("synthetic_tokens", "mean"), s.config("", "synthetic_input_tokens_mean")).Num(), asked.Num())
	if asked.Num() > 0 && output.Num() > 2*asked.Num() {
		d.Contradict(output, "replies average "+format.Short(output.Num())+" tokens where "+asked.Text()+
			" were asked for; GenAI-Perf 24.11 and 24.12 overcount streamed tokens", schema.TotalOutputTPS, schema.DecodeTPS, schema.TPOT)
	}

	w, stimulus := &d.Workload, s.root.Get("input_config", "perf_analyzer", "stimulus")
	if users := cmp.Or(stimulus.Get("concurrency"), s.config("loadgen", "concurrency")); users.Count() > 0 {
		w.Concurrency = users.IntPtr()
	}
	if rate := cmp.Or(stimulus.Get("request_rate"), s.config("loadgen", "request_rate")); rate.Num() > 0 {
		w.Rate = rate.FloatPtr()
	}
	if w.Concurrency == nil && w.Rate == nil {
		d.UnknownLoad(s.avg("request_count").Count())
	}
}

// readTelemetry names the GPUs that were busy, as an exporter lists idle ones too.
func readTelemetry(d *format.Draft, telemetry *tree.Node) {
	var cards []string
	var busy []*tree.Node
	seen := map[string]bool{}
	for _, endpoint := range telemetry.Get("endpoints").Items() {
		for _, gpu := range endpoint.Get("gpus").Items() {
			id := cmp.Or(gpu.Get("gpu_uuid").Text(), gpu.Pointer())
			if !seen[id] && !(gpu.Get("metrics", "gpu_utilization", "avg").Num() < 1) {
				cards, busy = append(cards, gpu.Get("gpu_name").Text()), append(busy, gpu.Get("metrics"))
			}
			seen[id] = true
		}
	}
	if busy == nil {
		return
	}
	d.Accelerator.Spelling = names.List(cards)
	d.HardwareFromAccelerator()
	watts, hottest := 0.0, busy[0].Get("gpu_temperature", "max")
	for _, metrics := range busy {
		watts += metrics.Get("gpu_power_usage", "avg").Num()
		if degrees := metrics.Get("gpu_temperature", "max"); degrees.Num() > hottest.Num() {
			hottest = degrees
		}
	}
	if watts > 0 {
		d.Derive(schema.Metric{Name: schema.Power, Stat: schema.StatMean}, watts, "the sum of the busy GPUs' gpu_power_usage", telemetry)
	}
	if hottest.Num() > 0 { // The GPU's JSON Pointer contains the exporter's address, which is private.
		d.Derive(schema.Metric{Name: schema.Temperature, Stat: schema.StatMax}, hottest.Num(), "the highest gpu_temperature of the busy GPUs", telemetry)
	}
}
