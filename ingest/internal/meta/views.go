package meta

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/gate"
	"github.com/benchbook/benchbook/internal/views"
	"github.com/benchbook/benchbook/schema"
)

// readViews reads `views`, `targets` and `gate`.
func (c *Config) readViews(doc *document) {
	root := doc.root
	check := func(n *tree.Node, err error, measures ...string) {
		for _, measure := range measures { // The parsers also know the figures of configs that were loaded earlier.
			name, _, _ := strings.Cut(measure, ".")
			if err == nil && name != "" && !schema.Builtin(name) && root.Get("metrics", name) == nil {
				err = fmt.Errorf("%q is no metric; use a built-in one, or a name under `metrics` in the config", name)
			}
		}
		if err != nil {
			doc.reject(n, "%s: %s", n.Pointer(), strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
	for _, n := range root.Get("views").Items() {
		v := schema.View{
			Name: n.Get("name").Text(), Title: n.Get("title").Text(), Where: map[string][]string{},
			Rows: oneOrMore(n.Get("rows")), Columns: oneOrMore(n.Get("columns")), Metrics: oneOrMore(n.Get("metrics")),
		}
		for _, filter := range n.Get("where").Items() {
			v.Where[filter.Key()] = oneOrMore(filter)
		}
		_, err := views.Parse(v)
		check(n, err, v.Metrics...)
		if slices.ContainsFunc(c.Views, func(o schema.View) bool { return o.Name == v.Name }) {
			check(n, fmt.Errorf("an earlier view has the name %q too", v.Name))
		}
		c.Views = append(c.Views, v)
	}
	for _, n := range root.Get("targets").Items() {
		t, err := compare.ParseTarget(n.Text())
		check(n, err, t.Metric)
		c.Targets = append(c.Targets, t)
	}
	if root.Get("gate") != nil {
		c.Gate = new(schema.GateConfig)
	}
	for _, n := range root.Get("gate", "allow").Items() {
		a, err := gate.ParseAllowance(n.Text())
		check(n, err, a.Metric)
		c.Gate.Allow = append(c.Gate.Allow, a)
	}
}

// oneOrMore reads a list of values, or a single one.
func oneOrMore(n *tree.Node) (texts []string) {
	if n.Kind() != tree.Array && n.Known() {
		return []string{n.Text()}
	}
	for _, item := range n.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}
