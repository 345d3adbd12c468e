package format

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// LongestLine bounds the console lines that are searched for figures.
const LongestLine = 4096

// Prints reports whether the file is prose that has a phrase exactly as a program
// prints it. It is many times faster than Mentions.
func (in *Input) Prints(phrase string) bool {
	return in.Prose() && bytes.Contains(in.Text, []byte(phrase))
}

// Any reports whether a sequence has an element.
func Any[T any](seq iter.Seq[T]) bool {
	for range seq {
		return true
	}
	return false
}

// PutFigure adds a printed number to a block, unless it is blank or infinite. What
// is no number stays text, for the schema to report.
func PutFigure(block *tree.Node, key, printed string, line int) {
	switch n, err := grid.Parse(printed); {
	case err == nil:
		PutNumber(block, key, n.Value, line)
	case !errors.Is(err, grid.ErrBlank) && !slices.Contains([]string{"inf", "nan", "nan(ind)", "none"}, strings.ToLower(strings.Trim(printed, "+- "))):
		PutText(block, key, printed, line)
	}
}

// Member returns the object under a key of a block, and adds it if it is new.
func Member(block *tree.Node, key string, line int) *tree.Node {
	if member := block.Get(key); member != nil {
		return member
	}
	return block.Put(key, tree.NewObject(line))
}

// ReadResults drafts a run for each JSON row and each console block, numbered in
// the order of the file, and passes those that fit "/$defs/result" to read.
// Blocks is searched only in prose.
func (o *Output) ReadResults(in *Input, rows []*tree.Node, blocks iter.Seq[*tree.Node], read func(d *Draft, row *tree.Node)) {
	printed := map[*tree.Node]bool{}
	if len(rows) > 0 {
		defer o.ReportJSON(in.JSON())
	} else {
		o.Form = "console"
	}
	if in.Prose() {
		for block := range Bounded(o, blocks) {
			rows, printed[block] = append(rows, block), true
		}
		slices.SortStableFunc(rows, func(a, b *tree.Node) int { return a.Line() - b.Line() })
	}
	for i, row := range rows {
		if printed[row] && row.Cut() {
			o.ReportUnfinished(row.Line())
		} else if o.ValidRow(row, "/$defs/result") {
			read(o.Numbered(i+1, row), row)
		}
	}
}

// ReportUnfinished reports a block that ends before its figures do.
func (o *Output) ReportUnfinished(line int) {
	o.ReportLine(schema.RuleIncomplete, schema.Warning, line,
		"the result that starts here ends before its last figure, and is left out", "Add the whole output, or measure again.")
}

// fewSteps is the length of a reply up to which its first token is 1% of it or more.
const fewSteps = 100

// StepShare returns the factor that corrects a decode rate which counts n tokens
// over the n − 1 steps after the first. It is 1 where the difference is below 1%,
// so that the figure stays the one that the tool printed.
func StepShare(tokens float64) float64 {
	if tokens >= 1 && tokens <= fewSteps {
		return (tokens - 1) / tokens
	}
	return 1
}

// DecodeOverSteps records a decode rate that a tool counts as n tokens over the
// n − 1 steps after the first. A reply of one token has none.
func (d *Draft) DecodeOverSteps(m schema.Metric, rate, tokens *tree.Node) {
	switch share := StepShare(tokens.Num()); {
	case rate == nil:
	case tokens.Num() <= 1:
		d.Notes = append(d.Notes, "The reply ended with its first token, so it has no decode rate.")
	case share == 1:
		d.Add(m, rate, AsIs)
	default:
		m.Samples = slices.Clone(m.Samples)
		for i := range m.Samples {
			m.Samples[i] *= share
		}
		d.Derive(m, rate.Num()*share, rate.Key()+" × (n − 1) / n, for n = "+tokens.Text()+" tokens", rate)
		d.Notes = append(d.Notes, "The tool states "+Short(rate.Num())+" tok/s. It counts all "+tokens.Text()+
			" tokens, but the first comes with the prompt, so the decode rate here leaves that one out.")
	}
}

// ShortPrompt notes a prompt so short that fixed costs decide its prefill rate.
func (d *Draft) ShortPrompt(tokens *tree.Node) {
	if tokens.Num() < 64 && d.Metric(schema.PrefillTPS) != nil {
		d.Notes = append(d.Notes, "Only "+tokens.Text()+" tokens of the prompt were timed, so its prefill rate says little.")
	}
}
