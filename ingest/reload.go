package ingest

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
)

// A Cache keeps what was read of an archive's files, for loading it again under other configs. The
// files must not change while it is in use. Its zero value is ready to use.
type Cache struct{ read, scanned sync.Map }

// readOnce is read, but takes from the cache a file that no map has a say in.
func (l *loader) readOnce(ctx context.Context, e *entry) error {
	if l.cache == nil {
		return l.read(ctx, e)
	}
	key := [3]string{e.Path, e.id, e.Encoding}
	found, _ := l.cache.read.Load(key)
	if earlier, ok := found.(*entry); ok && e.readsAs(earlier) {
		e.Kind, e.content = earlier.Kind, earlier.clone()
		return nil
	}
	err := l.read(ctx, e)
	if err == nil && e.readsAs(e) {
		l.cache.read.Store(key, &entry{OtherFile: e.OtherFile, content: e.clone()})
	}
	return err
}

// readsAs reports whether an entry would be read as it was earlier. A config changes what a map reads, and which labels of a table hold.
func (e *entry) readsAs(earlier *entry) bool {
	if earlier.log != nil {
		return mayBeTelemetry(e)
	}
	out, tables := earlier.out, table.Reader{}.Name()
	hasTable := out.File.Format == tables || slices.ContainsFunc(out.Drafts, func(d *format.Draft) bool { return d.Source.Format == tables })
	return !hasTable && e.stack.Map().Name == ""
}

// clone makes a copy whose output the later stages can change.
func (c content) clone() content {
	copies{}.detach(reflect.ValueOf(&c.out).Elem())
	return c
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
