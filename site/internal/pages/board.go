package pages

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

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

// workloadName names a workload inside a sentence.
func workloadName(w compare.Workload) ui.HTML {
	switch name := w.String(); {
	case name == "":
		return ""
	case w.Scope != "" && w.Input < 0 && w.Output < 0 && w.Concurrency <= 0 && w.Dataset == "":
		return "the " + ui.Name(name)
	case name == w.Suite:
		return ui.F("the %s suite", ui.Name(name))
	case w.SinglePhase() && w.Depth <= 0 && w.Concurrency <= 1:
		return ui.F("the %s test", ui.Name(name))
	default:
		return ui.Name(name)
	}
}
