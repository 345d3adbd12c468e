package intake

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/afero"
)

// A layer holds a plan's writes, to be laid over the archive. A source that is on disk
// has an empty file in memory, which lists it, and is read where it lies.
type layer struct {
	afero.Fs
	onDisk map[string]*Source
}

func newLayer(writes []write) (afero.Fs, error) {
	l := layer{afero.NewMemMapFs(), map[string]*Source{}}
	for _, w := range writes {
		if err := afero.WriteFile(l.Fs, w.name, w.data, 0o666); err != nil {
			return nil, err
		}
		l.onDisk[w.name] = w.from
	}
	return l, nil
}

// Stat implements afero.Fs.
func (l layer) Stat(name string) (fs.FileInfo, error) {
	if s := l.onDisk[filepath.ToSlash(name)]; s != nil {
		return s.onDisk, nil
	}
	return l.Fs.Stat(name)
}

// Open implements afero.Fs.
func (l layer) Open(name string) (afero.File, error) {
	if s := l.onDisk[filepath.ToSlash(name)]; s != nil {
		return afero.NewOsFs().OpenFile(s.Origin, os.O_RDONLY, 0)
	}
	return l.Fs.Open(name)
}
