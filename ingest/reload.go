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

// A Cache keeps what was read of an archive's files, for loading it again under other configs. The
// files must not change while it is in use. Its zero value is ready to use.
type Cache struct{ read, scanned sync.Map }

// A cachedFile is an entry as reading left it.
type cachedFile struct {
	entry
	// laidOut is the config's DescribesLayout, without which some warnings are errors.
	decoded, laidOut bool
}

// readOnce is read, but takes from the cache a file that the config has no say in.
func (l *loader) readOnce(ctx context.Context, e *entry) error {
	if l.cache == nil {
		return l.read(ctx, e)
	}
	key, laidOut := [3]string{e.Path, e.id, e.Encoding}, l.config.DescribesLayout()
	found, _ := l.cache.read.Load(key)
	if cached, ok := found.(*cachedFile); ok && e.readsAs(&cached.entry) && (laidOut || !cached.laidOut) {
		e.Kind, e.log, e.failure = cached.Kind, cached.log, cached.failure
		if copyOutput(e.out, cached.out); cached.decoded {
			l.decoded.Store(e.Path, true) // Its findings include those about credentials.
		}
		return nil
	}
	err := l.read(ctx, e)
	if err == nil && e.readsAs(e) {
		cached := &cachedFile{entry: *e, laidOut: laidOut}
		cached.out = new(format.Output)
		_, cached.decoded = l.decoded.Load(e.Path)
		copyOutput(cached.out, e.out)
		l.cache.read.Store(key, cached)
	}
	return err
}

// readsAs reports whether an entry would be read as it was earlier. A config changes what a map reads, which labels
// of a table hold, whether a file without results is a failed run, and whether one that is nearly a format is an error.
func (e *entry) readsAs(earlier *entry) bool {
	if earlier.log != nil {
		return mayBeTelemetry(e)
	}
	out, tables := earlier.out, table.Reader{}.Name()
	hasTable := out.File.Format == tables || slices.ContainsFunc(out.Drafts, func(d *format.Draft) bool { return d.Source.Format == tables })
	unknown := unknownFinding(out)
	return !hasTable && e.stack.Map().Name == "" && !e.statesOutcome() && (unknown == nil || unknown.Level != schema.Error)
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
