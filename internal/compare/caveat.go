package compare

import (
	"slices"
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
	method := r.Setting(schema.SettingSpeculation)
	drafts, err := strconv.Atoi(r.Setting(schema.SettingDraftTokens))
	switch {
	case method == "off" || method == "none" || method == "" && err == nil && drafts == 0:
		return SpeculationOff
	case method != "" || drafts > 0 || Figure(r, schema.DraftAcceptance) != nil || Figure(r, schema.AcceptLength) != nil:
		return SpeculationOn
	}
	return SpeculationUnrecorded
}

// SpeculationAffects reports whether speculation can change a metric.
func SpeculationAffects(metric string) bool {
	return slices.Contains([]string{
		schema.DecodeTPS, schema.TPOT, schema.ITL, schema.E2E, schema.DecodeTime, schema.CombinedTPS, schema.RequestOutputTPS,
		schema.TotalOutputTPS, schema.TotalDecodeTPS, schema.TotalTokenTPS, schema.RequestsPerS, schema.OutputPerGPU, schema.TokensPerGPU,
		schema.BandwidthShare, schema.CostPerMillion, schema.SpeedPerPrice, schema.TokensPerJoule,
	}, metric)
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
			length := float64(lo.FromPtr(lo.Ternary(metric == schema.InputTokens, r.Workload.InputTokens, r.Workload.OutputTokens)))
			if m := r.Metric(metric); m != nil && m.Stat != schema.StatTotal {
				length = m.Value
			}
			return length, r.Workload.Measured && r.Workload.Suite == "" && length > 0
		})
		if low, high := lo.Min(lengths), lo.Max(lengths); low > 0 && high >= lengthMargin*low {
			gaps = append(gaps, LengthGap{metric, low, high})
		}
	}
	return gaps
}
