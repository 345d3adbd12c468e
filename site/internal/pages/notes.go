package pages

import (
	"net/url"
	"path"
	"strings"

	"github.com/benchbook/benchbook/site/internal/notes"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// ownNotes renders what the archive's owner wrote for this page.
func (p *page) ownNotes(kind, subject string) ui.HTML {
	var all ui.HTML
	for _, n := range p.notes[noteKey(kind, subject)] {
		body, err := notes.Render(n.Markdown, func(link *url.URL) string { return p.resolve(n.File, link) })
		p.fail(err)
		all += body
	}
	p.used += len(all)
	return ui.If(`<div class="prose">%s</div>`, all)
}

// resolve takes a note's relative link for a path of the site if there is such
// a page, and otherwise for a file beside the note in the repository.
func (p *page) resolve(note string, link *url.URL) string {
	if target := strings.TrimPrefix(link.Path, "/"); p.paths[target] {
		return (&url.URL{Path: p.href(target), RawQuery: link.RawQuery, Fragment: link.Fragment}).String()
	}
	if link.Path == "" {
		return ""
	}
	return p.sourceURL(path.Join(path.Dir(note), link.Path), 0)
}
