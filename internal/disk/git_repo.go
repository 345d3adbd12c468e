package disk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/afero"
)

// A GitPlace is a folder within a git work tree.
type GitPlace struct {
	// Top is the work tree's root. Prefix leads from there to the folder, with
	// forward slashes, and is "." for the root itself.
	Top, Prefix string
}

// LocateInGit finds the work tree that holds a folder. The folder need not exist: a
// commit may delete it.
func LocateInGit(ctx context.Context, dir string) (GitPlace, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return GitPlace{}, err
	}
	existing := abs
	if missing := MissingFolders(afero.NewOsFs(), abs); missing != nil {
		existing = filepath.Dir(missing[len(missing)-1])
	}
	rest := abs[len(existing):]
	if existing, err = filepath.EvalSymlinks(existing); err != nil {
		return GitPlace{}, err
	}
	// A hook may get GIT_DIR without a work tree, and then git takes the folder
	// that it starts in for the root.
	start := existing
	if os.Getenv("GIT_DIR") != "" {
		start = "."
	}
	out, err := git(ctx, start, "rev-parse", "--show-toplevel")
	if err != nil {
		return GitPlace{}, err
	}
	top := filepath.FromSlash(strings.TrimSuffix(out, "\n"))
	prefix, err := filepath.Rel(top, filepath.Join(existing, rest))
	if err != nil || !filepath.IsLocal(prefix) {
		return GitPlace{}, fmt.Errorf("%s is outside the repository %s", dir, top)
	}
	return GitPlace{top, filepath.ToSlash(prefix)}, nil
}

// ChangedInGit returns the files below a folder that differ, relative to it. Against is what `git diff`
// takes: "--cached" for those of the next commit, or a revision.
func ChangedInGit(ctx context.Context, dir, against string) (map[string]bool, error) {
	p, err := LocateInGit(ctx, dir)
	if err != nil {
		return nil, err
	}
	out, err := git(ctx, p.Top, "diff", "--name-only", "--no-renames", "--no-relative", "-z", against, "--", p.Prefix)
	changed := map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		changed[p.within(name)] = true
	}
	return changed, err
}

// MainBranch returns the remote's default branch, else the current one, else "".
func (p GitPlace) MainBranch(ctx context.Context) string {
	out, err := git(ctx, p.Top, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
	if err != nil {
		out, _ = git(ctx, p.Top, "symbolic-ref", "--short", "HEAD") // It fails on a detached HEAD.
	}
	return strings.TrimPrefix(strings.TrimSpace(out), "origin/")
}

// HasBranch reports whether the repository or a remote of it has that branch.
func (p GitPlace) HasBranch(ctx context.Context, name string) bool {
	_, err := git(ctx, p.Top, "show-ref", "--quiet", name)
	return err == nil
}

// StartGit makes a folder a repository.
func StartGit(ctx context.Context, dir string) error {
	_, err := git(ctx, dir, "init", "--quiet", "--initial-branch=main")
	return err
}

func (p GitPlace) within(name string) string { return strings.TrimPrefix(name, p.Prefix+"/") }

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir = dir
	return cmd
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := command(ctx, dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}
