package script

import (
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// Capacity is what capacity.js needs to hold some like sweeps to a reader's targets.
type Capacity struct {
	// Start has the targets to start from, and Offered one for each figure that a reader can limit.
	Start    []target `json:"start"`
	Offered  []target `json:"offered"`
	Currency string   `json:"currency"`
	// Costs says what each of a step's costs is the price of.
	Costs     []string `json:"costs"`
	TieMargin float64  `json:"tieMargin"`
	Sweeps    []sweep  `json:"sweeps"`
}

type target struct {
	Figure  string         `json:"figure"`
	Noun    string         `json:"noun"`
	Op      string         `json:"op"`
	Limit   float64        `json:"limit"`
	Display schema.Display `json:"display"`

	measure compare.Measure
}

type sweep struct {
	Name  string `json:"name"`
	Note  string `json:"note,omitempty"`
	Steps []step `json:"steps"`
}

type step struct {
	At     float64 `json:"at"`
	Load   string  `json:"load"`
	Link   string  `json:"link"`
	Failed bool    `json:"failed,omitempty"`
	// Values has the figures that can meet a target, and Barred says why others do not count.
	Values  map[string]float64 `json:"values"`
	Barred  map[string]string  `json:"barred,omitempty"`
	Costs   []*float64         `json:"costs"`
	Output  string             `json:"output,omitempty"`
	Remarks string             `json:"remarks,omitempty"`
}

// NewCapacity returns the data without sweeps.
func NewCapacity(start, offered []schema.Target, currency string) *Capacity {
	describe := func(t schema.Target, _ int) target {
		m := compare.TargetMeasure(t)
		return target{m.String(), show.MeasureNoun(m), t.Op, t.Limit, schema.Define(t.Metric).Display(), m}
	}
	return &Capacity{
		Start: lo.Map(start, describe), Offered: lo.Map(lo.UniqBy(slices.Concat(start, offered), compare.TargetMeasure), describe),
		Currency: currency, TieMargin: schema.Define(schema.CostPerMillion).Display().TieMargin,
		Costs: lo.Map(compare.CostMetrics, func(metric string, _ int) string { return show.CostBasis(metric) }),
	}
}

// Add adds a sweep, with its figure of output at each load. link returns the address of a run.
func (c *Capacity) Add(s *compare.Curve, name string, output compare.Measure, link func(*schema.Run) string) {
	own := sweep{Name: ui.Label(name), Note: show.LengthGaps(compare.Representatives(s.Results))}
	for _, r := range s.Results {
		at := step{At: s.At(r), Load: show.Load(s, r), Link: link(r.Run), Failed: r.Failed(), Values: map[string]float64{},
			Barred: map[string]string{}, Costs: make([]*float64, len(compare.CostMetrics))}
		for _, t := range c.Offered {
			if v := r.Value(t.measure); v.Counts() {
				at.Values[t.Figure] = v.Metric.Value
			} else if v != nil {
				at.Barred[t.Figure] = compare.Barred(v.Entry)
			}
		}
		for i, metric := range compare.CostMetrics {
			if v := compare.CostUnderLoad(r, metric); v != nil {
				at.Costs[i] = &v.Metric.Value
			}
		}
		if v := r.Value(output); v != nil {
			at.Output, at.Remarks = show.Value(v.Metric.Name, v.Metric.Value), show.Join("; ", compare.Barred(v.Entry), show.Remarks(v))
		}
		own.Steps = append(own.Steps, at)
	}
	c.Sweeps = append(c.Sweeps, own)
}
