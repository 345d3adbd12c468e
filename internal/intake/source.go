// Package intake brings result files into an archive. It audits them as if they
// were there already, and then writes all of them or none, or on request all
// that are sound.
package intake

import (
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
	"syscall"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/internal/gitignore"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
)

// A Source is a file that is offered to the archive.
type Source struct {
	// Origin is what messages call it.
	Origin string
	// Name is its path below the folder that it goes to. A stream has none.
	Name string
	// Data is the content, unless that is left on disk until it is copied.
	Data []byte
	// Sidecar is the one that lay beside it, if any.
	Sidecar []byte
	// InFolder marks a file that nobody named, so that it may be passed over.
	InFolder bool
	// Reason is set for a file that stays out, and Why says the same of this file alone.
	Reason Reason
	Why    string

	// ofArchive marks the config, a note or the credits of another archive.
	ofArchive bool
	// onDisk describes the file at Origin, where Data does not hold it.
	onDisk fs.FileInfo
}

// content returns the source's bytes, and does not keep them.
func (s *Source) content() ([]byte, error) {
	if s.onDisk == nil {
		return s.Data, nil
	}
	return limits.ReadFile(s.Origin, limits.FileBytes)
}

func (s *Source) size() int64 {
	if s.onDisk == nil {
		return int64(len(s.Data))
	}
	return s.onDisk.Size()
}

// Gather lists files and the files below folders, and reads stdin for "-". Within a
// folder it passes over hidden files, what .gitignore excludes, installed packages, built sites and the archive itself.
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
		s := Source{Origin: arg, Name: strings.TrimLeft(name, ".")}
		err := s.stat()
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
	fsys, excluded := os.DirFS(dir), gitignored(abs)
	if top == layout.Results && !layout.Has(fsys, ".", layout.Config) {
		top = ""
	}
	archiveInfo, _ := os.Stat(archive) // It may not exist yet.
	isOwnArchive := func(dir string) bool {
		info, _ := os.Stat(dir) // After an error it is no file's.
		return os.SameFile(info, archiveInfo)
	}
	var sources []Source
	err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		s := Source{Origin: filepath.Join(dir, name), Name: path.Join(top, name), InFolder: true, ofArchive: describesArchive(fsys, name)}
		switch {
		case err != nil && name == ".":
			return fmt.Errorf("reading %s: %w", dir, err)
		case err != nil:
			s.Reason, s.Why = Unopened, err.Error()
		case entry.IsDir() && (layout.IsSite(fsys, name) || isOwnArchive(s.Origin)):
			return fs.SkipDir
		case name != "." && layout.Hidden(path.Base(name)):
			s.Reason = Hidden
		case name != "." && entry.IsDir() && layout.HoldsPackages(fsys, name):
			s.Reason = Packages
		case entry.IsDir():
			return nil
		case excluded(name):
			s.Reason = Gitignored
		case strings.HasSuffix(name, layout.SidecarSuffix):
			return nil
		case entry.Type()&fs.ModeSymlink != 0:
			s.Reason, s.Why = Symlink, "it is a symlink, which is followed only if you name it"
		default:
			if err := s.stat(); err != nil {
				s.Reason, s.Why = Unopened, err.Error()
			} else if excluded(name + layout.SidecarSuffix) {
				s.Sidecar = nil
			}
		}
		if sources = append(sources, s); entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if err == nil && sources == nil {
		err = fmt.Errorf("%s holds no files to add", dir)
	}
	return sources, err
}

// describesArchive reports whether a file is the config, the credits or a note of an archive.
func describesArchive(fsys fs.FS, file string) bool {
	if name := path.Base(file); name == layout.Config || layout.AboutArchive(name) {
		return layout.Has(fsys, path.Dir(file), layout.Config)
	}
	dir, _, inNotes := strings.Cut("./"+file, "/"+layout.Notes+"/")
	return inNotes && strings.EqualFold(path.Ext(file), ".md") && layout.Has(fsys, dir, layout.Config)
}

// gitignored returns a test for the paths below a folder that its repository's .gitignore
// files exclude. Whoever names a folder that is excluded itself wants it, so then only
// the files within it apply.
func gitignored(dir string) func(file string) bool {
	rules, below := gitignore.New(os.DirFS(dir)), "."
	for top := dir; filepath.Dir(top) != top; top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			rel, _ := filepath.Rel(top, dir) // Both are absolute.
			if whole := gitignore.New(os.DirFS(top)); !whole.Excludes(filepath.ToSlash(rel), true) {
				rules, below = whole, filepath.ToSlash(rel)
			}
			break
		}
	}
	return func(file string) bool { return rules.Excludes(path.Join(below, file), false) }
}

// stat describes the file at Origin, and reads its sidecar.
func (s *Source) stat() (err error) {
	if s.onDisk, err = os.Stat(s.Origin); err != nil {
		return err
	}
	if !s.onDisk.Mode().IsRegular() { // Opening a pipe would wait for ever.
		return fmt.Errorf("%s is %w", s.Origin, limits.ErrNotOrdinary)
	}
	s.Sidecar, err = readIfThere(afero.NewOsFs(), s.Origin+layout.SidecarSuffix, limits.MetaBytes)
	return err
}

// readIfThere returns nil for a file that is absent, or whose name is too long to exist, as a long name's sidecar is.
func readIfThere(fsys afero.Fs, file string, limit int) ([]byte, error) {
	data, err := limits.ReadOrdinary(fsys, file, limit)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENAMETOOLONG) {
		return nil, nil
	}
	return data, err
}
