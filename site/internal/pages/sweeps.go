package pages

import (
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// sweeps draws the lead metric along each numeric setting that varies, beside
// what it costs.
func (p *page) sweeps(d *design) ui.Block {
	type sweep struct {
		ui.Tab
		points int
	}
	var all []sweep
	for _, f := range d.varying() {
		axis := compare.SettingAxis(f.Name)
		for i, family := range compare.Families(d.Runs, axis, d.Lead.Metric) {
			charts := []ui.Block{p.family(family, "")}
			for _, cost := range costs {
				for _, paid := range compare.Families(d.Runs, axis, cost) {
					if paid.Workload == family.Workload {
						charts = append(charts, p.family(paid, ""))
					}
				}
			}
			tab := ui.Tab{Slug: layout.Slug(f.Name) + "-" + plain.Int(i+1), Label: "By " + show.Factor(f.Name), Body: ui.Columns(charts...)}
			if distinct(d.Runs, compare.WorkloadOf) > 1 {
				tab.Label += " · " + family.Workload.String()
			}
			all = append(all, sweep{tab, len(family.Curves[0])})
		}
	}
	slices.SortStableFunc(all, func(a, b sweep) int { return b.points - a.points })
	tabs := make([]ui.Tab, len(all))
	for i, s := range all {
		tabs[i] = s.Tab
	}
	return p.tabs("setting", "Setting", tabs)
}
