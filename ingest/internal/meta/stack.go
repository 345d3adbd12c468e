package meta

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// A Stack is the metadata of one result file: its sidecar, if it has one, the path
// rules that fit from the last to the first, the defaults of its folders from the
// nearest outward, and then the weak rules that fit.
type Stack []*Sidecar

// overriding returns the top of the stack, which overrules the file.
func (s Stack) overriding() Stack {
	if i := slices.IndexFunc(s, func(sidecar *Sidecar) bool { return !sidecar.overrides() }); i >= 0 {
		return s[:i]
	}
	return s
}

// Get returns the first value that the stack has for one of the keys, and its file.
func (s Stack) Get(keys ...string) (*tree.Node, string) {
	for _, sidecar := range s {
		if n := sidecar.facts.First(keys...); n != nil {
			return n, sidecar.file
		}
	}
	return nil, ""
}

// TextSize returns about the bytes that the stack adds to each run.
func (s Stack) TextSize() int64 {
	return lo.SumBy(s, func(sidecar *Sidecar) int64 { return sidecar.size })
}

// Apply completes a file's runs: it applies the stack, and normalises names.
func (s Stack) Apply(out *format.Output, config *Config) {
	s.applyToFile(out)
	rows := s.rows(out)
	for _, d := range out.Drafts {
		s.resolve(d, rows[d.Key], config)
	}
	for i := range out.Machines {
		name, _ := Normalised(schema.FieldHardware, out.Machines[i].Name)
		s.alias(schema.FieldHardware, &name, config)
		out.Machines[i].Name = name.Value
	}
}

// resolve completes one run. Row is its entry in the sidecar's `runs`, or nil.
func (s Stack) resolve(d *format.Draft, row *tree.Node, config *Config) {
	normalise(d)
	if sidecar, ok := lo.Find(s, (*Sidecar).hasMap); ok {
		for _, n := range d.ColumnWorkload.Items() {
			d.SetSource(sidecar.source(n.Key(), n))
		}
	}
	recorded, top := d.Workload, s.overriding()
	for _, sidecar := range slices.Backward(top) {
		sidecar.apply(d)
	}
	if row != nil {
		newSidecar(row, schema.FromSidecar, s[0].file).apply(d)
	}
	for _, sidecar := range s[len(top):] {
		sidecar.apply(d)
	}
	checkLengths(d, recorded)
	resolveSize(d) // Before and after the aliases, as one may drop the size from a name, or add it.
	for _, field := range schema.SetupFields() {
		if source, ok := s.alias(field.Name, field.Fact(d.Run), config); ok {
			d.SetSource(source)
		}
	}
	resolveSize(d)
	complete(d)
}

func (s Stack) applyToFile(out *format.Output) {
	credit, _ := s.Get("credit")
	out.File.Credit.Publisher = cmp.Or(credit.Text(), credit.Get("publisher").Text(), out.File.Credit.Publisher)
	if credit.Kind() == tree.Object {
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
	keys := lo.KeyBy(out.Drafts, func(d *format.Draft) string { return d.Key })
	for _, row := range runs.Items() {
		if keys[row.Key()] == nil {
			out.Findings = append(out.Findings, Unmatched(file, row, fmt.Sprintf("%s has no run %q", out.File.Path, row.Key())))
		}
	}
	return lo.KeyBy(runs.Items(), (*tree.Node).Key)
}
