package format

import (
	"cmp"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
)

// A Tool is the Reader of a program whose results are one run each. It may save them as JSON, and may
// print them as blocks of lines or as tables, but not as both.
type Tool struct {
	Format string
	// Likeness scores a JSON row as Detect does a file. It is nil for a tool without a JSON form.
	Likeness func(row *tree.Node) float64
	// Select returns the results of a file's JSON rows, where they are not the rows themselves.
	Select func(in *Input, out *Output, rows []*tree.Node) []*tree.Node
	Blocks
	// Tables reads a file's tables, and returns their Form. HasTables reports whether there are any.
	HasTables func(in *Input) bool
	Tables    func(in *Input, out *Output) (results []*Result, form string)
	// Part is the part of the format's schema that a result must fit, if not "/$defs/result".
	Part string
	// Dialect names the format of a result, where a file may hold several.
	Dialect func(row *tree.Node) string
	// Draft fills in the run of one valid result.
	Draft func(d *Draft, r *Result)
}

// A Result is a JSON row, or what was printed, as an object with the keys of the JSON form.
type Result struct {
	*tree.Node
	// Printed marks a block of lines, and Call holds what the lines above it say of the tool's arguments.
	Printed bool
	Call    Arguments
	// Draft, if set, replaces that of the tool, for a result that needs more of the text around it.
	Draft func(d *Draft, r *Result)
}

// Keys returns the Likeness of a tool whose rows have all these keys.
func Keys(keys ...string) func(*tree.Node) float64 {
	return func(row *tree.Node) float64 { return Marked(row, keys...) }
}

// Name implements Reader.
func (t *Tool) Name() string { return t.Format }

// Detect implements Reader.
func (t *Tool) Detect(in *Input) float64 {
	if t.Find(in) != nil || t.HasTables != nil && t.HasTables(in) {
		return Sure
	}
	return in.Best(t.Likeness)
}

// Read implements Reader. JSON rows and blocks are numbered in the order of the file, and then tables' rows.
func (t *Tool) Read(in *Input, out *Output) {
	rows := in.Rows(t.Likeness)
	if rows != nil && t.Select != nil {
		rows = t.Select(in, out, rows)
	}
	var results []*Result
	for _, row := range rows {
		results = append(results, &Result{Node: row})
	}
	form := "console"
	if blocks := t.Find(in); len(blocks) > limits.Rows {
		out.Exceed("the file", limits.Rows, "run")
	} else if t.Tables != nil {
		var tabled []*Result
		tabled, form = t.Tables(in, out)
		results = append(results, tabled...)
	} else if blocks != nil {
		results = append(results, blocks...)
		slices.SortStableFunc(results, func(a, b *Result) int { return a.Line() - b.Line() })
	}
	for i, r := range results {
		if t.Dialect != nil {
			out.File.Format = t.Dialect(r.Node) // The format selects the JSON Schema for the row.
		}
		switch {
		case r.Printed && r.Cut():
			out.ReportUnfinished(r.Line())
		case !out.ValidRow(r.Node, cmp.Or(t.Part, "/$defs/result")):
		case r.Draft != nil:
			r.Draft(out.Numbered(i+1, r.Node), r)
		default:
			t.Draft(out.Numbered(i+1, r.Node), r)
		}
	}
	out.File.Format = t.Format
	if rows != nil {
		out.ReportJSON(in.JSON())
	} else {
		out.Form = form
	}
}

// Benchmarks is the Select of a tool whose rows are reports, each with a list "benchmarks". Those
// of a report that does not fit "/$defs/report" are nil, and keep their numbers.
func Benchmarks(_ *Input, out *Output, reports []*tree.Node) []*tree.Node {
	all := []*tree.Node{}
	for _, report := range reports {
		if list := report.Get("benchmarks"); report.Known() && out.ValidEnvelope(report, "/$defs/report", list) {
			all = append(all, list.Items()...)
		} else {
			all = append(all, make([]*tree.Node, len(list.Items()))...)
		}
	}
	return all
}
