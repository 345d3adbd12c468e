// Package matrix reads A/B matrices: arms of cells keyed pN-oM-cK. One cell of
// one arm is one run, and the file is a study.
package matrix

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "ab-matrix".
var Reader = &format.Document{Format: "ab-matrix", Likeness: likeness, Draft: read}

func likeness(root *tree.Node) float64 {
	if arms, _ := findArms(root); len(arms) > 0 {
		return format.Sure
	}
	return 0.9 * format.Likeness(root, "primary", "model_revision", "quantization", "limits")
}

var cellKey = regexp.MustCompile(`^p(\d{1,9})-o(\d{1,9})-c(\d{1,9})$`)

func isCell(n *tree.Node) bool {
	return strings.HasPrefix(n.Key(), "p") && cellKey.MatchString(n.Key())
}

// findArms returns the objects that hold measured cells, and those that hold
// claims about cells, wherever they sit.
func findArms(n *tree.Node) (arms, comparisons []*tree.Node) {
	if n.Kind() != tree.Object {
		return nil, nil
	}
	cells, measured := false, false
	for _, kid := range n.Items() {
		if isCell(kid) {
			cells = true
			measured = measured || format.Likeness(kid, "e2e_s", "ttft_s", "decode_tokens_s", "aggregate_output_tokens_s", "errors") > 0
			continue
		}
		a, c := findArms(kid)
		arms, comparisons = append(arms, a...), append(comparisons, c...)
	}
	if measured {
		arms = append(arms, n)
	} else if cells {
		comparisons = append(comparisons, n)
	}
	return arms, comparisons
}

// An arm is a node of cells, with the runs that were drafted from them.
type arm struct {
	*schema.Arm
	node  *tree.Node
	cells map[string]*format.Draft
}

func read(out *format.Output, root *tree.Node) {
	if !out.ValidExcept(root, "", isCell) {
		return
	}
	nodes, comparisons := findArms(root)
	if len(nodes)+len(comparisons) > limits.Arms {
		out.Exceed("the file", limits.Arms, "arm")
		return
	}
	var arms []*arm
	for _, node := range nodes {
		a := &arm{out.Arm(armName(node, nodes)), node, map[string]*format.Draft{}}
		for _, cell := range node.Items() {
			if isCell(cell) && out.Valid(cell, "/$defs/cell") {
				d := out.Named(a.Name+"/"+cell.Key(), cell)
				d.Arm, d.InRounds, a.cells[cell.Key()] = a.Name, true, d
				readSetup(d, root)
				readCell(d, cell)
			}
		}
		readArmFacts(out, a, root)
		arms = append(arms, a)
	}
	readHeadline(out, arms, root.Get("primary"))
	for _, comparison := range comparisons {
		readComparison(out, arms, comparison)
	}
	readStudyDetails(out.Study, root, slices.Concat(nodes, comparisons))
}

// armName is the arm's key, or its whole path where another arm has that key.
func armName(node *tree.Node, all []*tree.Node) string {
	if slices.ContainsFunc(all, func(other *tree.Node) bool { return other != node && other.Key() == node.Key() }) {
		return strings.TrimPrefix(node.Pointer(), "/")
	}
	return cmp.Or(node.Key(), "main")
}

var setupFields = []format.Field{
	{Name: schema.FieldModel, At: "model"}, {Name: "Model revision", At: "model_revision"},
	{Name: "settings.context", At: "limits/max_context_including_output"}, {Name: "settings.slots", At: "limits/max_scheduled_requests"},
	{Name: "settings.prefix_cache", At: "limits/prefix_cache"}, {Name: "settings.speculation", At: "limits/speculation"},
}

func readSetup(d *format.Draft, root *tree.Node) {
	if text := root.Get("quantization").Text(); names.QuantIn(text) != "" {
		d.Quant.Spelling = text
	} else {
		d.Detail("Quantisation", root.Get("quantization"))
	}
	d.Describe(root, setupFields...)
	d.Set(schema.SettingKVType, strings.ToLower(root.Get("limits", "kv_precision").Text()), schema.FromFile)
	d.Expect = format.ExpectSetup(schema.DecodeTPS, schema.TTFT, schema.E2E)
}

var cellFields = []format.Field{
	{Name: schema.TotalOutputTPS, At: "aggregate_output_tokens_s"}, {Name: schema.RequestsPerS, At: "requests_s"},
	{Name: schema.GPUMemory + ".max", At: "peak_sampled_vram_bytes", Unit: format.Bytes},
	{Name: schema.InputTokens + ".total", At: "actual_input_tokens"}, {Name: schema.OutputTokens + ".total", At: "actual_output_tokens"},
	{Name: "Rounds", At: "runs"}, {Name: "Reasoning tokens", At: "reasoning_tokens"}, {Name: "Answer tokens", At: "final_answer_tokens"},
	{Name: "Format tokens", At: "format_tokens"}, {Name: "Other tokens", At: "other_body_tokens"},
	{Name: "Tokens after the stop", At: "post_stop_tokens"}, {Name: "Replies without an answer", At: "no_final_channel_requests"},
}

func readCell(d *format.Draft, cell *tree.Node) {
	shape := cellKey.FindStringSubmatch(cell.Key())
	for i, length := range []**int{&d.Workload.InputTokens, &d.Workload.OutputTokens, &d.Workload.Concurrency} {
		n, _ := strconv.Atoi(shape[i+1]) // The key's pattern allows only small numbers.
		*length = &n
	}
	timed := cell.Get("n").Num()
	if n := cell.Get("e2e_s", "n"); n.Known() {
		timed = n.Num()
	} else if !cell.Get("e2e_s").Known() && cell.Get("errors").Num() >= timed {
		timed = 0
	}
	if errors := cell.Get("errors"); errors.Known() && timed >= 0 {
		d.Tally(timed, timed+errors.Num(), "timed requests / (timed requests + errors)", cell)
	}

	for _, series := range [][2]string{
		{schema.DecodeTPS, "decode_tokens_s"}, {schema.TTFT, "ttft_s"}, {schema.E2E, "e2e_s"},
		{schema.TPOT, "tpot_s"}, {schema.ITL, "single_token_itl_s"}, {schema.RequestOutputTPS, "output_tokens_s"},
	} {
		stats := cell.Get(series[1])
		m := schema.Metric{Name: series[0], Clock: schema.ClockClient, N: stats.Get("n").Count(), Repeats: true}
		d.Distribution(m, format.Stats(nil, stats), format.AsIs)
	}
	d.Map(cell, schema.Metric{Clock: schema.ClockClient}, cellFields...)
	for _, phase := range [][2]string{
		{schema.PrefillTime, "vllm:request_prefill_time_seconds"}, {schema.DecodeTime, "vllm:request_decode_time_seconds"},
	} {
		histogram := cell.Get(phase[1])
		m := schema.Metric{Name: phase[0], Stat: schema.StatMean, Clock: schema.ClockServer, N: histogram.Get("count").Count()}
		d.Add(m, histogram.Get("mean_s"), format.AsIs)
		d.Recompute(histogram.Get("mean_s"), histogram.Get("sum_s").Num()/histogram.Get("count").Num(), "sum_s / count", phase[0])
	}
	recomputeCell(d, cell, timed)
}

func recomputeCell(d *format.Draft, cell *tree.Node, requests float64) {
	length := cell.Get("actual_output_tokens").Num() / requests
	d.CheckRequested(cell.Get("actual_output_tokens"), length, float64(*d.Workload.OutputTokens))
	d.Recompute(cell.Get("aggregate_output_tokens_s"), length*cell.Get("requests_s").Num(),
		"requests_s × output tokens per request", schema.TotalOutputTPS)
	recomputeRate(d, cell.Get("decode_tokens_s"), cell.Get("tpot_s"), 1, "1 / tpot_s", schema.DecodeTPS)
	if length != float64(*d.Workload.OutputTokens) {
		return // The formulas below need replies of one length.
	}
	recomputeRate(d, cell.Get("output_tokens_s"), cell.Get("e2e_s"), length, "output tokens / e2e_s", schema.RequestOutputTPS+" "+schema.E2E)
	d.Recompute(cell.Get("e2e_s", "mean"), cell.Get("ttft_s", "mean").Num()+cell.Get("tpot_s", "mean").Num()*(length-1),
		"ttft_s + tpot_s × (output tokens - 1)", schema.E2E)
}

// recomputeRate checks a rate against the time that it inverts. The extremes
// invert exactly. The median of an even count does so to within the square of
// the range.
func recomputeRate(d *format.Draft, rate, time *tree.Node, tokens float64, formula, fields string) {
	least, most, median := time.Get("min").Num(), time.Get("max").Num(), time.First("median", "p50").Num()
	d.Recompute(rate.Get("max"), tokens/least, formula, fields)
	d.Recompute(rate.Get("min"), tokens/most, formula, fields)
	slack := (most - least) * (most - least) / (4 * least * most)
	if !(slack >= 0) {
		slack = 0.05
	}
	d.RecomputeWithin(rate.First("median", "p50"), tokens/median, slack, formula, fields)
}
