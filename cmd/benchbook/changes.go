package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/gate"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

func newChangesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "changes EARLIER",
		Short: "Summarise the runs that were added since an earlier copy",
		Long: `Compare the archive with an earlier copy of its folder, and print as Markdown
the runs that were added, changed or removed. The workflow for pull requests
writes this into its summary. Errors in either copy do not fail the command.`,
		Example: `  git worktree add --detach ../earlier main
  benchbook changes ../earlier/archive`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			before, after, err := a.loadWithEarlier(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return report.Between(before.Runs, after.Runs).Markdown(a.stdout, after)
		},
	}
}

// loadWithEarlier loads an earlier copy and then the archive. In that order each is read by its own
// config's `metrics`, and the archive's hold from then on; see schema.Declare.
func (a *app) loadWithEarlier(ctx context.Context, earlier string) (before, after *schema.Archive, err error) {
	if before, err = (&app{archive: earlier}).load(ctx); err != nil {
		return nil, nil, fmt.Errorf("the earlier copy: %w", err)
	}
	defined := schema.OwnMetrics(before.Runs)
	after, err = a.load(ctx)
	gate.BarChangedUnits(before.Runs, defined)
	return before, after, err
}
