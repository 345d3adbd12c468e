package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

type estimateOptions struct {
	queryOptions
	hardware, model, quant string
}

func newEstimateCommand(a *app) *cobra.Command {
	var opts estimateOptions
	cmd := &cobra.Command{
		Use:   "estimate",
		Short: "Estimate what a model would give on a machine that has not run it",
		Long: `Estimate a speed from the archive's other results, with a range and the runs that
it rests on. The machine may also be a card of the catalogue. The range comes from
leaving each measured cell out in turn. --where chooses the workload or the engine.`,
		Example: `  benchbook estimate --hardware "RTX 5090" --model Qwen3-8B --quant Q4_K_M
  benchbook estimate --hardware Desk --model gpt-oss-20b --metric prefill_tps --where depth=8192`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if strings.TrimSpace(opts.hardware) == "" || strings.TrimSpace(opts.model) == "" {
				return usagef("give --hardware and --model")
			}
			answer := func(archive *schema.Archive, _ []string) error { return a.estimate(archive, opts) }
			return a.answering(answer)(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&opts.hardware, "hardware", "", "the `NAME` of a machine of the archive, or of a card")
	flags.StringVar(&opts.model, "model", "", "the model's `NAME`")
	flags.StringVar(&opts.quant, "quant", "", "the `QUANT` (default: the model's commonest)")
	flags.StringVar(&opts.metric, "metric", schema.DecodeTPS, "the `METRIC`, a speed or a time")
	opts.addFlags(cmd, "text", "markdown", "json")
	return cmd
}

func (a *app) estimate(archive *schema.Archive, opts estimateOptions) error {
	results := compare.Results(archive.Runs)
	m, err := opts.measure(results)
	if err != nil {
		return err
	}
	if !estimate.Supports(m.Metric) {
		return usagef("--metric is %q; only a speed or a time can be estimated", m.Metric)
	}
	whole := estimate.New(archive, results)
	setup := estimate.Setup(whole.Machine(opts.hardware), whole.Weights(opts.model, opts.quant))
	est := estimate.New(archive, compare.Select(results, opts.where)).Of(setup, m)
	if est.Method == "" && est.Fit != estimate.TooLarge {
		opts.where = slices.Concat(opts.where, []compare.Filter{
			{Dimension: compare.ByMachine, Values: []string{setup.Hardware.Value}},
			{Dimension: compare.ByModel, Values: []string{setup.Model.Value}},
		})
	}
	a.hintUnmatched(results, opts.where)
	return report.Estimate(a.stdout, est, m, opts.format)
}
