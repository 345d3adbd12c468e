package pages

import (
	"slices"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// homeBoards is the most workloads that get a grid on the home page.
const homeBoards = 8

type cell struct{ hardware, model string }

func cellOf(r *schema.Run) cell { return cell{r.Hardware.String(), r.Model.String()} }

// homeSelection returns the boards that cover most cells, of all that there are.
// Where they are too many, it skips one that has nothing but cells shown before,
// unless it is among the first few.
func homeSelection(runs []*schema.Run) (boards []*compare.Board, all int) {
	// Runs on an unknown machine, or of an unknown model, fill no cell of their own.
	sorted := sortedBoards(runs, func(r *schema.Run) cell {
		if r.Hardware.Value == "" || r.Model.Value == "" {
			return cell{}
		}
		return cellOf(r)
	})
	seen := map[cell]bool{}
	for i, b := range sorted {
		if len(boards) == homeBoards {
			break
		}
		ranked := b.Runs()
		fresh := slices.ContainsFunc(ranked, func(r *schema.Run) bool { return !seen[cellOf(r)] })
		if fresh || len(sorted) <= homeBoards || i < homeBoards/2 && distinct(ranked, cellOf) > 1 {
			boards = append(boards, b)
			for _, r := range ranked {
				seen[cellOf(r)] = true
			}
		}
	}
	return boards, len(sorted)
}

func (p *page) homeBoard(b *compare.Board) ui.Block {
	grids := metricTabs(b, func(ranked []compare.Entry) ui.Block {
		m := ranked[0].Metric
		key := glossary(b.Workload, ranked) + ui.F(" Each cell is the best complete run there%s, and %s is better.", ui.If(" (%s)", ui.Name(basis(m))), direction(m.Name))
		if distinct(compare.RunsOf(ranked), byMachine.name) > 1 {
			key += " ★ marks the best machine for a model; ties share it."
		}
		return ui.Stack(ui.Answer(p.homeAnswer(b.Workload, ranked)+p.tradeOff(ranked)), p.grid(grid{
			corner:  ui.Text(show.Heading(m.Name)),
			rows:    edge{byMachine.name, func(r *schema.Run) ui.HTML { return p.swatch(r.Hardware.String()) + p.sideLink(byMachine, r) }},
			columns: edge{byModel.name, func(r *schema.Run) ui.HTML { return p.sideLink(byModel, r) }},
			detail: func(r *schema.Run) ui.HTML {
				if q := r.Metric(schema.Quality); q != nil && m.Name != schema.Quality && q.Suite == r.Workload.Suite {
					return ui.Join(" · ", ui.Name(r.Quant.Value), amount(q)+" quality")
				}
				return ui.Name(r.Quant.Value)
			},
		}, ranked, b.All), ui.Note(key))
	})
	points := compare.AgainstQuality(b.Ranked)
	return ui.Stack(grids, ui.Section("Speed against quality", p.qualityFigure(points, byMachine)))
}

// homeAnswer names the best run of a cohort, and holds it against the next
// machine that ran the same model.
func (p *page) homeAnswer(w compare.Workload, ranked []compare.Entry) ui.HTML {
	best := ranked[0]
	r := best.Run
	what := ui.F("**%s** on **%s**", ui.Name(show.Join(" ", show.Model(r), r.Quant.Value)), ui.Name(show.Hardware(r)))
	figure := amount(best.Metric) + ui.If(" (%s)", ui.Name(best.Metric.Case))
	if distinct(compare.RunsOf(ranked), cellOf) == 1 {
		return ui.F("On %s, %s %s.", workloadName(w), what, achieves(best.Metric.Name, figure))
	}
	sentence := ui.F("On %s, %s %s: **%s**", workloadName(w), what, wins(best.Metric.Name), figure)
	i := slices.IndexFunc(ranked, func(e compare.Entry) bool {
		return e.Run.Model.String() == r.Model.String() && e.Run.Hardware.String() != r.Hardware.String() && e.Run.Hardware.Value != ""
	})
	if j := slices.IndexFunc(ranked, func(e compare.Entry) bool { return cellOf(e.Run) != cellOf(r) }); compare.Tie(best, ranked[j]) {
		return sentence + ui.F(", tied with %s.", ui.Name(show.Title(ranked[j].Run)))
	}
	if i < 0 || r.Model.Value == "" || compare.Tie(best, ranked[i]) {
		return sentence + "."
	}
	return sentence + ui.F(", %s the next machine with that model.", margin(best.Metric, ranked[i].Metric))
}
