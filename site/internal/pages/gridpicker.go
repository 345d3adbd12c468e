package pages

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// gridFigures are the metrics that a grid offers besides its own. Explore has all.
var gridFigures = []string{
	schema.DecodeTPS, schema.PrefillTPS, schema.TotalOutputTPS, schema.TotalTokenTPS, schema.OutputPerGPU, schema.TokensPerGPU,
	schema.TTFT, schema.TPOT, schema.E2E, schema.Quality, schema.GPUMemory,
}

// gridPicker shows each table that compare.TabulateEach gives, as a sentence and a
// grid under a workload picker of that name. Below, if set, adds to each.
func (p *page) gridPicker(name string, tables []*compare.Table, below func(*compare.Table) ui.Block) ui.Block {
	return p.workloadPicker(name, lo.Map(tables, func(t *compare.Table, _ int) workloadView {
		v := workloadView{Workload: t.Lead().Workload, Runs: compare.Representatives(t.Results()), Test: testsOf(t), Figures: []ui.Tab{p.figureTab(name, t)}}
		if v.Workload == (compare.Workload{}) {
			v.Workload = compare.Workload{Input: compare.Unknown, Output: compare.Unknown}
		}
		for _, metric := range gridFigures {
			m := compare.Measure{Metric: metric}
			if slices.ContainsFunc(t.Layers, func(l *compare.Layer) bool { return l.Measure == m && len(l.Boards) > 0 }) {
				continue
			}
			if other := t.With(m); slices.ContainsFunc(other.Lead().Boards, func(b *compare.Leaderboard) bool { return len(b.Ranked) > 1 }) {
				v.Figures = append(v.Figures, p.figureTab(name, other))
			}
		}
		if below != nil {
			v.Body = below(t)
		}
		return v
	}))
}

func (p *page) figureTab(name string, t *compare.Table) ui.Tab {
	layers := filter(t.Layers, func(l *compare.Layer) bool { return len(l.Boards) > 0 || l == t.Lead() })
	label := show.List(lo.Map(layers, func(l *compare.Layer, _ int) string { return show.MeasureNoun(l.Measure) }))
	body := p.grid(name, t)
	if body != nil {
		answer, more := show.Table(t)
		body = ui.Stack(ui.Answer(p.sentence(answer)), ui.Paragraph(p.sentence(more)), body)
	}
	return ui.Tab{Slug: t.Lead().Measure.String(), Label: strings.ToUpper(label[:min(1, len(label))]) + label[min(1, len(label)):], Body: body}
}

// testsOf names the prompt and generation tests that a table shows together, such
// as "pp512 + tg128". It is empty for one test.
func testsOf(t *compare.Table) string {
	tests := lo.Uniq(lo.FilterMap(t.Layers, func(l *compare.Layer, _ int) (string, bool) {
		return compare.Workload{Input: l.Workload.Input, Output: l.Workload.Output}.String(), len(l.Boards) > 0 && l.Workload.SinglePhase()
	}))
	return lo.Ternary(len(tests) > 1, strings.Join(tests, " + "), "")
}
