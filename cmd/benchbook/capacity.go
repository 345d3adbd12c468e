package main

import (
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

type capacityOptions struct {
	queryOptions
	targets []string
	sort    string
}

func newCapacityCommand(a *app) *cobra.Command {
	var opts capacityOptions
	cmd := &cobra.Command{
		Use:   "capacity",
		Short: "Find the cheapest setup and load within your targets",
		Long: `For each sweep over request rate or users, show the highest measured load up to
which every target holds, and the cost at that load. Nothing is interpolated.
Limits are in the metric's unit, so times are in seconds. Without --target, the
config's targets apply. A cost needs the machine's price_per_hour in the config.`,
		Example: `  benchbook capacity --target 'ttft_s.p95<=2' --sort cost_per_mtok_all
  benchbook capacity --target 'ttft_s.p99<=5' --target 'decode_tps>=20' --where hardware=Desk`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneOf("sort", opts.sort, schema.CostPerMillion, schema.CostOfAllTokens, "load"); err != nil {
				return err
			}
			answer := func(archive *schema.Archive, _ []string) error { return a.capacity(archive, opts) }
			return a.answering(answer)(cmd, args)
		},
	}
	opts.addFlags(cmd, "text", "markdown", "json")
	cmd.Flags().StringArrayVar(&opts.targets, "target", nil, "a `LIMIT` such as 'ttft_s.p95<=2'; repeat it for several")
	cmd.Flags().StringVar(&opts.sort, "sort", schema.CostPerMillion,
		"the `ORDER`: cost_per_mtok (of output tokens), cost_per_mtok_all or load")
	return cmd
}

func (a *app) capacity(archive *schema.Archive, opts capacityOptions) error {
	var targets []schema.Target
	for _, text := range opts.targets { // An archive's own figures are known only once it is loaded.
		t, err := compare.ParseTarget(text)
		if err != nil {
			return usagef("--target: %w", err)
		}
		targets = append(targets, t)
	}
	if len(targets) == 0 {
		if targets = archive.Targets; len(targets) == 0 {
			return usagef("give a limit, such as --target 'ttft_s.p95<=2', or list some under targets: in benchbook.yaml")
		}
	}
	results := compare.Results(archive.Runs)
	a.hintUnmatched(results, opts.where)
	r := report.Capacities{Targets: targets, Currency: archive.Config.Currency}
	if opts.sort != "load" {
		r.Cost = opts.sort
	}
	return r.Write(a.stdout, compare.Select(results, opts.where), opts.format)
}
