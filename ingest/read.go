package ingest

import (
	"bytes"
	"context"
	"math"
	"runtime"
	"sync"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// bytesInFlight bounds the total size of the files that are read at once, so that
// memory does not grow with the number of cores. A larger file is read alone.
const bytesInFlight = 64 << 20

// buffers lets a file take the memory of an earlier one's bytes, which saves a fifth of a load's page faults.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// readAll is the first stage: it reads the files in parallel. No output keeps a
// file's text or tree.
func (l *loader) readAll(ctx context.Context, progress func(done, total int)) error {
	err := parallel.Do(ctx, len(l.entries), progress, func(i int) error {
		e := l.entries[i]
		if err := l.readOnce(ctx, e); err != nil {
			e.Kind, e.out.Findings = schema.FileBroken, append(e.out.Findings, unopened(e.Path, err))
		}
		return nil
	})
	if err != nil {
		return err
	}
	l.failRecorded()
	for _, e := range l.entries {
		l.outputs, l.scanned[e.Path] = append(l.outputs, e.out), e.scanned
		l.softenFindings(e)
	}
	l.summariseServerLogs()
	return nil
}

// read gives an entry its runs and findings, or its kind if it holds no results.
func (l *loader) read(ctx context.Context, e *entry) error {
	e.out = format.NewOutput(e.Path, e.id)
	if kind := kindByName(e.Path); kind != "" && !l.misnamed(e.Path, kind) {
		e.Kind = kind
		return nil
	}
	size, err := l.sizeOf(e.Path, math.MaxInt)
	if err == nil && size > longFile {
		e.Kind, err = l.classifyLong(e, size)
	}
	if err != nil || e.Kind != "" {
		return err
	}
	weight := min(size, bytesInFlight)
	if err := l.memory.Acquire(ctx, weight); err != nil {
		return err
	}
	defer l.memory.Release(weight)
	data := new([]byte)
	if size <= min(longFile, bytesInFlight/int64(runtime.GOMAXPROCS(0))) { // The pool keeps one for each core.
		data = buffers.Get().(*[]byte)
		defer buffers.Put(data)
	}
	if *data, err = l.readFile(*data, e.Path, size, limits.FileBytes); err == nil {
		e.Kind = l.readContent(e, *data)
	}
	return err
}

// readContent reads a file's bytes. For a file without results it returns the kind.
func (l *loader) readContent(e *entry, data []byte) schema.FileKind {
	if limits.Gzipped(data) || text.IsWorkbook(data) {
		l.unpacking.Lock()
		defer l.unpacking.Unlock()
	}

	in, out := &format.Input{Map: e.stack.Map()}, e.out
	data, problem := unpack(data)
	lastNumber, lossy := text.NumberBeforePadding(data, e.Encoding), false
	if problem == nil {
		in.Text, lossy, out.Findings, problem = decode(e.Path, data, e.Encoding)
	}
	if problem != nil {
		return reportNotText(out, problem)
	}
	e.scanned = true
	if layout.Extension(e.Path) == "" && bytes.HasPrefix(in.Text, []byte("#!/")) {
		return schema.FileScript
	}
	if e.log = readTelemetry(e, in); e.log != nil {
		return schema.FileTelemetry
	}
	defer in.JSON().Release() // No run or finding keeps a node.
	if exceeded := in.JSON().Exceeded(); exceeded != nil {
		if isLog(e.Path) && !holdsResults(endsOf(in.Text)) {
			return schema.FileLongLog
		}
		out.ReportJSONError(exceeded)
		return schema.FileBroken
	}

	var kind schema.FileKind
	if !readParts(in, out) && !l.readCrashed(in, out) {
		kind, e.failure = reportUnknown(out, in), recordedFailure(in.JSON())
	}
	applyServers(in, out)
	noteHeadings(in, out)
	if lossy {
		dropUndecoded(out, in.Text, kind)
	}
	dropDamaged(out, text.DamagedLines(in.Text))
	doubtLastNumber(out, in.Text, lastNumber)
	return kind
}
