// Package mlx reads what mlx_lm prints: the trials of `mlx_lm.benchmark`, which
// are one run, and the lines below each reply of `mlx_lm.generate`.
package mlx

import (
	"math"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "mlx-lm".
var Reader = &format.Tool{
	Format: "mlx-lm", Draft: read,
	Blocks: format.Blocks{Phrases: []string{"tokens-per-sec", "generation_tps="}, Parse: parse, Last: "generation_tps"},
}

var gigabytes, _ = format.ParseUnit("GB", "GiB")

// largestBatch is the completion_batch_size of mlx_lm's BatchGenerator, which its commands cannot change.
const largestBatch = 32

func read(d *format.Draft, r *format.Result) {
	row, call := r.Node, &r.Call
	d.Engine.Spelling, d.Model.Spelling = "MLX", call.Value("model")
	d.Set("kv_bits", call.Value("kv_bits"), schema.FromFile)
	d.Set(schema.SettingBatch, call.Value("prefill_step_size"), schema.FromFile)
	if call.Value("draft_model") != "" {
		d.Set(schema.SettingSpeculation, "draft model", schema.FromFile)
	}
	input, output, batch := row.Get("prompt_tokens"), row.Get("generation_tokens"), row.Get("batch_size")
	prompt, generation := row.Get("prompt_tps"), row.Get("generation_tps")
	d.Workload.Concurrency = batch.IntPtr()
	switch {
	case row.Get("trials") != nil:
		d.Workload.InputTokens, d.Workload.OutputTokens = input.IntPtr(), output.IntPtr()
		mean := func(key string) float64 { return statistics.Of(samples(row, key), schema.StatMean) }
		d.Recompute(prompt, mean("prompt_tps"), "the mean of the trials", schema.PrefillTPS+" "+schema.TotalPrefillTPS)
		d.Recompute(generation, mean("generation_tps"), "the mean of the trials", schema.DecodeTPS+" "+schema.TotalDecodeTPS)
	case batch.Num() == 1:
		d.Lengths(input.Num(), output.Num(), 0, 0)
		d.Describe(row, format.Field{Name: schema.InputTokens, At: "prompt_tokens"},
			format.Field{Name: schema.OutputTokens, At: "generation_tokens"})
	default:
		d.Lengths(input.Num()/batch.Num(), output.Num()/batch.Num(), 0, 0)
	}

	if batch.Num() > 1 || row.Get("batched").Is(true) {
		d.Add(timed(row, schema.TotalDecodeTPS, "generation_tps"), generation, format.AsIs)
		d.Add(timed(row, schema.TotalPrefillTPS, "prompt_tps"), prompt, format.AsIs)
		if batch.Num() > largestBatch {
			d.Notes = append(d.Notes, "mlx_lm decodes at most 32 sequences at once and queues the rest, so one user's rate is unknown.")
		} else {
			d.Derive(timed(row, schema.DecodeTPS, ""), generation.Num()/batch.Num(), "generation_tps / batch_size", generation)
		}
	} else {
		d.DecodeOverSteps(timed(row, schema.DecodeTPS, "generation_tps"), generation, output)
		d.Add(timed(row, schema.PrefillTPS, "prompt_tps"), prompt, format.AsIs)
		d.ShortPrompt(input)
	}
	readTimes(d, row)
	memory := schema.Metric{Name: schema.GPUMemory}
	if call.Typed["hostfile"] != "" || strings.Contains(call.Typed["hosts"], ",") { // These are mlx.launch's.
		d.Set(schema.SettingDistributed, "on", schema.FromFile)
		d.Notes = append(d.Notes, "The run spans machines: mlx.launch spread the model, and only the first machine printed its memory.")
		memory.Case = "first machine"
	} else {
		d.Ran(call.Command)
	}
	if peak := row.Get("peak_memory"); peak.Num() > 0 {
		d.Add(memory, peak, gigabytes)
	}
}

// timed describes a figure, with the trials' values of a key as its samples.
func timed(row *tree.Node, name, key string) schema.Metric {
	m := schema.Metric{Name: name, Clock: schema.ClockEngine, N: 1}
	if trials := row.Get("trials"); trials != nil {
		m.Stat, m.Repeats, m.N = schema.StatMean, true, len(trials.Items())
		m.Samples = samples(row, key)
	}
	return m
}

// samples returns a key's value in each trial, or nil unless the file shows all.
func samples(row *tree.Node, key string) (values []float64) {
	for i, trial := range row.Get("trials").Items() {
		if trial.Get("trial").Count() != i+1 || math.IsNaN(trial.Get(key).Num()) {
			return nil
		}
		values = append(values, trial.Get(key).Num())
	}
	return values
}

// readTimes reads the time of each whole trial, which the tool does not average.
func readTimes(d *format.Draft, row *tree.Node) {
	m := timed(row, schema.E2E, "total_time")
	if m.Samples == nil {
		return
	}
	first := row.Get("trials").Items()[0].Get("total_time")
	d.Derive(m, statistics.Of(m.Samples, schema.StatMean), "the mean of total_time", first)

	total := timed(row, schema.TotalOutputTPS, "total_time")
	for i, seconds := range total.Samples {
		total.Samples[i] = row.Get("batch_size").Num() * row.Get("generation_tokens").Num() / seconds
	}
	d.Derive(total, statistics.Of(total.Samples, schema.StatMean), "the mean of batch_size × generation_tokens / total_time", first)
}
