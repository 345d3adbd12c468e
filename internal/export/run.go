package export

import (
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

type run struct {
	ID            string            `json:"id"`
	URL           string            `json:"url"`
	Label         *string           `json:"label"`
	Source        source            `json:"source"`
	Hardware      *string           `json:"hardware"`
	Accelerator   *string           `json:"accelerator"`
	Model         *string           `json:"model"`
	Quant         *string           `json:"quant"`
	Engine        *string           `json:"engine"`
	EngineVersion *string           `json:"engine_version"`
	Backend       *string           `json:"backend"`
	Date          *string           `json:"date"`
	Status        schema.Status     `json:"status"`
	StatusText    *string           `json:"status_text"`
	Workload      workload          `json:"workload"`
	Settings      map[string]string `json:"settings"`
	Spellings     map[string]string `json:"spellings"`
	FromSidecar   []string          `json:"from_sidecar"`
	Study         *string           `json:"study"`
	Arm           *string           `json:"arm"`
	DuplicateOf   *string           `json:"duplicate_of"`
	SupersededBy  *string           `json:"superseded_by"`
	Remeasures    *string           `json:"remeasures"`
	Metrics       []metric          `json:"metrics"`
	Requests      []request         `json:"requests"`
	Gates         []gate            `json:"gates"`
	Details       []detail          `json:"details"`
	Notes         []string          `json:"notes"`
}

func newRun(r *schema.Run) run {
	out := run{
		ID: r.ID, URL: layout.RunURL(r.ID, r.Key), Label: orNull(r.Label), Source: newSource(r.Source),
		Hardware: orNull(r.Hardware.Value), Accelerator: orNull(r.Accelerator.Value), Model: orNull(r.Model.Value), Quant: orNull(r.Quant.Value),
		Engine: orNull(r.Engine.Value), EngineVersion: orNull(r.EngineVersion.Value), Backend: orNull(r.Backend.Value), Date: orNull(r.Date.Value),
		Status: r.Status, StatusText: orNull(r.StatusText), Workload: newWorkload(&r.Workload),
		Settings: map[string]string{}, Spellings: map[string]string{},
		Study: orNull(r.Study), Arm: orNull(r.Arm),
		DuplicateOf: orNull(r.DuplicateOf), SupersededBy: orNull(r.SupersededBy), Remeasures: orNull(r.Remeasures),
		Metrics: convertAll(r.Metrics, newMetric), Requests: convertAll(r.Requests, newRequest),
		Gates: convertAll(r.Gates, newGate), Details: convertAll(r.Details, newDetail), Notes: r.Notes,
	}
	for _, f := range facts(r) {
		if f.Spelling != f.Value && f.Spelling != "" {
			out.Spellings[f.name] = f.Spelling
		}
		if f.From != schema.FromFile {
			out.FromSidecar = append(out.FromSidecar, f.name)
		}
	}
	for _, s := range r.Settings {
		out.Settings[s.Name] = s.Value
		if s.From != schema.FromFile {
			out.FromSidecar = append(out.FromSidecar, "settings."+s.Name)
		}
	}
	if r.Workload.Stated {
		out.FromSidecar = append(out.FromSidecar, "workload")
	}
	return out
}

type namedFact struct {
	name string
	*schema.Fact
}

func facts(r *schema.Run) [8]namedFact {
	return [...]namedFact{
		{"hardware", &r.Hardware}, {"accelerator", &r.Accelerator}, {"model", &r.Model}, {"quant", &r.Quant},
		{"engine", &r.Engine}, {"engine_version", &r.EngineVersion}, {"backend", &r.Backend}, {"date", &r.Date},
	}
}

type source struct {
	File    string `json:"file"`
	Format  string `json:"format"`
	Pointer string `json:"pointer"`
	Line    *int   `json:"line"`
}

func newSource(s schema.Source) source { return source{s.File, s.Format, s.Pointer, orNull(s.Line)} }

type workload struct {
	Task            schema.Task `json:"task"`
	Suite           *string     `json:"suite"`
	Dataset         *string     `json:"dataset"`
	InputTokens     *int        `json:"input_tokens"`
	OutputTokens    *int        `json:"output_tokens"`
	MeasuredLengths bool        `json:"measured_lengths"`
	Depth           *int        `json:"depth"`
	Concurrency     *int        `json:"concurrency"`
	Rate            *number     `json:"rate"`
}

func newWorkload(w *schema.Workload) workload {
	return workload{
		Task: w.Task, Suite: orNull(w.Suite), Dataset: orNull(w.Dataset),
		InputTokens: w.InputTokens, OutputTokens: w.OutputTokens, MeasuredLengths: w.Measured,
		Depth: w.Depth, Concurrency: w.Concurrency, Rate: (*number)(w.Rate),
	}
}

type detail struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Pointer string `json:"pointer"`
}

func newDetail(d schema.Detail) detail { return detail{d.Name, d.Value, d.Pointer} }
