package report

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// Figures words a run's status, unless it is complete, and its leading figures,
// so that whoever adds the run can recognise it.
func Figures(r *schema.Run) string {
	parts := lo.Map(leadingFigures(r), func(m *schema.Metric, _ int) string { return figure(m) })
	if r.Status != schema.Complete {
		parts = slices.Insert(parts, 0, string(r.Status))
	}
	return strings.Join(parts, ", ")
}

// leadingFigures returns the figures that a run is known by, or else its first.
func leadingFigures(r *schema.Run) []*schema.Metric {
	figures := []*schema.Metric{compare.Headline(r)}
	for _, name := range []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT} {
		figures = append(figures, compare.Measure{Metric: name}.Of(r))
	}
	if figures = lo.Compact(figures); len(figures) == 0 && len(r.Metrics) > 0 {
		figures = append(figures, &r.Metrics[0])
	}
	return lo.UniqBy(figures, func(m *schema.Metric) string { return m.Name })
}

func figure(m *schema.Metric) string {
	return bracketed(show.Noun(m.Name)+" "+show.Amount(m), m.Case)
}
