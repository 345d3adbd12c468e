package report

import (
	"io"
	"math"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/estimate"
	"github.com/benchbook/benchbook/internal/show"
)

// jsonEstimate has null for what is unknown.
type jsonEstimate struct {
	Hardware       string           `json:"hardware"`
	Model          string           `json:"model"`
	Quant          *string          `json:"quant"`
	Metric         string           `json:"metric"`
	Workload       *string          `json:"workload"`
	Value          *float64         `json:"value"`
	Low            *float64         `json:"low"`
	High           *float64         `json:"high"`
	Method         *estimate.Method `json:"method"`
	Basis          []string         `json:"basis"`
	MedianErrorPct *float64         `json:"median_error_pct"`
	Trials         int              `json:"trials"`
	Fits           estimate.Fit     `json:"fits"`
	Measured       *float64         `json:"measured"`
	Reason         *string          `json:"reason"`
}

func newJSONEstimate(e estimate.Estimate, metric string) *jsonEstimate {
	// More digits would claim a precision that no estimate has.
	rounded := func(v float64) *float64 { return orNull(show.Round(v, 4)) }
	out := &jsonEstimate{
		Hardware: e.Setup.Hardware.String(), Model: e.Setup.Model.String(), Quant: orNull(e.Setup.Quant.Value), Metric: metric,
		Value: rounded(e.Value), Low: rounded(e.Low), High: rounded(e.High), Method: orNull(e.Method),
		Trials: e.Trials, Fits: e.Fit, Reason: orNull(show.NoEstimate(e, metric)),
	}
	for _, v := range e.Basis() {
		out.Basis, out.Workload = append(out.Basis, v.Run.ID), new(v.Result.Workload.String())
	}
	if e.Trials > 0 {
		out.MedianErrorPct = new(math.Round(10*e.MedianErrorPct) / 10)
	}
	if e.Measured != nil {
		out.Measured = &e.Measured.Metric.Value
	}
	return out
}

// Estimate writes an estimate, and the runs that it rests on, as "text", "markdown" or "json".
func Estimate(w io.Writer, e estimate.Estimate, m compare.Measure, format string) error {
	if format == "json" {
		return writeJSON(w, newJSONEstimate(e, m.Metric))
	}
	d := newDocument(format)
	if e.Method == "" {
		d.paragraph("No estimate for " + show.Title(e.Setup) + ". " + show.NoEstimate(e, m.Metric))
		return d.write(w)
	}
	verdict := show.Title(e.Setup) + ": estimated " + show.Noun(m.Metric) + " of " + show.About(e) + "."
	if e.Measured != nil {
		verdict += " It was measured at " + show.Amount(e.Measured.Metric) + " in " + e.Measured.Run.ID + ", which the estimate leaves out."
	} else if e.Fit == estimate.FitUnknown {
		verdict += " That holds only if the weights fit, which is not known."
	}
	var rows [][]string
	for _, v := range e.Basis() {
		rows = append(rows, []string{show.Title(v.Run), show.Engine(v.Run), show.Value(m.Metric, v.Metric.Value), v.Run.ID})
	}
	d.paragraph(verdict)
	d.table([]string{"It rests most on", "Engine", show.Heading(m.Metric), "Run"}, rows, 2)
	d.paragraph(bracketed("Workload: "+e.Like.Result.Workload.String(), show.Basis(e.Like.Metric))+".", show.Grounds(e))
	return d.write(w)
}
