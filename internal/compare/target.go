package compare

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

var targetText = regexp.MustCompile(`^\s*([\w.]+)\s*([<>]=?)\s*(\S+)\s*$`)

// ParseTarget reads a target such as "ttft_s.p95<=2" or "decode_tps>=20".
func ParseTarget(text string) (schema.Target, error) {
	parts := targetText.FindStringSubmatch(text)
	if parts == nil {
		return schema.Target{}, fmt.Errorf("%q is no target; write a metric, <= or >=, and a number, such as ttft_s.p95<=2", text)
	}
	m, err := ParseMeasure(parts[1])
	if err != nil {
		return schema.Target{}, err
	}
	limit, err := strconv.ParseFloat(parts[3], 64)
	if err != nil || math.IsNaN(limit) || math.IsInf(limit, 0) {
		return schema.Target{}, fmt.Errorf("%q is no number; give the limit in %s, without the unit", parts[3], schema.Define(m.Metric).Unit)
	}
	return schema.Target{Metric: m.Metric, Stat: m.Stat, Op: parts[2], Limit: limit}, nil
}

// TargetMeasure returns the figure that a target limits.
func TargetMeasure(t schema.Target) Measure { return Measure{Metric: t.Metric, Stat: t.Stat} }

// usualTargets are round starting points for a chat that feels prompt, in the order in which they are offered.
var usualTargets = []schema.Target{
	{Metric: schema.TTFT, Op: "<=", Limit: 2}, {Metric: schema.DecodeTPS, Op: ">=", Limit: 20},
	{Metric: schema.TPOT, Op: "<=", Limit: 0.05}, {Metric: schema.E2E, Op: "<=", Limit: 10},
}

// OfferedTargets returns a target for each latency that at least half of some sweeps record, the most
// telling first. A limit is loosened until one of them meets it, so that the target has an answer.
func OfferedTargets(sweeps []*Curve) (offered []schema.Target) {
	for _, t := range usualTargets {
		stats := []string{"p95", "p99", "p90", ""}
		if t.Metric == schema.DecodeTPS { // The high percentiles of a speed are its best requests.
			stats = []string{""}
		}
		for _, t.Stat = range stats {
			var lowest []float64
			for _, s := range sweeps {
				if v := s.Results[0].RankedValue(TargetMeasure(t)); v != nil {
					lowest = append(lowest, v.Metric.Value)
				}
			}
			if 2*len(lowest) >= len(sweeps) {
				offered = append(offered, loosened(t, lowest))
			}
		}
	}
	return offered
}

// loosened moves a limit to the nearest number of one significant digit that one of some positive figures meets.
func loosened(t schema.Target, figures []float64) schema.Target {
	if slices.ContainsFunc(figures, t.Holds) {
		return t
	}
	best, round := lo.Min(figures), math.Ceil
	if t.Op == ">=" {
		best, round = lo.Max(figures), math.Floor
	}
	power := int(math.Floor(math.Log10(best)))
	t.Limit, _ = strconv.ParseFloat(fmt.Sprintf("%ge%d", round(best/math.Pow10(power)), power), 64) // A product would give 0.30000000000000004.
	return t
}
