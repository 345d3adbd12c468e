package ingest

import (
	"errors"
	"io/fs"
	"path"
	"unicode/utf8"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// stat is Stat, with a clear error for a symlink that cannot be followed.
func (l *loader) stat(name string) (fs.FileInfo, error) {
	info, err := l.fsys.Stat(name)
	if err != nil && l.exists(name) {
		return nil, errors.New("it is a symlink that leads outside the archive, or to nothing")
	}
	return info, err
}

// sizeOf returns the size of an ordinary file within the limit, and fails for anything
// else. Call it before opening a file, because opening a pipe would block.
func (l *loader) sizeOf(file string, limit int) (int64, error) {
	switch info, err := l.stat(file); {
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, errors.New("it is a folder, a pipe or a device, and no ordinary file")
	case info.Size() > int64(limit):
		return 0, limits.TooLarge(limit)
	default:
		return info.Size(), nil
	}
}

// readFile reads a file that sizeOf has passed, into a buffer that may be nil.
func (l *loader) readFile(buffer []byte, file string, size int64, limit int) ([]byte, error) {
	f, err := l.fsys.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return limits.ReadInto(buffer, f, size, limit)
}

// readWhole reads an ordinary file within the limit.
func (l *loader) readWhole(file string, limit int) ([]byte, error) {
	size, err := l.sizeOf(file, limit)
	if err != nil {
		return nil, err
	}
	return l.readFile(nil, file, size, limit)
}

// readDir lists a folder. It checks the type first, as opening a pipe would block.
func (l *loader) readDir(dir string) ([]fs.DirEntry, error) {
	if info, err := l.stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, errors.New("it should be a folder, but is a file or a pipe")
	}
	return afero.NewIOFS(l.fsys).ReadDir(dir)
}

// list is readDir that reports its failure.
func (l *loader) list(dir string) []fs.DirEntry {
	infos, err := l.readDir(dir)
	if err != nil {
		l.report(unopened(dir, err))
	}
	return infos
}

// readMeta returns the text of the config, a sidecar or a note, with
// credentials reported and blanked.
func (l *loader) readMeta(file string) ([]byte, bool) {
	data, err := l.readWhole(file, limits.MetaBytes)
	if err != nil {
		l.report(unopened(file, err))
		return nil, false
	}
	clean, lossy, findings, problem := decode(file, data, l.metaEncoding(file, data))
	l.scanned[file] = problem == nil
	l.report(findings...)
	if lossy {
		if lines := undecodableLines(clean, path.Ext(file) == ".yaml"); lines != nil {
			problem = &text.Error{Line: lines[0], Cause: "the line is not UTF-8", Encoding: text.UsualEncoding}
		}
	}
	if damaged := text.DamagedLines(clean); damaged != nil {
		problem = &text.Error{
			Line: damaged[0], Cause: "the line is damaged: it holds NUL bytes", Remedy: "Restore the file from a copy, or correct the line.",
		}
	}
	if problem != nil && !problem.Empty {
		l.report(undecoded(file, problem))
		return nil, false
	}
	return clean, true
}

// metaEncoding returns the encoding that a rule states for a sidecar or note. One in
// UTF-8, as `add` writes them, stays so among results in another.
func (l *loader) metaEncoding(file string, data []byte) string {
	if utf8.Valid(data) && text.WideEncoding(data) == "" {
		return ""
	}
	return statedEncoding(l.config.WithRules(l.config.ID(l.rel(file)), nil))
}

func unopened(file string, err error) schema.Finding {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	cause := err.Error()
	if errors.As(err, new(limits.TooLarge)) {
		cause = "it is " + cause
	}
	return meta.Unreadable(file, 0, "cannot be read: "+cause,
		"Put an ordinary file within the limits in its place, or list it under ignore in benchbook.yaml.")
}

func undecoded(file string, problem *text.Error) schema.Finding {
	if problem.Encoding != "" {
		return encodingFinding(file, problem.Line, problem.Cause, problem.Encoding)
	}
	return meta.Unreadable(file, problem.Line, problem.Cause, problem.Remedy)
}

// exists is true of a symlink to nothing, too.
func (l *loader) exists(name string) bool {
	if links, ok := l.fsys.(afero.Lstater); ok {
		_, _, err := links.LstatIfPossible(name)
		return err == nil
	}
	_, err := l.fsys.Stat(name)
	return err == nil
}
