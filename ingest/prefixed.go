package ingest

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamatimings"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// readPrefixed reads the JSON rows that follow log text on their line, as when two
// streams share a file, and reports whether there were any. Their keys are "line"
// and their line, so that the other rows keep their numbers.
func readPrefixed(in *format.Input, out *format.Output) bool {
	if !in.Prose() || out.Exceeded != "" || !bytes.Contains(in.Text, []byte(`{"`)) {
		return false
	}
	if out.File.Format == (llamatimings.Reader{}).Name() {
		return false // Its reader takes a stream's events itself, and a log's replies repeat its timings.
	}
	inner := &format.Input{Text: prefixedRows(in.Text, out)}
	reader, sure := detect(inner)
	if !sure || inner.Prose() || (out.File.Format != "" && out.File.Format != reader.Name()) {
		return false
	}
	own := format.NewOutput(out.File.Path, out.ID)
	readWith(reader, inner, own)
	if out.File.Format == "" {
		out.File.Format, out.Form, out.TextHash = own.File.Format, own.Form, own.TextHash
	}
	perLine := map[int]int{}
	for _, d := range own.Drafts {
		key := "line-" + strconv.Itoa(d.Source.Line)
		if perLine[d.Source.Line]++; perLine[d.Source.Line] > 1 {
			key += "-" + strconv.Itoa(perLine[d.Source.Line])
		}
		// The row has no place among the file's documents, so pointers start at the row.
		for i := range d.Metrics {
			d.Metrics[i].Pointer = strings.TrimPrefix(d.Metrics[i].Pointer, d.Source.Pointer)
		}
		for i := range d.Details {
			d.Details[i].Pointer = strings.TrimPrefix(d.Details[i].Pointer, d.Source.Pointer)
		}
		d.From, d.Key, d.ID, d.Source.Pointer = out, key, out.ID+"/"+key, ""
	}
	out.Drafts, out.Findings = append(out.Drafts, own.Drafts...), append(out.Findings, own.Findings...)
	slices.SortStableFunc(out.Drafts, func(a, b *format.Draft) int { return a.Source.Line - b.Source.Line })
	return true
}

// isLogText tells a message, such as "[12:00] done", from the JSON before a nested object.
func isLogText(prefix []byte) bool {
	rest := bytes.TrimLeft(prefix, "[], \t")
	return len(rest) > 0 && rest[0] != '"' && rest[0] != '{' && rest[0] != '}'
}

// prefixedRows returns the objects that end a line of log text, each on its own line.
func prefixedRows(text []byte, out *format.Output) (rows []byte) {
	read := map[int]bool{}
	for _, d := range out.Drafts {
		read[d.Source.Line] = true
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		line = bytes.TrimSpace(line[bytes.LastIndexByte(line, '\r')+1:])
		if at := bytes.Index(line, []byte(`{"`)); at > 0 && !read[number] && isLogText(line[:at]) && line[len(line)-1] == '}' {
			if s := tree.ParseJSON(line[at:]); !s.Prose {
				rows = append(rows, line[at:]...)
			}
		}
		rows = append(rows, '\n')
	}
	return rows
}
