package ingest

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// bytesInFlight bounds the size of the files that are decoded at once, so that
// memory does not grow with the number of cores. A larger file is decoded alone.
const bytesInFlight = 64 << 20

// A room is the bytesInFlight of one load.
type room struct{ free *semaphore.Weighted }

func newRoom() room { return room{semaphore.NewWeighted(bytesInFlight)} }

// A claim is one file's part of a room. It starts empty.
type claim struct {
	room
	size int64
}

func (r room) claim() claim { return claim{room: r} }

// resize waits until there is room for size bytes. It gives back its part first,
// so that no two claims can wait for each other.
func (c *claim) resize(size int64) {
	if c.size > 0 {
		c.free.Release(c.size)
	}
	if c.size = min(size, bytesInFlight); c.size > 0 {
		_ = c.free.Acquire(context.Background(), c.size) // Only a context that ends makes it fail.
	}
}
