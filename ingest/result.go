package ingest

import (
	"bytes"

	"github.com/cespare/xxhash/v2"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/limits"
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
