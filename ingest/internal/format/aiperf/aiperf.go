// Package aiperf reads the summaries of AIPerf and of GenAI-Perf, its
// forerunner, as JSON and CSV. One summary is one run. The tables of a CSV become
// one object with the keys of the JSON form.
package aiperf

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "aiperf".
var Reader = &format.Tool{
	Format: "aiperf", Likeness: likeness, HasTables: hasTables, Tables: tableSummaries, Part: "/$defs/summary", Draft: read,
}

func likeness(root *tree.Node) float64 {
	if cmp.Or(root.Get("records"), root).First("request_latency", "request_throughput", "error_request_count").Get("unit") != nil {
		return format.Sure
	}
	return max(format.Marked(root, "input_config", "error_summary"), 0.9*format.Likeness(root, "experiments", "service_kind"))
}

// A summary is one run's object, and the part of it that holds the metrics.
type summary struct {
	root, metrics *tree.Node
	// phase is the only one whose requests are in the summary, and dataset the only one. Older versions have neither.
	phase, dataset *tree.Node
}

// avg returns the average of the first of these metrics that is there.
func (s summary) avg(tags ...string) *tree.Node { return s.metrics.First(tags...).Get("avg") }

// option returns the first value at some paths of the configuration. Early GenAI-Perf has all options at its top.
func (s summary) option(paths string) *tree.Node {
	return format.Pick(s.root.Get("input_config"), paths)
}

func read(d *format.Draft, r *format.Result) {
	measured := lo.Reject(r.Get("input_config", "phases").Items(), func(phase *tree.Node, _ int) bool {
		return cmp.Or(phase.First("kind", "name").Text(), phase.Key()) == "warmup" || phase.Get("exclude_from_results").Is(true)
	})
	s := summary{r.Node, cmp.Or(r.Get("records"), r.Node), only(measured), only(r.Get("input_config", "datasets").Items())}
	readOutcome(d, s)
	readSetup(d, s)
	readWorkload(d, s)
	readMetrics(d, s)
	readTelemetry(d, r.Get("telemetry_data"))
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
	switch {
	case s.planned() > succeeded+errors && !s.root.Get("was_cancelled").Is(true):
		d.Tally(succeeded, s.planned(), "request_count / the requests configured", cmp.Or(count, failed, s.root))
	// GenAI-Perf does not count failures, and neither CSV says when there were none.
	case errors > 0 || succeeded == 0 || s.root.Get("error_summary") != nil:
		d.Tally(succeeded, succeeded+errors, "request_count / (request_count + errors)", cmp.Or(count, failed, s.root))
	}
	if stopped := s.root.First("was_cancelled", "cut_off"); stopped.Is(true) && d.Status != schema.Failed {
		d.Status = schema.Partial
		d.Failures = append(d.Failures, map[string]string{
			"was_cancelled": "the run was cancelled", "cut_off": "the file is cut off before the run's totals",
		}[stopped.Key()])
	}
}

func readSetup(d *format.Draft, s summary) {
	models := s.option("endpoint/model_names endpoint/model model_names model").Texts()
	for _, item := range s.option("models/items").Items() {
		models = append(models, item.Get("name").Text())
	}
	if models = slices.Compact(models); len(models) == 1 {
		d.Model.Spelling = models[0]
	}
	for _, address := range s.option("endpoint/urls endpoint/url urls url").Texts() {
		d.SentTo(address)
	}
	d.Date = format.Date(s.root.Get("start_time").Text())
	if began := format.UnixDate(s.avg("min_request_timestamp").Num() / 1e9); began.Value != "" {
		d.Date = began // This timestamp has a time zone, and start_time has none.
	}
	d.CountedBy(s.option("tokenizer/name").Text())
	d.Reasoned = s.avg("reasoning_token_count").Num() > 0
	d.SkipsReasoning = s.option("perf_analyzer service_kind").Known() // These are GenAI-Perf's.
	d.Ran(format.ParseCommand(format.Pick(s.root, "input_config/cli_command run_info/cli_command").Text()))
	d.Detail("AIPerf version", s.root.Get("aiperf_version"))
	d.Detail("Prefix cache hits possible (%)", s.avg("theoretical_prefix_cache_hit"))
}
