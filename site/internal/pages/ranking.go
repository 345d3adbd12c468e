package pages

import (
	"cmp"
	"net/url"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A pick is the run that stands for one variant in a ranking.
type pick struct {
	compare.Entry
	// of counts the variant's runs in the cohort.
	of int
}

// picks returns the best run of each variant, and every run that ties for first.
func picks(ranked []compare.Entry, s side) []pick {
	type variant struct{ name, quant, accelerator, arm, scope string }
	index := map[variant]int{}
	var list []pick
	leading := true
	for i, e := range ranked {
		leading = leading && i < maxLeaders && compare.Tie(ranked[0], e)
		v := variant{s.name(e.Run), e.Run.Quant.Value, e.Run.Accelerator.String(), e.Run.Arm, compare.SetupScope(e.Run)}
		j, seen := index[v]
		if !seen {
			j, index[v] = len(list), len(list)
		}
		if !seen || leading {
			list = append(list, pick{Entry: e})
		}
		list[j].of++
	}
	return list
}

func (p *page) ranking(b *compare.Board, ranked []compare.Entry, s side) ui.Block {
	rows := picks(ranked, s)
	var omitted ui.HTML
	if columns := besideColumns(entriesOf(rows)); len(columns) > maxBeside {
		omitted = ui.F("Each run's page also has %s, where recorded.", nameList(columns[maxBeside:], func(m *schema.Metric) string { return show.Noun(m.Name) }))
	}
	return ui.Stack(
		ui.Answer(verdict(b.Workload, ranked, s, p.leaders)+p.tradeOff(ranked)),
		p.table("Ranking", p.rankTable(b, rows, s), 30),
		ui.Note(ui.Join(" ", glossary(b.Workload, ranked), rankingNotes(entriesOf(rows)), omitted)),
	)
}

func entriesOf(rows []pick) []compare.Entry {
	entries := make([]compare.Entry, len(rows))
	for i, row := range rows {
		entries[i] = row.Entry
	}
	return entries
}

// rankTable shows picks in order. Every figure in a row comes from one run.
func (p *page) rankTable(b *compare.Board, rows []pick, s side) *ui.Table {
	entries := entriesOf(rows)
	largest := max(entries[0].Metric.Value, entries[len(entries)-1].Metric.Value)
	best, places := entries[0], compare.Places(entries)
	columns := first(besideColumns(entries), maxBeside)
	t := &ui.Table{Class: "rank", Head: []ui.Cell{ui.Words(ui.Text(s.title)), heading(best.Metric), ui.Num("Against" + ui.Small("the best"))}}
	for _, like := range columns {
		t.Head = append(t.Head, heading(like))
	}
	t.Head = append(t.Head, ui.Words("Run"))
	for i, row := range rows {
		r := row.Run
		cells := []ui.Cell{
			ui.Words(ui.Place(places[i]) + p.sideLink(s, r) + ui.Small(ui.Name(show.Join(" · ", r.Quant.Value, p.accelerator(r), r.Arm)))),
			{Body: ui.Bar(row.Metric.Value/cmp.Or(largest, 1), p.colour(r)) + ui.Bold(value(row.Metric)) + ui.Small(cmp.Or(checks(row.Metric), spread(row.Entry))), Class: "main"},
			againstBest(entries, places, i),
		}
		for _, like := range columns {
			cells = append(cells, figureCell(r, like))
		}
		t.Add(append(cells, ui.Words(p.markedRun(r)+ui.Small(ui.Join(" · ", ui.Name(show.Engine(r)), p.bestOf(b, row)))))...)
	}
	return t.Trim()
}

func againstBest(entries []compare.Entry, places []int, i int) ui.Cell {
	m, best := entries[i].Metric, entries[0].Metric
	switch gain := compare.Gain(m, best); {
	case len(entries) == 1:
		return ui.Num("")
	case places[i] == 1 && places[1] == 1:
		return ui.Num(ui.Tag("best", "tied best"))
	case places[i] == 1:
		return ui.Num(ui.Tag("best", "best"))
	case gain == 0 || show.Unit(m.Name) == "%":
		return ui.Num(ui.Text(show.Change(m, best)))
	default:
		return ui.Num(ui.Text(show.Ratio(gain)))
	}
}

// besideColumns returns a sample figure for each column beside the ranked one.
func besideColumns(entries []compare.Entry) []*schema.Metric {
	var columns []*schema.Metric
	for _, name := range besides {
		if name != entries[0].Metric.Name {
			if like := commonFigure(compare.RunsOf(entries), name); like != nil {
				columns = append(columns, like)
			}
		}
	}
	return columns
}

func (p *page) bestOf(b *compare.Board, row pick) ui.HTML {
	if row.of < 2 {
		return ""
	}
	r := row.Run
	return p.exploreLink(url.Values{
		"workload": {script.WorkloadSlug(b.Workload)}, schema.FieldHardware: {layout.Slug(r.Hardware.String())},
		schema.FieldModel: {layout.Slug(r.Model.String())}, schema.FieldQuant: {layout.Slug(r.Quant.Value)},
	}, "best of "+ui.Int(row.of))
}

func (p *page) cohortFold(b *compare.Board, s side) ui.Block {
	if len(picks(b.Ranked, s)) == len(b.Ranked) {
		return nil
	}
	rows := make([]pick, len(b.Ranked))
	for i, e := range b.Ranked {
		rows[i] = pick{Entry: e}
	}
	t := p.rankTable(b, rows, s)
	t.Class += " sort"
	return ui.Fold(ui.F("All %s in this cohort", ui.Count(len(rows), "run")), p.table("Runs in this cohort", t, 60))
}

func (p *page) unrankedFold(b *compare.Board, s side) ui.Block {
	if len(b.Unranked) == 0 {
		return nil
	}
	reasons := nameList(b.Unranked, func(r *schema.Run) string { return cmp.Or(compare.Standing(r), "no usable figure") })
	return ui.Fold(ui.F("Not ranked: %s (%s)", ui.Count(len(b.Unranked), "run"), reasons), p.runTable("Not ranked", b.Unranked, 60, s))
}
