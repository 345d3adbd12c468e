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

// histories shows the setups that were measured again, those that got slower first.
func (p *page) histories(runs []*schema.Run, s *side) ui.Block {
	all := compare.Timelines(runs)
	if len(all) == 0 {
		return nil
	}
	slices.SortStableFunc(all, func(a, b compare.Timeline) int {
		return cmp.Or(compare.TrueFirst(a.Regressed, b.Regressed), len(b.Steps)-len(a.Steps))
	})
	latest := lo.Map(all, func(t compare.Timeline, _ int) *compare.Result { return t.Steps[len(t.Steps)-1].Result })
	names := show.Names(latest, s.Dimension, compare.ByVersion)
	t := &ui.Table{Head: []ui.Cell{ui.Words("Setup"), ui.Words("Date"), ui.Words("Version"), ui.Num("Figure"), ui.Num("Since the last"),
		ui.Num("Each user"), ui.Num("Since the last")}}
	var tabs []ui.Tab
	for i, line := range all {
		r := latest[i].Run
		name := show.Join(" · ", cmp.Or(names[latest[i]], show.Join(" ", r.Quant.Value, r.Engine.Value, r.Backend.Value)), show.Workload(latest[i].Workload, r))
		setup := ui.Words(p.sideLink(s, r) + ui.Unit(ui.Text(name)))
		for _, step := range line.Steps {
			t.Add(slices.Concat([]ui.Cell{setup, dateCell(step.Run), ui.Known(step.Run.EngineVersion.Value)},
				p.stepCells(step, step.Value, step.Since), p.stepCells(step, step.EachUser, step.EachUserSince))...)
			setup = ui.Cell{Body: ui.Spoken("the same"), Class: "t same"}
		}
		if label := s.label(r) + " · " + name; len(line.Steps) > 2 && len(tabs) < maxHistoryCharts {
			tabs = append(tabs, ui.Tab{Slug: layout.Slug(line.Steps[0].Run.ID), Label: label, Body: p.historyChart(line, label)})
		}
	}
	summary := ui.F("Of %s measured again, **none** regressed.", ui.Count(len(all), "test"))
	if n := lo.CountBy(all, func(t compare.Timeline) bool { return t.Regressed }); n > 0 {
		summary = ui.F("Of %s measured again, **%s** regressed.", ui.Count(len(all), "test"), ui.Int(n))
	}
	if n := lo.CountBy(all, func(t compare.Timeline) bool { return t.Traded }); n > 0 {
		summary += ui.F(" In %s, total output was traded against each user's speed.", ui.Int(n))
	}
	return ui.Stack(ui.Paragraph(summary), p.table("History", t.Trim(), historyRows), p.tabs("history", "Setup", tabs))
}

// stepCells shows one figure of a step, and its change since the step before.
func (p *page) stepCells(step compare.Step, v *compare.Value, since *compare.Pair) []ui.Cell {
	if v == nil {
		return []ui.Cell{ui.Num(""), ui.Num("")}
	}
	var text ui.HTML
	switch {
	case since == nil:
	case step.Traded && since.Outcome == compare.Worse:
		text = ui.Span("tied", ui.Text(show.Change(v.Metric, since.A.Metric))+" traded")
	case step.Regressed && since.Outcome == compare.Worse:
		text = change(*since) + ui.Tag("bad", "regression")
	default:
		text = change(*since)
	}
	figure := p.toRun(v.Run, amount(v.Metric)) + ui.Unit(ui.Text(show.Noun(v.Metric.Name)))
	return []ui.Cell{ui.Num(figure + ui.Small(ui.Text(show.Remarks(v)))), ui.Num(text)}
}

func (p *page) historyChart(line compare.Timeline, name string) ui.Block {
	x := chart.Axis{Name: "date, in order"}
	if line.ByBuild {
		x.Name = "build, in order"
	}
	series := chart.Series{Name: name, Colour: p.colour(line.Steps[0].Run)}
	for i, s := range line.Steps {
		x.Categories = append(x.Categories, s.When)
		series.Points = append(series.Points, chart.Point{X: float64(i), Y: scaled(s.Metric), Href: p.runHref(s.Run),
			Tip: show.Join(" ", s.Run.Day(), s.Run.EngineVersion.Value) + ": " + show.Join(", ", show.Amount(s.Metric), show.Repeats(s.Value))})
	}
	m := line.Steps[0].Metric
	options, err := chart.Lines(x, metricAxis(m.Name), []chart.Series{series})
	return p.chart(ui.F("%s of %s.", figureName(m), ui.Text(name)), options, err)
}
