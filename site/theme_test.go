package site_test

import (
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

func TestTheThemeIsOnEveryPage(t *testing.T) {
	archive := depthArchive()
	archive.Theme = schema.Theme{
		Stylesheet: schema.Asset{Path: "theme/style.css", Data: "h1 { color: teal }"}, Logo: schema.Asset{Path: "theme/logo.svg", Data: "<svg/>"},
		Footer: schema.Asset{Path: "theme/footer.md", Data: "By *us*: [findings](audit.html) <script>x</script>"},
	}
	files := build(t, archive)
	sound(t, files)
	if files["theme/style.css"] != archive.Theme.Stylesheet.Data {
		t.Errorf("the style sheet is %q", files["theme/style.css"])
	}
	for name, page := range files {
		if !strings.HasSuffix(name, ".html") || name == "404.html" {
			continue
		}
		root := strings.Repeat("../", strings.Count(name, "/"))
		for _, want := range []string{`href="` + root + "theme/style.css", `src="` + root + "theme/logo.svg", `<em>us</em>: <a href="` + root + `audit.html">`} {
			if !strings.Contains(page, want) {
				t.Errorf("%s lacks %s", name, want)
			}
		}
	}
}

func TestARunSaysWhereEachFactWasStated(t *testing.T) {
	r := newRun("a", "1", "rig", "model", 20)
	for field, value := range map[string]string{schema.FieldQuant: "Q4_0", schema.FieldDepth: "4096", "settings.batch": "8"} {
		f, _ := schema.LookupField(field)
		if err := f.Set(r, value, schema.Statement{From: schema.FromFolder, File: "results/meta.yaml", Line: 2}); err != nil {
			t.Fatal(err)
		}
	}
	r.Metrics[0].ClockFrom = schema.FromSidecar
	r.SetSource(schema.Statement{Field: schema.FieldClock, From: schema.FromSidecar, File: "results/a.meta.yaml", Line: 5})
	files := build(t, &schema.Archive{Runs: []*schema.Run{r}, Config: schema.Config{Repository: schema.Repository{URL: "https://example.org/r"}}})
	page, folder := layout.RunURL(r.ID, r.Key), schema.FromFolder.Label()
	wantAll(t, files, page, "quant: "+folder+"Q4_0", "depth: "+folder+"4096", "batch: "+folder+"8", "clock: sidecarclient", "model: model\n")
	for _, link := range []string{"results/meta.yaml#L2", "results/a.meta.yaml#L5"} {
		if !strings.Contains(files[page], link) {
			t.Errorf("the page does not link to %s", link)
		}
	}
}
