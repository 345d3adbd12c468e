package compare

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/benchbook/benchbook/schema"
)

// run makes a complete run with a decode rate, and applies changes to it.
func run(key string, decode float64, changes ...func(*schema.Run)) *schema.Run {
	r := &schema.Run{
		ID: "a.json/" + key, Key: key, Source: schema.Source{File: "results/a.json"}, Status: schema.Complete,
		Workload: schema.Workload{Task: schema.TextGeneration, InputTokens: new(512), OutputTokens: new(128), Concurrency: new(1)},
		Metrics:  []schema.Metric{{Name: schema.DecodeTPS, Stat: schema.StatMedian, Clock: schema.ClockClient, Value: decode}},
	}
	r.Hardware.Value, r.Model.Value, r.Quant.Value, r.Engine.Value = "rig", "model", "Q4", "engine"
	for _, change := range changes {
		change(r)
	}
	return r
}

func set(name, value string) func(*schema.Run) {
	return func(r *schema.Run) { r.Set(name, value, schema.FromFile) }
}

func with(m schema.Metric) func(*schema.Run) {
	return func(r *schema.Run) { r.Metrics = append(r.Metrics, m) }
}

func dated(date string) func(*schema.Run) { return func(r *schema.Run) { r.Date.Value = date } }

func built(version string) func(*schema.Run) {
	return func(r *schema.Run) { r.EngineVersion.Value = version }
}

func repeats(samples ...float64) func(*schema.Run) {
	return func(r *schema.Run) { r.Metrics[0].Samples, r.Metrics[0].Repeats = samples, true }
}

func lead(r *schema.Run) Entry { return Entry{r, &r.Metrics[0]} }

func keys(runs []*schema.Run) string {
	var list []string
	for _, r := range runs {
		list = append(list, r.Key)
	}
	return strings.Join(list, " ")
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
