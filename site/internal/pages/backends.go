package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// backendGrid holds engines and backends against each other, for each machine,
// model and quant that was run on two.
func (p *page) backendGrid(b *compare.Board, s side) ui.Block {
	engine := func(r *schema.Run) string { return show.Join(" ", r.Engine.Value, r.Backend.Value) }
	variant := func(r *schema.Run) string { return s.name(r) + "\x00" + r.Quant.Value }
	named := filter(b.Ranked, func(e compare.Entry) bool { return engine(e.Run) != "" })
	var ranked []compare.Entry
	for _, g := range lo.PartitionBy(named, func(e compare.Entry) string { return variant(e.Run) }) {
		if len(g) > 1 && distinct(compare.RunsOf(g), engine) > 1 {
			ranked = append(ranked, g...)
		}
	}
	if len(ranked) == 0 {
		return nil
	}
	compare.Sort(ranked)
	m := ranked[0].Metric
	return ui.Subsection("Engines and backends", ui.Stack(ui.Note(ui.F("%s (%s). ★ marks the best of a row; ties share it. Versions and settings may differ too.",
		ui.Text(show.Heading(m.Name)), ui.Name(basis(m)))), p.grid(grid{
		corner:  ui.Text(s.title),
		rows:    edge{variant, func(r *schema.Run) ui.HTML { return p.sideLink(s, r) + ui.Small(ui.Name(r.Quant.Value)) }},
		columns: edge{engine, func(r *schema.Run) ui.HTML { return ui.Name(engine(r)) }},
		across:  true,
		detail:  func(r *schema.Run) ui.HTML { return ui.Name(r.EngineVersion.Value) },
	}, ranked, b.All)))
}
