package suggest

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A file is a result file, with its runs as they would be under the rules so far.
type file struct {
	id    string
	parts []string
	runs  []*schema.Run
	// unread is parts, with all that was recognised in them blanked.
	unread []string
	// model is the text of the path that names the model, if any.
	model string
	// parallelism is a pattern for the name that keeps its tensor parallelism, if it has one.
	parallelism string
}

func newFile(id string, runs []*schema.Run) *file {
	f := &file{id: id, parts: strings.Split(id, "/")}
	f.unread = slices.Clone(f.parts)
	f.unread[len(f.parts)-1] = stem(f.name())
	for _, r := range runs {
		own := *r
		own.Settings, own.Stated = slices.Clone(r.Settings), slices.Clone(r.Stated)
		f.runs = append(f.runs, &own)
	}
	return f
}

func (f *file) name() string { return f.parts[len(f.parts)-1] }

func (f *file) folder() string { return path.Dir(f.id) }

// stem returns a file's name without its extension, and that of its compression.
func stem(name string) string {
	name = strings.TrimSuffix(name, ".gz")
	return strings.TrimSuffix(name, path.Ext(name))
}

// dir returns the path of the file's first n folders.
func (f *file) dir(n int) string { return path.Join(f.parts[:n]...) }

// folders returns the parts of the path that are folders.
func (f *file) folders() []string { return f.parts[:len(f.parts)-1] }

// A span is a piece of one part of a path.
type span struct{ part, start, end int }

// whole spans a folder's name, or the file's name without its extension.
func (f *file) whole(part int) span {
	if part == len(f.parts)-1 {
		return span{part, 0, len(stem(f.name()))}
	}
	return span{part, 0, len(f.parts[part])}
}

func (f *file) text(s span) string { return f.parts[s.part][s.start:s.end] }

// consume blanks a span, so that nothing else is read from it.
func (f *file) consume(s span) {
	old := f.unread[s.part]
	f.unread[s.part] = old[:s.start] + strings.Repeat(" ", s.end-s.start) + old[s.end:]
}

// A value is the text of one field.
type value struct{ field, text string }

func field(name string) schema.Field {
	f, _ := schema.LookupField(name)
	return f
}

// lacks reports whether a run has no value for a field, or one too vague to use.
func (f *file) lacks(name string) bool {
	fd := field(name)
	return slices.ContainsFunc(f.runs, func(r *schema.Run) bool { return fd.Text(r) == "" || fd.Fact(r) != nil && fd.Fact(r).Generic })
}

// stated reports whether a rule or a sidecar of the owner's gives a field.
func stated(r *schema.Run, name string) bool {
	s := r.SourceOf(name)
	return s.File != "" && (s.From == schema.FromPath || s.From == schema.FromSidecar)
}

// values returns the distinct values that the file's runs have for a field.
func (f *file) values(name string) []string {
	fd := field(name)
	return lo.Uniq(lo.FilterMap(f.runs, func(r *schema.Run, _ int) (string, bool) { return fd.Text(r), fd.Text(r) != "" }))
}

var (
	modelName = names.Memo(names.Model)
	quantName = names.Memo(names.Quant)
)

// set gives a run a value as a path rule would.
func set(r *schema.Run, v value) {
	switch v.field {
	case schema.FieldModel:
		m := modelName(v.text)
		if v.text = m.Name; m.Quant != "" {
			set(r, value{schema.FieldQuant, m.Quant})
		}
	case schema.FieldQuant:
		v.text = quantName(v.text)
	case schema.FieldEngine:
		v.text = engineName(v.text)
	case schema.FieldBackend:
		v.text = backendName(v.text)
	}
	_ = field(v.field).Set(r, v.text, schema.Statement{From: schema.FromPath}) // Numbers were read by their digits.
}
