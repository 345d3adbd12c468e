package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// telling returns the indexes of the dimensions in which heads differ, or of all if
// there is one head.
func telling(dims []compare.Dimension, heads []compare.Head) []int {
	return lo.Filter(lo.Range(len(dims)), func(i, _ int) bool {
		return len(heads) < 2 || slices.ContainsFunc(heads, func(h compare.Head) bool { return h.Texts[i] != heads[0].Texts[i] })
	})
}

// rowName has a span for each named dimension, which grid.js filters by.
func (g *grid) rowName(h compare.Head) ui.HTML {
	var name ui.HTML
	unnamed := !slices.ContainsFunc(g.named, func(i int) bool { return h.Texts[i] != "" })
	for n, i := range g.named {
		d := g.Query.Rows[i]
		var part ui.HTML
		if h.Texts[i] != "" || n == 0 && unnamed {
			part = ui.Name(show.DimensionValue(d, h.Texts[i]))
		}
		switch {
		case part != "" && d.Name == schema.FieldHardware:
			part = g.swatch(h.Run.Hardware.String()) + g.sideLink(byMachine, h.Run)
		case part != "" && d.Name == schema.FieldModel:
			part = g.sideLink(byModel, h.Run)
		}
		name = ui.Join(" ", name, ui.Span("part", part))
	}
	return cmp.Or(name, "All")
}

// columnName is a first line, and a second for the other dimensions. Those that
// all columns share are left to the key.
func (g *grid) columnName(h compare.Head) ui.HTML {
	parts := headParts(g.Query.Columns, g.Columns, h)
	return ui.Name(parts[0]) + ui.Small(ui.Name(show.Join(" · ", parts[1:]...)))
}

// winnerName is a head's first value, or all where another head has the same first.
func winnerName(dims []compare.Dimension, heads []compare.Head, h compare.Head) string {
	parts := headParts(dims, heads, h)
	if len(parts) > 1 {
		i := telling(dims, heads)[0]
		if h.Texts[i] != "" && lo.CountBy(heads, func(other compare.Head) bool { return other.Texts[i] == h.Texts[i] }) == 1 {
			return parts[0]
		}
	}
	return show.Join(" · ", parts...)
}

// headParts words the values that set a head apart. There is at least one.
func headParts(dims []compare.Dimension, heads []compare.Head, h compare.Head) []string {
	indexes := telling(dims, heads)
	parts := lo.FilterMap(indexes, func(i, _ int) (string, bool) { return show.DimensionValue(dims[i], h.Texts[i]), h.Texts[i] != "" })
	if len(parts) > 0 {
		return parts
	}
	if len(indexes) > 0 {
		return []string{show.DimensionValue(dims[indexes[0]], "")}
	}
	return []string{show.Head(dims, h)}
}
