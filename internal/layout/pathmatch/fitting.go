package pathmatch

import (
	"path"
	"strings"
)

// Anchored makes a pattern fit from the top only.
func Anchored(pattern string) string {
	if strings.Contains(pattern, "/") {
		return pattern
	}
	return "/" + pattern
}

// Fitting lists patterns without captures that fit a file, narrow ones first: its path, and below each of its
// folders anything, its name, its extension, and the start or the end of its name.
func Fitting(file string) []string {
	name, extension := path.Base(file), path.Ext(file)
	ends := []string{"", Escape(name), "*" + Escape(extension)}
	for i := len(name) - len(extension); i > 0; i-- {
		if i < len(name) && strings.ContainsRune("-_.", rune(name[i])) {
			ends = append(ends, "*"+Escape(name[i:]), Escape(name[:i])+"*"+Escape(extension))
		}
	}
	list := []string{Anchored(Escape(file))}
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		for _, end := range ends {
			list = append(list, path.Join(Escape(dir), "**", end))
		}
	}
	return list
}
