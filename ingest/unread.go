package ingest

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// isDataFile reports whether a name has the extension of a result file. It never chooses a
// reader: it only decides whether a file that no reader knows is an error.
func isDataFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.Contains([]string{".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xls", ".gz", ".yaml", ".yml"}, extension)
}

// reportNotText reports a file that did not decode. A picture or an empty log is only a note.
func reportNotText(out *format.Output, problem *text.Error) {
	f := undecoded(out.File.Path, problem)
	if extension := strings.ToLower(path.Ext(f.File)); problem.Binary && slices.Contains([]string{".xls", ".xlsx", ".ods", ".numbers"}, extension) {
		f.Message, f.Remedy = "the file is binary, but no whole xlsx workbook without a password", "Save it as xlsx or CSV."
	}
	if (problem.Binary || problem.Empty) && !isDataFile(out.File.Path) {
		f.Rule, f.Level = schema.RuleUnknownFormat, schema.Note
	}
	out.Findings = append(out.Findings, f)
}

func reportUnknown(out *format.Output, in *format.Input, nearest format.Reader) {
	stream, start := in.JSON(), bytes.TrimSpace(in.Text)
	allJSON := len(stream.Docs) > 0 && (start[0] == '{' || (start[0] == '[' && stream.Docs[0].Line() == text.LineAt(in.Text, bytes.IndexByte(in.Text, '['))))
	namedJSON := strings.Contains(strings.ToLower(path.Ext(strings.TrimSuffix(out.File.Path, ".gz"))), "json")
	switch {
	case (allJSON || namedJSON) && len(stream.Errors) > 0:
		out.ReportJSON(stream)
		return
	case namedJSON && len(stream.Docs) == 0:
		out.Report(schema.RuleUnreadable, schema.Error, nil,
			"not valid JSON: the file starts with "+quoteStart(start)+", and holds no object or array of rows",
			"Correct the file, or save it again from its tool.").Line = 1
		return
	}
	level, message := schema.Note, "no reader finds results in this file"
	if allJSON || isDataFile(out.File.Path) {
		level = schema.Error
	}
	if adviser, ok := nearest.(format.Adviser); ok {
		line, advice, remedy := adviser.Advise(in)
		out.ReportLine(schema.RuleUnknownFormat, level, line, "the nearest format is "+nearest.Name()+", but "+advice, remedy)
		return
	}
	if allJSON && len(stream.Rows()) == 0 {
		message = "the file holds an empty array, and no measurements"
	} else if nearest != nil {
		message += "; the nearest format is " + nearest.Name()
	} else if level == schema.Error {
		message += "; the formats are " + formatNames()
	}
	out.Report(schema.RuleUnknownFormat, level, nil, message,
		"Compare it with docs/formats.md, or list it under ignore in benchbook.yaml.").Line = 1
}

func quoteStart(text []byte) string {
	line, _, _ := bytes.Cut(text[:min(len(text), 200)], []byte("\n"))
	return `"` + plain.Shorten(strings.ToValidUTF8(string(line), ""), 30) + `"`
}

func formatNames() string {
	var list []string
	for _, r := range readers {
		list = append(list, r.Name())
	}
	return strings.Join(list, ", ")
}
