package pages

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxLiveSweeps bounds the figures that a page carries for the reader's own targets, to some 500 KB.
const maxLiveSweeps = 300

// capacityView is the answer under the starting targets. capacity.js redraws it from Data.
type capacityView struct {
	Scope, Verdict, Note ui.HTML
	Table                ui.Block
	Data                 *script.Capacity
}

func (capacityView) Template() string { return "sections/capacity" }

// priced reports a sweep that has a cost at some load.
func priced(s *compare.Curve) bool {
	return slices.ContainsFunc(s.Results, func(r *compare.Result) bool { return compare.CostUnderLoad(r, schema.CostPerMillion) != nil })
}

// capacity says what load each of some like sweeps can take, and at what cost. It starts from the owner's
// targets if a sweep can be held to them, and is nil if the sweeps record no latency either.
func (p *page) capacity(sweeps []*compare.Curve, note ui.HTML) ui.Block {
	targets, offered := p.archive.Targets, compare.OfferedTargets(sweeps)
	if len(targets) == 0 || lo.EveryBy(sweeps, func(s *compare.Curve) bool { return s.Capacity(targets).Unrecorded() }) {
		targets = first(offered, 1)
	}
	if len(targets) == 0 {
		return nil
	}
	ranked, names := compare.RankCapacities(sweeps, targets, schema.CostPerMillion), show.SweepNames(sweeps)
	results := lo.FlatMap(sweeps, func(s *compare.Curve, _ int) []*compare.Result { return s.Results })
	currency, output := p.archive.Config.Currency, compare.Lead(results)
	limits := lo.Map(targets, func(t schema.Target, _ int) string { return show.Target(t) })
	workload := show.Workload(sweeps[0].Workload, compare.Representatives(results)...)
	v := capacityView{
		Scope:   ui.Join(" · ", ui.Name(show.SharedTitle(sweeps)), ui.Name(workload)),
		Note:    note,
		Verdict: p.sentence(show.CapacityVerdict(ranked, ui.Label(names[ranked.Rows[0].Curve]), currency)),
		Table:   ui.Stack(p.capacityTable(ranked.Rows, names, output), ui.Note(ui.F("Targets: %s.", ui.Text(show.List(limits))))),
	}
	if len(sweeps) <= maxLiveSweeps {
		v.Data = script.NewCapacity(targets, offered, currency)
		for _, s := range sweeps {
			v.Data.Add(s, names[s], output, p.runHref)
		}
	}
	return v
}

// capacityTable has a column of costs if any load has one, as other targets may reach that load.
func (p *page) capacityTable(rows []compare.Capacity, names map[*compare.Curve]string, output compare.Measure) ui.Block {
	t := &ui.Table{Class: "capacity", Head: []ui.Cell{ui.Words("Setup"), ui.Num("Capacity")}}
	costs := slices.ContainsFunc(rows, func(c compare.Capacity) bool { return priced(c.Curve) })
	if costs {
		heading := show.Join(", ", "Cost", p.archive.Config.Currency)
		t.Head = append(t.Head, ui.Num(ui.Text(heading)+ui.Small(ui.Text(show.CostBasis(schema.CostPerMillion)))))
	}
	t.Head = append(t.Head, ui.Num(ui.Text(show.MeasureHeading(output))+ui.Small("at that load")), ui.Words("What limits it"))
	for _, c := range rows {
		load, cost, speed := ui.Num(ui.Text(show.Capacity(c))), ui.Num(""), ui.Num("")
		if c.Passed != nil {
			load, cost, speed = ui.Num(p.toRun(c.Passed.Run, ui.Bold(load.Body))), ui.NotRecorded, ui.NotRecorded
			if v := compare.CostUnderLoad(c.Passed, schema.CostPerMillion); v != nil {
				cost = ui.Num(value(v.Metric))
			}
			if v := c.Passed.Value(output); v != nil {
				speed = ui.Num(value(v.Metric) + ui.Small(ui.Text(show.Join("; ", compare.Barred(v.Entry), show.Remarks(v)))))
			}
		}
		row := []ui.Cell{ui.Words(ui.Name(names[c.Curve]) + ui.Small(ui.Text(show.LengthGaps(compare.Representatives(c.Results))))), load}
		if costs {
			row = append(row, cost)
		}
		limit := ui.Text(show.CapacityLimit(c))
		if !c.AtLeast() {
			limit = p.toRun(c.Stopped.Run, limit)
		}
		t.Add(append(row, speed, ui.Words(limit))...)
	}
	return p.table("Capacity", t, 60)
}

// homeCapacity has a table of capacities for each workload. Its Body is nil if there is none.
func (p *page) homeCapacity() section {
	groups := compare.LikeSweeps(p.index.Results)
	all := slices.Concat(groups...)
	swept := lo.CountValuesBy(groups, func(sweeps []*compare.Curve) compare.Workload { return sweeps[0].Workload })
	var views []workloadView
	for _, sweeps := range groups {
		first, note := sweeps[0], ui.HTML("")
		if len(views) == 0 {
			note = p.otherSetups(sweeps, all)
		}
		v := workloadView{Workload: first.Workload, Runs: compare.Representatives(first.Results), Body: p.capacity(sweeps, note)}
		if swept[first.Workload] > 1 {
			v.Variant = "By " + first.Axis.Noun
		}
		if v.Body != nil {
			views = append(views, v)
		}
	}
	title := ui.HTML("What load can each setup take?")
	if slices.ContainsFunc(all, priced) {
		title = "What load can each setup take, and at what cost?"
	}
	return section{"capacity", title, p.workloadPicker("capacity", views)}
}

// otherSetups names the setups that the shown sweeps lack, though they have a sweep of the same kind of load.
func (p *page) otherSetups(shown, all []*compare.Curve) ui.HTML {
	setup := func(s *compare.Curve) string { return s.Results[0].Setup }
	seen := lo.KeyBy(shown, setup)
	others := lo.UniqBy(filter(all, func(s *compare.Curve) bool { return s.Axis.Name == shown[0].Axis.Name && seen[setup(s)] == nil }), setup)
	names := show.SweepNames(slices.Concat(others, shown))
	list := lo.Map(others, func(s *compare.Curve, _ int) ui.HTML { return ui.Name(names[s]) })
	return ui.If(" Measured only under another workload: %s.", p.shortList("Setups that ran another workload", list, 3))
}
