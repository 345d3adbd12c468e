package pages

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const maxHistoryCharts = 12

// histories shows the setups that were measured again, those that got slower first.
func (p *page) histories(runs []*schema.Run, s side) ui.Block {
	all := compare.Histories(runs)
	slices.SortStableFunc(all, func(a, b compare.History) int {
		return cmp.Or(regressions(b)-regressions(a), len(b.Entries)-len(a.Entries))
	})
	t := &ui.Table{Head: []ui.Cell{ui.Words("Setup"), ui.Words("Date"), ui.Words("Version"), ui.Num("Figure"), ui.Num("Since the last"), ui.Words("Run")}}
	var tabs []ui.Tab
	chartable := 0
	for _, h := range all {
		r := h.Entries[0].Run
		detail := show.Join(" · ", r.Quant.Value, show.Join(" ", r.Engine.Value, r.Backend.Value), r.Arm, compare.WorkloadOf(r).String())
		for i, e := range h.Entries {
			setup, since := ui.Cell{Body: ui.Spoken("the same"), Class: "t same"}, ui.Num("")
			if i == 0 {
				setup = ui.Words(p.sideLink(s, r) + ui.Small(ui.Name(detail)))
			} else {
				since = ui.Num(change(e, h.Entries[i-1]))
			}
			if h.Regressed(i) {
				since.Body += ui.Tag("bad", "regression")
			}
			t.Add(setup, ui.Known(e.Run.Day()), ui.Known(e.Run.EngineVersion.Value),
				ui.Num(amount(e.Metric)+ui.Unit(ui.Text(show.Noun(e.Metric.Name)))), since, ui.Words(p.runLink(e.Run)))
		}
		if distinct(h.Entries, h.When) < 3 {
			continue
		}
		if chartable++; chartable <= maxHistoryCharts {
			tabs = append(tabs, ui.Tab{Slug: layout.Slug(r.ID), Label: s.label(r) + " · " + detail, Body: p.historyChart(h, s.label(r)+" · "+detail)})
		}
	}
	var cut ui.Block
	if chartable > len(tabs) {
		cut = ui.Note(ui.F("%s of %s have a chart; %s has them all.", ui.Int(len(tabs)), ui.Count(chartable, "setup"), ui.Link("#history", "the table above")))
	}
	return ui.Stack(p.table("History", t.Trim(), 24), p.tabs("history", "Setup", tabs), cut)
}

func regressions(h compare.History) int {
	n := 0
	for i := range h.Entries {
		if h.Regressed(i) {
			n++
		}
	}
	return n
}

func (p *page) historyChart(h compare.History, name string) ui.Block {
	entries := h.Entries
	x, series := chart.Axis{Name: "date, in order"}, chart.Series{Name: name, Colour: p.colour(entries[0].Run)}
	if h.ByBuild {
		x.Name = "build, in order"
	}
	for i, e := range entries {
		x.Categories = append(x.Categories, h.When(e))
		series.Points = append(series.Points, chart.Point{X: float64(i), Y: scaled(e.Metric), Href: p.href(p.runs[e.Run.ID].path),
			Tip: show.Join(" ", e.Run.Day(), e.Run.EngineVersion.Value) + ": " + show.Amount(e.Metric)})
	}
	m := entries[0].Metric
	options, err := chart.Lines(x, metricAxis(m.Name), []chart.Series{series})
	return p.chart(ui.F("%s of %s.", figureName(m), ui.Name(name)), options, err)
}
