package main

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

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
	var changed map[string]bool
	var beside errgroup.Group
	beside.Go(func() (err error) {
		changed, err = place.Changed(ctx)
		return err
	})
	index, err := place.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer index.Close()
	archive, err := a.loadFrom(ctx, index)
	if err := cmp.Or(err, beside.Wait()); err != nil {
		return nil, nil, err
	}
	return archive, concerns(archive, changed), nil
}

// sinceParentCommit returns a test for the findings about what has changed since
// HEAD's first parent. In a pull request's check HEAD is the merge commit, so that
// is the pull request's own work. Without git or a parent it returns nil.
func (a *app) sinceParentCommit(ctx context.Context, archive *schema.Archive) func(*schema.Finding) bool {
	cmd := exec.CommandContext(ctx, "git", "diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD^1", "--")
	cmd.Dir = a.archive
	out, err := cmd.Output()
	if err != nil {
		return nil
	}
	return concerns(archive, lo.SliceToMap(strings.Split(string(out), "\x00"), func(file string) (string, bool) { return file, true }))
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
	for _, file := range archive.Files {
		if changed[file.Path] {
			for _, r := range file.Runs {
				newRuns[r.ID] = true
			}
		}
	}
	return func(f *schema.Finding) bool {
		return touched(f.File) || slices.ContainsFunc(f.Related, func(id string) bool { return newRuns[id] })
	}
}

// startGit makes dir a git repository, and returns a note if it is none afterwards.
func startGit(ctx context.Context, dir string) string {
	switch place, err := disk.LocateInGit(ctx, dir); {
	case err == nil && place.Prefix == ".":
		return ""
	case err == nil:
		return fmt.Sprintf("%s lies within the repository %s. Hook and workflows work only at a repository's root: run `git init -b main` in it.", dir, place.Top)
	}
	cmd := exec.CommandContext(ctx, "git", "init", "--quiet", "--initial-branch=main")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Sprintf("run `git init -b main` in %s yourself; it failed here: %s", dir, cmp.Or(strings.TrimSpace(string(out)), err.Error()))
	}
	return ""
}
