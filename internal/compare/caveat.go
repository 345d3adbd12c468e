package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// SpeculationAffects reports whether speculation can change a metric.
func SpeculationAffects(metric string) bool {
	switch metric {
	case schema.DecodeTPS, schema.TPOT, schema.ITL, schema.E2E, schema.DecodeTime, schema.CombinedTPS, schema.RequestOutputTPS,
		schema.TotalOutputTPS, schema.TotalDecodeTPS, schema.TotalTokenTPS, schema.RequestsPerS, schema.OutputPerGPU, schema.TokensPerGPU,
		schema.BandwidthShare, schema.CostPerMillion, schema.CostOfAllTokens, schema.SpeedPerPrice, schema.TokensPerJoule:
		return true
	}
	return false
}

// lengthMargin is the ratio from which measured lengths differ enough for a caveat.
const lengthMargin = 1.25

// LengthRange returns the least and the greatest measured average of a length, such as schema.InputTokens,
// among runs whose workload leaves it open, and whether those differ by a quarter or more.
func LengthRange(runs []*schema.Run, metric string) (low, high float64, wide bool) {
	for _, r := range runs {
		if !r.Workload.Measured || r.Workload.Suite != "" {
			continue
		}
		length, _ := ByField(metric).Number(r)
		if m := r.Metric(metric); m != nil && m.Stat != schema.StatTotal {
			length = m.Value
		}
		if length > 0 {
			low, high = min(cmp.Or(low, length), length), max(high, length)
		}
	}
	return low, high, low > 0 && high >= lengthMargin*low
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
		schema.CostPerMillion, schema.CostOfAllTokens, schema.SpeedPerPrice:
		completed := e.Run.Metric(schema.RequestsPerS)
		return completed != nil && completed.Value >= keepUpShare*rate
	}
	return false
}

// costMetrics are what a setup may pay with for its lead.
var costMetrics = []string{schema.Quality, schema.TTFT, schema.KVCapacity, schema.GPUMemory, schema.Energy}

// costMargin is the ratio from which a loss is worth naming beside a lead.
const costMargin = 1.05

// Costs returns the other figures in which the B of some pairs is typically worse than A,
// each as its middle pair. It leaves out the metrics that the reader sees anyway.
func Costs(pairs []Pair, shown ...string) (costs []Pair) {
	for _, metric := range lo.Without(costMetrics, shown...) {
		var own []Pair
		for _, p := range pairs {
			if q, ok := pairValues(p.A.Result, p.B.Result, Measure{Metric: metric}); ok {
				own = append(own, q)
			}
		}
		slices.SortStableFunc(own, func(p, q Pair) int { return cmp.Compare(p.Gain, q.Gain) })
		if 2*len(own) <= len(pairs) {
			continue
		}
		if middle := own[len(own)/2]; middle.Outcome == Worse && middle.Gain*costMargin <= 1 {
			costs = append(costs, middle)
		}
	}
	return costs
}

// FollowsRate reports a pair of which both figures follow the offered rate.
func (p Pair) FollowsRate() bool { return FollowsRate(p.A.Entry) && FollowsRate(p.B.Entry) }
