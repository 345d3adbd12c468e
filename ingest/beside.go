package ingest

import (
	"path"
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
// name several results continue, as sweep-1.json and sweep-2.json do. One result is
// enough if a log or a report has that name too.
func (l *loader) excuseSummaries(outputs []*format.Output) {
	continued, named := map[string]int{}, map[string]int{}
	for _, out := range outputs {
		stem := telemetry.Stem(out.File.Path)
		if named[stem]++; len(out.Drafts) > 0 {
			continued[stem[:max(0, strings.LastIndexAny(stem, "-_"))]]++
		}
	}
	for i, out := range outputs {
		if l.others[i].Kind != schema.FileData || extension(out.File.Path) != ".json" {
			continue
		}
		stem := telemetry.Stem(out.File.Path)
		if f, n := unknownFinding(out), continued[stem]; f != nil && f.Level == schema.Error && (n > 1 || n == 1 && named[stem] > 1) {
			f.Level, f.Message = schema.Note, "no reader knows this file; by its name, it sums up the "+plain.Count(n, "result file")+" beside it"
			f.Remedy = "Nothing, or list it under ignore in benchbook.yaml."
		}
	}
}

// fewAlike is the number of like files without results up to which each has a note of its own.
const fewAlike = 3

// mergeNotes gives one note to many logs without results, and to many such files of one
// name in different folders. The export still lists each.
func (l *loader) mergeNotes(outputs []*format.Output) {
	groups := map[string][]*format.Output{}
	for i, out := range outputs {
		switch f, kind := unknownFinding(out), l.others[i].Kind; {
		case f == nil || f.Level != schema.Note || kind == "":
		case kind == schema.FileText && isLog(out.File.Path):
			groups[""] = append(groups[""], out)
		default:
			name := path.Base(out.File.Path)
			groups[name] = append(groups[name], out)
		}
	}
	for name, group := range groups {
		if len(group) <= fewAlike {
			continue
		}
		if f := unknownFinding(group[0]); name == "" {
			f.Line, f.Message = 1, "no reader finds results in "+plain.Count(len(group), "log")+", such as this one"
			f.Remedy = "Nothing, for a server's or a script's log. `benchbook export` lists them all, and `benchbook suggest` proposes patterns to ignore."
		} else {
			f.Message += "; " + plain.Count(len(group)-1, "more file") + " of this name give no results either"
		}
		for _, out := range group[1:] {
			out.Findings = slices.DeleteFunc(out.Findings, func(f schema.Finding) bool { return f.Rule == schema.RuleUnknownFormat })
		}
	}
}
