package main

import (
	"github.com/samber/lo"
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
config's targets apply. A cost needs the machine's price_per_hour in the config.
cost_per_mtok is that of output tokens, and cost_per_mtok_all counts prompts too.`,
		Example: `  benchbook capacity --target 'ttft_s.p95<=2' --sort cost_per_mtok_all
  benchbook capacity --target 'ttft_s.p99<=5' --target 'decode_tps>=20' --where hardware=Desk`,
		Args: cobra.NoArgs,
		RunE: a.answering(func(archive *schema.Archive, _ []string) error { return a.capacity(archive, opts) }),
	}
	opts.addFlags(cmd, "text", "markdown", "json")
	cmd.Flags().StringArrayVar(&opts.targets, "target", nil, "a `LIMIT` such as 'ttft_s.p95<=2'; repeat it for several")
	addChoiceFlag(cmd, &opts.sort, "sort", "the `ORDER`", schema.CostPerMillion, schema.CostOfAllTokens, "load")
	return cmd
}

func (a *app) capacity(archive *schema.Archive, opts capacityOptions) error {
	// An archive's own figures are known only once it is loaded.
	targets, err := lo.MapErr(opts.targets, func(text string, _ int) (schema.Target, error) { return compare.ParseTarget(text) })
	if err != nil {
		return usagef("--target: %w", err)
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
