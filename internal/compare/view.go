package compare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// A View is a named query, for the home page and for tables in a README.
type View struct {
	Name, Title string
	Query       Query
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
	return View{v.Name, cmp.Or(v.Title, v.Name), q}, errors.Join(errs...)
}

const (
	// maxViews bounds the views that are chosen, and maxViewColumns the models that
	// stand side by side in one. The pages of machines and models show the rest.
	maxViews, maxViewColumns = 8, 8
	// fewMachines is the most machines that are columns; more are rows.
	fewMachines = 4
)

// Views returns the owner's views, which loading has checked. Without any, it
// chooses views from what varies among the results, the fullest first.
func Views(defined []schema.View, results []*Result) []View {
	if len(defined) > 0 {
		return lo.FilterMap(defined, func(v schema.View, _ int) (View, bool) {
			view, err := ParseView(v)
			return view, err == nil
		})
	}
	var all []proposal
	for _, group := range relatedResults(results) {
		all = append(all, group.propose()...)
	}
	slices.SortStableFunc(all, func(a, b proposal) int { return b.figures - a.figures })
	if len(all) > 0 && all[0].figures > 1 {
		all = lo.Filter(all, func(p proposal, _ int) bool { return p.figures > 1 })
	}
	taken := map[string]int{}
	return lo.Map(all[:min(len(all), maxViews)], func(p proposal, _ int) View {
		if taken[p.Name]++; taken[p.Name] > 1 {
			p.Name += "-" + strconv.Itoa(taken[p.Name])
		}
		return p.View
	})
}

// A proposal is a view, with the number of cells that it fills.
type proposal struct {
	View
	figures int
}

// A related is results of one kind of test on machines that share a workload.
type related struct {
	// lead holds those of the workload that most of the machines and models ran.
	lead, all []*Result
}

// relatedResults takes the fullest workload, with all tests of its kind on the same
// machines and models, and then does so again with what is left.
func relatedResults(results []*Result) (groups []related) {
	left := lo.Filter(results, func(r *Result, _ int) bool { return r.Headline != nil && r.Headline.Ranked })
	type subject struct {
		hardware, model string
		load            bool
	}
	subjectOf := func(r *Result) subject {
		return subject{r.Run.Hardware.Key(), r.Run.Model.Key(), r.Workload.LoadTest()}
	}
	for len(left) > 0 && len(groups) < maxViews {
		lead := fullestWorkload(left)
		subjects := lo.Keyify(lo.Map(lead, func(r *Result, _ int) subject { return subjectOf(r) }))
		var all []*Result
		all, left = lo.FilterReject(left, func(r *Result, _ int) bool { return lo.HasKey(subjects, subjectOf(r)) })
		groups = append(groups, related{lead, all})
	}
	return groups
}

// fullestWorkload returns the results of the workload with the most distinct setups.
// A test that only processes a prompt is shown beside another, and so comes last.
func fullestWorkload(results []*Result) []*Result {
	dims := By(schema.FieldHardware, schema.FieldModel, schema.FieldQuant, schema.FieldEngine, schema.FieldBackend)
	groups := lo.GroupBy(results, func(r *Result) Workload { return r.Workload })
	sizes := lo.MapValues(groups, func(group []*Result, _ Workload) int { return countBy(group, dims) })
	return groups[slices.MinFunc(lo.Keys(groups), func(a, b Workload) int {
		if c := cmp.Or(trueFirst(a.Output != 0, b.Output != 0), sizes[b]-sizes[a]); c != 0 {
			return c
		}
		return a.Compare(b)
	})]
}

func countBy(results []*Result, dims []Dimension) int {
	return len(splitBy(results, dims))
}

func splitBy(results []*Result, dims []Dimension) [][]*Result {
	return lo.PartitionBy(results, func(r *Result) string { return keyOf(dims, r.Run) })
}

// only keeps to the values that the results have.
func only(results []*Result, names ...string) []Filter {
	return lo.Map(By(names...), func(d Dimension, _ int) Filter {
		return Filter{d, lo.Map(d.Values(results), func(r *schema.Run, _ int) string { return d.Text(r) })}
	})
}

// contested reports whether a dimension varies for some model on some machine.
func contested(results []*Result, name string) bool {
	subject := []string{schema.FieldHardware, schema.FieldModel, schema.FieldQuant}
	d := By(name)[0]
	known := lo.Filter(results, func(r *Result, _ int) bool { return d.Key(r.Run) != "" })
	return countBy(known, By(append(subject, name)...)) > countBy(known, By(subject...))
}

func (g related) propose() (views []proposal) {
	machines := splitBy(g.lead, By(schema.FieldHardware))
	views = g.serverViews()
	servers := len(views)
	for _, own := range machines {
		for _, name := range []string{schema.FieldBackend, schema.FieldEngine} {
			if contested(own, name) && (servers == 0 || countBy(own, By(schema.FieldModel)) > 1 && len(machines) == 1) {
				title := "Which " + name + " is fastest" + on(own[0].Run) + "?"
				views = append(views, g.view(name+"s", title, own, modelAxis(own), By(name), only(own, schema.FieldHardware)))
				break
			}
		}
	}
	if len(machines) > 1 {
		return append(views, g.machineViews()...)
	}
	if len(views) == 0 {
		rows := modelAxis(g.lead)
		if countBy(g.lead, rows) == 1 {
			rows = append(rows, lo.Slice(Varying(g.lead), 0, 2)...)
		}
		views = append(views, g.view("models", "What runs fastest"+on(g.lead[0].Run)+"?", g.lead, rows, nil, only(g.lead, schema.FieldHardware)))
	}
	return views
}

func on(r *schema.Run) string {
	return lo.Ternary(r.Hardware.Value == "", "", " on "+r.Hardware.String())
}

// modelAxis is the model, with the quant if any result has one.
func modelAxis(results []*Result) []Dimension {
	if slices.ContainsFunc(results, func(r *Result) bool { return r.Run.Quant.Value != "" }) {
		return By(schema.FieldModel, schema.FieldQuant)
	}
	return By(schema.FieldModel)
}

// serverViews sets workloads against engines, for the two machines and models on
// which most load tests compare engines.
func (g related) serverViews() (views []proposal) {
	if !g.lead[0].Workload.LoadTest() {
		return nil
	}
	for _, own := range splitBy(g.all, By(schema.FieldHardware, schema.FieldModel)) {
		workloads, cells := countBy(own, By(WorkloadName)), countBy(own, By(WorkloadName, schema.FieldEngine))
		if workloads > 1 && cells > workloads {
			title := "Which engine serves " + cmp.Or(own[0].Run.Model.String(), "the model") + " best" + on(own[0].Run) + "?"
			p := g.view("engines", title, own, By(WorkloadName), By(schema.FieldEngine), only(own, schema.FieldHardware, schema.FieldModel))
			views = append(views, p)
		}
	}
	slices.SortStableFunc(views, func(a, b proposal) int { return b.figures - a.figures })
	return lo.Slice(views, 0, 2)
}

// machineViews sets machines against models. It starts a new grid where another
// model would leave the grid more than half empty.
func (g related) machineViews() (views []proposal) {
	machine := By(schema.FieldHardware)
	models := splitBy(g.lead, By(schema.FieldModel))
	reach := lo.SliceToMap(models, func(own []*Result) (*Result, int) { return own[0], countBy(own, machine) })
	slices.SortStableFunc(models, func(a, b []*Result) int { return reach[b[0]] - reach[a[0]] })
	for len(models) > 0 && len(views) < maxViews {
		var grid []*Result
		grid, models = fullGrid(models)
		rows, columns := machine, modelAxis(grid)
		if n := countBy(grid, machine); n <= fewMachines && n > 1 {
			rows, columns = columns, rows
			if countBy(grid, rows) == 1 && contested(grid, schema.FieldEngine) {
				rows = append(rows, lo.Filter(Varying(grid), func(d Dimension, _ int) bool {
					return (d.Name == schema.FieldEngine || d.Kind == schema.KindSetting) && contested(grid, d.Name) || d.Kind == schema.KindSetting && len(grid) <= 16
				})...)
			}
		}
		name, title := "machines", "Which machine is fastest?"
		if countBy(grid, machine) == 1 {
			name, title, rows, columns = "models", "What runs fastest"+on(grid[0].Run)+"?", columns, nil
		} else if countBy(grid, By(schema.FieldModel)) == 1 && grid[0].Run.Model.Value != "" {
			title = "Which machine runs " + grid[0].Run.Model.String() + " fastest?"
		}
		views = append(views, g.view(name, title, grid, rows, columns, only(grid, schema.FieldModel, schema.FieldHardware)))
	}
	return views
}

// fullGrid takes the first model, and each further one that at least half of the
// grid's machines ran. Few machines are columns, and so take any number of models.
func fullGrid(models [][]*Result) (grid []*Result, rest [][]*Result) {
	machinesOf := func(results []*Result) []string {
		return lo.Uniq(lo.Map(results, func(r *Result, _ int) string { return r.Run.Hardware.Key() }))
	}
	machines, columns := map[string]bool{}, 0
	for i, own := range models {
		mine, quants := machinesOf(own), countBy(own, By(schema.FieldQuant))
		shared := lo.CountBy(mine, func(m string) bool { return machines[m] })
		if i > 0 && (2*shared < len(machines) || 2*shared < len(mine) || len(machines) > fewMachines && columns+quants > maxViewColumns) {
			rest = append(rest, own)
			continue
		}
		for _, m := range mine {
			machines[m] = true
		}
		grid, columns = append(grid, own...), columns+quants
	}
	return grid, rest
}

// view shows prefill beside decode, or the first token beside a load test's total.
func (g related) view(name, title string, results []*Result, rows, columns []Dimension, where []Filter) proposal {
	q := Query{Rows: rows, Columns: columns, Where: where, Measures: []Measure{Lead(results)}}
	w := results[0].Workload
	if !slices.ContainsFunc(rows, func(d Dimension) bool { return d.Name == WorkloadName }) {
		q.Workload = &w
	}
	has := func(metric string) bool {
		return slices.ContainsFunc(Select(g.all, where), func(r *Result) bool {
			return (r.Workload == w || companions(r.Workload, w)) && Figure(r.Run, metric) != nil
		})
	}
	switch lead := q.Measures[0].Metric; {
	case lead == schema.DecodeTPS && has(schema.PrefillTPS):
		q.Measures = slices.Insert(q.Measures, 0, Measure{Metric: schema.PrefillTPS})
	case lead != schema.TTFT && w.LoadTest() && has(schema.TTFT):
		q.Measures = append(q.Measures, Measure{Metric: schema.TTFT})
	}
	return proposal{View{name, title, q}, countBy(results, q.axes())}
}
