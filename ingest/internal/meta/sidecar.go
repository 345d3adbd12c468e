package meta

import (
	"fmt"
	"path"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// A Sidecar is a file's NAME.EXT.meta.yaml, or a folder's meta.yaml.
type Sidecar struct {
	statement
	aliases aliases
	// size is about the bytes that its top level adds to each run.
	size int64
}

// ReadSidecar reads a sidecar or a folder's defaults. It returns nil for one
// that is broken.
func ReadSidecar(file string, text []byte) (*Sidecar, []schema.Finding) {
	root, findings := parse(file, text, "sidecar")
	s := &Sidecar{statement{root, schema.FromSidecar, file}, readAliases(root.Get("aliases")), 0}
	for _, n := range root.Items() {
		if !slices.Contains([]string{"runs", "columns", "aliases", "credit", "title"}, n.Key()) {
			s.size += sizeOf(n)
		}
	}
	for _, n := range append([]*tree.Node{root}, root.Get("runs").Items()...) {
		if date := n.Get("date"); date != nil && format.Date(date.Text()).Value == "" {
			findings = append(findings, invalid(file, date,
				fmt.Sprintf("%s is %q; expected a date such as 2026-03-01, or an RFC 3339 time", date.Pointer(), date.Text())))
		}
	}
	if path.Base(file) == layout.Defaults {
		s.from = schema.FromFolder
		for _, key := range []string{"runs", "duplicate_of", "supersedes", "remeasures", "redacted"} {
			if n := root.Get(key); n != nil {
				findings = append(findings, invalid(file, n, fmt.Sprintf("%q is about one file, so it belongs in that file's sidecar", key)))
			}
		}
	}
	if findings != nil {
		return nil, findings
	}
	return s, nil
}

func sizeOf(n *tree.Node) int64 {
	const overhead = 64 // The bytes that a node takes in memory.
	size := int64(overhead + len(n.Key()) + len(n.Text()))
	for _, kid := range n.Items() {
		size += sizeOf(kid)
	}
	return size
}

// A Stack is the metadata of one result file: its sidecar, if it has one,
// and then the defaults of its folders from the nearest outward.
type Stack []*Sidecar

// Get returns the first value that the stack has for a key, and its file.
func (s Stack) Get(key string) (*tree.Node, string) {
	for _, sidecar := range s {
		if n := sidecar.facts.Get(key); n != nil {
			return n, sidecar.file
		}
	}
	return nil, ""
}

// TextSize returns about the bytes that the stack adds to each run.
func (s Stack) TextSize() (size int64) {
	for _, sidecar := range s {
		size += sidecar.size
	}
	return size
}

// Apply completes a file's runs: it applies the stack, and normalises names.
func (s Stack) Apply(out *format.Output, config *Config) {
	s.applyToFile(out)
	rows := s.rows(out)
	for _, d := range out.Drafts {
		normalise(d)
		s.markColumns(d)
		for _, sidecar := range s {
			sidecar.apply(d)
			if sidecar.from == schema.FromSidecar {
				statement{rows[d.Key], sidecar.from, sidecar.file}.apply(d)
			}
		}
		resolveSize(d) // An alias may drop the size from a name, or add it.
		for _, field := range schema.SetupFields() {
			if source, ok := s.alias(field.Name, field.Fact(d.Run), config); ok {
				d.SetSource(source)
			}
		}
		resolveSize(d)
		complete(d)
	}
	for i := range out.Machines {
		name, _ := normalised(schema.FieldHardware, out.Machines[i].Name)
		s.alias(schema.FieldHardware, &name, config)
		out.Machines[i].Name = name.Value
	}
}

// markColumns records the source of the lengths that a `columns` map gave a run.
func (s Stack) markColumns(d *format.Draft) {
	if i := slices.IndexFunc(s, func(sidecar *Sidecar) bool { return sidecar.facts.Get("columns") != nil }); i >= 0 {
		for _, n := range d.ColumnWorkload.Items() {
			d.SetSource(s[i].source(n.Key(), n))
		}
	}
	d.ColumnWorkload = nil
}

func (s Stack) applyToFile(out *format.Output) {
	if credit, _ := s.Get("credit"); credit.Kind() == tree.String {
		out.File.Credit.Publisher = credit.Text()
	} else if credit != nil {
		if publisher := credit.Get("publisher"); publisher != nil {
			out.File.Credit.Publisher = publisher.Text()
		}
		out.File.Credit.Source, out.File.Credit.Licence = credit.Get("source").Text(), credit.Get("licence").Text()
	}
	redacted, _ := s.Get("redacted")
	out.File.Redacted = redacted.Is(true)
}

// rows indexes the sidecar's `runs`, and reports those that the file lacks.
func (s Stack) rows(out *format.Output) map[string]*tree.Node {
	runs, file := s.Get("runs")
	if runs == nil {
		return nil
	}
	keys := make(map[string]bool, len(out.Drafts))
	for _, d := range out.Drafts {
		keys[d.Key] = true
	}
	rows := map[string]*tree.Node{}
	for _, row := range runs.Items() {
		if rows[row.Key()] = row; !keys[row.Key()] {
			out.Findings = append(out.Findings, Unmatched(file, row, fmt.Sprintf("%s has no run %q", out.File.Path, row.Key())))
		}
	}
	return rows
}

// alias applies the nearest alias of the stack, and then the config's. If the
// stack had one, it returns its place.
func (s Stack) alias(field string, f *schema.Fact, config *Config) (schema.Statement, bool) {
	if f.Value == "" {
		return schema.Statement{}, false
	}
	for _, sidecar := range s {
		if line, ok := sidecar.aliases.rename(field, f); ok {
			renamed := schema.Fact{Value: f.Value}
			config.aliases.rename(field, &renamed)
			f.Value, f.From = renamed.Value, sidecar.from
			return schema.Statement{Field: field, From: sidecar.from, File: sidecar.file, Line: line}, true
		}
	}
	config.aliases.rename(field, f)
	return schema.Statement{}, false
}
