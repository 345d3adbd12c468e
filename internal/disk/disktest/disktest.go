// Package disktest is a file system for tests, whose changes fail on demand.
package disktest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/spf13/afero"
)

// ErrInjected is the error of a change that was made to fail.
var ErrInjected = errors.New("injected failure")

// Fs fails its At-th change, counted from 1. With Kill it fails every later one
// too, which leaves what a process leaves that is killed at that moment.
type Fs struct {
	afero.Fs
	At   int
	Kill bool
	seen atomic.Int64
}

// Failed reports whether the At-th change was reached.
func (f *Fs) Failed() bool { return int(f.seen.Load()) >= f.At }

func (f *Fs) change(do func() error) error {
	if seen := int(f.seen.Add(1)); seen == f.At || (f.Kill && seen > f.At) {
		return ErrInjected
	}
	return do()
}

// MkdirAll implements afero.Fs.
func (f *Fs) MkdirAll(name string, perm fs.FileMode) error {
	return f.change(func() error { return f.Fs.MkdirAll(name, perm) })
}

// Remove implements afero.Fs.
func (f *Fs) Remove(name string) error { return f.change(func() error { return f.Fs.Remove(name) }) }

// Rename implements afero.Fs.
func (f *Fs) Rename(from, to string) error {
	return f.change(func() error { return f.Fs.Rename(from, to) })
}

// OpenFile implements afero.Fs.
func (f *Fs) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	if flag == os.O_RDONLY {
		return f.Fs.OpenFile(name, flag, perm)
	}
	opened := file{fs: f}
	err := f.change(func() (err error) {
		opened.File, err = f.Fs.OpenFile(name, flag, perm)
		return err
	})
	return opened, err
}

type file struct {
	afero.File
	fs *Fs
}

// Write fails half way through.
func (f file) Write(data []byte) (int, error) {
	if err := f.fs.change(func() error { return nil }); err != nil {
		n, _ := f.File.Write(data[:len(data)/2])
		return n, err
	}
	return f.File.Write(data)
}

func (f file) Sync() error { return f.fs.change(f.File.Sync) }

// Visible returns the content of each file of fsys by its path, without the
// temporary ones that no command reads.
func Visible(fsys afero.Fs) (map[string]string, error) {
	files := map[string]string{}
	return files, afero.Walk(fsys, ".", func(name string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() || strings.HasPrefix(info.Name(), ".benchbook-") {
			return err
		}
		data, err := afero.ReadFile(fsys, name)
		files[filepath.ToSlash(name)] = string(data)
		return err
	})
}
