package names

import (
	"sync"
	"sync/atomic"
)

// memoEntries bounds what one Memo keeps. A full one starts anew, so that texts which occur once do not shut out later ones.
const memoEntries = 50_000

// Memo caches the results of f. An archive repeats few names many times, and
// reading one takes several regular expressions: without the cache, loading a real
// archive of llama-bench logs takes 35% more CPU.
func Memo[T any](f func(string) T) func(string) T {
	var (
		results sync.Map
		entries atomic.Int64
	)
	return func(spelling string) T {
		if result, ok := results.Load(spelling); ok {
			return result.(T)
		}
		result := f(spelling)
		if len(spelling) <= 512 {
			if entries.Add(1)%memoEntries == 0 {
				results.Clear()
			}
			results.Store(spelling, result)
		}
		return result
	}
}
