package ingest

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/crashed"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/ingest/internal/source"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// nearMiss is the likeness from which a format is worth naming: half of the keys that mark it.
const nearMiss = 0.5

// readParts reads each part of a file that a reader is sure of, and reports whether there was one.
func readParts(in *format.Input, out *format.Output) bool {
	for part := range source.Parts(in, out, isDataFile(out.File.Path), detect) {
		readPart(part, out)
	}
	// JSON of the owner's own layout is the last resort.
	quotes := in.Name == "" && in.Prose() && (isLog(out.File.Path) || layout.IsDocument(out.File.Path))
	if own := (table.Objects{}); out.File.Format == "" && len(in.JSON().Docs) > 0 && !quotes && own.Fits(in) {
		readPart(source.Part{Input: in, Reader: own}, out)
	}
	return out.File.Format != ""
}

func readPart(part source.Part, out *format.Output) {
	own := readWith(part.Reader, part.Input, out)
	if part.Mixed {
		crashed.Read(part.Input, own)
		readOthers(part.Reader, part.Input, own)
	}
	if part.Restore == nil || part.Restore(own) {
		out.Take(own)
	}
}

// detect returns the first reader that is sure of the input, or nil.
func detect(in *format.Input) format.Reader {
	i := slices.IndexFunc(readers, func(r format.Reader) bool { return accepts(r, in) })
	switch {
	case i < 0:
		return nil
	case !isLoose(readers[i]):
		return readers[i]
	}
	// A tool's log may have a line that reads as a header. A table without runs gives way to that tool.
	loose, later := readers[i], readers[i+1:]
	j := slices.IndexFunc(later, func(r format.Reader) bool { return accepts(r, in) })
	if j >= 0 && len(readWith(loose, in, format.NewOutput("", "")).Drafts) == 0 {
		return later[j]
	}
	return loose
}

// nearestReader returns the reader that the input is most like, if one is near or can give advice.
func nearestReader(in *format.Input) (nearest format.Reader, likeness float64) {
	for _, r := range readers {
		if score := r.Detect(in); score > likeness && (score >= nearMiss || isLoose(r)) {
			nearest, likeness = r, score
		}
	}
	return nearest, likeness
}

func accepts(r format.Reader, in *format.Input) bool {
	if adviser, ok := r.(format.Adviser); ok {
		return adviser.Accepts(in)
	}
	return r.Detect(in) >= format.Sure
}

// isLoose reports whether a reader is for any table that names a metric, and not for one
// tool's output.
func isLoose(r format.Reader) bool {
	_, advises := r.(format.Adviser)
	return advises
}

// readWith returns what a reader makes of a part of a file.
func readWith(reader format.Reader, in *format.Input, file *format.Output) *format.Output {
	out := format.NewOutput(file.File.Path, file.ID)
	out.File.Format, out.TextHash = reader.Name(), xxhash.Sum64(in.Text)
	reader.Read(in, out)
	if len(out.Drafts) > limits.Rows {
		out.Exceed("the file", limits.Rows, "run")
	}
	switch {
	case out.Exceeded != "":
		out.Findings = nil
		out.Refuse(out.Exceeded)
	case len(out.Drafts) == 0 && len(out.Findings) == 0:
		out.Report(schema.RuleIncomplete, schema.Warning, nil,
			"the file is "+reader.Name()+", but holds no measurements", "Measure again, or list the file under ignore in benchbook.yaml.")
	}
	return out
}

// readOthers reads the results of further tools in a log, a report or JSON lines.
// Their keys start with their format, so that those of the first stay as they are.
func readOthers(first format.Reader, in *format.Input, out *format.Output) {
	if out.Exceeded != "" || out.Form == "csv" || (!in.Prose() && len(in.JSON().Docs) < 2) {
		return
	}
	tablesRead := isLoose(first)
	for _, reader := range readers[slices.Index(readers, first)+1:] {
		if !accepts(reader, in) {
			continue
		}
		own := readWith(reader, in, out)
		if own.Study != nil || own.Snapshot || len(own.Drafts)+len(out.Drafts) > limits.Rows {
			out.ReportLine(schema.RuleIncomplete, schema.Warning, 1,
				"the file is read as "+first.Name()+", so its "+reader.Name()+" results are left out", "Save each tool's results in a file of their own.")
			continue
		}
		if len(own.Drafts) > 0 || !isLoose(reader) {
			merge(out, own)
			tablesRead = tablesRead || isLoose(reader)
		}
	}
	if !tablesRead && in.Mentions("|") {
		table.ReportBeside(first, in, out, takenLines(out))
	}
}

// takenLines returns the lines that gave a run or a figure, or that were refused.
func takenLines(out *format.Output) map[int]bool {
	taken := map[int]bool{}
	for _, d := range out.Drafts {
		taken[d.Source.Line] = true
		for i := range d.Metrics {
			taken[d.Metrics[i].Line] = true
		}
	}
	for _, f := range out.Findings {
		taken[f.Line] = taken[f.Line] || f.Rule == schema.RuleSchema || f.Rule == schema.RuleUnreadable
	}
	return taken
}

// merge adds what a further reader found on the lines that no earlier one has read.
func merge(out, own *format.Output) {
	taken, found := takenLines(out), len(own.Drafts)
	own.Drafts = slices.DeleteFunc(own.Drafts, func(d *format.Draft) bool { return taken[d.Source.Line] })
	if found > 0 && len(own.Drafts) == 0 {
		return
	}
	for _, d := range own.Drafts {
		d.Rekey(own.File.Format + "-" + d.Key)
	}
	reported := map[int]string{}
	for _, f := range out.Findings {
		reported[f.Line] = f.Message
	}
	own.Findings = slices.DeleteFunc(own.Findings, func(f schema.Finding) bool { return taken[f.Line] || reported[f.Line] == f.Message })
	for i := range own.Findings {
		if own.Findings[i].Level == schema.Error {
			own.Findings[i].Level = schema.Warning // What stands beside a file's own results does not keep them off the site.
		}
	}
	out.Take(own)
}
