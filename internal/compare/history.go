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

// regressionMargin is the least loss that is called a regression.
const regressionMargin = 0.05

// A History is the headline figure of one setup under one workload, oldest
// first. Of what was recorded, only the engine's version changes along it.
type History struct {
	// ByBuild marks an order taken from versions, as the runs have no dates.
	ByBuild bool
	Entries []Entry
}

// Histories finds the setups that were measured at two dates or builds. The
// runs need not be ranked.
func Histories(runs []*schema.Run) []History {
	type place struct{ hardware, model, quant string }
	type line struct {
		setup    string
		workload Workload
		kind     kind
	}
	known := lo.Filter(runs, func(r *schema.Run, _ int) bool { return r.Counts() && SetupScope(r) == "" })
	version, _ := schema.LookupField(schema.FieldEngineVersion)
	var histories []History
	// Group cheaply first, so that most runs need no full setup key.
	for _, group := range lo.PartitionBy(known, func(r *schema.Run) place { return place{r.Hardware.Key(), r.Model.Key(), r.Quant.Value} }) {
		if len(group) < 2 {
			continue
		}
		var entries []Entry
		for _, r := range group {
			if m := Headline(r); m != nil && Rankable(r, m) {
				entries = append(entries, Entry{r, m})
			}
		}
		for _, same := range lo.PartitionBy(entries, func(e Entry) line {
			return line{SetupKey(e.Run, version.Short), WorkloadOf(e.Run), kindOf(e.Run, e.Metric)}
		}) {
			if h, ok := historyOf(same); ok {
				histories = append(histories, h)
			}
		}
	}
	return histories
}

// numbered matches a version that has an order, which a commit hash has not.
var numbered = regexp.MustCompile(`^[bv]?\d+(\.\d+)*($|[^0-9A-Za-z])`)

func historyOf(entries []Entry) (History, bool) {
	if len(entries) < 2 {
		return History{}, false
	}
	dated := History{false, lo.Filter(entries, func(e Entry, _ int) bool { return e.Run.Date.Value != "" })}
	built := History{true, lo.Filter(entries, func(e Entry, _ int) bool { return numbered.MatchString(e.Run.EngineVersion.Value) })}
	for _, h := range []History{dated, built} {
		slices.SortFunc(h.Entries, func(a, b Entry) int {
			if c := h.order(a, b); c != 0 {
				return c
			}
			return names.Compare(a.Run.ID, b.Run.ID)
		})
		if n := len(h.Entries); n > 1 && h.order(h.Entries[0], h.Entries[n-1]) != 0 {
			return h, true
		}
	}
	return History{}, false
}

func (h History) order(a, b Entry) int {
	if h.ByBuild {
		return names.Compare(a.Run.EngineVersion.Value, b.Run.EngineVersion.Value)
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

// Regressed reports whether entry i is at least 5% worse than the one before
// it, beyond noise, and nothing suggests that the setup or workload changed.
func (h History) Regressed(i int) bool {
	if i == 0 {
		return false
	}
	before, now := h.Entries[i-1], h.Entries[i]
	return h.order(before, now) < 0 && unchanged(before.Run, now.Run) &&
		Gain(now.Metric, before.Metric) <= 1-regressionMargin && !Tie(before, now)
}

// unchanged reports whether two runs with equal keys are identified well enough
// to call a difference between them a regression.
func unchanged(a, b *schema.Run) bool {
	// Free text about the engine often holds settings that no reader could parse.
	text := func(r *schema.Run) string { return strings.ReplaceAll(r.Engine.Spelling, r.EngineVersion.Value, "") }
	return a.Engine.Value != "" && !a.Hardware.Generic && !a.Model.Generic && WorkloadOf(a).Scope == "" && text(a) == text(b)
}
