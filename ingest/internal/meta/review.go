package meta

import (
	"fmt"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A Review finds the path rules and folder defaults that do not do what they say.
type Review struct {
	config *Config
	fitted map[*pathRule]bool
	// bad and defaults are in the order of first sight, so that findings are too.
	bad       []*badTally
	badByKey  map[badKey]*badTally
	defaults  []*defaultTally
	bySidecar map[*Sidecar][]*defaultTally
	// mapped holds the files that a map read.
	mapped []*format.Output
}

type badKey struct {
	rule  *pathRule
	field string
}

// A badTally counts the files from which a rule captured no valid value.
type badTally struct {
	badKey
	text, file string
	files      int
}

// A defaultTally follows one value of a meta.yaml through the runs below it.
type defaultTally struct {
	file  string
	field schema.Field
	node  *tree.Node
	// value is what the default would give a run.
	value string
	// holds is set once a run has the value, and overruled to the first run whose
	// own file says otherwise.
	holds     bool
	overruled *schema.Run
}

// NewReview starts a review of an archive with this config.
func (c *Config) NewReview() *Review {
	return &Review{config: c, fitted: map[*pathRule]bool{}, badByKey: map[badKey]*badTally{}, bySidecar: map[*Sidecar][]*defaultTally{}}
}

// Add takes in a file, once its stack has been applied.
func (r *Review) Add(stack Stack, out *format.Output) {
	if out.Entries != nil {
		r.mapped = append(r.mapped, out)
	}
	for _, s := range stack {
		r.fitted[s.rule] = true
		if len(out.Drafts) == 0 {
			continue
		}
		for _, bad := range s.bad {
			key := badKey{s.rule, bad.field}
			if r.badByKey[key] == nil {
				r.badByKey[key] = &badTally{badKey: key, text: bad.text, file: out.ID}
				r.bad = append(r.bad, r.badByKey[key])
			}
			r.badByKey[key].files++
		}
		for _, t := range r.talliesOf(s) {
			for i := 0; i < len(out.Drafts) && !t.holds; i++ {
				t.add(out.Drafts[i].Run)
			}
		}
	}
}

func (r *Review) talliesOf(s *Sidecar) []*defaultTally {
	tallies, seen := r.bySidecar[s]
	if seen || s.from != schema.FromFolder {
		return tallies
	}
	alone := &format.Draft{Run: new(schema.Run), From: new(format.Output)}
	Stack{s}.resolve(alone, nil, r.config)
	for _, field := range alone.Fields() {
		if n := s.node(field); n != nil {
			tallies = append(tallies, &defaultTally{file: s.file, field: field, node: n, value: field.Text(alone.Run)})
		}
	}
	r.bySidecar[s], r.defaults = tallies, append(r.defaults, tallies...)
	return tallies
}

func (t *defaultTally) add(run *schema.Run) {
	source, value := run.SourceOf(t.field.Name), t.field.Text(run)
	switch {
	case source.File == t.file, strings.EqualFold(value, t.value), t.field.Kind == schema.KindDate && run.Day() == t.value:
		t.holds = true
	case source.From == schema.FromFile && t.overruled == nil:
		t.overruled = run
	}
}

// Findings returns what the review found in all the files that it took in.
func (r *Review) Findings() (findings []schema.Finding) {
	retractMisfits(r.mapped)
	for _, rule := range r.config.paths {
		if !r.fitted[rule] {
			f := Unmatched(layout.Config, rule.match, fmt.Sprintf("the path rule %q fits no file", plain.Shorten(rule.match.Text(), 120)))
			f.Remedy = "Correct the pattern, which starts below results/, or remove the rule."
			findings = append(findings, f)
		}
	}
	for _, t := range r.bad {
		message := fmt.Sprintf("{%s} takes %q from %s, which is no valid %[1]s", t.field, plain.Shorten(t.text, 60), t.file)
		if t.files > 1 {
			message += fmt.Sprintf(" (%d files in all)", t.files)
		}
		f := Unmatched(layout.Config, t.rule.match, message)
		f.Fields, f.Remedy = []string{t.field}, "Narrow the pattern, or state the value in a rule of its own. The rest of the rule applies."
		findings = append(findings, f)
	}
	for _, t := range r.defaults {
		if !t.holds && t.overruled != nil {
			f := Unmatched(t.file, t.node, fmt.Sprintf("%s %q has no effect, as every file states its own, such as %q in %s",
				t.field.Name, plain.Shorten(t.node.Text(), 60), plain.Shorten(t.field.Text(t.overruled), 60), t.overruled.FileID()))
			f.Fields, f.Remedy = []string{t.field.Name}, "A meta.yaml only fills gaps. To overrule the files, state it in a rule under paths: in benchbook.yaml."
			findings = append(findings, f)
		}
	}
	return findings
}
