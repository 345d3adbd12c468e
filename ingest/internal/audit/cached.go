package audit

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// cacheTaints lists the metrics whose time includes the prompt's.
var cacheTaints = []string{
	schema.PrefillTPS, schema.PrefillTime, schema.TotalPrefillTPS, schema.TTFT, schema.E2E, schema.CombinedTPS,
	schema.RequestOutputTPS, schema.TotalOutputTPS, schema.TotalTokenTPS, schema.RequestsPerS, schema.Goodput, schema.Energy,
}

// promptCacheFormats are those of tools that time their own engine, and can keep a cache.
var promptCacheFormats = []string{"llama-timings", "mlx-lm"}

const (
	// cachedOverDecode is the ratio of prefill to decode beyond which a prompt was not
	// computed. Accelerators do a few hundred operations for each byte that they read.
	cachedOverDecode = 1000
	// A prompt came from cache if it was processed repeatGain times as fast as one of
	// a like length. sureGain is for a comparison that a cold start could explain.
	repeatGain, sureGain = 5, 20

	onlyACache = ", which only a cache explains"
)

// cachedPrefill reports a run that took most of its prompt tokens from cache, by
// their count or else by a speed that computing them cannot reach.
func cachedPrefill(rep *report, d *format.Draft) {
	if share := cachedShare(d.Run); share > 0.5 {
		reportCached(rep, d.Run, fmt.Sprintf("%.0f%% of the prompt tokens came from cache", 100*min(share, 1)))
		return
	}
	// Users share the decode rate, but a prompt that finds no queue has the machine to itself.
	users := float64(max(1, d.Workload.Load().Users))
	rate, decode := promptRate(d.Run), decodeRate(d.Run)
	if rate > cachedOverDecode*users*decode && d.Workload.Rate == nil && d.Doubts == nil {
		reportCached(rep, d.Run, fmt.Sprintf("the prompt was read at %s tok/s, %.0f times the decode rate"+onlyACache,
			format.Short(rate), rate/decode))
	}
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

func reportCached(rep *report, r *schema.Run, evidence string) *schema.Finding {
	fields := taint(r, schema.RuleCachedPrefill, present(r, cacheTaints))
	return rep.add(r, schema.RuleCachedPrefill, schema.Warning, evidence+", so prefill, latency and totals are not ranked",
		"Measure again with the prefix cache off; `benchbook remeasure` defeats it.", fields...)
}

// promptRate returns the prompt tokens a second of a run that may have used a cache
// without saying so, and NaN for any other.
func promptRate(r *schema.Run) float64 {
	m, rate := r.Metric(schema.PrefillTPS), typical(r, schema.PrefillTPS)
	if m == nil {
		m, rate = r.Metric(schema.TTFT), inputLength(r)/typical(r, schema.TTFT)
	}
	if m == nil || m.Taint != "" || m.Clock == schema.ClockEngine && !slices.Contains(promptCacheFormats, r.Source.Format) ||
		r.Has(schema.CachedTokens) || r.Setting(schema.SettingPrefixCache) == "off" {
		return math.NaN()
	}
	return rate
}

// A promptTiming is a run with the figures that can show a cache: the tokens of its
// prompt, their rate, and the decode rate.
type promptTiming struct {
	*schema.Run
	length, rate, decode float64
}

// A promptGroup is the runs of one setup on one day, in one folder or file, whose
// prompts have the same number of binary digits.
type promptGroup struct {
	family
	day, place string
	digits     int
}

func (p promptTiming) group() promptGroup {
	g := promptGroup{familyOf(p.Run), p.Day(), path.Dir(p.Source.File), math.Ilogb(p.length)}
	g.workload.Input, g.workload.Output = compare.Unknown, compare.Unknown
	if p.Model.Value == "" {
		g.place = p.Source.File
	}
	return g
}

// repeatedPrompts reports the runs that read a prompt far faster than their setup read
// one of a like length at another time that day, while decoding no faster.
func repeatedPrompts(rep *report, runs []*schema.Run) {
	timings := make([]promptTiming, len(runs))
	parallel.Each(runs, func(i int, r *schema.Run) { timings[i] = promptTiming{r, inputLength(r), promptRate(r), decodeRate(r)} })
	timings = slices.DeleteFunc(timings, func(p promptTiming) bool {
		// At a rate, the queue decides the first token.
		return math.IsNaN(p.length+p.rate+p.decode) || !p.Counts() || p.Workload.Rate != nil || p.Workload.Ramp != (schema.Ramp{})
	})
	slowestFirst := sync.OnceValue(func() map[promptGroup][]promptTiming {
		byRate := func(a, b promptTiming) int { return cmp.Compare(a.rate, b.rate) }
		return lo.GroupBy(slices.SortedStableFunc(slices.Values(timings), byRate), promptTiming.group)
	})
	for _, p := range timings {
		if !p.instant() {
			continue
		}
		if cold, ok := p.coldRun(slowestFirst()); ok {
			const message = "the prompt was read %.0f times as fast as one of a like length in %s, at the same decode rate" + onlyACache
			f := reportCached(rep, p.Run, fmt.Sprintf(message, p.rate/cold.rate, cold.ID))
			f.Related = []string{cold.ID}
		} else if p.repeatsItself() {
			reportCached(rep, p.Run,
				fmt.Sprintf("its later repetitions read the prompt over %d times as fast as the first"+onlyACache, sureGain))
		}
	}
}

// instant reports whether reading the prompt cost about as little as finding it in
// a cache does. Without that, it is the slower run that is odd.
func (p promptTiming) instant() bool {
	const decodeSteps, overDecode = 10, 300
	return p.length/p.rate < decodeSteps/p.decode || p.rate > overDecode*p.decode
}

// coldRun returns a run of p's group, or of one beside it, that p is too much faster than.
func (p promptTiming) coldRun(slowest map[promptGroup][]promptTiming) (promptTiming, bool) {
	g := p.group()
	for _, digits := range []int{g.digits, g.digits - 1, g.digits + 1} {
		g.digits = digits
		colds := slowest[g]
		if len(colds) == 0 {
			continue
		}
		// A cold start can explain one slow run, but not one that loaded no model and was
		// followed by p, nor two.
		cold, gain := colds[0], float64(sureGain)
		warm := func(c promptTiming) bool { return c.Source.File == p.Source.File && !c.Has(schema.LoadTime) }
		twoSlow := len(colds) > 1 && warm(colds[1]) && p.outruns(colds[1], repeatGain)
		if p.length >= 256 && warm(cold) && (p.Source.Line >= cold.Source.Line || twoSlow) {
			gain = repeatGain
		}
		if p.outruns(cold, gain) {
			return cold, true
		}
	}
	return promptTiming{}, false
}

// outruns reports whether p read its prompt gain times as fast as another run, beyond what
// their lengths explain, and decoded no faster.
func (p promptTiming) outruns(other promptTiming, gain float64) bool {
	lengths := max(p.length/other.length, other.length/p.length)
	return lengths <= 2 && p.rate > gain*lengths*other.rate && p.decode < near*other.decode
}

func (p promptTiming) repeatsItself() bool {
	m := p.Metric(schema.PrefillTPS)
	return m != nil && m.Repeats && len(m.Samples) > 1 && closedLoop(p.Run) == 1 && slices.Min(m.Samples[1:]) > sureGain*m.Samples[0]
}
