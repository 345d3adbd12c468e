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

// quants sums up a model's quants: where they ran, their sizes, and what they cost in quality.
func (p *page) quants(results []*compare.Result) ui.Block {
	quant := func(r *compare.Result) string { return r.Run.Quant.Value }
	groups := lo.PartitionBy(results, quant)
	slices.SortFunc(groups, func(a, b []*compare.Result) int { return names.Compare(quant(a[0]), quant(b[0])) })
	sizes := []string{schema.WeightsMemory, schema.GPUMemory, schema.HostMemory}
	t := &ui.Table{Class: "sort", Head: []ui.Cell{ui.Words("Quant"), ui.Num("Results"), ui.Words("Ran on"), ui.Words("Out of memory on")}}
	for _, name := range sizes {
		t.Head = append(t.Head, ui.Num(ui.Text(show.Heading(name))))
	}
	suites, texts := rankingsOf(results, schema.Quality), rankingsOf(results, schema.Perplexity)
	for _, b := range slices.Concat(suites, texts) {
		t.Head = append(t.Head, ui.Num(ui.Text(show.Heading(b.Ranked[0].Metric.Name))+ui.Small(ui.Name(show.Workload(b.Workload)))))
	}
	for _, g := range groups {
		machines := func(keep func(*compare.Result) bool) ui.Cell {
			return ui.Words(p.shortList("Machines", namesOf(compare.Representatives(filter(g, keep)), show.Hardware), 3))
		}
		row := []ui.Cell{ui.Words(ui.Name(cmp.Or(quant(g[0]), "not recorded"))), ui.Num(ui.Int(len(g))),
			machines(func(r *compare.Result) bool { return !r.Failed() }),
			machines(func(r *compare.Result) bool { return r.Failed() && r.Run.Failure.Cause == schema.OutOfMemory })}
		for _, name := range sizes {
			row = append(row, p.span(p.sizes(g, name)))
		}
		for _, b := range slices.Concat(suites, texts) {
			row = append(row, p.quantCost(b, quant(g[0])))
		}
		t.Add(row...)
	}
	if t.Trim(); len(groups) == 1 && len(t.Head) <= 3+len(suites) {
		return nil
	}
	var note ui.HTML
	if len(texts) > 0 {
		note = "Under a perplexity is what the quant costs: its rise over the lowest on the same text."
	}
	return ui.Stack(p.table("Quants", t, 40), ui.Note(note))
}

// rankingsOf returns the rankings of a metric in each workload.
func rankingsOf(results []*compare.Result, metric string) []*compare.Leaderboard {
	return filter(compare.Leaderboards(results, compare.Measure{Metric: metric}), func(b *compare.Leaderboard) bool { return len(b.Ranked) > 0 })
}

// quantCost shows a quant's figures in a ranking and, for perplexity, how far its best lies from the leader.
func (p *page) quantCost(b *compare.Leaderboard, quant string) ui.Cell {
	own := filter(b.Ranked, func(v *compare.Value) bool { return v.Run.Quant.Value == quant })
	cell := p.span(lo.Map(own, func(v *compare.Value, _ int) compare.Entry { return v.Entry }))
	switch {
	case len(own) == 0 || len(own) == len(b.Ranked) || own[0].Metric.Name != schema.Perplexity:
	case compare.Tie(own[0].Entry, b.Ranked[0].Entry):
		cell.Body += ui.Small("lowest")
	default:
		cell.Body += ui.Small(ui.Text(show.Change(own[0].Metric, b.Ranked[0].Metric)))
	}
	return cell
}

// sizes returns the results' figures for memory, or those of their arms.
func (b *Builder) sizes(results []*compare.Result, name string) []compare.Entry {
	return lo.FilterMap(compare.Representatives(results), func(r *schema.Run, _ int) (compare.Entry, bool) {
		m := r.Metric(name)
		if m == nil && r.Study != "" {
			m = (&schema.Run{Metrics: b.armFigures[[2]string{r.Study, r.Arm}]}).Metric(name)
		}
		return compare.Entry{Run: r, Metric: m}, m != nil
	})
}

// span shows the lowest and the highest of some figures.
func (p *page) span(figures []compare.Entry) ui.Cell {
	if len(figures) == 0 {
		return ui.NotRecorded
	}
	byValue := func(a, b compare.Entry) int { return cmp.Compare(a.Metric.Value, b.Metric.Value) }
	low, high := slices.MinFunc(figures, byValue), slices.MaxFunc(figures, byValue)
	cell := ui.Num(p.toRun(low.Run, value(low.Metric)))
	if value(low.Metric) != value(high.Metric) {
		cell.Body += "–" + p.toRun(high.Run, value(high.Metric))
	}
	return cell
}
