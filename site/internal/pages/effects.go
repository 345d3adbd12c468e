package pages

import (
	"cmp"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	shownEffects = 12
	effectRows   = 48
)

// effects shows what single factors changed. The side is what varies on the page. Exact pairs
// of engines and of backends are left to the head-to-heads.
func (p *page) effects(effects []compare.Effect, s side) ui.Block {
	effects = filter(effects, func(e compare.Effect) bool {
		return len(e.OneSided) > 0 || e.Factor != schema.FieldEngine && e.Factor != schema.FieldBackend
	})
	table := func(effects []compare.Effect) ui.Block {
		t := &ui.Table{Class: "effects", Head: []ui.Cell{ui.Words("Change"), ui.Words(ui.Text(s.title)), ui.Num("Speed"),
			ui.Num("Each user"), ui.Num(ui.Text(show.Heading(schema.TTFT))), ui.Num("Quality, %"), ui.Words("Runs")}}
		for i := range effects {
			t.Add(p.effectRow(&effects[i], s)...)
		}
		return p.table("What one change did", t.Trim(), effectRows)
	}
	top, rest := leadingEffects(effects, s)
	summary := ui.F("%s, smaller or less well recorded", ui.Count(len(rest), "more pair"))
	return ui.Stack(table(top), ui.Fold(summary, table(rest)))
}

// leadingEffects picks the largest effect of each factor in each place, or all if they are
// few. A pair with a second suspect is picked only if all pairs have one.
func leadingEffects(effects []compare.Effect, s side) (top, rest []compare.Effect) {
	type topic struct{ factor, subject, metric, suite string }
	seen := map[topic]bool{}
	few := lo.CountBy(effects, func(e compare.Effect) bool { return len(e.OneSided) == 0 }) <= shownEffects
	for _, e := range effects {
		t := topic{e.Factor, s.name(e.B.Run), e.B.Metric.Name, e.B.Run.Workload.Suite}
		if seen[t] && !few || len(top) == shownEffects || len(e.OneSided) > 0 && len(effects[0].OneSided) == 0 {
			rest = append(rest, e)
		} else {
			top, seen[t] = append(top, e), true
		}
	}
	return top, rest
}

// step shows a figure before and after, with the engine's verdict.
func (p *page) step(pair compare.Pair, unit ui.HTML) ui.Cell {
	a, b := pair.A, pair.B
	return ui.Num(ui.F("%s → **%s**%s", p.toRun(a.Run, value(a.Metric)), p.toRun(b.Run, value(b.Metric)), unit) +
		ui.Small(outcome(pair.Verdict, show.Change(b.Metric, a.Metric))+ui.Tag("off", cmp.Or(show.Speculation(b.Entry), show.Speculation(a.Entry)))) +
		ui.Small(ui.Join(" → ", ui.Text(show.Repeats(a)), ui.Text(show.Repeats(b)))))
}

func (p *page) effectRow(e *compare.Effect, s side) []ui.Cell {
	before, after := e.A.Result, e.B.Result
	unit := func(m *schema.Metric) ui.HTML {
		return ui.Unit(ui.Text(show.Unit(m.Name)) + " " + ui.Name(show.Join(", ", show.Noun(m.Name), m.Case)))
	}
	speed, each, wait, quality := ui.Num(""), ui.Num(""), ui.Num(""), ui.NotRecorded
	if m := e.A.Metric; m.Name != schema.Quality {
		speed = p.step(e.Pair, unit(m))
	}
	pairIn := func(metric string) (compare.Pair, bool) {
		pair, ok := compare.PairOf(before, after, compare.Measure{Metric: metric})
		return pair, ok && (metric != e.A.Metric.Name || metric == schema.Quality)
	}
	if after.Workload.LoadTest() {
		for _, metric := range []string{schema.TPOT, schema.DecodeTPS} {
			if pair, ok := pairIn(metric); ok {
				each = p.step(pair, unit(pair.B.Metric))
			}
		}
		if pair, ok := pairIn(schema.TTFT); ok {
			wait = p.step(pair, "")
		}
	}
	if pair, ok := pairIn(schema.Quality); ok {
		quality = p.step(pair, "")
	}
	r := e.B.Run
	facts := lo.FilterMap(compare.By(schema.FieldQuant, schema.FieldEngine, schema.FieldBackend), func(d compare.Dimension, _ int) (string, bool) {
		return d.Text(r), d.Name != e.Factor
	})
	days := lo.Ternary(e.SameDay, "same day", "")
	if !e.SameDay && e.A.Run.Day() != "" && r.Day() != "" {
		days = "different days"
	}
	return []ui.Cell{
		ui.Words(ui.Name(show.Factor(e.Factor)) + ui.F(": %s → **%s**", ui.Name(cmp.Or(e.From, "not recorded")), ui.Name(e.To)) +
			ui.Small(ui.Join("; ", ui.If("recorded for one run only: %s", factorList(e.OneSided)), ui.If("unknown for both: %s", factorList(e.Blank))))),
		ui.Words(p.sideLink(s, r) + ui.Small(ui.Text(show.Join(" · ", append(facts, after.Workload.Describe(r))...)))),
		speed, each, wait, quality,
		{Body: p.compareLink("compare", e.A.Run, r) + ui.Small(ui.Text(days)), Class: "date"},
	}
}

func factorList(names []string) ui.HTML {
	return ui.Text(show.List(lo.Map(names, func(name string, _ int) string { return show.Factor(name) })))
}
