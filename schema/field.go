package schema

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Names of the fields, as sidecars, filters and the export spell them.
const (
	FieldHardware      = "hardware"
	FieldAccelerator   = "accelerator"
	FieldModel         = "model"
	FieldQuant         = "quant"
	FieldEngine        = "engine"
	FieldEngineVersion = "engine_version"
	FieldBackend       = "backend"
	FieldDate          = "date"
	FieldTask          = "task"
	FieldSuite         = "suite"
	FieldDataset       = "dataset"
	FieldInputTokens   = "input_tokens"
	FieldOutputTokens  = "output_tokens"
	FieldDepth         = "depth"
	FieldConcurrency   = "concurrency"
	FieldRate          = "rate"

	// SettingPrefix and a setting's name make the name of its field.
	SettingPrefix = "settings."
	// SettingVulkanDriver tells apart the drivers of one card, such as RADV and AMDVLK.
	SettingVulkanDriver = "vulkan_driver"
	// FieldClock has a source, but is no Field: each metric has its own clock.
	FieldClock = "clock"
)

// FieldKind says which part of a run a field belongs to.
type FieldKind uint8

// The kinds of field. Those of KindSetup and KindDate are held as a Fact.
const (
	KindSetup FieldKind = iota
	KindDate
	KindWorkload
	KindSetting
)

// A Field is a property of a run that can be stated, filtered and grouped by.
type Field struct {
	Name, Label string
	// Short is the name in comparisons and in Explore's URLs: "version" for
	// engine_version, a setting's own name, and otherwise Name.
	Short string
	Kind  FieldKind
	// Follows names the field that this one changes with: another machine has
	// another accelerator.
	Follows string

	// A setting has none of these accessors, and any other field exactly one.
	fact   func(*Run) *Fact
	text   func(*Run) *string
	count  func(*Run) **int
	number func(*Run) **float64
}

// fields is the one list of facts. The setup's come first, then the date.
var fields = func() []Field {
	list := []Field{
		{Name: FieldHardware, Label: "Machine", fact: func(r *Run) *Fact { return &r.Hardware }},
		{Name: FieldAccelerator, Label: "Accelerator", Follows: FieldHardware, fact: func(r *Run) *Fact { return &r.Accelerator }},
		{Name: FieldModel, Label: "Model", fact: func(r *Run) *Fact { return &r.Model }},
		{Name: FieldQuant, Label: "Quant", fact: func(r *Run) *Fact { return &r.Quant }},
		{Name: FieldEngine, Label: "Engine", fact: func(r *Run) *Fact { return &r.Engine }},
		{Name: FieldEngineVersion, Label: "Engine version", Short: "version", Follows: FieldEngine, fact: func(r *Run) *Fact { return &r.EngineVersion }},
		{Name: FieldBackend, Label: "Backend", fact: func(r *Run) *Fact { return &r.Backend }},
		{Name: FieldDate, Label: "Date", Kind: KindDate, fact: func(r *Run) *Fact { return &r.Date }},
		{Name: FieldTask, Label: "Task", Kind: KindWorkload, text: func(r *Run) *string { return (*string)(&r.Workload.Task) }},
		{Name: FieldSuite, Label: "Suite", Kind: KindWorkload, text: func(r *Run) *string { return &r.Workload.Suite }},
		{Name: FieldDataset, Label: "Dataset", Kind: KindWorkload, text: func(r *Run) *string { return &r.Workload.Dataset }},
		{Name: FieldInputTokens, Label: "Input tokens", Kind: KindWorkload, count: func(r *Run) **int { return &r.Workload.InputTokens }},
		{Name: FieldOutputTokens, Label: "Output tokens", Kind: KindWorkload, count: func(r *Run) **int { return &r.Workload.OutputTokens }},
		{Name: FieldDepth, Label: "Depth", Kind: KindWorkload, count: func(r *Run) **int { return &r.Workload.Depth }},
		{Name: FieldConcurrency, Label: "Users", Kind: KindWorkload, count: func(r *Run) **int { return &r.Workload.Concurrency }},
		{Name: FieldRate, Label: "Request rate", Kind: KindWorkload, number: func(r *Run) **float64 { return &r.Workload.Rate }},
	}
	for i := range list {
		list[i].Short = cmp.Or(list[i].Short, list[i].Name)
	}
	return list
}()

var dateIndex = slices.IndexFunc(fields, func(f Field) bool { return f.Kind == KindDate })

// Fields returns all fields except settings: the setup's, the date, and the
// workload's. Like the three lists below, it is shared and must not be changed.
func Fields() []Field { return slices.Clip(fields) }

// SetupFields returns the facts of a setup, from hardware to backend.
func SetupFields() []Field { return slices.Clip(fields[:dateIndex]) }

// FactFields returns the fields that are held as a Fact: the setup's and the date.
func FactFields() []Field { return slices.Clip(fields[:dateIndex+1]) }

// WorkloadFields returns the fields of a workload.
func WorkloadFields() []Field { return slices.Clip(fields[dateIndex+1:]) }

// SettingField returns the field of a setting, such as "context".
func SettingField(name string) Field {
	f := Field{Name: SettingPrefix + name, Label: strings.ReplaceAll(name, "_", " "), Short: name, Kind: KindSetting}
	switch name {
	case SettingGPUCount, SettingPowerLimit:
		f.Follows = FieldAccelerator
	case SettingVulkanDriver:
		f.Follows = FieldBackend
	}
	if strings.HasPrefix(name, "kv_") || strings.HasPrefix(name, "gpu_") {
		first, rest, _ := strings.Cut(f.Label, " ")
		f.Label = strings.ToUpper(first) + " " + rest
	}
	return f
}

// LookupField finds a field by its Name, such as "model", "depth" or
// "settings.context". It also takes "version".
func LookupField(name string) (Field, bool) {
	if setting, ok := strings.CutPrefix(name, SettingPrefix); ok && setting != "" {
		return SettingField(setting), true
	}
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name || f.Short == name }); i >= 0 {
		return fields[i], true
	}
	return Field{}, false
}

// IsLength reports whether a field's name is that of a request's length, which may be measured and then differs among repeats.
func IsLength(name string) bool { return name == FieldInputTokens || name == FieldOutputTokens }

// Fields returns every field, then those of the run's settings.
func (r *Run) Fields() []Field {
	all := slices.Grow(Fields(), len(r.Settings))
	for _, s := range r.Settings {
		all = append(all, SettingField(s.Name))
	}
	return all
}

// Fact returns a run's fact, or nil for a field of the workload or a setting.
func (f Field) Fact(r *Run) *Fact {
	if f.fact == nil {
		return nil
	}
	return f.fact(r)
}

// Key returns what to group runs by. It is empty where the field is unknown.
func (f Field) Key(r *Run) string {
	if f.fact != nil {
		return f.fact(r).Key()
	}
	return f.Text(r)
}

// Text returns a run's value for display. It is empty where the field is unknown.
func (f Field) Text(r *Run) string {
	switch {
	case f.fact != nil:
		return f.fact(r).String()
	case f.text != nil:
		return *f.text(r)
	case f.Kind == KindSetting:
		return r.Setting(f.Short)
	}
	if x, ok := f.Number(r); ok {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return ""
}

// Number returns the value of a length, a load or a numeric setting, if known.
func (f Field) Number(r *Run) (float64, bool) {
	switch {
	case f.count != nil && *f.count(r) != nil:
		return float64(**f.count(r)), true
	case f.number != nil && *f.number(r) != nil:
		return **f.number(r), true
	case f.Kind == KindSetting:
		// Most that are no number start with a letter, and ParseFloat would allocate an error.
		if text := r.Setting(f.Short); text != "" && text[0] <= '9' {
			x, err := strconv.ParseFloat(text, 64)
			return x, err == nil && !math.IsInf(x, 0)
		}
	}
	return 0, false
}

// Set gives a run the value that a text spells, and records its source. It
// neither normalises a name nor checks a task or a date. It fails if the field
// is numeric and the text is not a number in its range.
func (f Field) Set(r *Run, text string, source Statement) error {
	switch {
	case f.fact != nil:
		*f.fact(r) = Fact{Value: text, Spelling: text, From: source.From}
	case f.text != nil:
		*f.text(r) = text
	case f.Kind == KindSetting:
		r.Set(f.Short, text, source.From)
	default:
		x, err := strconv.ParseFloat(text, 64)
		zeroAllowed := f.count != nil && f.Name != FieldConcurrency
		if err != nil || !(x > 0 || x == 0 && zeroAllowed) || math.IsInf(x, 0) || f.count != nil && (x > 1e12 || x != math.Trunc(x)) {
			return fmt.Errorf("%q is not a valid %s", text, f.Name)
		}
		if f.count != nil {
			*f.count(r) = new(int(x))
		} else {
			*f.number(r) = &x
		}
	}
	r.Workload.Stated = r.Workload.Stated || f.Kind == KindWorkload && source.From != FromFile
	source.Field = f.Name
	r.SetSource(source)
	return nil
}
