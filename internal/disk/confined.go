package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/afero"
)

// Root is the files below one folder.
type Root struct {
	root   *os.Root
	direct direct
}

var _ afero.Lstater = (*Root)(nil)

// OpenRoot returns the file system below dir. The caller closes it.
func OpenRoot(dir string) (*Root, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Root{root, newDirect(root)}, nil
}

// Close releases the folder. No other call may overlap it, or follow it.
func (c *Root) Close() error {
	c.direct.close()
	c.direct = direct{}
	return c.root.Close()
}

// Name returns the folder as it was given to OpenRoot.
func (c *Root) Name() string { return c.root.Name() }

// Create implements afero.Fs.
func (c *Root) Create(name string) (afero.File, error) {
	return c.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// Open implements afero.Fs.
func (c *Root) Open(name string) (afero.File, error) { return c.OpenFile(name, os.O_RDONLY, 0) }

// OpenFile implements afero.Fs.
func (c *Root) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	if flag&os.O_EXCL == 0 { // What is made anew is no pipe.
		flag |= nonblocking
	}
	if f := c.direct.open(local(name), flag, perm); f != nil {
		return f, nil
	}
	f, err := c.root.OpenFile(local(name), flag, perm)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// ReadQuickly reads an ordinary file with the fewest system calls. Room is told
// its size, and returns a longer buffer, or nil to decline. After false, Open and
// Read may still succeed, or else tell the cause.
func (c *Root) ReadQuickly(name string, room func(size int64) []byte) ([]byte, bool) {
	return c.direct.read(local(name), room)
}

// Mkdir implements afero.Fs.
func (c *Root) Mkdir(name string, perm fs.FileMode) error { return c.root.Mkdir(local(name), perm) }

// MkdirAll implements afero.Fs.
func (c *Root) MkdirAll(name string, perm fs.FileMode) error {
	return c.root.MkdirAll(local(name), perm)
}

// Remove implements afero.Fs.
func (c *Root) Remove(name string) error { return c.root.Remove(local(name)) }

// RemoveAll implements afero.Fs.
func (c *Root) RemoveAll(name string) error { return c.root.RemoveAll(local(name)) }

// Rename implements afero.Fs.
func (c *Root) Rename(from, to string) error { return c.root.Rename(local(from), local(to)) }

// Link gives a file a second name, and fails if that name is taken.
func (c *Root) Link(from, to string) error { return c.root.Link(local(from), local(to)) }

// Stat implements afero.Fs.
func (c *Root) Stat(name string) (fs.FileInfo, error) { return c.root.Stat(local(name)) }

// LstatIfPossible implements afero.Lstater.
func (c *Root) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := c.root.Lstat(local(name))
	return info, true, err
}

// Chmod implements afero.Fs.
func (c *Root) Chmod(name string, mode fs.FileMode) error { return c.root.Chmod(local(name), mode) }

// Chown implements afero.Fs.
func (c *Root) Chown(name string, uid, gid int) error { return c.root.Chown(local(name), uid, gid) }

// Chtimes implements afero.Fs.
func (c *Root) Chtimes(name string, accessed, modified time.Time) error {
	return c.root.Chtimes(local(name), accessed, modified)
}

func local(name string) string { return filepath.Clean(filepath.FromSlash(name)) }
