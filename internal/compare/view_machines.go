package compare

import (
	"slices"

	"github.com/samber/lo"
)

const (
	// fewMachines is the most machines that are columns. More are rows, against at most
	// maxViewColumns models.
	fewMachines, maxViewColumns = 4, 8
	// minFill is the least share of a grid's cells that were run.
	minFill = 0.45
)

// machineViews sets machines against models. It takes the fullest workload, makes
// grids of its models, and does so again for the machines and models that are left.
func (c chooser) machineViews() (views []proposal) {
	left := lo.Filter(c.ranked, func(r *Result, _ int) bool { return r.Run.Hardware.Value != "" })
	for round := 0; len(left) > 0 && round < 2*maxViews; round++ {
		lead := fullestWorkload(left, bySubject)
		w := lead[0].Workload
		failed := lo.Filter(c.all, func(r *Result, _ int) bool { return r.Failed() && r.Workload == w })
		models := splitBy(slices.Concat(lead, failed), byModel)
		reach := lo.SliceToMap(models, func(own []*Result) (*Result, int) { return own[0], countBy(own, byMachine) })
		models = lo.Filter(models, func(own []*Result, _ int) bool { return !own[0].Failed() })
		slices.SortStableFunc(models, func(a, b []*Result) int { return reach[b[0]] - reach[a[0]] })
		for n := 0; len(models) > 0 && reach[models[0][0]] > 1 && n < maxViews; n++ {
			var grid []*Result
			grid, models = fullGrid(models)
			views = append(views, c.machineView(grid))
			lead = append(lead, Select(left, only(grid, bySubject...))...)
		}
		done := lo.Keyify(keysOf(lead, bySubject))
		left = lo.Reject(left, func(r *Result, _ int) bool { return lo.HasKey(done, keyOf(bySubject, r.Run)) })
	}
	return views
}

func fill(results []*Result, rows, columns []Dimension) float64 {
	return float64(countBy(results, slices.Concat(rows, columns))) / float64(countBy(results, rows)*countBy(results, columns))
}

// fullGrid takes the first model, and each further one that mostly ran on the grid's
// machines and leaves it full enough. Where those are few, it must have run on two.
func fullGrid(models [][]*Result) (grid []*Result, rest [][]*Result) {
	grid = slices.Clone(models[0])
	machines := keysOf(grid, byMachine)
	cells, columns := len(machines), 1
	for _, own := range models[1:] {
		mine := keysOf(own, byMachine)
		all := lo.Union(machines, mine)
		shared := len(machines) + len(mine) - len(all)
		fits := lo.Ternary(len(all) <= fewMachines, shared >= 2, columns < maxViewColumns && 4*len(mine) >= len(all)-1)
		if !fits || 2*shared < len(mine) || float64(cells+len(mine)) < minFill*float64(len(all)*(columns+1)) {
			rest = append(rest, own)
			continue
		}
		grid, machines, cells, columns = append(grid, own...), all, cells+len(mine), columns+1
	}
	return grid, rest
}

func (c chooser) machineView(grid []*Result) proposal {
	where, models := only(grid, bySubject...), modelAxis(grid)
	if countBy(grid, byMachine) > fewMachines {
		if fill(grid, byMachine, models) < minFill || countBy(grid, models) > maxViewColumns {
			models = byModel
		}
		return c.propose(machinesView, c.machineTitle(grid), byMachine, models, where)
	}
	// Rows are split into setups for as long as the machines have half as many in common.
	contested := func(rows []Dimension) [][]*Result {
		return lo.Filter(splitBy(grid, rows), func(row []*Result, _ int) bool { return countBy(row, byMachine) > 1 })
	}
	least := max(1, (len(contested(models))+1)/2)
	extra := separating(grid, slices.Concat(byMachine, models), 3, func(dims []Dimension) bool { return len(contested(slices.Concat(models, dims))) >= least })
	rows := slices.Concat(models, extra)
	if shared := contested(rows); len(shared) > 0 && countBy(grid, rows) > 2*len(shared) {
		where = only(lo.Flatten(shared), slices.Concat(byMachine, rows)...)
	}
	return c.propose(machinesView, c.machineTitle(Select(grid, where)), rows, byMachine, where)
}

func (c chooser) machineTitle(grid []*Result) string {
	title := "Which machine is fastest" + lo.Ternary(c.underLoad, " under load?", "?")
	if models := listOf(grid, byModel[0], 2); models != "" {
		title = "Which machine " + lo.Ternary(c.underLoad, "serves ", "runs ") + models + " fastest?"
	}
	return title
}
