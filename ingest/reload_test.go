package ingest_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
)

func TestACachedLogIsNotReadAgain(t *testing.T) {
	fsys, opts := afero.NewMemMapFs(), ingest.Options{Cache: new(ingest.Cache)}
	load := func(samples int) int {
		log := "index, power.draw [W], memory.used [MiB]\n" + strings.Repeat("0, 250 W, 900 MiB\n", samples)
		for name, text := range map[string]string{"a.csv": "model,decode_tps\nA,40\n", "a-gpu.csv": log} {
			if err := afero.WriteFile(fsys, name, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		archive, err := ingest.Load(t.Context(), fsys, opts)
		if err != nil {
			t.Fatal(err)
		}
		return archive.Runs[0].Telemetry.Samples
	}
	same(t, "samples", []int{load(20), load(30)}, []int{20, 20})
}

func TestACachedResultIsNotReadAgain(t *testing.T) {
	fsys, opts := afero.NewMemMapFs(), ingest.Options{Cache: new(ingest.Cache)}
	for _, text := range []string{content(t, record), "Changed."} {
		if err := afero.WriteFile(fsys, "a.json", []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if archive, err := ingest.Load(t.Context(), fsys, opts); err != nil || len(archive.Runs) == 0 {
			t.Errorf("there are no runs: %v", err)
		}
	}
}

// Each fixture is loaded under rules that come and go, so that what one load changed would show in the next.
func TestACacheChangesNoResult(t *testing.T) {
	folders, _ := filepath.Glob("testdata/*/*")
	configs := []string{
		`sources: ["."]`,
		"",
		`paths: [{match: "**", status: failed}]`,
		`paths: [{match: "**", hardware: Desk, accelerator: RTX 3090, backend: CUDA, model: Heron-8B, settings: {context: 64}}]`,
		`paths: [{match: "**", override: false, quant: Q8_0}, {match: "*.csv", columns: {tps: decode_tps}}]`,
	}
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			continue
		}
		cache := new(ingest.Cache)
		for _, config := range configs {
			layer := afero.NewMemMapFs()
			if err := afero.WriteFile(layer, "benchbook.yaml", []byte(config), 0o644); err != nil {
				t.Fatal(err)
			}
			fsys := afero.NewCopyOnWriteFs(afero.NewBasePathFs(afero.NewOsFs(), folder), layer)
			cached, err := ingest.Load(t.Context(), fsys, ingest.Options{Cache: cache})
			if err != nil {
				t.Fatal(err)
			}
			fresh := loadFs(t, fsys).Archive
			if fresh.Sizes, cached.Sizes = nil, nil; !reflect.DeepEqual(fresh, cached) { // Functions are never equal.
				t.Errorf("%s differs under %s:\n%s", folder, config, cmp.Diff(fresh, cached))
			}
		}
	}
}
