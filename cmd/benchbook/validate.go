package main

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/gitindex"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

type validateOptions struct {
	format                  string
	strict, verbose, staged bool
}

func newValidateCommand(a *app) *cobra.Command {
	var opts validateOptions
	cmd := &cobra.Command{
		Use:   "validate",
		Short: "Check the archive, and report its findings",
		Long: `Check every file against its schema, and audit the runs: duplicates, missing
telemetry, figures that contradict each other, cached prompts and credentials.
Any error gives exit status 1.`,
		Example: `  benchbook validate
  benchbook validate --strict --verbose
  benchbook validate --staged            # what the next commit holds
  benchbook validate --format github     # annotations in a workflow`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.validate(cmd.Context(), opts) },
	}
	cmd.Flags().StringVar(&opts.format, "format", "text", "text, json, github or sarif")
	cmd.Flags().BoolVar(&opts.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVarP(&opts.verbose, "verbose", "v", false, "list each finding on a line of its own")
	cmd.Flags().BoolVar(&opts.staged, "staged", false, "judge what the git index holds, not the files on disk")
	return cmd
}

func (a *app) validate(ctx context.Context, opts validateOptions) error {
	if err := oneOf("format", opts.format, "text", "json", "github", "sarif"); err != nil {
		return err
	}
	var (
		archive *schema.Archive
		err     error
		text    = report.TextOptions{Verbose: opts.verbose, Colour: colourful(a.stdout)}
	)
	if opts.staged {
		archive, text.Focus, err = a.loadStaged(ctx)
	} else {
		archive, err = a.load(ctx)
	}
	if err != nil {
		return err
	}
	if opts.strict {
		text.Focus = nil // Every warning fails the command, so every one is shown.
	}

	r := report.New(archive, filepath.ToSlash(a.archive))
	switch opts.format {
	case "text":
		err = r.Text(a.stdout, text)
	case "json":
		err = r.JSON(a.stdout)
	case "github":
		r.Dir = a.pathInRepository(ctx)
		err = r.GitHub(a.stdout)
	case "sarif":
		r.Dir = a.pathInRepository(ctx)
		err = r.SARIF(a.stdout)
	}
	if err != nil {
		return err
	}
	a.hintIfEmpty(archive)
	switch counts := r.Counts(); {
	case counts.Errors > 0:
		return errReported
	case opts.strict && counts.Warnings > 0:
		return fmt.Errorf("--strict fails on warnings, and the archive has %d", counts.Warnings)
	}
	return nil
}

// pathInRepository falls back on the path as it was given where there is no git.
func (a *app) pathInRepository(ctx context.Context) string {
	if place, err := gitindex.Locate(ctx, a.archive); err == nil {
		return place.Prefix
	}
	return filepath.ToSlash(a.archive)
}

// loadStaged also returns a test for the findings that the commit concerns.
func (a *app) loadStaged(ctx context.Context) (*schema.Archive, func(*schema.Finding) bool, error) {
	place, err := gitindex.Locate(ctx, a.archive)
	if err != nil {
		return nil, nil, fmt.Errorf("--staged needs a git repository: %w", err)
	}
	changed, err := place.Changed(ctx)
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
