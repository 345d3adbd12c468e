// Package serving reads the serving benchmarks of vLLM and SGLang, which share
// an ancestor and most of their keys. One JSON object or console block is one
// run. Blocks become objects with the keys of the JSON form.
package serving

import (
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// A Reader reads the format that its value names.
type Reader string

// The readers.
const (
	VLLM   Reader = "vllm-bench"
	SGLang Reader = "sglang-bench"
)

// Name implements format.Reader.
func (r Reader) Name() string { return string(r) }

// Detect implements format.Reader. A file that compares both tools is in the
// format of its first result.
func (r Reader) Detect(in *format.Input) float64 {
	best := 0.0
	for row := range in.JSON().All() {
		if best = max(best, likeness(row)); best < format.Sure {
			continue
		}
		if dialect(row) == r {
			return format.Sure
		}
		return 0
	}
	if in.Mentions(banner) {
		for b := range blocks(in.Text) {
			if dialect(b.row) == r {
				return format.Sure
			}
			return 0
		}
	}
	if in.Mentions("output token throughput (tok/s)") {
		return max(best, 0.85)
	}
	return best
}

func likeness(row *tree.Node) float64 {
	return max(format.Marked(row, "model_id", "tokenizer_id", "num_prompts"), format.Marked(row, "duration", "completed", "total_input_tokens"),
		format.Marked(row, "completed", "total_output_tokens", "output_throughput"), format.Marked(row, "total_input_tokens", "total_output_tokens_retokenized"))
}

func dialect(row *tree.Node) Reader {
	if row.First("total_output_tokens_retokenized", "median_e2e_latency_ms", "server_info", "console_backend") != nil {
		return SGLang
	}
	return VLLM
}

// Read implements format.Reader.
func (r Reader) Read(in *format.Input, out *format.Output) {
	var results []block
	for _, row := range in.Rows(likeness) {
		results = append(results, block{row: row})
	}
	if results != nil {
		defer out.ReportJSON(in.JSON())
	} else {
		out.Form = "console"
	}
	if in.Mentions(banner) {
		results = slices.AppendSeq(results, format.Bounded(out, blocks(in.Text)))
		slices.SortStableFunc(results, func(a, b block) int { return a.row.Line() - b.row.Line() })
	}
	defer func() { out.File.Format = r.Name() }()
	for i, b := range results {
		out.File.Format = dialect(b.row).Name() // The format selects the JSON Schema for the row.
		if b.console && b.row.Cut() {
			out.ReportCut(b.row.Line(), "block")
		} else if out.ValidRow(b.row, "/$defs/result") {
			d := out.Numbered(i+1, b.row)
			readOutcome(d, b)
			readSetup(d, b)
			readWorkload(d, b)
			readMetrics(d, b.row)
		}
	}
}
