package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/report"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/schema"
)

type tableOptions struct {
	queryOptions
	rows, columns       []string
	view, update, check string
}

func newTableCommand(a *app) *cobra.Command {
	var opts tableOptions
	cmd := &cobra.Command{
		Use:   "table",
		Short: "Set any facts against any others, or keep a README's tables current",
		Long: `Show one figure for each row and column: that of the median run among repeats.
A field is a fact such as model, a part of the workload such as depth, "workload",
"arm" or settings.NAME. Unless the workload is a row or column, the table keeps to
the one that fills most cells. Without --columns it is a ranking.

--update rewrites the text between <!-- benchbook:table VIEW --> and
<!-- /benchbook --> in a Markdown file. --check exits 1 if that is out of date.`,
		Example: `  benchbook table --rows model,quant --columns backend --where hardware=Desk
  benchbook table --rows concurrency --columns engine --metric ttft_s --stat p95
  benchbook table --view backends --format markdown
  benchbook table --update README.md`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := views.Parse(schema.View{Rows: opts.rows, Columns: opts.columns})
			if err != nil {
				return usageError{err}
			}
			if len(opts.rows) == 0 && cmp.Or(opts.view, opts.update, opts.check) == "" {
				return usagef("name the fields of --rows, a --view, or a file to --update or --check")
			}
			answer := func(archive *schema.Archive, _ []string) error { return a.table(archive, view, opts) }
			return a.answering(answer)(cmd, args)
		},
	}
	opts.addFlags(cmd, "text", "markdown", "json", "csv")
	opts.addMeasureFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&opts.rows, "rows", nil, "the `FIELDS` down the side")
	flags.StringSliceVar(&opts.columns, "columns", nil, "the `FIELDS` across the top")
	flags.StringVar(&opts.view, "view", "", "show the view with this `NAME`")
	flags.StringVar(&opts.update, "update", "", "rewrite the marked tables of the Markdown `FILE`")
	flags.StringVar(&opts.check, "check", "", "fail if a marked table of the Markdown `FILE` is out of date")
	cmd.MarkFlagsMutuallyExclusive("rows", "view", "update", "check")
	cmd.MarkFlagsMutuallyExclusive("columns", "view")
	for _, flag := range []string{"columns", "metric", "stat", "where", "format"} {
		cmd.MarkFlagsMutuallyExclusive(flag, "update", "check")
	}
	return cmd
}

func (a *app) table(archive *schema.Archive, view views.View, opts tableOptions) (err error) {
	if file := cmp.Or(opts.update, opts.check); file != "" {
		return a.markedTables(archive, file, opts.update != "")
	}
	results := compare.Results(archive.Runs)
	if view.Results = results; opts.view != "" {
		if view, err = findView(views.Home(archive.Views, results), opts.view); err != nil {
			return usageError{err}
		}
	}
	view.Query = view.Query.Narrow(opts.where)
	a.hintUnmatched(results, view.Query.Where)
	if opts.metric != "" || opts.stat != "" {
		m, err := opts.measure(compare.Select(view.Results, view.Query.Where))
		if err != nil {
			return err
		}
		view.Query.Measures = []compare.Measure{m}
	}
	return report.Grid(a.stdout, view.Table(), opts.format)
}

// findView returns the view of that name, or the first for an empty name.
func findView(list []views.View, name string) (views.View, error) {
	if i := slices.IndexFunc(list, func(v views.View) bool { return name == "" || v.Name == name }); i >= 0 {
		return list[i], nil
	}
	known := strings.Join(lo.Map(list, func(v views.View, _ int) string { return v.Name }), ", ")
	return views.View{}, fmt.Errorf("there is no view %q; the archive has %s, and views: in benchbook.yaml defines others",
		name, cmp.Or(known, "none"))
}
