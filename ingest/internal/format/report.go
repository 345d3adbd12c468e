package format

import (
	"fmt"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/check"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// maxViolations bounds the findings about one row.
const maxViolations = 10

// Remedies that several readers give. Result files are evidence, so no remedy asks
// for one to be edited.
const (
	RemedyBrokenRow = "The row is left out. Save the results again from their source, or list the file under ignore in benchbook.yaml."
	RemedyTooLarge  = "Save the results in several smaller files."
)

// Report adds a finding about a place in the file, and returns it.
func (o *Output) Report(rule schema.Rule, level schema.Level, at *tree.Node, message, remedy string) *schema.Finding {
	o.Findings = append(o.Findings, schema.Finding{
		Rule: rule, Level: level, File: o.File.Path, Pointer: at.Pointer(), Line: at.Line(),
		Message: message, Remedy: remedy,
	})
	return &o.Findings[len(o.Findings)-1]
}

// Valid reports whether a row is whole and fits a part of the format's schema,
// such as "/$defs/run", or with "" all of it. Violations become findings. A number
// that is merely out of range is left out with a warning, and the row stays valid.
func (o *Output) Valid(row *tree.Node, part string) bool {
	// A reader may validate two parts for each run.
	if o.validated++; o.validated == 2*limits.Rows+1 {
		o.Exceed("the file", limits.Rows, "run")
	}
	return o.Exceeded == "" && !row.Cut() && o.ValidExcept(row, part, nil)
}

// Exceed records that something holds more than a limit allows.
func (o *Output) Exceed(what string, limit int, noun string) {
	o.Exceeded = what + " holds more than the limit of " + plain.Count(limit, noun)
}

// ValidExcept is Valid for an envelope, which may be cut off. It leaves out the
// nodes for which isRow holds, as those are validated one by one.
func (o *Output) ValidExcept(n *tree.Node, part string, isRow func(*tree.Node) bool) bool {
	violations := check.Validate(n, o.File.Format+"#"+part, isRow)
	if len(violations) > 0 && !slices.ContainsFunc(violations, func(v check.Violation) bool { return !v.Range }) {
		o.discard(n, violations)
		return true
	}
	for _, v := range violations[:min(len(violations), maxViolations)] {
		o.Report(schema.RuleSchema, schema.Error, v.At, v.Message, RemedyBrokenRow)
	}
	return len(violations) == 0
}

// ValidEnvelope is ValidExcept where the rows are the elements of one array.
func (o *Output) ValidEnvelope(n *tree.Node, part string, rows *tree.Node) bool {
	return o.ValidExcept(n, part, func(kid *tree.Node) bool { return kid.Parent() == rows })
}

// ReportVersion reports the mark of a version that this reader does not know.
func (o *Output) ReportVersion(mark *tree.Node, known, remedy string) {
	o.Report(schema.RuleSchema, schema.Error, mark, fmt.Sprintf("the version %q is unknown; expected %q", plain.Shorten(mark.Text(), 40), known), remedy)
}

// ReportJSON reports what did not parse. A reader of JSON calls it last: a file
// that was cut off is incomplete if it gave runs, and otherwise unreadable.
func (o *Output) ReportJSON(s *tree.Stream) {
	for _, e := range s.Errors {
		o.ReportJSONError(e)
	}
}

// ReportJSONError is ReportJSON for one error.
func (o *Output) ReportJSONError(e *tree.Error) {
	f := o.Report(schema.RuleUnreadable, schema.Error, nil, e.Cause, "Save the file again from its tool, or list it under ignore in benchbook.yaml.")
	f.Line, f.Pointer = e.Line, e.Pointer
	if e.Cut && len(o.Drafts) > 0 {
		f.Rule, f.Level = schema.RuleIncomplete, schema.Warning
		f.Message += "; only its whole rows were read"
		f.Remedy = "Add the whole file, or measure the missing rows again."
	}
}

// ValidRow is Valid for a tool's row, where a null stands for one that was
// reported already.
func (o *Output) ValidRow(row *tree.Node, part string) bool { return row.Known() && o.Valid(row, part) }

// ReportLine adds a finding about a line.
func (o *Output) ReportLine(rule schema.Rule, level schema.Level, line int, message, remedy string) *schema.Finding {
	return o.Report(rule, level, tree.NewNull(line), message, remedy)
}

// RetractLine drops the findings about a line.
func (o *Output) RetractLine(line int) {
	o.Findings = slices.DeleteFunc(o.Findings, func(f schema.Finding) bool { return f.Line == line })
}

// Refuse drops all that was read from a file that has passed a limit.
func (o *Output) Refuse(cause string) {
	o.Drafts, o.Study, o.Machines = nil, nil, nil
	o.Report(schema.RuleUnreadable, schema.Error, nil, cause, RemedyTooLarge)
}

// ReportUnfinished reports a block that ends before its figures do.
func (o *Output) ReportUnfinished(line int) {
	o.ReportLine(schema.RuleIncomplete, schema.Warning, line,
		"the result that starts here is cut off before its last figure, and is left out", "Add the whole output, or measure again.")
}
