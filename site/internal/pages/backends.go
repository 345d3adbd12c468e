package pages

import (
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// backendGrid holds engines and backends against each other, where there are several.
func (p *page) backendGrid(b *compare.Board, s side) ui.Block {
	t := compare.Tabulate(compare.Results(b.All), compare.Query{
		Rows: compare.By(s.param, schema.FieldQuant), Columns: compare.By(schema.FieldEngine, schema.FieldBackend),
	})
	if len(t.Columns) < 2 {
		return nil
	}
	return ui.Subsection("Engines and backends", p.grid("backends", t))
}
