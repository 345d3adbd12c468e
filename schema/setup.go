package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Fact is a normalised value beside its original spelling.
type Fact struct {
	// Value is the normalised name. It is empty where the fact is unknown. Group
	// runs by Key and show String, as both take Scope into account.
	Value string
	// Spelling is the text that Value was read from, without folders.
	Spelling string
	From     Origin
	// Generic marks a name too vague to group by across files. Scope is then the
	// file's path below results/. A vague accelerator in a named machine has that
	// machine as its Scope instead, and is not Generic.
	Generic bool
	Scope   string
}

// Key is equal for facts that name the same thing, and empty for an unknown one.
// It is not for display.
func (f Fact) Key() string {
	if f.Scope == "" {
		return f.Value
	}
	return f.Value + "\x00" + f.Scope
}

// String is the text to show, such as "RTX 3090" or "Radeon Graphics (a.json)".
// Page URLs are made from it.
func (f Fact) String() string {
	if f.Scope == "" {
		return f.Value
	}
	return f.Value + " (" + f.Scope + ")"
}

// Setup is what was measured.
type Setup struct {
	// Hardware is the machine. Accelerator is what the run used of it, and is
	// NoAccelerator for a run on the CPU.
	Hardware, Accelerator          Fact
	Model, Quant                   Fact
	Engine, EngineVersion, Backend Fact
	// Settings is sorted by name. A setting that is absent is unknown.
	Settings []Setting
	// Devices is the accelerator by kind. It is empty where that is unknown, and
	// for a run on the CPU.
	Devices Devices
	// ModelSize is what the model's name or the file says about its size.
	ModelSize ModelSize
}

// A Device is one kind of accelerator, such as "RTX 3090". Count is 0 where it
// is unknown.
type Device struct {
	Kind  string
	Count int
}

// Devices lists accelerators by kind.
type Devices []Device

// Count returns how many devices there are, or 0 unless every kind has a count.
func (ds Devices) Count() int {
	total := 0
	for _, d := range ds {
		if d.Count == 0 {
			return 0
		}
		total += d.Count
	}
	return total
}

// ModelSize describes a model's weights. Each number is 0 where it is unknown.
type ModelSize struct {
	Parameters int64
	// Recorded marks Parameters as the file's count, and not the name's rounded one.
	Recorded bool
	// Active counts the parameters that a sparse model uses for a token. Unknown
	// does not mean dense.
	Active int64
	// Bytes is the size of the weights, as the file records it.
	Bytes int64
	// Type is the engine's own description, such as llama.cpp's "qwen3 8B".
	Type string
}

// NoAccelerator is the accelerator of a run that used the CPU alone.
const NoAccelerator = "CPU only"

// A Setting is one recorded parameter of the engine or the request.
type Setting struct {
	Name, Value string
	From        Origin
}

// Names of the settings that more than one format records. Switches have the
// values "on" and "off".
const (
	SettingContext       = "context"
	SettingSlots         = "slots"
	SettingKVType        = "kv_type"
	SettingGPUCount      = "gpu_count"
	SettingGPULayers     = "gpu_layers"
	SettingThreads       = "threads"
	SettingBatch         = "batch"
	SettingFlashAttn     = "flash_attn"
	SettingSpeculation   = "speculation"
	SettingDraftTokens   = "draft_tokens"
	SettingRepeatPenalty = "repeat_penalty"
	SettingPrefixCache   = "prefix_cache"
	SettingDistributed   = "distributed"
	SettingPowerLimit    = "power_limit_w"

	SettingTensorParallel   = "tensor_parallel"
	SettingDataParallel     = "data_parallel"
	SettingPipelineParallel = "pipeline_parallel"
)

// Setting returns the value of a setting, or "" where it is unknown.
func (s *Setup) Setting(name string) string {
	if i, ok := s.find(name); ok {
		return s.Settings[i].Value
	}
	return ""
}

// SettingCount returns the value of a setting that counts something, or 0 where it is
// unknown or no count.
func (s *Setup) SettingCount(name string) int {
	value := s.Setting(name)
	if value == "" {
		return 0 // Atoi would allocate an error.
	}
	n, _ := strconv.Atoi(value)
	return min(max(n, 0), 1<<20)
}

// GPUsUsed returns how many GPUs a run used, or 0 if that is unknown. A stated count
// comes first, then the product of the parallelisms, then the devices. Recorded is false
// for the last, as a card that is named without a count is taken to be one card.
func (s *Setup) GPUsUsed() (gpus int, recorded bool) {
	parallel := s.SettingCount(SettingTensorParallel) * max(s.SettingCount(SettingDataParallel), 1) * max(s.SettingCount(SettingPipelineParallel), 1)
	if gpus = cmp.Or(s.SettingCount(SettingGPUCount), parallel); gpus > 0 {
		return gpus, true
	}
	return s.Devices.Count(), false
}

// SpansMachines reports whether the model was spread over several machines.
func (s *Setup) SpansMachines() bool {
	return s.Backend.Value == "RPC" || s.Setting("rpc") == "on" || s.Setting(SettingDistributed) == "on"
}

// Set records a setting, replacing an earlier value. An empty value removes it.
func (s *Setup) Set(name, value string, from Origin) {
	i, ok := s.find(name)
	switch {
	case ok && value == "":
		s.Settings = slices.Delete(s.Settings, i, i+1)
	case ok:
		s.Settings[i] = Setting{name, value, from}
	case value != "":
		s.Settings = slices.Insert(s.Settings, i, Setting{name, value, from})
	}
}

func (s *Setup) find(name string) (int, bool) {
	return slices.BinarySearchFunc(s.Settings, name, func(a Setting, name string) int {
		return strings.Compare(a.Name, name)
	})
}

// Speculation says whether a run used speculative decoding.
type Speculation uint8

// The states of speculation.
const (
	SpeculationUnrecorded Speculation = iota
	SpeculationOff
	SpeculationOn
)

// Speculation goes by the run's settings, and then by figures that only speculation gives.
func (r *Run) Speculation() Speculation {
	switch method := r.Setting(SettingSpeculation); {
	case method == "off" || method == "none" || method == "" && r.Setting(SettingDraftTokens) == "0":
		return SpeculationOff
	case method != "" || r.SettingCount(SettingDraftTokens) > 0 || r.Has(DraftAcceptance) || r.Has(AcceptLength):
		return SpeculationOn
	}
	return SpeculationUnrecorded
}
