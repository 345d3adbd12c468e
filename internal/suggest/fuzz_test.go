package suggest_test

import (
	"io/fs"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/suggest"
	"github.com/benchbook/benchbook/schema"
)

// Whatever the paths, what suggest writes must not break a config that was sound.
func FuzzSuggest(f *testing.F) {
	f.Add("vllm/h100/Heron-8B_TP2.json", "sglang/h100/Heron-8B_TP4.json", "# Mine.\ntitle: T\n")
	f.Add("a {x}/[1]*.json", "a {y}/2026-03-01 #.json", "ignore: [old]\npaths:\n")
	f.Fuzz(func(t *testing.T, first, second, config string) {
		if !fs.ValidPath(first) || !fs.ValidPath(second) {
			return
		}
		fsys := afero.NewMemMapFs()
		load := func(config string) (archive *schema.Archive, sound bool) {
			for name, text := range map[string]string{"results/" + first: loadTest("served", 1), "results/" + second: loadTest("served", 9), "benchbook.yaml": config} {
				if afero.WriteFile(fsys, name, []byte(text), 0o644) != nil {
					t.Skip("the paths collide")
				}
			}
			archive, err := ingest.Load(t.Context(), fsys, ingest.Options{})
			return archive, err == nil && !archive.Blocked()
		}
		archive, sound := load(config)
		parsed, err := suggest.ParseConfig(config)
		if !sound || err != nil {
			return
		}
		suggestion, err := suggest.Propose(t.Context(), fsys, archive, parsed)
		if err != nil {
			t.Fatal(err)
		}
		merged, err := parsed.Merge(suggestion)
		if err != nil {
			return
		}
		if after, sound := load(merged.String()); !sound || len(after.Runs) != len(archive.Runs) {
			t.Errorf("runs are lost or blocked with\n%s", merged)
		}
	})
}
