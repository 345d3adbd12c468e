// Package layout names the files of an archive folder and the pages of its site.
// A page's path depends on its own subject alone, and is released interface:
// changing how a name is spelled here breaks people's links.
package layout

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/limits"
)

// Names within an archive.
const (
	Config  = "benchbook.yaml"
	Results = "results"
	Notes   = "notes"
	// Defaults holds the defaults of a folder, and SidecarSuffix follows the
	// name of a result file.
	Defaults      = "meta.yaml"
	SidecarSuffix = ".meta.yaml"
	// Added is the folder of a repository in place for what benchbook files there. It is always read. The owner's
	// patterns and defaults do not reach into it, as they are about the owner's own files; aliases and machines do.
	Added = "benchbook-added"
	// Contributed is the folder among the results for what strangers upload. The owner's
	// rules and defaults do not reach into it, as they are about other machines.
	Contributed = "from-contributors"
	// SiteMarker is the file that marks a folder as a generated site.
	SiteMarker = ".benchbook-site"
)

// ResultsDir returns the folder that holds an archive's result files, and that
// new ones go to: "results", or "." in a bare folder of result files. In place, it is Added.
func ResultsDir(archive afero.Fs) string {
	if Sources(archive) != nil {
		return Added
	}
	entries, _ := afero.ReadDir(archive, ".") // An archive that is not there yet has none.
	dir := Results
	for _, e := range entries {
		switch name := e.Name(); {
		case name == Results && !e.Mode().IsRegular():
			return Results
		case name == Theme && onlyTheme(archive):
		case name != Config && name != Notes && !Hidden(name) && !AboutArchive(name):
			dir = "."
		}
	}
	return dir
}

// Within reports whether a path, or a pattern from its start, is a folder or lies in it.
func Within(file, dir string) bool {
	return dir == "." || strings.HasPrefix(strings.TrimPrefix(file, "/")+"/", dir+"/")
}

// Reaches reports whether a pattern of the config may fit a file. In Added, only one that starts there does.
func Reaches(pattern, id string) bool { return !Within(id, Added) || Within(pattern, Added) }

// Sources returns the sources of an archive's config as they are written, for those who do not load it.
func Sources(archive afero.Fs) []string {
	var config struct{ Sources []string }
	data, _ := limits.ReadOrdinary(archive, Config, limits.MetaBytes)
	if yaml.Unmarshal(data, &config) != nil || len(config.Sources) == 0 { // Loading reports a broken config.
		return nil
	}
	return config.Sources
}

// Has reports whether a folder has a file or a folder of one of these names.
func Has(fsys fs.FS, dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := fs.Stat(fsys, path.Join(dir, name))
		return err == nil
	})
}

// IsSite reports whether a folder holds a generated site.
func IsSite(fsys fs.FS, dir string) bool { return Has(fsys, dir, SiteMarker) }

// HoldsPackages recognises the folders that npm and Python install into.
func HoldsPackages(fsys fs.FS, dir string) bool {
	return Has(fsys, dir, "pyvenv.cfg") || slices.Contains([]string{"node_modules", "site-packages", "__pycache__"}, path.Base(dir))
}

// onlyTheme reports whether theme/ is a folder that holds nothing but a theme.
func onlyTheme(archive afero.Fs) bool {
	entries, err := afero.ReadDir(archive, Theme)
	return err == nil && !slices.ContainsFunc(entries, func(e fs.FileInfo) bool {
		asset := slices.Contains([]string{".css", ".svg", ".png", ".jpg", ".ico", ".woff2"}, path.Ext(e.Name()))
		return !asset && !Hidden(e.Name()) && !InTheme(Theme+"/"+e.Name())
	})
}

// Hidden reports whether a file or folder of that name is never read.
func Hidden(name string) bool { return strings.HasPrefix(name, ".") }

// Extension returns a name's extension in lower case, from under a .gz that follows one.
func Extension(name string) string {
	name = strings.ToLower(path.Base(name))
	if inner := path.Ext(strings.TrimSuffix(name, ".gz")); inner != "" {
		return inner
	}
	return path.Ext(name)
}

// IsDocument reports whether a file is named as Markdown.
func IsDocument(name string) bool {
	return slices.Contains([]string{".md", ".markdown"}, Extension(name))
}

// AboutArchive reports whether a file at the top of an archive describes the
// archive, and is no result.
func AboutArchive(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	return stem == "CREDITS" || stem == "LICENSE" || stem == "LICENCE" || stem == "NOTICE"
}

// ID returns a file's path without the results folder, as run ids start with it.
func ID(file string) string { return strings.TrimPrefix(file, Results+"/") }

// CommonFolder returns the deepest folder that holds all the files, or ".".
func CommonFolder(files []string) string {
	dir := "."
	for i, file := range files {
		if i == 0 {
			dir = path.Dir(file)
		}
		for dir != "." && !strings.HasPrefix(file, dir+"/") {
			dir = path.Dir(dir)
		}
	}
	return dir
}
