package ui

import (
	"math"
	"slices"
	"strconv"

	"github.com/samber/lo"
)

// ticks are the ratios at which a RatioScale may end, with their labels.
var ticks = []tick{{0.0625, "1⁄16×"}, {0.125, "⅛×"}, {0.25, "¼×"}, {0.5, "½×"}, {0.8, "0.8×"}, {1, "1×"}, {1.25, "1.25×"},
	{2, "2×"}, {4, "4×"}, {8, "8×"}, {16, "16×"}}

type tick struct {
	ratio float64
	label HTML
}

// A RatioScale is a logarithmic axis around 1×. It draws in SVG attributes, as the content
// policy forbids inline styles.
type RatioScale struct{ ticks []tick }

// NewRatioScale returns the shortest scale that holds the ratios. Any beyond its widest stand at its end.
func NewRatioScale(ratios []float64) RatioScale {
	low, high := slices.Min(append(ratios, 0.8)), slices.Max(append(ratios, 1.25))
	own := slices.Clone(ticks)
	for own[1].ratio <= low {
		own = own[1:]
	}
	for own[len(own)-2].ratio >= high {
		own = own[:len(own)-1]
	}
	return RatioScale{own}
}

// x returns a ratio's place as a percentage of the width.
func (s RatioScale) x(ratio float64) HTML {
	low, high := s.ticks[0].ratio, s.ticks[len(s.ticks)-1].ratio
	return HTML(strconv.FormatFloat(100*math.Log(min(max(ratio, low), high)/low)/math.Log(high/low), 'f', 1, 64) + "%") // A number.
}

// Dots draws a dot for each ratio and a bar at their median, in a colour of the palette.
func (s RatioScale) Dots(ratios []float64, median float64, colour int) HTML {
	// Dots that would cover each other exactly are drawn once.
	dots := slices.Compact(lo.Map(ratios, func(ratio float64, _ int) HTML { return F(`<circle cx="%s" cy="50%" r="4"/>`, s.x(ratio)) }))
	return F(`<svg class="k%s" aria-hidden="true"><line x1="%s" x2="%s" y2="100%"/>%s<rect x="%s" y="3" width="4" height="18" rx="2"/></svg>`,
		Int(colour), s.x(1), s.x(1), Join("", dots...), s.x(median))
}

// Axis labels 1×, and those ticks that leave room for each other.
func (s RatioScale) Axis() HTML {
	axis := HTML(`<svg aria-hidden="true">`)
	span := s.ticks[len(s.ticks)-1].ratio / s.ticks[0].ratio
	for _, t := range s.ticks {
		power := math.Log2(t.ratio)
		if span < 2 || power == math.Trunc(power) && (span <= 16 || math.Mod(power, 2) == 0) {
			axis += F(`<text x="%s" y="14">%s</text>`, s.x(t.ratio), t.label)
		}
	}
	return axis + "</svg>"
}
