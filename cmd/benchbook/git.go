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
	return archive, func(f *schema.Finding) bool {
		return touched(f.File) || slices.ContainsFunc(f.Related, func(id string) bool { return newRuns[id] })
	}, nil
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
