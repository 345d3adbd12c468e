package suggest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout/pathmatch"
	"github.com/benchbook/benchbook/schema"
)

const tellsApart = "tells equal runs apart: rename it"

// repeatMark matches what only numbers the repeats of a test: a count, a time or a hash.
var repeatMark = regexp.MustCompile(`(?i)^((run|rep|repeat|trial|try|take|iter|round|r)?[-_ ]?\d[\d._:TZ-]*|run|copy|again|retry|rerun|[a-z]|[0-9a-f]*\d[0-9a-f]{5,}|[0-9a-f]{5,}\d[0-9a-f]*)$`)

// collisions returns the sets of files that hold runs of one setup and workload.
func (a *analysis) collisions() [][]*file {
	var keys []string
	groups := map[string][]*file{}
	for _, f := range a.files {
		for _, r := range f.runs {
			if r.DuplicateOf != "" || r.Status == schema.Failed {
				continue
			}
			var key strings.Builder
			for _, fd := range r.Fields() {
				if fd.Kind != schema.KindDate {
					key.WriteString(fd.Name + "\x00" + fd.Key(r) + "\x00")
				}
			}
			if group := groups[key.String()]; len(group) == 0 || group[len(group)-1] != f {
				if groups[key.String()] = append(group, f); len(group) == 1 {
					keys = append(keys, key.String())
				}
			}
		}
	}
	return lo.Map(keys, func(key string, _ int) []*file { return groups[key] })
}

// variants proposes settings for the folders and words that tell equal runs apart.
func (a *analysis) variants() {
	const rounds = 12 // One setting may leave runs that a second tells apart.
	for range rounds {
		groups, before := a.collisions(), len(a.rules)
		if a.folderVariants(groups); len(groups) > 0 && len(a.rules) == before {
			a.nameVariants(groups)
		}
		if len(a.rules) == before {
			return
		}
	}
}

// neutralName returns a setting that none of the files has yet.
func neutralName(files []*file) string {
	for n := 1; ; n++ {
		name := schema.SettingPrefix + "variant" + lo.Ternary(n > 1, "_"+strconv.Itoa(n), "")
		if !slices.ContainsFunc(files, func(f *file) bool { return len(f.values(name)) > 0 }) {
			return name
		}
	}
}

// differingFolder returns the outermost folder in which two paths of one depth
// differ by more than a date or a count, or -1.
func differingFolder(f, g *file) int {
	if len(f.parts) != len(g.parts) {
		return -1
	}
	for i := range len(f.parts) - 1 {
		if f.parts[i] != g.parts[i] {
			return lo.Ternary(f.unread[i] != g.unread[i] && (telling(f.unread[i]) || telling(g.unread[i])), i, -1)
		}
	}
	return -1
}

// telling reports whether a folder's name is more than a date or a count.
func telling(part string) bool {
	part = strings.Trim(part, separators)
	return part != "" && !repeatMark.MatchString(part) && dated.find(part) == nil
}

// liesBelow reports whether a file has another's name, in a telling subfolder of its folder.
func (f *file) liesBelow(g *file) bool {
	depth := len(g.folders())
	return len(f.parts) == len(g.parts)+1 && f.name() == g.name() && f.dir(depth) == g.dir(depth) && telling(f.unread[depth])
}

// folderVariants reads as a setting the sibling folders that hold equal runs, and
// the subfolders that hold runs equal to those beside them.
func (a *analysis) folderVariants(groups [][]*file) {
	siblings := map[string][]string{} // The folders that differ, by their parent.
	for _, group := range groups {
		for _, g := range group[1:] {
			if i := differingFolder(group[0], g); i >= 0 {
				parent := strings.Join(g.parts[:i], "/")
				siblings[parent] = lo.Uniq(append(siblings[parent], group[0].parts[i], g.parts[i]))
			}
			for _, pair := range [][2]*file{{g, group[0]}, {group[0], g}} {
				if inner, depth := pair[0], len(pair[1].folders()); inner.liesBelow(pair[1]) {
					// The parent counts as a folder without a name, so that no word is shared.
					siblings[inner.dir(depth)] = lo.Union(siblings[inner.dir(depth)], []string{inner.parts[depth], ""})
				}
			}
		}
	}
	var readings []reading
	for _, f := range a.files {
		for i, part := range f.folders() {
			folders := siblings[strings.Join(f.parts[:i], "/")]
			if !slices.Contains(folders, part) {
				continue
			}
			// The folder's value is what is unread of it, less the words that all share.
			s := span{i, max(sharedPrefix(folders), len(part)-len(strings.TrimLeft(f.unread[i], separators))), len(part)}
			if s.start < s.end {
				readings = append(readings, reading{file: f, part: i, values: []value{{text: f.text(s)}}})
			}
			break
		}
	}
	name := neutralName(lo.Map(readings, func(r reading, _ int) *file { return r.file }))
	for i, r := range readings {
		r.values[0].field = name
		folder := r.file.parts[r.part]
		readings[i].shapes = []string{pathmatch.Escape(strings.TrimSuffix(folder, r.values[0].text)) + "{" + name + "}", pathmatch.Escape(folder)}
	}
	a.adopt(readings, tellsApart)
}

// sharedPrefix returns the length of the whole words that all texts start with.
func sharedPrefix(texts []string) (length int) {
	for i := range len(texts[0]) {
		if slices.ContainsFunc(texts, func(text string) bool { return !strings.HasPrefix(text, texts[0][:i+1]) }) {
			break
		}
		if strings.ContainsRune("-_ ", rune(texts[0][i])) {
			length = i + 1
		}
	}
	return length
}
