package ingest

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/ingest/internal/telemetry"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// An entry is a file that may hold results, with what reading has made of it.
type entry struct {
	// OtherFile has its Path. Kind is empty for a result file.
	schema.OtherFile
	// id is relative to the results folder.
	id    string
	stack meta.Stack
	// owner lists the archive that it belongs to: the top one, or a guest.
	owner *loader
	content
}

// content is what reading makes of a file.
type content struct {
	out *format.Output
	// log is set for a telemetry log.
	log *telemetry.Log
	// failure is what a script's JSON says of a failure.
	failure format.Crash
	// scanned marks a file whose text has been searched for credentials.
	scanned bool
}

// statedEncoding returns the one that a file's sidecar or a rule states, or "".
func statedEncoding(stack meta.Stack) string {
	stated, _ := stack.Get("encoding")
	return stated.Text()
}

// listResults finds the result files in the order of their paths, and reads
// their sidecars and the defaults of their folders.
func (l *loader) listResults() ([]*entry, error) {
	top, err := afero.ReadDir(l.fsys, ".")
	if err != nil {
		return nil, fmt.Errorf("listing the archive: %w", err)
	}
	if !l.inPlace() && layout.Sources(l.fsys) != nil {
		return nil, nil // The config is broken, and without it the whole repository would be read.
	}
	root := "."
	if !l.inPlace() && layout.ResultsDir(l.fsys) == layout.Results {
		root = layout.Results
		l.reportOutside(top)
		if !slices.ContainsFunc(top, func(info fs.FileInfo) bool { return info.Name() == root }) {
			return nil, nil
		}
	}
	entries := l.listFolder(root, nil)
	slices.SortFunc(entries, func(a, b *entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, nil
}

// reportOutside names the data files and the folders that results/ puts out of reach.
func (l *loader) reportOutside(top []fs.FileInfo) {
	var names []string
	for _, info := range top {
		switch name := info.Name(); {
		case l.skips(name) || name == layout.Results || name == layout.Theme:
		case info.IsDir() && !layout.IsSite(afero.NewIOFS(l.fsys), name):
			names = append(names, name+"/")
		case info.Mode().IsRegular() && isDataFile(name):
			l.report(meta.Unmatched(name, nil, "the file lies outside results/, so it is not read",
				"Move it into results/, or list it under ignore in benchbook.yaml."))
		}
	}
	if names == nil {
		return
	}
	message := "only results/ is read, so this leaves out " + plain.Shorten(strings.Join(names, ", "), 200)
	f := meta.Unmatched(strings.TrimSuffix(names[0], "/"), nil, message,
		"List the folders that hold results under sources in benchbook.yaml, or the others under ignore.")
	if l.exists(layout.Config) {
		f.Level = schema.Note // The owner has made this an archive, and knows of results/.
	}
	l.report(f)
}

// skips reports whether a file or folder is no part of the results.
func (l *loader) skips(file string) bool {
	if l.host != nil && l.host.config.Ignores(file) {
		return true
	}
	file = l.rel(file)
	return layout.Hidden(path.Base(file)) || l.config.Ignores(file) || file == layout.Notes && !slices.Contains(l.config.Sources, file) ||
		file == layout.Config || layout.InTheme(file) || (path.Dir(file) == "." && layout.AboutArchive(file))
}

func (l *loader) listFolder(dir string, defaults meta.Stack) []*entry {
	infos := l.list(dir)
	present := make(map[string]bool, len(infos))
	for _, info := range infos {
		present[info.Name()] = !l.outsideSources(path.Join(dir, info.Name()), info.IsDir())
	}
	if present[layout.SiteMarker] {
		return nil // A site that was written into a bare folder of results.
	}
	ownConfig := present[layout.Config] && !l.skips(path.Join(dir, layout.Config))
	top := cmp.Or(l.dir, ".")
	if (ownConfig || path.Base(dir) == layout.Contributed) && dir != top && dir != path.Join(top, layout.Results) {
		return l.listGuest(dir)
	}
	if l.rel(dir) == layout.Added {
		defaults = nil
	}
	if present[layout.Defaults] && (!l.inPlace() || !l.skips(path.Join(dir, layout.Defaults))) {
		defaults = l.withSidecar(path.Join(dir, layout.Defaults), defaults)
	}

	entries := make([]*entry, 0, len(infos))
	for _, info := range infos {
		file := path.Join(dir, info.Name())
		subject, isSidecar := strings.CutSuffix(info.Name(), layout.SidecarSuffix)
		switch {
		case !present[info.Name()] || info.Name() == layout.Defaults || l.skips(file):
		case info.IsDir():
			entries = append(entries, l.listFolder(file, defaults)...)
		case isSidecar && !present[subject]:
			l.report(meta.Unmatched(file, nil, fmt.Sprintf("there is no %s beside this sidecar", subject)))
			l.readMeta(file) // It may still hold a credential.
		case isSidecar:
		case present[info.Name()+layout.SidecarSuffix]:
			entries = append(entries, l.newEntry(file, l.withSidecar(file+layout.SidecarSuffix, defaults)))
		default:
			entries = append(entries, l.newEntry(file, defaults))
		}
	}
	return entries
}

// newEntry adds the path rules to a file's sidecar and defaults.
func (l *loader) newEntry(file string, stack meta.Stack) *entry {
	id := cmp.Or(l.host, l).config.ID(file)
	if l.host != nil {
		stack = l.hostRules.WithRules(id, stack)
	}
	stack = l.config.WithRules(strings.TrimPrefix(id, l.prefix), stack)
	return &entry{OtherFile: schema.OtherFile{Path: file, Encoding: statedEncoding(stack)}, id: id, stack: stack, owner: l}
}

// withSidecar puts a sidecar on top of a stack, unless it is broken.
func (l *loader) withSidecar(file string, below meta.Stack) meta.Stack {
	text, ok := l.readMeta(file)
	if !ok {
		return below
	}
	sidecar, findings := l.config.ReadSidecar(file, text)
	l.report(findings...)
	if sidecar == nil {
		return below
	}
	return append(meta.Stack{sidecar}, below...)
}
