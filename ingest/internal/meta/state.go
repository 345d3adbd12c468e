package meta

import (
	"cmp"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A statement is one set of facts being applied to a run. A sidecar's override
// what the run has, and a folder's only fill its gaps.
type statement struct {
	facts *tree.Node
	from  schema.Origin
}

func (s statement) overrides() bool { return s.from == schema.FromSidecar }

// state applies a sidecar's top level, or its entry for this run.
func state(d *format.Draft, facts *tree.Node, from schema.Origin) {
	if facts == nil {
		return
	}
	s := statement{facts, from}
	s.setup(d)
	s.workload(&d.Workload)
	if date := facts.Get("date"); date != nil && (s.overrides() || d.Date.Value == "") {
		d.Date = format.Date(date.Text())
		d.Date.From = from
	}
	if clock := facts.Get("clock"); clock != nil {
		for i := range d.Metrics {
			if m := &d.Metrics[i]; schema.Define(m.Name).Timed && (s.overrides() || m.Clock == schema.ClockUnknown) {
				m.Clock = schema.Clock(clock.Text())
			}
		}
	}
	s.text("study", &d.Study)
	s.text("arm", &d.Arm)
	s.text("remeasures", &d.Remeasures)
	d.Notes = append(d.Notes, facts.Get("notes").Texts()...)
	// A file may be named by its path in the archive, in place of its id.
	d.Declared = cmp.Or(layout.ID(facts.Get("duplicate_of").Text()), d.Declared)
	for _, target := range facts.Get("supersedes").Texts() {
		d.Supersedes = append(d.Supersedes, layout.ID(target))
	}
}

func (s statement) text(key string, to *string) bool {
	n := s.facts.Get(key)
	if n == nil || (*to != "" && !s.overrides()) {
		return false
	}
	*to = n.Text()
	return true
}

// fact sets a name. A generic one counts as a gap, which a folder may fill.
func (s statement) fact(key string, f *schema.Fact, normalise func(*schema.Fact)) bool {
	n := s.facts.Get(key)
	if n == nil || (f.Value != "" && !f.Generic && !s.overrides()) {
		return false
	}
	stated := schema.Fact{Spelling: n.Text(), From: s.from}
	normalise(&stated)
	stated.Spelling, stated.Generic = cmp.Or(f.Spelling, stated.Spelling), false
	*f = stated
	return true
}

func (s statement) setup(d *format.Draft) {
	s.fact("hardware", &d.Hardware, normaliseHardware)
	if s.fact("accelerator", &d.Accelerator, normaliseAccelerator) {
		if _, counted := names.Cards(d.Accelerator.Value); counted && s.overrides() {
			d.Set(schema.SettingGPUCount, "", s.from) // It follows from the name now.
		}
	}
	var quant string
	if s.fact("model", &d.Model, func(f *schema.Fact) { quant = normaliseModel(f) }) &&
		quant != "" && (s.overrides() || d.Quant.Value == "") {
		d.Quant = schema.Fact{Value: quant, Spelling: quant, From: s.from}
	}
	s.fact("quant", &d.Quant, normaliseQuant)
	s.fact("engine", &d.Engine, normaliseEngine)
	s.fact("engine_version", &d.EngineVersion, normalisePlain)
	s.fact("backend", &d.Backend, normaliseBackend)
	for _, n := range s.facts.Get("settings").Items() {
		if s.overrides() || d.Setting(n.Key()) == "" {
			d.Set(n.Key(), format.SettingText(n), s.from)
		}
	}
}

func (s statement) workload(w *schema.Workload) {
	s.facts = s.facts.Get("workload")
	if s.facts == nil {
		return
	}
	stated := s.text("suite", &w.Suite)
	stated = s.text("dataset", &w.Dataset) || stated
	if task := s.facts.Get("task"); task != nil && (s.overrides() || w.Task == schema.TextGeneration) {
		w.Task, stated = schema.Task(task.Text()), true
	}
	for key, length := range map[string]**int{
		"input_tokens": &w.InputTokens, "output_tokens": &w.OutputTokens, "depth": &w.Depth, "concurrency": &w.Concurrency,
	} {
		if n := s.facts.Get(key); n != nil && (s.overrides() || *length == nil) {
			*length, stated = n.IntPtr(), true
		}
	}
	if rate := s.facts.Get("rate"); rate != nil && (s.overrides() || w.Rate == nil) {
		w.Rate, stated = rate.FloatPtr(), true
	}
	if s.overrides() && s.facts.Get("input_tokens") != nil && s.facts.Get("output_tokens") != nil {
		w.Measured = false
	}
	w.Stated = w.Stated || stated
}
