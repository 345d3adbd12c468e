package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// What a report shows before it only counts, so that a usual one fits a screen.
const (
	maxErrorCauses = 20
	maxErrors      = 5 // of one cause
	maxCauses      = 4 // of one rule's warnings or notes
	briefErrors    = 3
	briefCauses    = 1
	briefMessage   = 160
)

type textWriter struct {
	*Report
	out *bufio.Writer
}

// Text writes errors first, then one line for each cause of warnings and notes, each
// with its remedy, and then the totals.
func (r *Report) Text(w io.Writer) error {
	t := textWriter{r, bufio.NewWriter(w)}
	var errors, others []*schema.Finding
	elsewhere := 0
	for i := range r.Findings {
		switch f := &r.Findings[i]; {
		case f.Accepted != "" && !r.Verbose:
		case f.Level == schema.Error && f.Accepted == "":
			errors = append(errors, f)
		case r.Focus != nil && !r.Focus(f):
			elsewhere++
		default:
			others = append(others, f)
		}
	}
	t.errors(errors)
	if r.Verbose {
		for _, f := range others {
			t.line(f)
		}
	} else {
		t.causes(others)
	}
	if len(others) > 0 || len(errors) > 0 && r.Verbose {
		fmt.Fprintln(t.out)
	}
	t.totals(len(others) > 0, elsewhere)
	return t.out.Flush()
}

// Errors writes the findings as errors, without totals. It is for a command that fails in any case.
func (r *Report) Errors(w io.Writer) {
	t := textWriter{r, bufio.NewWriter(w)}
	t.errors(lo.ToSlicePtr(r.Findings))
	_ = t.out.Flush()
}

func (t textWriter) paint(code, s string) string {
	if !t.Colour {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

func (t textWriter) level(l schema.Level) string {
	return t.paint(map[schema.Level]string{schema.Error: "1;31", schema.Warning: "1;33", schema.Note: "1;36"}[l], string(l))
}

// place cannot start a line with "::", which a CI log would take for a command.
func (t textWriter) place(f *schema.Finding) string {
	place := plain.Line(t.path(f))
	if strings.HasPrefix(strings.TrimSpace(place), "::") {
		place = "./" + place
	}
	return place + ":" + strconv.Itoa(max(1, f.Line))
}

func (t textWriter) message(f *schema.Finding) string {
	switch message := plain.Line(sentence(f)); {
	case f.Accepted != "":
		return message + " (accepted: " + plain.Line(f.Accepted) + ")"
	case t.Brief && !t.Verbose:
		return plain.Shorten(message, briefMessage)
	default:
		return message
	}
}

func (t textWriter) line(f *schema.Finding) {
	fmt.Fprintf(t.out, "%s: %s: %s [%s]\n", t.place(f), t.level(f.Level), t.message(f), f.Rule)
}

func (t textWriter) remedy(f *schema.Finding) {
	fmt.Fprintf(t.out, "  %s\n", t.paint("2", "→ "+plain.Line(f.Remedy)))
}

// errors lists the first errors of each cause, and gives its remedy once.
func (t textWriter) errors(errors []*schema.Finding) {
	causes, examples, left := maxErrorCauses, maxErrors, len(errors)
	if t.Verbose {
		causes, examples = left, left
	} else if t.Brief {
		examples = briefErrors
	}
	for _, group := range lo.Slice(schema.ByCause(errors), 0, causes) {
		for _, f := range lo.Slice(group, 0, examples) {
			t.line(f)
		}
		if len(group) > examples {
			fmt.Fprintf(t.out, "  and %s more like these, in %s in all; --verbose lists them\n", plain.Int(len(group)-examples), countFiles(group))
		}
		t.remedy(group[0])
		left -= len(group)
	}
	if left > 0 {
		fmt.Fprintf(t.out, "and %s; --verbose lists them\n", plain.Count(left, "more error"))
	}
	if len(errors) > 0 && !t.Verbose {
		fmt.Fprintln(t.out)
	}
}

// causes lists the causes of warnings and then of notes, by rule.
func (t textWriter) causes(findings []*schema.Finding) {
	all := schema.ByCause(findings)
	for _, level := range []schema.Level{schema.Warning, schema.Note} {
		for _, rule := range schema.Rules() {
			groups := lo.Filter(all, func(group []*schema.Finding, _ int) bool {
				return group[0].Level == level && group[0].Rule == rule.Rule
			})
			if len(groups) > 0 {
				t.rule(groups)
			}
		}
	}
}

// rule gives an example of each of a rule's most frequent causes.
func (t textWriter) rule(groups [][]*schema.Finding) {
	fmt.Fprintf(t.out, "%s: %s (%d)\n", t.level(groups[0][0].Level), t.paint("1", string(groups[0][0].Rule)), len(groups))
	slices.SortStableFunc(groups, func(a, b []*schema.Finding) int { return len(b) - len(a) })
	shown := lo.Slice(groups, 0, maxCauses)
	if t.Brief {
		shown = shown[:briefCauses]
	}
	for i, group := range shown {
		message := t.message(group[0])
		switch {
		case len(group) == 1:
		case group[0].Cause == schema.CauseNotRecorded:
			message = fmt.Sprintf("not recorded by %s in %s: %s", plain.Count(len(group), "run"), countFiles(group), tallyFields(group))
		default:
			message += fmt.Sprintf(" (one of %s, in %s)", plain.Int(len(group)), countFiles(group))
		}
		fmt.Fprintf(t.out, "  %s: %s\n", t.place(group[0]), message)
		if !t.Brief && (i+1 == len(shown) || shown[i+1][0].Remedy != group[0].Remedy) {
			t.remedy(group[0])
		}
	}
	if more := len(groups) - len(shown); more > 0 && !t.Brief {
		fmt.Fprintf(t.out, "  and %s\n", plain.Count(more, "more cause"))
	}
}

// tallyFields says how many of the findings name each field, the most common first.
func tallyFields(findings []*schema.Finding) string {
	all := lo.FlatMap(findings, func(f *schema.Finding, _ int) []string { return f.Fields })
	counts, fields := lo.CountValues(all), lo.Uniq(all)
	slices.SortStableFunc(fields, func(a, b string) int { return counts[b] - counts[a] })
	for i, field := range fields {
		if counts[field] < len(findings) {
			fields[i] += " (" + plain.Int(counts[field]) + ")"
		}
	}
	return plain.Line(strings.Join(fields, ", "))
}

func countFiles(findings []*schema.Finding) string {
	return plain.Count(len(lo.UniqBy(findings, func(f *schema.Finding) string { return f.File })), "file")
}

// totals counts warnings and notes as the report lists them: each, or by cause.
func (t textWriter) totals(grouped bool, elsewhere int) {
	c := t.Counts()
	if !t.Verbose {
		c.Warnings, c.Notes = t.Causes(schema.Warning), t.Causes(schema.Note)
	}
	fmt.Fprintf(t.out, "%s in %s: %s, %s, %s", plain.Count(t.Runs, "run"), plain.Count(t.Files, "file"),
		plain.Count(c.Errors, "error"), plain.Count(c.Warnings, "warning"), plain.Count(c.Notes, "note"))
	if c.Accepted > 0 {
		fmt.Fprintf(t.out, ", %d accepted", c.Accepted)
	}
	switch {
	case elsewhere > 0:
		fmt.Fprintf(t.out, ". Not shown: %d in files that this commit leaves alone", elsewhere)
	case grouped && !t.Verbose:
		fmt.Fprint(t.out, ". --verbose lists every place")
	}
	fmt.Fprintln(t.out, ".")
}
