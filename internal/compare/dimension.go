package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// Names of the dimensions that are not fields.
const (
	WorkloadName = "workload"
	ArmName      = "arm"
)

// A Dimension is what results can be filtered, grouped and paired by: a field, the
// whole workload, or the arm of a study. It is comparable with ==.
type Dimension struct{ *dimension }

type dimension struct {
	schema.Field
	// cause is the dimension that this one changes with, if any.
	cause *dimension
	// ofResult gives the value of a dimension that is no field.
	ofResult func(*Result) string
	// slot is the index of the dimension's key in a Result that has one.
	slot int
}

// The dimensions that code names most.
var (
	ByWorkload = beyondFields(WorkloadName, "Workload", schema.KindWorkload, nextSlot(), func(r *Result) string { return r.workloadKey })
	ByArm      = beyondFields(ArmName, "Arm", schema.KindSetup, nextSlot(), func(r *Result) string { return r.Run.Arm })
	// ByCase tells apart the results that SplitCases makes.
	ByCase    = beyondFields("case", "Case", schema.KindWorkload, noSlot, func(r *Result) string { return r.Case })
	ByMachine = ByField(schema.FieldHardware)
	ByModel   = ByField(schema.FieldModel)
	ByQuant   = ByField(schema.FieldQuant)
	ByEngine  = ByField(schema.FieldEngine)
	ByVersion = ByField(schema.FieldEngineVersion)
	ByBackend = ByField(schema.FieldBackend)
	// Facts has those of a setup, from the machine to the backend.
	Facts = lo.Map(schema.SetupFields(), func(f schema.Field, _ int) Dimension { return ByField(f.Name) })
	// Parallelism has the settings that together say how a model is spread over GPUs.
	Parallelism = []Dimension{BySetting(schema.SettingTensorParallel), BySetting(schema.SettingDataParallel),
		BySetting(schema.SettingPipelineParallel)}
)

// These only group results, and have no name.
var (
	BySetup      = unnamed(func(r *Result) string { return r.Setup })
	ByKnownModel = unnamed(func(r *Result) string { return ModelKey(r.Run) })
	ByScope      = unnamed(func(r *Result) string { return SetupScope(r.Run) })
	bySettings   = unnamed(func(r *Result) string { return string(appendSettings(nil, r.Run, nil)) })
)

func beyondFields(name, label string, kind schema.FieldKind, slot int, of func(*Result) string) Dimension {
	return Dimension{&dimension{Field: schema.Field{Name: name, Short: name, Label: label, Kind: kind}, ofResult: of, slot: slot}}
}

func unnamed(of func(*Result) string) Dimension {
	return Dimension{&dimension{ofResult: of, slot: nextSlot()}}
}

// interned has the one *dimension of each field, by its name, and internedSettings that of each setting, by its own.
var interned, internedSettings sync.Map

// ByField returns the dimension of a field's own name. It panics on an unknown one.
func ByField(name string) Dimension {
	d, ok := interned.Load(name)
	if !ok {
		field := schema.SettingField("")
		if name != schema.SettingPrefix { // A file may hold a setting without a name.
			field = lo.Must(schema.LookupField(name))
		}
		own := &dimension{Field: field, slot: noSlot}
		if (Dimension{own}).OfSetup() {
			own.slot = nextSlot()
		}
		if own.Follows != "" {
			own.cause = ByField(own.Follows).dimension
		} else if own.Short == schema.SettingDraftTokens {
			own.cause = BySetting(schema.SettingSpeculation).dimension
		}
		d, _ = interned.LoadOrStore(name, own)
	}
	return Dimension{d.(*dimension)}
}

// BySetting returns the dimension of a setting, such as "context".
func BySetting(name string) Dimension {
	d, ok := internedSettings.Load(name)
	if !ok {
		d, _ = internedSettings.LoadOrStore(name, ByField(schema.SettingPrefix+name))
	}
	return d.(Dimension)
}

// ParseDimension finds a dimension by its name, such as "model", "workload" or
// "settings.context".
func ParseDimension(name string) (Dimension, error) {
	switch f, ok := schema.LookupField(name); {
	case ok:
		return ByField(f.Name), nil
	case name == WorkloadName:
		return ByWorkload, nil
	case name == ArmName:
		return ByArm, nil
	}
	known := lo.Map(schema.Fields(), func(f schema.Field, _ int) string { return f.Name })
	return Dimension{}, fmt.Errorf("%q is no field; use one of %s, workload, arm or settings.NAME", name, strings.Join(known, ", "))
}

// By returns the dimensions of names that are constants. It panics on an unknown one.
func By(names ...string) []Dimension {
	return lo.Map(names, func(name string, _ int) Dimension { return lo.Must(ParseDimension(name)) })
}

// OfSetup reports whether the dimension is part of a setup, and so can be compared.
func (d Dimension) OfSetup() bool { return d.Kind == schema.KindSetup || d.Kind == schema.KindSetting }

// OfWorkload reports the workload, or a part of it.
func (d Dimension) OfWorkload() bool { return d.Kind == schema.KindWorkload }

// In reports whether the dimension is in a list.
func (d Dimension) In(dims []Dimension) bool { return slices.Contains(dims, d) }

// Among reports whether the dimension is in a list, or changes with one that is: another
// machine has another accelerator.
func (d Dimension) Among(dims []Dimension) bool {
	return d.In(dims) || d.cause != nil && Dimension{d.cause}.Among(dims)
}

// Key returns what to group runs by. It is empty where the value is unknown.
func (d Dimension) Key(r *schema.Run) string {
	switch {
	case d == ByWorkload:
		return WorkloadOf(r).Key()
	case d.Kind == schema.KindSetup && d != ByArm:
		return d.Field.Key(r)
	}
	return strings.TrimPrefix(d.Text(r), "≈")
}

// Of is Key for a result.
func (d Dimension) Of(r *Result) string {
	if d.ofResult != nil {
		return d.ofResult(r)
	}
	return d.Key(r.Run)
}

// Numeric reports whether a result's value is a number.
func (d Dimension) Numeric(r *Result) bool {
	_, ok := d.Number(r.Run)
	return ok
}

// Varies reports whether the results differ in the dimension.
func (d Dimension) Varies(results []*Result) bool {
	if len(results) < 2 {
		return false
	}
	first := d.KeyOf(results[0])
	for _, r := range results[1:] {
		if d.KeyOf(r) != first {
			return true
		}
	}
	return false
}

// Text returns a run's value for display, or "". A date is its day, and a length
// is that of the run's Workload.
func (d Dimension) Text(r *schema.Run) string {
	switch d.Name {
	case WorkloadName:
		return WorkloadOf(r).Describe(r)
	case ArmName:
		return r.Arm
	case schema.FieldDate:
		return r.Day()
	case schema.FieldDepth:
		return strconv.Itoa(lo.FromPtr(r.Workload.Depth))
	case schema.FieldInputTokens:
		mark, _ := Rounded(r)
		return lengthText(WorkloadOf(r).Input, mark)
	case schema.FieldOutputTokens:
		_, mark := Rounded(r)
		return lengthText(WorkloadOf(r).Output, mark)
	}
	return d.Field.Text(r)
}

// TextOf is Text for a result.
func (d Dimension) TextOf(r *Result) string {
	if d == ByCase {
		return r.Case
	}
	return d.Text(r.Run)
}

// Texts returns a result's value in each of some dimensions. A text is empty where the value is unknown.
func Texts(dims []Dimension, r *Result) []string {
	return lo.Map(dims, func(d Dimension, _ int) string { return d.TextOf(r) })
}

func lengthText(n int, mark string) string {
	if n == Unknown {
		return ""
	}
	return mark + strconv.Itoa(n)
}

// compare orders results by their values: numbers by size, and unknown ones last.
func (d Dimension) compare(a, b *Result) int {
	if d.KeyOf(a) == d.KeyOf(b) {
		return 0
	} else if d == ByWorkload {
		return a.Workload.Compare(b.Workload)
	}
	x, y := d.Of(a), d.Of(b)
	m, isNumber := d.Number(a.Run)
	n, bothNumbers := d.Number(b.Run)
	if isNumber && bothNumbers && m != n {
		return cmp.Compare(m, n)
	}
	return cmp.Or(TrueFirst(x != "", y != ""), TrueFirst(isNumber, bothNumbers), names.Compare(x, y))
}

// Without blanks the dimension's part of a workload.
func (d Dimension) Without(w Workload) Workload {
	switch d.Name {
	case WorkloadName:
		return Workload{}
	case schema.FieldTask:
		w.Task = ""
	case schema.FieldSuite:
		w.Suite = ""
	case schema.FieldDataset:
		w.Dataset = ""
	case schema.FieldInputTokens:
		w.Input = Unknown
	case schema.FieldOutputTokens:
		w.Output = Unknown
	case schema.FieldDepth:
		w.Depth = 0
	case schema.FieldConcurrency:
		w.Concurrency = Unknown
	case schema.FieldRate:
		w.Rate = 0
	}
	return w
}

// Values returns one run for each value that the results have, in order. The
// unknown value comes last.
func (d Dimension) Values(results []*Result) []*schema.Run {
	firsts := lo.Map(GroupBy(results, d), func(group []*Result, _ int) *Result { return group[0] })
	slices.SortFunc(firsts, d.compare)
	return Representatives(firsts)
}

// SetupDimensions returns the facts of a setup, by name the given settings and those that
// any of the runs records, and the arm.
func SetupDimensions(runs []*schema.Run, settings ...string) []Dimension {
	names := lo.Keyify(settings)
	for _, r := range runs {
		for _, s := range r.Settings {
			names[s.Name] = struct{}{}
		}
	}
	return withSettings(lo.Keys(names))
}

func withSettings(names []string) []Dimension {
	slices.Sort(names)
	dims := append(make([]Dimension, 0, len(Facts)+len(names)+1), Facts...)
	for _, name := range names {
		dims = append(dims, BySetting(name))
	}
	return append(dims, ByArm)
}
