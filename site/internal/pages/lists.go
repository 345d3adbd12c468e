package pages

import (
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
)

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// distinct counts the different keys of items.
func distinct[T any, K comparable](items []T, key func(T) K) int {
	return compare.CountKeys(len(items), func(i int) compare.Key { return compare.KeyFor(key(items[i])) })
}

// filter is lo.Filter without the index, so that it takes methods and named functions.
func filter[T any](items []T, keep func(T) bool) []T {
	return lo.Filter(items, func(item T, _ int) bool { return keep(item) })
}
