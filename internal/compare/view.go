package compare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A View is a named query, for the home page and for tables in a README.
type View struct {
	Name, Title string
	Query       Query

	underLoad *bool
}

// ParseView checks a view's fields and metrics, and turns it into a query.
func ParseView(v schema.View) (View, error) {
	var errs []error
	dimension := func(name string, _ int) Dimension {
		d, err := ParseDimension(name)
		errs = append(errs, err)
		return d
	}
	q := Query{Rows: lo.Map(v.Rows, dimension), Columns: lo.Map(v.Columns, dimension)}
	if twice := lo.FindDuplicatesBy(q.axes(), func(d Dimension) string { return d.Name }); len(twice) > 0 && twice[0].Name != "" {
		errs = append(errs, fmt.Errorf("%s is named twice among the rows and columns", twice[0].Name))
	}
	for _, name := range slices.Sorted(maps.Keys(v.Where)) {
		q.Where = append(q.Where, Filter{dimension(name, 0), v.Where[name]})
	}
	for _, text := range v.Metrics {
		m, err := ParseMeasure(text)
		q.Measures, errs = append(q.Measures, m), append(errs, err)
	}
	return View{Name: v.Name, Title: cmp.Or(v.Title, v.Name), Query: q}, errors.Join(errs...)
}

// Views returns the owner's views, which loading has checked. Without any, it
// chooses views from what varies among the results, the fullest first.
func Views(defined []schema.View, results []*Result) []View {
	if len(defined) == 0 {
		return chooseViews(results)
	}
	return lo.FilterMap(defined, func(v schema.View, _ int) (View, bool) {
		view, err := ParseView(v)
		return view, err == nil
	})
}

// Tables returns the view's table for each workload, as TabulateEach does. A chosen
// view keeps to load tests, or to the other tests, and a workload that lacks its lead
// figure shows the one that it is known by.
func (v View) Tables(results []*Result) []*Table {
	if v.underLoad == nil {
		return TabulateEach(results, v.Query)
	}
	return lo.Map(TabulateEach(ofKind(results, *v.underLoad), v.Query), func(t *Table, _ int) *Table {
		own, q := t.Results(), t.Query
		lead := Lead(own)
		if len(t.Lead().Boards) > 0 || lead.Metric == "" || slices.Contains(q.Measures, lead) {
			return t
		}
		q.Measures = slices.Clone(q.Measures)
		q.Measures[t.Query.lead()] = lead
		return Tabulate(own, q)
	})
}

// ofKind returns the load tests or the others. A crash that does not say is both.
func ofKind(results []*Result, underLoad bool) []*Result {
	return lo.Filter(results, func(r *Result, _ int) bool {
		return r.Workload.LoadTest() == underLoad || r.Crashed() && r.Workload.Concurrency == Unknown
	})
}
