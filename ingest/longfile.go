package ingest

import (
	"bytes"
	"io"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

const (
	// longFile is the size from which a file is sampled before it is read whole, and
	// sampleBytes how much of each end.
	longFile    = 16 << 20
	sampleBytes = 1 << 20
)

// classifyLong looks at the two ends of a long file. It returns the kind if they show that it holds no
// results, and fails if it is too large to be read whole. A file with its own sidecar is taken to be a result.
func (l *loader) classifyLong(e *entry, size int64) (schema.FileKind, error) {
	f, err := l.fsys.Open(e.Path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if mayBeTelemetry(e) {
		if e.log, err = telemetry.Read(f); e.log != nil || err != nil {
			return schema.FileTelemetry, err
		}
	}
	ends, err := io.ReadAll(io.MultiReader(io.NewSectionReader(f, 0, sampleBytes), io.NewSectionReader(f, size-sampleBytes, sampleBytes)))
	if err != nil {
		return "", err
	}
	tooLarge, packed := size > limits.FileBytes, limits.Gzipped(ends)
	if !isDataFile(e.Path) && (tooLarge || !packed) {
		switch clean, _, problem := text.Decode(ends, e.Encoding); {
		case problem != nil && problem.Binary:
			return schema.FileBinary, nil
		case problem == nil && (tooLarge || !l.hasSidecar(e.Path)) && !holdsResults(clean):
			return schema.FileLongLog, nil
		}
	}
	switch {
	case !tooLarge:
		return "", nil
	case !isDataFile(e.Path) || packed || mentionsMeasurement(ends) || bytes.IndexByte(ends[:len(ends)/2], 0) >= 0:
		return "", limits.TooLarge(limits.FileBytes)
	}
	e.out.Report(schema.RuleUnknownFormat, schema.Note, nil,
		"the file is "+limits.TooLarge(limits.FileBytes).Error()+", and its start shows no results", "Nothing, for a dataset.")
	return schema.FileData, nil
}

func endsOf(content []byte) []byte {
	n := min(sampleBytes, len(content)/2)
	return slices.Concat(content[:n], content[len(content)-n:])
}

// holdsResults reports whether the ends of a file show a benchmark's own output. A
// server's timings of single requests are not that.
func holdsResults(ends []byte) bool {
	first, _, more := bytes.Cut(bytes.TrimSpace(ends), []byte("\n"))
	if more && (string(first) == "{" || string(first) == "[") || !more && bytes.HasPrefix(first, []byte("{")) {
		return true // One JSON document, of which a part says little.
	}
	reader := detect(&format.Input{Text: ends})
	return reader != nil && reader.Name() != "llama-timings"
}
