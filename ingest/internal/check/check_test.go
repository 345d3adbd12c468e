package check

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

func TestEverySchemaCompilesAndIsDescribed(t *testing.T) {
	names, err := fs.Glob(schema.JSONSchemas(), "*.schema.json")
	if err != nil || len(names) < 7 {
		t.Fatal(names, err)
	}
	for _, name := range names {
		load(scheme + name)
		text, _ := fs.ReadFile(schema.JSONSchemas(), name)
		root := tree.ParseJSON(text).Root()
		if !strings.Contains(root.Get("$schema").Text(), "2020-12") || root.Get("description").Text() == "" {
			t.Errorf("%s needs draft 2020-12 and a description", name)
		}
	}
}

func TestConfigKnowsEveryRule(t *testing.T) {
	for _, info := range schema.Rules() {
		config, _ := tree.ParseYAML([]byte("rules: {" + info.Rule + ": note}"))
		if v := Validate(config, "config", nil); v != nil {
			t.Error(v)
		}
	}
}

// mutated copies a tree, with another value in place of its at-th node. Without
// one, a member is left out.
func mutated(n *tree.Node, at *int, value *tree.Node) *tree.Node {
	if *at--; *at == -1 {
		return value
	}
	var out *tree.Node
	switch n.Kind() {
	case tree.Object:
		out = tree.NewObject(1)
	case tree.Array:
		out = tree.NewArray(1)
	default:
		return new(*n)
	}
	for _, kid := range n.Items() {
		if copied := mutated(kid, at, value); copied != nil {
			out.Put(kid.Key(), copied)
		}
	}
	return out
}

func size(n *tree.Node) int {
	total := 1
	for _, kid := range n.Items() {
		total += size(kid)
	}
	return total
}

// The prefilter must never change the verdict, whichever value of a file is wrong.
func TestPrefilterKeepsTheVerdict(t *testing.T) {
	values := tree.ParseJSON([]byte(`[{}, {"n": -1}, [], [1], null, true, "", "1", 0, 1, 1.5, 100, 100.5, -1e-300, 1e300]`)).Root().Items()
	for ref, fixture := range map[string][2]string{
		"snapshot#/$defs/run": {"snapshot/ledger.json", "/runs/0"}, "olir": {"olir/record.json", ""},
		"mtp-sweep": {"mtp-sweep/sweep.json", ""}, "ab-matrix": {"ab-matrix/matrix.json", ""},
	} {
		text, err := os.ReadFile("../../testdata/formats/" + fixture[0])
		if err != nil {
			t.Fatal(err)
		}
		doc, v, rejected := tree.ParseJSON(text).Root().At(fixture[1]), load(ref), 0
		if !v.simple || !v.passes(doc, func(*tree.Node) bool { return false }) {
			t.Errorf("%s: the prefilter leaves a sound file to the validator", ref)
		}
		for i := 1; i < size(doc); i++ {
			for _, value := range []*tree.Node{nil, values[i%len(values)], values[(7*i+3)%len(values)], values[(4*i+1)%len(values)]} {
				changed := mutated(doc, new(i), value)
				want, got := v.schema.Validate(changed.Plain(nil)), Validate(changed, ref, nil)
				if (want == nil) != (got == nil) {
					t.Fatalf("%s, value %d: the schema says %v, but with the prefilter %v", ref, i, want, got)
				}
				rejected += min(1, len(got))
			}
		}
		if rejected == 0 {
			t.Errorf("%s rejected nothing", ref)
		}
	}
}
