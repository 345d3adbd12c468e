package pages

import "slices"

func first[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// distinct counts the different keys of items.
func distinct[T any, K comparable](items []T, key func(T) K) int {
	seen := map[K]bool{}
	for _, item := range items {
		seen[key(item)] = true
	}
	return len(seen)
}

// filter returns the items that keep accepts, in a new slice.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
