package pages

import "github.com/samber/lo"

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// distinct counts the different keys of items.
func distinct[T any, K comparable](items []T, key func(T) K) int { return len(lo.KeyBy(items, key)) }

// filter is lo.Filter without the index, so that it takes methods and named functions.
func filter[T any](items []T, keep func(T) bool) []T {
	return lo.Filter(items, func(item T, _ int) bool { return keep(item) })
}
