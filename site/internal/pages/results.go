package pages

import (
	"cmp"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxConditionColumns bounds the conditions that stand side by side.
const maxConditionColumns = 30

// studyResults shows each arm of a study under each condition, a tab for each metric.
func (p *page) studyResults(d *design) ui.Block {
	var tabs []ui.Tab
	for _, metric := range leadFirst(listed, d.lead) {
		conditions, cut := d.conditions(metric)
		if len(conditions) == 0 {
			continue
		}
		table := p.byCondition(d, conditions)
		if len(d.arms) > len(conditions) || len(d.arms) > maxArmColumns {
			table, cut = p.byArm(d, first(conditions, maxConditionColumns)), cut || len(conditions) > maxConditionColumns
		}
		m := conditions[0].sample
		against := ui.HTML("the best arm, as the study names no baseline")
		if d.hasBaseline {
			against = ui.Name(d.Baseline)
		}
		key := ui.F("%s%s; %s is better.", ui.Text(show.Heading(metric)), ui.If(" (%s)", ui.Name(show.Basis(m))), direction(metric))
		if len(d.arms) > 1 {
			key += ui.F(" Ratios are against %s; above 1× is better.", against)
		}
		if _, ok := m.Figure(schema.StatStdev); ok {
			key += " ± is one standard deviation."
		}
		if cut {
			key += ui.F(" The study has more workloads than this table shows: see %s.", p.link(p.path+"#runs", "all runs"))
		}
		layout := ui.Stack
		if len(table.Head) <= 5 {
			layout = ui.Columns
		}
		body := layout(ui.Stack(p.table("Results", table, 60), ui.Note(key)), p.armChart(d, conditions, m))
		tabs = append(tabs, ui.Tab{Slug: metric, Label: schema.Define(metric).Label, Body: body})
	}
	return p.tabs("metric", "Metric", tabs)
}

// byCondition has a row for each condition, and a column for each arm.
func (p *page) byCondition(d *design, conditions []*condition) *ui.Table {
	t := &ui.Table{Class: "results", Head: []ui.Cell{ui.Words("Workload")}}
	for i := range d.arms {
		t.Head = append(t.Head, ui.Num(p.armName(d, i)))
	}
	for _, c := range conditions {
		row := []ui.Cell{ui.Words(ui.Name(c.name))}
		for i := range d.arms {
			row = append(row, p.armCell(d, c, i))
		}
		t.Add(row...)
	}
	return t
}

// byArm has a row for each arm, with its settings and what it costs.
func (p *page) byArm(d *design, conditions []*condition) *ui.Table {
	t := &ui.Table{Class: "results sort", Head: []ui.Cell{ui.Words("Arm")}}
	for _, c := range conditions {
		t.Head = append(t.Head, ui.Num(ui.Name(c.name)+ui.Small(ui.Text(show.Unit(c.sample.Name)))))
	}
	for _, cost := range costs {
		t.Head = append(t.Head, ui.Num(ui.Text(schema.Define(cost).Label)+ui.Small(ui.Text(show.Unit(cost)))))
	}
	varying := d.varying()
	for i, a := range d.arms {
		row := []ui.Cell{ui.Words(p.armName(d, i) + ui.Small(d.settingsOf(a, varying)))}
		for _, c := range conditions {
			row = append(row, p.armCell(d, c, i))
		}
		for _, cost := range costs {
			row = append(row, span(a.runs, func(r *schema.Run) *schema.Metric { return p.sizeOf(r, cost) }))
		}
		t.Add(row...)
	}
	return t.Trim()
}

func (p *page) armCell(d *design, c *condition, i int) ui.Cell {
	e := c.figures[i]
	if e.Run == nil {
		return absentArm(d.arms[i], c)
	}
	var verdict ui.HTML
	switch {
	case e.Metric.Rank == 0:
		verdict = ui.Tag("warn", compare.Barred(e))
	case c.reference.Run == nil || len(d.arms) == 1:
	case !d.hasBaseline && c.ties(e):
		verdict = ui.Tag("best", "best")
		if c.tied > 1 {
			verdict = ui.Tag("best", "tied best")
		}
	case e != c.reference:
		verdict = ratio(e, c.reference)
	}
	return ui.Num(p.toRun(e.Run, value(e.Metric)) + ui.Unit(cmp.Or(checks(e.Metric), spread(e))) + ui.Small(verdict))
}

// absentArm tells an arm that failed from one that was not run, or not timed.
func absentArm(a *arm, c *condition) ui.Cell {
	here := filter(a.runs, func(r *schema.Run) bool { return compare.WorkloadOf(r) == c.workload })
	switch {
	case len(here) > 0:
		return absentCell(here[len(here)-1], c.sample.Name)
	case a.failed():
		return ui.Failed
	}
	return ui.NotRun
}

// armChart draws the figures that may be ranked as a group of bars for each
// condition.
func (p *page) armChart(d *design, conditions []*condition, like *schema.Metric) ui.Block {
	if len(d.arms) > chart.Palette || len(d.arms)*len(conditions) > 48 || len(d.arms)*len(conditions) < 2 {
		return nil
	}
	var rows []string
	series := make([]chart.Series, len(d.arms))
	drawn := 0
	for j, c := range conditions {
		rows = append(rows, c.name)
		for i, e := range c.figures {
			series[i].Name, series[i].Colour = d.arms[i].name, i
			if e.Run != nil && e.Metric.Rank > 0 && show.Basis(e.Metric) == show.Basis(like) {
				drawn++
				series[i].Points = append(series[i].Points, chart.Point{
					X: scaled(e.Metric), Y: float64(j), Label: show.Value(like.Name, e.Metric.Value),
					Tip: ui.Label(d.arms[i].name) + ", " + ui.Label(c.name) + ": " + show.Amount(e.Metric), Href: p.href(p.runs[e.Run.ID].path),
				})
			}
		}
	}
	if drawn < 2 {
		return nil
	}
	series = filter(series, func(s chart.Series) bool { return len(s.Points) > 0 })
	axis := metricAxis(like.Name)
	axis.Tight = false
	options, err := chart.Bars(axis, rows, series, false)
	return p.chart(ui.F("%s, by arm.", ui.Text(schema.Define(like.Name).Label)), options, err)
}
