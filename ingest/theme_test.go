package ingest_test

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/schema"
)

func svg(body string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink">` + "\n" + body + "</svg>"
}

func loadTheme(t *testing.T, files map[string]string) loaded {
	t.Helper()
	fsys := afero.NewMemMapFs()
	for name, data := range files {
		if err := afero.WriteFile(fsys, name, []byte(data), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return loadFs(t, fsys)
}

func TestAThemeIsReadAndIsNoResult(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	for _, logo := range []schema.Asset{{Path: "theme/logo.svg", Data: svg(`<path id="a"/><use x:href="#a"/>`)}, {Path: "theme/logo.png", Data: picture.String()}} {
		// A sidecar at the top makes the folder a bare one.
		for _, other := range []string{"meta.yaml", "results/meta.yaml", "benchbook.yaml"} {
			want := schema.Theme{Stylesheet: schema.Asset{Path: "theme/style.css", Data: "a {}"}, Logo: logo, Footer: schema.Asset{Path: "theme/footer.md", Data: "Ours"}}
			a := loadTheme(t, map[string]string{other: "{}", "theme/style.css": "a {}", "theme/footer.md": "Ours", logo.Path: logo.Data})
			if a.Theme != want || len(a.Files)+len(a.Findings) > 0 {
				t.Errorf("beside %s, the theme is %+v, with files %v and findings %v", other, a.Theme, a.Files, a.Findings)
			}
		}
	}
}

func TestAnUnfitThemeFileIsReportedAndLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		file, data string
		rule       schema.Rule
		line       int
	}{
		"script":       {"logo.svg", svg("<script>x()</script>"), schema.RuleUnreadable, 2},
		"handler":      {"logo.svg", svg(`<g onload="x()"/>`), schema.RuleUnreadable, 2},
		"link":         {"logo.svg", svg(`<a x:href="javascript:x()"/>`), schema.RuleUnreadable, 2},
		"animation":    {"logo.svg", svg(`<a><set attributeName="href" to="javascript:x()"/></a>`), schema.RuleUnreadable, 2},
		"html":         {"logo.svg", svg(`<iframe xmlns="http://www.w3.org/1999/xhtml"/>`), schema.RuleUnreadable, 2},
		"transform":    {"logo.svg", `<?xml-stylesheet href="#a"?>` + svg(""), schema.RuleUnreadable, 1},
		"declarations": {"logo.svg", `<!DOCTYPE svg [<!ATTLIST svg onload CDATA "x()">]>` + svg(""), schema.RuleUnreadable, 1},
		"no svg":       {"logo.svg", "words", schema.RuleUnreadable, 0},
		"no png":       {"logo.png", svg(""), schema.RuleUnreadable, 0},
		"long footer":  {"footer.md", strings.Repeat("word ", 1000), schema.RuleUnreadable, 0},
		"misnamed":     {"styles.css", "a {}", schema.RuleUnmatched, 0},
	} {
		a := loadTheme(t, map[string]string{"theme/" + c.file: c.data})
		if a.Theme != (schema.Theme{}) || len(a.Findings) != 1 {
			t.Fatalf("%s: the theme is %+v, with findings %v", name, a.Theme, a.Findings)
		}
		if f := a.Findings[0]; f.Rule != c.rule || f.File != "theme/"+c.file || f.Line != c.line {
			t.Errorf("%s: %+v", name, f)
		}
	}
}
