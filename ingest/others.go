package ingest

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/audit"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/ingest/internal/text"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// An other is what was learnt about a file that holds no results. Its Kind is empty
// for a result file.
type other struct {
	schema.OtherFile
	log *telemetry.Log
}

const (
	// longFile is the size from which a file is sampled before it is read whole, and
	// sampleBytes how much of each end.
	longFile    = 16 << 20
	sampleBytes = 1 << 20
)

// kindsByName lists the extensions, and a few whole names, of files that are never results.
var kindsByName = func() map[string]schema.FileKind {
	kinds := map[string]schema.FileKind{}
	for kind, list := range map[schema.FileKind]string{
		schema.FileScript: ".py .pyi .sh .bash .zsh .fish .ps1 .bat .cmd .js .mjs .cjs .ts .jsx .tsx .vue .css .go .rs .c .cc .cpp .h .hpp .cu .java .rb .pl .lua " +
			".r .jl .sql .nix .mk .cmake .toml .lock .jinja .j2 .patch .diff .sbatch .slurm .dockerfile makefile dockerfile containerfile justfile",
		schema.FileMedia:   ".png .jpg .jpeg .gif .webp .avif .heic .bmp .tif .tiff .ico .svg .pdf .mp4 .m4v .mov .mkv .webm .avi .mp3 .wav .flac .ogg .m4a",
		schema.FileWeights: ".gguf .ggml .safetensors .pt .pth .ckpt .onnx .h5 .npz .npy .tflite .engine .llamafile",
		schema.FileBinary:  ".tar .tgz .xz .bz2 .zst .7z .rar .pyc .so .dll .dylib .exe .whl .parquet .arrow .pkl .sqlite .db .nsys-rep .woff .woff2 .ttf",
	} {
		for name := range strings.FieldsSeq(list) {
			kinds[name] = kind
		}
	}
	return kinds
}()

// extension returns a name's extension in lower case, from under a .gz that follows one.
func extension(name string) string {
	name = strings.ToLower(path.Base(name))
	if inner := path.Ext(strings.TrimSuffix(name, ".gz")); inner != "" {
		return inner
	}
	return path.Ext(name)
}

// kindByName returns the kind of a file that its name shows to be no result, or "".
func kindByName(file string) schema.FileKind {
	if ext := extension(file); ext != "" {
		return kindsByName[ext]
	}
	return kindsByName[strings.ToLower(path.Base(file))]
}

var (
	// measurement finds the words by which any tool or person names a speed or a latency.
	measurement = regexp.MustCompile(`(?i)tok(en)?s?[ _]?(/|per)[ _]?s|\bt/s|tps|throughput|ttft|tpot|latency|avg_ts|per_second|eval_(rate|duration)|"(decode|prefill|metrics|runs|benchmarks)"`)
	describing  = regexp.MustCompile(`(?i)(^|[^a-z])(meta|metadata|config|configs|info|sysinfo|manifest|system|env|environment|settings|specs?|params|args|hardware|package|compose|tokenizer)([^a-z]|$)`)
)

// describesSetup goes by a word of the name. Where the content could be a result, the name
// must end in a word that leaves no doubt.
func describesSetup(file string, likeResult bool) bool {
	stem := strings.ToLower(telemetry.Stem(path.Base(file)))
	if likeResult {
		return slices.ContainsFunc([]string{"meta", "metadata", "manifest", "config"}, func(word string) bool { return strings.HasSuffix(stem, word) })
	}
	return describing.MatchString(stem)
}

// mentionsMeasurement reports whether the start of a text could be that of a result.
func mentionsMeasurement(content []byte) bool {
	head := content[:min(len(content), 64<<10)]
	return measurement.Match(bytes.ReplaceAll(head, []byte("https"), nil))
}

// sample decides about a long file from its two ends, and reports whether that settled
// it. A file with its own sidecar is taken to be a result.
func (l *loader) sample(e entry, size int64, o *other) (bool, error) {
	f, err := l.fsys.Open(e.path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	ends := make([]byte, 2*sampleBytes)
	head, tail := ends[:sampleBytes], ends[sampleBytes:]
	if _, err := io.ReadFull(f, head); err != nil {
		return false, err
	}
	if mayBeTelemetry(e) {
		if o.log, err = telemetry.Read(io.MultiReader(bytes.NewReader(head), f)); o.log != nil || err != nil {
			o.Kind = schema.FileTelemetry
			return true, err
		}
	}
	if isDataFile(e.path) {
		if size > limits.FileBytes && !limits.Gzipped(head) && !mentionsMeasurement(head) && bytes.IndexByte(head, 0) < 0 {
			o.Kind = schema.FileData // A dataset, say.
		}
		return o.Kind != "", nil
	}
	if _, err := f.ReadAt(tail, size-sampleBytes); err != nil && err != io.EOF { //nolint:errorlint // ReadAt does not wrap it.
		return false, err
	}
	clean, _, problem := text.Decode(ends)
	switch {
	case limits.Gzipped(head) && size <= limits.FileBytes:
	case problem != nil && problem.Binary:
		o.Kind = schema.FileBinary
	case problem != nil:
	case (size > limits.FileBytes || !l.hasSidecar(e.path)) && !holdsResults(clean):
		o.Kind = schema.FileLongLog
	}
	return o.Kind != "", nil
}

func endsOf(content []byte) []byte {
	n := min(sampleBytes, len(content)/2)
	return slices.Concat(content[:n], content[len(content)-n:])
}

// holdsResults reports whether the ends of a file show a benchmark's own output. A
// server's timings of single requests are not that.
func holdsResults(ends []byte) bool {
	if start := bytes.TrimSpace(ends); bytes.HasPrefix(start, []byte("{\n")) || bytes.HasPrefix(start, []byte("[\n")) || bytes.HasPrefix(start, []byte("{")) && bytes.IndexByte(start, '\n') < 0 {
		return true // One JSON document, of which a part says little.
	}
	reader, sure := detect(&format.Input{Text: ends})
	return sure && reader.Name() != "llama-timings"
}

func (l *loader) hasSidecar(file string) bool {
	_, err := lstat(l.fsys, file+layout.SidecarSuffix)
	return err == nil
}

// mayBeTelemetry is false for a table whose own sidecar maps its columns.
func mayBeTelemetry(e entry) bool {
	_, file := e.stack.Get("columns")
	return file != e.path+layout.SidecarSuffix
}

// readTelemetry returns the log that the input is, or nil. Samples that stand before a
// tool's output do not hide it.
func readTelemetry(e entry, in *format.Input) *telemetry.Log {
	if !mayBeTelemetry(e) {
		return nil
	}
	log, _ := telemetry.Read(bytes.NewReader(in.Text)) // Reading memory does not fail.
	if log != nil && log.Skipped > 1 {
		reader, sure := detect(in)
		if _, loose := reader.(format.Adviser); sure && !loose {
			return nil
		}
	}
	return log
}

// secretsOf reports the credentials of a script, which is committed with the results.
func (l *loader) secretsOf(file string) []schema.Finding {
	size, err := l.sizeOf(file, limits.MetaBytes)
	if err != nil {
		return nil
	}
	data, _ := l.readFile(file, size, limits.MetaBytes) // A script that cannot be read is still no result.
	_, findings := audit.Secrets(file, plain.Decode(data))
	return findings
}

// unpublished marks the credentials of a file from which nothing is published.
func unpublished(findings []schema.Finding) {
	for i := range findings {
		if findings[i].Rule == schema.RuleSecret {
			findings[i].Cause = schema.CauseUnpublished
		}
	}
}

// otherFiles lists the files that hold no results, and gives each kind that has no
// findings of its own one note.
func (l *loader) otherFiles() []schema.OtherFile {
	files := lo.FilterMap(l.others, func(o other, _ int) (schema.OtherFile, bool) { return o.OtherFile, o.Kind != "" })
	unused := lo.Reject(files, func(o schema.OtherFile, _ int) bool { return o.Linked })
	for _, group := range lo.PartitionBy(unused, func(o schema.OtherFile) schema.FileKind { return o.Kind }) {
		if f, ok := noteAbout(group); ok {
			l.findings = append(l.findings, f)
		}
	}
	return files
}

func noteAbout(files []schema.OtherFile) (schema.Finding, bool) {
	kind := files[0].Kind
	subject, verb := "this "+kind.Label(), " is "
	if len(files) > 1 {
		subject, verb = plain.Int(len(files))+" "+kind.Plural()+", such as this one,", " are "
	}
	f := schema.Finding{
		Rule: schema.RuleUnknownFormat, Level: schema.Note, File: files[0].Path, Line: 1,
		Message: subject + verb + "not read for results", Remedy: "Nothing. To silence this, list such files under ignore in benchbook.yaml.",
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
		return f, false
	}
	return f, true
}
