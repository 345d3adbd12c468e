package ingest

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// bytesInFlight bounds the size of the files that are decoded at once, so that
// memory does not grow with the number of cores. A larger file is decoded alone.
const bytesInFlight = 64 << 20

// A claim is one file's part of the bytesInFlight that a load shares. It starts empty.
type claim struct {
	room *semaphore.Weighted
	size int64
}

// resize waits until there is room for size bytes. It gives back its part first,
// so that no two claims can wait for each other.
func (c *claim) resize(size int64) {
	if c.size > 0 {
		c.room.Release(c.size)
	}
	if c.size = min(size, bytesInFlight); c.size > 0 {
		_ = c.room.Acquire(context.Background(), c.size) // Only a context that ends makes it fail.
	}
}
