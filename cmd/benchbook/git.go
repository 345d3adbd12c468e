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

// loadStaged also returns a test for the findings that the commit concerns.
func (a *app) loadStaged(ctx context.Context) (*schema.Archive, func(*schema.Finding) bool, error) {
	place, err := disk.LocateInGit(ctx, a.archive)
	if err != nil {
		return nil, nil, fmt.Errorf("--staged needs a git repository: %w", err)
	}
	changed, err := place.Changed(ctx, "--cached")
	if err != nil {
		return nil, nil, err
	}
	index, err := place.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer index.Close()
	archive, err := a.loadFrom(ctx, index)
	if err != nil {
		return nil, nil, err
	}
	return archive, concerns(archive, changed), nil
}

// sinceParentCommit returns a test for the findings about what has changed since
// HEAD's first parent. In a pull request's check HEAD is the merge commit, so that
// is the pull request's own work. Without git or a parent it returns nil.
func (a *app) sinceParentCommit(ctx context.Context, archive *schema.Archive) func(*schema.Finding) bool {
	if place, err := disk.LocateInGit(ctx, a.archive); err == nil {
		if changed, err := place.Changed(ctx, "HEAD^1"); err == nil {
			return concerns(archive, changed)
		}
	}
	return nil
}

// concerns returns a test for the findings about changed files, their sidecars and their runs.
func concerns(archive *schema.Archive, changed map[string]bool) func(*schema.Finding) bool {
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
