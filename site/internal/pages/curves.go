package pages

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/chart"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// maxCurveColumns is the most points that stand side by side in a curve's table.
const maxCurveColumns = 40

// curved lists the metrics that get curves.
var curved = []string{
	schema.DecodeTPS, schema.PrefillTPS, schema.TotalOutputTPS, schema.TTFT, schema.E2E, schema.TPOT, schema.CombinedTPS,
}

// curves shows how figures change along axes, and with load. The lead metric
// comes first, and baseline names the arm that gains are measured against.
func (p *page) curves(runs []*schema.Run, axes []compare.Axis, lead, baseline string) ui.Block {
	var tabs []ui.Tab
	for _, axis := range axes {
		if !axis.Varies(runs) {
			continue
		}
		var families []compare.Family
		for _, metric := range leadFirst(curved, lead) {
			families = append(families, compare.Families(runs, axis, metric)...)
		}
		// Two values of a setting are an effect, and not yet a curve.
		families = filter(families, func(f compare.Family) bool {
			return !axis.IsSetting() || slices.ContainsFunc(f.Curves, func(c compare.Curve) bool { return len(c) > 2 })
		})
		groups := lo.PartitionBy(families, func(f compare.Family) compare.Workload { return f.Workload })
		for _, group := range groups {
			w := group[0].Workload
			words, _, _ := strings.Cut(layout.Slug(axis.Name), "--")
			tabs = append(tabs, ui.Tab{
				Slug: words + "-" + w.Key()[:6], Label: show.Join(" · ", "By "+show.Factor(axis.Name), w.String()), Body: p.familyTabs(group, baseline),
			})
		}
	}
	return p.tabs("curve", "Curve", append(tabs, p.loadTabs(runs)...))
}

// axesOf returns the axes of a workload, and those of the settings in which runs differ.
func axesOf(runs []*schema.Run) []compare.Axis {
	axes := compare.WorkloadAxes()
	for _, f := range filter(compare.Factors(runs...)[len(schema.SetupFields()):], compare.Factor.Differs) {
		axes = append(axes, compare.SettingAxis(f.Name))
	}
	return axes
}

func leadFirst(metrics []string, lead string) []string {
	if lead == "" {
		return metrics
	}
	return append([]string{lead}, filter(metrics, func(name string) bool { return name != lead })...)
}

func (p *page) familyTabs(families []compare.Family, baseline string) ui.Block {
	var tabs []ui.Tab
	for i, f := range families {
		m := f.Curves[0][0].Metric
		tab := ui.Tab{Slug: m.Name, Label: schema.Define(m.Name).Label, Body: p.family(f, baseline)}
		if i > 0 && families[i-1].Curves[0][0].Metric.Name == m.Name {
			tab.Slug += "-" + strconv.Itoa(i)
			tab.Label += " (" + basis(m) + ")"
		}
		tabs = append(tabs, tab)
	}
	return ui.Tabs("curve-metric", "Metric", tabs)
}

// seriesNames names the setup of each run by its arm, else by what sets it apart.
func seriesNames(runs []*schema.Run, except string) []string {
	labels := show.Distinguish(runs, except)
	oneStudy := distinct(runs, func(r *schema.Run) string { return r.Study }) == 1
	for i, r := range runs {
		switch {
		case except != "":
			if rest, _, found := strings.Cut(r.Arm, except+"="); found && labels[i] == "" {
				labels[i] = strings.TrimRight(rest, " ,")
			}
		case oneStudy && r.Arm != "":
			labels[i] = r.Arm
		default:
			labels[i] = cmp.Or(show.Join(" · ", labels[i], r.Arm), show.Title(r))
		}
	}
	return labels
}

// A plot is a family with its curves named and coloured.
type plot struct {
	compare.Family
	series []chart.Series
	xs     []float64
}

func (p *page) plot(f compare.Family) plot {
	heads, places := make([]*schema.Run, len(f.Curves)), map[float64]bool{}
	for i, c := range f.Curves {
		heads[i] = c[0].Run
		for _, pt := range c {
			places[pt.X] = true
		}
	}
	except := ""
	if f.Axis.IsSetting() {
		except = f.Axis.Name
	}
	machines := distinct(heads, byMachine.name)
	pl := plot{Family: f, xs: slices.Sorted(maps.Keys(places))}
	for i, name := range seriesNames(heads, except) {
		m := f.Curves[i][0].Metric
		s := chart.Series{Name: cmp.Or(show.Join(" · ", name, m.Case), schema.Define(m.Name).Label), Colour: i}
		if machines == len(heads) && machines > 1 {
			s.Colour = p.colour(heads[i])
		}
		pl.series = append(pl.series, s)
	}
	return pl
}

// family shows curves as figures, as the share of their first point, and as the
// gain over a baseline curve.
func (p *page) family(f compare.Family, baseline string) ui.Block {
	m := f.Curves[0][0].Metric
	if len(f.Curves) > chart.Palette {
		// The chart shows only the best.
		slices.SortStableFunc(f.Curves, func(a, b compare.Curve) int {
			return cmp.Compare(compare.Gain(b[0].Metric, m), compare.Gain(a[0].Metric, m))
		})
	}
	pl := p.plot(f)
	caption := ui.F("%s%s by %s%s.", ui.Text(schema.Define(m.Name).Label), ui.If(" (%s)", ui.Name(show.Basis(m))), ui.Name(show.Factor(f.Axis.Name)), ui.If(", on %s", workloadName(f.Workload)))
	tabs := []ui.Tab{{Slug: "value", Label: "As measured", Body: p.lines(pl, caption, metricAxis(m.Name),
		func(_ compare.Curve, pt compare.CurvePoint) float64 { return scaled(pt.Metric) })}}
	if !f.Axis.IsSetting() {
		tabs = append(tabs, ui.Tab{Slug: "retained", Label: "Speed retained", Body: p.lines(pl, caption+" Each curve is a share of its own first point.",
			chart.Axis{Name: "Speed retained, %"},
			func(c compare.Curve, pt compare.CurvePoint) float64 {
				return 100 * compare.Gain(pt.Metric, c[0].Metric)
			})})
	}
	if !f.Axis.IsSetting() && len(f.Curves) > 1 {
		base := max(0, slices.IndexFunc(f.Curves, func(c compare.Curve) bool { return baseline != "" && c[0].Run.Arm == baseline }))
		tabs = append(tabs, ui.Tab{Slug: "gain", Label: "Gain over " + show.Short(pl.series[base].Name, 30), Body: p.lines(pl, caption+" Above 1 is faster.",
			chart.Axis{Name: "Gain, ×"}, func(_ compare.Curve, pt compare.CurvePoint) float64 {
				if ref, ok := pointAt(f.Curves[base], pt.X); ok && ref.Metric.Cohort == pt.Metric.Cohort {
					return compare.Gain(pt.Metric, ref.Metric)
				}
				return 0
			})})
	}
	return ui.Stack(ui.Tabs("scale", "Show", tabs), ui.Fold("The figures of this chart", p.curveTable(pl)))
}

func pointAt(c compare.Curve, x float64) (compare.CurvePoint, bool) {
	i, ok := slices.BinarySearchFunc(c, x, func(pt compare.CurvePoint, x float64) int { return cmp.Compare(pt.X, x) })
	if !ok {
		return compare.CurvePoint{}, false
	}
	return c[i], true
}

// lines draws the first curves of a plot. A height of 0 leaves a point out.
func (p *page) lines(pl plot, caption ui.HTML, y chart.Axis, height func(compare.Curve, compare.CurvePoint) float64) ui.Block {
	series := slices.Clone(first(pl.series, chart.Palette))
	for i := range series {
		for _, pt := range pl.Curves[i] {
			if h := height(pl.Curves[i], pt); h != 0 {
				series[i].Points = append(series[i].Points, chart.Point{X: pt.X, Y: h, Href: p.href(p.runs[pt.Run.ID].path),
					Tip: ui.Label(series[i].Name) + ", " + ui.Label(show.Factor(pl.Axis.Name)) + " " + place(pt.X) + ": " + show.Amount(pt.Metric)})
			}
		}
	}
	if len(pl.series) > len(series) {
		caption += ui.F(" It shows the best %s of %s; the table has all.", ui.Int(len(series)), ui.Count(len(pl.series), "curve"))
	}
	low, high := pl.xs[0], pl.xs[len(pl.xs)-1]
	x := chart.Axis{Name: show.Join(", ", show.Factor(pl.Axis.Name), pl.Axis.Unit), Log: low > 0 && high/low >= 16 && len(pl.xs) > 3, Tight: true}
	if x.Log {
		x.Name += " (log scale)"
	}
	options, err := chart.Lines(x, y, series)
	return p.chart(caption, options, err)
}

// place writes a position on an axis as it was stated.
func place(x float64) string {
	if x >= 1000 {
		return show.Number(x)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func (p *page) curveTable(pl plot) ui.Block {
	m := pl.Curves[0][0].Metric
	if len(pl.xs) > maxCurveColumns {
		return p.pointTable(pl)
	}
	t := &ui.Table{Head: []ui.Cell{ui.Words(ui.F("%s by %s", ui.Text(show.Heading(m.Name)), ui.Name(show.Factor(pl.Axis.Name))))}}
	for _, x := range pl.xs {
		t.Head = append(t.Head, ui.Num(ui.Text(place(x))))
	}
	for i, c := range pl.Curves {
		row := []ui.Cell{ui.Words(ui.Name(pl.series[i].Name))}
		for _, x := range pl.xs {
			cell := ui.NoneRanked
			if pt, ok := pointAt(c, x); ok {
				cell = ui.Num(p.toRun(pt.Run, value(pt.Metric)) + ui.Small(spread(pt.Entry)))
			}
			row = append(row, cell)
		}
		t.Add(row...)
	}
	return p.table("Curves", t, 20)
}

// pointTable has a row for each point, for curves with too many for columns.
func (p *page) pointTable(pl plot) ui.Block {
	t := &ui.Table{Head: []ui.Cell{ui.Words("Curve"), ui.Num(ui.Name(show.Factor(pl.Axis.Name))), heading(pl.Curves[0][0].Metric)}}
	for i, c := range pl.Curves {
		for _, pt := range c {
			t.Add(ui.Words(ui.Name(pl.series[i].Name)), ui.Num(ui.Text(place(pt.X))), ui.Num(p.toRun(pt.Run, value(pt.Metric))+ui.Small(spread(pt.Entry))))
		}
	}
	return p.table("Curves", t, 50)
}
