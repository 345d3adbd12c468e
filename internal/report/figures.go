package report

import (
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// Figures words a run's status, unless it is complete, and its leading figures,
// so that whoever adds the run can recognise it.
func Figures(r *schema.Run) string {
	var parts []string
	if r.Status != schema.Complete {
		parts = append(parts, string(r.Status))
	}
	status := len(parts)
	for _, name := range []string{schema.DecodeTPS, schema.PrefillTPS, schema.TTFT} {
		m := r.Metric(name)
		if i := slices.IndexFunc(r.Metrics, func(m schema.Metric) bool { return m.Name == name }); m == nil && i >= 0 {
			m = &r.Metrics[i]
		}
		if m != nil {
			parts = append(parts, figure(m))
		}
	}
	if len(parts) == status && len(r.Metrics) > 0 {
		parts = append(parts, figure(&r.Metrics[0]))
	}
	return strings.Join(parts, ", ")
}

func figure(m *schema.Metric) string {
	return bracketed(show.Noun(m.Name)+" "+show.Amount(m), m.Case)
}
