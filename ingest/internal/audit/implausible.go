package audit

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/bandwidth"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// forwardPassFormats are those of tools that cannot speculate.
var forwardPassFormats = []string{"llama-bench", "llama-batched-bench", "llama-sweep-bench"}

// includeDecoding lists the metrics that are too good if decode is.
var includeDecoding = append([]string{schema.DecodeTime, schema.E2E, schema.RequestsPerS}, dependents[schema.OutputTokens]...)

// implausible reports a decode rate above the ceiling that the memory bandwidth
// sets. It taints the rate only if every input is recorded.
func implausible(rep *report, d *format.Draft) {
	b := d.Bandwidth
	m, rate := bandwidth.RequestRate(d.Run)
	if !b.Known() || m == nil || m.Taint != "" {
		return
	}
	step, recorded := tokensPerStep(d.Run)
	if step == 0 || rate <= b.CeilingTPS*step {
		return
	}
	what := "faster than the memory allows"
	remedy := "Check the hardware, the model and the quant, and state the right ones in a sidecar or a path rule; or measure again."
	if !recorded {
		what = "faster than plain decoding allows"
		remedy = "If the run used speculation, state that setting in a sidecar or a path rule. " +
			"Otherwise check the hardware, the model and the quant."
	}
	f := rep.add(d.Run, schema.RuleImplausible, schema.Warning, fmt.Sprintf("%s at %s is %s: %s GB/s over %s GB a token gives %s tok/s",
		show.Noun(m.Name), show.Amount(m), what, show.Number(b.GBPerS), show.Number(b.BytesPerToken/1e9),
		show.Number(b.LimitTPS())), remedy)
	f.Pointer, f.Line, f.Fields = m.Pointer, m.Line, []string{m.Name}
	if step > 1 {
		f.Message += fmt.Sprintf(", and speculation at most %g times that", step)
	}
	if recorded && b.Recorded {
		f.Message += ", so it is not ranked"
		f.Fields = taint(d.Run, schema.RuleImplausible, lo.Union(f.Fields, present(d.Run, includeDecoding)))
	}
}

// tokensPerStep returns the most tokens that one pass over the weights can give,
// and whether the run records that. It is 0 under speculation of unknown length.
func tokensPerStep(r *schema.Run) (tokens float64, recorded bool) {
	drafts, _ := strconv.Atoi(r.Setting(schema.SettingDraftTokens))
	switch speculation := r.Speculation(); {
	case speculation != schema.SpeculationOn:
		return 1, speculation == schema.SpeculationOff || slices.Contains(forwardPassFormats, r.Source.Format)
	case drafts > 0:
		return float64(drafts) + 1, true
	}
	return 0, false
}
