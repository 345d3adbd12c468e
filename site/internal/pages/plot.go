package pages

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html/template"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/views"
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
func (p *page) plots(set views.CurveSet, o curveOptions) ui.Block {
	results, axis := set.Results(), set[0].Axis
	measures := compare.Offered(results, cmp.Or(o.lead, compare.Lead(results)))
	for _, t := range p.archive.Targets {
		measures = append(measures, compare.Measure{Metric: t.Metric, Stat: t.Stat})
	}
	sorted := slices.Clone(set)
	compare.SortCurves(sorted, measures[0])
	runs := compare.Representatives(results)
	workload := curveSubject(set[0].Workload, runs, o.side)
	var tabs []ui.Tab
	done := 0
	for curves := range slices.Chunk(sorted, max(chart.Palette, maxPlotPoints/len(set[0].Results))) {
		plot := p.plot(axis, curves, lo.Uniq(measures), o)
		if len(plot.Figures) > 0 {
			data, err := json.Marshal(plot) // It escapes "<", so that no name can end the script element.
			p.fail(err)
			tabs = append(tabs, ui.Tab{Slug: strconv.Itoa(done + 1), Label: plain.Int(done+1) + " to " + plain.Int(done+len(curves)),
				Body: plotView{ui.Plain(workload), template.JS(data), plotTable(plot)}})
		}
		done += len(curves)
	}
	if len(tabs) == 0 {
		return nil
	}
	p.scripts = chartScripts
	about := ui.Bold(ui.Name(workload))
	// Along a length, the lengths differ by design.
	if axis.Name != schema.FieldInputTokens && axis.Name != schema.FieldOutputTokens {
		about = ui.Join(". ", about, ui.Text(show.LengthCaveat(runs)))
	}
	return ui.Stack(ui.Note(about), p.tabs("curves", "Curves, best first", tabs))
}

// curveSubject describes the workload of curves, and the machine or model and the quant that all share.
func curveSubject(w compare.Workload, runs []*schema.Run, s *side) string {
	var test, sole, quant string
	switch {
	case w.Input == compare.Unknown && w.Output == 0:
		test, w.Output = "prompt tests", compare.Unknown
	case w.Input == 0 && w.Output == compare.Unknown:
		test, w.Input = "generation tests", compare.Unknown
	}
	if s != nil && distinct(runs, s.Text) == 1 {
		sole = s.label(runs[0])
	}
	if distinct(runs, compare.ByQuant.Key) == 1 {
		quant = runs[0].Quant.Value
	}
	return show.Join(", ", show.Join(" · ", test, show.Workload(w, runs...)), sole, quant)
}

func (p *page) plot(axis compare.Axis, curves []*compare.Curve, measures []compare.Measure, o curveOptions) *chart.Plot {
	plot := &chart.Plot{Setting: axis.OfSetup(), Load: axis.IsLoad()}
	var xs []float64
	for i, c := range curves {
		head := c.Results[0]
		drawn := chart.PlotCurve{Slug: fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(head.Setup+head.Case)))}
		for _, pt := range c.Results {
			drawn.Xs, drawn.Links = append(drawn.Xs, c.At(pt)), append(drawn.Links, p.runHref(pt.Run))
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

	noun := ui.Label(axis.Noun)
	plot.Axis = chart.PlotAxis{Name: show.Join(", ", noun, axis.Unit), Noun: noun, Unit: axis.Unit}
	if low := slices.Min(xs); low > 0 && slices.Max(xs)/low >= 16 && len(lo.Uniq(xs)) > 3 {
		plot.Axis.Log, plot.Axis.Name = true, plot.Axis.Name+" (log scale)"
	}
	return plot
}

// nameCurves names curves by what sets them apart. More than a chart can draw are
// grouped by machine or model, and quant.
func (p *page) nameCurves(plot *chart.Plot, axis compare.Axis, curves []*compare.Curve, s *side) {
	heads := lo.Map(curves, func(c *compare.Curve, _ int) *compare.Result { return c.Results[0] })
	var known []compare.Dimension
	if axis.OfSetup() {
		known = []compare.Dimension{axis.Dimension}
	}
	if s != nil && len(curves) > chart.Palette {
		group := func(r *compare.Result) string { return ui.Label(show.Join(" · ", s.label(r.Run), r.Run.Quant.Value)) }
		if groups := distinct(heads, group); groups > 1 && groups < len(heads) {
			plot.GroupLabel, plot.ByGroup = s.Label, len(heads) >= 3*groups
			known = append(known, s.Dimension, compare.ByQuant)
			for i, r := range heads {
				plot.Curves[i].Group = group(r)
			}
		}
	}
	machines := distinct(heads, func(r *compare.Result) string { return byMachine.Text(r.Run) })
	names := show.Names(heads, known...)
	for i, head := range heads {
		c, r, name := &plot.Curves[i], head.Run, names[head]
		if len(heads) == 1 {
			name = show.Title(r)
		} else if c.Group == "" && head.Case == "" {
			name = cmp.Or(name, show.BaseSetup)
		}
		c.Name = ui.Label(show.Join(" · ", name, head.Case))
		if colour := p.colour(r); machines > 1 && colour != chart.Grey {
			c.Colour = &colour
		}
	}
}
