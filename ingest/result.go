package ingest

import (
	"bytes"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// A result is one file on its way through the steps below.
type result struct {
	stack  meta.Stack
	raw    []byte
	in     format.Input
	out    *format.Output
	reader format.Reader
	sure   bool
	// refused spares the file all further steps.
	refused bool
}

// open appends a file's bytes to buf, and unpacks them. It reports whether it could.
func (l *loader) open(e entry, out *format.Output, buf *bytes.Buffer, held *claim) (result, bool) {
	r := result{stack: e.stack, out: out}
	data, err := l.readFile(e.path, limits.FileBytes, buf, held.resize)
	if err != nil {
		out.Findings = append(out.Findings, unopened(e.path, err))
		return r, false
	}
	var problem *text.Error
	if r.raw, problem = unpack(data, held); problem != nil {
		reportNotText(out, problem)
	}
	r.in.Columns, _ = e.stack.Get("columns")
	return r, problem == nil
}

func (r *result) decode() {
	clean, problem := text.Decode(r.raw)
	if r.refused = problem != nil; r.refused {
		reportNotText(r.out, problem)
		return
	}
	r.in.Text, r.out.Findings = audit.Secrets(r.out.File.Path, clean)
}

func (r *result) detect() {
	if beyond := r.in.JSON().Beyond(); beyond != nil {
		r.out.ReportJSONError(beyond)
		r.refused = true
		return
	}
	r.reader, r.sure = detect(&r.in)
}

func (r *result) read() {
	defer r.in.Release()
	if r.sure {
		read(r.reader, &r.in, r.out)
		reportOthers(r.reader, &r.in, r.out)
	} else if r.refused = !readTranscript(&r.in, r.out); r.refused {
		reportUnknown(r.out, &r.in, r.reader)
	}
}

func (l *loader) complete(r *result) {
	if r.refused = r.out.TextSize()+r.stack.TextSize()*int64(len(r.out.Drafts)) > limits.RunText; r.refused {
		r.out.Refuse(fmt.Sprintf("with what they share counted for each, the text of the file's runs is %v", limits.TooLarge(limits.RunText)))
		return
	}
	r.stack.Apply(r.out, l.config)
}

func (r *result) audit() {
	for _, d := range r.out.Drafts {
		r.out.File.Runs = append(r.out.File.Runs, d.Run)
		r.out.Findings = audit.Run(r.out.Findings, d)
	}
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

	before := len(out.Findings)
	reader.Read(in, out)
	if len(out.Drafts) > limits.Rows {
		out.Exceed("the file", limits.Rows, "run")
	}
	switch {
	case out.Beyond != "":
		out.Findings = out.Findings[:before]
		out.Refuse(out.Beyond)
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
	inner := &format.Input{Text: t.text}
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
