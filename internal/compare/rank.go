// Package compare decides which figures are alike, and what follows from that:
// ranks, ties, differences, effects, frontiers, curves and history. It stands
// between the audited runs and everything that shows them, and does no I/O.
package compare

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/parallel"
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
	type cohort struct {
		name    string
		figures []scored[*schema.Metric]
	}
	cohorts := map[Key]*cohort{}
	for _, r := range runs {
		w := WorkloadOf(r)
		workload := KeyFor(w)
		for i := range r.Metrics {
			m := &r.Metrics[i]
			k := kindOf(r, m)
			key := workload.Then(KeyFor(k))
			c := cohorts[key]
			if c == nil {
				c = &cohort{name: digest(w.Key(), k.name, k.stat, k.part, k.suite, string(k.clock), k.scope)}
				cohorts[key] = c
			}
			if m.Cohort, m.Rank = c.name, 0; Rankable(r, m) {
				c.figures = append(c.figures, scored[*schema.Metric]{m, m.Value})
			}
		}
	}
	parallel.Each(lo.Values(cohorts), func(_ int, c *cohort) {
		if len(c.figures) > 0 {
			metric := c.figures[0].item.Name
			better := int(schema.Define(metric).Better)
			slices.SortFunc(c.figures, func(a, b scored[*schema.Metric]) int { return cmp.Compare(b.value, a.value) * better })
			setPlaces(c.figures, metric, func(m *schema.Metric, p Place) { m.Rank = p.Place })
		}
	})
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

// A scored item has its figure beside it, so that sorting follows no pointer.
type scored[T any] struct {
	item  T
	value float64
}

// setPlaces numbers the sorted figures of one cohort 1, 1, 3: each shares the place of the
// leader above it while it ties with that leader, and otherwise leads a new group.
// Equal figures always share a place.
func setPlaces[T any](figures []scored[T], metric string, set func(T, Place)) {
	margin, leader := schema.Define(metric).Display().TieMargin, 0
	for i, f := range figures {
		if i > 0 && f.value != figures[i-1].value && !within(margin, figures[leader].value, f.value) {
			leader = i
		}
		set(f.item, Place{leader + 1, len(figures)})
	}
}

// rank sorts the figures of one cohort, and gives each its place.
func rank[T figure](figures []T, set func(T, Place)) {
	if sortBestFirst(figures); len(figures) > 0 {
		scores := lo.Map(figures, func(f T, _ int) scored[T] { return scored[T]{f, f.entry().Metric.Value} })
		setPlaces(scores, figures[0].entry().Metric.Name, set)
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
