// Package gate holds the runs that an archive adds against the like results of an earlier copy.
// Like compare, on which it builds, it is pure.
package gate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// The outcomes that only a gate has.
const (
	// Allowed is a change within the allowance, in either direction.
	Allowed compare.Outcome = "allowed"
	// NewFailure is a run that failed or is partial, where the baseline did not fare as badly.
	NewFailure compare.Outcome = "failed"
)

// gatedMetrics are checked without being named, as are a result's headline and own figures.
// The other speeds and times mostly restate these.
var gatedMetrics = []string{schema.TotalOutputTPS, schema.DecodeTPS, schema.PrefillTPS, schema.TTFT, schema.Quality}

// ParseAllowance reads an allowance such as "ttft_s.p99=20%", or "10%" for every leading figure.
func ParseAllowance(text string) (schema.Allowance, error) {
	var m compare.Measure
	name, share, named := strings.Cut(strings.ReplaceAll(text, " ", ""), "=")
	if !named {
		share = name
	}
	number, isPercent := strings.CutSuffix(share, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if !isPercent || err != nil || percent < 0 || math.IsNaN(percent) || math.IsInf(percent, 0) {
		return schema.Allowance{}, fmt.Errorf("%q is no allowance; write a percentage, such as 10%% or ttft_s.p99=20%%", text)
	}
	if named {
		if m, err = compare.ParseMeasure(name); err != nil {
			return schema.Allowance{}, err
		}
		if schema.Define(m.Metric).Better == schema.Neutral {
			return schema.Allowance{}, fmt.Errorf("%s has no better direction, so no change of it is a loss", m.Metric)
		}
	}
	return schema.Allowance{Metric: m.Metric, Stat: m.Stat, Percent: percent}, nil
}

// changedUnit is the taint of an earlier copy's figure whose metric has another unit now.
const changedUnit schema.Rule = "the metric's unit has changed"

// BarChangedUnits bars those of an earlier copy's figures whose metric was defined with another unit than it has now.
// They are not converted, as a new unit may as well correct a wrong one.
func BarChangedUnits(earlier []*schema.Run, defined []schema.Definition) {
	changed := map[string]bool{}
	for _, d := range defined {
		changed[d.Name] = d.Unit != schema.Define(d.Name).Unit
	}
	for _, r := range earlier {
		for i := range r.Metrics {
			if m := &r.Metrics[i]; changed[m.Name] {
				m.Taint = changedUnit
			}
		}
	}
}

// A Check holds one figure of an added result against the baseline's. A check of the
// result as a whole has no figures.
type Check struct {
	// Baseline is nil where the earlier archive has no like result.
	Result, Baseline *compare.Result
	// Now is nil where the added result lacks the figure that the baseline has. Before is
	// not ranked where its unit has changed, and its value must then not be shown.
	Now, Before *compare.Value
	Allowance   schema.Allowance
	compare.Verdict
}

// Fails reports a loss beyond allowance and noise, a new failure, or a figure that was
// asked for by name and is no longer there to compare.
func (c Check) Fails() bool {
	return c.Outcome == compare.Worse || c.Outcome == NewFailure || c.Outcome == compare.Incomparable && c.Allowance.Metric != ""
}

// A Gate is the checks of the runs that an archive adds, the failing ones first.
type Gate struct {
	Checks []Check
	// Compared counts the checks that have two figures.
	Compared int
	// Unused has the named allowances that no check needed.
	Unused []schema.Allowance
}

// Passed reports that something was compared, and no check fails.
func (g *Gate) Passed() bool { return g.Compared > 0 && !g.Checks[0].Fails() }

// New holds added runs against the like ones among the earlier. Of two allowances for
// one figure, the later holds.
func New(earlier, added []*schema.Run, allow []schema.Allowance) *Gate {
	g := &Gate{}
	like := lo.GroupBy(lo.Filter(earlier, measured), testOf)
	for _, runs := range lo.PartitionBy(lo.Filter(added, measured), testOf) {
		for _, build := range lo.PartitionBy(runs, compare.ByVersion.Key) {
			g.Checks = append(g.Checks, checkResult(build, like[testOf(runs[0])], allow)...)
		}
	}
	g.judge()
	for _, a := range allow {
		used := func(c Check) bool { return c.Allowance.Metric == a.Metric && c.Allowance.Stat == a.Stat }
		if a.Metric != "" && !slices.ContainsFunc(g.Checks, used) {
			g.Unused = append(g.Unused, a)
		}
	}
	order := []compare.Outcome{NewFailure, compare.Worse, compare.Noisy, compare.Better, Allowed, compare.Incomparable}
	slices.SortStableFunc(g.Checks, func(a, b Check) int {
		return cmp.Or(compare.TrueFirst(a.Fails(), b.Fails()), slices.Index(order, a.Outcome)-slices.Index(order, b.Outcome))
	})
	return g
}

// measured leaves out the runs for which another stands.
func measured(r *schema.Run, _ int) bool { return !r.OtherForm && r.SupersededBy == "" }

// testOf is equal for runs of one setup and workload, in any version of the engine.
func testOf(r *schema.Run) compare.Test {
	t := compare.TestOf(r, compare.ByVersion)
	if r.Status == schema.Failed { // A crash states only a part of its workload, and so would match no other file's.
		t.Workload.Scope = ""
	}
	return t
}

// checkResult returns the checks of the added runs of one test. Those with two figures are not yet judged.
func checkResult(runs, like []*schema.Run, allow []schema.Allowance) (checks []Check) {
	whole := Check{Result: compare.Pool(runs), Verdict: compare.Verdict{Outcome: compare.Incomparable, Reason: "no like result"}}
	var before []*schema.Run
	if len(like) > 0 {
		whole.Baseline = compare.Baseline(like)
		before = whole.Baseline.All()
		checks = checkFigures(whole, allow)
		whole.Reason = cmp.Or(compare.Exclusion(whole.Result.Run), "no like figure")
	} else if compare.SetupScope(runs[0]) != "" {
		whole.Reason = "its machine or model is not stated"
	}
	for _, status := range []schema.Status{schema.Failed, schema.Partial} {
		has := func(r *schema.Run) bool { return r.Status == status }
		i := slices.IndexFunc(runs, has)
		// One failure among sound repeats does not excuse a test that now always fails.
		known := slices.ContainsFunc(before, has) && (len(whole.Baseline.Runs) == 0 || len(whole.Result.Runs) > 0)
		if i >= 0 && !known {
			whole.Result, whole.Verdict = compare.Pool(runs[i:i+1]), compare.Verdict{Outcome: NewFailure, Reason: string(status)}
			return append(checks, whole)
		}
	}
	if len(checks) == 0 {
		return []Check{whole}
	}
	return checks
}

// checkFigures fills in a copy of c for each gated figure that the baseline has.
func checkFigures(c Check, allow []schema.Allowance) (checks []Check) {
	if len(c.Result.Runs) == 0 {
		return nil
	}
	leading := schema.Allowance{Percent: 100 * compare.RegressionMargin}
	for _, a := range allow {
		if a.Metric == "" {
			leading = a
		}
	}
	metrics := slices.Clone(gatedMetrics)
	if c.Baseline.Headline != nil {
		metrics = append(metrics, c.Baseline.Headline.Metric.Name)
	}
	for _, d := range schema.OwnMetrics(c.Baseline.Runs) {
		metrics = append(metrics, d.Name)
	}
	add := func(m compare.Measure, a schema.Allowance) {
		for _, part := range compare.SplitCases([]*compare.Result{c.Baseline}, m) {
			before := part.Value(m)
			if before == nil || !before.Ranked && before.Metric.Taint != changedUnit {
				continue
			}
			c.Before, c.Now, c.Allowance, c.Verdict = before, c.Result.Like(before.Entry), a, compare.Verdict{}
			switch {
			case !before.Ranked:
				c.Now, c.Verdict = nil, compare.Verdict{Outcome: compare.Incomparable, Reason: string(changedUnit)}
			case c.Now == nil:
				c.Verdict = compare.Verdict{Outcome: compare.Incomparable, Reason: "no like figure"}
			case !c.Now.Ranked:
				c.Verdict = compare.Verdict{Outcome: compare.Incomparable, Reason: compare.Barred(c.Now.Entry)}
			}
			if i := slices.IndexFunc(checks, func(o Check) bool { return compare.OrderKinds(o.Before.Entry, before.Entry) == 0 }); i >= 0 {
				checks[i] = c
			} else {
				checks = append(checks, c)
			}
		}
	}
	for _, metric := range lo.Uniq(metrics) {
		add(compare.Measure{Metric: metric}, leading)
	}
	for _, a := range allow {
		if a.Metric != "" {
			add(compare.Measure{Metric: a.Metric, Stat: a.Stat}, a)
		}
	}
	return checks
}
