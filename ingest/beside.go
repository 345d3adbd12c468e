package ingest

import (
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// unknownFinding returns the finding that says that no reader knows a file, or nil.
func unknownFinding(out *format.Output) *schema.Finding {
	if i := slices.IndexFunc(out.Findings, func(f schema.Finding) bool { return f.Rule == schema.RuleUnknownFormat }); i >= 0 {
		return &out.Findings[i]
	}
	return nil
}

// excuseSummaries makes a note of the error about unknown JSON, such as sweep.json, whose
// name several results continue, as sweep-1.json and sweep-2.json do.
func (l *loader) excuseSummaries(outputs []*format.Output) {
	continued := map[string]int{}
	for _, out := range outputs {
		if stem := telemetry.Stem(out.File.Path); len(out.Drafts) > 0 {
			continued[stem[:max(0, strings.LastIndexAny(stem, "-_"))]]++
		}
	}
	for i, out := range outputs {
		if l.others[i].Kind != schema.FileData || extension(out.File.Path) != ".json" {
			continue
		}
		if f, n := unknownFinding(out), continued[telemetry.Stem(out.File.Path)]; f != nil && f.Level == schema.Error && n > 1 {
			f.Level, f.Message = schema.Note, "no reader knows this file; by its name, it sums up the "+plain.Count(n, "result file")+" beside it"
			f.Remedy = "Nothing, or list it under ignore in benchbook.yaml."
		}
	}
}

// fewLogs is the number of logs without results up to which each has a note of its own.
const fewLogs = 3

// mergeLogNotes gives many logs without results one note. The export still lists each.
func (l *loader) mergeLogNotes(outputs []*format.Output) {
	var logs []*format.Output
	for i, out := range outputs {
		if f := unknownFinding(out); l.others[i].Kind == schema.FileText && isLog(out.File.Path) && f != nil && f.Level == schema.Note {
			logs = append(logs, out)
		}
	}
	if len(logs) <= fewLogs {
		return
	}
	f := unknownFinding(logs[0])
	f.Line, f.Message = 1, "no reader finds results in "+plain.Count(len(logs), "log")+", such as this one"
	f.Remedy = "Nothing, for a server's or a script's log. `benchbook export` lists them all, and `benchbook suggest` proposes patterns to ignore."
	for _, out := range logs[1:] {
		out.Findings = slices.DeleteFunc(out.Findings, func(f schema.Finding) bool { return f.Rule == schema.RuleUnknownFormat })
	}
}
