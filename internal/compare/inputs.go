package compare

// This file exports what the site's scripts need to apply the rules of this package
// to a reader's own choice of results.

// OrderKinds orders figures by their case, statistic, clock and suite. It is 0 for
// like figures. Of kinds that are equally common, a leaderboard ranks the first.
func OrderKinds(a, b Entry) int { return a.kind().compare(b.kind()) }

// MayStandFor reports whether the result crashed before it stated its whole workload,
// and what it did state agrees with w.
func (r *Result) MayStandFor(w Workload) bool {
	return r.Failed() && r.Workload.Scope != "" && agrees(r.Workload, w)
}

// Interval returns the range that Against holds against another figure's, unless
// both are single runs.
func (v *Value) Interval() (low, high float64) { return v.interval() }

// Alone returns a run's figure as that of a result without other repeats.
func Alone(e Entry) *Value { return (*Result)(nil).median([]Entry{e}) }
