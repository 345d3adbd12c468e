package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

func newVersusCommand(a *app) *cobra.Command {
	var opts queryOptions
	cmd := &cobra.Command{
		Use:   "versus FACT A B",
		Short: "Say which of two machines, engines or settings is faster",
		Long: `Compare B with A over the pairs of results that differ in FACT alone. FACT is
hardware, model, quant, engine, backend, another fact of a setup, or settings.NAME.
The value "unset" stands for results that do not record it.`,
		Example: `  benchbook versus hardware Desk Loft
  benchbook versus engine vLLM SGLang --metric ttft_s --stat p95 --where concurrency=32
  benchbook versus settings.expert_parallel unset on`,
		Args: cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			fact, err := compare.ParseDimension(args[0])
			switch {
			case err != nil:
				return usageError{err}
			case !fact.OfSetup():
				return usagef("%s is no part of a setup, so its values have no ratio; see them with `benchbook table --rows %[1]s`", fact.Name)
			case strings.EqualFold(args[1], args[2]):
				return usagef("%q is named twice; name two different values", args[1])
			}
			answer := func(archive *schema.Archive, args []string) error { return a.versus(archive, fact, args[1:], opts) }
			return a.answering(answer)(cmd, args)
		},
	}
	opts.addFlags(cmd, "text", "markdown", "json")
	opts.addMeasureFlags(cmd)
	return cmd
}

func (a *app) versus(archive *schema.Archive, fact compare.Dimension, values []string, opts queryOptions) error {
	results := compare.Results(archive.Runs)
	where := append(opts.where, compare.Filter{Dimension: fact, Values: values})
	a.hintUnmatched(results, where)
	results = compare.Select(results, where)
	m, err := opts.measure(results)
	if err != nil {
		return err
	}
	return report.Versus(a.stdout, compare.Compare(results, fact, values[0], values[1], m), opts.format)
}
