package limits

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/spf13/afero"
)

// TooLarge is the error for more bytes than a limit, which is its value.
type TooLarge int

func (limit TooLarge) Error() string {
	return fmt.Sprintf("larger than the limit of %d MiB", limit>>20)
}

// ErrNotOrdinary is the error for a folder, a pipe or a device.
var ErrNotOrdinary = errors.New("no ordinary file")

// ReadInto returns all that r holds, or fails with TooLarge. Size is the expected
// length, or 0. It overwrites the buffer, if that is large enough.
func ReadInto(buffer []byte, r io.Reader, size int64, limit int) ([]byte, error) {
	if int64(cap(buffer)) < size+bytes.MinRead {
		buffer = make([]byte, 0, size+bytes.MinRead)
	}
	buf := bytes.NewBuffer(buffer[:0])
	if n, err := buf.ReadFrom(io.LimitReader(r, int64(limit)+1)); err != nil {
		return nil, err
	} else if n > int64(limit) {
		return nil, TooLarge(limit)
	}
	return buf.Bytes(), nil
}

// ReadNamed is ReadInto with an error that names the input.
func ReadNamed(name string, r io.Reader, limit int) ([]byte, error) {
	data, err := ReadInto(nil, r, 0, limit)
	if _, large := errors.AsType[TooLarge](err); large {
		return nil, fmt.Errorf("%s is %w", name, err)
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	return data, nil
}

// ReadFile reads a file that the user has named, which may be a pipe.
func ReadFile(path string, limit int) ([]byte, error) { return readFile(afero.NewOsFs(), path, limit) }

// ReadOrdinary reads a file that nobody has named. It opens no pipe, as that would wait for ever.
func ReadOrdinary(fsys afero.Fs, path string, limit int) ([]byte, error) {
	if info, err := fsys.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is %w", path, ErrNotOrdinary)
	}
	return readFile(fsys, path, limit)
}

func readFile(fsys afero.Fs, path string, limit int) ([]byte, error) {
	f, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > int64(limit) {
		return nil, fmt.Errorf("%s is %w", path, TooLarge(limit))
	}
	return ReadNamed(path, f, limit)
}

// Gzipped reports whether data starts as gzip does.
func Gzipped(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

// Gunzip unpacks gzipped data, or fails with TooLarge.
func Gunzip(data []byte, limit int) ([]byte, error) {
	zr, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return ReadInto(nil, zr, 0, limit)
}
