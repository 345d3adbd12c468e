package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/gate"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
)

// maxCause keeps a crash's message from widening every row.
const maxCause = 40

type jsonCheck struct {
	Run           string          `json:"run"`
	Baseline      *string         `json:"baseline"`
	Metric        *string         `json:"metric"`
	Stat          *string         `json:"stat"`
	Case          *string         `json:"case"`
	Value         *float64        `json:"value"`
	BaselineValue *float64        `json:"baseline_value"`
	Ratio         *float64        `json:"ratio"`
	Allowance     *float64        `json:"allowance_pct"`
	NoiseKnown    bool            `json:"noise_known"`
	Outcome       compare.Outcome `json:"outcome"`
	Fails         bool            `json:"fails"`
	Reason        *string         `json:"reason"`
}

// Gate writes a gate's verdict and checks as "text", "markdown" or "json". It does not pass
// if the archive is blocked, as a file that could not be read may be the one that was added.
func Gate(w io.Writer, g *gate.Gate, blocked bool, format string) error {
	verdict := gateVerdict(g, blocked)
	if format == "json" {
		return writeJSON(w, &struct {
			Passed  bool        `json:"passed"`
			Verdict string      `json:"verdict"`
			Checks  []jsonCheck `json:"checks"`
			Notes   []string    `json:"notes"`
		}{g.Passed() && !blocked, verdict, lo.Map(g.Checks, checkData), gateNotes(g)})
	}
	d, checks, notes := newDocument(format), g.Checks, gateNotes(g)
	if d.markdown {
		d.add("## Gate")
		if len(checks) > maxRows {
			notes = append(notes, fmt.Sprintf("These are the first %d of %s.", maxRows, plain.Count(len(checks), "check")))
			checks = checks[:maxRows]
		}
	}
	d.paragraph(verdict)
	head := []string{"Outcome", "Run", "Workload", "Figure", "Before", "Now", "Change", "Allowed", "Baseline"}
	d.table(head, lo.Map(checks, checkRow), 4, 5, 6, 7)
	d.paragraph(notes...)
	return d.write(w)
}

func checkData(c gate.Check, _ int) jsonCheck {
	out := jsonCheck{Run: c.Result.Run.ID, Ratio: orNull(c.Gain), Outcome: c.Outcome, Fails: c.Fails(), Reason: orNull(c.Reason)}
	if c.Baseline != nil {
		out.Baseline = &c.Baseline.Run.ID
	}
	if v := c.Before; v != nil {
		out.Metric, out.Stat, out.Case = &v.Metric.Name, &v.Metric.Stat, orNull(v.Metric.Case)
		out.Baseline, out.Allowance = &v.Run.ID, &c.Allowance.Percent
		if v.Ranked {
			out.BaselineValue = &v.Metric.Value
		}
	}
	if v := c.Now; v != nil {
		out.Run, out.Value, out.NoiseKnown = v.Run.ID, &v.Metric.Value, v.Ranked && !c.SpreadUnknown
	}
	return out
}

func checkRow(c gate.Check, _ int) []string {
	outcome := show.Outcome(c.Outcome)
	switch c.Outcome {
	case gate.NewFailure:
		outcome = "new failure: " + plain.Shorten(cmp.Or(c.Result.Run.Failure.String(), c.Reason), maxCause)
	case compare.Incomparable:
		outcome = "not compared: " + c.Reason
	}
	figure := func(v *compare.Value) string {
		if v.Repeats > 1 {
			return bracketed(show.Amount(v.Metric), plain.Count(v.Repeats, "run"))
		}
		return show.Amount(v.Metric)
	}
	var name, before, now, change, allowed string
	if v := c.Before; v != nil {
		name = bracketed(show.MeasureNoun(compare.Measure{Metric: v.Metric.Name, Stat: c.Allowance.Stat}), v.Metric.Case)
		if v.Ranked {
			before, allowed = figure(v), fmt.Sprintf("%g%%", c.Allowance.Percent)
		}
	}
	if c.Now != nil {
		now, change = figure(c.Now), show.Change(c.Now.Metric, c.Before.Metric)
	}
	data := checkData(c, 0)
	workload := show.Workload(c.Result.Workload, c.Result.Run)
	return []string{outcome, data.Run, workload, name, before, now, change, allowed, lo.FromPtr(data.Baseline)}
}

func gateVerdict(g *gate.Gate, blocked bool) string {
	outcomes := lo.CountValuesBy(g.Checks, func(c gate.Check) compare.Outcome { return c.Outcome })
	worse, failures, noisy := outcomes[compare.Worse], outcomes[gate.NewFailure], outcomes[compare.Noisy]
	lost := lo.CountBy(g.Checks, gate.Check.Fails) - worse - failures
	compared := plain.Count(g.Compared, "figure")
	var causes []string
	if worse > 0 {
		causes = append(causes, fmt.Sprintf("%d of %s worse than allowed", worse, compared))
	}
	if failures > 0 {
		causes = append(causes, plain.Count(failures, "new failure"))
	}
	if lost > 0 {
		causes = append(causes, plain.Count(lost, "named figure")+" not compared")
	}
	if blocked {
		causes = append(causes, "errors in the archive")
	}
	switch {
	case len(causes) > 0:
		return "Failed: " + show.List(causes) + "."
	case len(g.Checks) == 0:
		return "Failed: no run was added, so nothing could be compared."
	case g.Compared == 0:
		return "Failed: nothing could be compared."
	case noisy > 0:
		return fmt.Sprintf("Passed, with %d of %s beyond the allowance but too noisy to tell. More repeats would settle it.", noisy, compared)
	}
	return "Passed: no loss beyond the allowance in " + compared + "."
}

func gateNotes(g *gate.Gate) (notes []string) {
	if n := lo.CountBy(g.Checks, func(c gate.Check) bool { return c.SpreadUnknown }); n > 0 {
		notes = append(notes, "The allowance alone decided for "+plain.Count(n, "figure")+" without repeats or samples.")
	}
	if lo.SomeBy(g.Checks, func(c gate.Check) bool { return c.Baseline == nil }) {
		notes = append(notes, "A like result has the same stated machine, model, quant, engine, settings and workload. "+
			"To see what differs, give two runs to benchbook compare.")
	}
	for _, a := range g.Unused {
		notes = append(notes, "No baseline has "+compare.Measure{Metric: a.Metric, Stat: a.Stat}.String()+", so it was not checked.")
	}
	return notes
}
