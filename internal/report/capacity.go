package report

import (
	"cmp"
	"io"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

type jsonCapacity struct {
	// Run is that of the highest load that passed or, if none did, of the lowest.
	Run        string   `json:"run"`
	Load       string   `json:"load"`
	Value      *float64 `json:"value"`
	AtLeast    bool     `json:"at_least"`
	OutputCost *float64 `json:"cost_per_mtok"`
	AllCost    *float64 `json:"cost_per_mtok_all"`
	Setup      string   `json:"setup"`
	Workload   string   `json:"workload"`
	Reason     string   `json:"reason"`
	Caveat     *string  `json:"caveat"`
}

// Capacities is a report on the load that each setup can take, and its cost.
type Capacities struct {
	Targets []schema.Target
	// Cost is the metric to sort by, or "" for the load.
	Cost, Currency string
}

// Write writes a table for each workload as "text" or "markdown", or all rows as "json".
func (r Capacities) Write(w io.Writer, results []*compare.Result, format string) error {
	var doc struct {
		Capacities []jsonCapacity `json:"capacities"`
		// Unrecorded has the first run of each sweep that lacks a target's figure.
		Unrecorded []string `json:"unrecorded"`
		Verdicts   []string `json:"verdicts"`
		Currency   *string  `json:"currency"`
	}
	doc.Currency = orNull(r.Currency)
	d := newDocument(format)
	for _, like := range compare.LikeSweeps(results) {
		unrecorded, sweeps := lo.FilterReject(like, func(s *compare.Curve, _ int) bool { return s.Capacity(r.Targets).Unrecorded() })
		for _, s := range unrecorded {
			doc.Unrecorded = append(doc.Unrecorded, s.Results[0].Run.ID)
		}
		if len(sweeps) > 0 {
			verdict, rows := r.table(d, sweeps)
			doc.Capacities, doc.Verdicts = append(doc.Capacities, rows...), append(doc.Verdicts, verdict)
		}
	}
	if format == "json" {
		return writeJSON(w, &doc)
	}
	if doc.Capacities != nil {
		targets := lo.Map(r.Targets, func(t schema.Target, _ int) string { return show.Target(t) })
		d.paragraph("A capacity is the highest measured load with " + show.List(targets) + ".")
	} else if doc.Unrecorded == nil {
		d.paragraph("No setup here was measured under two loads with the same prompts.")
	}
	if r.Cost != "" && lo.SomeBy(doc.Capacities, func(c jsonCapacity) bool { return c.Value != nil && c.OutputCost == nil }) {
		d.paragraph("A cost needs total output, and the machine's price_per_hour in the config.")
	}
	if n := len(doc.Unrecorded); n > 0 {
		d.paragraph("Left out for lack of a target's figure: " + plain.Count(n, "sweep") + ", such as that of " + doc.Unrecorded[0] + ".")
	}
	return d.write(w)
}

// table adds the ranking of one workload's sweeps to a document, and returns the same as data.
func (r Capacities) table(d *document, sweeps []*compare.Curve) (verdict string, data []jsonCapacity) {
	ranked, names := compare.RankCapacities(sweeps, r.Targets, r.Cost), show.SweepNames(sweeps)
	var rows [][]string
	for _, c := range ranked.Rows {
		runs := compare.Representatives(c.Results)
		out := jsonCapacity{
			Run: cmp.Or(c.Passed, c.Stopped).Run.ID, Load: c.Axis.Name, AtLeast: c.AtLeast(), Setup: names[c.Curve],
			Workload: c.Workload.Describe(runs...), Reason: show.CapacityLimit(c), Caveat: orNull(show.LengthCaveat(runs)),
		}
		var total, outputCost, allCost string
		if c.Passed != nil {
			out.Value = new(c.At(c.Passed))
			if v := c.Passed.Value(compare.Measure{Metric: schema.TotalOutputTPS}); v != nil {
				total = bracketed(show.Value(v.Metric.Name, v.Metric.Value), show.Speculation(v.Entry))
			}
		}
		if v := compare.CostUnderLoad(c.Passed, schema.CostPerMillion); v != nil {
			out.OutputCost, outputCost = &v.Metric.Value, show.Number(v.Metric.Value)
		}
		if v := compare.CostUnderLoad(c.Passed, schema.CostOfAllTokens); v != nil {
			out.AllCost, allCost = &v.Metric.Value, show.Number(v.Metric.Value)
		}
		data = append(data, out)
		lengths := show.LengthGaps(runs)
		rows = append(rows, []string{out.Setup, out.Workload, show.Capacity(c), total, outputCost, allCost, out.Reason, lengths})
	}
	verdict = show.Join(": ", show.SharedTitle(sweeps), show.CapacityVerdict(ranked, data[0].Setup, r.Currency).String())
	d.paragraph(verdict)
	costHead := func(metric string) string { return cmp.Or(r.Currency, "Cost") + " " + show.CostBasis(metric) }
	d.table([]string{"Setup", "Workload", "Capacity", "Total output, tok/s", costHead(schema.CostPerMillion),
		costHead(schema.CostOfAllTokens), "Limit", "Lengths"}, rows, 2, 3, 4, 5)
	return verdict, data
}
