package suggest

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/layout/pathmatch"
)

// resultExtension matches the extensions of results and sidecars, which no pattern may take as a whole.
var resultExtension = regexp.MustCompile(`(?i)^\.(jsonl?|ndjson|[ct]sv|xlsx|gz|ya?ml|log|txt|out|md)$`)

// commonFolder returns a pattern for the deepest folder that holds all the files.
func commonFolder(ids []string) string {
	return path.Join(pathmatch.Escape(layout.CommonFolder(ids)), "**")
}

// onlyFile returns a pattern for one file.
func onlyFile(id string) string { return anchored(strings.Split(pathmatch.Escape(id), "/")) }

// nameGlobs lists the patterns that fit a name, by its start or its end.
func nameGlobs(name string) []string {
	list := []string{pathmatch.Escape(name)}
	for i := 1; i < len(name)-1; i++ {
		if !strings.ContainsRune("-_.", rune(name[i])) {
			continue
		}
		if !resultExtension.MatchString(name[i:]) {
			list = append(list, "*"+pathmatch.Escape(name[i:]))
		}
		list = append(list, pathmatch.Escape(name[:i+1])+"*")
	}
	return list
}

// globs lists patterns that fit a file, narrow ones first.
func globs(id string) []string {
	list := append(nameGlobs(path.Base(id)), onlyFile(id), sameName(id))
	for dir := path.Dir(id); dir != "."; dir = path.Dir(dir) {
		list = append(list, pathmatch.Escape(dir)+"/**")
	}
	return list
}

// sameName returns a pattern for the files of the same name in the folders beside a file's.
func sameName(id string) string {
	if path.Dir(id) == "." {
		return "/" + pathmatch.Escape(id)
	}
	return path.Join(pathmatch.Escape(path.Dir(path.Dir(id))), "*", pathmatch.Escape(path.Base(id)))
}

// globsFitting returns those patterns of the kinds in globs that fit one of the files, or one of their folders.
func globsFitting(ids []string) map[string]bool {
	fitting, parts := map[string]bool{layout.Results + "/**": true}, map[string]bool{}
	for _, id := range ids {
		for dir := path.Dir(id); dir != "."; dir = path.Dir(dir) {
			fitting[pathmatch.Escape(dir)+"/**"] = true
		}
		fitting[sameName(id)] = true
		for part := range strings.SplitSeq(id, "/") {
			parts[part] = true
		}
	}
	for part := range parts {
		for _, glob := range nameGlobs(part) {
			fitting[glob] = true
		}
	}
	return fitting
}

// A globbed is a pattern with the files that it stands for.
type globbed struct {
	pattern string
	ids     []string
}

// fewGlobs covers files with few patterns, of which none fits one of the others.
func fewGlobs(ids, others []string) (chosen []globbed) {
	if len(ids) == 0 {
		return nil
	}
	barred, fits := globsFitting(others), map[string][]string{}
	var open []string
	for _, id := range ids {
		for _, glob := range lo.Uniq(globs(id)) {
			if !barred[glob] {
				open, fits[glob] = append(open, glob), append(fits[glob], id)
			}
		}
	}
	for open = lo.Uniq(open); len(open) > 0; {
		best := slices.MaxFunc(open, func(x, y string) int { return cmp.Compare(len(fits[x]), len(fits[y])) })
		if len(fits[best]) == 1 { // Each of the rest takes the first pattern that fits it.
			return append(chosen, lo.UniqBy(lo.Map(open, func(glob string, _ int) globbed { return globbed{glob, fits[glob]} }), func(g globbed) string { return g.ids[0] })...)
		}
		chosen = append(chosen, globbed{best, fits[best]})
		done := lo.Keyify(fits[best])
		open = slices.DeleteFunc(open, func(glob string) bool {
			fits[glob] = lo.Reject(fits[glob], func(id string, _ int) bool { return lo.HasKey(done, id) })
			return len(fits[glob]) == 0
		})
	}
	return chosen
}
