package check

import (
	"io/fs"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

func TestEverySchemaCompilesAndIsDescribed(t *testing.T) {
	names, err := fs.Glob(schema.JSONSchemas(), "*.schema.json")
	if err != nil || len(names) < 7 {
		t.Fatal(names, err)
	}
	for _, name := range names {
		load(strings.TrimSuffix(name, ".schema.json"))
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

func TestCheapenKeepsTheMeaning(t *testing.T) {
	const ref = "snapshot#/$defs/run"
	plain, cheap := compile(ref), load(ref)
	if cheap.Properties["summary"].Ref != nil || cheap.Properties["decode"].Minimum != nil {
		t.Fatal("the schema was not made cheaper")
	}
	value := rapid.OneOf(rapid.Float64Range(-2, 102).AsAny(), rapid.SampledFrom([]any{nil, true, "1", 0.0, 1.0, 100.0, -1e-300, 1e300, []any{}}))
	rapid.Check(t, func(t *rapid.T) {
		row := map[string]any{"id": "a", "status": "complete"}
		key := rapid.SampledFrom([]string{"decode", "quality", "cases", "kv", "summary", "n", "min"}).Draw(t, "key")
		row[key] = value.Draw(t, "value")
		if key == "n" || key == "min" {
			row["groups"] = map[string]any{"g": map[string]any{"metrics": map[string]any{"m": map[string]any{key: row[key]}}}}
		}
		if want, got := plain.Validate(row), cheap.Validate(row); (want == nil) != (got == nil) {
			t.Fatalf("%v: the schema says %v, and its cheaper form %v", row, want, got)
		}
	})
}
