package pages

import (
	"cmp"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	shownEffects = 8
	effectRows   = 48
)

// effects shows what single factors changed. The side is what varies on the page.
func (p *page) effects(runs []*schema.Run, s side) ui.Block {
	effects := compare.Effects(runs)
	table := func(effects []compare.Effect) ui.Block {
		t := &ui.Table{Head: []ui.Cell{ui.Words("Change"), ui.Words(ui.Text(s.title)), ui.Num("Speed"), ui.Num("Quality, %"), ui.Words("Runs")}}
		for i := range effects {
			t.Add(p.effectRow(&effects[i], s)...)
		}
		return p.table("What one change did", t.Trim(), effectRows)
	}
	top, rest := leadingEffects(effects, s)
	summary := ui.F("%s, smaller or less well recorded", ui.Count(len(rest), "more pair"))
	return ui.Stack(table(top), ui.Fold(summary, table(rest)))
}

// leadingEffects picks the largest effect of each factor in each place. A pair
// with a second suspect is picked only if all pairs have one.
func leadingEffects(effects []compare.Effect, s side) (top, rest []compare.Effect) {
	type topic struct{ factor, subject, metric, suite string }
	seen := map[topic]bool{}
	for _, e := range effects {
		t := topic{e.Factor, s.name(e.After.Run), e.After.Metric.Name, e.After.Run.Workload.Suite}
		if seen[t] || len(top) == shownEffects || len(e.OneSided) > 0 && len(effects[0].OneSided) == 0 {
			rest = append(rest, e)
		} else {
			top, seen[t] = append(top, e), true
		}
	}
	return top, rest
}

func (p *page) effectRow(e *compare.Effect, s side) []ui.Cell {
	step := func(before, after compare.Entry, unit ui.HTML) ui.Cell {
		return ui.Num(ui.F("%s → **%s**%s", value(before.Metric), value(after.Metric), unit) + ui.Small(change(after, before)))
	}
	speed, quality := ui.Num(""), ui.NotRecorded
	if m := e.Before.Metric; m.Name != schema.Quality {
		speed = step(e.Before, e.After, ui.Unit(ui.Text(show.Unit(m.Name))+" "+ui.Name(show.Join(", ", show.Noun(m.Name), m.Case))))
	}
	if before, after, ok := e.Pair(schema.Quality); ok {
		quality = step(before, after, "")
	}
	r := e.After.Run
	quant := r.Quant.Value
	if e.Factor == schema.FieldQuant {
		quant = ""
	}
	return []ui.Cell{
		ui.Words(ui.Name(show.Factor(e.Factor)) + ui.F(": %s → **%s**", ui.Name(cmp.Or(e.From, "not recorded")), ui.Name(e.To)) +
			ui.Small(ui.Join("; ", ui.If("recorded for one run only: %s", factorList(e.OneSided)), ui.If("unknown for both: %s", factorList(e.Blank))))),
		{Body: p.sideLink(s, r) + ui.Small(ui.Name(show.Join(" · ", quant, compare.WorkloadOf(r).String()))), Class: "n"},
		speed, quality,
		ui.Words(ui.F("%s → %s", p.runLink(e.Before.Run), p.runLink(r)) + ui.Small(p.compareLink("compare", e.Before.Run, r))),
	}
}

func factorList(names []string) ui.HTML {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = show.Factor(name)
	}
	return ui.Text(show.List(words))
}
