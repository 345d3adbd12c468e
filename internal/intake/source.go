// Package intake brings result files into an archive. It audits them as if they
// were there already, and then writes all of them or none.
package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
)

// A Source is a file that is offered to the archive.
type Source struct {
	// Origin is what messages call it.
	Origin string
	// Name is its path below the folder that it goes to. A stream has none.
	Name string
	Data []byte
	// Sidecar is the one that lay beside it, if any.
	Sidecar []byte
	// InFolder marks a file that nobody named, so that it may be passed over.
	InFolder bool
}

// Gather reads files, the files below folders, and stdin for "-". Within a
// folder it leaves out hidden files, built sites and the archive itself.
func Gather(ctx context.Context, args []string, stdin io.Reader, archive string) ([]Source, error) {
	var sources []Source
	for _, arg := range args {
		// A shell pattern names sidecars too, which come along in any case.
		if subject, ok := strings.CutSuffix(arg, layout.SidecarSuffix); ok && slices.Contains(args, subject) {
			continue
		}
		more, err := gather(ctx, arg, stdin, archive)
		if err != nil {
			return nil, err
		}
		sources = append(sources, more...)
	}
	return sources, nil
}

func gather(ctx context.Context, arg string, stdin io.Reader, archive string) ([]Source, error) {
	if arg == "-" {
		return gatherStream(ctx, stdin)
	}
	info, err := os.Stat(arg)
	switch name := filepath.Base(arg); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: there is no such file or folder", arg)
	case err != nil:
		return nil, err
	case info.IsDir():
		return gatherFolder(arg, archive)
	case info.Mode()&fs.ModeNamedPipe != 0:
		return nil, fmt.Errorf("%s is a pipe; give its content on standard input, to `benchbook add -`", arg)
	case name == layout.Defaults || strings.HasSuffix(name, layout.SidecarSuffix):
		return nil, fmt.Errorf("%s describes results; add the file or folder that it belongs to, and it comes along", arg)
	default:
		s, err := readSource(arg, strings.TrimLeft(name, "."))
		return []Source{s}, err
	}
}

// gatherStream ends with the context, although a read cannot be interrupted.
func gatherStream(ctx context.Context, stdin io.Reader) ([]Source, error) {
	s, done := Source{Origin: "standard input"}, make(chan error, 1)
	go func() {
		var err error
		s.Data, err = limits.ReadNamed(s.Origin, stdin, limits.FileBytes)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		return []Source{s}, err
	}
}

func gatherFolder(dir, archive string) ([]Source, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	top := strings.TrimLeft(filepath.Base(abs), `./\`)
	if top == layout.Results {
		top = ""
	}
	archiveInfo, _ := os.Stat(archive) // It may not exist yet.
	var sources []Source
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(dir, filepath.FromSlash(name))
		hidden := name != "." && layout.Hidden(path.Base(name))
		switch {
		case err != nil:
			return fmt.Errorf("reading %s: %w", dir, err)
		case entry.IsDir() && (hidden || isOurs(file, archiveInfo)):
			return fs.SkipDir
		case entry.IsDir() || hidden || strings.HasSuffix(name, layout.SidecarSuffix):
			return nil
		case entry.Type()&fs.ModeSymlink != 0:
			return fmt.Errorf("%s is a symlink, which is followed only if you name it; add it by itself, or move it away", file)
		}
		s, err := readSource(file, path.Join(top, name))
		s.InFolder = true
		sources = append(sources, s)
		return err
	})
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("%s holds no files to add", dir)
	}
	return sources, err
}

func isOurs(dir string, archive fs.FileInfo) bool {
	if _, err := os.Stat(filepath.Join(dir, layout.SiteMarker)); err == nil {
		return true
	}
	info, err := os.Stat(dir)
	return err == nil && os.SameFile(info, archive)
}

func readSource(file, name string) (Source, error) {
	data, err := readFile(file, limits.FileBytes)
	sidecar, sidecarErr := readFile(file+layout.SidecarSuffix, limits.MetaBytes)
	if errors.Is(sidecarErr, fs.ErrNotExist) {
		sidecarErr = nil
	}
	return Source{Origin: file, Name: name, Data: data, Sidecar: sidecar}, cmp.Or(err, sidecarErr)
}

// readFile checks the type first, because opening a pipe would wait for ever.
func readFile(file string, limit int) ([]byte, error) {
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is no ordinary file", file)
	}
	return limits.ReadFile(file, limit)
}
