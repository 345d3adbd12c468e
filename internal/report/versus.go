package report

import (
	"cmp"
	"io"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
)

type jsonPair struct {
	A        string          `json:"a"`
	B        string          `json:"b"`
	Ratio    *float64        `json:"ratio"`
	AValue   float64         `json:"a_value"`
	BValue   float64         `json:"b_value"`
	Outcome  compare.Outcome `json:"outcome"`
	SameDay  bool            `json:"same_day"`
	Workload string          `json:"workload"`
}

// Versus writes a head-to-head as "text", "markdown" or "json".
func Versus(w io.Writer, v *compare.Versus, format string) error {
	workload := func(p compare.Pair) string { return p.A.Result.Workload.Describe(p.A.Run, p.B.Run) }
	if format == "json" {
		pairs := lo.Map(v.Pairs, func(p compare.Pair, _ int) jsonPair {
			return jsonPair{p.A.Run.ID, p.B.Run.ID, orNull(p.Gain), p.A.Metric.Value, p.B.Metric.Value, p.Outcome, p.SameDay, workload(p)}
		})
		return writeJSON(w, &struct {
			Metric  string     `json:"metric"`
			Ratio   *float64   `json:"ratio"`
			Wins    int        `json:"wins"`
			Ties    int        `json:"ties"`
			Losses  int        `json:"losses"`
			Noisy   int        `json:"noisy"`
			Verdict string     `json:"verdict"`
			Pairs   []jsonPair `json:"pairs"`
		}{v.Measure.Metric, orNull(v.Ratio), v.Wins, v.Ties, v.Losses, v.Noisy, show.Versus(v), pairs})
	}
	a, b := show.DimensionValue(v.Dimension, v.A), show.DimensionValue(v.Dimension, v.B)
	figure := func(v *compare.Value) string {
		return bracketed(show.Value(v.Metric.Name, v.Metric.Value), show.Remarks(v))
	}
	names := show.Names(lo.Map(v.Pairs, func(p compare.Pair, _ int) *compare.Result { return p.A.Result }))
	var rows [][]string
	for _, p := range v.Pairs {
		day := show.Join(" and ", lo.Uniq([]string{p.A.Run.Day(), p.B.Run.Day()})...)
		name := cmp.Or(names[p.A.Result], show.Common(p.A.Result, v.Dimension))
		rows = append(rows, []string{name, workload(p), figure(p.A), figure(p.B), show.Verdict(p), day})
	}
	d := newDocument(format)
	if len(rows) > 0 {
		d.paragraph(show.MeasureHeading(v.Measure) + ". The verdict is on " + b + "; above 1× is better.")
	}
	d.table([]string{"Setup", "Workload", a, b, "Verdict", "Day"}, rows, 2, 3)
	d.paragraph(show.Versus(v))
	return d.write(w)
}
