package audit

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// dependents lists, for a metric, those that are computed from it.
var dependents = map[string][]string{
	schema.InputTokens: {schema.PrefillTPS, schema.TotalPrefillTPS, schema.CombinedTPS, schema.TotalTokenTPS},
	schema.OutputTokens: {
		schema.DecodeTPS, schema.RequestOutputTPS, schema.CombinedTPS, schema.TotalOutputTPS, schema.TotalDecodeTPS,
		schema.TotalTokenTPS, schema.Energy,
	},
	schema.DecodeTPS:   {schema.TPOT},
	schema.TPOT:        {schema.DecodeTPS},
	schema.DecodeTime:  {schema.DecodeTPS},
	schema.PrefillTime: {schema.PrefillTPS},
	schema.E2E:         {schema.RequestOutputTPS},
	schema.WallTime:    {schema.TotalOutputTPS, schema.TotalTokenTPS, schema.RequestsPerS, schema.Goodput, schema.Energy},
	schema.Power:       {schema.Energy},

	schema.TotalOutputTPS: {schema.Energy},
}

// withDependents returns the metrics, and after them all that follow from them.
func withDependents(metrics []string) []string {
	all := slices.Clone(metrics)
	for i := 0; i < len(all); i++ {
		for _, name := range dependents[all[i]] {
			if !slices.Contains(all, name) {
				all = append(all, name)
			}
		}
	}
	return all
}

// taint bars a run's figures of these names from rankings, and all that follow
// from them. It returns the names, with those of the dependents that the run has.
func taint(r *schema.Run, rule schema.Rule, metrics []string) []string {
	all := withDependents(metrics)
	taintIf(r, rule, func(m *schema.Metric) bool { return slices.Contains(all, m.Name) })
	return slices.Concat(metrics, present(r, all[len(metrics):]))
}

// taintIf bars the figures that a test covers, and returns their names. An earlier taint stays.
func taintIf(r *schema.Run, rule schema.Rule, covers func(*schema.Metric) bool) (names []string) {
	for i := range r.Metrics {
		if m := &r.Metrics[i]; covers(m) {
			m.Taint, names = cmp.Or(m.Taint, rule), append(names, m.Name)
		}
	}
	return lo.Uniq(names)
}

// present returns those of the metrics that a run has.
func present(r *schema.Run, metrics []string) []string {
	return slices.DeleteFunc(slices.Clone(metrics), func(name string) bool { return !r.Has(name) })
}

// speeds returns the names of a run's times and rates, and of what follows from them.
func speeds(r *schema.Run) (all []string) {
	for i := range r.Metrics {
		name := r.Metrics[i].Name
		if schema.Define(name).Timed && name != schema.LoadTime && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}
