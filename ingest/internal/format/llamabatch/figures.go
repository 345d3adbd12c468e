package llamabatch

import (
	"math"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

func (r Reader) readRow(d *format.Draft, row *tree.Node, start *llamalog.Start) {
	for _, n := range row.Items() {
		llamalog.SetParameter(d, n.Key(), n.Text())
	}
	r.describe(d, start, row.Get("pp").Count())
	d.Workload.InputTokens, d.Workload.OutputTokens = row.Get("pp").IntPtr(), row.Get("tg").IntPtr()
	if r == Batched {
		readBatch(d, row)
		return
	}
	d.Workload.Depth, d.Workload.Concurrency = row.Get("n_kv").IntPtr(), new(1)
	readPhase(d, row, "tg", 1, schema.DecodeTPS)
	readPhase(d, row, "pp", 1, schema.PrefillTPS)
	d.Expect = []string{schema.DecodeTPS, schema.PrefillTPS}
}

func (r Reader) describe(d *format.Draft, start *llamalog.Start, prompt int) {
	start.Describe(d, prompt)
	if r == Sweep && !start.ShowsEngine() {
		d.Engine.Spelling = "" // The tool is ik_llama.cpp's, but is often built against llama.cpp to compare the two.
	}
}

func timed(name string) schema.Metric {
	return schema.Metric{Name: name, Clock: schema.ClockEngine, N: 1}
}

// timeSlack returns the share by which a table's three decimals can move a time.
func timeSlack(seconds *tree.Node) float64 {
	return 0.0005 / math.Max(seconds.Num()-0.0005, 1e-9)
}

// readPhase records the rate of "pp" or "tg", which counts the tokens of that many
// sequences, as each of the metrics.
func readPhase(d *format.Draft, row *tree.Node, phase string, sequences float64, metrics ...string) {
	tokens, rate, seconds := row.Get(phase).Num(), row.Get("speed_"+phase), row.Get("t_"+phase)
	if tokens == 0 {
		return
	}
	for _, name := range metrics {
		d.Add(timed(name), rate, format.AsIs)
	}
	if phase == "tg" && sequences > 1 {
		metrics = append(metrics, schema.DecodeTPS)
	}
	d.RecomputeWithin(rate, sequences*tokens/seconds.Num(), timeSlack(seconds), "its tokens / t_"+phase, strings.Join(metrics, " "))
}

// sharesPrompt reports whether the batch processed one prompt for all its sequences.
// Without the line of settings, the rate shows it.
func sharesPrompt(row *tree.Node) bool {
	if stated, ok := row.Get("is_pp_shared").Float(); ok {
		return stated != 0
	}
	return format.Agrees(row.Get("speed_pp").Num(), row.Get("pp").Num()/row.Get("t_pp").Num(), timeSlack(row.Get("t_pp"))) && row.Get("t_pp").Num() > 0.002
}

func readBatch(d *format.Draft, row *tree.Node) {
	batch, prompt, reply, seconds := row.Get("pl").Num(), row.Get("pp").Num(), row.Get("tg").Num(), row.Get("t")
	d.Workload.Depth, d.Workload.Concurrency = new(0), row.Get("pl").IntPtr()
	prompts := batch
	switch {
	case batch == 1:
		readPhase(d, row, "tg", 1, schema.DecodeTPS, schema.TotalDecodeTPS)
		readPhase(d, row, "pp", 1, schema.PrefillTPS, schema.TotalPrefillTPS)
	case sharesPrompt(row):
		prompts, d.Workload.Cache = 1, schema.CacheWarm
		d.Notes = append(d.Notes, "All sequences share one prompt, which is processed once.")
		readPhase(d, row, "tg", batch, schema.TotalDecodeTPS)
		readPhase(d, row, "pp", 1, schema.PrefillTPS)
	default:
		readPhase(d, row, "tg", batch, schema.TotalDecodeTPS)
		readPhase(d, row, "pp", batch, schema.TotalPrefillTPS)
	}
	switch separate := row.Get("is_tg_separate").Num() == 1; {
	case batch > 1 && separate:
		d.Doubt("the sequences were decoded one after another (-tgs), so the figures are not those of users at once")
	case batch > 1 && reply > 0:
		d.Derive(timed(schema.DecodeTPS), row.Get("speed_tg").Num()/batch, "speed_tg / pl", row.Get("speed_tg"))
	}

	if seconds.Num() > 0 {
		d.Add(timed(schema.E2E), seconds, format.AsIs)
		if reply > 0 && timeSlack(seconds) < 0.01 {
			d.Derive(timed(schema.TotalOutputTPS), batch*reply/seconds.Num(), "pl × tg / t", seconds)
		}
		d.RecomputeWithin(seconds, row.Get("t_pp").Num()+row.Get("t_tg").Num(), 3*timeSlack(seconds), "t_pp + t_tg", schema.E2E+" "+schema.TotalOutputTPS)
	}
	// Some builds count a shared prompt once, and others once for each sequence.
	if total := row.Get("speed"); prompts == batch && d.Add(timed(schema.TotalTokenTPS), total, format.AsIs) {
		d.RecomputeWithin(total, batch*(prompt+reply)/seconds.Num(), timeSlack(seconds), "all tokens / t", schema.TotalTokenTPS)
	}
	d.Expect = []string{schema.TotalDecodeTPS}
}
