package ingest

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// A quickReader is a file system like confined.Fs, which has a short cut for
// ordinary files. Opening them is a fifth of the work on an archive of small ones.
type quickReader interface {
	ReadQuickly(name string, room func(size int64) []byte) ([]byte, bool)
}

// readFile appends a file's bytes to buf. It calls expect with their number first.
func (l *loader) readFile(file string, limit int, buf *bytes.Buffer, expect func(size int64)) ([]byte, error) {
	if quick, ok := l.fsys.(quickReader); ok {
		data, ok := quick.ReadQuickly(file, func(size int64) []byte {
			if size > int64(limit) {
				return nil
			}
			expect(size)
			buf.Grow(int(size) + 1)
			return buf.AvailableBuffer()[:size+1]
		})
		if ok {
			_, _ = buf.Write(data) // It is in place already.
			return slices.Clip(data), nil
		}
	}
	size, err := l.sizeOf(file)
	if err != nil {
		return nil, err
	} else if size > int64(limit) {
		return nil, limits.TooLarge(limit)
	}
	expect(size)
	f, err := l.fsys.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf.Grow(int(size) + bytes.MinRead)
	return limits.Read(f, limit, buf)
}

// sizeOf fails for all but an ordinary file. It comes before opening one, because
// opening a pipe would wait for ever.
func (l *loader) sizeOf(file string) (int64, error) {
	info, err := l.fsys.Stat(file)
	if err != nil {
		if link, lerr := lstat(l.fsys, file); lerr == nil && link.Mode()&fs.ModeSymlink != 0 {
			return 0, errors.New("it is a symlink that leads outside the archive, or to nothing")
		}
		return 0, err
	}
	switch {
	case info.IsDir():
		return 0, errors.New("it is a folder or a symlink to one, and no file")
	case info.Mode()&fs.ModeNamedPipe != 0:
		return 0, errors.New("it is a pipe, and no ordinary file")
	case !info.Mode().IsRegular():
		return 0, errors.New("it is a device or a socket, and no ordinary file")
	}
	return info.Size(), nil
}

// readDir lists a folder. It looks first, as the name may be that of a pipe.
func (l *loader) readDir(dir string) ([]fs.DirEntry, error) {
	if info, err := l.fsys.Stat(dir); err == nil && !info.IsDir() {
		return nil, errors.New("it should be a folder, but is a file or a pipe")
	}
	return afero.NewIOFS(l.fsys).ReadDir(dir)
}

// readMeta returns the text of the config, a sidecar or a note, with
// credentials reported and blanked.
func (l *loader) readMeta(file string) ([]byte, bool) {
	data, err := l.readFile(file, limits.MetaBytes, new(bytes.Buffer), func(int64) {})
	if err != nil {
		l.findings = append(l.findings, unopened(file, err))
		return nil, false
	}
	clean, problem := text.Decode(data)
	if problem != nil && !problem.Empty {
		l.findings = append(l.findings, undecoded(file, problem))
		return nil, false
	}
	clean, findings := audit.Secrets(file, clean)
	l.findings = append(l.findings, findings...)
	return clean, true
}

func unopened(file string, err error) schema.Finding {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	cause := err.Error()
	if errors.As(err, new(limits.TooLarge)) {
		cause = "it is " + cause
	} else if strings.Contains(cause, "escapes") {
		cause = "it is a symlink that leads outside the archive"
	}
	return schema.Finding{
		Rule: schema.RuleUnreadable, Level: schema.Error, File: file,
		Message: "cannot be read: " + cause,
		Remedy:  "Put an ordinary file within the limits in its place, or list it under ignore in benchbook.yaml.",
	}
}

func undecoded(file string, problem *text.Error) schema.Finding {
	return schema.Finding{
		Rule: schema.RuleUnreadable, Level: schema.Error, File: file, Line: problem.Line,
		Message: problem.Cause, Remedy: problem.Remedy,
	}
}

func lstat(fsys afero.Fs, name string) (fs.FileInfo, error) {
	if l, ok := fsys.(afero.Lstater); ok {
		info, _, err := l.LstatIfPossible(name)
		return info, err
	}
	return fsys.Stat(name)
}
