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
	path    string
	root    *tree.Node
	from    schema.Origin
	aliases aliases
	// size is about the bytes that its top level adds to each run.
	size int64
}

// ReadSidecar reads a sidecar or a folder's defaults. It returns nil for one
// that is broken.
func ReadSidecar(file string, text []byte) (*Sidecar, []schema.Finding) {
	root, findings := parse(file, text, "sidecar")
	s := &Sidecar{file, root, schema.FromSidecar, readAliases(root.Get("aliases")), 0}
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
	const overhead = 64 // What a value takes in memory.
	size := int64(overhead + len(n.Key()) + len(n.Text()))
	for _, kid := range n.Items() {
		size += sizeOf(kid)
	}
	return size
}

// A Stack is all that applies to one result file: its sidecar, if it has one,
// and then the defaults of its folders from the nearest outward.
type Stack []*Sidecar

// Get returns the first value that the stack has for a key, and its file.
func (s Stack) Get(key string) (*tree.Node, string) {
	for _, sidecar := range s {
		if n := sidecar.root.Get(key); n != nil {
			return n, sidecar.path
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

// Apply completes a file's runs: it applies the stack, normalises names, and
// removes home folders from free text.
func (s Stack) Apply(out *format.Output, config *Config) {
	s.applyToFile(out)
	rows := s.rows(out)
	for _, d := range out.Drafts {
		normalise(d)
		for _, sidecar := range s {
			state(d, sidecar.root, sidecar.from)
			if sidecar.from == schema.FromSidecar {
				state(d, rows[d.Key], sidecar.from)
			}
		}
		s.rename(d, config)
		complete(d)
	}
	for i := range out.Machines {
		name := schema.Fact{Spelling: out.Machines[i].Name}
		normaliseHardware(&name)
		s.alias("hardware", &name, config)
		out.Machines[i].Name = name.Value
	}
	scrubFile(out)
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

func (s Stack) rename(d *format.Draft, config *Config) {
	s.alias("hardware", &d.Hardware, config)
	s.alias("accelerator", &d.Accelerator, config)
	s.alias("model", &d.Model, config)
	s.alias("quant", &d.Quant, config)
	s.alias("engine", &d.Engine, config)
}

// alias applies the nearest alias of the stack, and then the config's.
func (s Stack) alias(kind string, f *schema.Fact, config *Config) {
	if f.Value == "" {
		return
	}
	for _, sidecar := range s {
		if sidecar.aliases.rename(kind, f) {
			f.From = sidecar.from
			renamed := schema.Fact{Value: f.Value}
			config.aliases.rename(kind, &renamed)
			f.Value = renamed.Value
			return
		}
	}
	config.aliases.rename(kind, f)
}
