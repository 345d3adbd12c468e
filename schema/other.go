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
	// Mapped marks a file that a rule or a sidecar gives a map, and Encoding is the one that they state.
	Mapped   bool
	Encoding string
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
