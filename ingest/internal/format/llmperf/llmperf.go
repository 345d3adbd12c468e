// Package llmperf reads the summary of llmperf's token_benchmark_ray.py, as JSON
// and as it is printed. One summary is one run.
package llmperf

import (
	"math"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "llmperf".
var Reader = &format.Tool{Format: "llmperf", Likeness: likeness, Select: summaries, Blocks: blocks, Draft: read}

const (
	throughput = "results_mean_output_throughput_token_per_s"
	completed  = "results_num_completed_requests"
	perMinute  = "results_num_completed_requests_per_min"
	failed     = "results_number_errors"
)

// isResponse recognises a row of the list of requests that is saved beside a summary.
var isResponse = format.Keys("inter_token_latency_s", "end_to_end_latency_s", "request_output_throughput_token_per_s", "error_code")

// likeness gives a request's row none unless it has every key, as other tools' rows have some of them.
func likeness(row *tree.Node) float64 { return max(isSummary(row), math.Floor(isResponse(row))) }

func isSummary(row *tree.Node) float64 {
	return max(format.Marked(row, throughput, completed),
		format.Marked(row, "mean_input_tokens", "mean_output_tokens", "num_concurrent_requests", "results_ttft_s_mean"))
}

// summaries passes over a list of requests whole, so that its odd or cut rows are no errors.
func summaries(in *format.Input, out *format.Output, _ []*tree.Node) []*tree.Node {
	if rows := in.Rows(isSummary); rows != nil {
		return rows
	}
	out.ReportLine(schema.RuleUnknownFormat, schema.Note, 1,
		"the file lists llmperf's single requests, which name neither model nor load; their summary is read instead",
		"Keep the file's _summary.json in the archive too.")
	return nil
}

var setupFields = []format.Field{
	{Name: schema.FieldModel, At: "model"}, {Name: schema.FieldDate, At: "timestamp"}, {Name: "Framework", At: "framework"},
	{At: completed, Labels: "number_of_completed_requests"}, {At: failed, Labels: "number_of_errored_requests"},
}

// figures leaves out inter_token_latency_s. llmperf includes the wait for the first token in it,
// so it is neither tpot_s nor itl_s.
var figures = []format.Field{
	{Name: schema.TotalOutputTPS, At: throughput, Labels: "overall_output_throughput"},
	{Name: schema.RequestsPerS, At: perMinute, Labels: "completed_requests_per_minute", Unit: format.PerMinute},
	distribution(schema.TTFT, "ttft_s"),
	distribution(schema.E2E, "end_to_end_latency_s"),
	distribution(schema.RequestOutputTPS, "request_output_throughput_token_per_s"),
	distribution(schema.InputTokens, "number_input_tokens"),
	distribution(schema.OutputTokens, "number_output_tokens"),
}

func distribution(name, key string) format.Field {
	return format.Field{Name: name, Stats: "results_" + key + "_quantiles_* results_" + key + "_*", Tail: true}
}

func read(d *format.Draft, row *format.Result) {
	done, errors := row.Get(completed), row.Get(failed)
	d.Tally(done.Num(), done.Num()+errors.Num(), "completed / (completed + errors)", done)
	d.Describe(row.Node, setupFields...)
	d.Ran(row.Call.Command)

	output := row.Get("results_number_output_tokens_mean").Num()
	d.Lengths(row.Get("results_number_input_tokens_mean").Num(), output, row.Get("mean_input_tokens").Num(),
		row.Get("mean_output_tokens").Num())
	d.Users(row.Get("num_concurrent_requests").Count(), done.Count()+errors.Count())
	d.Pauses = true // Older releases wait for all requests of a round, and each counts tokens between requests.
	if d.Status == schema.Failed {
		return
	}

	d.Map(row.Node, schema.Metric{Clock: schema.ClockClient, N: done.Count()}, figures...)
	d.SkipsReasoning = true
	if least := row.Get("results_ttft_s_min"); least.Num() == 0 && d.Has(schema.TTFT) {
		d.Contradict(least, "some replies had no text, as when they hold only reasoning; llmperf gives those a first token at 0 s, and no length",
			schema.TTFT, schema.OutputTokens)
	}
	d.Recompute(row.Get(throughput), row.Get(perMinute).Num()/60*output, "requests a second × mean output tokens", schema.TotalOutputTPS)
	d.Recompute(row.Get("results_num_requests_started"), done.Num()+errors.Num(), "completed + errors", schema.Success)
	d.Recompute(row.Get("results_error_rate"), errors.Num()/(done.Num()+errors.Num()), "errors / requests", schema.Success)
	d.Expect = []string{schema.TotalOutputTPS, schema.TTFT}
}

const firstHeading = "inter_token_latency_s"

// blockLines is more than the lines of any summary.
const blockLines = 200

var (
	blocks = format.Blocks{Phrases: []string{firstHeading}, Parse: parse, Last: perMinute, Keep: func(block *tree.Node) bool {
		return block.First("results_"+firstHeading+"_quantiles_p25", perMinute) != nil
	}}
	program   = format.Line("token_benchmark_ray", `token_benchmark_ray`)
	titleLine = format.Line("Results for token", `Results for token benchmark for (\S+) queried`)
	statLine  = format.Line(" = ", `^\s*(?:(p\d\d)|(mean|min|max|stddev)) = (\S+)\s*$`)
	labels    = format.Labels(setupFields, figures)
)

func parse(c *format.Console) {
	heading := ""
	for c.Scan() {
		c.ReadCommand(program)
		line := strings.TrimSpace(c.Line)
		switch label, value, _ := strings.Cut(line, ": "); {
		case line == firstHeading:
			c.Start()
			heading = line
			c.PutText("model", c.Open.Call.Value("queried model"))
			for _, key := range []string{"mean_input_tokens", "mean_output_tokens", "num_concurrent_requests"} {
				c.Put(key, c.Open.Call.Value(key))
			}
		case c.Is(titleLine):
			c.Call.Note("queried model", c.Match[1])
		case c.Open == nil || c.Get(perMinute) != nil || c.Number >= c.Open.Line()+blockLines:
		case c.Unended && len(value) < 15: // Figures are printed with all their digits, so a short one at the very end was cut.
		case c.Is(statLine) && c.Match[1] != "":
			c.Put("results_"+heading+"_quantiles_"+c.Match[1], c.Match[3])
		case c.Match != nil:
			c.Put("results_"+heading+"_"+c.Match[2], c.Match[3])
		case slices.ContainsFunc(figures, func(f format.Field) bool { return strings.HasSuffix(f.Stats, " results_"+line+"_*") }):
			heading = line
		case labels[grid.Fold(label)] != "":
			c.Put(labels[grid.Fold(label)], value)
		}
	}
}
