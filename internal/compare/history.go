package compare

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// RegressionMargin is the least loss that is called a regression.
const RegressionMargin = 0.05

// A History is one figure of one setup under one workload, oldest
// first. Of what was recorded, only the engine's version changes along it.
type History struct {
	// ByBuild marks an order taken from versions: the runs have no dates, or an old build was measured later.
	ByBuild bool
	Entries []Entry
}

// historiesOf finds the setups that were measured at two dates or builds. The runs need not be ranked.
func historiesOf(runs []*schema.Run, pick func(*schema.Run) *schema.Metric) []History {
	type line struct {
		setup    string
		owner    int
		workload Workload
		kind     kind
	}
	known := lo.Filter(runs, func(r *schema.Run, _ int) bool { return r.Counts() && SetupScope(r) == "" })
	var histories []History
	// Group cheaply first, so that most runs need no full setup key.
	weights := func(r *schema.Run) Key { return KeyFor([3]string{r.Hardware.Key(), r.Model.Key(), r.Quant.Value}) }
	for _, group := range AppendGroups(nil, known, 2, weights) {
		var entries []Entry
		for _, r := range group {
			if m := pick(r); m != nil && Rankable(r, m) {
				entries = append(entries, Entry{r, m})
			}
		}
		for _, same := range AppendGroups(nil, entries, 2, func(e Entry) Key {
			return KeyFor(line{SetupKey(e.Run, ByVersion), ownerOf(e.Run), WorkloadOf(e.Run), kindOf(e.Run, e.Metric)})
		}) {
			if h, ok := historyOf(same); ok {
				histories = append(histories, h)
			}
		}
	}
	return histories
}

// ownerOf returns the owner of a run whose machine is named after its parts, and else 0.
// Such a name fits many machines, and even chips that differ in their cores.
func ownerOf(r *schema.Run) int {
	afterCard := len(r.Devices) > 0 && strings.Contains(r.Hardware.Value, r.Devices[0].Kind)
	if r.Hardware.From == schema.FromFile || afterCard {
		return r.Owner
	}
	return 0
}

// numbered matches a version that has an order, which a commit hash has not.
var numbered = regexp.MustCompile(`^[bv]?\d+(\.\d+)*($|[^0-9A-Za-z])`)

func historyOf(entries []Entry) (History, bool) {
	dated := History{Entries: lo.Filter(entries, func(e Entry, _ int) bool { return e.Run.Date.Value != "" })}
	built := History{ByBuild: true, Entries: lo.Filter(entries, func(e Entry, _ int) bool { return numbered.MatchString(e.Run.EngineVersion.Value) })}
	dated.sort()
	built.sort()
	orders := []History{dated, built}
	if len(built.Entries) == len(entries) && !slices.IsSortedFunc(dated.Entries, byVersion) {
		orders = []History{built}
	}
	for _, h := range orders {
		if n := len(h.Entries); n > 1 && h.order(h.Entries[0], h.Entries[n-1]) != 0 {
			return h, true
		}
	}
	return History{}, false
}

// sort parses each date once, and not for each comparison.
func (h History) sort() {
	instants := lo.SliceToMap(h.Entries, func(e Entry) (*schema.Run, time.Time) { return e.Run, Instant(e.Run) })
	slices.SortFunc(h.Entries, func(a, b Entry) int {
		if h.ByBuild && byVersion(a, b) != 0 {
			return byVersion(a, b)
		}
		if c := instants[a.Run].Compare(instants[b.Run]); c != 0 {
			return c
		}
		return names.Compare(a.Run.ID, b.Run.ID)
	})
}

func byVersion(a, b Entry) int {
	return names.Compare(a.Run.EngineVersion.Value, b.Run.EngineVersion.Value)
}

// order compares two entries, and is 0 where neither is known to come first.
func (h History) order(a, b Entry) int {
	if h.ByBuild && (byVersion(a, b) != 0 || a.Run.Date.Value == "" || b.Run.Date.Value == "") {
		return byVersion(a, b)
	}
	return Instant(a.Run).Compare(Instant(b.Run))
}

// Instant returns when a run was made, or the zero time. A date without a zone
// is taken as UTC.
func Instant(r *schema.Run) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if t, err := time.Parse(layout, r.Date.Value); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}

// When returns the day or the build that places an entry in the history.
func (h History) When(e Entry) string {
	if h.ByBuild {
		return e.Run.EngineVersion.Value
	}
	return e.Run.Day()
}

func (h History) regressions() (all []Regression) {
	changes := []int{1}
	if len(h.Entries) > 2 {
		// A last run that falls far is reported at once, as it can be measured again.
		changes = levelChanges(h.Entries, func(i int) bool { return h.order(h.Entries[i-1], h.Entries[i]) < 0 }, 1)
	}
	start := 0
	for _, i := range changes {
		window := slices.SortedFunc(slices.Values(h.Entries[max(start, i-changeWindow):i]), bestFirst)
		before, now := window[len(window)/2], h.Entries[i]
		if v := Judge(now, before); v.Outcome == Worse && v.Gain <= 1-RegressionMargin && unchanged(before.Run, now.Run) &&
			!oneSitting(before.Run, now.Run) && !traded(before, now) {
			all = append(all, Regression{h, before, now})
		}
		start = i
	}
	return all
}

// oneSitting reports two runs of one build that lie closer than nightly runs do. They are
// repeats, between which something may have changed that no file records.
func oneSitting(a, b *schema.Run) bool {
	return a.EngineVersion.Value == b.EngineVersion.Value && !Instant(a).IsZero() && Instant(b).Sub(Instant(a)).Abs() < 20*time.Hour
}

// traded reports a load test that lost total output and gained latency, or the reverse.
func traded(before, now Entry) bool {
	others := []string{schema.TotalOutputTPS, schema.TotalDecodeTPS}
	if slices.Contains(others, now.Metric.Name) {
		others = latencyMetrics
	}
	return WorkloadOf(now.Run).LoadTest() && slices.ContainsFunc(others, func(name string) bool {
		was, is := before.Run.Metric(name), now.Run.Metric(name)
		return was != nil && is != nil && Judge(Entry{now.Run, is}, Entry{before.Run, was}).Gain >= 1+RegressionMargin
	})
}

// latencyMetrics say how one request fares under load.
var latencyMetrics = []string{schema.DecodeTPS, schema.TPOT, schema.TTFT, schema.E2E}

// A Regression is the first run of a worse level, with a typical run before it.
type Regression struct {
	History     History
	Before, Now Entry
}

// Regressions returns the steps, at most one for a run, that start a level at least 5% worse than the one before, beyond noise,
// with nothing to suggest that the setup or workload changed. A load test that traded one figure for another has not regressed.
// At a fixed rate total output hardly moves, so a load test's latency is followed too.
func Regressions(runs []*schema.Run) (all []Regression) {
	latency := func(r *schema.Run) *schema.Metric {
		return lo.CoalesceOrEmpty(lo.Map(latencyMetrics, func(name string, _ int) *schema.Metric { return r.Metric(name) })...)
	}
	loadTests := lo.Filter(runs, func(r *schema.Run, _ int) bool { return underLoad(r.Workload.Load()) })
	for _, h := range append(historiesOf(runs, Headline), historiesOf(loadTests, latency)...) {
		all = append(all, h.regressions()...)
	}
	return lo.UniqBy(all, func(r Regression) *schema.Run { return r.Now.Run })
}

// unchanged reports whether two runs with equal keys are identified well enough
// to call a difference between them a regression.
func unchanged(a, b *schema.Run) bool {
	// Free text about the engine often holds settings that no reader could parse.
	text := func(r *schema.Run) string { return strings.ReplaceAll(r.Engine.Spelling, r.EngineVersion.Value, "") }
	return a.Engine.Value != "" && !a.Hardware.Generic && !a.Model.Generic && WorkloadOf(a).Scope == "" && text(a) == text(b)
}
