package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// unknownStatus stands for a word that says nothing that we know.
const unknownStatus schema.Status = ""

// doubt matches the words that take back a good status, as in "not ok" or "ok, but invalid".
var doubt = regexp.MustCompile(`(^|_)(not|never|but|invalid|skipped|unverified|estimated|maybe)(_|$)`)

// emoji spells out GitHub's codes for the marks of success and failure.
var emoji = strings.NewReplacer(":x:", "❌", ":boom:", "💥", ":skull:", "💀", ":white_check_mark:", "✅", ":heavy_check_mark:", "✔")

// statusOf reads the publisher's word. Only an empty cell or a known word of
// success stands for a complete run.
var statusOf = names.Memo(func(word string) schema.Status {
	if word == "" {
		return schema.Complete
	}
	if strings.EqualFold(word, "false") {
		return schema.Failed
	}
	word = strings.Replace(emoji.Replace(word), "warm-up", names.WarmUp, 1)
	folded, status := grid.Fold(word), unknownStatus
	parts := strings.Split(folded, "_")
	for i, part := range parts {
		switch own := names.StatusWords[part]; {
		case own == schema.Failed && i > 0 && slices.Contains([]string{"no", "without", "0"}, parts[i-1]):
			status = schema.Complete
		case own == schema.Complete:
			status = own
		case own != unknownStatus:
			return own
		}
	}
	switch {
	case strings.ContainsAny(word, "❌✗✘✖💥💀") || schema.ParseFailure(word).Cause != schema.OtherFailure ||
		strings.Contains(folded, "timed_out"):
		return schema.Failed
	case doubt.MatchString(folded) || strings.Contains(word, "?"):
		return unknownStatus
	case word == "200" || strings.ContainsAny(word, "✅✓✔"):
		return schema.Complete
	}
	return status
})

// status reads a row's word, which the map may name as a good one. Where false or no is good, its opposite is a failure.
func (s *sheet) status(word string) schema.Status {
	if containsFold(s.good, word) {
		return schema.Complete
	}
	if strings.EqualFold(word, "true") && containsFold(s.good, "false") || strings.EqualFold(word, "yes") && containsFold(s.good, "no") {
		return schema.Failed
	}
	return statusOf(word)
}

// goodWords returns the words of a status column that stand for a complete run, besides the
// usual ones. Unless its header says which is good, a column that is all 0 or all 1 is a code that never saw a failure.
func (s *sheet) goodWords(c *column) []string {
	good := c.entry.Get("complete").Texts()
	switch names.StatusWords[grid.Fold(c.header)] {
	case schema.Complete: // As in success: 1.
		return append(good, "1")
	case schema.Failed: // As in error: false.
		return append(good, "0", "false", "no")
	default:
	}
	for _, code := range []string{"0", "1"} {
		if !s.Any(c.index, len(s.Rows), func(cell string) bool { return cell != code && cell != "" }) {
			return append(good, code)
		}
	}
	return good
}

// failedCell reports whether a metric's cell says that its test failed, as "OOM" does.
func failedCell(cell string) bool {
	return cell != "" && (cell[0] < '0' || cell[0] > '9') && len(cell) <= 80 && statusOf(cell) == schema.Failed
}

var aggregate = regexp.MustCompile(`^(grand_|sub_?|overall_)?(totals?|sum|averages?|avg|mean|median|geomean|geometric_mean|` +
	`max|maximum|min|minimum|best|worst|std_?dev|overall|summary)(_(of|over|across|all)(_\w+)?|_\d+_(runs|rows))?$`)

var isAggregate = names.Memo(func(name string) bool { return len(name) < 60 && aggregate.MatchString(grid.Fold(name)) })

// omitsAggregate leaves out a row whose name calls it a total or a statistic of the others, and reports whether it did.
func (s *sheet) omitsAggregate(r *row) bool {
	first, found := !s.exact, false
	for _, c := range s.columns {
		fields := []string{schema.FieldHardware, schema.FieldAccelerator, schema.FieldModel, "label"}
		found = found || slices.Contains(fields, c.field) && isAggregate(s.cell(r, c).text)
		// A power mode may be called max, and so is Modular's engine.
		first = first && (c.index != 0 || !slices.Contains([]string{"setting", "status", schema.FieldEngine}, c.field))
	}
	if found = found || first && isAggregate(r.Cell(0)); found {
		s.doc.omit(aggregateRow, r.Line)
	}
	return found
}

// isCommented reports whether a row is commented out or struck through. "#1" is a name.
func isCommented(row grid.Row) bool {
	first := row.Cell(0)
	return (len(first) > 1 && first[0] == '#' && (first[1] < '0' || first[1] > '9') && !grid.Blank(first)) ||
		strings.HasPrefix(first, "//") || strings.HasPrefix(first, "<!--") ||
		slices.ContainsFunc(row.Cells, func(cell string) bool {
			return len(cell) > 4 && strings.HasPrefix(cell, "~~") && strings.HasSuffix(cell, "~~")
		})
}
