package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
// whole workload, or the arm of a study.
type Dimension struct{ schema.Field }

// ParseDimension finds a dimension by its name, such as "model", "workload" or
// "settings.context".
func ParseDimension(name string) (Dimension, error) {
	switch name {
	case WorkloadName:
		return Dimension{schema.Field{Name: name, Short: name, Label: "Workload", Kind: schema.KindWorkload}}, nil
	case ArmName:
		return Dimension{schema.Field{Name: name, Short: name, Label: "Arm"}}, nil
	}
	f, ok := schema.LookupField(name)
	if !ok {
		known := lo.Map(schema.Fields(), func(f schema.Field, _ int) string { return f.Name })
		return Dimension{}, fmt.Errorf("%q is no field; use one of %s, workload, arm or settings.NAME", name, strings.Join(known, ", "))
	}
	return Dimension{f}, nil
}

// By returns the dimensions of names that are constants. It panics on an unknown one.
func By(names ...string) []Dimension {
	return lo.Map(names, func(name string, _ int) Dimension { return lo.Must(ParseDimension(name)) })
}

// OfSetup reports whether the dimension is part of a setup, and so can be compared.
func (d Dimension) OfSetup() bool { return d.Kind == schema.KindSetup || d.Kind == schema.KindSetting }

// Key returns what to group runs by. It is empty where the value is unknown.
func (d Dimension) Key(r *schema.Run) string {
	switch {
	case d.Kind == schema.KindSetting:
		return strings.TrimPrefix(r.Setting(d.Short), "≈")
	case d.Name == WorkloadName:
		return WorkloadOf(r).Key()
	case d.Kind == schema.KindSetup && d.Name != ArmName:
		return d.Field.Key(r)
	}
	return strings.TrimPrefix(d.Text(r), "≈")
}

// Text returns a run's value for display, or "". A date is its day, and a length
// is that of the run's Workload.
func (d Dimension) Text(r *schema.Run) string {
	length := func(n int, rounded bool) string {
		return lo.Ternary(n == Unknown, "", lo.Ternary(rounded, "≈", "")+strconv.Itoa(n))
	}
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
		rounded, _ := Rounded(r)
		return length(WorkloadOf(r).Input, rounded)
	case schema.FieldOutputTokens:
		_, rounded := Rounded(r)
		return length(WorkloadOf(r).Output, rounded)
	}
	return d.Field.Text(r)
}

// compare orders runs by their values: numbers by size, and unknown ones last.
func (d Dimension) compare(a, b *schema.Run) int {
	if d.Name == WorkloadName {
		return WorkloadOf(a).Compare(WorkloadOf(b))
	}
	x, y := d.Key(a), d.Key(b)
	if x == y {
		return 0
	}
	m, isNumber := d.Number(a)
	n, bothNumbers := d.Number(b)
	if isNumber && bothNumbers && m != n {
		return cmp.Compare(m, n)
	}
	return cmp.Or(trueFirst(x != "", y != ""), trueFirst(isNumber, bothNumbers), names.Compare(x, y), strings.Compare(x, y))
}

// without blanks the dimension's part of a workload.
func (d Dimension) without(w Workload) Workload {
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
	return slices.SortedFunc(slices.Values(lo.UniqBy(Representatives(results), d.Key)), d.compare)
}

// SetupDimensions returns the facts of a setup, the settings that any of the runs
// records, and the arm.
func SetupDimensions(runs []*schema.Run) []Dimension {
	settings := map[string]bool{}
	for _, r := range runs {
		for _, s := range r.Settings {
			settings[s.Name] = true
		}
	}
	list := lo.Map(schema.SetupFields(), func(f schema.Field, _ int) Dimension { return Dimension{f} })
	for _, name := range slices.Sorted(slices.Values(lo.Keys(settings))) {
		list = append(list, Dimension{schema.SettingField(name)})
	}
	return append(list, By(ArmName)...)
}

// Varying returns the dimensions of a setup in which the results differ.
func Varying(results []*Result) []Dimension {
	runs := Representatives(results)
	return lo.Filter(SetupDimensions(runs), func(d Dimension, _ int) bool {
		if len(runs) < 2 {
			return false
		}
		first := d.Key(runs[0])
		return slices.ContainsFunc(runs[1:], func(r *schema.Run) bool { return d.Key(r) != first })
	})
}

// Unset stands in a filter for a value that was not recorded.
const Unset = "unset"

// A Filter keeps the results that have one of its values.
type Filter struct {
	Dimension
	// Values match a whole text in either letter case, or an equal number.
	Values []string
}

// fold returns the spelling in which a filter compares a text.
func fold(text string) string {
	return strings.ToLower(strings.ReplaceAll(cmp.Or(text, Unset), "≈", ""))
}

// Keeps reports whether a run passes the filter.
func (f Filter) Keeps(r *schema.Run) bool { return f.matcher()(r) }

// matcher is Keeps for many runs, in a time that does not grow with the filter's values.
func (f Filter) matcher() func(*schema.Run) bool {
	texts, numbers := make(map[string]bool, len(f.Values)), map[float64]bool{}
	for _, v := range f.Values {
		v = fold(v)
		texts[v] = true
		if x, err := strconv.ParseFloat(v, 64); err == nil {
			numbers[x] = true
		} else if v == "true" || v == "false" {
			texts[lo.Ternary(v == "true", "on", "off")] = true
		}
	}
	// Many runs share few texts.
	verdicts := map[string]bool{}
	accepts := func(text string, numeric bool) bool {
		ok, known := verdicts[text]
		if !known {
			if ok = texts[fold(text)]; !ok && numeric {
				x, err := strconv.ParseFloat(fold(text), 64)
				ok = err == nil && numbers[x]
			}
			verdicts[text] = ok
		}
		return ok
	}
	return func(r *schema.Run) bool {
		fact := f.Fact(r)
		return accepts(f.Text(r), fact == nil) || fact != nil && f.Kind == schema.KindSetup && fact.Scope != "" && accepts(fact.Value, false)
	}
}

// Select returns the results that pass every filter. A filter on the date selects
// from each result's days.
func Select(results []*Result, where []Filter) []*Result {
	if slices.ContainsFunc(where, func(f Filter) bool { return f.Kind == schema.KindDate }) {
		results = byDay(results)
	}
	results = append([]*Result{}, results...)
	for _, f := range where {
		keeps := f.matcher()
		results = slices.DeleteFunc(results, func(r *Result) bool { return !keeps(r.Run) })
	}
	return results
}

func byDay(results []*Result) []*Result {
	return lo.FlatMap(results, func(r *Result, _ int) []*Result { return r.Days() })
}
