package offline

import (
	"cmp"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Latency reads the format "vllm-latency".
var Latency = &format.Tool{
	Format: "vllm-latency", Likeness: format.Keys("avg_latency", "latencies", "percentiles"), Draft: readLatency,
	Blocks: blocks(latencyPhrase, averageLine),
}

func readLatency(d *format.Draft, row *format.Result) {
	readSetup(d, &row.Call)
	// The defaults are the tool's, and a file of arguments may replace them.
	argument := func(name string, fallback float64) *tree.Node { return row.Call.CountOr(fallback, name, "config") }
	w, output := &d.Workload, argument("output_len", 128)
	w.InputTokens, w.OutputTokens = argument("input_len", 32).IntPtr(), output.IntPtr()
	sequences := argument("batch_size", 8).Count() * max(1, row.Call.Count("n").Count())
	if sequences > 0 {
		w.Concurrency = &sequences
	}

	m := schema.Metric{Clock: schema.ClockEngine, Samples: row.Get("latencies").Floats(), Repeats: true}
	m.N = cmp.Or(len(m.Samples), argument("num_iters", 30).Count())
	d.Map(row.Node, m, format.Field{Name: schema.E2E, Stats: "*_latency percentiles/*", Tail: true})

	if median := row.Get("percentiles", "50"); sequences > 0 && (m.N%2 == 1 || m.N >= 10) {
		total := schema.Metric{Name: schema.TotalOutputTPS, Stat: schema.StatMedian, Clock: schema.ClockEngine, N: m.N}
		d.Derive(total, float64(sequences)*output.Num()/median.Num(), "batch size × output length / median latency", median)
	}
}
