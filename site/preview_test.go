package site_test

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site"
)

// longArchive has a table that continues beside a run's page, two files of Compare's
// data, a theme, a sitemap and a feed.
func longArchive() *schema.Archive {
	a := depthArchive()
	a.Config.BaseURL = "https://example.org/"
	a.Theme.Stylesheet = schema.Asset{Path: "theme/style.css", Data: "h1 {}"}
	for i := range 310 {
		a.Runs = append(a.Runs, newRun("many.json", strconv.Itoa(i), "rig", "model "+strconv.Itoa(i%3), float64(10+i)))
		a.Runs[0].Metrics = append(a.Runs[0].Metrics, schema.Metric{Name: schema.PrefillTPS, Case: strconv.Itoa(i), Value: 5})
	}
	return a
}

func TestPreviewShowsWhatBuildWrites(t *testing.T) {
	for name, archive := range map[string]func() *schema.Archive{
		"starter": func() *schema.Archive { return starter(t) }, "awkward": awkwardArchive, "long": longArchive,
	} {
		want := build(t, archive())
		forwards := slices.Sorted(maps.Keys(want))
		backwards := slices.Clone(forwards)
		slices.Reverse(backwards) // The files beside a page come before it.
		for _, readers := range [][][]string{{backwards}, {forwards, forwards}} {
			preview := site.NewPreview(t.Context(), archive())
			var group sync.WaitGroup
			for _, paths := range readers {
				group.Go(func() {
					for _, path := range paths {
						if got, err := preview.ReadFile(path); err != nil || string(got) != want[path] {
							t.Errorf("%s: the preview's %s has %d bytes (%v), and differs from the %d written", name, path, len(got), err, len(want[path]))
						}
					}
				})
			}
			group.Wait()
			for _, path := range []string{"", ".", "runs", "assets", "index_none.html", "none.html", "../index.html", "data/compare-9.js"} {
				if _, err := preview.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
					t.Errorf("%s: reading %q gives %v", name, path, err)
				}
			}
		}
	}
}
