package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/marked"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// unpack returns the content of a gzipped file or a workbook, and any other data as it is.
func unpack(data []byte) ([]byte, *text.Error) {
	if limits.Gzipped(data) {
		var err error
		if data, err = limits.Gunzip(data, limits.FileBytes); errors.As(err, new(limits.TooLarge)) {
			cause := "unpacked, the file is " + err.Error()
			return nil, &text.Error{Cause: cause, Remedy: "Save the results in several smaller files.", TooLarge: true}
		} else if err != nil {
			return nil, &text.Error{Cause: "the gzip data is damaged: " + err.Error(), Remedy: "Compress the original again."}
		}
	}
	if text.IsWorkbook(data) {
		return text.Workbook(data)
	}
	return data, nil
}

// decode returns a file's clean text with credentials blanked, and the findings about
// those. The bool is text.Decode's lossy.
func decode(file string, data []byte, encoding string) ([]byte, bool, []schema.Finding, *text.Error) {
	clean, lossy, problem := text.Decode(data, encoding)
	if problem != nil {
		return nil, false, nil, problem
	}
	clean, findings := audit.Secrets(file, clean)
	return marked.Blank(clean), lossy, findings, nil
}

// TextAs returns the text that readers get of a file's bytes in a stated encoding, or nil if they are no text.
func TextAs(data []byte, encoding string) []byte {
	data, problem := unpack(data)
	if problem != nil {
		return nil
	}
	data, _, _, _ = decode("", data, encoding)
	return data
}

// maxDamaged bounds the damaged lines that a finding lists.
const maxDamaged = 20

// dropDamaged leaves out the runs that were read from lines with NUL bytes, and reports
// those lines. As with a file that is cut off, it is an error only if no run is left.
func dropDamaged(out *format.Output, lines []int) {
	if len(lines) == 0 {
		return
	}
	damaged := func(first, last int) bool {
		i, _ := slices.BinarySearch(lines, first)
		return i < len(lines) && lines[i] <= last
	}
	before := len(out.Drafts) + len(out.Findings)
	out.Drafts = slices.DeleteFunc(out.Drafts, func(d *format.Draft) bool {
		first, last := d.Source.Line, d.Source.Line
		for _, m := range d.Metrics {
			if m.Line > 0 {
				first, last = min(first, m.Line), max(last, m.Line)
			}
		}
		return damaged(first, last)
	})
	// A bad value on such a line is a symptom, which the finding below replaces.
	out.Findings = slices.DeleteFunc(out.Findings, func(f schema.Finding) bool {
		return f.Rule == schema.RuleSchema && damaged(f.Line, f.Line)
	})
	lost := before > len(out.Drafts)+len(out.Findings)
	f := out.ReportLine(schema.RuleIncomplete, schema.Warning, lines[0],
		"the line is damaged: it holds NUL bytes, so any run on it is left out", "Restore the file from a copy, or measure again.")
	if later := lines[1:]; len(later) > 0 {
		f.Message += fmt.Sprintf("; so it is with %s: %v", plain.Count(len(later), "later line"), later[:min(len(later), maxDamaged)])
	}
	if lost && len(out.Drafts) == 0 {
		f.Rule, f.Level = schema.RuleUnreadable, schema.Error
	}
}

// doubtLastNumber taints a number that only NULs follow, as it may have lost digits. If no
// figure has that very value, it taints all figures of the line.
func doubtLastNumber(out *format.Output, content []byte, number string) {
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return
	}
	line := text.LineAt(content, len(content))
	for _, d := range out.Drafts {
		figures := lo.Filter(d.Metrics, func(m schema.Metric, _ int) bool { return m.Line == line })
		if exact := lo.Filter(figures, func(m schema.Metric, _ int) bool { return m.Value == value }); len(exact) > 0 {
			figures = exact
		}
		if len(figures) > 0 {
			d.Mismatches = append(d.Mismatches, format.Mismatch{
				Pointer: figures[0].Pointer, Line: line, Fields: lo.Map(figures, func(m schema.Metric, _ int) string { return m.Name }),
				Message: "the file ends in NUL bytes straight after " + plain.Shorten(number, 30) + ", which may have lost its last digits",
			})
		}
	}
}
