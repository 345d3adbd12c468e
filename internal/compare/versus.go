package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A Pair is the figures of two results in one cohort, with the verdict on B.
type Pair struct {
	A, B *Value
	Verdict
	// SameDay marks figures of runs that were made on one day.
	SameDay bool
}

// PairOf compares two results of one workload, if both have a figure that may be
// ranked. It takes the runs of the last day on which both ran, as much that goes
// unrecorded changes between days. A result of three repeats or more keeps its
// median, unless that day lies in its history.
func PairOf(a, b *Result, m Measure) (Pair, bool) {
	if day := lastSharedDay(a, b); day != "" {
		if p, ok := pairValues(a.onDay(day), b.onDay(day), m); ok {
			return p, true
		}
	}
	return pairValues(a, b, m)
}

func lastSharedDay(a, b *Result) (last string) {
	if len(a.Runs)+len(a.Earlier) == 1 && len(b.Runs)+len(b.Earlier) == 1 {
		return ""
	}
	days := lo.Keyify(lo.Map(slices.Concat(a.Earlier, a.Runs), func(r *schema.Run, _ int) string { return r.Day() }))
	for _, r := range slices.Concat(b.Earlier, b.Runs) {
		if _, shared := days[r.Day()]; shared {
			last = max(last, r.Day())
		}
	}
	return last
}

// onDay returns the result as it stood on a day on which it ran. Among three runs or
// more, no single one makes the figure.
func (r *Result) onDay(day string) *Result {
	on := func(run *schema.Run) bool { return run.Day() == day }
	if len(r.Earlier) == 0 && lo.EveryBy(r.Runs, on) {
		return r
	}
	if len(r.Runs)+len(r.Earlier) < 3 {
		return r.part(lo.Filter(slices.Concat(r.Earlier, r.Runs), func(run *schema.Run, _ int) bool { return on(run) }))
	}
	first := slices.IndexFunc(r.Earlier, on)
	if first < 0 || len(r.Earlier) < 2 {
		return r
	}
	if n := lo.CountBy(r.Earlier, on); n > 1 {
		return r.part(r.Earlier[first : first+n])
	}
	return r.part(lo.Slice(r.Earlier, first-1, first+2))
}

func pairValues(a, b *Result, m Measure) (Pair, bool) {
	x, y := a.Value(m), b.Value(m)
	if x == nil || y == nil {
		return Pair{}, false
	}
	if x.kind() != y.kind() {
		// Try both kinds, in an order that does not depend on which side is A.
		for _, k := range slices.SortedFunc(slices.Values([]kind{x.kind(), y.kind()}), kind.compare) {
			if x, y = a.ofKind(k), b.ofKind(k); x != nil && y != nil {
				break
			}
		}
		if x == nil || y == nil {
			return Pair{}, false
		}
	}
	p := Pair{x, y, y.Against(x), x.Run.Day() != "" && x.Run.Day() == y.Run.Day()}
	return p, p.Outcome != Incomparable
}

// A Versus compares two values of one dimension over the pairs of results that
// differ in it alone.
type Versus struct {
	Dimension Dimension
	Measure   Measure
	// A and B are the values, for display. One is empty if it is the unrecorded value.
	A, B string
	// Pairs has those of one day first.
	Pairs []Pair
	// Ratio is the geometric mean of B's gains, and 0 without a pair. Difference is
	// the mean of B's figures less A's.
	Ratio, Difference float64
	// Wins are B's. The four add up to the pairs.
	Wins, Ties, Losses, Noisy int

	near   func() []Pair
	wanted func() *Wanted
}

// Wanted returns the one measurement that would give a head-to-head its first pair, or nil.
// It is found on demand.
func (v *Versus) Wanted() *Wanted {
	if v.wanted == nil {
		return nil
	}
	return v.wanted()
}

// WithoutWanted returns the same head-to-head, but one that asks for no measurement.
func (v *Versus) WithoutWanted() *Versus {
	own := *v
	own.wanted = nil
	return &own
}

// Near returns the near pairs of a head-to-head that has no pair. They are found on
// demand, as few such head-to-heads are put in words. See nearPairs.
func (v *Versus) Near() []Pair {
	if v.near == nil {
		return nil
	}
	return v.near()
}

// Swapped returns the same head-to-head with A and B exchanged.
func (v *Versus) Swapped() *Versus {
	swapped := &Versus{Dimension: v.Dimension, Measure: v.Measure, A: v.B, B: v.A, wanted: v.wanted}
	swap := func(p Pair, _ int) Pair { return Pair{p.B, p.A, p.A.Against(p.B), p.SameDay} }
	swapped.Pairs, swapped.near = lo.Map(v.Pairs, swap), func() []Pair { return lo.Map(v.Near(), swap) }
	swapped.tally()
	return swapped
}

// Wanted is a measurement that would make a pair: that of Like, with the dimension
// changed to the value that Other has.
type Wanted struct{ Like, Other *Result }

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

// A side is the results that have one value of a dimension, and a ranked figure.
type side struct {
	text    string
	results []*Result
	matches map[match][]*Result
}

func (d Dimension) side(text string, results []*Result, m Measure) side {
	ranked := lo.Filter(results, func(r *Result, _ int) bool {
		v := r.Value(m)
		return v != nil && v.Ranked
	})
	if len(results) > 0 {
		text = d.Text(results[0].Run)
	}
	return side{text, ranked, lo.GroupBy(ranked, d.matchKey)}
}

// Compare sets value b of a setup's dimension against value a. The values match as
// those of a Filter do.
func Compare(results []*Result, d Dimension, a, b string, m Measure) *Versus {
	having := func(value string) side { return d.side(value, Select(results, []Filter{{d, []string{value}}}), m) }
	return d.versus(having(a), having(b), m)
}

// maxRoundRobin is the most values of which HeadToHeads compares each with every other.
const maxRoundRobin = 8

// HeadToHeads compares the recorded values of a dimension with each other or, where
// there are many, each with the one that has most results. Those with most pairs
// come first, and those with none last. B is the one that is ahead.
func HeadToHeads(results []*Result, d Dimension, m Measure) []*Versus {
	var sides []side
	for _, group := range lo.PartitionBy(results, func(r *Result) string { return d.Key(r.Run) }) {
		if s := d.side("", group, m); len(s.results) > 0 && (s.text != "" || d.Kind == schema.KindSetting) {
			sides = append(sides, s)
		}
	}
	slices.SortFunc(sides, func(a, b side) int { return cmp.Or(len(b.results)-len(a.results), names.Compare(a.text, b.text)) })
	var all []*Versus
	for i, a := range sides {
		if i > 0 && len(sides) > maxRoundRobin {
			break
		}
		for _, b := range sides[i+1:] {
			v := d.versus(a, b, m)
			if v.Ratio > 0 && v.Ratio < 1 {
				v = d.versus(b, a, m)
			}
			all = append(all, v)
		}
	}
	slices.SortStableFunc(all, func(a, b *Versus) int { return len(b.Pairs) - len(a.Pairs) })
	return all
}

func (d Dimension) versus(a, b side, m Measure) *Versus {
	v := &Versus{Dimension: d, Measure: m, A: a.text, B: b.text}
	for key := range lo.Ternary(len(a.matches) < len(b.matches), a.matches, b.matches) {
		for _, c := range d.partners(a.matches[key], b.matches[key]) {
			if p, ok := PairOf(c[0], c[1], m); ok {
				v.Pairs = append(v.Pairs, p)
			}
		}
	}
	slices.SortFunc(v.Pairs, func(p, q Pair) int {
		return cmp.Or(trueFirst(p.SameDay, q.SameDay), p.A.Result.Workload.Compare(q.A.Result.Workload), strings.Compare(p.A.Result.Setup, q.A.Result.Setup))
	})
	if v.tally(); len(v.Pairs) == 0 {
		v.wanted = sync.OnceValue(func() *Wanted { return d.wanted(a.results, b.results) })
		v.near = sync.OnceValue(func() []Pair { return d.nearPairs(a.results, b.results, m) })
	}
	return v
}

func (v *Versus) tally() {
	var logs []float64
	counts := map[Outcome]int{}
	for _, p := range v.Pairs {
		counts[p.Outcome]++
		v.Difference += (p.B.Metric.Value - p.A.Metric.Value) / float64(len(v.Pairs))
		if p.Gain > 0 {
			logs = append(logs, math.Log(p.Gain))
		}
	}
	v.Wins, v.Ties, v.Losses, v.Noisy = counts[Better], counts[Tied], counts[Worse], counts[Noisy]
	if len(logs) > 0 {
		v.Ratio = math.Exp(lo.Mean(logs))
	}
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

// wanted proposes to repeat a result of one side on the other, preferring a model and
// workload that the other has run. It asks no machine for a backend that it has not
// used, as it may have none. It looks at a bounded number of results.
func (d Dimension) wanted(as, bs []*Result) (best *Wanted) {
	most := -1
	for _, sides := range [][2][]*Result{{as, bs}, {bs, as}} {
		for _, a := range lo.Slice(sides[0], 0, maxPaired) {
			for _, b := range lo.Slice(sides[1], 0, maxPaired) {
				x, y := a.Run, b.Run
				if d.Name == schema.FieldHardware && x.Backend.Value != "" && x.Backend.Value != y.Backend.Value {
					continue
				}
				shared := lo.Count([]bool{x.Quant.Value == y.Quant.Value, x.Engine.Value == y.Engine.Value, x.Backend.Value == y.Backend.Value}, true) +
					4*lo.Count([]bool{x.Model.Key() == y.Model.Key(), a.Workload == b.Workload, a.Workload.Scope == ""}, true)
				if shared > most {
					best, most = &Wanted{a, b}, shared
				}
			}
		}
	}
	return best
}
