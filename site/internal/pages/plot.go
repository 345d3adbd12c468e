package pages

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"html/template"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

const (
	// maxPlotPoints bounds one plot's data. Further curves get further plots.
	maxPlotPoints = 1500
	// maxCurveColumns is the most places that stand side by side in a table without scripts.
	maxCurveColumns = 40
)

// plotView is a chart.Plot, with the table that stands in for it without scripts.
type plotView struct {
	Workload string
	Data     template.JS
	Table    ui.Block
}

func (plotView) Template() string { return "blocks/plot" }

// plots shows a set of curves, the best first.
func (p *page) plots(set *curveSet, o curveOptions) ui.Block {
	results := lo.FlatMap(set.curves, func(c *curve, _ int) []*compare.Result {
		return lo.Map(c.points, func(pt curvePoint, _ int) *compare.Result { return pt.Result })
	})
	measures := p.curveMeasures(results, o.lead)
	if o.only {
		measures = measures[:1]
	}
	sortCurves(set.curves, measures[0])
	runs := compare.Representatives(results)
	workload := curveSubject(set.workload, runs, o.side)
	longest := lo.Max(lo.Map(set.curves, func(c *curve, _ int) int { return len(c.points) }))
	var tabs []ui.Tab
	done := 0
	for curves := range slices.Chunk(set.curves, max(chart.Palette, maxPlotPoints/longest)) {
		plot := p.plot(set.axis, curves, measures, o)
		if len(plot.Figures) > 0 {
			data, err := plot.Encode()
			p.fail(err)
			tabs = append(tabs, ui.Tab{Slug: strconv.Itoa(done + 1), Label: plain.Int(done+1) + " to " + plain.Int(done+len(curves)),
				Body: plotView{ui.Plain(workload), data, plotTable(plot)}})
		}
		done += len(curves)
	}
	p.scripts = chartScripts
	// Along a length, the lengths differ by design.
	caveat := lo.Ternary(set.axis.Field == schema.FieldInputTokens || set.axis.Field == schema.FieldOutputTokens, "", show.LengthCaveat(runs))
	// An unstated workload tells the reader nothing, over each of a study's charts.
	heading := lo.Ternary(o.only && set.workload.Scope != "", "", workload)
	return ui.Stack(ui.Note(ui.Join(". ", ui.Bold(ui.Name(heading)), ui.Text(caveat))), p.tabs("curves", "Curves, best first", tabs))
}

// curveSubject describes the workload of curves, and the machine or model that several share.
func curveSubject(w compare.Workload, runs []*schema.Run, s *side) string {
	var test, sole string
	switch {
	case w.Input == compare.Unknown && w.Output == 0:
		test, w.Output = "prompt tests", compare.Unknown
	case w.Input == 0 && w.Output == compare.Unknown:
		test, w.Input = "generation tests", compare.Unknown
	}
	if s != nil && distinct(runs, s.name) == 1 {
		sole = s.label(runs[0])
	}
	return show.Join(", ", show.Join(" · ", test, w.Describe(runs...)), sole)
}

// curveMeasures returns what the results' curves can show, the lead first.
func (p *page) curveMeasures(results []*compare.Result, lead string) []compare.Measure {
	measures := offered(results)
	for _, t := range p.archive.Targets {
		measures = append(measures, compare.Measure{Metric: t.Metric, Stat: t.Stat})
	}
	if !slices.Contains(measures, compare.Measure{Metric: lead}) {
		lead = compare.Lead(results).Metric
	}
	heaviest := slices.MaxFunc(results, func(a, b *compare.Result) int { return a.Workload.Compare(b.Workload) })
	order := metricOrder(heaviest.Workload)
	slices.SortStableFunc(measures, func(a, b compare.Measure) int { return order(a.Metric) - order(b.Metric) })
	return lo.Uniq(append([]compare.Measure{{Metric: lead}}, measures...))
}

// value returns a point's figure for the curve's case, or for the whole run.
func (c *curve) value(pt curvePoint, m compare.Measure) *compare.Value {
	if c.part != "" {
		if v := pt.Value(compare.Measure{Metric: m.Metric, Stat: m.Stat, Case: c.part}); v != nil {
			return v
		}
	}
	if v := pt.Value(m); v != nil && v.Metric.Case == "" {
		return v
	}
	return nil
}

// sortCurves orders curves by their best figure.
func sortCurves(curves []*curve, m compare.Measure) {
	better := float64(schema.Define(m.Metric).Better)
	best := map[*curve]float64{}
	for _, c := range curves {
		figures := lo.FilterMap(c.points, func(pt curvePoint, _ int) (float64, bool) {
			if v := c.value(pt, m); v != nil && v.Ranked {
				return better * v.Metric.Value, true
			}
			return 0, false
		})
		if len(figures) > 0 {
			best[c] = slices.Max(figures)
		}
	}
	slices.SortStableFunc(curves, func(a, b *curve) int {
		return cmp.Or(lo.Ternary(lo.HasKey(best, b), 1, 0)-lo.Ternary(lo.HasKey(best, a), 1, 0), cmp.Compare(best[b], best[a]))
	})
}

func (p *page) plot(axis compare.Axis, curves []*curve, measures []compare.Measure, o curveOptions) *chart.Plot {
	plot := &chart.Plot{Setting: axis.IsSetting(), Load: axis.IsLoad()}
	var xs []float64
	for i, c := range curves {
		head := c.points[0]
		drawn := chart.PlotCurve{Slug: fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(head.Setup+c.part)))}
		for _, pt := range c.points {
			drawn.Xs, drawn.Links = append(drawn.Xs, pt.x), append(drawn.Links, p.href(p.runs[pt.Run.ID].path))
			drawn.Speculation = cmp.Or(drawn.Speculation, ui.Label(show.Speculation(compare.Entry{Run: pt.Run, Metric: &schema.Metric{Name: schema.DecodeTPS}})))
		}
		if o.baseline != "" && head.Run.Arm == o.baseline {
			plot.Baseline = i
		}
		plot.Curves, xs = append(plot.Curves, drawn), append(xs, drawn.Xs...)
	}
	p.nameCurves(plot, axis, curves, o.side)
	for _, m := range measures {
		plot.Figures = append(plot.Figures, p.plotFigures(curves, m)...)
	}
	// A target's statistic may be the one that leads its metric.
	plot.Figures = lo.UniqBy(plot.Figures, func(f chart.PlotFigure) string { return f.Kind })

	noun := ui.Label(show.Factor(axis.Name))
	plot.Axis = chart.PlotAxis{Name: show.Join(", ", noun, axis.Unit), Noun: noun, Unit: axis.Unit}
	if low := slices.Min(xs); low > 0 && slices.Max(xs)/low >= 16 && len(lo.Uniq(xs)) > 3 {
		plot.Axis.Log, plot.Axis.Name = true, plot.Axis.Name+" (log scale)"
	}
	return plot
}

// nameCurves names curves by what sets them apart. More than a chart can draw are
// grouped by machine or model, and quant.
func (p *page) nameCurves(plot *chart.Plot, axis compare.Axis, curves []*curve, s *side) {
	heads := lo.Map(curves, func(c *curve, _ int) *compare.Result { return c.points[0].Result })
	var known []compare.Dimension
	if axis.IsSetting() {
		known = compare.By(schema.SettingPrefix + axis.Name)
	}
	if s != nil && len(curves) > chart.Palette {
		group := func(r *compare.Result) string { return ui.Label(show.Join(" · ", s.label(r.Run), r.Run.Quant.Value)) }
		if groups := distinct(heads, group); groups > 1 && groups < len(heads) {
			plot.GroupLabel, plot.ByGroup = s.title, len(heads) >= 3*groups
			known = append(known, s.dimension(), compare.By(schema.FieldQuant)[0])
			for i, r := range heads {
				plot.Curves[i].Group = group(r)
			}
		}
	}
	machines := distinct(heads, func(r *compare.Result) string { return byMachine.name(r.Run) })
	for i, name := range show.Names(heads, known...) {
		c, r := &plot.Curves[i], heads[i].Run
		if name == "" && c.Group == "" && curves[i].part == "" {
			name = lo.Ternary(len(heads) == 1, show.Title(r), "base setup")
		}
		c.Name = ui.Label(show.Join(" · ", name, curves[i].part))
		if colour := p.colour(r); machines > 1 && colour != chart.Grey {
			c.Colour = &colour
		}
	}
}

// plotFigures returns a measure along all curves: one figure for each clock and statistic
// of which some curve has two points.
func (p *page) plotFigures(curves []*curve, m compare.Measure) []chart.PlotFigure {
	var figures []chart.PlotFigure
	type kind struct {
		stat, suite string
		clock       schema.Clock
	}
	index, drawable := map[kind]int{}, map[int]bool{}
	for i, c := range curves {
		values, counts := make([]*compare.Value, len(c.points)), map[int]int{}
		for j, pt := range c.points {
			v := c.value(pt, m)
			if values[j] = v; v == nil || !v.Ranked {
				continue
			}
			k := kind{v.Metric.Stat, v.Metric.Suite, v.Metric.Clock}
			if !lo.HasKey(index, k) {
				index[k], figures = len(figures), append(figures, p.plotFigure(m, v.Metric, len(figures), len(curves)))
			}
			f := &figures[index[k]]
			if f.Cells[i] == nil {
				f.Cells[i] = make([]*chart.PlotCell, len(c.points))
			}
			f.Cells[i][j] = &chart.PlotCell{Value: v.Metric.Value, Note: show.Repeats(v)}
			if v.Run != pt.Run {
				f.Cells[i][j].Link = p.href(p.runs[v.Run.ID].path)
			}
			counts[index[k]]++
			drawable[index[k]] = drawable[index[k]] || counts[index[k]] > 1
		}
		for n := range counts {
			explainGaps(figures[n].Cells[i], c.points, values)
		}
	}
	return lo.Filter(figures, func(_ chart.PlotFigure, i int) bool { return drawable[i] })
}

// explainGaps says why a curve has no point where it has a result, unless the figure was just not recorded.
func explainGaps(cells []*chart.PlotCell, points []curvePoint, values []*compare.Value) {
	for j, pt := range points {
		switch v := values[j]; {
		case cells[j] != nil:
		case pt.Failed():
			cells[j] = &chart.PlotCell{Absent: ui.Label(show.Failure(pt.Result))}
		case v != nil:
			cells[j] = &chart.PlotCell{Absent: ui.Label(cmp.Or(compare.Barred(v.Entry), show.Basis(v.Metric)))}
		}
	}
}

// plotFigure describes the nth kind of a measure's figures, which are like the given one.
func (p *page) plotFigure(m compare.Measure, like *schema.Metric, n, curves int) chart.PlotFigure {
	d, unlabelled := schema.Define(m.Metric), *like
	if m.Stat != "" {
		unlabelled.Stat = schema.StatSingle // The label has it.
	}
	f := chart.PlotFigure{
		Metric: m.Metric, Kind: m.Metric + " " + show.Basis(like),
		Slug: m.String(), Label: show.Join(" ", d.Label, m.Stat), Heading: show.MeasureHeading(m), Noun: show.MeasureNoun(m),
		Basis: ui.Label(show.Basis(&unlabelled)), Unit: show.Unit(m.Metric), Scale: show.Scale(m.Metric), Better: int(d.Better), Timed: d.Timed,
		Speculative: compare.SpeculationAffects(m.Metric), Cells: make([][]*chart.PlotCell, curves),
	}
	if n > 0 {
		f.Slug, f.Label = f.Slug+"-"+strconv.Itoa(n+1), f.Label+" ("+f.Basis+")"
	}
	if d.Timed {
		f.Role = lo.Ternary(d.Scope == schema.PerMachine, chart.Throughput, chart.Latency)
	}
	for _, t := range p.archive.Targets {
		if t.Metric == m.Metric && (t.Stat == m.Stat || t.Stat == like.Stat) {
			f.Targets = append(f.Targets, t.Limit)
		}
	}
	return f
}

// placeText writes a position on an axis as it was stated.
func placeText(x float64) ui.HTML {
	if x >= 1000 {
		return ui.Text(show.Number(x))
	}
	return ui.Text(strconv.FormatFloat(x, 'g', -1, 64))
}

// plotTable shows a plot's first figure.
func plotTable(plot *chart.Plot) ui.Block {
	f := plot.Figures[0]
	xs := slices.Sorted(slices.Values(lo.Uniq(lo.FlatMap(plot.Curves, func(c chart.PlotCurve, _ int) []float64 { return c.Xs }))))
	wide := len(xs) <= maxCurveColumns
	t := &ui.Table{Head: []ui.Cell{ui.Words(ui.F("%s by %s", ui.Text(f.Heading), ui.Text(plot.Axis.Noun)) + ui.Small(ui.Text(f.Basis)))}}
	if wide {
		t.Head = append(t.Head, lo.Map(xs, func(x float64, _ int) ui.Cell { return ui.Num(placeText(x)) })...)
	} else {
		t.Head = append(t.Head, ui.Num(ui.Text(plot.Axis.Noun)), ui.Num(ui.Text(f.Label)))
	}
	for i, c := range plot.Curves {
		name := ui.Words(ui.Text(show.Join(" · ", c.Group, c.Name)) + ui.Tag("off", lo.Ternary(f.Speculative, c.Speculation, "")))
		row := append([]ui.Cell{name}, slices.Repeat([]ui.Cell{ui.NotRun}, lo.Ternary(wide, len(xs), 0))...)
		for j, x := range c.Xs {
			cell := ui.NotRecorded
			if f.Cells[i] != nil && f.Cells[i][j] != nil {
				figure := f.Cells[i][j]
				cell = ui.Num(ui.Link(cmp.Or(figure.Link, c.Links[j]), ui.Text(cmp.Or(figure.Absent, show.Value(f.Metric, figure.Value)))) + ui.Small(ui.Text(figure.Note)))
			}
			if wide {
				row[1+slices.Index(xs, x)] = cell
			} else {
				t.Add(name, ui.Num(placeText(x)), cell)
			}
		}
		if wide {
			t.Add(row...)
		}
	}
	return t.Slice(0, len(t.Rows))
}
