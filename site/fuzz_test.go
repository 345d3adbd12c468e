package site_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
)

var figure = regexp.MustCompile(`\b\d+(\.\d+)?\b`)

// FuzzSite puts other text in place of every figure that is spelled like a chosen
// one of a fixture, so that most files still parse and their values reach the pages.
func FuzzSite(f *testing.F) {
	paths, err := filepath.Glob("../ingest/testdata/formats/*/*")
	if err != nil {
		f.Fatal(err)
	}
	paths = slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, ".meta.yaml") })
	odd := []string{"0", "1e308", "5e-324", "null", "-1", `"<b>"`, "9007199254740993", "0.5"}
	for i := range paths {
		f.Add(uint8(i), uint16(7*i), odd[i%len(odd)])
	}
	f.Fuzz(func(t *testing.T, file uint8, place uint16, value string) {
		name := paths[int(file)%len(paths)]
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		sidecar, _ := os.ReadFile(name + ".meta.yaml") // Most have none.
		figures := figure.FindAll(text, -1)
		changed := figure.ReplaceAllFunc(text, func(old []byte) []byte {
			if bytes.Equal(old, figures[int(place)%len(figures)]) {
				return []byte(value)
			}
			return old
		})
		fsys := afero.NewMemMapFs()
		for name, data := range map[string][]byte{"a": changed, "a.meta.yaml": sidecar, "meta.yaml": []byte("{hardware: Rig, model: Heron}")} {
			if err := afero.WriteFile(fsys, name, data, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		archive, err := ingest.Load(t.Context(), fsys, ingest.Options{})
		if err != nil {
			t.Fatal(err)
		}
		files := build(t, archive)
		sound(t, files)
		if !json.Valid([]byte(files["data/runs.json"])) {
			t.Error("the export is no JSON")
		}
	})
}
