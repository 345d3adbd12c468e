package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

func newGapsCommand(a *app) *cobra.Command {
	var format string
	var limit uint
	cmd := &cobra.Command{
		Use:   "gaps",
		Short: "List what is worth measuring, each with its command",
		Long: `List the runs whose figures are doubtful or missing, and the models that a machine
has not run, most useful first. Gaps that a re-measurement has answered come last.
Put your server's address in place of ` + gaps.ExampleURL + `.`,
		Example: `  benchbook gaps --limit 10
  benchbook gaps --format json | jq -r '.gaps[0].command'`,
		Args: cobra.NoArgs,
		RunE: a.answering(func(archive *schema.Archive, _ []string) error {
			list, cut := limited(gaps.Find(archive), limit, "gap")
			defer fmt.Fprint(a.stderr, cut)
			if len(list) == 0 && len(archive.Runs) > 0 {
				fmt.Fprintln(a.stderr, "No run lacks anything that a measurement could add.")
			}
			return report.Gaps(a.stdout, list, format)
		}),
	}
	addFormatFlag(cmd, &format, "text", "markdown", "json")
	cmd.Flags().UintVar(&limit, "limit", 0, "show only the first `N` gaps")
	return cmd
}
