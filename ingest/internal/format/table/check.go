package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/check"
	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// fieldNames lists what a column may hold, besides the owner's own figures.
var fieldNames = lo.Uniq(slices.Concat(
	textFields, countFields, []string{schema.FieldRate, fieldStart, fieldEnd, "setting", "detail", "ignore"}, knownSettings,
	lo.Map(schema.Catalogue(), func(d schema.Definition, _ int) string { return d.Name }),
))

// Reserved reports whether a name has a meaning already, so that no own figure may take it.
func Reserved(name string) bool {
	_, isField := schema.LookupField(name)
	return isField || schema.Builtin(name) || slices.Contains(fieldNames, name)
}

// Check returns the mistakes in the map of a sidecar or a path rule that fits its JSON Schema.
func Check(root *tree.Node, own []schema.Definition) (mistakes []check.Violation) {
	refuse := func(n *tree.Node, problem string) {
		message := fmt.Sprintf("%s is %q; %s", plain.Shorten(n.Pointer(), 120), plain.Shorten(n.Text(), 60), problem)
		mistakes = append(mistakes, check.Violation{At: n, Message: message})
	}
	checkName := func(n *tree.Node, name string) {
		c := (column{}).named(name)
		if !slices.Contains(fieldNames, c.field) && !slices.ContainsFunc(own, func(d schema.Definition) bool { return d.Name == c.field }) {
			refuse(n, "expected one of "+strings.Join(fieldNames, ", ")+", settings.NAME, or a name under `metrics`")
		} else if c.stat != "" && (!c.metric || c.stat != schema.StatSingle && format.StatName(c.stat) == "") {
			refuse(n, "expected a metric before the dot, and after it a statistic such as mean or p95")
		}
	}
	checkPattern := func(n *tree.Node) {
		if n == nil {
			return
		}
		p := compile(n.Text())
		if p == nil {
			refuse(n, fmt.Sprintf("expected a pattern of at most %d bytes and %d names", maxPatternBytes, maxPlaceholders))
			return
		}
		for i, name := range p.names {
			if checkName(n, name); slices.Contains(p.names[:i], name) {
				refuse(n, "expected {"+name+"} only once")
			}
		}
	}
	checkPattern(root.Get("rows"))
	for _, part := range append([]*tree.Node{root}, root.Get("tables").Items()...) {
		for _, entry := range part.Get("columns").Items() {
			for _, n := range choicesOf(entry) {
				checkPattern(n.Get("pattern"))
				if field := cmp.Or(n.Get("field"), n); field.Kind() == tree.String {
					checkName(field, field.Text())
				}
			}
		}
	}
	return mistakes
}
