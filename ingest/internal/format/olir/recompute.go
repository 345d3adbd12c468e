package olir

import (
	"fmt"
	"math"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// recompute checks each request's rate, and the record's totals against its
// requests. The audit checks statistics against their samples.
func recompute(d *format.Draft, record *tree.Node, completed []*tree.Node, f figures) {
	recomputeGates(d, record)
	if len(completed) == 0 {
		return
	}
	var output, found, hidden float64
	firstToken, lastToken := math.Inf(1), math.Inf(-1)
	for _, r := range completed {
		tokens, ttft, total := r.Get("output_tokens").Num(), r.Get("ttft_s").Num(), r.Get("total_s").Num()
		switch {
		case ttft <= 0:
			d.Contradict(r.Get("ttft_s"), r.Pointer()+" completed with a first token after 0 s", schema.TTFT)
		case total < ttft || total <= 0:
			d.Contradict(r.Get("total_s"), r.Pointer()+" ends before its first token", schema.TTFT, schema.E2E)
		default:
			d.Recompute(r.Get("decode_tps"), (tokens-1)/(total-ttft), "(output_tokens - 1) / (total_s - ttft_s)", schema.DecodeTPS)
		}
		output += tokens
		found, hidden = found+r.Get("needle_correct").Num(), hidden+r.Get("needle_total").Num()
		firstToken, lastToken = min(firstToken, ttft), max(lastToken, total)
	}
	d.Recompute(f.totals["requests_ok"], float64(len(completed)), "counting the requests", schema.Success)
	if len(completed) < len(d.Requests) {
		return // The totals may or may not count the requests that failed.
	}
	d.Recompute(f.totals["needle_correct"], found, "the sum over the requests", schema.Quality)
	d.Recompute(f.totals["needle_total"], hidden, "the sum over the requests", schema.Quality)
	wall := f.units[schema.WallTime].Convert(f.totals["wall_seconds"].Num())
	d.Recompute(f.totals["aggregate_e2e_tps"], output/wall, "all output tokens / wall_seconds", schema.TotalOutputTPS)
	if wall < lastToken && !format.Agrees(wall, lastToken, 0) {
		d.Contradict(f.totals["wall_seconds"], "the run is shorter than its longest request", schema.WallTime, schema.TotalOutputTPS)
	}
	// Requests have no start times, so this holds only if they all ran at once.
	if format.Agrees(wall, lastToken, 0) && d.Workload.Concurrency != nil && *d.Workload.Concurrency == len(completed) {
		d.RecomputeWithin(f.totals["aggregate_decode_tps"], (output-float64(len(completed)))/(lastToken-firstToken),
			math.Abs(wall-lastToken)/(lastToken-firstToken), "later tokens / (last token - first token)", schema.TotalDecodeTPS)
	}
}

// recomputeGates checks a suite's count against the gate of the same name.
func recomputeGates(d *format.Draft, record *tree.Node) {
	observed := map[string]string{}
	for _, gate := range d.Gates {
		observed[gate.Name] = gate.Observed
	}
	for _, suite := range record.Get("quality").Items() {
		var passed, total float64
		if _, err := fmt.Sscanf(observed[suite.Get("suite").Text()], "%g/%g", &passed, &total); err == nil {
			d.Recompute(suite.Get("passed"), passed, "its gate", schema.Quality)
			d.Recompute(suite.Get("total"), total, "its gate", schema.Quality)
		}
	}
}
