package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// queryOptions are the flags that table, versus and capacity share.
type queryOptions struct {
	format, metric, stat string
	where                []compare.Filter
}

func (o *queryOptions) addFlags(cmd *cobra.Command, formats ...string) {
	addFormatFlag(cmd, &o.format, formats...)
	cmd.Flags().Func("where", "keep results with `FIELD=VALUE`; repeat a field to allow several values", o.addFilter)
}

func (o *queryOptions) addMeasureFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.metric, "metric", "", "the `METRIC`, such as ttft_s (default: what most results are known by)")
	cmd.Flags().StringVar(&o.stat, "stat", "", "the statistic `STAT`, such as mean or p95 (default: each run's leading one)")
}

// measure returns the figure that the flags name, or else the one that the results are known by.
// An archive's own figures are known only once it is loaded.
func (o *queryOptions) measure(results []*compare.Result) (compare.Measure, error) {
	m, err := compare.ParseMeasure(strings.TrimSuffix(cmp.Or(o.metric, compare.Lead(results).Metric)+"."+o.stat, "."))
	if err != nil {
		return m, usageError{err}
	}
	return m, nil
}

// addFilter reads one value of --where.
func (o *queryOptions) addFilter(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("write FIELD=VALUE, such as hardware=Desk")
	}
	d, err := compare.ParseDimension(name)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(o.where, func(f compare.Filter) bool { return f.Dimension == d }); i >= 0 {
		o.where[i].Values = append(o.where[i].Values, value)
	} else {
		o.where = append(o.where, compare.Filter{Dimension: d, Values: []string{value}})
	}
	return nil
}

// hintUnmatched names each value of the filters that no result has, and those that exist.
func (a *app) hintUnmatched(results []*compare.Result, where []compare.Filter) {
	const listed = 12
	for _, f := range where {
		for _, value := range f.Values {
			if len(results) == 0 || len(compare.Select(results, []compare.Filter{{Dimension: f.Dimension, Values: []string{value}}})) > 0 {
				continue
			}
			// The list is cut, so the values that share most with the one asked for come first.
			shared := func(r *schema.Run) int {
				return lo.SumBy(strings.Fields(strings.ToLower(value)), func(word string) int {
					return len(word) * min(1, strings.Count(strings.ToLower(f.Text(r)), word))
				})
			}
			runs := f.Dimension.Values(results)
			slices.SortStableFunc(runs, func(x, y *schema.Run) int { return shared(y) - shared(x) })
			known := lo.Map(lo.Slice(runs, 0, listed), func(r *schema.Run, _ int) string {
				return fmt.Sprintf("%q", cmp.Or(f.Text(r), compare.Unset))
			})
			if len(runs) > listed {
				known = append(known, fmt.Sprintf("and %d more", len(runs)-listed))
			}
			fmt.Fprintln(a.stderr, plain.Line(fmt.Sprintf("No result has the %s %q. The archive has %s.", f.Name, value, strings.Join(known, ", "))))
		}
	}
}
