package pages

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/urls"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/script"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	maxBoards  = 12
	maxBeside  = 4
	maxLeaders = 4
	leanRows   = 12
)

// besides lists the metrics shown next to a ranked one, most wanted first. A
// board can be ranked by each of them too.
var besides = []string{
	schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.Quality, schema.GPUMemory, schema.TotalOutputTPS,
	schema.Energy, schema.E2E, schema.TPOT, schema.KVCapacity,
}

// sortedBoards returns the boards of runs, those that cover most first.
func sortedBoards[K comparable](runs []*schema.Run, covers func(*schema.Run) K) []*compare.Board {
	boards := compare.Boards(runs)
	cover, decodes := map[*compare.Board]int{}, map[*compare.Board]int{}
	for _, b := range boards {
		cover[b] = distinct(b.Runs(), covers)
		if b.Ranked[0].Metric.Name == schema.DecodeTPS {
			decodes[b] = 1
		}
	}
	slices.SortStableFunc(boards, func(a, b *compare.Board) int {
		return cmp.Or(cover[b]-cover[a], min(a.Workload.Depth, 1)-min(b.Workload.Depth, 1), decodes[b]-decodes[a], min(len(a.Workload.Scope), 1)-min(len(b.Workload.Scope), 1), len(b.Ranked)-len(a.Ranked))
	})
	return boards
}

// workloadTabs makes a tab of each board. Boards of one workload are told apart
// by how they were timed.
func workloadTabs(boards []*compare.Board, body func(*compare.Board) ui.HTML) ui.HTML {
	tabs := make([]ui.Tab, len(boards))
	for i, b := range boards {
		tabs[i] = ui.Tab{Slug: script.WorkloadSlug(b.Workload), Label: b.Workload.String(), Body: body(b)}
		if slices.ContainsFunc(boards, func(o *compare.Board) bool { return o != b && o.Workload == b.Workload }) {
			m := b.Ranked[0].Metric
			tabs[i].Slug += "-" + m.Cohort[:4]
			tabs[i].Label += " (" + show.Join(", ", show.Noun(m.Name), basis(m)) + ")"
		}
	}
	return ui.Tabs("workload", "Workload", tabs)
}

// metricTabs makes a tab of a board's own ranking, and of each other metric by
// which its runs can be ranked.
func metricTabs(b *compare.Board, others int, body func([]compare.Entry) ui.HTML) ui.HTML {
	lead := b.Ranked[0].Metric.Name
	tabs := []ui.Tab{{Slug: lead, Label: schema.Define(lead).Label, Body: body(b.Ranked)}}
	runs := b.Runs()
	for _, name := range besides {
		if name == lead || len(tabs) > others {
			continue
		}
		if ranked := compare.Ranking(runs, compare.Named(name)); len(ranked) > 1 {
			tabs = append(tabs, ui.Tab{Slug: name, Label: schema.Define(name).Label, Body: body(ranked)})
		}
	}
	return ui.Tabs("metric", "Rank by", tabs)
}

// boards ranks one side of a subject's runs, for each workload. It also returns
// the answer of the first board.
func (p *page) boards(runs []*schema.Run, s side) (answer, body ui.HTML) {
	boards := sortedBoards(runs, s.name)
	if len(boards) == 0 {
		return p.nothingRanked(runs), ""
	}
	shown, others := first(boards, maxBoards), 4
	if p.lean {
		others = 0
	}
	body = workloadTabs(shown, func(b *compare.Board) ui.HTML {
		return metricTabs(b, others, func(ranked []compare.Entry) ui.HTML { return p.ranking(b, ranked, s) }) +
			p.cohortFold(b, s) + p.unrankedFold(b, s) + p.qualityChart(b, s) + p.backendGrid(b, s)
	})
	if len(boards) > len(shown) {
		body += ui.Note(ui.F("The runs of %s are in the table of all runs below.", ui.Count(len(boards)-len(shown), "smaller cohort")))
	}
	return p.verdict(boards[0].Workload, boards[0].Ranked, s), body
}

func (p *page) nothingRanked(runs []*schema.Run) ui.HTML {
	return ui.F("Nothing here is ranked, because no complete run has a speed or a quality score. The table lists %s%s.",
		ui.Count(len(runs), "run"), ui.If(" (%s)", names(runs, 5, compare.Standing)))
}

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
		v := variant{s.name(e.Run), e.Run.Quant.Value, e.Run.Accelerator.Value, e.Run.Arm, compare.Confinement(e.Run)}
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

func (p *page) ranking(b *compare.Board, ranked []compare.Entry, s side) ui.HTML {
	rows := picks(ranked, s)
	var more ui.HTML
	if p.lean && len(ranked) > min(len(rows), leanRows) {
		rows = first(rows, leanRows)
		more = ui.Note(p.exploreLink(p.cohortQuery(b, s), ui.F("All %s of this workload in Explore →", ui.Count(len(ranked), "run"))))
	}
	return ui.Answer(p.verdict(b.Workload, ranked, s)+p.tradeOff(ranked)) + p.table("Ranking", p.rankTable(b, rows, s), 30) + more +
		ui.Note(ui.Join(" ", glossary(b.Workload, ranked), caveats(entriesOf(rows))))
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
	columns := besideColumns(entries)
	t := &ui.Table{Class: "rank", Head: []ui.Cell{ui.Words(ui.Text(s.title)), heading(best.Metric), ui.Num("Against<small>the best</small>")}}
	for _, like := range columns {
		t.Head = append(t.Head, heading(like))
	}
	t.Head = append(t.Head, ui.Words("Run"))
	for i, row := range rows {
		r := row.Run
		cells := []ui.Cell{
			ui.Words(ui.F("<em>%s</em>", ui.Int(places[i])) + p.sideLink(s, r) + ui.Small(ui.Name(show.Join(" · ", r.Quant.Value, p.accelerator(r), r.Arm)))),
			{Body: ui.Bar(row.Metric.Value/cmp.Or(largest, 1), p.colour(r)) + ui.F("<b>%s</b>", value(row.Metric)) + ui.Small(cmp.Or(checks(row.Metric), spread(row.Entry))), Class: "main"},
			againstBest(entries, places, i),
		}
		for _, like := range columns {
			cells = append(cells, figureCell(r, like))
		}
		t.Add(append(cells, ui.Words(p.markedRun(r)+ui.Small(ui.Join(" · ", ui.Name(show.Engine(r)), p.bestOf(b, row)))))...)
	}
	return t.Trim()
}

func (b *Book) colour(r *schema.Run) int { return b.colours[r.Hardware.Value] }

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
		if name != entries[0].Metric.Name && len(columns) < maxBeside {
			if like := commonFigure(compare.RunsOf(entries), name); like != nil {
				columns = append(columns, like)
			}
		}
	}
	return columns
}

// commonFigure returns a figure of the kind that most runs have for a metric.
func commonFigure(runs []*schema.Run, name string) *schema.Metric {
	type kind struct {
		stat, part, suite string
		clock             schema.Clock
	}
	votes, most := map[kind]int{}, 0
	var common *schema.Metric
	for _, r := range runs {
		if m := compare.Figure(r, name); m != nil {
			k := kind{m.Stat, m.Case, m.Suite, m.Clock}
			if votes[k]++; votes[k] > most {
				common, most = m, votes[k]
			}
		}
	}
	return common
}

func (p *page) bestOf(b *compare.Board, row pick) ui.HTML {
	if row.of < 2 {
		return ""
	}
	r := row.Run
	return p.exploreLink(url.Values{
		"workload": {script.WorkloadSlug(b.Workload)}, compare.Hardware: {urls.Slug(r.Hardware.Value)},
		compare.Model: {urls.Slug(r.Model.Value)}, compare.Quant: {urls.Slug(r.Quant.Value)},
	}, "best of "+ui.Int(row.of))
}

// cohortQuery selects in Explore the runs of a board on the page of its subject.
func (p *page) cohortQuery(b *compare.Board, s side) url.Values {
	own := s.other()
	return url.Values{"workload": {script.WorkloadSlug(b.Workload)}, own.param: {urls.Slug(own.name(b.Ranked[0].Run))}}
}

func (p *page) cohortFold(b *compare.Board, s side) ui.HTML {
	if p.lean || len(picks(b.Ranked, s)) == len(b.Ranked) {
		return ""
	}
	rows := make([]pick, len(b.Ranked))
	for i, e := range b.Ranked {
		rows[i] = pick{Entry: e}
	}
	t := p.rankTable(b, rows, s)
	t.Class += " sort"
	return ui.Fold(ui.F("All %s in this cohort", ui.Count(len(rows), "run")), p.table("Runs in this cohort", t, 60))
}

func (p *page) unrankedFold(b *compare.Board, s side) ui.HTML {
	if len(b.Unranked) == 0 {
		return ""
	}
	reasons := names(b.Unranked, 6, func(r *schema.Run) string { return cmp.Or(compare.Standing(r), "no usable figure") })
	return ui.Fold(ui.F("Not ranked: %s (%s)", ui.Count(len(b.Unranked), "run"), reasons), p.runTable("Not ranked", b.Unranked, 60, s))
}
