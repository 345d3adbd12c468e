package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/scaffold"
)

type initOptions struct {
	title, toolRepo string
	example         bool
}

func newInitCommand(a *app) *cobra.Command {
	var opts initOptions
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Start an archive repository that is ready to push",
		Long: `Start a git repository in DIR with an archive, a Makefile, a README, the
pre-commit config, and workflows that publish to GitHub Pages. Files that are
there already stay as they are. --archive names a folder within DIR.

Without --tool-repo the hook uses the installed benchbook, and the workflows
need the repository variables BENCHBOOK_REPO and BENCHBOOK_REV.`,
		Example: `  benchbook init my-benchmarks --example
  benchbook init . --tool-repo https://git.example.org/me/benchbook.git@v0.1.0`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.initRepository(cmd.Context(), args[0], opts) },
	}
	cmd.Flags().BoolVar(&opts.example, "example", false, "add two published result files, with their credits")
	cmd.Flags().StringVar(&opts.title, "title", "", "the site's `NAME` (default: the name of DIR)")
	cmd.Flags().StringVar(&opts.toolRepo, "tool-repo", "", "where hook and workflows get benchbook: a git `URL@REVISION`")
	return cmd
}

func (a *app) initRepository(ctx context.Context, dir string, opts initOptions) error {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	plan := scaffold.Options{
		Title:   plain.Line(cmp.Or(opts.title, filepath.Base(abs))),
		Archive: filepath.ToSlash(filepath.Clean(a.archive)),
		Example: opts.example,
	}
	if err := scaffold.CheckArchive(plan.Archive); err != nil {
		return usagef("--archive: %w", err)
	}
	if opts.toolRepo != "" {
		if plan.Tool, err = scaffold.ParseTool(opts.toolRepo); err != nil {
			return usagef("--tool-repo: %w", err)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("%s must be a folder that can be written: %w", dir, err)
	}
	repo, err := disk.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	files, err := scaffold.Write(repo, plan)
	for _, f := range files {
		if file := plain.Line(filepath.Join(dir, f.Path)); f.Kept {
			fmt.Fprintf(a.stdout, "Kept  %s, which was there already\n", file)
		} else {
			fmt.Fprintf(a.stdout, "Wrote %s\n", file)
		}
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(files, func(f scaffold.File) bool { return f.Path == "README.md" && !f.Kept }) {
		if err := a.fillReadme(ctx, dir, plan.Archive); err != nil {
			fmt.Fprintln(a.stderr, "note: the README's table is empty; run `make readme`: "+plain.Line(err.Error()))
		}
	}
	for _, note := range []string{startGit(ctx, dir), toolNote(plan.Tool)} {
		if note != "" {
			fmt.Fprintln(a.stderr, "note: "+plain.Line(note))
		}
	}
	a.printNextSteps(dir, plan.Archive)
	return nil
}

// fillReadme writes the table of a new README, so that the workflow's check passes.
func (a *app) fillReadme(ctx context.Context, dir, archive string) error {
	inside := *a
	inside.archive = filepath.Join(dir, archive)
	loaded, err := inside.load(ctx)
	if err == nil {
		_, err = refreshTables(loaded, filepath.Join(dir, "README.md"), true)
	}
	return err
}

func toolNote(tool scaffold.Tool) string {
	switch {
	case tool.URL == "":
		return "without --tool-repo, the workflows need the repository variables BENCHBOOK_REPO and BENCHBOOK_REV; see README.md."
	case tool.Local():
		return "GitHub cannot reach " + tool.URL + "; change it in the workflows before you push."
	case !tool.Pinned():
		return "--tool-repo names no version tag or commit, so the workflows follow " + tool.Revision +
			" and the hook uses the installed benchbook; URL@TAG pins both."
	}
	return ""
}

func (a *app) printNextSteps(dir, archive string) {
	flag := ""
	if archive != "archive" {
		flag = " --archive " + archive
	}
	fmt.Fprintf(a.stdout, `
Next, in %s:
  benchbook add FILE --hardware "my rig"%[2]s
or, for a folder of earlier results:
  benchbook add FOLDER --keep-going%[2]s
  benchbook suggest --write%[2]s
and then:
  make serve    to look at the site
  make readme   to update the README's table
  make hook     to check every commit
Then commit, set Settings > Pages > Source to "GitHub Actions", and push to main.
`, plain.Line(dir), flag)
}
