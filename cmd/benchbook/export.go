package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/export"
)

func newExportCommand(a *app) *cobra.Command {
	var format string
	var keepGoing bool
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print all runs as JSON or CSV",
		Long: `Print every run with its figures, their sources, cohorts and ranks. What is
unknown is null or an empty cell, and a metric that was not recorded is absent.
The CSV has one line for each figure.`,
		Example: `  benchbook export --format json | jq '.runs[].id'
  benchbook export --format csv > figures.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			archive, err := a.loadSound(cmd.Context(), keepGoing)
			if err != nil {
				return err
			}
			compare.Rank(archive.Runs)
			if format == "csv" {
				return cmp.Or(export.CSV(a.stdout, archive), errIfBlocked(archive))
			}
			return cmp.Or(export.JSON(a.stdout, archive), errIfBlocked(archive))
		},
	}
	addFormatFlag(cmd, &format, "json", "csv")
	cmd.Flags().BoolVar(&keepGoing, "keep-going", false, "print what is sound although some files or rows are not")
	return cmd
}
