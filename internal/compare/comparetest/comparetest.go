// Package comparetest makes runs for the tests of comparisons.
package comparetest

import "github.com/benchbook/benchbook/schema"

// Run makes a complete run with a decode rate, and applies changes to it.
func Run(key string, decode float64, changes ...func(*schema.Run)) *schema.Run {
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

// Set states a setting.
func Set(name, value string) func(*schema.Run) {
	return func(r *schema.Run) { r.Set(name, value, schema.FromFile) }
}

// With adds a figure.
func With(m schema.Metric) func(*schema.Run) {
	return func(r *schema.Run) { r.Metrics = append(r.Metrics, m) }
}

// Built states the engine's version.
func Built(version string) func(*schema.Run) {
	return func(r *schema.Run) { r.EngineVersion.Value = version }
}

// Repeats gives the decode rate its samples.
func Repeats(samples ...float64) func(*schema.Run) {
	return func(r *schema.Run) { r.Metrics[0].Samples, r.Metrics[0].Repeats = samples, true }
}
