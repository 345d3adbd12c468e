package main

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// schemaKeys adds the names of all properties that a JSON Schema defines.
func schemaKeys(node any, keys map[string]bool) {
	object, _ := node.(map[string]any)
	for word, value := range object {
		members, _ := value.(map[string]any)
		if word != "properties" {
			schemaKeys(value, keys)
			continue
		}
		for name, member := range members {
			keys[name] = true
			schemaKeys(member, keys)
		}
	}
}

// strikeKeys removes the keys that a YAML document uses.
func strikeKeys(node *yaml.Node, keys map[string]bool) {
	for i, kid := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			delete(keys, kid.Value)
		}
		strikeKeys(kid, keys)
	}
}

// A new key needs a frozen archive that uses it. The plan package holds the same test for plans.
func TestFrozenArchivesUseEveryKey(t *testing.T) {
	for name, holdsKeys := range map[string]func(file, text string) bool{
		"config":        func(file, _ string) bool { return strings.HasSuffix(file, "benchbook.yaml") },
		"sidecar":       func(file, _ string) bool { return strings.HasSuffix(file, "meta.yaml") },
		"benchbook-run": func(_, text string) bool { return strings.Contains(text, `"benchbook-run/1"`) },
	} {
		var definition any
		text, err := os.ReadFile("../../schema/json/" + name + ".schema.json")
		if err != nil || json.Unmarshal(text, &definition) != nil {
			t.Fatal("a schema cannot be read", err)
		}
		keys := map[string]bool{}
		schemaKeys(definition, keys)
		for _, root := range []string{frozen, frozen2, frozen3, frozen4} {
			err := filepath.WalkDir(filepath.Join(root, "archive"), func(file string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				var document yaml.Node
				if text, err = os.ReadFile(file); err == nil && holdsKeys(file, string(text)) {
					err = yaml.Unmarshal(text, &document)
				}
				strikeKeys(&document, keys)
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if len(keys) > 0 {
			t.Errorf("no frozen %s has the keys %v", name, slices.Sorted(maps.Keys(keys)))
		}
	}
}
