package suggest

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// descriptions takes the machine and the engine from files such as meta.json, for
// the results in their folders.
func (a *analysis) descriptions() {
	described, sources := map[string]map[string]string{}, []string{}
	for _, other := range a.archive.Others {
		if other.Kind == schema.FileDescription {
			if facts := describe(a.read(other.Path)); len(facts) > 0 {
				described[path.Dir(layout.ID(other.Path))], sources = facts, append(sources, path.Base(other.Path))
			}
		}
	}
	for _, name := range []string{schema.FieldHardware, schema.FieldAccelerator, schema.FieldEngine, schema.FieldEngineVersion} {
		var readings []reading
		for _, f := range a.files {
			if text := described[path.Dir(f.id)][name]; text != "" && f.lacks(name) {
				readings = append(readings, reading{file: f, part: len(f.parts) - 1, values: []value{{name, text}}, shapes: []string{"*"}})
			}
		}
		a.adoptUpTo(fewRules, readings, "facts from "+examples(sources))
	}
}

// describe reads the facts among the top-level strings of a JSON or YAML file.
func describe(text []byte) map[string]string {
	var top map[string]yaml.Node
	if yaml.Unmarshal(text, &top) != nil {
		return nil
	}
	facts := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		text, engine := names.Scrub(names.Clean(top[key].Value)), engineWord.find(key)
		switch {
		case text == "" || top[key].Tag != "!!str":
		case key == "hardware" || key == "machine":
			facts[schema.FieldHardware] = text
			if m := gpuWord.FindStringSubmatch(text); m != nil {
				if card, single := cardName(m[3]); single && m[2]+m[4] == "" {
					facts[schema.FieldAccelerator] = card
				}
			}
		case key == "engine":
			facts[schema.FieldEngine] = text
		case engine != nil && strings.Contains(key, "version"):
			facts[schema.FieldEngine], facts[schema.FieldEngineVersion] = engineName(key[engine[2]:engine[3]]), text
		}
	}
	return facts
}

// read returns a small file of the archive, or nil. Loading has reported the others.
func (a *analysis) read(name string) []byte {
	if info, err := a.fsys.Stat(name); err != nil || info.Size() > limits.MetaBytes {
		return nil
	}
	data, _ := afero.ReadFile(a.fsys, name)
	return data
}
