package ingest

import (
	"fmt"
	"path"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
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

func retract(out *format.Output, rules ...schema.Rule) {
	out.Findings = slices.DeleteFunc(out.Findings, func(f schema.Finding) bool { return slices.Contains(rules, f.Rule) })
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
			f.Remedy = "Nothing, for a server's or a script's log. `benchbook export` lists them all."
		} else {
			f.Message += "; " + plain.Count(len(group)-1, "more file") + " of this name give no results either"
		}
		for _, out := range group[1:] {
			retract(out, schema.RuleUnknownFormat)
		}
	}
}

// otherFiles lists the files that hold no results, and gives each kind that has no
// findings of its own one note.
func (l *loader) otherFiles() []schema.OtherFile {
	files := lo.FilterMap(l.others, func(o other, _ int) (schema.OtherFile, bool) { return o.OtherFile, o.Kind != "" })
	unused := lo.Reject(files, func(o schema.OtherFile, _ int) bool { return o.Linked })
	for _, group := range lo.PartitionBy(unused, func(o schema.OtherFile) schema.FileKind { return o.Kind }) {
		l.noteAbout(group)
	}
	return files
}

func (l *loader) noteAbout(files []schema.OtherFile) {
	kind := files[0].Kind
	subject, verb := "this "+kind.Label(), " is "
	if len(files) > 1 {
		subject, verb = plain.Int(len(files))+" "+kind.Plural()+", such as this one,", " are "
	}
	f := schema.Finding{
		Rule: schema.RuleUnknownFormat, Level: schema.Note, File: files[0].Path, Line: 1,
		Message: subject + verb + "not read for results", Remedy: "Nothing.",
	}
	switch kind {
	case schema.FileScript, schema.FileMedia, schema.FileWeights, schema.FileBinary, schema.FileDescription:
	case schema.FileLongLog:
		f.Message = subject + verb + "not read whole, as neither the first MiB nor the last shows a benchmark's results"
		f.Remedy = "Nothing, for a server's log. A file that has a sidecar is read whole."
	case schema.FileTelemetry:
		f.Rule, f.Message = schema.RuleUnmatched, subject+verb+"linked to no run"
		f.Remedy = "Give a log its result's stem, or name it under `telemetry` in a sidecar or a path rule."
		if i := slices.IndexFunc(files, func(o schema.OtherFile) bool { return o.Link != "" }); i >= 0 {
			f.Remedy = fmt.Sprintf("State `telemetry: %q` in a path rule, as `benchbook suggest` proposes, or in a sidecar.", files[i].Link)
		}
	default:
		return
	}
	l.report(f)
}
