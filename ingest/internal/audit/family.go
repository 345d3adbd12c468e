package audit

import "github.com/benchbook/benchbook/schema"

// A family is the runs that should give like figures: one machine, model and
// engine under one workload, in one study or else with equal settings in one file.
type family struct {
	settings                                      uint64
	study, file                                   string
	hardware, accelerator, model, quant           string
	engine, version, backend, suite, dataset      string
	task                                          schema.Task
	input, output, depth, concurrency, milliRates int
}

func familyOf(r *schema.Run) family {
	w := &r.Workload
	f := family{
		study: r.Study, hardware: r.Hardware.Value, accelerator: r.Accelerator.Value, model: r.Model.Value, quant: r.Quant.Value,
		engine: r.Engine.Value, version: r.EngineVersion.Value, backend: r.Backend.Value,
		suite: w.Suite, dataset: w.Dataset, task: w.Task,
		input: orUnknown(w.InputTokens), output: orUnknown(w.OutputTokens), depth: orUnknown(w.Depth), concurrency: orUnknown(w.Concurrency),
	}
	if w.Rate != nil {
		f.milliRates = int(*w.Rate * 1000)
	}
	if r.Study == "" {
		f.file, f.settings = r.Source.File, settingsOf(r)
	}
	return f
}

func settingsOf(r *schema.Run) (sum uint64) {
	for _, s := range r.Settings {
		sum += hash([2]string{s.Name, s.Value})
	}
	return sum
}

func orUnknown(n *int) int {
	if n == nil {
		return -1
	}
	return *n
}
