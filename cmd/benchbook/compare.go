package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/schema"
)

func newCompareCommand(a *app) *cobra.Command {
	var format string
	var cases bool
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
		RunE: a.answering(func(archive *schema.Archive, tails []string) error {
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
			return report.Compare(a.stdout, runs, compare.Pooled(runs, compare.NewIndex(archive.Runs)), cases, format)
		}),
	}
	addFormatFlag(cmd, &format, "text", "markdown", "json")
	cmd.Flags().BoolVar(&cases, "cases", false, "also show each case of a figure (JSON always does)")
	return cmd
}
