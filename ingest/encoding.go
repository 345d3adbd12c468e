package ingest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// undecodable stands for each byte that is no character of a file's encoding.
const undecodable = "\ufffd"

// encodingFinding names a line of a file that needs a stated encoding, and the line to add.
func encodingFinding(file string, line int, message, encoding string) schema.Finding {
	remedy := "Add `encoding: " + cmp.Or(encoding, text.UsualEncoding) + "`, or the encoding that it has, to its sidecar or a path rule"
	if file == layout.Config {
		remedy = "Save it as UTF-8"
	}
	f := meta.Unreadable(file, line, message, remedy+", as `benchbook suggest --write` does.")
	f.Cause = schema.CauseEncoding
	return f
}

// undecodableLines returns the numbers of the lines that did not decode. With yaml, comments do not count.
func undecodableLines(content []byte, yaml bool) (lines []int) {
	number := 0
	for line := range bytes.Lines(content) {
		if number++; yaml {
			line, _, _ = bytes.Cut(append([]byte(" "), line...), []byte(" #"))
		}
		if bytes.Contains(line, []byte(undecodable)) {
			lines = append(lines, number)
		}
	}
	return lines
}

// dropUndecoded is for a file with bytes that did not decode. It reports and leaves out the
// runs whose names have some, as different names would look alike, and a hand-kept table's rows
// that have any. Elsewhere in such a table they get a note; in a log they cost nothing.
func dropUndecoded(out *format.Output, content []byte, kind schema.FileKind) {
	lines := undecodableLines(bytes.ReplaceAll(content, []byte(" "+undecodable+" "), nil), false) // Alone it is a mangled ±.
	handKept := out.File.Format == table.Reader{}.Name() && out.Form != "json" || kind == schema.FileTable
	var lost []int
	lose := func(line int, named, ifOnLine bool) bool {
		_, onLine := slices.BinarySearch(lines, line)
		if named || ifOnLine && onLine {
			lost = append(lost, line)
			return true
		}
		return false
	}
	out.Drafts = slices.DeleteFunc(out.Drafts, func(d *format.Draft) bool { return lose(d.Source.Line, hasUndecodedName(d.Run), handKept) })
	out.Findings = slices.DeleteFunc(out.Findings, func(f schema.Finding) bool {
		return lose(f.Line, false, f.Rule == schema.RuleSchema || handKept && f.Rule == schema.RuleIncomplete)
	})
	switch {
	case lost != nil:
		const message = "the line does not decode, so its run is left out, as is that of any other such line"
		out.Findings = append(out.Findings, encodingFinding(out.File.Path, slices.Min(lost), message, ""))
	case lines != nil && handKept:
		f := encodingFinding(out.File.Path, lines[0], "the line does not decode", "")
		f.Rule, f.Level = schema.RuleEncoding, schema.Note
		out.Findings = append(out.Findings, f)
	}
}

func hasUndecodedName(r *schema.Run) bool {
	names := []string{r.Key, r.Label, r.Study, r.Arm}
	for _, field := range r.Fields() {
		if fact := field.Fact(r); fact != nil {
			names = append(names, fact.Spelling)
		}
		names = append(names, field.Name, field.Text(r))
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, undecodable) })
}
