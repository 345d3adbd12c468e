package offline

import (
	"cmp"
	"math"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Throughput reads the format "vllm-throughput".
var Throughput = &format.Tool{
	Format: "vllm-throughput", Blocks: blocks(throughputPhrase, throughputLine), Draft: readThroughput,
	Likeness: format.Keys("elapsed_time", "num_requests", "total_num_tokens", "requests_per_second", "tokens_per_second"),
}

// outputTokens returns the output tokens that the prompt tokens and the rates imply.
func outputTokens(row *tree.Node) float64 {
	total, output := row.Get("tokens_per_second").Num(), row.Get("output_tokens_per_second").Num()
	return row.Get("total_prompt_tokens").Num() * output / (total - output)
}

// requestCount returns the number of requests, or NaN. The console has none, but
// its rates and counts give one within their rounding, which an argument must fit.
func requestCount(row *format.Result) float64 {
	if count, ok := row.Get("num_requests").Float(); ok {
		return count
	}
	rate, stated := row.Get("requests_per_second").Num(), row.Call.Count("processed prompts", "num_prompts").Num()
	seconds := (row.Get("total_prompt_tokens").Num() + row.Get("total_output_tokens").Num()) / row.Get("tokens_per_second").Num()
	low, high := math.Ceil((rate-0.0051)*seconds), math.Floor((rate+0.0051)*seconds)
	switch {
	case math.IsNaN(seconds) || (stated >= low && stated <= high):
		return stated
	case high-low <= 0.02*low:
		return math.Round((low + high) / 2)
	}
	return math.NaN()
}

func readThroughput(d *format.Draft, row *format.Result) {
	call := &row.Call
	readSetup(d, call)
	// Without a path, the default of sharegpt falls back to random prompts.
	if call.Value("dataset_path", "dataset") != "" || call.Value("dataset_name") != "sharegpt" {
		d.Dataset(call.Value("dataset_name"))
	}
	requests, total, output := row.Get("requests_per_second"), row.Get("tokens_per_second"), row.Get("output_tokens_per_second")
	// The tool counts a prompt as one request, and adds up the tokens of its n replies.
	count, perPrompt := requestCount(row), float64(max(1, call.Count("n").Count()))
	if count >= 1 && count*perPrompt < 1e9 {
		d.Workload.Concurrency = new(int(count * perPrompt)) // All requests are handed over at once.
	}
	inputLength, outputLength := row.Get("total_prompt_tokens").Num()/count, row.Get("total_output_tokens").Num()/count
	if math.IsNaN(inputLength+outputLength) && requests.Num() >= 0.1 {
		inputLength, outputLength = (total.Num()-output.Num())/requests.Num(), output.Num()/requests.Num()
	}
	prefix := cmp.Or(call.Count("random_prefix_len").Count(), call.Count("prefix_len").Count())
	inputLength, outputLength = d.SharedPrefix(float64(prefix), inputLength), outputLength/perPrompt
	nominalInput, nominalOutput := call.Count("input_len", "random_input_len").Num(), call.Count("output_len", "random_output_len").Num()
	if math.IsNaN(outputLength) && format.Agrees(nominalInput+nominalOutput, total.Num()/requests.Num(), 0.05) {
		inputLength, outputLength = nominalInput, nominalOutput
	}
	d.Lengths(inputLength, outputLength, nominalInput, nominalOutput)

	engine := format.Clocked(schema.RequestsPerS, schema.ClockEngine)
	d.Add(format.Clocked(schema.TotalOutputTPS, schema.ClockEngine), output, format.AsIs)
	d.Add(format.Clocked(schema.TotalTokenTPS, schema.ClockEngine), total, format.AsIs)
	switch {
	case requests.Num() == 0: // The console rounds a slow run's rate to 0.00.
	case perPrompt > 1:
		d.Derive(engine, requests.Num()*perPrompt, "requests_per_second × n", requests)
	default:
		d.Add(engine, requests, format.AsIs)
	}
	d.Map(row.Node, engine, format.Field{Name: schema.WallTime, At: "elapsed_time"})
	seconds := row.Get("elapsed_time")
	d.Recompute(total, row.Get("total_num_tokens").Num()/seconds.Num(), "total_num_tokens / elapsed_time", schema.TotalTokenTPS)
	d.Recompute(requests, row.Get("num_requests").Num()/seconds.Num(), "num_requests / elapsed_time", schema.RequestsPerS)
	prompts, replies := row.Get("total_prompt_tokens").Num(), row.Get("total_output_tokens").Num()
	d.RecomputeWithin(output, total.Num()*replies/(prompts+replies), format.RoundingShare(total.Num()),
		"the output's share of the total rate", schema.TotalOutputTPS)
	if output.Num() > total.Num() { // The audit skips this once either is in doubt, which would leave a wrong total ranked.
		d.Contradict(output, "the output rate exceeds the total rate, which includes it", schema.TotalOutputTPS, schema.TotalTokenTPS)
	}
}
