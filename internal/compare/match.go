package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// follows reports whether a field changes with the dimension, directly or not.
func (d Dimension) follows(f schema.Field) bool {
	if d.Short == schema.SettingSpeculation && f.Short == schema.SettingDraftTokens {
		return true
	}
	if f.Follows == "" {
		return false
	}
	parent, _ := schema.LookupField(f.Follows)
	return f.Follows == d.Name || d.follows(parent)
}

// coversSetting reports whether a setting is the dimension, or follows it.
func (d Dimension) coversSetting(name string) bool {
	return d.Kind == schema.KindSetting && d.Short == name || d.follows(schema.Field{Short: name, Follows: schema.SettingFollows(name)})
}

// A match is equal for results that differ only in one dimension, in what follows
// from it, and in their arms.
type match struct {
	setup    string
	workload Workload
}

func (d Dimension) matchKey(r *Result) match {
	var b strings.Builder
	b.Grow(len(r.Setup))
	b.WriteString(SetupScope(r.Run))
	add := func(text string) {
		b.WriteByte(1)
		b.WriteString(text)
	}
	for _, f := range schema.SetupFields() {
		if f.Name != d.Name && !d.follows(f) {
			add(f.Key(r.Run))
		}
	}
	for _, s := range r.Run.Settings {
		// One engine's switch that is off does not set it apart from an engine without that switch.
		if (s.Value != "off" || d.Name != schema.FieldEngine) && !d.coversSetting(s.Name) {
			add(s.Name)
			add(s.Value)
		}
	}
	return match{b.String(), r.Workload}
}

// partners pairs off results that match. An arm is a difference, so arms must be
// equal, unless they are the only two of one study: then the dimension is what
// sets them apart.
func (d Dimension) partners(as, bs []*Result) (pairs [][2]*Result) {
	if len(as) == 0 || len(bs) == 0 {
		return nil
	}
	if d.Name == ArmName || len(as) == 1 && len(bs) == 1 && as[0].Run.Study == bs[0].Run.Study {
		return [][2]*Result{closestInTime(as, bs)}
	}
	arm := func(r *Result) string { return r.Run.Arm }
	others := lo.GroupBy(bs, arm)
	for name, group := range lo.GroupBy(as, arm) {
		if len(others[name]) > 0 {
			pairs = append(pairs, closestInTime(group, others[name]))
		}
	}
	return pairs
}

// closestInTime chooses among results that differ in what follows from the
// dimension, such as an engine's versions: those of the last shared day, else the latest.
func closestInTime(as, bs []*Result) [2]*Result {
	day := func(r *Result, _ int) string { return r.Run.Day() }
	shared := lo.Max(lo.Intersect(lo.Map(as, day), lo.Map(bs, day)))
	latest := func(results []*Result) *Result {
		return slices.MaxFunc(results, func(a, b *Result) int {
			return cmp.Or(trueFirst(shared != "" && b.Run.Day() == shared, shared != "" && a.Run.Day() == shared),
				strings.Compare(a.Run.Date.Value, b.Run.Date.Value), names.Compare(a.Run.EngineVersion.Value, b.Run.EngineVersion.Value),
				strings.Compare(a.Setup, b.Setup))
		})
	}
	return [2]*Result{latest(as), latest(bs)}
}

// A Matcher compares the values of one dimension. It remembers which results match, so
// that further measures cost little. It is for one goroutine.
type Matcher struct {
	Dimension
	groups  map[*Result]int
	numbers map[match]int
}

// NewMatcher returns a Matcher for a dimension of the setup.
func NewMatcher(d Dimension) *Matcher { return &Matcher{d, map[*Result]int{}, map[match]int{}} }

// group returns a number that is equal for results that match.
func (d *Matcher) group(r *Result) int {
	n, ok := d.groups[r]
	if !ok {
		key := d.matchKey(r)
		if n, ok = d.numbers[key]; !ok {
			n = len(d.numbers)
			d.numbers[key] = n
		}
		d.groups[r] = n
	}
	return n
}
