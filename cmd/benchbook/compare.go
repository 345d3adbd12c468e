package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

type compareOptions struct {
	format string
	cases  bool
}

func newCompareCommand(a *app) *cobra.Command {
	var opts compareOptions
	cmd := &cobra.Command{
		Use:   "compare RUN RUN...",
		Short: "Show runs side by side, with what differs between them",
		Long: `Show runs side by side: the settings that differ or are unknown, then each figure
against that of the first run. Figures get a ratio only if they are alike, and
otherwise the reason why not. RUN is an id from "benchbook list", or any unique
tail of one.`,
		Example: `  benchbook compare before.json/1 after.json/1
  benchbook compare stock/p512-o256-c1 tuned/p512-o256-c1 --format markdown`,
		Args: cobra.MinimumNArgs(2),
		RunE: answering(a, &opts, a.compare),
	}
	addFormatFlag(cmd, &opts.format, "text", "markdown", "json")
	cmd.Flags().BoolVar(&opts.cases, "cases", false, "also show each case of a figure (JSON always does)")
	return cmd
}

func (a *app) compare(archive *schema.Archive, tails []string, opts compareOptions) error {
	var runs []*schema.Run
	for _, tail := range tails {
		r, err := archive.Find(tail)
		if err != nil {
			return err
		}
		if slices.Contains(runs, r) {
			return usagef("%q is named twice; name two or more different runs", r.ID)
		}
		runs = append(runs, r)
	}
	compare.Rank(runs)
	rows := compare.Pooled(runs, compare.NewIndex(archive.Runs))
	if opts.format == "json" {
		return report.CompareJSON(a.stdout, runs, rows)
	}
	return report.Compare(runs, rows, opts.cases).Write(a.stdout, opts.format)
}
