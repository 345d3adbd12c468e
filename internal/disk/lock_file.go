package disk

import (
	"context"
	"os"

	"github.com/gofrs/flock"
)

// LockFile waits for the lock on a file, which is there only while it is held.
func LockFile(ctx context.Context, path string) (unlock func(), err error) {
	for {
		lock := flock.New(path)
		if _, err := lock.TryLockContext(ctx, retry); err != nil {
			return nil, err
		}
		if stillNamed(lock) {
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

// stillNamed reports whether the locked file is still at its path. The last
// holder may have removed it just before it was locked.
func stillNamed(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, err := os.Stat(lock.Path())
	return err == nil && (heldErr != nil || os.SameFile(held, named))
}
