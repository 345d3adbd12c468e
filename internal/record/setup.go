package record

import "github.com/benchbook/benchbook/schema"

// Setup is what was measured, in the server's own spelling. The YAML keys are those
// with which a plan states it.
type Setup struct {
	Hardware    string `json:"hardware,omitempty" yaml:"hardware"`
	Accelerator string `json:"accelerator,omitempty" yaml:"accelerator"`
	Model       string `json:"model,omitempty" yaml:"model_name"`
	// Weights names the model's file or repository, where Model is an alias.
	Weights       string            `json:"weights,omitempty" yaml:"-"`
	Quant         string            `json:"quant,omitempty" yaml:"quant"`
	Engine        string            `json:"engine,omitempty" yaml:"engine"`
	EngineVersion string            `json:"engine_version,omitempty" yaml:"engine_version"`
	Backend       string            `json:"backend,omitempty" yaml:"backend"`
	Settings      map[string]string `json:"settings,omitempty" yaml:"settings"`
	// ServerCommand is what a plan started, without addresses, keys and folders.
	ServerCommand []string `json:"server_command,omitempty" yaml:"-"`
	// Machine is absent for a server on another machine.
	Machine *Machine `json:"machine,omitempty" yaml:"-"`
}

// Facts returns the member for each of schema.SetupFields, by the field's name.
func (s *Setup) Facts() map[string]*string {
	return map[string]*string{
		schema.FieldHardware: &s.Hardware, schema.FieldAccelerator: &s.Accelerator, schema.FieldModel: &s.Model, schema.FieldQuant: &s.Quant,
		schema.FieldEngine: &s.Engine, schema.FieldEngineVersion: &s.EngineVersion, schema.FieldBackend: &s.Backend,
	}
}

// SettingGPUOffload is the percentage of a model that is in GPU memory.
const SettingGPUOffload = "gpu_offload_pct"

// Machine describes the computer that both client and server ran on.
type Machine struct {
	CPU       string  `json:"cpu,omitempty"`
	Threads   int     `json:"threads,omitzero"`
	MemoryGiB float64 `json:"memory_gib,omitzero"`
	OS        string  `json:"os,omitempty"`
	GPUs      []GPU   `json:"gpus,omitempty"`
}

// A GPU is one installed accelerator. Its memory is 0 where the tool has none.
type GPU struct {
	Name      string  `json:"name"`
	MemoryGiB float64 `json:"memory_gib,omitzero"`
	Driver    string  `json:"driver,omitempty"`
	// Integrated marks a GPU that is known to be a part of the processor.
	Integrated bool `json:"integrated,omitzero"`
}
