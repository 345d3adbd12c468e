package site

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"sync"

	"github.com/samber/lo"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/pages"
)

// A Preview has the files that Build would write. It builds each in memory when
// it is first read, and may be read from several goroutines.
type Preview struct {
	files afero.Fs
	// jobs runs each job once, by its path. The jobs without one are under "".
	jobs map[string][]func() error
}

// NewPreview ranks an archive's runs as Build does, and builds no file yet. The
// archive must not change afterwards. Once ctx ends, no more files are built.
func NewPreview(ctx context.Context, archive *schema.Archive) *Preview {
	o := &output{ctx: ctx, fs: afero.NewMemMapFs()}
	p := &Preview{files: o.fs, jobs: map[string][]func() error{}}
	for _, job := range plan(archive, o) {
		p.jobs[job.Path] = append(p.jobs[job.Path], sync.OnceValue(job.Run))
	}
	return p
}

// ReadFile returns the file at a slash-separated path. The error is fs.ErrNotExist
// if the site has no such file.
func (p *Preview) ReadFile(name string) ([]byte, error) {
	missing := &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	if !fs.ValidPath(name) {
		return nil, missing
	}
	owner, _ := lo.Find(append(pages.Owners(name), path.Dir(name)), func(owner string) bool { return p.jobs[owner] != nil })
	for _, run := range p.jobs[owner] {
		if err := run(); err != nil {
			return nil, err
		}
	}
	if info, err := p.files.Stat(filepath.FromSlash(name)); err != nil || info.IsDir() {
		return nil, missing
	}
	return afero.ReadFile(p.files, filepath.FromSlash(name))
}
