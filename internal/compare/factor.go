package compare

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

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
