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

// kind is what, beside the workload, makes figures alike.
type kind struct {
	name, stat, part, suite string
	clock                   schema.Clock
	// scope confines an own figure to its map, and a quality figure whose suite has no name.
	scope string
}

// Rank fills in Cohort and Rank of every metric of the runs. It may be called
// again after the runs have changed.
//
// A cohort is the figures that may be ranked against each other. Its key depends only on what
// defines it, so it is the same in every archive and build.
func Rank(runs []*schema.Run) {
	keys, cohorts := map[Workload]map[kind]string{}, map[string][]Entry{}
	for _, r := range runs {
		w := WorkloadOf(r)
		kinds := keys[w]
		if kinds == nil {
			kinds = map[kind]string{}
			keys[w] = kinds
		}
		for i := range r.Metrics {
			m := &r.Metrics[i]
			k := kindOf(r, m)
			if m.Cohort, m.Rank = kinds[k], 0; m.Cohort == "" {
				m.Cohort = digest(w.Key(), k.name, k.stat, k.part, k.suite, string(k.clock), k.scope)
				kinds[k] = m.Cohort
			}
			if Rankable(r, m) {
				cohorts[m.Cohort] = append(cohorts[m.Cohort], Entry{r, m})
			}
		}
	}
	for _, entries := range cohorts {
		rank(entries, func(e Entry, p Place) { e.Metric.Rank = p.Place })
	}
}

func kindOf(r *schema.Run, m *schema.Metric) kind {
	k := kind{name: m.Name, stat: m.Stat, part: m.Case, suite: m.Suite, clock: cmp.Or(m.Clock, schema.ClockUnknown), scope: m.Map}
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

// A figure is an Entry, or a *Value.
type figure interface{ entry() Entry }

func (e Entry) entry() Entry { return e }

// sortBestFirst sorts the figures of one cohort. Equal ones go by run id, so that the
// order of reading does not show.
func sortBestFirst[T figure](figures []T) {
	if len(figures) > 1 {
		better := betterOf(figures[0].entry())
		slices.SortFunc(figures, func(a, b T) int { return inDirection(a.entry(), b.entry(), better) })
	}
}

// A Place is a figure's rank among Of like ones. Both are 0 for a figure that is not ranked.
type Place struct{ Place, Of int }

// rank sorts the figures of one cohort, and numbers them 1, 1, 3: each shares the place of the
// leader above it while it ties with that leader, and otherwise leads a new group.
// Equal figures always share a place.
func rank[T figure](figures []T, set func(T, Place)) {
	sortBestFirst(figures)
	leader := 0
	for i, f := range figures {
		if e := f.entry(); i > 0 && e.Metric.Value != figures[i-1].entry().Metric.Value && !Tie(figures[leader].entry(), e) {
			leader = i
		}
		set(f, Place{leader + 1, len(figures)})
	}
}

// InCohort returns a ranked run's figure in a cohort, or nil.
func InCohort(r *schema.Run, cohort string) *schema.Metric {
	for i := range r.Metrics {
		if r.Metrics[i].Cohort == cohort {
			return &r.Metrics[i]
		}
	}
	return nil
}
