package audit

import (
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/schema"
)

// cacheTaints lists the metrics whose time includes the prompt's.
var cacheTaints = []string{
	schema.PrefillTPS, schema.PrefillTime, schema.TotalPrefillTPS, schema.TTFT, schema.E2E, schema.CombinedTPS,
	schema.RequestOutputTPS, schema.TotalOutputTPS, schema.TotalTokenTPS, schema.RequestsPerS, schema.Goodput, schema.Energy,
}

const (
	// cachedOverDecode is the ratio of prefill to decode beyond which a prompt was not
	// computed. Accelerators do a few hundred operations for each byte that they read.
	cachedOverDecode = 1000
	// A prompt came from cache if it was processed repeatGain times as fast as one of
	// the same length. sureGain is for a comparison that a cold start could explain.
	repeatGain, sureGain = 5, 20
)

// cachedPrefill reports a run that took most of its prompt tokens from cache, by
// their count or else by a speed that computing them cannot reach.
func cachedPrefill(findings []schema.Finding, d *format.Draft) []schema.Finding {
	if share := cachedShare(d.Run); share > 0.5 {
		return append(findings, cached(d.Run, fmt.Sprintf("%.0f%% of the prompt tokens came from cache", 100*min(share, 1))))
	}
	if rate, decode := promptRate(d.Run), decodeRate(d.Run); rate > cachedOverDecode*decode && d.Workload.Load().Users <= 1 && d.Workload.Rate == nil && d.Doubts == nil {
		return append(findings, cached(d.Run, fmt.Sprintf("the prompt was read at %s tok/s, %.0f times the decode rate, which only a cache explains",
			format.Short(rate), rate/decode)))
	}
	return findings
}

func cachedShare(r *schema.Run) float64 {
	cached, input := r.Metric(schema.CachedTokens), r.Metric(schema.InputTokens)
	if cached == nil {
		return math.NaN()
	}
	if input == nil { // The context of a depth is cached on purpose.
		return (typical(r, schema.CachedTokens) - firstKnown(orNaN(r.Workload.Depth), 0)) / orNaN(r.Workload.InputTokens)
	}
	share := total(cached) / total(input)
	if (math.IsNaN(share) || (cached.N > 0 && input.N > 0 && cached.N != input.N)) && cached.Stat == input.Stat {
		share = cached.Value / input.Value
	}
	return share
}

func cached(r *schema.Run, evidence string) schema.Finding {
	f := newFinding(r, schema.RuleCachedPrefill, schema.Warning, evidence+", so prefill, latency and totals are not ranked",
		"Measure again with the prefix cache off; `benchbook remeasure` defeats it.")
	f.Fields = taint(r, schema.RuleCachedPrefill, present(r, cacheTaints))
	return f
}

// promptRate returns the prompt tokens a second of a run that may have used a cache
// without saying so, and NaN for any other.
func promptRate(r *schema.Run) float64 {
	m, rate := r.Metric(schema.PrefillTPS), typical(r, schema.PrefillTPS)
	if m == nil {
		m, rate = r.Metric(schema.TTFT), inputLength(r)/typical(r, schema.TTFT)
	}
	if m == nil || m.Taint != "" || m.Clock == schema.ClockEngine || r.Has(schema.CachedTokens) || r.Setting(schema.SettingPrefixCache) == "off" {
		return math.NaN()
	}
	return rate
}

// A prompted is a run with the rates that show a cache.
type prompted struct {
	*schema.Run
	rate, decode float64
}

// repeatedPrompts reports the runs that read a prompt far faster than their setup
// did at another time that day, while decoding no faster.
func repeatedPrompts(findings []schema.Finding, drafts []*format.Draft) []schema.Finding {
	type group struct {
		setup      uint64
		day, place string
	}
	slowest := map[group]prompted{}
	var runs []prompted
	var groups []group
	for _, d := range drafts {
		p := prompted{d.Run, promptRate(d.Run), decodeRate(d.Run)}
		// At a rate, the queue decides the first token.
		if math.IsNaN(p.rate+p.decode+inputLength(d.Run)) || !d.Counts() || d.Workload.Rate != nil || d.Workload.Ramp != (schema.Ramp{}) {
			continue
		}
		g := group{fieldsOf(d.Run, schema.FieldOutputTokens) + settingsOf(d.Run) + hash(d.Arm), d.Day(), path.Dir(d.Source.File)}
		if d.Hardware.Value == "" || d.Model.Value == "" {
			g.place = d.Source.File
		}
		if least, ok := slowest[g]; !ok || p.rate < least.rate {
			slowest[g] = p
		}
		runs, groups = append(runs, p), append(groups, g)
	}
	for i, p := range runs {
		if cold := slowest[groups[i]]; p.repeats(cold) {
			f := cached(p.Run, fmt.Sprintf("the prompt was read %.0f times as fast as the same length in %s, at the same decode rate, which only a cache explains", p.rate/cold.rate, cold.ID))
			f.Related = []string{cold.ID}
			findings = append(findings, f)
		} else if p.repeatsItself() {
			findings = append(findings, cached(p.Run, "its later repetitions read the prompt over 20 times as fast as the first, which only a cache explains"))
		}
	}
	return findings
}

// instant reports whether reading the prompt cost about as little as finding it in
// a cache does. Without that, it is the slower run that is odd.
func (p prompted) instant() bool {
	const decodeSteps, overDecode = 10, 300
	return inputLength(p.Run)/p.rate < decodeSteps/p.decode || p.rate > overDecode*p.decode
}

func (p prompted) repeats(cold prompted) bool {
	gain := float64(sureGain)
	if p.Source.File == cold.Source.File && p.Source.Line >= cold.Source.Line && inputLength(p.Run) >= 256 && !cold.Has(schema.LoadTime) {
		gain = repeatGain
	}
	return p.rate > gain*cold.rate && p.decode < near*cold.decode && p.instant()
}

func (p prompted) repeatsItself() bool {
	m := p.Metric(schema.PrefillTPS)
	return m != nil && m.Repeats && len(m.Samples) > 1 && closedLoop(p.Run) == 1 && slices.Min(m.Samples[1:]) > sureGain*m.Samples[0] && p.instant()
}
