package disk

import (
	"io/fs"
	"path"
	"path/filepath"

	"github.com/spf13/afero"
)

// Lazy is a file system in memory, some of whose files are fetched only when they are opened.
type Lazy struct {
	// Fs has an empty file for each of those, which lists it.
	afero.Fs
	files map[string]lazyFile
}

type lazyFile struct {
	fs.FileInfo
	size int64
	open func() (afero.File, error)
}

func (f lazyFile) Size() int64 { return f.size }

// NewLazy returns an empty file system.
func NewLazy() Lazy { return Lazy{afero.NewMemMapFs(), map[string]lazyFile{}} }

// Add lists a file whose content lies elsewhere.
func (l Lazy) Add(name string, size int64, open func() (afero.File, error)) {
	empty, _ := l.Create(name) // Memory does not fail.
	info, _ := empty.Stat()
	l.files[name] = lazyFile{info, size, open}
}

// Stat implements afero.Fs.
func (l Lazy) Stat(name string) (fs.FileInfo, error) {
	if f, ok := l.files[path.Clean(filepath.ToSlash(name))]; ok {
		return f, nil
	}
	return l.Fs.Stat(name)
}

// Open implements afero.Fs.
func (l Lazy) Open(name string) (afero.File, error) {
	if f, ok := l.files[path.Clean(filepath.ToSlash(name))]; ok {
		return f.open()
	}
	return l.Fs.Open(name)
}
