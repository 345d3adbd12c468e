package format

import (
	"math"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// Share records passed of total as a percentage, if both are there. More passed
// than there are is a mismatch.
func (d *Draft) Share(m schema.Metric, passed, total float64, formula string, n *tree.Node) bool {
	if passed > total || passed < 0 {
		d.Contradict(n, n.Pointer()+" counts "+Short(passed)+" of "+Short(total), m.Name)
		return false
	}
	m.Passed, m.N = int(passed), int(total)
	return d.Derive(m, 100*passed/total, formula, n)
}

// Tally sets the status, the success rate and the failures from counts of requests, which may be
// unknown. It comes before the run's other metrics, because the zeros of a run that failed are no mismatch.
func (d *Draft) Tally(succeeded, total float64, formula string, n *tree.Node) {
	switch {
	case succeeded < total:
		d.Fail(Short(total-succeeded) + " of " + Short(total) + " requests failed")
		if succeeded != 0 {
			d.Status = schema.Partial
		}
	case succeeded == 0:
		d.Fail("no request succeeded")
	}
	if !math.IsNaN(succeeded + total) {
		d.Share(schema.Metric{Name: schema.Success}, succeeded, total, formula, n)
	}
}

// Fail marks a run that gave no figures.
func (d *Draft) Fail(why string) { d.Status, d.Failures = schema.Failed, append(d.Failures, why) }

// Covers notes a field that was recorded for only some of a run's cases.
func (d *Draft) Covers(field string, have, of int) {
	if have > 0 && have < of {
		d.Partial = append(d.Partial, Coverage{field, have, of})
	}
}

// Doubt records a reason not to rank these metrics or, if none is named, any time or rate.
func (d *Draft) Doubt(reason string, metrics ...string) {
	d.Doubts = append(d.Doubts, Doubt{Reason: reason, Covers: func(m *schema.Metric) bool {
		return slices.Contains(metrics, m.Name) || metrics == nil && schema.Define(m.Name).Timed
	}})
}
