package compare

import "unique"

// A grouping numbers the group of each of some results, in the order of each group's first.
type grouping struct {
	results []*Result
	numbers []int
	count   int
}

func groupingBy(results []*Result, dims []Dimension) grouping {
	g := grouping{results: results, count: min(1, len(results))}
	for _, d := range dims {
		g.split(d)
	}
	return g
}

// split divides each group by its values of a dimension, and reports whether that made more.
func (g *grouping) split(d Dimension) bool {
	if g.count == len(g.results) || !d.Varies(g.results) {
		return false
	}
	if g.numbers == nil {
		g.numbers = make([]int, len(g.results))
	}
	type part struct {
		group int
		key   unique.Handle[string]
	}
	var parts Numbering[part]
	for i, r := range g.results {
		g.numbers[i], _ = parts.Of(part{g.numbers[i], d.handle(r)})
	}
	more := parts.Count > g.count
	g.count = parts.Count
	return more
}

// Distinct counts the groups that GroupBy would make.
func Distinct(results []*Result, dims ...Dimension) int { return groupingBy(results, dims).count }

// GroupBy splits results by their values of some dimensions, in the order of each group's first.
// A single group is the given slice, and no copy.
func GroupBy(results []*Result, dims ...Dimension) [][]*Result {
	g := groupingBy(results, dims)
	if g.count == 1 {
		return [][]*Result{results[:len(results):len(results)]}
	}
	// All groups share one array, as choosing a site's questions makes millions of small ones.
	groups, sizes, free := make([][]*Result, g.count), make([]int, g.count), make([]*Result, len(results))
	for _, number := range g.numbers {
		sizes[number]++
	}
	for number, size := range sizes {
		groups[number], free = free[:0:size], free[size:]
	}
	for i, number := range g.numbers {
		groups[number] = append(groups[number], results[i])
	}
	return groups
}

// Separating returns those of the dimensions that tell apart results which the base
// and the earlier ones do not.
func Separating(results []*Result, base, dims []Dimension) (needed []Dimension) {
	g := groupingBy(results, base)
	for _, d := range dims {
		if g.split(d) {
			needed = append(needed, d)
		}
	}
	return needed
}

// KeyOf is equal for results that have the same values of some dimensions.
func KeyOf(dims []Dimension, r *Result) string {
	if len(dims) == 1 {
		return dims[0].Of(r)
	}
	key := make([]byte, 0, 256)
	for _, d := range dims {
		key = append(append(key, d.Of(r)...), 1)
	}
	return string(key)
}
