package compare

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A Point is two figures of one run.
type Point struct {
	Run  *schema.Run
	X, Y *schema.Metric
}

// Frontier returns the points that no other beats on one figure while at least
// matching on the other, best X first. All X must be of one metric, and all Y.
func Frontier(points []Point) []Point {
	if len(points) == 0 {
		return nil
	}
	sx, sy := float64(schema.Define(points[0].X.Name).Better), float64(schema.Define(points[0].Y.Name).Better)
	sorted := slices.Clone(points)
	slices.SortStableFunc(sorted, func(a, b Point) int {
		return cmp.Or(cmp.Compare(sx*b.X.Value, sx*a.X.Value), cmp.Compare(sy*b.Y.Value, sy*a.Y.Value))
	})
	front := sorted[:1]
	for _, p := range sorted[1:] {
		last := front[len(front)-1]
		if sy*p.Y.Value > sy*last.Y.Value || p.X.Value == last.X.Value && p.Y.Value == last.Y.Value {
			front = append(front, p)
		}
	}
	return front
}

// QualityPoints pairs a leaderboard's figures with their results' quality, in the one
// suite that most of those took. The best quality comes first.
func QualityPoints(speed *Leaderboard) []Point {
	quality := Leaderboards(speed.Results(), Measure{Metric: schema.Quality})
	if len(quality) == 0 || speed.Ranked[0].Metric.Name == schema.Quality {
		return nil
	}
	speedOf := lo.KeyBy(speed.Ranked, func(p Placed) *Result { return p.Result })
	return lo.Map(quality[0].Ranked, func(q Placed, _ int) Point { return Point{speedOf[q.Result].Run, speedOf[q.Result].Metric, q.Metric} })
}
