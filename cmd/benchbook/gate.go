package main

import (
	"context"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/gate"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

type gateOptions struct {
	format   string
	allow    []string
	ifNeeded bool
}

func newGateCommand(a *app) *cobra.Command {
	var opts gateOptions
	cmd := &cobra.Command{
		Use:   "gate EARLIER",
		Short: "Fail if the added runs are worse than those of an earlier copy",
		Long: `Hold the runs that the archive adds to EARLIER against the like results there,
whatever their versions and dates. The exit status is 1 for a loss beyond both
its allowance and the noise, for a new failure, and if nothing could be compared.
Each leading figure may lose 5%, unless --allow or the config's gate: says otherwise.`,
		Example: `  git worktree add --detach ../earlier main
  benchbook gate ../earlier/archive
  benchbook gate ../earlier/archive --allow 'ttft_s.p99=20%' --allow 3% --format markdown`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.gate(cmd.Context(), args[0], opts) },
	}
	addFormatFlag(cmd, &opts.format, "text", "markdown", "json")
	cmd.Flags().StringArrayVar(&opts.allow, "allow", nil,
		"the `LOSS` allowed in one figure, as 'ttft_s.p99=20%', or in each leading one, as 3%")
	cmd.Flags().BoolVar(&opts.ifNeeded, "if-needed", false, "do nothing unless the config has gate: and a run was added")
	return cmd
}

func (a *app) gate(ctx context.Context, earlier string, opts gateOptions) error {
	after, before, added, err := a.splitRuns(ctx, earlier)
	if err != nil {
		return err
	}
	// An archive's own figures are known only once it is loaded.
	allow, err := lo.MapErr(opts.allow, func(text string, _ int) (schema.Allowance, error) { return gate.ParseAllowance(text) })
	if err != nil {
		return usagef("--allow: %w", err)
	}
	if opts.ifNeeded && (after.Config.Gate == nil || len(added) == 0) {
		return nil
	}
	a.printErrors(a.stderr, after, blocks)
	verdict := gate.New(before, added, append(lo.FromPtr(after.Config.Gate).Allow, allow...))
	if err := report.Gate(a.stdout, verdict, after.Blocked(), opts.format); err != nil {
		return err
	}
	if !verdict.Passed() || after.Blocked() {
		return errReported
	}
	return nil
}
