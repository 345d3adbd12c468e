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

// retry is how often a lock that is held is asked for again.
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
	lock, err := outside(dir, "")
	if err == nil {
		_, err = lock.TryLockContext(ctx, retry)
	}
	return lock, err
}

// LockTask takes the lock on one named task in a folder, or fails with ErrLocked.
func LockTask(dir, name string) (io.Closer, error) {
	lock, err := outside(dir, name)
	if err != nil {
		return nil, err
	}
	if taken, err := lock.TryLock(); !taken {
		return nil, cmp.Or(err, ErrLocked)
	}
	return lock, nil
}

// outside returns a lock whose file is a temporary one, and so is never committed.
func outside(dir, name string) (*flock.Flock, error) {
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
