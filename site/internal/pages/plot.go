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

// maxPlotPoints bounds one plot's data. Further curves get further plots.
const maxPlotPoints = 1500

// plotView is a chart.Plot, with the table that stands in for it without scripts.
type plotView struct {
	Workload string
	Data     template.JS
	Table    ui.Block
}

func (plotView) Template() string { return "blocks/plot" }

// plots shows a set of curves, the best first.
func (p *page) plots(set *curveSet, o curveOptions) ui.Block {
	results := set.results()
	measures := p.curveMeasures(results, o.lead)
	if o.only {
		measures = measures[:1]
	}
	sortCurves(set.curves, measures[0])
	runs := compare.Representatives(results)
	workload := curveSubject(set.workload, runs, o.side)
	var tabs []ui.Tab
	done := 0
	for curves := range slices.Chunk(set.curves, max(chart.Palette, maxPlotPoints/set.longest())) {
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
