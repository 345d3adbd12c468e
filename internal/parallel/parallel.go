// Package parallel spreads numbered pieces of work over all cores.
package parallel

import (
	"bytes"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Do calls work for each number below total, starting them in order, and stops at
// the first error. Buf is scratch space that the same worker's next piece reuses.
// Progress may be nil; its calls do not overlap.
func Do(ctx context.Context, total int, progress func(done, total int), work func(i int, buf *bytes.Buffer) error) error {
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	group, ctx := errgroup.WithContext(ctx)
	// Workers outlive a piece, so that each grows its stack once.
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			var buf bytes.Buffer
			for i := int(next.Add(1)) - 1; i < total && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := work(i, &buf); err != nil {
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
