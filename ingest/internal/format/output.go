package format

import (
	"fmt"
	"strconv"

	"github.com/benchbook/benchbook/ingest/internal/check"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// maxViolations bounds the findings about one row.
const maxViolations = 10

// Output is what a reader makes of one file.
type Output struct {
	// File takes the publisher's credit, caveats and definitions.
	File *schema.File
	// ID is the file's path below results/, which starts the ids of its runs.
	ID string
	// Form tells apart the ways in which one tool saves a result: "json", which
	// is the default, "csv", "markdown" or "console".
	Form string
	// Snapshot marks a file that lists everything known at one time, and whose
	// rows a later one carries over. SnapshotDate is that time.
	Snapshot     bool
	SnapshotDate string
	// TextHash is equal for files with equal content.
	TextHash uint64

	Drafts []*Draft
	// Study is set for a sweep or A/B file. Its ID, runs and the files of its
	// arms are filled in later.
	Study    *schema.Study
	Machines []schema.Machine
	Findings []schema.Finding

	// Beyond names a limit that the file has passed. It is then refused whole.
	Beyond string

	// validated counts the calls of Valid.
	validated int
	keys      map[string]int
	arms      map[string]*schema.Arm
}

// NewOutput returns the empty output for a file.
func NewOutput(path, id string) *Output {
	return &Output{File: &schema.File{Path: path}, ID: id, Form: "json"}
}

// Source returns the place of a node.
func (o *Output) Source(n *tree.Node) schema.Source {
	return schema.Source{File: o.File.Path, Format: o.File.Format, Pointer: n.Pointer(), Line: n.Line()}
}

// Report adds a finding about a place in the file, and returns it.
func (o *Output) Report(rule schema.Rule, level schema.Level, at *tree.Node, message, remedy string) *schema.Finding {
	o.Findings = append(o.Findings, schema.Finding{
		Rule: rule, Level: level, File: o.File.Path, Pointer: at.Pointer(), Line: at.Line(),
		Message: message, Remedy: remedy,
	})
	return &o.Findings[len(o.Findings)-1]
}

// Valid reports whether a row is whole and fits a part of the format's schema,
// such as "/$defs/run", or with "" all of it. Violations become findings.
func (o *Output) Valid(row *tree.Node, part string) bool {
	// A reader may validate two parts for each run.
	if o.validated++; o.validated == 2*limits.Rows+1 {
		o.Exceed("the file", limits.Rows, "run")
	}
	return o.Beyond == "" && !row.Cut() && o.ValidExcept(row, part, nil)
}

// Exceed records that something holds more than a limit allows.
func (o *Output) Exceed(what string, limit int, noun string) {
	o.Beyond = what + " holds more than the limit of " + plain.Count(limit, noun)
}

// ValidExcept is Valid for an envelope, which may be cut off. It leaves out the
// nodes for which isRow holds, as those are validated one by one.
func (o *Output) ValidExcept(n *tree.Node, part string, isRow func(*tree.Node) bool) bool {
	violations := check.Validate(n, o.File.Format+"#"+part, isRow)
	for _, v := range violations[:min(len(violations), maxViolations)] {
		o.Report(schema.RuleSchema, schema.Error, v.At, v.Message, "Correct the value, or remove the row. It is left out until then.")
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
		f := o.Report(schema.RuleUnreadable, schema.Error, nil, e.Cause, "Correct the file, or save it again from its tool.")
		f.Line, f.Pointer = e.Line, e.Pointer
		if e.Cut && len(o.Drafts) > 0 {
			f.Rule, f.Level = schema.RuleIncomplete, schema.Warning
			f.Message += "; only its whole rows were read"
			f.Remedy = "Add the whole file, or measure the missing rows again."
		}
	}
}

// Numbered drafts the run of a row that has no id. Number counts all the rows
// of the file from 1, broken ones too, so that ids stay as they are.
func (o *Output) Numbered(number int, row *tree.Node) *Draft {
	return o.draft(strconv.Itoa(number), row)
}

// Named drafts the run of a row that has its own id. A second row with that id
// is reported, and gets "~2" after it.
func (o *Output) Named(key string, row *tree.Node) *Draft {
	if o.keys == nil {
		o.keys = map[string]int{}
	}
	unique := key
	for o.keys[unique] > 0 {
		o.keys[key]++
		unique = fmt.Sprintf("%s~%d", key, o.keys[key])
	}
	o.keys[unique] = 1
	d := o.draft(unique, row)
	d.OwnID = key
	return d
}

func (o *Output) draft(key string, row *tree.Node) *Draft {
	d := &Draft{From: o, Run: &schema.Run{
		ID: o.ID + "/" + key, Key: key, Source: o.Source(row),
		Status: schema.Complete, Workload: schema.Workload{Task: schema.TextGeneration},
	}}
	o.Drafts = append(o.Drafts, d)
	return d
}

// Arm returns the arm of that name in the file's study, and starts either if
// it is new.
func (o *Output) Arm(name string) *schema.Arm {
	if o.Study == nil {
		o.Study = new(schema.Study)
	}
	if o.arms == nil {
		o.arms = map[string]*schema.Arm{}
	}
	if o.arms[name] == nil {
		o.arms[name] = &schema.Arm{Name: name, File: o.File.Path}
		o.Study.Arms = append(o.Study.Arms, o.arms[name])
	}
	return o.arms[name]
}
