package report

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// Changes holds runs in the order of their archive.
type Changes struct {
	Added, Removed []*schema.Run
	// Altered holds the runs whose id has come to stand for other figures, and
	// Relabelled those with the same figures under another setup or workload.
	Altered, Relabelled []*schema.Run
}

// Between matches runs by their ids.
func Between(before, after []*schema.Run) Changes {
	left := lo.KeyBy(before, func(r *schema.Run) string { return r.ID })
	var c Changes
	for _, r := range after {
		switch old := left[r.ID]; {
		case old == nil:
			c.Added = append(c.Added, r)
		case !sameFigures(old, r):
			c.Altered = append(c.Altered, r)
		case !sameLabels(old, r):
			c.Relabelled = append(c.Relabelled, r)
		}
		delete(left, r.ID)
	}
	c.Removed = lo.Filter(before, func(r *schema.Run, _ int) bool { return left[r.ID] != nil })
	return c
}

func sameFigures(a, b *schema.Run) bool {
	return a.Status == b.Status && slices.EqualFunc(a.Metrics, b.Metrics, func(x, y schema.Metric) bool {
		return x.Name == y.Name && x.Stat == y.Stat && x.Case == y.Case && x.Value == y.Value
	})
}

func sameLabels(a, b *schema.Run) bool {
	return a.Workload.Load() == b.Workload.Load() && a.Workload.Cache == b.Workload.Cache &&
		slices.EqualFunc(a.Fields(), b.Fields(), func(x, y schema.Field) bool { return x.Name == y.Name && x.Key(a) == y.Key(b) })
}
