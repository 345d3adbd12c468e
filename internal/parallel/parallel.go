// Package parallel spreads numbered pieces of work over all cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Do calls work for each number below total, starting them in order, and stops at
// the first error. Progress may be nil; its calls do not overlap.
func Do(ctx context.Context, total int, progress func(done, total int), work func(i int) error) error {
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < total && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(i); err != nil {
					return err
				}
				if progress != nil {
					mu.Lock()
					done++
					progress(done, total)
					mu.Unlock()
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// Each calls work for each item. It is for work that cannot fail, and is too short to be interrupted.
func Each[T any](items []T, work func(i int, item T)) {
	_ = Do(context.Background(), len(items), nil, func(i int) error {
		work(i, items[i])
		return nil
	})
}
