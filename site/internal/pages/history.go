package pages

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	historyRows      = 24
	maxHistoryCharts = 12
)

// A history is one setup and workload over time, with the repeats of each date or build pooled.
type history struct {
	compare.History
	steps []historyStep
	// name says which setup it is, beside its machine or model.
	name string
}

type historyStep struct {
	*compare.Value
	when      string
	regressed bool
}

func (h history) regressions() int {
	return lo.CountBy(h.steps, func(s historyStep) bool { return s.regressed })
}

// historiesOf returns the histories of runs, those that got slower first.
func historiesOf(runs []*schema.Run, s side) []history {
	// A load test may also regress in its latency.
	loadTests := filter(runs, func(r *schema.Run) bool { return compare.WorkloadOf(r).LoadTest() })
	regressed := lo.Keyify(lo.Map(compare.Regressions(loadTests), func(r compare.Regression, _ int) *schema.Run { return r.Now.Run }))
	var all []history
	for _, h := range compare.Histories(runs) {
		for i, e := range h.Entries {
			if h.Regressed(i) {
				regressed[e.Run] = struct{}{}
			}
		}
		own := history{History: h}
		for _, same := range lo.PartitionBy(h.Entries, func(e compare.Entry) [2]string { return [2]string{h.When(e), e.Run.EngineVersion.Key()} }) {
			own.steps = append(own.steps, historyStep{compare.Results(compare.RunsOf(same))[0].Like(same[0]), h.When(same[0]),
				slices.ContainsFunc(same, func(e compare.Entry) bool { return lo.HasKey(regressed, e.Run) })})
		}
		// Runs of one day and build are repeats.
		if len(own.steps) > 1 {
			all = append(all, own)
		}
	}
	latest := lo.Map(all, func(h history, _ int) *compare.Result { return h.steps[len(h.steps)-1].Result })
	for i, name := range show.Names(latest, s.dimension(), compare.By(schema.FieldEngineVersion)[0]) {
		r := latest[i].Run
		all[i].name = show.Join(" · ", cmp.Or(name, show.Join(" ", r.Quant.Value, r.Engine.Value, r.Backend.Value)), latest[i].Workload.Describe(r))
	}
	slices.SortStableFunc(all, func(a, b history) int { return cmp.Or(b.regressions()-a.regressions(), len(b.steps)-len(a.steps)) })
	return all
}

// histories shows the setups that were measured again.
func (p *page) histories(runs []*schema.Run, s side) ui.Block {
	all := historiesOf(runs, s)
	if len(all) == 0 {
		return nil
	}
	t := &ui.Table{Head: []ui.Cell{ui.Words("Setup"), ui.Words("Date"), ui.Words("Version"), ui.Num("Figure"), ui.Num("Since the last"), ui.Num("Each user"), ui.Num("Since the last")}}
	var tabs []ui.Tab
	chartable := 0
	for _, h := range all {
		r := h.steps[0].Run
		for i := range h.steps {
			setup := lo.Ternary(i == 0, ui.Words(p.sideLink(s, r)+ui.Unit(ui.Text(h.name))), ui.Cell{Body: ui.Spoken("the same"), Class: "t same"})
			t.Add(append([]ui.Cell{setup}, p.historyCells(h.steps[:i+1])...)...)
		}
		if len(h.steps) < 3 {
			continue
		}
		if chartable++; chartable <= maxHistoryCharts {
			tabs = append(tabs, ui.Tab{Slug: layout.Slug(r.ID), Label: s.label(r) + " · " + h.name, Body: p.historyChart(h, s.label(r)+" · "+h.name)})
		}
	}
	var cut ui.Block
	if chartable > len(tabs) {
		cut = ui.Note(ui.F("%s of %s have a chart; %s has them all.", ui.Int(len(tabs)), ui.Count(chartable, "setup"), ui.Link("#history", "the table above")))
	}
	slower := lo.CountBy(all, func(h history) bool { return h.regressions() > 0 })
	summary := ui.F("Of %s measured again, **%s** regressed.", ui.Count(len(all), "test"), lo.Ternary(slower == 0, "none", ui.Int(slower)))
	return ui.Stack(ui.Paragraph(summary), p.table("History", t.Trim(), historyRows), p.tabs("history", "Setup", tabs), cut)
}

// historyCells shows the last of the steps against the one before it. A load test also
// shows what one user got, as it may have traded that for total output.
func (p *page) historyCells(steps []historyStep) []ui.Cell {
	now, before := steps[len(steps)-1], steps[max(0, len(steps)-2)]
	figure := func(v, was *compare.Value) []ui.Cell {
		if v == nil {
			return []ui.Cell{ui.Num(""), ui.Num("")}
		}
		var since ui.HTML
		if len(steps) > 1 && was != nil {
			since = outcome(v.Against(was), show.Change(v.Metric, was.Metric))
		}
		return []ui.Cell{ui.Num(p.toRun(v.Run, amount(v.Metric)) + ui.Unit(ui.Text(show.Noun(v.Metric.Name))) +
			ui.Small(ui.Join(" ", ui.Text(show.Repeats(v)), resultTags(v)))), ui.Num(since)}
	}
	var each, eachBefore *compare.Value
	if now.Result.Workload.LoadTest() && schema.Define(now.Metric.Name).Scope == schema.PerMachine {
		each = cmp.Or(now.Result.Value(compare.Measure{Metric: schema.DecodeTPS}), now.Result.Value(compare.Measure{Metric: schema.TPOT}))
	}
	if each != nil {
		eachBefore = before.Result.Like(each.Entry)
	}
	cells := slices.Concat([]ui.Cell{dateCell(now.Run), ui.Known(now.Run.EngineVersion.Value)}, figure(now.Value, before.Value), figure(each, eachBefore))
	if now.regressed {
		cells[3] = ui.Num(cells[3].Body + ui.Tag("bad", "regression"))
	}
	return cells
}

func (p *page) historyChart(h history, name string) ui.Block {
	x := chart.Axis{Name: lo.Ternary(h.ByBuild, "build, in order", "date, in order")}
	series := chart.Series{Name: name, Colour: p.colour(h.steps[0].Run)}
	for i, s := range h.steps {
		x.Categories = append(x.Categories, s.when)
		series.Points = append(series.Points, chart.Point{X: float64(i), Y: scaled(s.Metric), Href: p.href(p.runs[s.Run.ID].path),
			Tip: show.Join(" ", s.Run.Day(), s.Run.EngineVersion.Value) + ": " + show.Join(", ", show.Amount(s.Metric), show.Repeats(s.Value))})
	}
	m := h.steps[0].Metric
	options, err := chart.Lines(x, metricAxis(m.Name), []chart.Series{series})
	return p.chart(ui.F("%s of %s.", figureName(m), ui.Text(name)), options, err)
}
