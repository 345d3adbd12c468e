package ingest

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// readResult does all the work that needs only one file. Nothing that it
// returns holds on to the file's text or tree, so buf can serve the next file.
func (l *loader) readResult(e entry, buf *bytes.Buffer, held *claim) *format.Output {
	out := format.NewOutput(e.path, e.id)
	held.resize(e.size)
	data, err := l.readEntry(e, buf)
	if err != nil {
		out.Findings = append(out.Findings, unopened(e.path, err))
		return out
	}
	in := new(format.Input)
	defer in.Release()
	in.Columns, _ = e.stack.Get("columns")
	var problem *text.Error
	if in.Raw, problem = unpack(data, held); problem == nil {
		in.Text, problem = text.Decode(in.Raw)
	}
	if problem != nil && !problem.Binary {
		reportNotText(out, problem)
		return out
	}
	in.Text, out.Findings = audit.Secrets(e.path, in.Text)

	reader, sure := detect(in)
	switch {
	case sure || readTranscript(in, out):
		if sure {
			read(reader, in, out)
			reportOthers(reader, in, out)
		}
		e.stack.Apply(out, l.config)
		for _, d := range out.Drafts {
			out.File.Runs = append(out.File.Runs, d.Run)
			out.Findings = audit.Run(out.Findings, d)
		}
	case problem != nil:
		reportNotText(out, problem)
	default:
		reportUnknown(out, in, reader)
	}
	return out
}

// detect returns the reader that is sure of the input, or else the nearest.
func detect(in *format.Input) (nearest format.Reader, sure bool) {
	best := 0.0
	for _, r := range readers {
		likeness := r.Detect(in)
		if likeness >= format.Sure {
			return r, true
		}
		if likeness > best {
			nearest, best = r, likeness
		}
	}
	return nearest, false
}

func read(reader format.Reader, in *format.Input, out *format.Output) {
	out.File.Format, out.TextHash = reader.Name(), xxhash.Sum64(in.Text)
	if in.Text == nil {
		out.TextHash = xxhash.Sum64(in.Raw)
	}
	before := len(out.Findings)
	reader.Read(in, out)
	if len(out.Drafts) > limits.Rows {
		out.Exceed("the file", limits.Rows, "run")
	}
	switch {
	case out.Beyond != "":
		out.Drafts, out.Study, out.Findings = nil, nil, out.Findings[:before]
		out.Report(schema.RuleUnreadable, schema.Error, nil, out.Beyond, "Split it.")
	case len(out.Drafts) == 0 && len(out.Findings) == before:
		out.Report(schema.RuleIncomplete, schema.Warning, nil,
			"the file is "+reader.Name()+", but holds no measurements", "Measure again, or remove the file.")
	}
}

// readTranscript reads a tool's console output from the strings of a JSON file,
// and reports whether there was any.
func readTranscript(in *format.Input, out *format.Output) bool {
	t := transcriptOf(in.JSON())
	if t.text == nil || len(in.JSON().Errors) > 0 {
		return false
	}
	inner := &format.Input{Raw: t.text, Text: t.text}
	reader, sure := detect(inner)
	if sure {
		before := len(out.Findings)
		read(reader, inner, out)
		t.relocate(out, before)
	}
	return sure
}

// reportOthers reports a second tool's results in a log or a report, as a file
// has one reader.
func reportOthers(reader format.Reader, in *format.Input, out *format.Output) {
	if !in.Prose() || out.Form == "csv" {
		return
	}
	for _, other := range readers {
		if _, loose := other.(format.Adviser); other != reader && !loose && other.Detect(in) >= format.Sure {
			out.ReportLine(schema.RuleIncomplete, schema.Warning, 1,
				"the file is read as "+reader.Name()+", so its "+other.Name()+" results are left out", "Save each tool's results in a file of their own.")
		}
	}
}

// isDataFile reports whether a name promises results. It never chooses a
// reader: it only decides whether a file that no reader knows is an error.
func isDataFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.Contains([]string{".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xls", ".gz", ".yaml", ".yml"}, extension)
}

// reportNotText passes a picture or an empty log over with a note.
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
