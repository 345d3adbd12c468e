package format

import (
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/check"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// discarded holds the impossible values of the row that was validated last. They
// are findings about the file until a run is drafted from that row.
type discarded struct {
	row        string
	line       int
	mismatches []Mismatch
}

// discard leaves out the numbers of a row that are out of range.
func (o *Output) discard(row *tree.Node, violations []check.Violation) {
	o.discarded = discarded{row: row.Pointer(), line: row.Line()}
	for i, v := range violations {
		v.At.Discard()
		if i >= maxViolations {
			continue
		}
		m := Mismatch{Pointer: v.At.Pointer(), Line: v.At.Line(), Message: v.Message + ", so it is left out"}
		// A count that no figure is read from describes the test, which is then unknown.
		m.WholeRun = v.Count && v.At.Parent().Kind() == tree.Object
		o.discarded.mismatches = append(o.discarded.mismatches, m)
		o.Report(schema.RuleInconsistent, schema.Warning, v.At, m.Message, "Measure again. The file's other figures are read.")
	}
}

// takeDiscarded moves the findings about a row's impossible values to its run.
func (o *Output) takeDiscarded(d *Draft) {
	last := &o.discarded
	if last.mismatches == nil || last.row != d.Source.Pointer || last.line != d.Source.Line {
		return
	}
	d.Mismatches = slices.Clone(last.mismatches)
	recent := max(0, len(o.Findings)-2*maxViolations)
	kept := slices.DeleteFunc(o.Findings[recent:], func(f schema.Finding) bool {
		return f.Rule == schema.RuleInconsistent && slices.ContainsFunc(last.mismatches, func(m Mismatch) bool { return m.Pointer == f.Pointer && m.Line == f.Line })
	})
	o.Findings = o.Findings[:recent+len(kept)]
}

// Feeds names the metric that the value at n would have given, if it was left out
// as impossible. Add, Derive and Distribution call it.
func (d *Draft) Feeds(n *tree.Node, metric string) {
	if word := n.NonFinite(); word != "" {
		m := Mismatch{Pointer: n.Pointer(), Line: n.Line(), Message: n.Key() + " is " + word + ", so it is left out"}
		if !slices.ContainsFunc(d.Mismatches, func(other Mismatch) bool { return other.Pointer == m.Pointer }) {
			d.Mismatches = append(d.Mismatches, m)
		}
	}
	if !n.Discarded() {
		return
	}
	pointer := n.Pointer()
	for i := range d.Mismatches {
		if m := &d.Mismatches[i]; m.Pointer == pointer {
			m.Fields, m.WholeRun = append(m.Fields, metric), false
		}
	}
}
