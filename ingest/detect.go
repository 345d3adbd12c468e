package ingest

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// nearMiss is the likeness from which a format is worth naming: half of the keys that mark it.
const nearMiss = 0.5

// detect returns the first reader that is sure of the input. Otherwise it returns
// the nearest, if one is near or can give advice.
func detect(in *format.Input) (nearest format.Reader, sure bool) {
	scores := make([]float64, len(readers))
	for i, r := range readers {
		if scores[i] = quickScore(r, in); scores[i] >= format.Sure && isLoose(r) {
			return cmp.Or(inPlaceOf(r, readers[i+1:], in), r), true
		} else if scores[i] >= format.Sure {
			return r, true
		}
	}
	best := 0.0
	for i, r := range readers {
		if isLoose(r) {
			scores[i] = r.Detect(in)
		}
		if scores[i] > best && (scores[i] >= nearMiss || isLoose(r)) {
			nearest, best = r, scores[i]
		}
	}
	return nearest, false
}

// quickScore is Detect, but 0 for a loose reader that is not sure.
func quickScore(r format.Reader, in *format.Input) float64 {
	if adviser, ok := r.(format.Adviser); ok {
		return lo.Ternary(adviser.Accepts(in), format.Sure, 0)
	}
	return r.Detect(in)
}

// isLoose reports whether a reader is for any table that names a metric, and not for one
// tool's output.
func isLoose(r format.Reader) bool {
	_, advises := r.(format.Adviser)
	return advises
}

// inPlaceOf returns the first of the later readers that is sure of a file in which a
// loose one finds no run, or nil. A tool's log may have a line that reads as a header.
func inPlaceOf(loose format.Reader, later []format.Reader, in *format.Input) format.Reader {
	i := slices.IndexFunc(later, func(r format.Reader) bool { return r.Detect(in) >= format.Sure })
	if i < 0 {
		return nil
	}
	trial := format.NewOutput("", "")
	if readWith(loose, in, trial); len(trial.Drafts) > 0 {
		return nil
	}
	return later[i]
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
			"the file is "+reader.Name()+", but holds no measurements", "Measure again, or list the file under ignore in benchbook.yaml.")
	}
}

// readOthers reads the results of further tools in a log, a report or JSON lines.
// Their keys start with their format, so that those of the first stay as they are.
func readOthers(first format.Reader, in *format.Input, out *format.Output) {
	if out.Exceeded != "" || out.Form == "csv" || (!in.Prose() && len(in.JSON().Docs) < 2) {
		return
	}
	tablesRead := isLoose(first)
	for _, reader := range readers[slices.Index(readers, first)+1:] {
		if quickScore(reader, in) < format.Sure {
			continue
		}
		own := format.NewOutput(out.File.Path, out.ID)
		readWith(reader, in, own)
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
		d.From, d.Key = out, own.File.Format+"-"+d.Key
		d.ID = out.ID + "/" + d.Key
	}
	out.Drafts = append(out.Drafts, own.Drafts...)
	slices.SortStableFunc(out.Drafts, func(a, b *format.Draft) int { return a.Source.Line - b.Source.Line })

	reported := map[int]string{}
	for _, f := range out.Findings {
		reported[f.Line] = f.Message
	}
	for _, f := range own.Findings {
		if f.Level == schema.Error {
			f.Level = schema.Warning // What stands beside a file's own results does not keep them off the site.
		}
		if !taken[f.Line] && reported[f.Line] != f.Message {
			out.Findings = append(out.Findings, f)
		}
	}
}
