package ingest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// inPlace reports whether the archive is a repository of the owner's, of which only the config's sources are read.
func (l *loader) inPlace() bool { return l.config.Sources != nil }

// outsideSources reports whether a file or folder is not read in place. A folder that leads to a source is.
func (l *loader) outsideSources(file string, isDir bool) bool {
	if l.host != nil && l.host.outsideSources(file, isDir) {
		return true
	}
	if !l.inPlace() || path.Base(file) == layout.SiteMarker {
		return false
	}
	own := l.rel(file)
	listed := layout.Within(own, layout.Added) || slices.ContainsFunc(l.config.Sources, func(source string) bool {
		return layout.Within(own, source) || layout.Within(source, own) || own == source+layout.SidecarSuffix
	})
	return !listed || l.gitignore.Excludes(file, isDir) || isDir && layout.HoldsPackages(afero.NewIOFS(l.fsys), file)
}

// checkSources reports the sources that are gone. That is an error if results lie outside the
// others, as after a rename: the site would lose them. Git also drops a folder with its last file.
func (l *loader) checkSources() {
	gone := slices.DeleteFunc(slices.Clone(l.config.Sources), func(source string) bool {
		_, err := l.stat(source)
		return err == nil
	})
	if len(gone) == 0 {
		return
	}
	f := meta.Unmatched(layout.Config, nil, fmt.Sprintf("sources lists %s, which is not there", strings.Join(gone, ", ")))
	others := slices.DeleteFunc(l.unreadFiles(), func(file string) bool { return !l.outsideSources(file, false) || l.skips(file) })
	if i := slices.IndexFunc(others, l.holdsToolOutput); i >= 0 {
		f.Rule, f.Level = schema.RuleUnreadable, schema.Error
		f.Message += ", and " + path.Dir(others[i]) + " holds results that are not read"
	}
	l.report(f)
}

// holdsToolOutput reports whether a reader is sure of a small file.
func (l *loader) holdsToolOutput(file string) bool {
	data, err := l.readWhole(file, limits.MetaBytes)
	if data = TextAs(data, ""); err != nil || data == nil {
		return false
	}
	return detect(&format.Input{Text: data}) != nil
}
