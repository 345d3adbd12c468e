package offline

import (
	"cmp"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// Latency reads the format "vllm-latency".
var Latency = &format.Tool{
	Format: "vllm-latency", Likeness: format.Keys("avg_latency", "latencies", "percentiles"), Draft: readLatency,
	Blocks: format.Blocks{Phrases: []string{latencyPhrase}, Parse: parseLatency},
}

var (
	// averageLine wants the many digits that vLLM prints, as other scripts use the same words.
	averageLine    = format.Line(latencyPhrase, `Avg latency: (?P<avg_latency>-?\d+\.\d{7,}) seconds`)
	deviationLine  = format.Line("Std", `Std latency: (?P<std_latency>\S+) seconds`)
	percentileLine = format.Line("percentile", `(\d\d)% percentile latency: (\S+) seconds`)
)

func parseLatency(c *format.Console) {
	for c.Scan() {
		switch {
		case c.Is(averageLine):
			c.Start()
			c.PutGroups()
		case c.Open != nil && c.Is(deviationLine):
			c.PutGroups()
		case c.Open != nil && c.Is(percentileLine):
			c.Put("percentiles/"+c.Match[1], c.Match[2])
		default:
			readCall(c)
		}
	}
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

	m := schema.Metric{Name: schema.E2E, Clock: schema.ClockEngine, Samples: row.Get("latencies").Floats(), Repeats: true}
	m.N = cmp.Or(len(m.Samples), argument("num_iters", 30).Count())
	mean, median := row.Get("avg_latency"), row.Get("percentiles", "50")
	stats := []format.Stat{{Name: schema.StatMean, Node: mean}, {Name: schema.StatStdev, Node: row.Get("std_latency")}}
	for _, n := range row.Get("percentiles").Items() {
		if name := format.StatName("p" + n.Key()); name != "" {
			stats = append(stats, format.Stat{Name: name, Node: n})
		}
	}
	d.Distribution(m, format.Tail(stats), format.AsIs)
	d.Recompute(mean, statistics.Of(m.Samples, schema.StatMean), "the mean of latencies", schema.E2E)
	d.Recompute(median, statistics.Of(m.Samples, schema.StatMedian), "the median of latencies", schema.E2E)

	if sequences > 0 && (m.N%2 == 1 || m.N >= 10) {
		total := schema.Metric{Name: schema.TotalOutputTPS, Stat: schema.StatMedian, Clock: schema.ClockEngine, N: m.N}
		d.Derive(total, float64(sequences)*output.Num()/median.Num(), "batch size × output length / median latency", median)
	}
}
