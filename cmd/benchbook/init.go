package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/gitignore"
	"github.com/benchbook/benchbook/internal/intake"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/scaffold"
)

type initOptions struct {
	title, toolRepo string
	example, here   bool
}

func newInitCommand(a *app) *cobra.Command {
	var opts initOptions
	cmd := &cobra.Command{
		Use:   "init --here | DIR",
		Short: "Set up your repository of results, or start a new one",
		Long: `With --here, add benchbook.yaml, the pre-commit config and workflows to the
repository in this folder. Its results are read where they are, and a Pages
site that it has stays, with ours beside it.

With DIR, start a git repository there, with an archive to add results to, a
Makefile and a README. --archive names a folder within DIR.

Files that are there already stay as they are.`,
		Example: `  benchbook init --here --tool-repo https://git.example.org/me/benchbook.git@v0.1.0
  benchbook init my-benchmarks --example`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, named := ".", cmd.Flags().Changed("archive")
			if len(args) == 1 {
				dir = args[0]
			}
			switch {
			case !opts.here && len(args) == 0:
				return usagef("name a folder to start a repository in, or use --here")
			case opts.here && (filepath.Clean(dir) != "." || named && filepath.Clean(a.archive) != "."):
				return usagef("--here is for the current folder, and takes no other")
			case opts.here:
				a.archive = "."
			case !named:
				a.archive = defaultArchive(dir)
			}
			return a.initRepository(cmd.Context(), dir, opts)
		},
	}
	cmd.Flags().BoolVar(&opts.here, "here", false, "read the results of this folder's repository in place")
	cmd.Flags().BoolVar(&opts.example, "example", false, "add two published result files, with their credits")
	cmd.Flags().StringVar(&opts.title, "title", "", "the site's `NAME` (default: the folder's)")
	cmd.Flags().StringVar(&opts.toolRepo, "tool-repo", "", "where hook and workflows get benchbook: a git `URL@REVISION`")
	cmd.MarkFlagsMutuallyExclusive("here", "example")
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
		Branch:  "main",
		Tool:    scaffold.OwnSource(),
	}
	if err := scaffold.CheckArchive(plan.Archive); err != nil {
		return usagef("--archive: %w", err)
	}
	if opts.toolRepo != "" {
		if plan.Tool, err = scaffold.ParseTool(opts.toolRepo); err != nil {
			return usagef("--tool-repo: %w", err)
		}
	}
	place, outsideGit := disk.LocateInGit(ctx, dir)
	if place.Prefix == "." {
		plan.Branch, plan.PagesBranch = cmp.Or(place.MainBranch(ctx), plan.Branch), place.HasBranch(ctx, "gh-pages")
	} else if outsideGit == nil && opts.here {
		return usagef("workflows work only at a repository's root; run this in %s", place.Top)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("%s must be a folder that can be written: %w", dir, err)
	}
	repo, err := disk.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	if err := a.planInPlace(ctx, repo, &plan, opts.here); err != nil {
		return err
	}
	written, err := scaffold.Write(repo, plan)
	for _, file := range written.Wrote {
		fmt.Fprintf(a.stdout, "Wrote %s\n", plain.Line(filepath.Join(dir, file)))
	}
	for _, file := range written.Kept {
		fmt.Fprintf(a.stdout, "Kept  %s, which was there already\n", plain.Line(filepath.Join(dir, file)))
	}
	if err != nil {
		return err
	}
	// The owner's .gitignore stays as it is. A site that git tracks is committed on purpose.
	if rules := gitignore.New(repo.FS()); !rules.Tracks(written.Out) && !rules.Excludes(written.Out+"/index.html", false) {
		a.notef("add /%s/ to your .gitignore, so that the built site is not committed.", written.Out)
	}
	if slices.Contains(written.Wrote, "README.md") {
		if err := fillReadme(ctx, dir, plan.Archive); err != nil {
			a.notef("the README's table is empty; run `make readme`: %v", err)
		}
	}
	if n := len(plan.Accept); n > 0 && slices.Contains(written.Wrote, layout.Config) {
		a.notef("benchbook.yaml accepts %s about copies or broken files; `benchbook validate --verbose` shows them.", plain.Count(n, "error"))
	}
	if outsideGit != nil {
		if err := disk.StartGit(ctx, dir); err != nil {
			a.notef("run `git init -b main` in %s yourself; it failed here: %v", dir, err)
		}
	} else if place.Prefix != "." {
		a.notef("%s lies within the repository %s. Hook and workflows work only at a repository's root: run `git init -b main` in it.",
			dir, place.Top)
	}
	a.noteTool(plan.Tool)
	a.printNextSteps(dir, written)
	a.printPublishing(plan.Branch, written.Pages)
	return nil
}

// planInPlace decides what is read in place: with --here, and where an archive at the
// repository's root has results that a new results/ folder would hide.
func (a *app) planInPlace(ctx context.Context, repo afero.Fs, plan *scaffold.Options, here bool) error {
	hasResultsDir, _ := afero.IsDir(repo, layout.Results)
	if plan.Archive != "." || !here && hasResultsDir && layout.Sources(repo) == nil {
		return nil
	}
	bar := a.progress("Looking")
	defer bar.clear()
	survey, found, err := intake.SurveyOf(ctx, repo, ingest.Options{Progress: bar.update})
	if plan.InPlace = here || found; plan.InPlace {
		plan.Survey, plan.Example = survey, false
	}
	return err
}

// fillReadme writes the table of a new README.
func fillReadme(ctx context.Context, dir, archive string) error {
	loaded, err := (&app{archive: filepath.Join(dir, archive)}).load(ctx)
	if err == nil {
		_, err = refreshTables(loaded, filepath.Join(dir, "README.md"), true)
	}
	return err
}

func (a *app) noteTool(tool scaffold.Tool) {
	switch {
	case tool.URL == "":
		a.notef("the workflows must know where to get benchbook; fill in BENCHBOOK_REPO and BENCHBOOK_REV in them, as --tool-repo does.")
	case tool.Local():
		a.notef("GitHub cannot reach %s; change it in the workflows before you push.", tool.URL)
	case !tool.Pinned():
		a.notef("--tool-repo names no version tag or commit, so the workflows follow %s and the hook uses the installed benchbook; "+
			"URL@TAG pins both.", tool.Revision)
	}
}

// printNextSteps names only commands that work with what was written.
func (a *app) printNextSteps(dir string, repo *scaffold.Repository) {
	flag, heading := "", "Next:"
	if repo.Archive != defaultArchive(dir) {
		flag = " --archive " + repo.Archive
	}
	if dir != "." {
		heading = "Next, in " + plain.Line(dir) + ":"
	}
	fmt.Fprintf(a.stdout, "\n%s\n", heading)
	steps := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	step := func(command, purpose string) { fmt.Fprintf(steps, "  %s\t# %s\n", command, purpose) }
	if repo.InPlace {
		step("benchbook suggest --ask --write"+flag, "to name machines and map columns")
	} else {
		step(`benchbook add FILE --hardware "my rig"`+flag, "to add a result")
		step("benchbook add FOLDER --keep-going"+flag, "or many, and then")
		step("benchbook suggest --write"+flag, "to take facts from their paths")
	}
	step("benchbook serve"+flag, "to look at the site")
	if _, err := exec.LookPath("pre-commit"); err == nil && slices.Contains(repo.Wrote, ".pre-commit-config.yaml") {
		step("pre-commit install", "to check every commit")
	} else if slices.Contains(repo.Wrote, "Makefile") {
		step("make hook", "to check every commit")
	}
	_ = steps.Flush() // It fails only if nobody reads the output.
}

func (a *app) printPublishing(branch string, pages scaffold.Pages) {
	switch folder := pages.Built + "/" + pages.Subfolder; pages.Publisher {
	case "":
		fmt.Fprintf(a.stdout, "Then commit, set Settings > Pages > Source to \"GitHub Actions\", and push to %s.\n", plain.Line(branch))
	case scaffold.PagesBranch:
		fmt.Fprintf(a.stdout, "Your site is published from the branch gh-pages, so leave Settings > Pages as it is. Ours is not published\n"+
			"until you run this in the course of each update of that branch:\n  benchbook site --out %s\n", folder)
	default:
		fmt.Fprintf(a.stdout, "Your site is published by %s, so leave Settings > Pages as it is. Ours is not published\n"+
			"until you add this step there, after your site is built and before it is uploaded:\n"+
			"      - uses: ./.github/actions/benchbook\n        with:\n          path: %s\n", plain.Line(pages.Publisher), folder)
	}
	if pages.Folder != "" {
		fmt.Fprintf(a.stdout, "Your site in %s/ keeps its address, and ours appears below it, at %s/.\n", pages.Folder, pages.Subfolder)
	}
}
