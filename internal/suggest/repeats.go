package suggest

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// The shares of a table's speeds that must stand elsewhere for it to be a repeat. A document may add a few of its own to those of the data.
const repeatOfData, repeatOfTable = 0.5, 0.9

// withoutRepeats leaves out the sheets whose speeds stand in data files, or in a larger table, and says which they are.
func (a *analysis) withoutRepeats(sheets []*sheet, documents bool) (kept []*sheet) {
	if sheets == nil {
		return nil
	}
	data, known := a.knownSpeeds(false), a.knownSpeeds(documents)
	// What one script wrote is judged together, as are a document's like tables, because a few figures may stand elsewhere by chance.
	groups := lo.Map(lo.PartitionBy(sheets, func(s *sheet) string {
		if documents {
			return s.file.id + s.signature()
		}
		return fmt.Sprint(s.file.last(), path.Ext(s.file.id), s.signature())
	}), func(group []*sheet, _ int) *shape { return pool(group) })
	slices.SortStableFunc(groups, func(x, y *shape) int { return y.size*len(y.columns) - x.size*len(x.columns) })
	for _, sh := range groups {
		speeds := lo.FlatMap(sh.speeds(), func(c *column, _ int) []float64 { return c.numbers })
		speeds = slices.DeleteFunc(speeds, func(x float64) bool { return !(x > 0) })
		if sh.file.runs != nil || shareIn(speeds, known) < repeatOfTable && (!documents || shareIn(speeds, data) <= repeatOfData) {
			kept, known = append(kept, sh.members...), append(known, speeds...)
			slices.Sort(known)
		}
	}
	// Loading reports the tables that a map leaves out of its file.
	if left := lo.Without(ids(filesOf(sheets)), ids(filesOf(kept))...); len(left) > 0 {
		const text = "These are not mapped, as their speeds stand in other files. If they are results of their own, map them by hand."
		a.ask(Question{Text: text, Samples: left})
	}
	return lo.Intersect(kept, sheets)
}

// knownSpeeds returns the speeds of the results in order, with or without those in the tables of documents.
func (a *analysis) knownSpeeds(prose bool) (speeds []float64) {
	for _, f := range a.results {
		for _, r := range f.runs {
			for _, m := range r.Metrics {
				if schema.Define(m.Name).Unit == "tok/s" && (prose || !f.isProse()) {
					speeds = append(speeds, m.Value)
				}
			}
		}
	}
	slices.Sort(speeds)
	return speeds
}

// shareIn returns the share of some speeds that any of the sorted figures rounds to.
func shareIn(speeds, sorted []float64) float64 {
	found := lo.CountBy(speeds, func(x float64) bool {
		_, decimals, _ := strings.Cut(fmt.Sprint(x), ".")
		margin := 0.5 * math.Pow10(-len(decimals))
		i, _ := slices.BinarySearch(sorted, x-margin)
		return i < len(sorted) && sorted[i] <= x+margin
	})
	return float64(found) / float64(max(len(speeds), 1))
}
