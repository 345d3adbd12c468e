package meta

import (
	"fmt"
	"path"
	"slices"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A Sidecar is a file's NAME.EXT.meta.yaml, a folder's meta.yaml, or what a path
// rule states about a file.
type Sidecar struct {
	statement
	aliases aliases
	// size is about the bytes that its top level adds to each run.
	size int64

	// rule is the path rule that it stems from, if any, and bad what that
	// captured in vain.
	rule *pathRule
	bad  []badCapture
}

func newSidecar(stated statement) *Sidecar {
	s := &Sidecar{statement: stated, aliases: readAliases(stated.facts.Get("aliases"))}
	for _, n := range stated.facts.Items() {
		if !slices.Contains([]string{"runs", "columns", "tables", "aliases", "credit", "title", "match"}, n.Key()) {
			s.size += sizeOf(n)
		}
	}
	return s
}

// checkDates reports the dates of a sidecar or a path rule that are none.
func checkDates(file string, root *tree.Node) (findings []schema.Finding) {
	for _, n := range append([]*tree.Node{root}, root.Get("runs").Items()...) {
		if date := n.Get("date"); date != nil && format.Date(date.Text()).Value == "" {
			findings = append(findings, invalid(file, date,
				fmt.Sprintf("%s is %q; expected a date such as 2026-03-01, or an RFC 3339 time", date.Pointer(), date.Text())))
		}
	}
	return findings
}

// ReadSidecar reads a sidecar or a folder's defaults. It returns nil for one
// that is broken.
func ReadSidecar(file string, text []byte) (*Sidecar, []schema.Finding) {
	root, findings := parse(file, text, "sidecar")
	s := newSidecar(statement{root, schema.FromSidecar, file})
	findings = append(findings, checkDates(file, root)...)
	if path.Base(file) == layout.Defaults {
		s.from = schema.FromFolder
		for _, key := range []string{"runs", "duplicate_of", "supersedes", "remeasures", "redacted", "status", "failure"} {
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

// A Stack is the metadata of one result file: its sidecar, if it has one, the path
// rules that fit from the last to the first, and then the defaults of its folders
// from the nearest outward.
type Stack []*Sidecar

// overriding returns the top of the stack, which overrules the file.
func (s Stack) overriding() Stack {
	if i := slices.IndexFunc(s, func(sidecar *Sidecar) bool { return !sidecar.overrides() }); i >= 0 {
		return s[:i]
	}
	return s
}

// Get returns the first value that the stack has for a key, and its file.
func (s Stack) Get(key string) (*tree.Node, string) {
	for _, sidecar := range s {
		if n := sidecar.facts.Get(key); n.Known() {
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
		s.resolve(d, rows[d.Key], config)
	}
	for i := range out.Machines {
		name, _ := normalised(schema.FieldHardware, out.Machines[i].Name)
		s.alias(schema.FieldHardware, &name, config)
		out.Machines[i].Name = name.Value
	}
}

// resolve completes one run. Row is its entry in the sidecar's `runs`, or nil.
func (s Stack) resolve(d *format.Draft, row *tree.Node, config *Config) {
	normalise(d)
	s.markColumns(d)
	recorded, top := d.Workload, s.overriding()
	for _, sidecar := range slices.Backward(top) {
		sidecar.apply(d)
	}
	if row != nil {
		statement{row, schema.FromSidecar, s[0].file}.apply(d)
	}
	for _, sidecar := range s[len(top):] {
		sidecar.apply(d)
	}
	checkLengths(d, recorded)
	resolveSize(d) // An alias may drop the size from a name, or add it.
	for _, field := range schema.SetupFields() {
		if source, ok := s.alias(field.Name, field.Fact(d.Run), config); ok {
			d.SetSource(source)
		}
	}
	resolveSize(d)
	complete(d)
}

// markColumns records the source of the facts that `columns` or `tables` gave a run.
func (s Stack) markColumns(d *format.Draft) {
	if i := slices.IndexFunc(s, func(sidecar *Sidecar) bool { return sidecar.facts.First("columns", "tables") != nil }); i >= 0 {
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
	if f.From == schema.FromPath {
		// An alias of the file's spelling must not undo the rule that overruled it.
		defer func(spelling string) { f.Spelling = spelling }(f.Spelling)
		stated, _ := s.Get(field)
		if f.Spelling = stated.Text(); field == schema.FieldQuant && names.Quant(f.Spelling) != f.Value {
			f.Spelling = f.Value // It came with a model's name.
		}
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
