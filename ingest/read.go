package ingest

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/schema"
)

// bytesInFlight bounds the total size of the files that are read at once, so that
// memory does not grow with the number of cores. A larger file is read alone.
const bytesInFlight = 64 << 20

// readAll is the first stage: it reads the files in parallel. No output keeps a
// file's text or tree.
func (l *loader) readAll(ctx context.Context, entries []entry, progress func(done, total int)) ([]*format.Output, error) {
	outputs := make([]*format.Output, len(entries))
	return outputs, parallel.Do(ctx, len(entries), progress, func(i int) error {
		outputs[i] = format.NewOutput(entries[i].path, entries[i].id)
		return l.read(ctx, entries[i], outputs[i])
	})
}

// read fills out with one file's runs and findings. It fails only if ctx ends.
func (l *loader) read(ctx context.Context, e entry, out *format.Output) error {
	size, err := l.sizeOf(e.path, limits.FileBytes)
	var data []byte
	if err == nil {
		weight := min(size, bytesInFlight)
		if err := l.memory.Acquire(ctx, weight); err != nil {
			return err
		}
		defer l.memory.Release(weight)
		data, err = l.readFile(e.path, size, limits.FileBytes)
	}
	if err != nil {
		out.Findings = append(out.Findings, unopened(e.path, err))
		return nil
	}
	if limits.Gzipped(data) || text.IsWorkbook(data) {
		l.unpacking.Lock()
		defer l.unpacking.Unlock()
	}

	in := new(format.Input)
	in.Columns, _ = e.stack.Get("columns")
	data, problem := unpack(data)
	if problem == nil {
		in.Text, out.Findings, problem = decode(e.path, data)
	}
	if problem != nil {
		reportNotText(out, problem)
		return nil
	}
	if exceeded := in.JSON().Exceeded(); exceeded != nil {
		out.ReportJSONError(exceeded)
		return nil
	}

	if reader, sure := detect(in); sure {
		readWith(reader, in, out)
		reportOthers(reader, in, out)
	} else if !readTranscript(in, out) {
		reportUnknown(out, in, reader)
	}
	dropDamaged(out, text.DamagedLines(in.Text))
	return nil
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

func readWith(reader format.Reader, in *format.Input, out *format.Output) {
	out.File.Format, out.TextHash = reader.Name(), xxhash.Sum64(in.Text)

	before := len(out.Findings)
	reader.Read(in, out)
	if len(out.Drafts) > limits.Rows {
		out.Exceed("the file", limits.Rows, "run")
	}
	switch {
	case out.Exceeded != "":
		out.Findings = out.Findings[:before]
		out.Refuse(out.Exceeded)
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
		readWith(reader, inner, out)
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
