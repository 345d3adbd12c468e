package outdir

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// acquire waits for the lock on a file, which is there only while it is held.
func acquire(ctx context.Context, path string) (unlock func(), err error) {
	for {
		lock := flock.New(path)
		if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
			return nil, err
		}
		// The last holder may have removed the file that was just locked.
		held, heldErr := lock.Stat()
		if named, err := os.Stat(path); err == nil && (heldErr != nil || os.SameFile(held, named)) {
			return func() {
				removed := os.Remove(path) == nil
				_ = lock.Unlock() // The end of the process would release it too.
				if !removed {
					_ = os.Remove(path) // Windows removes a file only once it is closed.
				}
			}, nil
		}
		if err := lock.Unlock(); err != nil {
			return nil, err
		}
	}
}
