package ingest

import (
	"path"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/meta"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
)

// readNotes reads the Markdown below notes/, which is about these runs.
func (l *loader) readNotes(runs []*schema.Run) []schema.PageNote {
	dir := path.Join(l.dir, layout.Notes)
	if !l.exists(dir) || slices.Contains(l.config.Sources, layout.Notes) {
		return nil
	}
	return l.readNotesIn(dir, meta.SubjectsOf(runs, l.prefix, l.renamed))
}

func (l *loader) readNotesIn(dir string, subjects *meta.Subjects) (notes []schema.PageNote) {
	for _, info := range l.list(dir) {
		file := path.Join(dir, info.Name())
		switch page, _ := meta.PageOf(l.rel(file)); {
		case l.skips(file) || l.inPlace() && l.gitignore.Excludes(file, info.IsDir()):
		case info.IsDir():
			notes = append(notes, l.readNotesIn(file, subjects)...)
		case l.inPlace() && page == "": // In the owner's own repository, notes/ may hold anything.
		case strings.EqualFold(path.Ext(file), ".md"):
			if text, ok := l.readMeta(file); ok {
				note, findings := meta.ReadNote(file, l.rel(file), text, subjects)
				if l.report(findings...); findings == nil {
					notes = append(notes, note)
				}
			}
		}
	}
	return notes
}
