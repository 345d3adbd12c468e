package audit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

const (
	// maxListed bounds the mismatches that one finding spells out.
	maxListed = 3
	// fastestDecode is far beyond any hardware, in tok/s for one request. Tools print such
	// rates when a timer reads next to zero.
	fastestDecode = 200_000
)

// inconsistent reports the mismatches that a run's reader found with its
// format's formulas, and those that hold in every format: statistics against
// their samples and each other, tokens against time, and the relations among metrics.
func inconsistent(rep *report, d *format.Draft) {
	dropImpossible(d)
	for rest := d.Metrics; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[0].SameSamples(&rest[n]) {
			n++
		}
		checkSeries(d, rest[:n])
		if rest[0].Name == schema.E2E {
			checkTime(d, &rest[0])
		}
		rest = rest[n:]
	}
	checkRelations(d)
	if len(d.Mismatches) == 0 {
		return
	}

	f := rep.add(d.Run, schema.RuleInconsistent, schema.Warning, "",
		"Measure again. The metrics concerned are not ranked.")
	f.Pointer, f.Line = d.Mismatches[0].Pointer, d.Mismatches[0].Line
	var parts []string
	for i, m := range d.Mismatches {
		if i < maxListed {
			parts = append(parts, m.Message)
		}
		if m.WholeRun {
			m.Fields = speeds(d.Run)
		}
		f.Fields = lo.Union(f.Fields, m.Fields)
	}
	if more := len(d.Mismatches) - maxListed; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	f.Message = strings.Join(parts, "; ")
	f.Fields = taint(d.Run, schema.RuleInconsistent, f.Fields)
}

func contradict(d *format.Draft, at *schema.Metric, message string, fields ...string) {
	message = nameOf(at) + ": " + message
	d.Mismatches = append(d.Mismatches, format.Mismatch{Pointer: at.Pointer, Line: at.Line, Fields: fields, Message: message})
}

func nameOf(m *schema.Metric) string { return show.Join(" of ", m.Name, m.Case) }

// dropImpossible leaves out the figures that no measurement can give, where the
// format's schema has not done so.
func dropImpossible(d *format.Draft) {
	for i := 0; i < len(d.Metrics); i++ {
		m := &d.Metrics[i]
		if m.Value < 0 || m.Value > 100 && strings.HasSuffix(m.Name, "_pct") || m.Value > fastestDecode && m.Name == schema.DecodeTPS {
			fields := []string{m.Name}
			if m.Name == schema.DecodeTPS && m.Value > 0 && d.Has(schema.DecodeTime) { // The time that it came from is as wrong.
				fields = append(fields, schema.DecodeTime)
			}
			contradict(d, m, format.Short(m.Value)+" is out of range, so it is left out", fields...)
			d.Metrics = slices.Delete(d.Metrics, i, i+1)
			i--
		}
	}
}

// exceeds reports whether a is above b by more than rounding explains.
func exceeds(a, b float64) bool { return a > b && !format.Agrees(a, b, 0) && !format.Agrees(b, a, 0) }

// checkSeries checks the metrics that describe one set of samples.
func checkSeries(d *format.Draft, series []schema.Metric) {
	lead := &series[0]
	figures := append(make([]schema.Figure, 0, 24), lead.Spread...)
	for i := range series {
		figures = append(figures, schema.Figure{Stat: series[i].Stat, Value: series[i].Value})
	}
	if len(figures) == 1 && lead.Samples == nil {
		return
	}
	if message := disorder(figures); message != "" {
		contradict(d, lead, message, lead.Name)
		return
	}
	sum, hasSum := lead.Figure(schema.StatTotal)
	for _, f := range figures {
		want := sum / float64(lead.N)
		if hasSum && f.Stat == schema.StatMean && !format.Agrees(f.Value, want, 0) && !format.Agrees(sum, f.Value*float64(lead.N), 0) {
			contradict(d, lead, sentence("its mean is %v, but total / n gives %v", f.Value, want), lead.Name)
		}
		if want, ok := fromSamples(lead, f); !ok {
			contradict(d, lead, sentence("its %v is %v, but its samples give %v", f.Stat, f.Value, want), lead.Name)
		}
	}
}

// disorder describes two statistics that no set of samples can have, if there are any.
func disorder(figures []schema.Figure) string {
	quantiles := make([]float64, 0, 24)
	for _, f := range figures {
		quantiles = append(quantiles, quantile(f.Stat))
	}
	for i, a := range figures {
		for j, b := range figures {
			if a.Value <= b.Value {
				continue
			}
			ordered := quantiles[i] < quantiles[j] || quantiles[i] == 0 && b.Stat == schema.StatMean ||
				quantiles[j] == 100 && a.Stat == schema.StatMean
			if ordered && exceeds(a.Value, b.Value) {
				return sentence("its %v (%v) is above its %v (%v)", a.Stat, a.Value, b.Stat, b.Value)
			}
			// Half of the samples are at least the median, and none is negative.
			if quantiles[i] == 50 && b.Stat == schema.StatMean && exceeds(0.45*a.Value, b.Value) {
				return sentence("its mean (%v) is below half its median (%v)", b.Value, a.Value)
			}
		}
	}
	return ""
}

// quantile returns the percentile that a statistic is, or NaN.
func quantile(stat string) float64 {
	switch stat {
	case schema.StatMin:
		return 0
	case schema.StatMedian:
		return 50
	case schema.StatMax:
		return 100
	}
	if digits, ok := strings.CutPrefix(stat, "p"); ok {
		if q, err := strconv.ParseFloat(digits, 64); err == nil {
			return q
		}
	}
	return math.NaN()
}

// fromSamples recomputes a statistic. Tools differ in how they take deviations
// and percentiles, so a figure holds if any usual definition gives it.
func fromSamples(m *schema.Metric, f schema.Figure) (want float64, holds bool) {
	n := float64(len(m.Samples))
	if n == 0 {
		return 0, true
	}
	want = statistics.Of(m.Samples, f.Stat)
	switch q := quantile(f.Stat); {
	case f.Stat == schema.StatStdev:
		// Rounding the samples can change a small deviation by a large share.
		slack := 1e-4 * math.Abs(m.Value) / want
		return want, format.Agrees(f.Value, want, slack) || format.Agrees(f.Value, want*math.Sqrt((n-1)/n), slack) ||
			(want == 0 && f.Value <= 1e-4*m.Value)
	case strings.HasPrefix(f.Stat, "p") && q < 100:
		sorted := slices.Sorted(slices.Values(m.Samples))
		low, high := sorted[max(0, int(q/100*(n-1))-1)], sorted[min(len(sorted)-1, int(q/100*n)+1)]
		want = min(max(f.Value, low), high)
	}
	return want, format.Agrees(f.Value, want, 0)
}

// checkTime checks the figures of one case against its end-to-end time: the
// first token comes before the last, and the tokens, at the fastest recorded
// rates, fit in the time.
func checkTime(d *format.Draft, e2e *schema.Metric) {
	of := func(name string) *schema.Metric { return figure(d.Run, name, e2e.Case, "") }
	ttft, prefill, decode := of(schema.TTFT), of(schema.PrefillTPS), of(schema.DecodeTPS)
	input, cached, output := of(schema.InputTokens), of(schema.CachedTokens), of(schema.OutputTokens)
	if ttft != nil && ttft.Stat == e2e.Stat && ttft.Clock == e2e.Clock && ttft.N == e2e.N && exceeds(ttft.Value, e2e.Value) {
		contradict(d, ttft, sentence("the first token (%v s) comes after the last (%v s)", ttft.Value, e2e.Value), schema.TTFT, schema.E2E)
	}

	time, prompt := total(e2e), total(input)
	if cached != nil {
		prompt -= total(cached)
	}
	reading := leastTime(prompt, input, prefill, e2e)
	writing := leastTime(total(output)-float64(max(1, e2e.N)), output, decode, e2e)
	if need := reading + writing; exceeds(need, time) {
		at, cause := prefill, "; part of the prompt may have come from an unrecorded cache"
		if reading == 0 || exceeds(writing, time) {
			at, cause = decode, ""
		}
		if at.Case != "" && contradicted(d, at.Name) {
			return // Skip a case if the whole run has the same mismatch.
		}
		contradict(d, at, fmt.Sprintf("at the fastest recorded rates the tokens would take %s s, %.1f times the recorded %s s%s",
			format.Short(need), need/time, format.Short(time), cause), at.Name)
	}
}

// leastTime returns how long tokens take at a rate's maximum, or 0 where the
// three figures do not cover the same requests.
func leastTime(tokens float64, count, rate, e2e *schema.Metric) float64 {
	if count == nil || rate == nil || count.N > rate.N || count.N > e2e.N {
		return 0
	}
	fastest, ok := rate.Figure(schema.StatMax)
	if !ok && rate.Stat == schema.StatSingle {
		fastest = rate.Value
	} else if !ok {
		fastest = statistics.Of(rate.Samples, schema.StatMax)
	}
	if least := tokens / fastest; least > 0 && fastest > 0 {
		return least
	}
	return 0
}
