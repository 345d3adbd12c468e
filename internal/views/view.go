// Package views decides which questions a page opens with. It stands between the results
// and package show, and is pure.
package views

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// A View is a question about some results, for a page or a README.
type View struct {
	Name, Title string
	Query       compare.Query
	Results     []*compare.Result
}

// Table returns the view's table under its first workload.
func (v View) Table() *compare.Table { return compare.Tabulate(v.Results, v.Query) }

// Tables returns the view's table under each workload.
func (v View) Tables() []*compare.Table { return compare.TabulateEach(v.Results, v.Query) }

// Parse checks the fields and metrics of an owner's view, and turns it into a query.
func Parse(v schema.View) (View, error) {
	var errs []error
	dimension := func(name string, _ int) compare.Dimension {
		d, err := compare.ParseDimension(name)
		errs = append(errs, err)
		return d
	}
	q := compare.Query{Rows: lo.Map(v.Rows, dimension), Columns: lo.Map(v.Columns, dimension)}
	if twice := lo.FindDuplicates(lo.Compact(q.Axes())); len(twice) > 0 {
		errs = append(errs, fmt.Errorf("%s is named twice among the rows and columns", twice[0].Name))
	}
	for _, name := range slices.Sorted(maps.Keys(v.Where)) {
		q.Where = append(q.Where, compare.Filter{Dimension: dimension(name, 0), Values: v.Where[name]})
	}
	for _, text := range v.Metrics {
		m, err := compare.ParseMeasure(text)
		q.Measures, errs = append(q.Measures, m), append(errs, err)
	}
	return View{Name: v.Name, Title: cmp.Or(v.Title, v.Name), Query: q}, errors.Join(errs...)
}

// Home returns the owner's views, which loading has checked. Without any, it chooses
// the archive's main question and those that follow it.
func Home(defined []schema.View, results []*compare.Result) (list []View) {
	if len(defined) == 0 {
		return chooseForHome(results)
	}
	for _, own := range defined {
		if v, err := Parse(own); err == nil {
			v.Results = results
			list = append(list, v)
		}
	}
	return list
}
