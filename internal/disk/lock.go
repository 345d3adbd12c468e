package disk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// retry is the interval between attempts to take a lock.
const retry = 20 * time.Millisecond

// ErrLocked says that another command has the lock.
var ErrLocked = errors.New("the lock is held")

// LockFolder waits for the lock on a folder, and leaves no file in it.
func LockFolder(ctx context.Context, dir string) (io.Closer, error) {
	if runtime.GOOS != "windows" {
		lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
		if _, err := lock.TryLockContext(ctx, retry); err == nil || ctx.Err() != nil {
			return lock, err
		}
	}
	// Windows and some network file systems cannot lock a folder.
	lock, err := tempLock(dir, "")
	if err == nil {
		_, err = lock.TryLockContext(ctx, retry)
	}
	return lock, err
}

// LockTask takes the lock on one named task in a folder, or fails with ErrLocked.
func LockTask(dir, name string) (io.Closer, error) {
	lock, err := tempLock(dir, name)
	if err != nil {
		return nil, err
	}
	if taken, err := lock.TryLock(); !taken {
		return nil, cmp.Or(err, ErrLocked)
	}
	return lock, nil
}

// tempLock returns a lock whose file is a temporary one, and so is never committed.
func tempLock(dir, name string) (*flock.Flock, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	sum := sha256.Sum256([]byte(dir + "\x00" + name))
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("benchbook-%x.lock", sum[:8]))), nil
}

// lockFile waits for the lock on a file, which is there only while it is held.
func lockFile(ctx context.Context, path string) (unlock func(), err error) {
	for {
		lock := flock.New(path)
		if _, err := lock.TryLockContext(ctx, retry); err != nil {
			return nil, err
		}
		if stillAtPath(lock) {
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

// stillAtPath reports whether the locked file is still at its path. The last
// holder may have removed it just before it was locked.
func stillAtPath(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, err := os.Stat(lock.Path())
	return err == nil && (heldErr != nil || os.SameFile(held, named))
}
