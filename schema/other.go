package schema

// An OtherFile is a file among the results that holds none.
type OtherFile struct {
	// Path is relative to the archive.
	Path string
	Kind FileKind
	// Linked marks a telemetry log that belongs to a run. For one that does not, Link
	// is the value of the key `telemetry` that would link it, if there is one.
	Linked bool
	Link   string
}

// FileKind says what a file is that holds no results.
type FileKind string

// The kinds of file.
const (
	FileScript  FileKind = "script"
	FileMedia   FileKind = "media"
	FileWeights FileKind = "weights"
	FileBinary  FileKind = "binary"
	// FileLongLog is a log that is too long to be read whole.
	FileLongLog   FileKind = "long-log"
	FileTelemetry FileKind = "telemetry"
	// FileDescription is JSON or YAML about a setup, such as meta.json.
	FileDescription FileKind = "description"
	// FileTable is a table that a column map could make results of.
	FileTable FileKind = "table"
	// FileText is prose or a log, and FileData JSON or CSV, that no reader knows.
	FileText FileKind = "text"
	FileData FileKind = "data"
	// FileBroken may be a result, but cannot be opened or parsed.
	FileBroken FileKind = "broken"
)

var fileKindLabels = map[FileKind]string{
	FileScript: "script", FileMedia: "picture or video", FileWeights: "model file", FileBinary: "binary or packed file",
	FileLongLog: "long log", FileTelemetry: "telemetry log", FileDescription: "setup description", FileTable: "unmapped table",
	FileText: "other text file", FileData: "other data file", FileBroken: "unreadable file",
}

// Label names one file of the kind, and Plural several.
func (k FileKind) Label() string { return fileKindLabels[k] }

// Plural is the plural of Label.
func (k FileKind) Plural() string {
	if k == FileMedia {
		return "pictures or videos"
	}
	return k.Label() + "s"
}

// Telemetry is a run's link to a log of GPU samples. The figures that it gives are
// among the run's metrics, and have its File.
type Telemetry struct {
	// File is relative to the archive.
	File          string
	Samples, GPUs int
	// Seconds is the time that the log covers, or 0 if it has no clock.
	Seconds float64
	// Runs counts the runs that share the log.
	Runs int
	// Caveat says why the figures are not those of this run alone. They then have
	// the case CaseWholeLog, and are not ranked.
	Caveat string
}

// CaseWholeLog is the Case of a figure that covers a telemetry log, and not one run.
const CaseWholeLog = "whole log"

// Listed returns the runs without the other forms of a test that was saved in
// several. These are the runs to list and count.
func (a *Archive) Listed() []*Run {
	listed := make([]*Run, 0, len(a.Runs))
	for _, r := range a.Runs {
		if !r.OtherForm {
			listed = append(listed, r)
		}
	}
	return listed
}

// A Form is a run that holds the same test as another, as it was saved in another file.
type Form struct {
	ID     string
	Source Source
}
