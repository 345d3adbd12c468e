package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/afero"
)

// Root is an afero.Fs that is confined to one folder: no path or symlink leads out
// of it. afero.BasePathFs does not ensure that.
type Root struct{ root *os.Root }

var _ afero.Lstater = (*Root)(nil)

// OpenRoot returns the file system below dir. The caller closes it.
func OpenRoot(dir string) (*Root, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Root{root}, nil
}

// Close releases the folder.
func (c *Root) Close() error { return c.root.Close() }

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
	if flag&os.O_EXCL == 0 { // A new file cannot be a pipe.
		flag |= nonblocking
	}
	f, err := c.root.OpenFile(local(name), flag, perm)
	if err != nil {
		return nil, err
	}
	return f, nil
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
