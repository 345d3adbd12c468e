package ingest

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/schema"
)

// A Cache keeps what was read of an archive's files, for loading it again with further path rules and aliases.
// Those rules must state no status, and the files must not change. Its zero value is ready to use.
type Cache struct{ read, scanned sync.Map }

// A cachedFile is an entry as reading left it.
type cachedFile struct {
	entry
	decoded bool
}

// readOnce is read, but takes from the cache a file that the config has no say in.
func (l *loader) readOnce(ctx context.Context, e *entry) error {
	if l.cache == nil {
		return l.read(ctx, e)
	}
	key := [2]string{e.Path, e.encoding()}
	if found, ok := l.cache.read.Load(key); ok && e.readsAs(&found.(*cachedFile).entry) {
		cached := found.(*cachedFile)
		e.Kind, e.log, e.failure = cached.Kind, cached.log, cached.failure
		if copyOutput(e.out, cached.out); cached.decoded {
			l.decoded.Store(e.Path, true) // Its findings include those about credentials.
		}
		return nil
	}
	err := l.read(ctx, e)
	if err == nil && e.readsAs(e) {
		cached := &cachedFile{entry: entry{OtherFile: e.OtherFile, log: e.log, failure: e.failure, out: new(format.Output)}}
		_, cached.decoded = l.decoded.Load(e.Path)
		copyOutput(cached.out, e.out)
		l.cache.read.Store(key, cached)
	}
	return err
}

// readsAs reports whether an entry would be read as it was earlier. Rules change what a map reads, which labels
// of a table hold, and whether a file that is nearly a format is an error.
func (e *entry) readsAs(earlier *entry) bool {
	if earlier.log != nil {
		return mayBeTelemetry(e)
	}
	out, tables := earlier.out, table.Reader{}.Name()
	if f := unknownFinding(out); f != nil && f.Level == schema.Error || e.stack.Map().Name != "" || out.File.Format == tables {
		return false
	}
	return !slices.ContainsFunc(out.Drafts, func(d *format.Draft) bool { return d.Source.Format == tables })
}

// scanOnce is scan, through the cache.
func (l *loader) scanOnce(ctx context.Context, file string) []schema.Finding {
	if l.cache == nil {
		return l.scan(ctx, file)
	}
	findings, ok := l.cache.scanned.Load(file)
	if !ok {
		if findings = l.scan(ctx, file); ctx.Err() == nil {
			l.cache.scanned.Store(file, findings)
		}
	}
	return findings.([]schema.Finding)
}

// copyOutput makes a copy that the later stages can change.
func copyOutput(to, from *format.Output) {
	*to = *from
	copies{from: reflect.ValueOf(to)}.detach(reflect.ValueOf(to).Elem())
}

// copies maps each pointer that has been met to its copy.
type copies map[any]reflect.Value

// detach replaces all that a value's pointers, slices and exported fields lead to by copies.
func (c copies) detach(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind != reflect.Struct && kind != reflect.Slice && kind != reflect.Pointer || !v.CanSet():
	case kind == reflect.Struct:
		for i := range v.NumField() {
			c.detach(v.Field(i))
		}
	case v.IsNil():
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			c.detach(v.Index(i))
		}
	case c[v.Interface()].IsValid():
		v.Set(c[v.Interface()])
	default:
		own := reflect.New(v.Type().Elem())
		own.Elem().Set(v.Elem())
		c[v.Interface()] = own
		v.Set(own)
		c.detach(own.Elem())
	}
}
