package compare

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Diff is how the setups of two runs differ. A dimension that neither records is in no list.
type Diff struct {
	// Changed has the dimensions that both record, and OneSided those that only one does.
	Changed, OneSided []Dimension
}

// DiffOf compares two setups, apart from some dimensions and what follows from those.
func DiffOf(a, b *schema.Run, except ...Dimension) Diff {
	var diff Diff
	settings := map[string]bool{}
	differingSettings(a.Settings, b.Settings, settings)
	for _, d := range withSettings(lo.Keys(settings)) {
		switch x, y := d.Key(a), d.Key(b); {
		case x == y || d.Among(except):
		case x == "" || y == "":
			diff.OneSided = append(diff.OneSided, d)
		default:
			diff.Changed = append(diff.Changed, d)
		}
	}
	return diff
}

// All returns the changed dimensions, then the one-sided ones.
func (d Diff) All() []Dimension { return slices.Concat(d.Changed, d.OneSided) }

// Varying returns the dimensions of a setup in which the results differ: facts, then
// settings by name, then the arm.
func Varying(results []*Result) []Dimension {
	settings := map[string]bool{}
	for _, r := range results {
		if bySettings.KeyOf(r) != bySettings.KeyOf(results[0]) {
			differingSettings(results[0].Run.Settings, r.Run.Settings, settings)
		}
	}
	return slices.DeleteFunc(withSettings(lo.Keys(settings)), func(d Dimension) bool { return !d.Varies(results) })
}

// differingSettings adds the names of the settings that two sorted lists do not share.
func differingSettings(a, b []schema.Setting, names map[string]bool) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Name < b[0].Name:
			names[a[0].Name] = true
			a = a[1:]
		case len(a) == 0 || b[0].Name < a[0].Name:
			names[b[0].Name] = true
			b = b[1:]
		default:
			if a[0].Value != b[0].Value {
				names[a[0].Name] = true
			}
			a, b = a[1:], b[1:]
		}
	}
}

// SetupKey is equal for runs whose Diff, apart from some dimensions, is empty. Where
// the machine or the model is unknown, they must also be of one file or study.
func SetupKey(r *schema.Run, except ...Dimension) string {
	key := make([]byte, 0, 512)
	add := func(s string) { key = append(append(key, s...), 0) }
	add(SetupScope(r))
	for _, d := range Facts {
		if !d.Among(except) {
			add(d.Key(r))
		}
	}
	if !ByArm.In(except) {
		add(r.Arm)
	}
	return string(appendSettings(key, r, except))
}

func appendSettings(key []byte, r *schema.Run, except []Dimension) []byte {
	for _, s := range r.Settings {
		// One engine's switch that is off does not set it apart from an engine without that switch.
		if s.Value == "off" && ByEngine.In(except) || len(except) > 0 && BySetting(s.Name).Among(except) {
			continue
		}
		key = append(append(append(append(key, s.Name...), 0), s.Value...), 0)
	}
	return key
}

// SetupScope returns the study or file outside of which nothing can be taken
// for the same setup, because hardware or model is unknown. Otherwise it is "".
func SetupScope(r *schema.Run) string {
	if r.Hardware.Value == "" || r.Model.Value == "" {
		return scopeOf(r)
	}
	return ""
}

// ModelKey is equal for runs that are known to have the same model. It is empty for an
// unknown model, which matches nothing, unless a study states that its runs are arms of one test.
func ModelKey(r *schema.Run) string {
	if r.Model.Value == "" && r.Arm != "" {
		return "\x00" + scopeOf(r)
	}
	return r.Model.Key()
}

// A Factor is one fact or setting across several runs.
type Factor struct {
	// Name is the field's short name.
	Name string
	// Values has one entry for each run, empty where it was not recorded.
	Values []string
}

// Differs reports whether two runs recorded different values.
func (f Factor) Differs() bool { return len(lo.Uniq(lo.Compact(f.Values))) > 1 }

// Same reports whether every run recorded the same value. A value that one of
// them lacks is unknown, and never the same.
func (f Factor) Same() bool { return len(lo.Uniq(f.Values)) == 1 && !f.Blank() }

// Blank reports whether no run recorded the factor.
func (f Factor) Blank() bool { return len(lo.Compact(f.Values)) == 0 }

// Factors returns the SetupDimensions of some runs. Context and KV type matter to every run, so they
// are listed even if none recorded them. The arm is listed only where it alone sets two runs apart.
func Factors(runs ...*schema.Run) (factors []Factor) {
	setups := make([]string, len(runs))
	for _, d := range SetupDimensions(runs, schema.SettingContext, schema.SettingKVType) {
		f, distinct := Factor{Name: d.Short}, len(lo.Uniq(setups))
		for i, r := range runs {
			f.Values, setups[i] = append(f.Values, d.Text(r)), setups[i]+"\x00"+d.Text(r)
		}
		if d != ByArm || len(lo.Uniq(setups)) > distinct {
			factors = append(factors, f)
		}
	}
	return factors
}
