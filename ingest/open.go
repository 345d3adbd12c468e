package ingest

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// readEntry returns the bytes of a result file, in buf.
func (l *loader) readEntry(e entry, buf *bytes.Buffer) ([]byte, error) {
	// The git index lists every file as empty, so only a size above 0 is known.
	if e.regular && e.size > 0 {
		return l.readOrdinary(e.path, e.size, limits.FileBytes, buf)
	}
	return l.readFile(e.path, limits.FileBytes, buf)
}

// readFile returns the bytes of a file, in buf. It looks before it opens,
// because opening a pipe would wait for ever.
func (l *loader) readFile(file string, limit int, buf *bytes.Buffer) ([]byte, error) {
	info, err := l.fsys.Stat(file)
	if err != nil {
		if link, lerr := lstat(l.fsys, file); lerr == nil && link.Mode()&fs.ModeSymlink != 0 {
			return nil, errors.New("it is a symlink that leads outside the archive, or to nothing")
		}
		return nil, err
	}
	switch {
	case info.IsDir():
		return nil, errors.New("it is a folder or a symlink to one, and no file")
	case info.Mode()&fs.ModeNamedPipe != 0:
		return nil, errors.New("it is a pipe, and no ordinary file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a device or a socket, and no ordinary file")
	}
	return l.readOrdinary(file, info.Size(), limit, buf)
}

func (l *loader) readOrdinary(file string, size int64, limit int, buf *bytes.Buffer) ([]byte, error) {
	if size > int64(limit) {
		return nil, limits.TooLarge(limit)
	}
	f, err := l.fsys.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf.Reset()
	buf.Grow(int(size) + bytes.MinRead)
	return limits.Read(f, limit, buf)
}

// readDir lists a folder. Like readFile, it looks before it opens.
func (l *loader) readDir(dir string) ([]fs.FileInfo, error) {
	if info, err := l.fsys.Stat(dir); err == nil && !info.IsDir() {
		return nil, errors.New("it should be a folder, but is a file or a pipe")
	}
	return afero.ReadDir(l.fsys, dir)
}

// readMeta returns the text of the config, a sidecar or a note, with
// credentials reported and blanked.
func (l *loader) readMeta(file string) ([]byte, bool) {
	data, err := l.readFile(file, limits.MetaBytes, new(bytes.Buffer))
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
