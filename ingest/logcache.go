package ingest

import (
	"context"
	"slices"
	"sync"

	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/schema"
)

// A LogCache keeps the summaries of an archive's telemetry logs, which must not change while it is
// in use. Logs are often most of an archive's bytes. Its zero value is ready to use.
type LogCache struct{ logs sync.Map }

type cachedLog struct {
	log      *telemetry.Log
	findings []schema.Finding
}

// readOnce is read, but takes a telemetry log from the cache.
func (l *loader) readOnce(ctx context.Context, e *entry) error {
	if l.logs == nil || !mayBeTelemetry(e) {
		return l.read(ctx, e)
	}
	key := [2]string{e.Path, e.encoding()}
	if found, ok := l.logs.logs.Load(key); ok {
		cached := found.(cachedLog)
		e.Kind, e.log, e.out.Findings = schema.FileTelemetry, cached.log, slices.Clone(cached.findings)
		l.decoded.Store(e.Path, true) // Its findings include those about credentials.
		return nil
	}
	err := l.read(ctx, e)
	if _, scanned := l.decoded.Load(e.Path); scanned && e.Kind == schema.FileTelemetry {
		l.logs.logs.Store(key, cachedLog{e.log, slices.Clone(e.out.Findings)})
	}
	return err
}
