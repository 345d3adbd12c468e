package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/export"
)

type exportOptions struct {
	format    string
	keepGoing bool
}

func newExportCommand(a *app) *cobra.Command {
	var opts exportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print all runs as JSON or CSV",
		Long: `Print every run with its figures, their sources, cohorts and ranks. What is
unknown is null or an empty cell, and a metric that was not recorded is absent.
The CSV has one line for each figure.`,
		Example: `  benchbook export --format json | jq '.runs[].id'
  benchbook export --format csv > figures.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.export(cmd.Context(), opts) },
	}
	addFormatFlag(cmd, &opts.format, "json", "csv")
	cmd.Flags().BoolVar(&opts.keepGoing, "keep-going", false, "print what is sound although some files or rows are not")
	return cmd
}

func (a *app) export(ctx context.Context, opts exportOptions) error {
	archive, err := a.loadSound(ctx, opts.keepGoing)
	if err != nil {
		return err
	}
	compare.Rank(archive.Runs)
	if opts.format == "csv" {
		return cmp.Or(export.CSV(a.stdout, archive), errIfBlocked(archive))
	}
	return cmp.Or(export.JSON(a.stdout, archive), errIfBlocked(archive))
}
