package disk

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/spf13/afero"
)

// linker is a file system that can give a name only if it is free, in one step.
type linker interface {
	Link(from, to string) error
}

// Create writes a new file and its folders. It fails with fs.ErrExist if the
// name is taken, also by another process at the same moment.
func Create(fsys afero.Fs, name string, data []byte) error {
	return CreateFrom(fsys, name, bytes.NewReader(data))
}

// CreateFrom is Create for content that need not fit in memory.
func CreateFrom(fsys afero.Fs, name string, content io.Reader) error {
	return write(fsys, name, content, func(temp string) error {
		if l, ok := fsys.(linker); ok {
			if err := l.Link(temp, name); err == nil || errors.Is(err, fs.ErrExist) {
				return err
			}
		}
		// Without hard links, as on FAT, the check and the rename are two steps.
		switch _, err := fsys.Stat(name); {
		case err == nil:
			return fs.ErrExist
		case !errors.Is(err, fs.ErrNotExist):
			return err
		}
		return fsys.Rename(temp, name)
	})
}

// Replace writes a file and its folders, in place of any that has the name.
func Replace(fsys afero.Fs, name string, data []byte) error {
	return write(fsys, name, bytes.NewReader(data), func(temp string) error { return fsys.Rename(temp, name) })
}

func write(fsys afero.Fs, name string, content io.Reader, publish func(temp string) error) error {
	dir := path.Dir(name)
	temp := path.Join(dir, ".benchbook-"+rand.Text()+".tmp")
	err := fsys.MkdirAll(dir, 0o777)
	if err == nil {
		err = writeSynced(fsys, temp, content)
	}
	if err == nil {
		err = publish(temp)
	}
	_ = fsys.Remove(temp) // It is gone after a rename, and harmless if it stays.
	if err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	if folder, err := fsys.Open(dir); err == nil {
		_ = folder.Sync() // Not every system can sync a folder.
		_ = folder.Close()
	}
	return nil
}

func writeSynced(fsys afero.Fs, name string, content io.Reader) error {
	f, err := fsys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = io.Copy(f, content); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// Rescue keeps data that could not be put in its place in a temporary file, which
// only its owner can read, and returns the path. Pattern is that of os.CreateTemp.
func Rescue(pattern string, data []byte) (string, error) {
	f, err := os.CreateTemp("", pattern)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	return f.Name(), errors.Join(err, f.Close())
}
