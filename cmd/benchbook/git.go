package main

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// pathInRepository falls back on the path as it was given where there is no git.
func (a *app) pathInRepository(ctx context.Context) string {
	if place, err := disk.LocateInGit(ctx, a.archive); err == nil {
		return place.Prefix
	}
	return filepath.ToSlash(a.archive)
}

// loadStaged loads the archive as the next commit will hold it.
func (a *app) loadStaged(ctx context.Context) (*schema.Archive, error) {
	place, err := disk.LocateInGit(ctx, a.archive)
	if err != nil {
		return nil, fmt.Errorf("--staged needs a git repository: %w", err)
	}
	index, err := place.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	return a.loadFrom(ctx, index)
}

// aboutChanges returns a test for the findings about changed files, their sidecars and their runs.
// Against is what `git diff` takes. Without git or that revision, it returns nil.
func (a *app) aboutChanges(ctx context.Context, archive *schema.Archive, against string) func(*schema.Finding) bool {
	changed, err := disk.ChangedInGit(ctx, a.archive, against)
	if err != nil {
		return nil
	}
	touched := func(file string) bool {
		for dir := path.Dir(file); !changed[path.Join(dir, layout.Defaults)]; dir = path.Dir(dir) {
			if dir == "." {
				return changed[file] || changed[file+layout.SidecarSuffix]
			}
		}
		return true
	}
	newRuns := map[string]bool{}
	for _, r := range archive.Runs {
		newRuns[r.ID] = changed[r.Source.File]
	}
	return func(f *schema.Finding) bool {
		return touched(f.File) || slices.ContainsFunc(f.Related, func(id string) bool { return newRuns[id] })
	}
}
