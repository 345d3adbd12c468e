package gaps

import (
	"math"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// Lengths returns a run's nominal lengths, else its measured ones, else nil.
func Lengths(run *schema.Run) (input, output *int) {
	pick := func(nominal *int, metric string) *int {
		if nominal != nil {
			return nominal
		}
		m := run.Metric(metric)
		if m == nil || m.Stat == schema.StatTotal || m.Value < 1 || m.Value > math.MaxInt32 {
			return nil
		}
		return new(int(math.Round(m.Value)))
	}
	return pick(run.Workload.InputTokens, schema.InputTokens), pick(run.Workload.OutputTokens, schema.OutputTokens)
}

// RequestCount returns how many requests a run had, or 0 if it does not tell.
func RequestCount(run *schema.Run) int {
	if len(run.Requests) > 0 {
		return len(run.Requests)
	}
	for _, name := range []string{schema.Success, schema.TTFT, schema.DecodeTPS, schema.E2E, schema.PrefillTPS} {
		if m := run.Metric(name); m != nil && m.N > 0 {
			return m.N
		}
	}
	return run.Workload.Requests
}

// repeatable reports whether the runner can ask for this very workload.
func repeatable(w compare.Workload) bool {
	oneLoad := (w.Concurrency > 0) != (w.Rate > 0) && w.Ramp == schema.Ramp{}
	return oneLoad && w.Input > 0 && w.Output > 0 && w.Suite == "" && w.Dataset == "" && (w.Cache == "" || w.Cache == schema.CacheWarm)
}
