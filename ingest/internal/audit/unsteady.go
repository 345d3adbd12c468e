package audit

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/steady"
	"github.com/benchbook/benchbook/schema"
)

// spoiledBy lists what else is off when the samples of a metric are not steady.
var spoiledBy = map[string][]string{
	schema.E2E:        {schema.WallTime, schema.TotalDecodeTPS, schema.CombinedTPS},
	schema.TTFT:       {schema.PrefillTime, schema.TotalPrefillTPS},
	schema.DecodeTime: {schema.TotalDecodeTPS},

	schema.TotalDecodeTPS:  {schema.DecodeTPS},
	schema.TotalPrefillTPS: {schema.PrefillTPS, schema.TTFT},
}

// unsteady reports a cold start, a stall or a steady fall among a run's requests or samples.
// A median that few slow samples leave as it is stays ranked.
func unsteady(rep *report, r *schema.Run) {
	var parts, fields []string
	for _, fault := range steadyFaults(r) {
		concerned := withDependents(append([]string{fault.Metric}, spoiledBy[fault.Metric]...))
		if len(r.Requests) > 0 && closedLoop(r) != 1 {
			concerned = speeds(r) // Only the whole time was tested.
		}
		spoiled := taintIf(r, schema.RuleUnsteady, func(m *schema.Metric) bool {
			return m.Taint == "" && slices.Contains(concerned, m.Name) && (fault.Median || m.Stat != schema.StatMedian)
		})
		if len(spoiled) > 0 && len(parts) < maxListed {
			parts = append(parts, show.Noun(fault.Metric)+" was not steady: "+fault.Reason)
		}
		fields = lo.Union(fields, spoiled)
	}
	if len(parts) == 0 {
		return
	}
	const remedy = "Warm up at the same load, look for throttling or another load, and measure again. The figures concerned are not ranked."
	rep.add(r, schema.RuleUnsteady, schema.Note, strings.Join(parts, "; "), remedy, fields...)
}

// steadyFaults tests a run's requests if it keeps them, and else the repeats of its figures.
func steadyFaults(r *schema.Run) (faults []steady.Fault) {
	// The cases of a suite differ on purpose.
	otherCase := func(q schema.Request) bool { return q.Label != r.Requests[0].Label }
	if !r.Counts() || r.Workload.Suite != "" && slices.ContainsFunc(r.Requests, otherCase) {
		return nil
	}
	if len(r.Requests) > 0 {
		return steady.Requests(r.Requests, closedLoop(r))
	}
	for i := range r.Metrics {
		m := &r.Metrics[i]
		if !m.Repeats || m.Case != "" || m.Name == schema.ITL {
			continue
		}
		def := schema.Define(m.Name)
		queued := def.Scope == schema.PerRequest && m.Clock != schema.ClockEngine && underLoad(r)
		if !def.Timed || def.Better == schema.Neutral || queued {
			continue
		}
		if fault := steady.Samples(m); fault != nil {
			faults = append(faults, *fault)
		}
	}
	return faults
}
