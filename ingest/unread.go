package ingest

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// isDataFile reports whether a name has the extension of a result file. It never chooses a
// reader: it only decides how a file that no reader knows is reported.
func isDataFile(name string) bool {
	extensions := []string{".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xls", ".gz", ".yaml", ".yml"}
	return slices.Contains(extensions, layout.Extension(name))
}

func isLog(name string) bool {
	return slices.Contains([]string{".log", ".out", ".err"}, layout.Extension(name))
}

// reportNotText reports a file that did not decode, and returns its kind. Binary data
// and an empty log need no finding of their own.
func reportNotText(out *format.Output, problem *text.Error) schema.FileKind {
	f, kind := undecoded(out.File.Path, problem), schema.FileBroken
	workbook := slices.Contains([]string{".xls", ".xlsx", ".ods", ".numbers"}, layout.Extension(f.File))
	if problem.Binary && workbook {
		f.Message, f.Remedy = "the file is binary, but no whole xlsx workbook without a password", "Save it as xlsx or CSV."
	}
	switch data := isDataFile(f.File); {
	case problem.Encoding != "":
	case data && problem.Empty:
		kind = schema.FileData
	case data:
	case problem.TooLarge && isLog(f.File):
		return schema.FileLongLog
	case problem.Binary && !workbook:
		return schema.FileBinary
	case problem.Binary || problem.Empty || isLog(f.File) || layout.Extension(f.File) == ".zip":
		f.Rule, f.Level, kind = schema.RuleUnknownFormat, schema.Note, schema.FileText
	}
	out.Findings = append(out.Findings, f)
	return kind
}

// shortJSON is the size up to which broken JSON may be a result that ends before its figures.
const shortJSON = 2 << 10

// isModelReply recognises the answer of an OpenAI-style API, whole or cut off.
func isModelReply(start []byte) bool {
	return bytes.HasPrefix(start, []byte("{")) && bytes.Contains(start[:min(len(start), 512)], []byte(`"choices"`))
}

// bareSamples finds two lines of nvidia-smi's CSV at the start of a text, by their time or their units.
var bareSamples = regexp.MustCompile(`^((\d{4}/\d\d/\d\d \d\d:\d\d:\d\d\.\d{3}, .*|(.*, )?[\d.]+ (W|MiB|%)(, .*)?)(\n|$)){2}`)

// reportUnknown reports a text that no reader takes, and returns its kind. A file that
// shows no sign of results gets a note at most.
func (l *loader) reportUnknown(out *format.Output, in *format.Input) schema.FileKind {
	file, stream, start := out.File.Path, in.JSON(), bytes.TrimSpace(in.Text)
	nearest, likeness := nearestReader(in)
	adviser, isTable := nearest.(format.Adviser)
	near := likeness >= nearMiss
	likeResult := near || mentionsMeasurement(in.Text)
	allJSON := len(stream.Docs) > 0 && (likeResult || !isLog(file)) &&
		(start[0] == '{' || (start[0] == '[' && stream.Docs[0].Line() == text.LineAt(in.Text, bytes.IndexByte(in.Text, '['))))
	namedJSON := strings.Contains(layout.Extension(file), "json")
	switch {
	case isDataFile(file) && describesSetup(file, likeResult):
		return schema.FileDescription
	case bareSamples.Match(start[:min(len(start), 1<<10)]):
		out.ReportLine(schema.RuleUnknownFormat, schema.Note, 1, "the file holds samples of nvidia-smi without a header, so their meaning is unknown",
			"Log again with --format=csv, without noheader.")
		return schema.FileData
	case isModelReply(start) && !bytes.Contains(start, []byte(`"timings"`)):
		out.ReportLine(schema.RuleUnknownFormat, schema.Note, 1, "the file is a model's reply, without timings", "Nothing.")
		return schema.FileData
	case !likeResult && len(start) > shortJSON:
	case (allJSON || namedJSON) && len(stream.Errors) > 0:
		out.ReportJSON(stream)
		return schema.FileBroken
	case namedJSON && len(stream.Docs) == 0:
		out.Report(schema.RuleUnreadable, schema.Error, nil,
			"not valid JSON: the file starts with "+quoteStart(start)+", and holds no object or array of rows",
			"Save the file again from its tool, or list it under ignore in benchbook.yaml.").Line = 1
		return schema.FileBroken
	}
	kind := schema.FileText
	if allJSON || isDataFile(file) {
		kind = schema.FileData
	}
	f := out.ReportLine(schema.RuleUnknownFormat, schema.Note, 1, "no reader finds results in this file", "Nothing, if it holds none. docs/formats.md lists what is read.")
	if kind == schema.FileData && likeResult {
		// An error is for a file that is nearly a format, and was put among the results on purpose.
		f.Level, f.Remedy = schema.Warning, "Map its figures, as `benchbook suggest` proposes, or list it under ignore in benchbook.yaml."
		if near && !l.config.DescribesLayout() {
			f.Level = schema.Error
		}
	}
	switch {
	case isTable && likeResult:
		f.Line, f.Message, f.Remedy = adviser.Advise(in)
		f.Message = "the nearest format is " + nearest.Name() + ", but " + f.Message
		return schema.FileTable
	case near:
		f.Message += "; the nearest format is " + nearest.Name()
		f.Remedy = "Compare it with docs/formats.md, or list it under ignore in benchbook.yaml."
	case allJSON && len(stream.Errors) == 0 && len(stream.Rows()) == 0:
		f.Level, f.Message = schema.Warning, "the file holds an empty array, and no measurements"
	}
	return kind
}

func quoteStart(text []byte) string {
	line, _, _ := bytes.Cut(text[:min(len(text), 200)], []byte("\n"))
	return `"` + plain.Shorten(strings.ToValidUTF8(string(line), ""), 30) + `"`
}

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
func (l *loader) mergeNotes() {
	groups := map[string][]*format.Output{}
	for _, e := range l.entries {
		switch f, name := unknownFinding(e.out), path.Base(e.Path); {
		case f == nil || f.Level != schema.Note || e.Kind == "":
		case e.Kind == schema.FileText && isLog(name):
			groups[""] = append(groups[""], e.out)
		default:
			groups[name] = append(groups[name], e.out)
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
	files := lo.FilterMap(l.entries, func(e *entry, _ int) (schema.OtherFile, bool) { return e.OtherFile, e.Kind != "" })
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
