package ingest

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/schema"
)

// matchRemeasured lets a run that repeats another's measured lengths share its
// cohort, which has those lengths rounded.
func matchRemeasured(runs []*schema.Run) {
	again := map[string][]*schema.Workload{}
	for _, r := range runs {
		if r.Remeasures != "" {
			again[r.Remeasures] = append(again[r.Remeasures], &r.Workload)
		}
	}
	equal := func(a, b *int) bool { return a != nil && b != nil && *a == *b }
	for _, old := range runs {
		for _, w := range again[old.ID] {
			if old.Workload.Measured && equal(w.InputTokens, old.Workload.InputTokens) && equal(w.OutputTokens, old.Workload.OutputTokens) {
				w.Measured = true
			}
		}
	}
}

// machines merges the specifications that the config and the files give. The
// config wins, and then the file that comes first.
func machines(config *meta.Config, outputs []*format.Output) []schema.Machine {
	var all []schema.Machine
	index := map[string]int{}
	add := func(from []schema.Machine) {
		for _, m := range from {
			i, ok := index[m.Name]
			if !ok {
				i, index[m.Name] = len(all), len(all)
				all = append(all, schema.Machine{Name: m.Name})
			}
			for _, part := range m.Spec {
				if !slices.ContainsFunc(all[i].Spec, func(d schema.Detail) bool { return d.Name == part.Name }) {
					all[i].Spec = append(all[i].Spec, part)
				}
			}
		}
	}
	add(config.Machines)
	for _, out := range outputs {
		add(out.Machines)
	}
	slices.SortFunc(all, func(a, b schema.Machine) int { return cmp.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(all, func(m schema.Machine) bool { return m.Name == "" || len(m.Spec) == 0 })
}
