package report

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// What the grouped report shows before it only counts.
const (
	screenLines  = 50
	maxErrors    = 50
	maxOfOneKind = 5 // errors of one rule in one file
	maxFiles     = 5 // files under one rule
	maxRuns      = 8 // runs named for one file
)

// TextOptions adjusts the report for people.
type TextOptions struct {
	// Verbose lists every finding on a line of its own.
	Verbose bool
	// Brief gives one example of each rule. A report that would not fit a screen is
	// brief in any case.
	Brief  bool
	Colour bool
	// Focus, unless it is nil, picks the warnings and notes to show. The others
	// are only counted.
	Focus func(*schema.Finding) bool
}

type textWriter struct {
	*Report
	TextOptions
	out *bufio.Writer
}

// Text writes errors first, each with its remedy, then warnings and notes
// grouped by rule and file, and then the totals.
func (r *Report) Text(w io.Writer, opts TextOptions) error {
	if !opts.Verbose && !opts.Brief {
		var whole bytes.Buffer
		_ = r.text(&whole, opts) // Writing to memory does not fail.
		opts.Brief = bytes.Count(whole.Bytes(), []byte("\n")) > screenLines
	}
	return r.text(w, opts)
}

func (r *Report) text(w io.Writer, opts TextOptions) error {
	t := textWriter{r, opts, bufio.NewWriter(w)}
	var errors, others []*schema.Finding
	elsewhere := 0
	for i := range r.Findings {
		switch f := &r.Findings[i]; {
		case f.Accepted != "" && !opts.Verbose:
		case f.Level == schema.Error && f.Accepted == "":
			errors = append(errors, f)
		case opts.Focus != nil && !opts.Focus(f):
			elsewhere++
		default:
			others = append(others, f)
		}
	}
	t.errors(errors)
	if opts.Verbose {
		for _, f := range others {
			t.line(f)
		}
	} else {
		t.groups(others)
	}
	t.totals(len(errors)+len(others) > 0, len(others) > 0, elsewhere)
	return t.out.Flush()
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

func (t textWriter) line(f *schema.Finding) {
	message := sentence(f)
	if f.Accepted != "" {
		message += " (accepted: " + f.Accepted + ")"
	}
	fmt.Fprintf(t.out, "%s: %s: %s [%s]\n", t.place(f), t.level(f.Level), plain.Line(message), f.Rule)
}

// errors gives a remedy once for each stretch of errors that share it.
func (t textWriter) errors(errors []*schema.Finding) {
	if t.Brief && !t.Verbose {
		t.briefErrors(errors)
		return
	}
	shown := 0
	for len(errors) > 0 && (t.Verbose || shown < maxErrors) {
		first, n := errors[0], 1
		for n < len(errors) && errors[n].File == first.File && errors[n].Rule == first.Rule && errors[n].Remedy == first.Remedy {
			n++
		}
		listed := n
		if !t.Verbose && n > maxOfOneKind+1 {
			listed = maxOfOneKind
		}
		for _, f := range errors[:listed] {
			t.line(f)
		}
		if listed < n {
			fmt.Fprintf(t.out, "  and %d more like these in this file\n", n-listed)
		}
		fmt.Fprintf(t.out, "  %s\n", t.paint("2", "→ "+plain.Line(first.Remedy)))
		shown, errors = shown+listed, errors[n:]
	}
	if len(errors) > 0 {
		fmt.Fprintf(t.out, "and %s; --verbose lists them\n", plain.Count(len(errors), "more error"))
	}
	if shown > 0 && !t.Verbose {
		fmt.Fprintln(t.out)
	}
}

func (t textWriter) groups(findings []*schema.Finding) {
	for _, level := range []schema.Level{schema.Warning, schema.Note} {
		for _, rule := range schema.Rules() {
			found := lo.Filter(findings, func(f *schema.Finding, _ int) bool { return f.Level == level && f.Rule == rule.Rule })
			count, files := len(found), lo.PartitionBy(found, func(f *schema.Finding) string { return f.File })
			if count > 0 && t.Brief {
				t.briefGroup(count, files)
			} else if count > 0 {
				t.group(rule.Rule, level, count, files)
			}
		}
	}
}

func (t textWriter) group(rule schema.Rule, level schema.Level, count int, files [][]*schema.Finding) {
	fmt.Fprintf(t.out, "%s: %s (%d)\n", t.level(level), t.paint("1", string(rule)), count)
	for _, findings := range files[:min(len(files), maxFiles)] {
		first := findings[0]
		switch {
		case len(findings) == 1 || len(findings) == 2 && first.Message != findings[1].Message:
			for _, f := range findings {
				fmt.Fprintf(t.out, "  %s: %s\n", t.place(f), plain.Line(sentence(f)))
			}
		case rule == schema.RuleMissingTelemetry || rule == schema.RuleMissingIdentity:
			fmt.Fprintf(t.out, "  %s: %s\n", t.place(first), plain.Line(tallyFields(findings)))
		default:
			fmt.Fprintf(t.out, "  %s: %s\n    %s\n", t.place(first), plain.Line(sentence(first)), plain.Line(listRuns(findings[1:])))
		}
	}
	if more := len(files) - maxFiles; more > 0 {
		fmt.Fprintf(t.out, "  and in %s\n", plain.Count(more, "more file"))
	}
	fmt.Fprintf(t.out, "  %s\n", t.paint("2", "→ "+plain.Line(files[0][0].Remedy)))
}

// tallyFields says how many runs lack each field, the most common first.
func tallyFields(findings []*schema.Finding) string {
	counts, runs := map[string]int{}, map[string]bool{}
	var fields []string
	for _, f := range findings {
		runs[f.Run] = true
		for _, field := range f.Fields {
			if counts[field]++; counts[field] == 1 {
				fields = append(fields, field)
			}
		}
	}
	slices.SortStableFunc(fields, func(a, b string) int { return counts[b] - counts[a] })
	for i, field := range fields {
		if counts[field] != len(runs) {
			fields[i] = fmt.Sprintf("%s (%d)", field, counts[field])
		}
	}
	return "in " + plain.Count(len(runs), "run") + ": " + strings.Join(fields, ", ")
}

func listRuns(findings []*schema.Finding) string {
	var keys []string
	for _, f := range findings[:min(len(findings), maxRuns)] {
		keys = append(keys, cmp.Or(runKey(f), "line "+strconv.Itoa(f.Line)))
	}
	list := "also " + strings.Join(keys, ", ")
	if more := len(findings) - maxRuns; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

func (t textWriter) totals(listed, grouped bool, elsewhere int) {
	c := t.Counts()
	if listed && (t.Verbose || grouped) {
		fmt.Fprintln(t.out)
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
		fmt.Fprint(t.out, ". --verbose lists each")
	}
	fmt.Fprintln(t.out, ".")
}

// Errors writes the findings as errors, without totals.
func (r *Report) Errors(w io.Writer, opts TextOptions) error {
	t := textWriter{r, opts, bufio.NewWriter(w)}
	t.errors(lo.ToSlicePtr(r.Findings))
	return t.out.Flush()
}
