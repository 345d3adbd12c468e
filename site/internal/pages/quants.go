package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// quants sums up a model's quants. Sizes and memory are ranges over runs.
func (p *page) quants(runs []*schema.Run) ui.Block {
	quant := func(r *schema.Run) string { return r.Quant.Value }
	groups := lo.PartitionBy(runs, quant)
	slices.SortFunc(groups, func(a, b []*schema.Run) int { return names.Compare(quant(a[0]), quant(b[0])) })
	sizes := []string{schema.WeightsMemory, schema.GPUMemory, schema.HostMemory}
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("Quant"), ui.Num("Runs"), ui.Words("Measured on")}}
	for _, name := range sizes {
		t.Head = append(t.Head, ui.Num(ui.Text(show.Heading(name))))
	}
	suites := qualityColumns(runs)
	for _, like := range suites {
		t.Head = append(t.Head, heading(like))
	}
	for _, g := range groups {
		row := []ui.Cell{ui.Words(ui.Name(cmp.Or(quant(g[0]), "not recorded"))), ui.Num(ui.Int(len(g))), ui.Words(p.shortList("Machines", namesOf(g, show.Hardware), 3))}
		for _, name := range sizes {
			row = append(row, span(g, func(r *schema.Run) *schema.Metric { return p.sizeOf(r, name) }))
		}
		for _, like := range suites {
			row = append(row, span(g, func(r *schema.Run) *schema.Metric { return compare.RankedIn(r, like.Cohort) }))
		}
		t.Add(row...)
	}
	if t.Trim(); len(groups) == 1 && len(t.Head) <= 3+len(suites) {
		return nil
	}
	return p.table("Quants", t, 40)
}

// sizeOf returns a run's figure for memory, or that of its arm.
func (b *Builder) sizeOf(r *schema.Run, name string) *schema.Metric {
	if m := r.Metric(name); m != nil || r.Study == "" {
		return m
	}
	return (&schema.Run{Metrics: b.armFigures[[2]string{r.Study, r.Arm}]}).Metric(name)
}

// qualityColumns returns a figure from each suite of quality.
func qualityColumns(runs []*schema.Run) []*schema.Metric {
	var columns []*schema.Metric
	for _, r := range runs {
		m := r.Metric(schema.Quality)
		if m != nil && m.Rank > 0 && !slices.ContainsFunc(columns, func(c *schema.Metric) bool { return c.Suite == m.Suite }) {
			columns = append(columns, m)
		}
	}
	return columns
}

// span shows the lowest and the highest of the runs' figures.
func span(runs []*schema.Run, figure func(*schema.Run) *schema.Metric) ui.Cell {
	var low, high *schema.Metric
	for _, r := range runs {
		m := figure(r)
		if m != nil && (low == nil || m.Value < low.Value) {
			low = m
		}
		if m != nil && (high == nil || m.Value > high.Value) {
			high = m
		}
	}
	switch {
	case low == nil:
		return ui.NotRecorded
	case value(low) == value(high):
		return ui.Num(value(low))
	}
	return ui.Num(value(low) + "–" + value(high))
}
