package export

import (
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

type statement struct {
	Origin string `json:"origin"`
	File   string `json:"file"`
	Line   *int   `json:"line"`
}

type genericName struct {
	Name  string `json:"name"`
	Scope string `json:"scope"`
}

type device struct {
	Kind  string `json:"kind"`
	Count *int   `json:"count"`
}

func newDevice(d schema.Device) device { return device{d.Kind, orNull(d.Count)} }

type modelSize struct {
	Parameters *int64 `json:"parameters"`
	Recorded   bool   `json:"parameters_recorded"`
	Active     *int64 `json:"active_parameters"`
	Bytes      *int64 `json:"bytes"`
}

func newModelSize(s schema.ModelSize) modelSize {
	return modelSize{orNull(s.Parameters), s.Recorded, orNull(s.Active), orNull(s.Bytes)}
}

type workload struct {
	Task            schema.Task   `json:"task"`
	Suite           *string       `json:"suite"`
	Dataset         *string       `json:"dataset"`
	DatasetName     *string       `json:"dataset_name"`
	Cache           *schema.Cache `json:"cache"`
	InputTokens     *int          `json:"input_tokens"`
	OutputTokens    *int          `json:"output_tokens"`
	MeasuredLengths bool          `json:"measured_lengths"`
	Depth           *int          `json:"depth"`
	Concurrency     *int          `json:"concurrency"`
	Rate            *number       `json:"rate"`
	Ramp            *ramp         `json:"ramp"`
	Requests        *int          `json:"unknown_load_requests"`
}

type ramp struct {
	Strategy string  `json:"strategy"`
	Start    *number `json:"start"`
	End      *number `json:"end"`
}

func newWorkload(r *schema.Run) workload {
	w := &r.Workload
	return workload{
		Task: w.Task, Suite: orNull(w.Suite), Dataset: orNull(compare.WorkloadOf(r).Prompts()), DatasetName: orNull(w.Dataset), Cache: orNull(w.Cache),
		InputTokens: w.InputTokens, OutputTokens: w.OutputTokens, MeasuredLengths: w.Measured,
		Depth: w.Depth, Concurrency: w.Concurrency, Rate: (*number)(w.Rate), Requests: orNull(w.Load().Requests),
		Ramp: orNull(newRamp(w.Ramp)),
	}
}

// newRamp takes the rates as unknown if the ramp has no end, as a start of 0 is valid.
func newRamp(r schema.Ramp) ramp {
	if r.End == 0 {
		return ramp{Strategy: r.Strategy}
	}
	return ramp{r.Strategy, new(number(r.Start)), new(number(r.End))}
}
