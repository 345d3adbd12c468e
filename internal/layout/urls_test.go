package layout

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var safe = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,79}$`)

func TestSlugsAreSafeAndDistinct(t *testing.T) {
	seen := map[string]string{}
	for _, name := range []string{
		"", "unknown", "index", "con", "CON", "lpt1", "../../x", "x", "X", "x.", "a-b", "a b", "a--b", "a_b", "模型", "模特",
		strings.Repeat("a", 300), strings.Repeat("a", 301), "</script>",
	} {
		slug := Slug(name)
		if other, taken := seen[slug]; taken || !safe.MatchString(slug) || (reserved(slug) && name != "") {
			t.Errorf("%q gives %q, and %q did before", name, slug, other)
		}
		seen[slug] = name
	}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringN(1, -1, -1).Draw(t, "name")
		if slug := Slug(name); !safe.MatchString(slug) || (slug != name && Slug(slug) == slug) {
			t.Fatalf("%q gives %q", name, slug)
		}
	})
}
