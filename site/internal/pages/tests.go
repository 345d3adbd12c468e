package pages

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const maxTestColumns = 8

// splitTest reports a run that times prompt processing or generation alone, or
// both as one figure. One setup has several of them.
func splitTest(r *schema.Run) bool {
	return compare.WorkloadOf(r).SinglePhase() || r.Metric(schema.CombinedTPS) != nil
}

// tests shows the prompt and generation tests of each setup on one row, with a
// tab for each depth.
func (p *page) tests(runs []*schema.Run, s side) ui.Block {
	depth := func(r *schema.Run) int { return compare.WorkloadOf(r).Depth }
	groups := lo.PartitionBy(filter(runs, splitTest), depth)
	slices.SortFunc(groups, func(a, b []*schema.Run) int { return depth(a[0]) - depth(b[0]) })
	var tabs []ui.Tab
	for _, group := range groups {
		d := depth(group[0])
		tabs = append(tabs, ui.Tab{Slug: strconv.Itoa(d), Label: plain.Int(d), Body: p.testTables(group, s)})
	}
	return p.tabs("depth", "Tokens already in context", tabs)
}

func setupOf(r *schema.Run) string { return compare.SetupKey(r, "") }

// testTables makes a table of each set of tests that share setups, so that no
// table is mostly empty.
func (p *page) testTables(runs []*schema.Run, s side) ui.Block {
	var sets [][]*compare.Board
	setOf := map[string]int{}
	for _, b := range sortedBoards(runs, setupOf) {
		set := len(sets)
		for _, r := range b.Runs() {
			if i, ok := setOf[setupOf(r)]; ok && len(sets[i]) < maxTestColumns {
				set = min(set, i)
			}
		}
		if set == len(sets) {
			sets = append(sets, nil)
		}
		sets[set] = append(sets[set], b)
		for _, r := range b.Runs() {
			setOf[setupOf(r)] = set
		}
	}
	var tables []ui.Block
	for _, columns := range sets {
		tables = append(tables, p.testTable(columns, s))
	}
	return ui.Stack(tables...)
}

func (p *page) testTable(columns []*compare.Board, s side) ui.Block {
	// Rows follow the fullest column, which is best first.
	var ordered []*schema.Run
	for _, b := range columns {
		ordered = append(ordered, b.Runs()...)
	}
	for _, b := range columns {
		ordered = append(ordered, filter(b.Unranked, func(r *schema.Run) bool { return r.Status == schema.Failed })...)
	}
	slices.SortStableFunc(columns, func(a, b *compare.Board) int {
		return cmp.Or(combined(a)-combined(b), a.Workload.Output-b.Workload.Output, a.Workload.Input-b.Workload.Input)
	})

	t := &ui.Table{Class: "rank tests sort", Head: []ui.Cell{ui.Words(ui.Text(s.title))}}
	for _, b := range columns {
		m := b.Ranked[0].Metric
		t.Head = append(t.Head, ui.Num(ui.F("%s, %s", ui.Name(testName(b.Workload)), ui.Text(show.Unit(m.Name)))+ui.Small(ui.Name(show.Join(", ", show.Noun(m.Name), basis(m))))))
	}
	rows := lo.PartitionBy(ordered, setupOf)
	details := p.setupDetails(rows, s)
	for i, row := range rows {
		cells := []ui.Cell{ui.Words(p.sideLink(s, row[0]) + ui.Small(details[i]))}
		for _, b := range columns {
			cells = append(cells, p.testCell(row, b))
		}
		t.Add(cells...)
	}
	return p.table("Prompt and generation tests", t, 40)
}

func combined(b *compare.Board) int {
	if b.Workload.SinglePhase() {
		return 0
	}
	return 1
}

// testName names a combined test as its tool does.
func testName(w compare.Workload) string {
	if w.Input <= 0 || w.Output <= 0 || w.Concurrency > 1 || w.Suite != "" {
		return w.String()
	}
	both := "pp" + strconv.Itoa(w.Input) + "+tg" + strconv.Itoa(w.Output)
	w.Input, w.Output, w.Concurrency = compare.Unknown, compare.Unknown, compare.Unknown
	return show.Join(" · ", both, w.String())
}

// setupDetails words each row's quant and engine, and the further factors that
// set it apart from rows with the same.
func (p *page) setupDetails(rows [][]*schema.Run, s side) []ui.HTML {
	common := func(r *schema.Run) string {
		return show.Join(" · ", r.Quant.Value, p.accelerator(r), show.Engine(r), r.Arm)
	}
	heads := firstOfEach(rows)
	further := map[*schema.Run]string{}
	for _, alike := range lo.PartitionBy(heads, func(r *schema.Run) string { return s.name(r) + "\x00" + common(r) }) {
		for i, name := range show.Distinguish(alike, "") {
			further[alike[i]] = name
		}
	}
	details := make([]ui.HTML, len(rows))
	for i, r := range heads {
		details[i] = ui.Join(" · ", ui.Name(common(r)), ui.Name(further[r]))
	}
	return details
}

// testCell shows the best of a setup's runs in one column. They come best first.
func (p *page) testCell(setup []*schema.Run, b *compare.Board) ui.Cell {
	best := b.Ranked[0]
	here := filter(setup, func(r *schema.Run) bool { return compare.RankedIn(r, best.Metric.Cohort) != nil })
	if len(here) == 0 {
		if slices.ContainsFunc(setup, func(r *schema.Run) bool { return r.Status == schema.Failed && compare.WorkloadOf(r) == b.Workload }) {
			return ui.Failed
		}
		return ui.NoneRanked
	}
	e := compare.Entry{Run: here[0], Metric: compare.InCohort(here[0], best.Metric.Cohort)}
	var star, of ui.HTML
	if len(b.Ranked) > len(here) && compare.Tie(best, e) {
		star = ui.Star
	}
	if len(here) > 1 {
		of = "best of " + ui.Int(len(here))
	}
	return ui.Cell{Class: "main", Body: ui.Bar(compare.Gain(e.Metric, best.Metric), p.colour(e.Run)) +
		ui.Bold(p.toRun(e.Run, value(e.Metric))+star) + ui.Small(ui.Join(" · ", spread(e), of))}
}
