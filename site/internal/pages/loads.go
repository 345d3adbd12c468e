package pages

import (
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// loadTabs plots what one user gets against what the machine delivers.
func (p *page) loadTabs(runs []*schema.Run) []ui.Tab {
	var tabs []ui.Tab
	for _, load := range compare.Loads(runs) {
		all := make([]*schema.Run, len(load.Points))
		for i, pt := range load.Points {
			all[i] = pt.Run
		}
		setups := map[*schema.Run]string{}
		for i, name := range seriesNames(all, "") {
			setups[all[i]] = name
		}
		x := load.Points[0].X
		caption := ui.F("One user's speed (%s) against the whole machine's, at each measured load of %s. The line joins the runs that no other beats on both.",
			ui.Name(basis(x)), workloadName(load.Workload))
		tabs = append(tabs, ui.Tab{Slug: "load-" + x.Cohort[:6], Label: show.Join(" · ", "Per user against total", load.Workload.String()),
			Body: p.frontierFigure(caption, load.Points, grouping{name: func(r *schema.Run) string { return setups[r] }}, loadName)})
	}
	return tabs
}

func loadName(r *schema.Run) string {
	w := compare.WorkloadOf(r)
	return compare.Workload{Input: compare.Unknown, Output: compare.Unknown, Concurrency: w.Concurrency, Rate: w.Rate}.String()
}
