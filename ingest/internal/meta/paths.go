package meta

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/check"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/table"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// A pathRule is one pattern of an entry of `paths`: a sidecar for every file that it fits.
type pathRule struct {
	match   *tree.Node
	pattern *pathmatch.Pattern
	// fields has the field of each capture.
	fields []schema.Field
	stated *Sidecar
	// name is the entry's first pattern, by which its map is known.
	name string
	// fitted is set once the pattern has matched a file.
	fitted bool
}

// readPathRules adds a rule for each pattern of an entry of `paths`.
func (c *Config) readPathRules(doc *document, n *tree.Node) {
	match, override := n.Get("match"), n.Get("override")
	doc.checkDates(n)
	ofRule := func(kid *tree.Node) bool { return kid != nil && (kid == match || kid == override) }
	doc.rejectAll(slices.DeleteFunc(check.Validate(n, "sidecar", ofRule), func(v check.Violation) bool { return ofRule(v.At) }))
	doc.rejectKeysOfOneFile(n, "runs")
	patterns := match.Items()
	if match.Kind() != tree.Array {
		patterns = []*tree.Node{match}
	}
	for _, pattern := range patterns {
		rule := &pathRule{match: pattern, name: patterns[0].Text(), stated: newSidecar(n, schema.FromPath, doc.file)}
		rule.stated.rule, rule.stated.weak = rule, override.Is(false)
		rule.compile(doc)
		c.paths = append(c.paths, rule)
	}
	doc.rejectAll(table.Check(n, c.Metrics))
}

func (r *pathRule) compile(doc *document) {
	var err error
	if r.pattern, err = pathmatch.Compile(r.match.Text()); err != nil {
		doc.reject(r.match, "%s is no valid pattern: %v", r.match.Pointer(), err)
		return
	}
	for _, name := range r.pattern.Names {
		field, ok := schema.LookupField(name)
		if !ok || field.Name != name || strings.Contains(name, ",") {
			known := lo.Map(schema.Fields(), func(f schema.Field, _ int) string { return f.Name })
			doc.reject(r.match, "%s captures {%s}; expected one of %s, or settings.NAME",
				r.match.Pointer(), plain.Shorten(name, 60), strings.Join(known, ", "))
		}
		r.fields = append(r.fields, field)
	}
}

// WithRules returns a file's stack with the path rules that fit its id, which
// stand between its sidecar and the defaults of its folders. Weak ones come last. Calls must not overlap.
func (c *Config) WithRules(id string, stack Stack) Stack {
	if layout.Within(id, layout.Added) {
		c = c.Within(layout.Added)
	}
	var rules Stack
	for _, rule := range slices.Backward(c.paths) {
		texts, ok := rule.pattern.Match(id)
		if !ok {
			continue
		}
		rule.fitted = true
		// A file that fits several patterns of one entry gets its keys, such as notes, only once.
		if len(rules) == 0 || rules[len(rules)-1].rule.stated.facts != rule.stated.facts {
			rules = append(rules, rule.stated)
		}
		if texts != nil {
			rules = append(rules, rule.captured(id, texts))
		}
	}
	own := stack.overriding()
	weak, strong := lo.FilterReject(rules, func(s *Sidecar, _ int) bool { return s.weak })
	return slices.Concat(own, strong, stack[len(own):], weak)
}

// captured returns the sidecar that a rule's captures spell.
func (r *pathRule) captured(id string, texts []string) *Sidecar {
	line := r.match.Line()
	root := tree.NewObject(line)
	groups := map[schema.FieldKind]*tree.Node{
		schema.KindSetup: root, schema.KindDate: root,
		schema.KindWorkload: root.Put("workload", tree.NewObject(line)), schema.KindSetting: root.Put("settings", tree.NewObject(line)),
	}
	var bad []schema.Finding
	for i, field := range r.fields {
		if canHold(field, texts[i]) {
			groups[field.Kind].Put(strings.TrimPrefix(field.Name, schema.SettingPrefix), tree.NewString(texts[i], line))
		} else {
			message := fmt.Sprintf("{%s} takes %q from %s, which is no valid %[1]s", field.Name, plain.Shorten(texts[i], 60), id)
			bad = append(bad, Unmatched(layout.Config, r.match, message,
				"Narrow the pattern, or state the value in a rule of its own. The rest of the rule applies."))
			bad[len(bad)-1].Fields = []string{field.Name}
		}
	}
	s := newSidecar(root, schema.FromPath, r.stated.file)
	s.rule, s.weak, s.bad = r, r.stated.weak, bad
	return s
}

// canHold reports whether text is a valid value of a field.
func canHold(field schema.Field, text string) bool {
	switch field.Name {
	case schema.FieldDate:
		return format.Date(text).Value != ""
	case schema.FieldTask:
		return check.Validate(tree.NewString(text, 0), "sidecar#/$defs/workload/properties/task", nil) == nil
	}
	return field.Kind != schema.KindWorkload || field.Set(new(schema.Run), text, schema.Statement{}) == nil
}
