package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/export"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

type listOptions struct {
	format, sort                             string
	hardware, model, quant, engine, workload string
	ranked                                   bool
	limit                                    uint
}

func newListCommand(a *app) *cobra.Command {
	var opts listOptions
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List runs with their ids, leading figures and ranks",
		Long: `List runs, each with the figure that it is known by and its rank among like
figures. A filter matches any part of a name, in either letter case. JSON is
the export's format, with only the listed runs.`,
		Example: `  benchbook list --model qwen --ranked
  benchbook list --workload tg128 --sort decode_tps --limit 10 --format markdown`,
		Args: cobra.NoArgs,
		RunE: a.answering(func(archive *schema.Archive, _ []string) error { return a.list(archive, opts) }),
	}
	flags := cmd.Flags()
	addFormatFlag(cmd, &opts.format, "text", "markdown", "json")
	flags.StringVar(&opts.hardware, "hardware", "", "only machines or accelerators with `TEXT` in their name")
	flags.StringVar(&opts.model, "model", "", "only models with `TEXT` in their name")
	flags.StringVar(&opts.quant, "quant", "", "only quants with `TEXT` in their name")
	flags.StringVar(&opts.engine, "engine", "", "only runs with `TEXT` in their engine, backend or version")
	flags.StringVar(&opts.workload, "workload", "", "only workloads with `TEXT` in their description")
	flags.BoolVar(&opts.ranked, "ranked", false, "only complete runs that are neither duplicates nor superseded")
	flags.StringVar(&opts.sort, "sort", "", "show `METRIC`, such as ttft_s, and put the best first")
	flags.UintVar(&opts.limit, "limit", 0, "show only the first `N` runs")
	return cmd
}

func (o listOptions) matches(r *schema.Run, _ int) bool {
	has := func(name, part string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(part)) }
	return (r.Counts() || !o.ranked) && (has(show.Hardware(r), o.hardware) || has(r.Accelerator.String(), o.hardware)) &&
		has(show.Model(r), o.model) && has(r.Quant.Value, o.quant) && has(show.Engine(r), o.engine) &&
		has(compare.WorkloadOf(r).String(), strings.ReplaceAll(o.workload, "≈", ""))
}

func (a *app) list(archive *schema.Archive, opts listOptions) error {
	compare.Rank(archive.Runs)
	runs, pick, metric := lo.Filter(archive.Listed(), opts.matches), compare.Headline, ""
	if opts.sort != "" {
		by, err := compare.ParseMeasure(opts.sort)
		if err != nil {
			return usagef("--sort is %q: %w", opts.sort, err)
		}
		pick, metric = by.Of, by.Metric
	}
	ranks := compare.RunRanks(compare.Results(archive.Runs), pick)
	if metric != "" {
		sortRuns(runs, metric, ranks)
	}
	runs, cut := limited(runs, opts.limit, "run")
	defer fmt.Fprint(a.stderr, cut)
	switch {
	case opts.format == "json":
		return export.JSON(a.stdout, &schema.Archive{Runs: runs})
	case len(runs) > 0:
		return report.List(a.stdout, runs, ranks, opts.format)
	case len(archive.Runs) > 0:
		fmt.Fprintf(a.stderr, "No run matches; the archive has %s.\n", plain.Count(len(archive.Listed()), "run"))
	}
	return nil
}

// sortRuns puts the best figure first. Figures that may not be ranked follow
// those that may, and runs without the metric come last.
func sortRuns(runs []*schema.Run, metric string, ranks map[*schema.Run]compare.RunRank) {
	sign := -float64(cmp.Or(schema.Define(metric).Better, schema.Higher))
	place := func(r *schema.Run) (tier int, value float64) {
		s := ranks[r]
		if s.Own == nil {
			return 2, 0
		}
		return 1 - min(s.Place, 1), sign * s.Figure().Value
	}
	slices.SortStableFunc(runs, func(a, b *schema.Run) int {
		tierA, valueA := place(a)
		tierB, valueB := place(b)
		return cmp.Or(tierA-tierB, cmp.Compare(valueA, valueB))
	})
}
