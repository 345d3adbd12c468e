package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// homeCapacity says what load each setup bears under the owner's targets. Without
// targets, it says how to set them, if a setup was measured under several loads.
func (p *page) homeCapacity() homeSection {
	section := homeSection{ID: "capacity", Title: "What load does each setup bear?"}
	sweeps := compare.Sweeps(p.results)
	if len(p.archive.Targets) == 0 {
		if slices.ContainsFunc(sweeps, func(s *compare.Sweep) bool { return len(s.Results) >= minSweepPlaces }) {
			section.Body = ui.Note(ui.F("That depends on a target, and this archive sets none. With a line such as %s in %s, this section lists the highest measured load at which each setup keeps to it.",
				ui.Code(ui.Text(`targets: ["ttft_s.p95<=2"]`)), ui.Code("benchbook.yaml")))
		}
		return section
	}
	groups := lo.PartitionBy(sweeps, func(s *compare.Sweep) lo.Tuple2[string, compare.Workload] { return lo.T2(s.Load, s.Workload) })
	size := func(sweeps []*compare.Sweep) int {
		return lo.SumBy(sweeps, func(s *compare.Sweep) int { return len(s.Results) })
	}
	slices.SortStableFunc(groups, func(a, b []*compare.Sweep) int { return size(b) - size(a) })
	var views []workloadView
	for i, own := range groups {
		answer, table := p.capacities(own)
		if answer == nil {
			continue
		}
		body := ui.Stack(answer, table)
		if len(views) == 0 {
			body = ui.Stack(body, p.otherCapacities(own, lo.Flatten(groups[i+1:])))
		}
		views = append(views, workloadView{Workload: own[0].Workload, Runs: compare.Representatives(own[0].Results), Body: body})
	}
	section.Body = p.workloadPicker("capacity", views)
	return section
}

// otherCapacities lists the setups that the shown sweeps lack, each by its first sweep
// of the same kind of load among the others.
func (p *page) otherCapacities(shown, others []*compare.Sweep) ui.Block {
	setup := func(s *compare.Sweep) string { return s.Results[0].Setup }
	seen := lo.KeyBy(shown, setup)
	others = lo.UniqBy(filter(others, func(s *compare.Sweep) bool { return s.Load == shown[0].Load && seen[setup(s)] == nil }), setup)
	names := show.Names(lo.Map(slices.Concat(others, shown), func(s *compare.Sweep, _ int) *compare.Result { return s.Results[0] }))
	t := &ui.Table{Class: "capacity", Head: []ui.Cell{ui.Words("Setup"), ui.Words("Workload"), ui.Num("Bears"), ui.Words("What ends it")}}
	for i, s := range others {
		c := s.Capacity(p.archive.Targets)
		t.Add(ui.Words(ui.Text(cmp.Or(names[i], "base setup"))), ui.Words(ui.Name(s.Workload.Describe(compare.Representatives(s.Results)...))),
			p.capacityCell(c), ui.Words(ui.Text(show.CapacityLimit(c))))
	}
	return ui.Subsection("Setups that ran another workload", p.table("Capacity under other workloads", t, 8))
}
