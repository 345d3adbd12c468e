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

// classifyLong looks at the two ends of a long file. If they show that it holds no
// results, it sets its kind. A file with its own sidecar is taken to be a result.
func (l *loader) classifyLong(e *entry, size int64) error {
	f, err := l.fsys.Open(e.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	ends := make([]byte, 2*sampleBytes)
	head, tail := ends[:sampleBytes], ends[sampleBytes:]
	if _, err := io.ReadFull(f, head); err != nil {
		return err
	}
	if mayBeTelemetry(e) {
		if e.log, err = telemetry.Read(io.MultiReader(bytes.NewReader(head), f)); e.log != nil || err != nil {
			e.Kind = schema.FileTelemetry
			return err
		}
	}
	if isDataFile(e.Path) {
		if size > limits.FileBytes && !limits.Gzipped(head) && !mentionsMeasurement(head) && bytes.IndexByte(head, 0) < 0 {
			e.Kind = schema.FileData // A dataset, say.
		}
		return nil
	}
	if _, err := f.ReadAt(tail, size-sampleBytes); err != nil && err != io.EOF { //nolint:errorlint // ReadAt does not wrap it.
		return err
	}
	clean, _, problem := text.Decode(ends, e.Encoding)
	switch {
	case limits.Gzipped(head) && size <= limits.FileBytes:
	case problem != nil && problem.Binary:
		e.Kind = schema.FileBinary
	case problem != nil:
	case (size > limits.FileBytes || !l.hasSidecar(e.Path)) && !holdsResults(clean):
		e.Kind = schema.FileLongLog
	}
	return nil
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
