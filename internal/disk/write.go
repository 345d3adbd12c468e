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
	"path/filepath"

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
	return write(fsys, name, content, 0o666, func(temp string) error {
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

// Replace writes a file and its folders, in place of any that has the name, whose
// permissions it keeps.
func Replace(fsys afero.Fs, name string, data []byte) error {
	old, err := fsys.Stat(name)
	if err != nil {
		return write(fsys, name, bytes.NewReader(data), 0o666, func(temp string) error { return fsys.Rename(temp, name) })
	}
	return write(fsys, name, bytes.NewReader(data), old.Mode().Perm(), func(temp string) error {
		_ = fsys.Chmod(temp, old.Mode().Perm()) // It undoes the umask, where the disk has permissions.
		return fsys.Rename(temp, name)
	})
}

// Rewrite is Replace for a file that its owner keeps by hand. A symlink stays one: the
// file behind it is replaced.
func Rewrite(name string, data []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if _, absent := os.Lstat(name); errors.Is(absent, fs.ErrNotExist) {
		target = name
	} else if err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return Replace(afero.NewOsFs(), filepath.ToSlash(target), data)
}

func write(fsys afero.Fs, name string, content io.Reader, perm fs.FileMode, publish func(temp string) error) error {
	dir := path.Dir(name)
	temp := path.Join(dir, ".benchbook-"+rand.Text()+".tmp")
	err := fsys.MkdirAll(dir, 0o777)
	if err == nil {
		err = writeSynced(fsys, temp, content, perm)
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

func writeSynced(fsys afero.Fs, name string, content io.Reader, perm fs.FileMode) error {
	f, err := fsys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if _, err = io.Copy(f, content); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// MissingFolders lists a folder and then its parents, as far as they do not exist. A symlink
// exists even if it leads nowhere, as callers remove these folders again after a failure.
func MissingFolders(fsys afero.Fs, dir string) (missing []string) {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		_, err := fsys.Stat(dir)
		if links, ok := fsys.(afero.Lstater); ok {
			_, _, err = links.LstatIfPossible(dir)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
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
