package export

import (
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

type run struct {
	ID     string  `json:"id"`
	URL    string  `json:"url"`
	Label  *string `json:"label"`
	Source source  `json:"source"`
	// Facts has a key for each fact of the setup, and the date.
	Facts        map[string]*string     `json:",embed"` //nolint:staticcheck // It knows only encoding/json's options.
	Devices      []device               `json:"devices"`
	ModelSize    modelSize              `json:"model_size"`
	Status       schema.Status          `json:"status"`
	StatusText   *string                `json:"status_text"`
	Failure      *failure               `json:"failure"`
	Workload     workload               `json:"workload"`
	Settings     map[string]string      `json:"settings"`
	Spellings    map[string]string      `json:"spellings"`
	FromSidecar  []string               `json:"from_sidecar"`
	Sources      map[string]statement   `json:"sources"`
	Generic      map[string]genericName `json:"generic"`
	Study        *string                `json:"study"`
	Arm          *string                `json:"arm"`
	DuplicateOf  *string                `json:"duplicate_of"`
	OtherForm    bool                   `json:"other_form"`
	Forms        []form                 `json:"forms"`
	Telemetry    *telemetry             `json:"telemetry"`
	SupersededBy *string                `json:"superseded_by"`
	Remeasures   *string                `json:"remeasures"`
	Metrics      []metric               `json:"metrics"`
	Derived      []metric               `json:"derived"`
	Bandwidth    *Bandwidth             `json:"bandwidth"`
	Requests     []request              `json:"requests"`
	Gates        []gate                 `json:"gates"`
	Details      []detail               `json:"details"`
	Notes        []string               `json:"notes"`
}

func newRun(r *schema.Run) run {
	out := run{
		ID: r.ID, URL: layout.RunURL(r.ID, r.Key), Label: orNull(r.Label), Source: newSource(r.Source),
		Facts: map[string]*string{}, Devices: convertAll(r.Devices, newDevice), ModelSize: newModelSize(r.ModelSize),
		Status: r.Status, StatusText: orNull(r.StatusText), Failure: orNull(failure(r.Failure)), Workload: newWorkload(r),
		Settings: map[string]string{}, Spellings: map[string]string{}, Sources: map[string]statement{}, Generic: map[string]genericName{},
		Study: orNull(r.Study), Arm: orNull(r.Arm),
		DuplicateOf: orNull(r.DuplicateOf), SupersededBy: orNull(r.SupersededBy), Remeasures: orNull(r.Remeasures),
		OtherForm: r.OtherForm, Forms: convertAll(r.Forms, newForm), Telemetry: newTelemetry(r.Telemetry),
		Metrics: newMetrics(r.Metrics), Requests: convertAll(r.Requests, newRequest),
		Derived: newMetrics(r.Derived), Bandwidth: NewBandwidth(r),
		Gates: convertAll(r.Gates, newGate), Details: convertAll(r.Details, newDetail), Notes: r.Notes,
	}
	for _, field := range schema.FactFields() {
		f := field.Fact(r)
		if out.Facts[field.Name] = orNull(f.String()); f.Spelling != f.String() && f.Spelling != "" {
			out.Spellings[field.Name] = f.Spelling
		}
		if f.Generic {
			out.Generic[field.Name] = genericName{f.Value, f.Scope}
		}
		if f.From != schema.FromFile {
			out.FromSidecar = append(out.FromSidecar, field.Name)
		}
	}
	for _, s := range r.Settings {
		out.Settings[s.Name] = s.Value
		if s.From != schema.FromFile {
			out.FromSidecar = append(out.FromSidecar, schema.SettingPrefix+s.Name)
		}
	}
	if r.Workload.Stated {
		out.FromSidecar = append(out.FromSidecar, "workload")
	}
	for _, s := range r.Stated {
		if out.Sources[s.Field] = (statement{s.From.String(), s.File, orNull(s.Line)}); s.Field == schema.FieldClock {
			out.FromSidecar = append(out.FromSidecar, s.Field)
		}
	}
	return out
}

type failure struct {
	Cause schema.FailureCause `json:"cause"`
	Text  string              `json:"text"`
}

type source struct {
	File    string `json:"file"`
	Format  string `json:"format"`
	Pointer string `json:"pointer"`
	Line    *int   `json:"line"`
}

func newSource(s schema.Source) source { return source{s.File, s.Format, s.Pointer, orNull(s.Line)} }

type detail struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Pointer string `json:"pointer"`
}

func newDetail(d schema.Detail) detail { return detail{d.Name, d.Value, d.Pointer} }
