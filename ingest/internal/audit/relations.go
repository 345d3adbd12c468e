package audit

import (
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// relations hold among the metrics of a run, whatever its format. Most are exact
// only for requests that are all alike, so their margins cover honest load tests
// whose lengths vary a hundredfold.
var relations = []func(*format.Draft){
	repliesHaveTokens, firstTokensTimed, gapsFitTokens, decodeHasSteps, cachedWithinPrompt, partsWithinTotals, decodeInvertsTPOT,
	phasesAddUp, prefillWithinWait, peakAboveMean, latencyWithinRun, energyFitsPower,
	usersWithinLimit, totalWithinUsers, usersReached, totalFitsLatency, rateOffered,
}

// shortReply is the length below which the first token distorts rates.
const shortReply = 16

// checkRelations skips a run with one figure, a failed one, and any task but text generation.
func checkRelations(d *format.Draft) {
	if len(d.Metrics) < 2 || d.Status == schema.Failed || d.Workload.Task != schema.TextGeneration {
		return
	}
	for _, check := range relations {
		check(d)
	}
}

// violate records a broken relation at the first of the metrics that the run has,
// unless an earlier mismatch has put one of them in doubt and so explains it.
func violate(d *format.Draft, message string, metrics ...string) {
	metrics = present(d.Run, metrics)
	wholeRun := slices.ContainsFunc(d.Mismatches, func(m format.Mismatch) bool { return m.WholeRun })
	if len(metrics) == 0 || wholeRun || contradicted(d, schema.OutputTokens) || contradicted(d, metrics...) {
		return
	}
	at, _ := lo.Find(d.Metrics, func(m schema.Metric) bool { return m.Name == metrics[0] })
	d.Mismatches = append(d.Mismatches, format.Mismatch{Pointer: at.Pointer, Line: at.Line, Fields: metrics, Message: message})
}

// contradicted reports whether a mismatch names one of these fields.
func contradicted(d *format.Draft, fields ...string) bool {
	return slices.ContainsFunc(d.Mismatches, func(m format.Mismatch) bool { return lo.Some(m.Fields, fields) })
}

// violateRun records a broken relation that voids all of a run's speeds.
func violateRun(d *format.Draft, message string) {
	if !slices.ContainsFunc(d.Mismatches, func(m format.Mismatch) bool { return m.WholeRun }) {
		at := d.Source
		d.Mismatches = append(d.Mismatches, format.Mismatch{Pointer: at.Pointer, Line: at.Line, WholeRun: true, Message: message})
	}
}

// violateCount records that the output tokens were miscounted.
func violateCount(d *format.Draft, message string) {
	before := len(d.Mismatches)
	violate(d, message, schema.OutputTokens, schema.TPOT, schema.DecodeTPS)
	if len(d.Mismatches) > before && !d.Has(schema.OutputTokens) {
		d.Mismatches[before].Fields = append(d.Mismatches[before].Fields, present(d.Run, dependents[schema.OutputTokens])...)
	}
}

func repliesHaveTokens(d *format.Draft) {
	asked := d.Workload.OutputTokens
	if meanOf(d.Run, schema.OutputTokens) == 0 && d.Has(schema.RequestsPerS) && (asked == nil || *asked > 0) {
		violateRun(d, "the requests count as successful, but their replies have no tokens")
	}
}

// firstTokensTimed reports the zeros that some clients enter for a reply without text.
func firstTokensTimed(d *format.Draft) {
	if ttft := d.Metric(schema.TTFT); ttft != nil && ttft.Clock == schema.ClockClient && statOf(d.Run, schema.TTFT, schema.StatMin) == 0 {
		violate(d, "some replies had no first token, and count as 0 s", schema.TTFT)
	}
}

// decodeHasSteps spares an engine's own clock, which can time a single forward pass.
func decodeHasSteps(d *format.Draft) {
	decode := d.Metric(schema.DecodeTPS)
	if decode != nil && decode.Clock != schema.ClockEngine && meanOf(d.Run, schema.OutputTokens) == 1 {
		violate(d, "a reply of one token has no decode rate, as its token comes with the prompt", schema.DecodeTPS, schema.DecodeTime)
	}
}

func cachedWithinPrompt(d *format.Draft) {
	cached, input := meanOf(d.Run, schema.CachedTokens), inputLength(d.Run)+firstKnown(orNaN(d.Workload.Depth), 0)
	// A chat template adds tokens that a client does not count.
	if cached > 1.1*input+64 {
		violate(d, sentence("%v tokens came from cache, of a prompt of %v", cached, input),
			schema.CachedTokens, schema.PrefillTPS, schema.TotalPrefillTPS)
	}
}

func partsWithinTotals(d *format.Draft) {
	r := d.Run
	for _, pair := range [][2]string{{schema.TotalOutputTPS, schema.TotalTokenTPS}, {schema.Goodput, schema.RequestsPerS}} {
		if part, whole := meanOf(r, pair[0]), meanOf(r, pair[1]); part > 1.02*whole && exceeds(part, whole) {
			violate(d, sentence("%v (%v) is above %v (%v), which includes it", pair[0], part, pair[1], whole), pair[:]...)
		}
	}
	rate, output := meanOf(r, schema.RequestsPerS), meanOf(r, schema.TotalOutputTPS)
	if most := (rate + format.Rounding(rate)) * outputLength(r); output > 1.5*most {
		violate(d, sentence("total output is %v tok/s, but requests a second × output length gives %v", output, rate*outputLength(r)),
			schema.TotalOutputTPS, schema.RequestsPerS)
	}
	whole, decode := typical(r, schema.RequestOutputTPS), typical(r, schema.DecodeTPS)
	if whole > 1.5*decode && !(outputLength(r) < shortReply) {
		violate(d, sentence("output is faster with the wait for the first token (%v tok/s) than without (%v)", whole, decode),
			schema.RequestOutputTPS, schema.DecodeTPS)
	}
}

func decodeInvertsTPOT(d *format.Draft) {
	decode, tpot := d.Metric(schema.DecodeTPS), d.Metric(schema.TPOT)
	if decode == nil || tpot == nil || decode.Stat != tpot.Stat || decode.Clock != tpot.Clock {
		return
	}
	most := 3.0 // A mean of rates exceeds one over the mean time.
	if decode.Stat == schema.StatSingle || (decode.Stat == schema.StatMedian && decode.N >= 10) {
		most = 1.1
	}
	if decode.Stat == schema.StatMedian && decode.N%2 == 0 && decode.N > 0 {
		// Both medians are the mean of two middle values, a and b, so their product is (a + b)² / 4ab.
		r := middleRatio(decode, tpot)
		most = max(most, 1.1*firstKnown((1+r)*(1+r)/(4*r), 0))
	}
	slack := format.RoundingShare(tpot.Value) + format.RoundingShare(decode.Value)
	product := decode.Value * tpot.Value
	if (product < 0.9-slack || product > most+slack) && quantile(decode.Stat) != 0 && !(quantile(decode.Stat) > 50) {
		violate(d, sentence("decode is %v tok/s, but 1 / time per token gives %v", decode.Value, 1/tpot.Value),
			schema.DecodeTPS, schema.TPOT)
	}
}

// middleRatio returns the most by which the two middle samples of an even number can
// differ, by the first metric that tells, or NaN.
func middleRatio(metrics ...*schema.Metric) float64 {
	for _, m := range metrics {
		if n := len(m.Samples); n >= 2 {
			sorted := slices.Sorted(slices.Values(m.Samples))
			return sorted[n/2] / sorted[n/2-1]
		}
		low, hasLow := m.Figure(schema.StatMin)
		if high, hasHigh := m.Figure(schema.StatMax); hasLow && hasHigh {
			// The lower one is at least the minimum, and the upper one as far above the median.
			return min(high, 2*m.Value-low) / max(low, 2*m.Value-high)
		}
	}
	return math.NaN()
}

// meanLatency returns the time of a request by its first token and its time per token.
func meanLatency(r *schema.Run) float64 {
	perToken := firstKnown(meanOf(r, schema.TPOT), 1/statOf(r, schema.DecodeTPS, schema.StatSingle, schema.StatUnknown))
	return meanOf(r, schema.TTFT) + perToken*(outputLength(r)-1)
}

func phasesAddUp(d *format.Draft) {
	r := d.Run
	low, high := 0.6, 4.0
	if statOf(r, schema.OutputTokens, schema.StatMin) == statOf(r, schema.OutputTokens, schema.StatMax) &&
		!math.IsNaN(statOf(r, schema.TPOT, schema.StatMean)) {
		low, high = 0.85, 1.15 // The sum is exact for replies of one length.
	}
	sum, e2e := meanLatency(r), meanOf(r, schema.E2E)
	if (sum < low*e2e || sum > high*e2e) && outputLength(r) >= shortReply && !r.Has(schema.LoadTime) {
		violate(d, sentence("a request takes %v s, but first token + time per token × (output tokens − 1) gives %v", e2e, sum),
			schema.TPOT, schema.DecodeTPS, schema.E2E)
	}
}

func prefillWithinWait(d *format.Draft) {
	r := d.Run
	one := func(name string) float64 { return statOf(r, name, schema.StatSingle, schema.StatUnknown) }
	need := (inputLength(r) - firstKnown(meanOf(r, schema.CachedTokens), 0)) / one(schema.PrefillTPS)
	if wait := one(schema.TTFT); need > 2*(wait+format.Rounding(wait)) {
		violate(d, sentence("the first token comes after %v s, but the prompt takes %v s at its prefill rate; "+
			"part of it may have come from an unrecorded cache", wait, need), schema.TTFT, schema.PrefillTPS, schema.E2E)
	}
}

// gapsFitTokens compares the gaps between chunks with the time per token. A chunk
// holds one token or more, and a gap that was split holds exactly one.
func gapsFitTokens(d *format.Draft) {
	r := d.Run
	gap, tokens := meanOf(r, schema.ITL), outputLength(r)
	if chunks := (meanOf(r, schema.E2E) - meanOf(r, schema.TTFT)) / gap; chunks > 3*tokens+shortReply {
		violateCount(d, fmt.Sprintf("a reply came in about %.0f chunks, but counts %s tokens, so tokens were undercounted",
			chunks, format.Short(tokens)))
	}
	median := statOf(r, schema.ITL, schema.StatMedian, schema.StatSingle, schema.StatUnknown)
	single := r.Speculation() == schema.SpeculationOff
	if m := figure(r, schema.ITL, format.CaseSplitGaps, ""); m != nil {
		median, single = m.Value, true
		gap, _ = m.Figure(schema.StatMean)
	}
	perChunk := min(gap/meanOf(r, schema.TPOT), median/typical(r, schema.TPOT))
	switch {
	case !(perChunk > 1.3) || tokens < shortReply || d.InRounds:
	case single:
		violateCount(d, sentence("tokens came %v s apart, but the time per token is %v s, so tokens were overcounted",
			median, typical(r, schema.TPOT)))
	case r.Speculation() != schema.SpeculationOn && len(d.Mismatches) == 0:
		d.Notes = append(d.Notes, fmt.Sprintf("A streamed chunk held about %.1f tokens. "+
			"Either the server speculated or batched its output, which is not recorded, or tokens were overcounted.", perChunk))
	}
}

func peakAboveMean(d *format.Draft) {
	r := d.Run
	peak := r.Metric(schema.PeakOutputTPS)
	if peak == nil {
		return
	}
	// Some tools count chunks in fixed seconds, of which a run's first and last are not full.
	pooled := (meanOf(r, schema.E2E) - meanOf(r, schema.TTFT)) / (outputLength(r) - 1)
	perToken := min(typical(r, schema.TPOT), firstKnown(pooled, math.Inf(1)))
	perChunk := max(1, firstKnown(meanOf(r, schema.ITL)/perToken, 1), firstKnown(meanOf(r, schema.AcceptLength), 1))
	seconds := meanOf(r, schema.WallTime)
	margin := firstKnown(0.8*seconds/(seconds+2), 0.5)
	for _, name := range []string{schema.TotalOutputTPS, schema.TotalDecodeTPS, schema.DecodeTPS} {
		mean := meanOf(r, name)
		if math.IsNaN(mean) || (name == schema.DecodeTPS && closedLoop(r) != 1) {
			continue
		}
		if peak.Value*perChunk < margin*mean && (r.Speculation() != schema.SpeculationOn || perChunk > 1) {
			violate(d, sentence("%v is %v tok/s, but the busiest second had only %v", name, mean, peak.Value), name, schema.PeakOutputTPS)
		}
		return
	}
}

// latencyWithinRun has a wide margin, as a tool may leave a warm-up out of the duration.
func latencyWithinRun(d *format.Draft) {
	seconds := meanOf(d.Run, schema.WallTime)
	if math.IsNaN(seconds) || d.InRounds {
		return
	}
	for _, name := range []string{schema.TTFT, schema.E2E} {
		longest := statOf(d.Run, name, schema.StatMax, "p99", "p95", "p90", schema.StatMean, schema.StatMedian)
		if longest > 2*(seconds+format.Rounding(seconds)) {
			violate(d, sentence("%v reaches %v s, but the whole run took %v s", name, longest, seconds), name)
		}
	}
}

func energyFitsPower(d *format.Draft) {
	energy := d.Metric(schema.Energy)
	if energy == nil {
		return
	}
	want := meanOf(d.Run, schema.Power) / meanOf(d.Run, schema.TotalOutputTPS)
	if slack := format.Rounding(energy.Value); energy.Value+slack < want/3 || energy.Value-slack > 3*want {
		violate(d, sentence("a token takes %v J, but power / total output gives %v", energy.Value, want), schema.Energy)
	}
}
