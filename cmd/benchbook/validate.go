package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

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
	addFormatFlag(cmd, &opts.format, "text", "json", "github", "sarif")
	cmd.Flags().BoolVar(&opts.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVarP(&opts.verbose, "verbose", "v", false, "list each finding on a line of its own")
	cmd.Flags().BoolVar(&opts.staged, "staged", false, "judge what the git index holds, not the files on disk")
	return cmd
}

func (a *app) validate(ctx context.Context, opts validateOptions) error {
	load := a.load
	if opts.staged {
		load = a.loadStaged
	}
	archive, err := load(ctx)
	if err != nil {
		return err
	}
	r := report.New(archive, filepath.ToSlash(a.archive))
	r.Verbose, r.Colour = opts.verbose, colourful(a.stdout)
	switch {
	case opts.staged && !opts.strict: // With --strict every warning fails the command, so every one is shown.
		r.Focus = a.aboutChanges(ctx, archive, "--cached")
	case !opts.staged && opts.format == "github": // In a pull request's check HEAD is the merge commit, so this is its own work.
		r.Focus = a.aboutChanges(ctx, archive, "HEAD^1")
	}
	switch opts.format {
	case "text":
		err = r.Text(a.stdout)
	case "json":
		err = r.JSON(a.stdout)
	case "github":
		r.Dir = a.pathInRepository(ctx)
		err = r.GitHub(a.stdout)
		if c := r.Counts(); max(c.Errors, c.Warnings) > report.GitHubShows {
			a.notef("GitHub shows %d annotations of each level; this log has all errors (%d) and warnings (%d).",
				report.GitHubShows, c.Errors, c.Warnings)
		}
	case "sarif":
		r.Dir = a.pathInRepository(ctx)
		err = r.SARIF(a.stdout)
	}
	if err != nil {
		return err
	}
	a.hintIfEmpty(archive)
	if opts.format == "text" && !opts.staged {
		a.hintAtSuggest(archive)
	}
	switch counts := r.Counts(); {
	case counts.Errors > 0:
		return errReported
	case opts.strict && counts.Warnings > 0:
		return fmt.Errorf("--strict fails on warnings, and the archive has %d", r.Causes(schema.Warning))
	}
	return nil
}
