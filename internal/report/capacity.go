package report

import (
	"cmp"
	"io"
	"strings"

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
	var tables []string
	for _, sweeps := range compare.LikeSweeps(results) {
		ranked := compare.RankCapacities(sweeps, r.Targets, r.Cost)
		// Those that cannot be judged rank last, in their own order.
		judged, unrecorded := lo.FilterReject(ranked.Rows, func(c compare.Capacity, _ int) bool { return !c.Unrecorded() })
		for _, c := range unrecorded {
			doc.Unrecorded = append(doc.Unrecorded, c.Results[0].Run.ID)
		}
		sweeps = lo.Without(sweeps, lo.Map(unrecorded, func(c compare.Capacity, _ int) *compare.Curve { return c.Curve })...)
		if ranked.Rows = judged; len(judged) > 0 {
			t, rows := r.table(ranked, sweeps)
			tables = append(tables, t.render(format))
			doc.Capacities, doc.Verdicts = append(doc.Capacities, rows...), append(doc.Verdicts, t.caption)
		}
	}
	if format == "json" {
		return writeJSON(w, &doc)
	}
	var notes []string
	if len(tables) > 0 {
		targets := lo.Map(r.Targets, func(t schema.Target, _ int) string { return show.Target(t) })
		notes = append(notes, "A capacity is the highest measured load with "+show.List(targets)+".")
	}
	passed := lo.Filter(doc.Capacities, func(c jsonCapacity, _ int) bool { return c.Value != nil })
	if r.Cost != "" && lo.SomeBy(passed, func(c jsonCapacity) bool { return c.OutputCost == nil }) {
		notes = append(notes, "A cost needs total output, and the machine's price_per_hour in the config.")
	}
	if n := len(doc.Unrecorded); n > 0 {
		notes = append(notes, "Left out for lack of a target's figure: "+plain.Count(n, "sweep")+", such as that of "+doc.Unrecorded[0]+".")
	}
	if notes == nil {
		notes = []string{"No setup here was measured under two loads with the same prompts."}
	}
	tables = append(tables, (&table{notes: notes}).render(format))
	return write(w, strings.Join(tables, "\n"))
}

// table lays out the ranked sweeps of one workload.
func (r Capacities) table(ranked *compare.CapacityTable, sweeps []*compare.Curve) (t *table, rows []jsonCapacity) {
	names := show.SweepNames(sweeps)
	costHead := func(metric string) string { return cmp.Or(r.Currency, "Cost") + " " + show.CostBasis(metric) }
	verdict := show.CapacityVerdict(ranked, names[ranked.Rows[0].Curve], r.Currency)
	t = &table{
		caption: show.Join(": ", show.SharedTitle(sweeps), verdict.String()),
		head: []string{"Setup", "Workload", "Capacity", "Total output, tok/s", costHead(schema.CostPerMillion), costHead(schema.CostOfAllTokens),
			"Limit", "Lengths"},
		figures: []int{2, 3, 4, 5},
	}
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
		rows = append(rows, out)
		lengths := show.LengthGaps(runs)
		t.rows = append(t.rows, []string{out.Setup, out.Workload, show.Capacity(c), total, outputCost, allCost, out.Reason, lengths})
	}
	return t, rows
}
