package layout

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const maxSlug = 60

// RunURL returns the path of a run's page. Key is the run's own part of id.
func RunURL(id, key string) string {
	return "runs/" + FileURL(strings.TrimSuffix(id, "/"+key)) + "_" + Slug(key) + ".html"
}

// FileURL returns the part of a run's path that stands for its file. Files share
// 256 folders: one for each would double the cost of writing the pages of an
// archive of single-run files.
func FileURL(id string) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:1]) + "/" + Slug(id)
}

// HardwareURL returns the path of a machine's page. The name "" stands for unknown.
func HardwareURL(name string) string { return "hardware/" + Slug(name) + ".html" }

// ModelURL returns the path of a model's page. The name "" stands for unknown.
func ModelURL(name string) string { return "models/" + Slug(name) + ".html" }

// StudyURL returns the path of a study's page.
func StudyURL(id string) string { return "studies/" + Slug(id) + ".html" }

// Slug turns any text into a name that is safe in a URL and on every file
// system. A name of lower-case letters, digits and single hyphens stands as it
// is. Any other gets "--" and a hash, so that different names never collide.
// No slug holds a dot or an underscore, which leaves those to join slugs with.
func Slug(name string) string {
	if name == "" {
		return "unknown"
	}
	slug := make([]byte, 0, min(len(name), maxSlug))
	for i := 0; i < len(name) && len(slug) < maxSlug; i++ {
		switch c := name[i]; {
		case c >= 'a' && c <= 'z', c >= '0' && c <= '9':
			slug = append(slug, c)
		case c >= 'A' && c <= 'Z':
			slug = append(slug, c+'a'-'A')
		case len(slug) > 0 && slug[len(slug)-1] != '-':
			slug = append(slug, '-')
		}
	}
	plain := strings.TrimSuffix(string(slug), "-")
	if plain == name && !reserved(plain) {
		return plain
	}
	if plain == "" {
		plain = "x"
	}
	sum := sha256.Sum256([]byte(name))
	return plain + "--" + hex.EncodeToString(sum[:5])
}

// reserved reports the site's own page names, and Windows device names.
func reserved(s string) bool {
	switch s {
	case "unknown", "index", "con", "prn", "aux", "nul":
		return true
	}
	return len(s) == 4 && (s[:3] == "com" || s[:3] == "lpt") && s[3] >= '0' && s[3] <= '9'
}
