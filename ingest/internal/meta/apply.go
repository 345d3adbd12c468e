package meta

import (
	"cmp"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

func (s *Sidecar) overrides() bool { return s.from != schema.FromFolder && !s.weak }

// source returns the place where the node n states a field.
func (s *Sidecar) source(field string, n *tree.Node) schema.Statement {
	return schema.Statement{Field: field, From: s.from, File: s.file, Line: n.Line(), Weak: s.weak}
}

// node returns the place that states a field, or nil.
func (s *Sidecar) node(field schema.Field) *tree.Node {
	switch field.Kind {
	case schema.KindWorkload:
		return s.facts.Get("workload", field.Name)
	case schema.KindSetting:
		return s.facts.Get("settings", field.Short)
	default:
		return s.facts.Get(field.Name)
	}
}

// apply gives a run the facts, and records their sources.
func (s *Sidecar) apply(d *format.Draft) {
	for _, field := range schema.FactFields() {
		s.fact(d, field, s.facts.Get(field.Name))
	}
	for _, n := range s.facts.Get("settings").Items() {
		if s.overrides() || d.Setting(n.Key()) == "" {
			s.set(d, schema.SettingField(n.Key()), format.SettingText(n), n)
		}
	}
	s.workload(d, s.facts.Get("workload"))
	s.clock(d, s.facts.Get(schema.FieldClock))
	s.failure(d)
	s.text(&d.Study, "study")
	s.text(&d.Arm, "arm")
	s.text(&d.Remeasures, "remeasures")
	d.Notes = append(d.Notes, s.facts.Get("notes").Texts()...)
	// A file may be named by its path in the archive, in place of its id.
	if s.overrides() || d.Declared == "" {
		d.Declared = cmp.Or(layout.ID(s.facts.Get("duplicate_of").Text()), d.Declared)
	}
	for _, target := range s.facts.Get("supersedes").Texts() {
		d.Supersedes = append(d.Supersedes, layout.ID(target))
	}
}

func (s *Sidecar) text(to *string, key string) {
	if n := s.facts.Get(key); n != nil && (s.overrides() || *to == "") {
		*to = n.Text()
	}
}

func (s *Sidecar) set(d *format.Draft, field schema.Field, text string, n *tree.Node) {
	_ = field.Set(d.Run, text, s.source(field.Name, n)) // The JSON Schema has checked each number's range.
}

// fact sets a name or the date. For a folder, a generic name counts as a gap.
func (s *Sidecar) fact(d *format.Draft, field schema.Field, n *tree.Node) {
	f := field.Fact(d.Run)
	if n == nil || s.weak && s.isOfAnother(d, field.Follows) {
		return
	}
	stated, quant := Normalised(field.Name, n.Text())
	switch {
	case s.overrides(), s.weak && format.Fills(d.Run, field, stated.Value), !s.weak && (f.Value == "" || f.Generic):
		if field.Kind == schema.KindSetup {
			stated.Spelling = cmp.Or(f.Spelling, stated.Spelling)
		}
		*f = schema.Fact{Value: stated.Value, Spelling: stated.Spelling, From: s.from}
		d.SetSource(s.source(field.Name, n))
	case !s.weak || f.Value != stated.Value:
		return // The quant in another model's name says nothing of this one.
	}

	quantField, _ := schema.LookupField(schema.FieldQuant)
	if quant != "" && (s.overrides() || d.Quant.Value == "" || s.weak && format.Fills(d.Run, quantField, quant)) {
		d.Quant = schema.Fact{Value: quant, Spelling: quant, From: s.from}
		d.SetSource(s.source(schema.FieldQuant, n))
	}
	if _, counted := names.Cards(f.Value); counted && field.Name == schema.FieldAccelerator && s.overrides() {
		d.Set(schema.SettingGPUCount, "", s.from) // resolveDevices takes it from the new name.
	}
}

// isOfAnother reports whether the facts name another machine or engine than a run has, so that
// what follows from theirs, such as a card or a version, is not the run's.
func (s *Sidecar) isOfAnother(d *format.Draft, name string) bool {
	field, ok := schema.LookupField(name)
	if !ok || s.facts.Get(name) == nil {
		return false
	}
	stated, _ := Normalised(name, s.facts.Get(name).Text())
	return field.Fact(d.Run).Value != stated.Value
}

func (s *Sidecar) workload(d *format.Draft, stated *tree.Node) {
	for _, field := range schema.WorkloadFields() {
		n, old := stated.Get(field.Name), field.Text(d.Run)
		// Readers assume text generation, so that task is a gap until it is stated.
		assumed := field.Name == schema.FieldTask && d.Workload.Task == schema.TextGeneration &&
			d.SourceOf(field.Name).From == schema.FromFile
		if n != nil && (old == "" || assumed || s.overrides()) {
			s.set(d, field, n.Text(), n)
		}
	}
	nominal := func(field string) bool {
		from := d.SourceOf(field).From
		return from == schema.FromPath || from == schema.FromSidecar
	}
	if nominal(schema.FieldInputTokens) && nominal(schema.FieldOutputTokens) {
		d.Workload.Measured = false
	}
}

// failure marks a run as failed. A cause alone says so too. A weak rule leaves a run that has figures or a cause.
func (s *Sidecar) failure(d *format.Draft) {
	n := s.facts.First("failure", schema.FieldStatus)
	if n == nil || s.weak && (len(d.Metrics) > 0 || d.Failure != schema.Failure{}) {
		return
	}
	d.Status, d.Failure = schema.Failed, cmp.Or(schema.ParseFailure(s.facts.Get("failure").Text()), d.Failure)
	d.SetSource(s.source(schema.FieldStatus, n))
	d.Failures = append(d.Failures, show.Join(": ", s.file+" says that the run failed", d.Failure.String()))
}

func (s *Sidecar) clock(d *format.Draft, n *tree.Node) {
	for i := 0; n != nil && i < len(d.Metrics); i++ {
		m := &d.Metrics[i]
		if schema.Define(m.Name).Timed && (s.overrides() || m.Clock == schema.ClockUnknown && m.ClockFrom == schema.FromFile) {
			m.Clock, m.ClockFrom = schema.Clock(n.Text()), s.from
			d.SetSource(s.source(schema.FieldClock, n))
		}
	}
}
