package serving

import (
	"fmt"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// recompute checks the relations that take this format's own keys. The audit checks
// those among the metrics.
func recompute(d *format.Draft, row *tree.Node) {
	seconds, input, output := row.Get("duration").Num(), row.Get("total_input_tokens").Num(), row.Get("total_output_tokens").Num()
	slack := format.RoundingShare(seconds)
	d.RecomputeWithin(row.Get("output_throughput"), output/seconds, slack, "total_output_tokens / duration", schema.TotalOutputTPS)
	d.RecomputeWithin(row.Get("request_throughput"), row.Get("completed").Num()/seconds, slack, "completed / duration", schema.RequestsPerS)
	d.RecomputeWithin(row.First("total_token_throughput", "total_throughput"), (input+output)/seconds, slack, "all tokens / duration", schema.TotalTokenTPS)
	if mean := row.First("mean_e2el_ms", "mean_e2e_latency_ms"); mean.Num()/1000 > seconds*(1.01+slack) {
		d.Contradict(mean, "a request takes longer than the whole run", schema.E2E, schema.WallTime)
	}
	if d.Workload.Task == schema.TextGeneration && output > 0 && checkText(d, row) {
		checkZeros(d, row)
	}
}

// meanOrMedian returns a statistic such as mean_ttft_ms.
func meanOrMedian(row *tree.Node, series string) *tree.Node {
	return row.First("mean_"+series+"_ms", "median_"+series+"_ms")
}

// checkText compares the output tokens with those of the replies' text, and reports
// whether there was text. SGLang counts the requested length if the server reports
// none. But special tokens vanish from the text, so the gaps between chunks decide.
func checkText(d *format.Draft, row *tree.Node) bool {
	text, output := row.Get("total_output_tokens_retokenized"), row.Get("total_output_tokens").Num()
	share := text.Num() / output
	perChunk := meanOrMedian(row, "itl").Num() / meanOrMedian(row, "tpot").Num()
	timed := perChunk > 0 && !(row.Get("accept_length").Num() > 1 && !splitsGaps(row))
	message := fmt.Sprintf("the run counts %s output tokens, but their text holds %s", format.Short(output), format.Short(text.Num()))
	switch {
	case share < 0.1:
		d.ContradictRun(text, message+"; the server may have refused the requests")
		return false
	case share < 0.9 && timed && perChunk > 1.1:
		d.Contradict(text, fmt.Sprintf("%s, and they came %s ms apart where the time per token is %s ms; replies that stopped early were counted in full",
			message, format.Short(meanOrMedian(row, "itl").Num()), format.Short(meanOrMedian(row, "tpot").Num())), schema.OutputTokens)
	case share < 0.5 && !timed, share > 1.5:
		d.Contradict(text, message+"; the server may not have reported its usage", schema.OutputTokens)
	case share < 0.5:
		d.Notes = append(d.Notes, fmt.Sprintf("Only %.0f%% of the output tokens left text, as special tokens leave none. The gaps between chunks bear out the count.", 100*share))
	}
	return true
}

// checkZeros reports the times that the tool prints as 0 although tokens were counted.
func checkZeros(d *format.Draft, row *tree.Node) {
	ttft, tpot := meanOrMedian(row, "ttft"), meanOrMedian(row, "tpot")
	switch {
	case ttft.Num() == 0 && row.Get("total_output_tokens_retokenized") == nil && !(meanOrMedian(row, "itl").Num() > 0):
		d.ContradictRun(ttft, "the requests count as successful, but no token of theirs was seen to arrive")
	case ttft.Num() == 0 && tpot.Num() > 0:
		d.Contradict(ttft, ttft.Pointer()+" is 0, so it is left out, and the time per token includes the wait", schema.TTFT, schema.TPOT)
	case tpot.Num() == 0 && meanOrMedian(row, "itl").Num() > 0 && row.Get("total_output_tokens").Num() > 2*row.Get("completed").Num():
		d.Contradict(tpot, tpot.Pointer()+" is 0, which is no measurement and is left out", schema.TPOT)
	}
}
