package compare

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

// contestViews sets backends and engines against each other on each machine, or else
// the settings that were tried for most models.
func (c chooser) contestViews() (views []proposal) {
	var rest []*Result
	for _, own := range splitBy(c.ranked, byMachine) {
		found := c.contests(own, By(schema.FieldBackend)[0])
		if len(found) == 0 {
			found = c.contests(own, By(schema.FieldEngine)[0])
		}
		if views = append(views, found...); len(found) == 0 {
			rest = append(rest, own...)
		}
	}
	return append(views, c.settingsView(rest)...)
}

// contestedIn returns the results that have a rival: another value of the dimensions for
// the same machine, model, quant and workload.
func contestedIn(results []*Result, dims []Dimension) []*Result {
	known := lo.Filter(results, func(r *Result, _ int) bool {
		return slices.ContainsFunc(dims, func(d Dimension) bool { return d.Key(r.Run) != "" })
	})
	groups := splitBy(known, By(schema.FieldHardware, schema.FieldModel, schema.FieldQuant, WorkloadName))
	return lo.Flatten(lo.Filter(groups, func(own []*Result, _ int) bool { return countBy(own, dims) > 1 }))
}

// contests makes a view of each block of one machine's models that ran on much the same
// values of a dimension. A single model under load gets a row for each workload.
func (c chooser) contests(results []*Result, d Dimension) (views []proposal) {
	columns := []Dimension{d}
	for left := contestedIn(results, columns); len(left) > 0 && len(views) < maxViews; {
		block := fullestBlock(left, columns)
		where := only(block, append(slices.Clip(bySubject), d)...)
		rows, title := modelAxis(block), "Which "+d.Name+" is fastest"+lo.Ternary(c.underLoad, " under load", "")+on(block)+"?"
		if model := listOf(block, byModel[0], 1); model != "" {
			title = "Which " + d.Name + lo.Ternary(c.underLoad, " serves ", " runs ") + model + " fastest" + on(block) + "?"
		}
		if c.underLoad && countBy(block, rows) == 1 {
			rows = By(WorkloadName)
		}
		views = append(views, c.propose(d.Name+"s", title, rows, columns, where))
		left = contestedIn(lo.Without(left, Select(left, where)...), columns)
	}
	return views
}

// fullestBlock returns the results of the models and columns that fill the largest grid. It
// tries each model's columns, with the models that ran half of them, and keeps the columns
// that half of those ran.
func fullestBlock(results []*Result, columns []Dimension) (best []*Result) {
	const maxTried = 32
	models := splitBy(results, byModel)
	sets := lo.Map(models, func(own []*Result, _ int) []string { return keysOf(own, columns) })
	most := 0
	for _, set := range lo.Slice(lo.UniqBy(sets, func(set []string) string { return digest(slices.Sorted(slices.Values(set))...) }), 0, maxTried) {
		members := lo.Filter(lo.Range(len(models)), func(i, _ int) bool { return 2*len(lo.Intersect(set, sets[i])) >= max(len(set), 3) })
		kept := lo.Keyify(lo.Filter(set, func(column string, _ int) bool {
			return 2*lo.CountBy(members, func(i int) bool { return slices.Contains(sets[i], column) }) >= len(members)
		}))
		block := lo.FlatMap(members, func(i, _ int) []*Result {
			return lo.Filter(models[i], func(r *Result, _ int) bool { return lo.HasKey(kept, keyOf(columns, r.Run)) })
		})
		if cells := countBy(block, slices.Concat(modelAxis(block), columns)); cells > most && len(kept) > 1 {
			best, most = block, cells
		}
	}
	if best == nil {
		return models[0]
	}
	return best
}

// settingsView sets one or two settings against each other, if they vary for half of the
// models and their values fill a grid.
func (c chooser) settingsView(results []*Result) []proposal {
	if len(results) == 0 {
		return nil
	}
	rows := modelAxis(results)
	if countBy(results, byMachine) > 1 {
		rows = slices.Concat(byMachine, rows)
	}
	columns := lo.Filter(Varying(results), func(d Dimension, _ int) bool {
		return d.Kind == schema.KindSetting && 2*countBy(contestedIn(results, []Dimension{d}), rows) > countBy(results, rows)
	})
	if len(columns) == 0 || len(columns) > 2 {
		return nil
	}
	block := contestedIn(results, columns)
	if countBy(block, rows) < 2 || countBy(block, columns) > maxViewColumns || fill(block, rows, columns) < minFill {
		return nil
	}
	title := "Which " + columns[0].Label + " is fastest"
	if len(columns) == 2 {
		title = "Which " + columns[0].Label + " and " + columns[1].Label + " are fastest"
	}
	return []proposal{c.propose("settings", title+on(block)+"?", rows, columns, only(block, bySubject...))}
}
