package compare

import (
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// Speculation says whether a run used speculative decoding.
type Speculation uint8

// The states of speculation.
const (
	SpeculationUnrecorded Speculation = iota
	SpeculationOff
	SpeculationOn
)

// SpeculationOf goes by a run's settings, and then by figures that only speculation gives.
func SpeculationOf(r *schema.Run) Speculation {
	method, drafts := r.Setting(schema.SettingSpeculation), -1
	if text := r.Setting(schema.SettingDraftTokens); text != "" {
		if n, err := strconv.Atoi(text); err == nil {
			drafts = n
		}
	}
	switch {
	case method == "off" || method == "none" || method == "" && drafts == 0:
		return SpeculationOff
	case method != "" || drafts > 0:
		return SpeculationOn
	}
	for i := range r.Metrics {
		if name := r.Metrics[i].Name; name == schema.DraftAcceptance || name == schema.AcceptLength {
			return SpeculationOn
		}
	}
	return SpeculationUnrecorded
}

// SpeculationAffects reports whether speculation can change a metric.
func SpeculationAffects(metric string) bool {
	switch metric {
	case schema.DecodeTPS, schema.TPOT, schema.ITL, schema.E2E, schema.DecodeTime, schema.CombinedTPS, schema.RequestOutputTPS,
		schema.TotalOutputTPS, schema.TotalDecodeTPS, schema.TotalTokenTPS, schema.RequestsPerS, schema.OutputPerGPU, schema.TokensPerGPU,
		schema.BandwidthShare, schema.CostPerMillion, schema.SpeedPerPrice, schema.TokensPerJoule:
		return true
	}
	return false
}

// lengthMargin is the ratio from which measured lengths differ enough for a caveat.
const lengthMargin = 1.25

// A LengthGap is a large difference between the measured lengths of runs that count
// as one workload or sweep.
type LengthGap struct {
	// Metric is schema.InputTokens or schema.OutputTokens.
	Metric   string
	Min, Max float64
}

// LengthGaps returns the lengths whose averages differ by a quarter or more among
// runs whose workload leaves them open.
func LengthGaps(runs []*schema.Run) (gaps []LengthGap) {
	for _, metric := range []string{schema.InputTokens, schema.OutputTokens} {
		lengths := lo.FilterMap(runs, func(r *schema.Run, _ int) (float64, bool) {
			if !r.Workload.Measured || r.Workload.Suite != "" {
				return 0, false
			}
			length := float64(lo.FromPtr(lo.Ternary(metric == schema.InputTokens, r.Workload.InputTokens, r.Workload.OutputTokens)))
			if m := r.Metric(metric); m != nil && m.Stat != schema.StatTotal {
				length = m.Value
			}
			return length, length > 0
		})
		if low, high := lo.Min(lengths), lo.Max(lengths); low > 0 && high >= lengthMargin*low {
			gaps = append(gaps, LengthGap{metric, low, high})
		}
	}
	return gaps
}

// keepUpShare is the share of an offered rate from which a server keeps up with it. A test
// ends with its last reply, so even an idle server completes somewhat less.
const keepUpShare = 0.8

// FollowsRate reports a figure that shows the offered load more than the setup's speed:
// a total, or what follows from one, of a run that kept up with a fixed rate.
func FollowsRate(e Entry) bool {
	rate := lo.FromPtr(e.Run.Workload.Rate)
	if rate <= 0 {
		return false
	}
	switch e.Metric.Name {
	case schema.TotalOutputTPS, schema.TotalDecodeTPS, schema.TotalTokenTPS, schema.RequestsPerS, schema.OutputPerGPU, schema.TokensPerGPU,
		schema.CostPerMillion, schema.SpeedPerPrice:
		completed := e.Run.Metric(schema.RequestsPerS)
		return completed != nil && completed.Value >= keepUpShare*rate
	}
	return false
}

// A wait counts as queueing from queueRatio times another's, if it also lasts queueSeconds.
const (
	queueRatio   = 3
	queueSeconds = 2
)

// Queues reports that a figure of one user's generation under load may be good only because
// the setup keeps others waiting: its first token takes several times as long as a rival's.
// It returns both waits.
func Queues(v, rival *Value) (wait, rivalWait *Value, ok bool) {
	if name := v.Metric.Name; !v.Result.Workload.LoadTest() || name != schema.DecodeTPS && name != schema.TPOT && name != schema.ITL {
		return nil, nil, false
	}
	p, ok := pairValues(v.Result, rival.Result, Measure{Metric: schema.TTFT})
	return p.A, p.B, ok && p.A.Metric.Value >= max(queueSeconds, queueRatio*p.B.Metric.Value)
}

// WinnerQueues is Queues for the side that is clearly ahead.
func (p Pair) WinnerQueues() bool {
	if p.Outcome != Better && p.Outcome != Worse {
		return false
	}
	_, _, ok := Queues(lo.Ternary(p.Outcome == Better, p.B, p.A), lo.Ternary(p.Outcome == Better, p.A, p.B))
	return ok
}

// FollowsRate reports a pair of which both figures follow the offered rate.
func (p Pair) FollowsRate() bool { return FollowsRate(p.A.Entry) && FollowsRate(p.B.Entry) }
