// Package chart turns series of points into ECharts options, through go-echarts.
// The options are data alone. The page's script adds theme, tooltips and links:
// a point's value is [x, y, tooltip, link], and a colour is a palette index.
package chart

import (
	"encoding/json"
	"html/template"
	"math"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/go-echarts/go-echarts/v2/types"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// Palette is the number of colours that the style sheet has for series.
const Palette = 8

// Colours outside the palette.
const (
	Grey      = -1
	Invisible = -2
)

// A Point is one measured figure. In a bar chart, Y is the index of its category.
type Point struct {
	X, Y float64
	// Label is drawn beside the point, Tip is shown on hover, and Href is
	// followed on a click.
	Label, Tip, Href string
}

// A Series is the points that share a colour and an entry in the legend.
type Series struct {
	Name   string
	Colour int
	Points []Point
}

// An Axis is a numeric axis. It starts at zero unless it is Tight.
type Axis struct {
	Name  string
	Tight bool
	// Max is the end of the axis, or 0 to fit the points.
	Max float64
	// Categories, if any, name the places 0, 1, 2… in place of numbers.
	Categories []string
}

// Lines joins the points of each series.
func Lines(x, y Axis, series []Series) (template.JS, error) {
	return encode(x, y, drawn(charts.SingleSeries{Type: types.ChartLine}, series...))
}

// Scatter draws points, and a line through those of the frontier.
func Scatter(x, y Axis, series []Series, frontier []Point) (template.JS, error) {
	all := drawn(charts.SingleSeries{Type: types.ChartScatter}, series...)
	if len(frontier) > 1 {
		all = append(all, drawn(charts.SingleSeries{Type: types.ChartLine, ShowSymbol: opts.Bool(false)}, Series{"frontier", Grey, frontier})...)
	}
	return encode(x, y, all)
}

// Bars draws a row of stacked horizontal bars for each category.
func Bars(x Axis, categories []string, series []Series) (template.JS, error) {
	return encode(x, Axis{Categories: categories}, drawn(charts.SingleSeries{Type: types.ChartBar, Stack: "all"}, series...))
}

// drawn gives each series a style, and leaves out the points that JSON cannot hold.
func drawn(style charts.SingleSeries, series ...Series) (all charts.MultiSeries) {
	const digits = 4 // They are finer than a pixel. The tooltip has the figure.
	for _, s := range series {
		data := []opts.LineData{}
		for _, p := range s.Points {
			if !math.IsNaN(p.X+p.Y) && !math.IsInf(p.X+p.Y, 0) {
				value := []any{show.Round(p.X, digits), show.Round(p.Y, digits), ui.Plain(p.Tip), p.Href}
				data = append(data, opts.LineData{Name: ui.Label(p.Label), Value: value})
			}
		}
		style.Name, style.Color, style.Data = ui.Label(s.Name), colourName(s.Colour), data
		all = append(all, style)
	}
	return all
}

func colourName(colour int) string {
	switch colour {
	case Grey:
		return "grey"
	case Invisible:
		return "none"
	}
	return "c" + strconv.Itoa(colour%Palette)
}

// options returns those of an x axis, of which a y axis takes the same.
func (a Axis) options() opts.XAxis {
	axis := opts.XAxis{Name: ui.Label(a.Name), Type: "value", Scale: opts.Bool(a.Tight)}
	if a.Categories != nil {
		axis.Type, axis.Data = "category", lo.Map(a.Categories, func(name string, _ int) string { return ui.Label(name) })
	}
	if a.Max != 0 {
		axis.Max = a.Max
	}
	return axis
}

// encode returns the options as JSON for a script element. json.Marshal escapes "<", so no
// name can end that element; go-echarts' own renderers do not.
func encode(x, y Axis, series charts.MultiSeries) (template.JS, error) {
	text, err := json.Marshal(struct {
		Series charts.MultiSeries `json:"series"`
		X      []opts.XAxis       `json:"xAxis"`
		Y      []opts.XAxis       `json:"yAxis"`
	}{series, []opts.XAxis{x.options()}, []opts.XAxis{y.options()}})
	return template.JS(text), err
}
