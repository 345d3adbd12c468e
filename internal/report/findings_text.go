package report

import (
	"fmt"
	"io"
	"slices"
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

// Text writes errors first, then warnings and notes, and then the totals.
func (r *Report) Text(w io.Writer) error {
	var errors, others []*schema.Finding
	elsewhere := 0
	for _, f := range lo.ToSlicePtr(r.Findings) {
		switch {
		case f.Accepted != "" && !r.Verbose:
		case f.Level == schema.Error && f.Accepted == "":
			errors = append(errors, f)
		case r.Focus != nil && !r.Focus(f):
			elsewhere++
		default:
			others = append(others, f)
		}
	}
	totals := r.totals()
	if elsewhere > 0 {
		totals += fmt.Sprintf(" Not shown: %d in files that this commit leaves alone.", elsewhere)
	} else if len(others) > 0 && !r.Verbose {
		totals += " --verbose lists every place."
	}
	var d document
	d.add(slices.Concat(r.errors(errors), r.warnings(others))...)
	d.add(totals)
	return d.write(w)
}

// Errors writes the findings as errors, without totals. It is for a command that fails in any case.
func (r *Report) Errors(w io.Writer) {
	if lines := r.errors(lo.ToSlicePtr(r.Findings)); lines != nil {
		fmt.Fprint(w, strings.Join(lines, "\n"), "\n\n")
	}
}

func (r *Report) errors(findings []*schema.Finding) []string {
	causes, examples := maxErrorCauses, maxErrors
	if r.Verbose {
		causes, examples = len(findings), len(findings)
	} else if r.Brief {
		examples = briefErrors
	}
	return r.causes(schema.ByCause(findings), causes, examples)
}

// warnings gives an example of each rule's most frequent causes, and does the same for notes.
func (r *Report) warnings(findings []*schema.Finding) (lines []string) {
	if r.Verbose {
		return lo.Map(findings, func(f *schema.Finding, _ int) string { return r.line(f) })
	}
	causes := maxCauses
	if r.Brief {
		causes = briefCauses
	}
	all := schema.ByCause(findings)
	slices.SortStableFunc(all, func(a, b []*schema.Finding) int { return len(b) - len(a) })
	for _, level := range []schema.Level{schema.Warning, schema.Note} {
		for _, rule := range schema.Rules() {
			groups := lo.Filter(all, func(group []*schema.Finding, _ int) bool {
				return group[0].Level == level && group[0].Rule == rule.Rule
			})
			lines = append(lines, r.causes(groups, causes, 1)...)
		}
	}
	return lines
}

// causes lists the first findings of the first causes, and counts the rest. A remedy follows all that it mends.
func (r *Report) causes(groups [][]*schema.Finding, causes, examples int) (lines []string) {
	shown := lo.Slice(groups, 0, causes)
	for i, group := range shown {
		for _, f := range lo.Slice(group, 0, examples) {
			lines = append(lines, r.line(f))
		}
		if len(group) > examples {
			lines[len(lines)-1] += " (" + tally(group) + ")"
		}
		if i+1 == len(shown) || shown[i+1][0].Remedy != group[0].Remedy {
			lines = append(lines, "  "+r.paint("2", "→ "+plain.Line(group[0].Remedy)))
		}
	}
	if rest := lo.Flatten(groups[len(shown):]); len(rest) > 0 {
		lines = append(lines, "  and "+plain.Count(len(rest), "more "+string(rest[0].Level))+"; --verbose lists them")
	}
	return lines
}

// tally counts the findings of one cause, and for what is not recorded, those of each field.
func tally(group []*schema.Finding) string {
	files := lo.UniqBy(group, func(f *schema.Finding) string { return f.File })
	text := "one of " + plain.Int(len(group)) + ", in " + plain.Count(len(files), "file")
	if group[0].Cause != schema.CauseNotRecorded {
		return text
	}
	all := lo.FlatMap(group, func(f *schema.Finding, _ int) []string { return f.Fields })
	counts, fields := lo.CountValues(all), lo.Uniq(all)
	slices.SortStableFunc(fields, func(a, b string) int { return counts[b] - counts[a] })
	for i, field := range fields {
		fields[i] = plain.Line(field) + " in " + plain.Int(counts[field])
	}
	return text + "; missing are " + strings.Join(fields, ", ")
}

func (r *Report) line(f *schema.Finding) string {
	file, message := plain.Line(r.path(f)), plain.Line(sentence(f))
	if strings.HasPrefix(strings.TrimSpace(file), "::") { // A CI log would take the line for a command.
		file = "./" + file
	}
	if f.Accepted != "" {
		message += " (accepted: " + plain.Line(f.Accepted) + ")"
	} else if r.Brief {
		message = plain.Shorten(message, briefMessage)
	}
	return fmt.Sprintf("%s:%d: %s: %s [%s]", file, max(1, f.Line), r.paint(colours[f.Level], string(f.Level)), message, f.Rule)
}

var colours = map[schema.Level]string{schema.Error: "1;31", schema.Warning: "1;33", schema.Note: "1;36"}

func (r *Report) paint(code, s string) string {
	if !r.Colour {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

// totals counts warnings and notes as the report lists them: each, or by cause.
func (r *Report) totals() string {
	c := r.Counts()
	if !r.Verbose {
		c.Warnings, c.Notes = r.Causes(schema.Warning), r.Causes(schema.Note)
	}
	text := fmt.Sprintf("%s in %s: %s, %s, %s", plain.Count(r.Runs, "run"), plain.Count(r.Files, "file"),
		plain.Count(c.Errors, "error"), plain.Count(c.Warnings, "warning"), plain.Count(c.Notes, "note"))
	if c.Accepted > 0 {
		text += fmt.Sprintf(", %d accepted", c.Accepted)
	}
	return text + "."
}
