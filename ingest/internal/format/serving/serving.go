// Package serving reads the serving benchmarks of vLLM and SGLang, which share
// an ancestor and most of their keys. One JSON object or console block is one
// run. Blocks become objects with the keys of the JSON form.
package serving

import (
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// A Reader reads one of the two formats.
type Reader struct{ *format.Tool }

// The readers.
var (
	VLLM   = reader(vllm)
	SGLang = reader(sglang)
)

const vllm, sglang = "vllm-bench", "sglang-bench"

func reader(name string) Reader {
	return Reader{&format.Tool{Format: name, Likeness: likeness, Blocks: blocks, Dialect: dialect, Draft: read}}
}

// Detect implements format.Reader. A file that compares both tools is in the
// format of its first result.
func (r Reader) Detect(in *format.Input) float64 {
	var first *tree.Node
	best := in.Best(func(row *tree.Node) float64 {
		first = row // The search ends at the first row that is sure.
		return likeness(row)
	})
	if best < format.Sure {
		if printed := r.Find(in); printed != nil {
			first, best = printed[0].Node, format.Sure
		} else if in.Mentions("output token throughput (tok/s)") {
			best = max(best, 0.85)
		}
	}
	if best >= format.Sure && dialect(first) != r.Format {
		return 0
	}
	return best
}

func likeness(row *tree.Node) float64 {
	return max(format.Marked(row, "model_id", "tokenizer_id", "num_prompts"), format.Marked(row, "duration", "completed", "total_input_tokens"),
		format.Marked(row, "completed", "total_output_tokens", "output_throughput"), format.Marked(row, "total_input_tokens", "total_output_tokens_retokenized"))
}

func dialect(row *tree.Node) string {
	if row.First("total_output_tokens_retokenized", "median_e2e_latency_ms", "server_info", "console_backend") != nil {
		return sglang
	}
	return vllm
}

func read(d *format.Draft, r *format.Result) {
	b := block{r}
	d.Tally(b.number("completed"), b.sent(), "completed / requests sent", r.Get("completed"))
	readSetup(d, b)
	readWorkload(d, b)
	readMetrics(d, r.Node)
}
