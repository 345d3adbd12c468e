package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Point is a result's figure on a leaderboard, and its quality.
type Point struct {
	*Value
	Quality *schema.Metric
}

// QualityPoints pairs a leaderboard's figures with their results' quality, in the one
// suite that most of those took. The best quality comes first.
func QualityPoints(speed *Leaderboard) []Point {
	quality := Leaderboards(ResultsOf(speed.Ranked), Measure{Metric: schema.Quality})
	if len(quality) == 0 || speed.Ranked[0].Metric.Name == schema.Quality {
		return nil
	}
	speedOf := lo.KeyBy(speed.Ranked, func(v *Value) *Result { return v.Result })
	return lo.Map(quality[0].Ranked, func(q *Value, _ int) Point { return Point{speedOf[q.Result], q.Metric} })
}

// Frontier returns those of some points that no other beats on one figure while at least
// matching on the other, the fastest first.
func Frontier(points []Point) (front []Point) {
	for _, p := range slices.SortedStableFunc(slices.Values(points), func(a, b Point) int {
		return cmp.Or(betterOf(a.Entry)*cmp.Compare(b.Metric.Value, a.Metric.Value), cmp.Compare(b.Quality.Value, a.Quality.Value))
	}) {
		last, ok := lo.Last(front)
		if !ok || p.Quality.Value > last.Quality.Value || p.Quality.Value == last.Quality.Value && p.Metric.Value == last.Metric.Value {
			front = append(front, p)
		}
	}
	return front
}
