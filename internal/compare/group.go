package compare

import (
	"slices"
	"sync"

	"github.com/samber/lo"
)

// A grouping has the group of each of some items, and the size of each group. It is
// reused, as choosing a site's questions makes millions of small ones.
type grouping struct {
	Numbering
	numbers, sizes []int
}

var groupings = sync.Pool{New: func() any { return new(grouping) }}

// groupingOf numbers the groups of count items, in the order of each group's first. The caller puts it back in the pool.
func groupingOf(count int, key func(i int) Key) *grouping {
	g := groupings.Get().(*grouping)
	g.keys, g.table, g.numbers, g.sizes = g.keys[:0], g.table[:0], g.numbers[:0], g.sizes[:0]
	for i := range count {
		number, isNew := g.Of(key(i))
		if isNew {
			g.sizes = append(g.sizes, 0)
		}
		g.numbers = append(g.numbers, number)
		g.sizes[number]++
	}
	return g
}

// CountKeys counts the different keys of count items.
func CountKeys(count int, key func(i int) Key) int {
	g := groupingOf(count, key)
	defer groupings.Put(g)
	return len(g.sizes)
}

// Partition splits items by their keys, in the order of each group's first.
// A single group is the given slice, and no copy.
func Partition[T any](items []T, key func(T) Key) [][]T { return AppendGroups(nil, items, 1, key) }

// AppendGroups appends those groups of a Partition that have a least size.
func AppendGroups[T any](groups [][]T, items []T, least int, key func(T) Key) [][]T {
	g := groupingOf(len(items), func(i int) Key { return key(items[i]) })
	defer groupings.Put(g)
	if len(g.sizes) == 1 && len(items) >= least {
		return append(groups, slices.Clip(items))
	}
	kept, count := 0, 0
	for _, size := range g.sizes {
		if size >= least {
			kept, count = kept+size, count+1
		}
	}
	// The groups share one array. Each size gives way to the place of its group's next item there, or -1.
	sorted, next := make([]T, kept), 0
	groups = slices.Grow(groups, count)
	for number, size := range g.sizes {
		if g.sizes[number] = -1; size >= least {
			groups = append(groups, sorted[next:next+size:next+size])
			g.sizes[number], next = next, next+size
		}
	}
	for i, number := range g.numbers {
		if at := g.sizes[number]; at >= 0 {
			sorted[at] = items[i]
			g.sizes[number]++
		}
	}
	return groups
}

// GroupBy is Partition by the results' values of some dimensions.
func GroupBy(results []*Result, dims ...Dimension) [][]*Result {
	return Partition(results, func(r *Result) Key { return KeyOf(dims, r) })
}

// Distinct counts the groups that GroupBy would make.
func Distinct(results []*Result, dims ...Dimension) int {
	return CountKeys(len(results), func(i int) Key { return KeyOf(dims, results[i]) })
}

// SeenIn returns whether a result has the values of some dimensions that one of the given results has.
func SeenIn(results []*Result, dims ...Dimension) func(*Result) bool {
	keys := map[Key]bool{}
	for _, r := range results {
		keys[KeyOf(dims, r)] = true
	}
	return func(r *Result) bool { return keys[KeyOf(dims, r)] }
}

// Separating returns those of the dimensions that tell apart results which the base
// and the earlier ones do not.
func Separating(results []*Result, base, dims []Dimension) (needed []Dimension) {
	keys := lo.Map(results, func(r *Result, _ int) Key { return KeyOf(base, r) })
	count := CountKeys(len(keys), func(i int) Key { return keys[i] })
	for i := 0; i < len(dims) && count < len(results); i++ {
		finer := CountKeys(len(results), func(j int) Key {
			keys[j] = keys[j].Then(dims[i].KeyOf(results[j]))
			return keys[j]
		})
		if finer > count {
			needed, count = append(needed, dims[i]), finer
		}
	}
	return needed
}
