package ingest

import (
	"bytes"
	"context"
	"math"
	"runtime"
	"sync"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/parallel"
	"github.com/benchbook/benchbook/internal/plain"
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
func (l *loader) readAll(ctx context.Context, entries []entry, progress func(done, total int)) ([]*format.Output, error) {
	outputs := make([]*format.Output, len(entries))
	l.others = make([]other, len(entries))
	err := parallel.Do(ctx, len(entries), progress, func(i int) error {
		out, o := format.NewOutput(entries[i].path, entries[i].id), &l.others[i]
		outputs[i], o.Path = out, entries[i].path
		err := l.readOnce(ctx, entries[i], out, o)
		if o.log != nil && o.log.Skipped > 1 { // The last line is often cut.
			out.ReportLine(schema.RuleIncomplete, schema.Note, 1,
				plain.Count(o.log.Skipped, "line")+" of this telemetry log are no samples, and are left out", "Nothing, if they are the sampler's messages.")
		}
		if o.log != nil && o.log.Unread > 0 {
			out.ReportLine(schema.RuleIncomplete, schema.Warning, 1,
				"left out as no number in a known unit and range: "+plain.Count(o.log.Unread, "reading")+", such as "+o.log.FirstUnread,
				"Have the sampler name the unit in the header, as in power_mw.")
		}
		return err
	})
	if err == nil {
		l.failBesideResults(outputs)
		for i, o := range l.others {
			if o.Kind != "" && o.Kind != schema.FileBroken {
				markUnpublished(outputs[i].Findings)
			}
		}
		l.summariseServerLogs(outputs)
		l.mergeNotes(outputs)
	}
	return outputs, err
}

// read fills out with one file's runs and findings, and o with what the file is if it
// holds no results. It fails only if ctx ends.
func (l *loader) read(ctx context.Context, e entry, out *format.Output, o *other) error {
	if kind := kindByName(e.path); kind != "" && !l.misnamed(e.path, kind) {
		o.Kind = kind
		return nil
	}
	broken := func(err error) error {
		o.Kind, out.Findings = schema.FileBroken, append(out.Findings, unopened(e.path, err))
		return nil
	}
	size, err := l.sizeOf(e.path, math.MaxInt)
	if err == nil && size > longFile {
		err = l.classifyLong(e, size, o)
	}
	switch {
	case err != nil:
		return broken(err)
	case o.Kind == schema.FileData:
		out.Report(schema.RuleUnknownFormat, schema.Note, nil, "the file is "+limits.TooLarge(limits.FileBytes).Error()+", and its start shows no results",
			"Nothing, for a dataset.")
		return nil
	case o.Kind != "":
		return nil
	case size > limits.FileBytes:
		return broken(limits.TooLarge(limits.FileBytes))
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
	if *data, err = l.readFile(*data, e.path, size, limits.FileBytes); err != nil {
		return broken(err)
	}
	if o.Kind = l.readContent(e, *data, out, o); statedFailure(e, o.Kind, out) {
		o.Kind = ""
	}
	return nil
}

// readContent fills out from a file's bytes. For a file without results it returns the
// kind, and notes in o what else it holds.
func (l *loader) readContent(e entry, data []byte, out *format.Output, o *other) schema.FileKind {
	if limits.Gzipped(data) || text.IsWorkbook(data) {
		l.unpacking.Lock()
		defer l.unpacking.Unlock()
	}

	in := &format.Input{Map: e.stack.Map()}
	data, problem := unpack(data)
	lastNumber, lossy := text.NumberBeforePadding(data, e.encoding()), false
	if problem == nil {
		in.Text, lossy, out.Findings, problem = l.decode(e.path, data, e.encoding())
	}
	if problem != nil {
		return reportNotText(out, problem)
	}
	if extension(e.path) == "" && bytes.HasPrefix(in.Text, []byte("#!/")) {
		return schema.FileScript
	}
	if o.log = readTelemetry(e, in); o.log != nil {
		return schema.FileTelemetry
	}
	defer in.JSON().Release() // No run or finding keeps a node.
	if exceeded := in.JSON().Exceeded(); exceeded != nil {
		if isLog(e.path) && !holdsResults(endsOf(in.Text)) {
			return schema.FileLongLog
		}
		out.ReportJSONError(exceeded)
		return schema.FileBroken
	}

	var kind schema.FileKind
	if !readParts(in, out) && !l.readCrashed(in, out) {
		kind, o.failure = l.reportUnknown(out, in), recordedFailure(in.JSON())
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
