package chart

import (
	"encoding/json"
	"strconv"

	"github.com/benchbook/benchbook/schema"
)

// A Plot is curves along one axis, with every figure that was measured there. The
// page's script draws the figure, scale and setups that a reader chooses, so a
// further figure or percentile costs only its numbers. Its texts must be bounded.
type Plot struct {
	Axis    PlotAxis     `json:"axis"`
	Curves  []PlotCurve  `json:"curves"`
	Figures []PlotFigure `json:"figures"`
	// Baseline is the index of the curve that gains are first measured against.
	Baseline int `json:"baseline"`
	// GroupLabel names a menu of the curves' groups, and is empty for no menu.
	// ByGroup opens on the first group, and not on all curves.
	GroupLabel string `json:"groupLabel,omitempty"`
	ByGroup    bool   `json:"byGroup,omitempty"`
	// Setting marks an axis that varies the setup, and Load one of users or rate.
	Setting bool `json:"setting,omitempty"`
	Load    bool `json:"load,omitempty"`
}

// A PlotAxis is the quantity along which curves run.
type PlotAxis struct {
	// Name labels the axis, and Noun stands in a sentence.
	Name string `json:"name"`
	Noun string `json:"noun"`
	Unit string `json:"unit,omitempty"`
	Log  bool   `json:"log,omitempty"`
}

// A PlotCurve is one setup, and the places at which it has a result.
type PlotCurve struct {
	// Slug stands for the curve in the page's address.
	Slug string `json:"slug"`
	// Name sets the curve apart within its Group.
	Name  string `json:"name"`
	Group string `json:"group"`
	// Colour is that of the curve's machine, where machines are compared.
	Colour      *int      `json:"colour,omitempty"`
	Speculation string    `json:"speculation,omitempty"`
	Xs          []float64 `json:"xs"`
	// Links has a run's address for each place.
	Links []string `json:"links"`
}

// The roles of figures in the chart of latency against throughput.
const (
	Throughput = "throughput"
	Latency    = "latency"
)

// A PlotFigure is one metric, statistic and clock along all curves.
type PlotFigure struct {
	schema.Display
	// Kind is equal for figures of one metric, statistic and clock.
	Metric, Kind string `json:"-"`
	Slug         string `json:"slug"`
	Label        string `json:"label"`
	Heading      string `json:"heading"`
	Noun         string `json:"noun"`
	Basis        string `json:"basis,omitempty"`
	Better       int    `json:"better"`
	Timed        bool   `json:"timed,omitempty"`
	Role         string `json:"role,omitempty"`
	// Targets are limits to draw in. Like the cells, they are in the catalogue's unit.
	Targets []float64 `json:"targets,omitempty"`
	// Speculative marks a figure that speculation may affect.
	Speculative bool `json:"speculative,omitempty"`
	// Cells is by curve, then by place. Either is nil where the figure is absent.
	Cells [][]*PlotCell `json:"cells"`
}

// A PlotCell is a figure at one place of a curve.
type PlotCell struct {
	Value float64
	// Link is set where the figure is of another run than the place's. Note gives
	// the count and range of repeats.
	Link, Note string
	// Absent says why there is no value to draw, such as "partial".
	Absent string
}

// MarshalJSON writes a cell that has only a value as that number, and an absent one as its reason.
func (c *PlotCell) MarshalJSON() ([]byte, error) {
	if c.Absent != "" {
		return json.Marshal(c.Absent)
	}
	if c.Link == "" && c.Note == "" {
		return []byte(round(c.Value)), nil
	}
	return json.Marshal(struct {
		Value json.Number `json:"value"`
		Link  string      `json:"link,omitempty"`
		Note  string      `json:"note,omitempty"`
	}{round(c.Value), c.Link, c.Note})
}

// round keeps seven digits, so that a script can work out ratios.
func round(v float64) json.Number { return json.Number(strconv.FormatFloat(v, 'g', 7, 64)) }
