package pages

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxArmBars bounds the bars of a study's chart. Its table has all figures.
const maxArmBars = 48

// studyResults shows each arm of a study under each condition, a tab for each metric.
func (p *page) studyResults(d *design) ui.Block {
	results := lo.FlatMap(d.Arms, func(a *compare.Arm, _ int) []*compare.Result { return a.Results })
	measures := filter(compare.Measures(results), func(m compare.Measure) bool { return m.Stat == "" })
	return p.tabs("metric", "Figure", lo.Map(lo.Uniq(append([]compare.Measure{d.Lead}, measures...)), func(m compare.Measure, _ int) ui.Tab {
		return ui.Tab{Slug: m.Metric, Label: schema.Define(m.Metric).Label, Body: p.studyMeasure(d, m)}
	}))
}

func (p *page) studyMeasure(d *design, measure compare.Measure) ui.Block {
	conditions := d.Conditions(measure)
	if len(conditions) == 0 {
		return nil
	}
	slices.SortStableFunc(conditions, func(a, b *compare.Condition) int { return a.Workload.Compare(b.Workload) })
	labels := conditionNames(conditions)
	var table *ui.Table
	switch {
	case len(d.Arms) <= len(conditions) && len(d.Arms) <= maxArmColumns:
		table = p.byCondition(d, conditions, labels)
	case len(conditions) <= maxArmColumns:
		table = p.byArm(d, conditions, labels)
	default:
		table = p.byResult(d, conditions, labels)
	}
	m := sample(conditions[0])
	key := ui.F("%s%s; %s is better.", ui.Text(show.Heading(m.Name)), ui.If(" (%s)", ui.Name(show.Basis(m))), direction(m.Name))
	if d.Reference != nil {
		key += ui.F(" Each arm is set against %s; above 1× is better.", ui.Name(d.Baseline))
	} else if len(d.Arms) > 1 {
		key += " The study names no baseline, so each arm is set against the best."
	}
	if d.speculation != "" && compare.SpeculationAffects(m.Name) {
		key += ui.F(" Every arm uses %s.", ui.Name(d.speculation))
	}
	if _, ok := m.Figure(schema.StatStdev); ok {
		key += " ± is one standard deviation."
	}
	layout := lo.Ternary(len(table.Head) <= 3, ui.Columns, ui.Stack)
	return layout(ui.Stack(p.table("Results", table, 60), ui.Note(key)), p.armChart(d, conditions, labels, m))
}

// sample returns one of a condition's figures.
func sample(c *compare.Condition) *schema.Metric { return c.Values[c.Arms[0]].Metric }

// conditionNames leaves out the workload and the suite where all share it.
func conditionNames(conditions []*compare.Condition) []string {
	oneWorkload := distinct(conditions, func(c *compare.Condition) compare.Workload { return c.Workload }) == 1
	oneSuite := distinct(conditions, func(c *compare.Condition) string { return c.Suite }) == 1
	return lo.Map(conditions, func(c *compare.Condition, _ int) string {
		return cmp.Or(show.Join(" · ", lo.Ternary(oneWorkload, "", c.Workload.String()), c.Case, lo.Ternary(oneSuite, "", c.Suite)), c.Suite, c.Workload.String())
	})
}

// byCondition has a row for each condition, and a column for each arm.
func (p *page) byCondition(d *design, conditions []*compare.Condition, labels []string) *ui.Table {
	t := &ui.Table{Class: "results", Head: []ui.Cell{ui.Words(ui.F("%s by workload", ui.Text(show.Heading(sample(conditions[0]).Name))))}}
	for i := range d.Arms {
		t.Head = append(t.Head, ui.Num(p.armName(d, i)))
	}
	for j, c := range conditions {
		t.Add(append([]ui.Cell{ui.Words(ui.Name(labels[j]))}, p.armCells(d, c)...)...)
	}
	return t
}

// byArm has a row for each arm, with its settings and what it costs.
func (p *page) byArm(d *design, conditions []*compare.Condition, labels []string) *ui.Table {
	t := &ui.Table{Class: "results sort", Head: []ui.Cell{ui.Words("Arm")}}
	varying := d.varying()
	for i := range d.Arms {
		t.Add(ui.Words(p.armName(d, i) + ui.Small(d.settingsOf(i, varying))))
	}
	metric := sample(conditions[0]).Name
	for j, c := range conditions {
		t.Head = append(t.Head, ui.Num(ui.Name(labels[j])+ui.Small(ui.Text(show.Unit(metric)))))
		for i, cell := range p.armCells(d, c) {
			t.Rows[i] = append(t.Rows[i], cell)
		}
	}
	for _, cost := range lo.Without(costs, metric) {
		t.Head = append(t.Head, ui.Num(ui.Text(schema.Define(cost).Label)+ui.Small(ui.Text(show.Unit(cost)))))
		for i, a := range d.Arms {
			t.Rows[i] = append(t.Rows[i], span(compare.Representatives(a.Results), func(r *schema.Run) *schema.Metric { return p.sizeOf(r, cost) }))
		}
	}
	return t.Trim()
}

// byResult has a row for each figure, for a study too large to lay out as a grid.
func (p *page) byResult(d *design, conditions []*compare.Condition, labels []string) *ui.Table {
	t := &ui.Table{Class: "results sort", Head: []ui.Cell{ui.Words("Arm"), ui.Words("Workload"), ui.Num(ui.Text(show.Heading(sample(conditions[0]).Name)))}}
	for j, c := range conditions {
		tied := tiedForBest(d, c)
		for _, i := range c.Arms {
			t.Add(ui.Words(p.armName(d, i)), ui.Words(ui.Name(labels[j])), p.armCell(d, c, i, tied))
		}
	}
	return t
}

func tiedForBest(d *design, c *compare.Condition) (n int) {
	for _, i := range c.Arms {
		if d.Reference == nil && c.Verdict(i).Outcome == compare.Tied {
			n++
		}
	}
	return n
}

func (p *page) armCells(d *design, c *compare.Condition) []ui.Cell {
	tied := tiedForBest(d, c)
	return lo.Map(d.Arms, func(_ *compare.Arm, i int) ui.Cell { return p.armCell(d, c, i, tied) })
}

func (p *page) armCell(d *design, c *compare.Condition, i, tied int) ui.Cell {
	v := c.Values[i]
	if v == nil {
		return absentArm(d.Arms[i], c)
	}
	var verdict ui.HTML
	switch {
	case !v.Ranked:
		verdict = ui.Tag("warn", compare.Barred(v.Entry))
	case c.Reference == nil || len(d.Arms) == 1:
	case d.Reference == nil && c.Verdict(i).Outcome == compare.Tied:
		verdict = ui.Tag("best", lo.Ternary(tied > 1, "tied best", "best"))
	case v != c.Reference:
		verdict = resultRatio(v, c.Reference)
	}
	noise := lo.Ternary(v.Repeats > 1, "", cmp.Or(checks(v.Metric), spread(v.Entry)))
	tags := resultTags(v)
	if d.speculation != "" && failedGates(v.Run.Gates) == 0 {
		tags = "" // The table's note says it once.
	}
	return ui.Num(p.toRun(v.Run, value(v.Metric)) + ui.Unit(noise) + tags + ui.Small(ui.Text(show.Repeats(v))) + ui.Small(verdict))
}

// resultRatio shows how many times better than a reference a result's figure is.
func resultRatio(v, reference *compare.Value) ui.HTML {
	verdict := v.Against(reference)
	if verdict.Gain == 0 || show.Unit(v.Metric.Name) == "%" {
		return outcome(verdict, show.Change(v.Metric, reference.Metric))
	}
	return outcome(verdict, show.Ratio(verdict.Gain))
}

// absentArm tells an arm that failed from one that was not run, or not timed.
func absentArm(a *compare.Arm, c *compare.Condition) ui.Cell {
	if r, ok := lo.Find(a.Results, func(r *compare.Result) bool { return r.Workload == c.Workload }); ok {
		return absentCell(r.Run, sample(c).Name)
	}
	return lo.Ternary(a.Failed(), ui.Failed, ui.NotRun)
}

// armChart draws the figures that may be ranked: a group of bars for each condition
// or, where the arms outnumber the colours, a bar for each arm. More conditions than
// fit one chart get a tab each.
func (p *page) armChart(d *design, conditions []*compare.Condition, labels []string, like *schema.Metric) ui.Block {
	if len(d.Arms) <= chart.Palette && len(d.Arms)*len(conditions) <= maxArmBars {
		// Curves take their colours in the order of their names, and an arm keeps its colour.
		sorted := slices.SortedFunc(maps.Values(d.names), names.Compare)
		series := lo.Map(d.Arms, func(a *compare.Arm, i int) chart.Series {
			return chart.Series{Name: d.names[a], Colour: slices.Index(sorted, d.names[a]), Points: lo.FilterMap(conditions, func(c *compare.Condition, j int) (chart.Point, bool) {
				return p.armBar(c.Values[i], like, j, d.names[a]+", "+labels[j])
			})}
		})
		return p.armBars(like, "", labels, series)
	}
	if len(d.Arms) > maxArmBars || len(conditions) > maxArmBars {
		return ui.Note(ui.F("A chart of %s under %s could not be read; the table has every figure.", ui.Count(len(d.Arms), "arm"), ui.Count(len(conditions), "workload")))
	}
	arms := lo.Map(d.Arms, func(a *compare.Arm, _ int) string { return d.names[a] })
	return ui.Tabs("test", "Workload", lo.Map(conditions, func(c *compare.Condition, j int) ui.Tab {
		bars := lo.FilterMap(c.Arms, func(i, _ int) (chart.Point, bool) { return p.armBar(c.Values[i], like, i, arms[i]) })
		return ui.Tab{Slug: strconv.Itoa(j + 1), Label: plain.Line(labels[j]), Body: p.armBars(like, labels[j], arms, []chart.Series{{Name: labels[j], Points: bars}})}
	}))
}

func (p *page) armBar(v *compare.Value, like *schema.Metric, row int, name string) (chart.Point, bool) {
	if v == nil || !v.Ranked || v.Metric.Stat != like.Stat || v.Metric.Clock != like.Clock {
		return chart.Point{}, false
	}
	return chart.Point{
		X: scaled(v.Metric), Y: float64(row), Label: show.Value(like.Name, v.Metric.Value),
		Tip: ui.Label(name) + ": " + show.Amount(v.Metric), Href: p.href(p.runs[v.Run.ID].path),
	}, true
}

func (p *page) armBars(like *schema.Metric, condition string, rows []string, series []chart.Series) ui.Block {
	series = filter(series, func(s chart.Series) bool { return len(s.Points) > 0 })
	if lo.SumBy(series, func(s chart.Series) int { return len(s.Points) }) < 2 {
		return nil
	}
	axis := metricAxis(like.Name)
	axis.Tight = false
	options, err := chart.Bars(axis, rows, series, false)
	return p.chart(ui.F("%s%s, by arm.", ui.Text(schema.Define(like.Name).Label), ui.If(" for %s", ui.Name(condition))), options, err)
}
