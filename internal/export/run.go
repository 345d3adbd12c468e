package export

import (
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// factsByName has the facts in the order of their keys.
var factsByName = slices.SortedFunc(slices.Values(schema.FactFields()), func(a, b schema.Field) int {
	return strings.Compare(a.Name, b.Name)
})

func (e *encoder) run(r *schema.Run) {
	e.key("id").text(r.ID)
	e.key("url").text(layout.RunURL(r.ID, r.Key))
	e.key("label").textOrNull(r.Label)
	e.source(r.Source)
	objects(e.key("devices"), r.Devices, func(d schema.Device) { e.key("kind").text(d.Kind).key("count").count(d.Count) })
	e.key("model_size").object(func() {
		e.key("parameters").numberOrNull(float64(r.ModelSize.Parameters))
		e.key("parameters_recorded").boolean(r.ModelSize.Recorded)
		e.key("active_parameters").numberOrNull(float64(r.ModelSize.Active))
		e.key("bytes").numberOrNull(float64(r.ModelSize.Bytes))
	})
	e.key("status").text(string(r.Status))
	e.key("status_text").textOrNull(r.StatusText)
	e.key("failure").objectOrNull(r.Failure != schema.Failure{}, func() {
		e.key("cause").text(string(r.Failure.Cause))
		e.key("text").text(r.Failure.Text)
	})
	e.key("workload").object(func() { e.workload(r) })
	e.setup(r)
	e.key("study").textOrNull(r.Study)
	e.key("arm").textOrNull(r.Arm)
	e.key("duplicate_of").textOrNull(r.DuplicateOf)
	e.key("other_form").boolean(r.OtherForm)
	objects(e.key("forms"), r.Forms, func(f schema.Form) { e.key("id").text(f.ID).source(f.Source) })
	e.key("telemetry").objectOrNull(r.Telemetry != nil, func() { e.telemetry(r.Telemetry) })
	e.key("superseded_by").textOrNull(r.SupersededBy)
	e.key("remeasures").textOrNull(r.Remeasures)
	objects(e.key("metrics"), r.Metrics, e.metric)
	objects(e.key("derived"), r.Derived, e.metric)
	e.key("bandwidth").bandwidth(r)
	objects(e.key("requests"), r.Requests, e.request)
	objects(e.key("gates"), r.Gates, e.gate)
	objects(e.key("details"), r.Details, e.detail)
	values(e.key("notes"), r.Notes, e.text)
	for _, field := range factsByName {
		e.key(field.Name).textOrNull(field.Fact(r).String())
	}
}

// setup writes a run's settings, and how its facts were spelled and stated.
func (e *encoder) setup(r *schema.Run) {
	e.key("settings").object(func() {
		for _, s := range r.Settings {
			e.userKey(s.Name).text(s.Value)
		}
	})
	e.key("spellings").object(func() {
		for _, field := range factsByName {
			if f := field.Fact(r); f.Spelling != f.String() {
				e.textIfAny(field.Name, f.Spelling)
			}
		}
	})
	values(e.key("from_sidecar"), statedByOwner(r), e.text)
	e.key("sources").object(func() {
		byField := func(a, b schema.Statement) int { return strings.Compare(a.Field, b.Field) }
		for _, s := range slices.SortedFunc(slices.Values(r.Stated), byField) {
			e.userKey(s.Field).object(func() { e.key("origin").text(s.From.String()).key("file").text(s.File).key("line").count(s.Line) })
		}
	})
	e.key("generic").object(func() {
		for _, field := range factsByName {
			if f := field.Fact(r); f.Generic {
				e.key(field.Name).object(func() { e.key("name").text(f.Value).key("scope").text(f.Scope) })
			}
		}
	})
}

// statedByOwner names the fields that the run's file did not give.
func statedByOwner(r *schema.Run) (names []string) {
	for _, field := range schema.FactFields() {
		if field.Fact(r).From != schema.FromFile {
			names = append(names, field.Name)
		}
	}
	for _, s := range r.Settings {
		if s.From != schema.FromFile {
			names = append(names, schema.SettingPrefix+s.Name)
		}
	}
	if r.Workload.Stated {
		names = append(names, "workload")
	}
	if slices.ContainsFunc(r.Stated, func(s schema.Statement) bool { return s.Field == schema.FieldClock }) {
		names = append(names, schema.FieldClock)
	}
	return names
}

func (e *encoder) workload(r *schema.Run) {
	w := &r.Workload
	e.key("task").text(string(w.Task))
	e.key("suite").textOrNull(w.Suite)
	e.key("dataset").textOrNull(compare.WorkloadOf(r).Prompts())
	e.key("dataset_name").textOrNull(w.Dataset)
	e.key("cache").textOrNull(string(w.Cache))
	optional(e.key("input_tokens"), w.InputTokens)
	optional(e.key("output_tokens"), w.OutputTokens)
	e.key("measured_lengths").boolean(w.Measured)
	optional(e.key("depth"), w.Depth)
	optional(e.key("concurrency"), w.Concurrency)
	optional(e.key("rate"), w.Rate)
	e.key("ramp").objectOrNull(w.Ramp.Strategy != "" || w.Ramp.End != 0, func() {
		start := &w.Ramp.Start
		if w.Ramp.End == 0 { // A start of 0 is valid, so the end tells whether the rates are known.
			start = nil
		}
		optional(e.key("strategy").text(w.Ramp.Strategy).key("start"), start)
		e.key("end").numberOrNull(w.Ramp.End)
	})
	e.key("unknown_load_requests").count(w.Load().Requests)
}

func (e *encoder) source(s schema.Source) {
	e.key("source").object(func() {
		e.key("file").text(s.File).key("format").text(s.Format).key("pointer").text(s.Pointer).key("line").count(s.Line)
	})
}

func (e *encoder) detail(d schema.Detail) {
	e.key("name").text(d.Name).key("value").text(d.Value).key("pointer").text(d.Pointer)
}
