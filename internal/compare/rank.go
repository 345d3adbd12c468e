// Package compare decides which figures are alike, and what follows from that:
// ranks, ties, differences, effects, frontiers, curves and history. It stands
// between the audited runs and everything that shows them, and is pure: no
// I/O and no goroutines.
package compare

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

// An Entry is one figure, with the run that it belongs to.
type Entry struct {
	Run    *schema.Run
	Metric *schema.Metric
}

// A Cohort is the figures that may be ranked against each other.
type Cohort struct {
	// Key depends only on what defines the cohort, so it is the same in every
	// archive and build.
	Key string
	// Ranked holds the figures that have a rank, best first.
	Ranked []Entry
}

// Cohorts finds a cohort by the key in Metric.Cohort.
type Cohorts map[string]*Cohort

// kind is what, beside the workload, makes figures alike.
type kind struct {
	name, stat, part, suite string
	clock                   schema.Clock
	// scope confines a quality figure whose suite has no name.
	scope string
}

// Rank fills in Cohort and Rank of every metric of the runs. It may be called
// again after the runs have changed.
func Rank(runs []*schema.Run) Cohorts {
	cohorts := Cohorts{}
	byWorkload := map[Workload]map[kind]*Cohort{}
	for _, r := range runs {
		w := WorkloadOf(r)
		kinds := byWorkload[w]
		if kinds == nil {
			kinds = map[kind]*Cohort{}
			byWorkload[w] = kinds
		}
		for i := range r.Metrics {
			m := &r.Metrics[i]
			k := kindOf(r, m)
			c := kinds[k]
			if c == nil {
				key := cohortKey(w, k)
				c = cmp.Or(cohorts[key], &Cohort{Key: key})
				kinds[k], cohorts[c.Key] = c, c
			}
			m.Cohort, m.Rank = c.Key, 0
			if Rankable(r, m) {
				c.Ranked = append(c.Ranked, Entry{r, m})
			}
		}
	}
	for _, c := range cohorts {
		Sort(c.Ranked)
		for i, place := range Places(c.Ranked) {
			c.Ranked[i].Metric.Rank = place
		}
	}
	return cohorts
}

func kindOf(r *schema.Run, m *schema.Metric) kind {
	k := kind{name: m.Name, stat: m.Stat, part: m.Case, suite: m.Suite, clock: cmp.Or(m.Clock, schema.ClockUnknown)}
	if m.Name == schema.Quality {
		if k.suite = cmp.Or(m.Suite, r.Workload.Suite); k.suite == "" {
			k.scope = scopeOf(r)
		}
	}
	if m.Name == schema.Perplexity {
		// It compares within one model and text. An unnamed text is taken to be that of its folder.
		if k.scope = cmp.Or(r.Model.Key(), scopeOf(r)); r.Workload.Dataset == "" {
			k.scope += "\x00" + r.FileID()[:strings.LastIndexByte(r.FileID(), '/')+1]
		}
	}
	return k
}

func cohortKey(w Workload, k kind) string {
	return digest(w.Key(), k.name, k.stat, k.part, k.suite, string(k.clock), k.scope)
}

// digest hashes a list of strings, with lengths so that different lists differ.
func digest(parts ...string) string {
	text := make([]byte, 0, 128)
	for _, p := range parts {
		text = append(append(strconv.AppendInt(text, int64(len(p)), 10), ':'), p...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// Rankable reports whether a figure may have a rank, win, or enter a ratio.
func Rankable(r *schema.Run, m *schema.Metric) bool {
	if !r.Counts() || m.Taint != "" || m.Case == schema.CaseWholeLog || math.IsNaN(m.Value) || math.IsInf(m.Value, 0) {
		return false
	}
	d := schema.Define(m.Name)
	return d.Better != schema.Neutral && (m.Value > 0 || !d.Timed)
}

// Sort puts the entries of one cohort best first. Equal figures go by run id,
// so that the order of reading does not show.
func Sort(entries []Entry) {
	if len(entries) < 2 {
		return
	}
	sign := -float64(schema.Define(entries[0].Metric.Name).Better)
	slices.SortFunc(entries, func(a, b Entry) int {
		if a.Metric.Value != b.Metric.Value && sign != 0 {
			return cmp.Compare(sign*a.Metric.Value, sign*b.Metric.Value)
		}
		return strings.Compare(a.Run.ID, b.Run.ID)
	})
}

// Places numbers sorted entries 1, 1, 3: each shares the place of the leader
// above it while it ties with that leader, and otherwise leads a new group.
// Equal figures always share a place.
func Places(sorted []Entry) []int {
	places := make([]int, len(sorted))
	leader := 0
	for i, e := range sorted {
		if i > 0 && e.Metric.Value != sorted[i-1].Metric.Value && !Tie(sorted[leader], e) {
			leader = i
		}
		places[i] = leader + 1
	}
	return places
}
