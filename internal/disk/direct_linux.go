package disk

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// direct opens a path without symlinks in one system call, where os.Root takes
// two more for each folder on the way. The kernel keeps the path below the root.
// What it cannot open, for whatever reason, is left to os.Root.
type direct struct {
	// folder is nil if the root could not be opened for this.
	folder *os.File
	fd     int
}

func newDirect(root *os.Root) direct {
	folder, err := root.Open(".")
	if err != nil {
		return direct{}
	}
	return direct{folder, int(folder.Fd())}
}

func (d direct) close() {
	if d.folder != nil {
		_ = d.folder.Close() // It was only read.
	}
}

func (d direct) openFD(name string, flag int, perm fs.FileMode) (int, bool) {
	if d.folder == nil {
		return 0, false
	}
	how := unix.OpenHow{Flags: uint64(flag | unix.O_CLOEXEC | unix.O_LARGEFILE), Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS}
	if flag&os.O_CREATE != 0 {
		how.Mode = uint64(perm.Perm())
	}
	fd, err := unix.Openat2(d.fd, name, &how)
	return fd, err == nil
}

func (d direct) open(name string, flag int, perm fs.FileMode) *os.File {
	fd, ok := d.openFD(name, flag, perm)
	if !ok {
		return nil
	}
	return os.NewFile(uintptr(fd), filepath.Join(d.folder.Name(), name))
}

func (d direct) read(name string, room func(size int64) []byte) ([]byte, bool) {
	fd, ok := d.openFD(name, os.O_RDONLY|nonblocking|unix.O_NOCTTY, 0)
	if !ok {
		return nil, false
	}
	defer func() { _ = unix.Close(fd) }() // It was only read.
	var info unix.Stat_t
	if unix.Fstat(fd, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG {
		return nil, false
	}
	// With room to spare, a read of just the stated size has also found the end.
	buf := room(info.Size)
	if int64(len(buf)) <= info.Size {
		return nil, false
	}
	if n, err := unix.Read(fd, buf); err != nil || int64(n) != info.Size {
		return nil, false
	}
	return buf[:info.Size], true
}
