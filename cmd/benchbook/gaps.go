package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/gaps"
	"github.com/benchbook/benchbook/internal/plain"
)

type gapsOptions struct {
	format string
	limit  int
}

func newGapsCommand(a *app) *cobra.Command {
	var opts gapsOptions
	cmd := &cobra.Command{
		Use:   "gaps",
		Short: "List what is worth measuring, each with its command",
		Long: `List the runs whose figures are doubtful or missing, and the models that a machine
has not run, most useful first. Gaps that a re-measurement has answered come last.
Put your server's address in place of ` + gaps.ExampleURL + `.`,
		Example: `  benchbook gaps --limit 10
  benchbook gaps --format json | jq -r '.gaps[0].command'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.gaps(cmd.Context(), opts) },
	}
	cmd.Flags().StringVar(&opts.format, "format", "text", "text, markdown or json")
	cmd.Flags().IntVar(&opts.limit, "limit", 0, "show only the first `N` gaps")
	return cmd
}

func (a *app) gaps(ctx context.Context, opts gapsOptions) error {
	if err := oneOf("format", opts.format, "text", "markdown", "json"); err != nil {
		return err
	}
	if opts.limit < 0 {
		return usagef("--limit is %d; it cannot be negative", opts.limit)
	}
	archive, err := a.loadSound(ctx, true)
	if err != nil {
		return err
	}
	list := gaps.Find(archive)
	if opts.limit > 0 && len(list) > opts.limit {
		defer fmt.Fprintf(a.stderr, "These are the first %d of %s.\n", opts.limit, plain.Count(len(list), "gap"))
		list = list[:opts.limit]
	}
	if len(list) == 0 && len(archive.Runs) > 0 {
		fmt.Fprintln(a.stderr, "No run lacks anything that a measurement could add.")
	}
	write := map[string]func(io.Writer, []gaps.Gap) error{"text": gaps.Text, "markdown": gaps.Markdown, "json": gaps.JSON}[opts.format]
	if err := write(a.stdout, list); err != nil {
		return err
	}
	return errIfBlocked(archive)
}
