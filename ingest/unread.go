package ingest

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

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
func reportUnknown(out *format.Output, in *format.Input) schema.FileKind {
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
		// Not %q: an escape such as \t before an address would hide it from the scrubbing.
		first, _, _ := strings.Cut(strings.ToValidUTF8(string(start[:min(len(start), 200)]), ""), "\n")
		out.Report(schema.RuleUnreadable, schema.Error, nil,
			`not valid JSON: the file starts with "`+plain.Shorten(first, 30)+`", and holds no object or array of rows`,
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
		if near {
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

// softenFindings is for a file without results. Nothing of it is published, so its credentials stop no site. And it is
// no error in a repository that keeps other data beside its results.
func (l *loader) softenFindings(e *entry) {
	for i := range e.out.Findings {
		switch f := &e.out.Findings[i]; {
		case e.Kind == "" || e.Kind == schema.FileBroken:
		case f.Rule == schema.RuleSecret:
			f.Cause = schema.CauseUnpublished
		case f.Rule == schema.RuleUnknownFormat && f.Level == schema.Error && l.config.DescribesLayout():
			f.Level = schema.Warning
		}
	}
}

func retract(out *format.Output, rules ...schema.Rule) {
	out.Findings = slices.DeleteFunc(out.Findings, func(f schema.Finding) bool { return slices.Contains(rules, f.Rule) })
}

// fewAlike is the number of like files without results up to which each has a note of its own.
const fewAlike = 3

// otherFiles lists the files that hold no results. It gives one note to each kind that has no findings of its own, to
// many logs, and to many files of one name in different folders.
func (l *loader) otherFiles() (files []schema.OtherFile) {
	ofKind, alike := map[schema.FileKind][]schema.OtherFile{}, map[string][]*format.Output{}
	for _, e := range l.entries {
		if e.Kind == "" {
			continue
		}
		if files = append(files, e.OtherFile); !e.Linked {
			ofKind[e.Kind] = append(ofKind[e.Kind], e.OtherFile)
		}
		what := "files named " + path.Base(e.Path)
		if e.Kind == schema.FileText && isLog(e.Path) {
			what = "logs"
		}
		if slices.ContainsFunc(e.out.Findings, isUnknownNote) {
			alike[what] = append(alike[what], e.out)
		}
	}
	for _, group := range ofKind {
		l.noteAbout(group)
	}
	for what, group := range alike {
		if first := group[0].Findings; len(group) > fewAlike {
			f := &first[slices.IndexFunc(first, isUnknownNote)]
			f.Message += fmt.Sprintf("; %s more %s give no results either, and `benchbook export` lists them", plain.Int(len(group)-1), what)
			for _, out := range group[1:] {
				retract(out, schema.RuleUnknownFormat)
			}
		}
	}
	return files
}

func isUnknownNote(f schema.Finding) bool {
	return f.Rule == schema.RuleUnknownFormat && f.Level == schema.Note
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
