// Package schema is the vocabulary that every stage of benchbook shares: runs,
// metrics, findings, the metric catalogue and the JSON Schemas of all inputs.
// It imports no other package of this module.
//
// Unknown is the zero value of a string and nil for a number that may be zero.
// A metric that was not recorded is absent.
package schema

import (
	"slices"
	"strings"
)

// A Run is one setup under one workload.
type Run struct {
	// ID is the file's path below results/, a slash, and Key.
	ID string
	// Key is the run's own id in its file, else its number there, from 1.
	Key string
	// Label is what the publisher calls the run, if anything.
	Label  string
	Source Source

	Setup
	Workload Workload

	// Date is RFC 3339, without a zone where the source has none, or a bare
	// day. Dates sort as strings.
	Date Fact

	Status Status
	// StatusText is the publisher's own word for the status.
	StatusText string

	// Study is the ID of the run's study, and Arm the run's arm in it.
	Study, Arm string

	Metrics  []Metric
	Requests []Request
	Gates    []Gate
	Details  []Detail
	Notes    []string

	// DuplicateOf, SupersededBy and Remeasures are run ids. Remeasures may name
	// a run that has since left the archive.
	DuplicateOf, SupersededBy, Remeasures string
}

// Source is the place that something was read from.
type Source struct {
	// File is relative to the archive, with forward slashes.
	File   string
	Format string
	// Pointer is a JSON Pointer, empty for a whole file. JSON lines, tables and
	// console blocks count as an array of rows.
	Pointer string
	Line    int
}

// Status tells whether a run's requests ran. A failed quality gate is a Gate.
type Status string

// The statuses of a run.
const (
	Complete Status = "complete"
	Partial  Status = "partial"
	Failed   Status = "failed"
	Probe    Status = "probe"
	Reported Status = "reported"
)

// Counts reports whether the run may take part in rankings at all.
func (r *Run) Counts() bool {
	return r.Status == Complete && r.DuplicateOf == "" && r.SupersededBy == ""
}

// Metric returns the leading whole-run figure of that name, or nil. Readers put
// the figure that a run is known by, usually the median, before the others.
func (r *Run) Metric(name string) *Metric {
	for i := range r.Metrics {
		if m := &r.Metrics[i]; m.Name == name && m.Case == "" {
			return m
		}
	}
	return nil
}

// Origin says who stated a fact.
type Origin uint8

// The origins of a fact.
const (
	FromFile Origin = iota
	FromSidecar
	FromFolder
)

// String returns "file", "sidecar" or "folder".
func (o Origin) String() string { return [...]string{"file", "sidecar", "folder"}[o] }

// A Fact is a normalised value beside its original spelling.
type Fact struct {
	// Value is what runs are grouped by. It is empty where the fact is unknown.
	Value string
	// Spelling is the text that Value was read from, without folders.
	Spelling string
	From     Origin
	// Generic marks a name too vague to group by across files. Value then ends
	// in the file's path.
	Generic bool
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
)

// Setting returns the value of a setting, or "" where it is unknown.
func (s *Setup) Setting(name string) string {
	if i, ok := s.find(name); ok {
		return s.Settings[i].Value
	}
	return ""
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

// Task is the kind of work that a run asked of its model.
type Task string

// The tasks. Token rates and TTFT apply to TextGeneration only.
const (
	TextGeneration Task = "text-generation"
	Speech         Task = "speech"
	Embedding      Task = "embedding"
	Image          Task = "image"
	Decision       Task = "decision"
)

// Workload is what a run asked of its setup.
type Workload struct {
	Task Task
	// Suite names a fixed set of prompts.
	Suite string
	// Dataset names a source of prompts that lengths describe further, such as
	// "sharegpt". It separates workloads, but does not make one known.
	Dataset string
	// InputTokens and OutputTokens are per request. A test that only processes a
	// prompt has 0 output tokens, and one that only generates has 0 input tokens.
	InputTokens, OutputTokens *int
	// Measured marks lengths that are measured averages, not nominal. Cohorts
	// round them.
	Measured bool
	// Depth is the number of tokens in the context before the timed prompt.
	Depth       *int
	Concurrency *int
	// Rate is the offered load in requests a second; nil if unknown or unlimited.
	Rate *float64
	// Stated marks a workload that a sidecar or folder default added to.
	Stated bool
}

// A Request is the timing of one request, on the client's clock.
type Request struct {
	// StartS is seconds after the run began.
	StartS, TTFTS, E2ES, DecodeTPS          *float64
	InputTokens, OutputTokens, CachedTokens *int
	// ChecksPassed of ChecksTotal quality checks held; both are 0 without checks.
	ChecksPassed, ChecksTotal int
	// Label is the source's own name for the request, such as "user 4".
	Label   string
	Failed  bool
	Pointer string
}

// A Gate is a pass-or-fail condition that the publisher set for a run.
type Gate struct {
	Name, Observed string
	Met            bool
	Pointer        string
}

// A Detail is a recorded fact that is shown, but neither ranked nor compared.
type Detail struct {
	Name, Value, Pointer string
}
