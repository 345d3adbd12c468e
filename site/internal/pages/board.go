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

const (
	maxBeside  = 4
	maxLeaders = 4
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
func (p *page) workloadTabs(boards []*compare.Board, body func(*compare.Board) ui.Block) ui.Block {
	perWorkload := lo.CountValuesBy(boards, func(b *compare.Board) compare.Workload { return b.Workload })
	views := make([]workloadView, len(boards))
	for i, b := range boards {
		views[i] = workloadView{Workload: b.Workload, Body: body(b)}
		if m := b.Ranked[0].Metric; perWorkload[b.Workload] > 1 {
			views[i].Variant = show.Join(", ", show.Noun(m.Name), basis(m))
		}
	}
	return p.workloadPicker("", views)
}

// metricTabs makes a tab of a board's own ranking, and of each other metric by
// which its runs can be ranked.
func metricTabs(b *compare.Board, body func([]compare.Entry) ui.Block) ui.Block {
	lead := b.Ranked[0].Metric.Name
	tabs := []ui.Tab{{Slug: lead, Label: schema.Define(lead).Label, Body: body(b.Ranked)}}
	runs := b.Runs()
	for _, name := range besides {
		if name == lead {
			continue
		}
		if ranked := compare.Ranking(runs, compare.Named(name)); len(ranked) > 1 {
			tabs = append(tabs, ui.Tab{Slug: name, Label: schema.Define(name).Label, Body: body(ranked)})
		}
	}
	return ui.Tabs("metric", "Figure", tabs)
}

// boards ranks one side of a subject's runs, for each workload. It also returns
// the answer of the first board.
func (p *page) boards(runs []*schema.Run, s side) (answer ui.HTML, body ui.Block) {
	boards := sortedBoards(runs, s.name)
	if len(boards) == 0 {
		answer = p.nothingRanked(runs)
		return answer, ui.Answer(answer)
	}
	body = p.workloadTabs(boards, func(b *compare.Board) ui.Block {
		return ui.Stack(
			metricTabs(b, func(ranked []compare.Entry) ui.Block { return p.ranking(b, ranked, s) }),
			p.cohortFold(b, s), p.unrankedFold(b, s), p.qualityChart(b, s), p.backendGrid(b, s),
		)
	})
	return verdict(boards[0].Workload, boards[0].Ranked, s, nil), body
}

func (p *page) nothingRanked(runs []*schema.Run) ui.HTML {
	return ui.F("Nothing here is ranked, because no complete run has a speed or a quality score. The table lists %s%s.",
		ui.Count(len(runs), "run"), ui.If(" (%s)", nameList(runs, compare.Standing)))
}
