package ingest

import (
	"bytes"
	"context"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/parallel"
)

// Small files go through each step together, which keeps a step's code in the
// processor's caches. A batch has at most batchFiles, and ends at batchBytes.
const (
	batchFiles = 64
	batchBytes = 256 << 10
)

// readResults does all the work that needs only one file. Nothing that it returns
// holds on to a file's text or tree.
func (l *loader) readResults(ctx context.Context, entries []entry, progress func(done, total int)) ([]*format.Output, error) {
	// An archive of few files may have large ones, which all cores should share.
	step := min(1+len(entries)/(32*runtime.GOMAXPROCS(0)), batchFiles)
	var report func(done, total int)
	if progress != nil {
		report = func(done, _ int) { progress(min(done*step, len(entries)), len(entries)) }
	}
	outputs, room := make([]*format.Output, len(entries)), semaphore.NewWeighted(bytesInFlight)
	return outputs, parallel.Do(ctx, (len(entries)+step-1)/step, report, func(piece int, buf *bytes.Buffer) error {
		held := claim{room: room}
		defer held.resize(0)
		batch := make([]result, 0, step)
		for i, end := piece*step, min((piece+1)*step, len(entries)); i < end && ctx.Err() == nil; {
			buf.Reset()
			batch = batch[:0]
			for size := 0; i < end && max(size, buf.Len()) < batchBytes; i++ {
				outputs[i] = format.NewOutput(entries[i].path, entries[i].id)
				if r, ok := l.open(entries[i], outputs[i], buf, &held); ok {
					batch, size = append(batch, r), size+len(r.raw)
				}
			}
			if l.finish(batch); buf.Cap() > bytesInFlight/8 {
				*buf = bytes.Buffer{} // Or each worker would keep its largest file's room.
			}
		}
		return nil
	})
}

func (l *loader) finish(batch []result) {
	for _, step := range []func(*result){(*result).decode, (*result).detect, (*result).read, l.complete, (*result).audit} {
		for i := range batch {
			if !batch[i].refused {
				step(&batch[i])
			}
		}
	}
	clear(batch)
}
