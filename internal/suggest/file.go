package suggest

import (
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// A file is a file of the archive, with its runs as they would be under the rules so far.
type file struct {
	// path is relative to the archive, and id is what rules match.
	path, id string
	parts    []string
	encoding string
	// unmapped marks a file that a map could make results of, or more results. Sheets are then its tables.
	unmapped bool
	sheets   []*sheet
	runs     []*schema.Run
	// unread is parts without the extension, with all that was recognised in them blanked.
	unread []string
}

// blank stands for each byte of a path that has been read.
const blank = "\x00"

func newFile(name, id string) *file {
	packed := strings.TrimSuffix(id, ".gz")
	stem := strings.TrimSuffix(packed, path.Ext(packed))
	return &file{path: name, id: id, parts: strings.Split(id, "/"), unread: strings.Split(stem, "/")}
}

func ids(files []*file) []string { return lo.Map(files, func(f *file, _ int) string { return f.id }) }

// last is the index of the part that is the file's name.
func (f *file) last() int { return len(f.parts) - 1 }

func (f *file) isDocument() bool { return layout.IsDocument(f.id) }

// isProse reports whether a file's results are the tables of a document, and no tool's output.
func (f *file) isProse() bool { return f.isDocument() && f.isTable() }

// isTable reports whether no tool's reader takes a file, so that a map would apply to it.
func (f *file) isTable() bool { return f.runs == nil || f.runs[0].Source.Format == "table" }

// A span is a piece of one part of a path.
type span struct{ part, start, end int }

// whole spans a folder's name, or the file's name without its extension.
func (f *file) whole(part int) span { return span{part, 0, len(f.unread[part])} }

func (f *file) text(s span) string { return f.parts[s.part][s.start:s.end] }

// consume blanks a span, so that nothing else is read from it.
func (f *file) consume(s span) { f.unread[s.part] = blanked(f.unread[s.part], s.start, s.end) }

func blanked(text string, start, end int) string {
	return text[:start] + strings.Repeat(blank, end-start) + text[end:]
}

// restore undoes consume.
func (f *file) restore(s span) {
	f.unread[s.part] = f.unread[s.part][:s.start] + f.text(s) + f.unread[s.part][s.end:]
}

// A value is the text of one field.
type value struct{ field, text string }

func field(name string) schema.Field {
	f, _ := schema.LookupField(name)
	return f
}

// valueOf returns a field's value without the scope of a generic name.
func valueOf(r *schema.Run, fd schema.Field) string {
	if fact := fd.Fact(r); fact != nil {
		return fact.Value
	}
	return fd.Text(r)
}

// A name is what loading makes of a value: its usual spelling, and the quant in a model's name.
type name struct{ text, quant string }

func (v value) normalised() (n name) {
	n.text, n.quant = ingest.Normalised(v.field, v.text)
	return n
}

// gaps returns what a value fills of a run.
func (v value) gaps(r *schema.Run) (filled []value) {
	n, fd := v.normalised(), field(v.field)
	fills := ingest.Fills(r, fd, n.text)
	if n.quant != "" && (fills || valueOf(r, fd) == n.text) && ingest.Fills(r, field(schema.FieldQuant), n.quant) {
		filled = append(filled, value{schema.FieldQuant, n.quant})
	}
	if fills {
		filled = append(filled, value{v.field, n.text})
	}
	return filled
}

// takes reports whether a value fills a gap of the file.
func (f *file) takes(v value) bool {
	return slices.ContainsFunc(f.runs, func(r *schema.Run) bool { return v.gaps(r) != nil })
}

// copyRuns lets fill change the file's runs, and not the archive's.
func (f *file) copyRuns() {
	f.runs = lo.Map(f.runs, func(r *schema.Run, _ int) *schema.Run {
		own := *r
		own.Settings, own.Stated = slices.Clone(r.Settings), slices.Clone(r.Stated)
		return &own
	})
}

// fill gives the runs a value as a new rule would.
func (f *file) fill(v value) {
	for _, r := range f.runs {
		for _, gap := range v.gaps(r) {
			_ = field(gap.field).Set(r, gap.text, schema.Statement{From: schema.FromPath}) // Numbers were checked as they were read.
		}
	}
}

// differs reports whether a rule that overrides would change the file.
func (f *file) differs(v value) bool {
	fd, text := field(v.field), v.normalised().text
	return slices.ContainsFunc(f.runs, func(r *schema.Run) bool { return valueOf(r, fd) != text })
}

// contradicts reports whether the file itself states another value.
func (f *file) contradicts(v value) bool {
	return f.differs(v) && !f.takes(v) && f.runs[0].SourceOf(v.field).From == schema.FromFile
}

// lacks reports whether no run has a value for a field.
func (f *file) lacks(name string) bool { return !f.differs(value{field: name}) }
