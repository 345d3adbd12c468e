package report

import (
	"slices"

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
	left := make(map[string]*schema.Run, len(before))
	for _, r := range before {
		left[r.ID] = r
	}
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
	for _, r := range before {
		if left[r.ID] != nil {
			c.Removed = append(c.Removed, r)
		}
	}
	return c
}

func sameFigures(a, b *schema.Run) bool {
	return a.Status == b.Status && slices.EqualFunc(a.Metrics, b.Metrics, func(x, y schema.Metric) bool {
		return x.Name == y.Name && x.Stat == y.Stat && x.Case == y.Case && x.Value == y.Value
	})
}

func sameLabels(a, b *schema.Run) bool {
	facts := func(r *schema.Run) [11]string {
		return [...]string{
			r.Hardware.Value, r.Accelerator.Value, r.Model.Value, r.Quant.Value, r.Engine.Value, r.EngineVersion.Value,
			r.Backend.Value, r.Date.Value, string(r.Workload.Task), r.Workload.Suite, r.Workload.Dataset,
		}
	}
	x, y := &a.Workload, &b.Workload
	return facts(a) == facts(b) &&
		same(x.InputTokens, y.InputTokens) && same(x.OutputTokens, y.OutputTokens) && same(x.Depth, y.Depth) &&
		same(x.Concurrency, y.Concurrency) && same(x.Rate, y.Rate) &&
		slices.EqualFunc(a.Settings, b.Settings, func(x, y schema.Setting) bool { return x.Name == y.Name && x.Value == y.Value })
}

func same[T comparable](a, b *T) bool { return a == b || (a != nil && b != nil && *a == *b) }
