package disk

import (
	"io/fs"
	"os"
	"syscall"

	"github.com/spf13/afero"
)

// Root is an afero.Fs that is confined to one folder: no path or symlink leads out
// of it. afero.BasePathFs does not ensure that.
type Root struct{ *os.Root }

var _ afero.Lstater = (*Root)(nil)

// OpenRoot returns the file system below dir. The caller closes it.
func OpenRoot(dir string) (*Root, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Root{root}, nil
}

// Create implements afero.Fs.
func (c *Root) Create(name string) (afero.File, error) {
	return c.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// Open implements afero.Fs.
func (c *Root) Open(name string) (afero.File, error) { return c.OpenFile(name, os.O_RDONLY, 0) }

// OpenFile implements afero.Fs.
func (c *Root) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	if flag&os.O_EXCL == 0 { // Opening a pipe must not wait. A new file cannot be one, and Windows ignores the flag.
		flag |= syscall.O_NONBLOCK
	}
	f, err := c.Root.OpenFile(name, flag, perm)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// LstatIfPossible implements afero.Lstater.
func (c *Root) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := c.Lstat(name)
	return info, true, err
}
