package pages

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/site/internal/notes"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// notesBudget is the part of a page's 500 KB that its notes may take.
const notesBudget = 100_000

// ownNotes renders what the archive's owner wrote for this page. A note for which
// it has no room stands on pages of its own, as plain text.
func (p *page) ownNotes(kind, subject string) ui.HTML {
	var all ui.HTML
	rest := &ui.Table{Head: []ui.Cell{ui.Words("Notes, unformatted")}}
	for _, n := range p.notes[noteKey(kind, subject)] {
		body, err := notes.Render(n.Markdown, func(link *url.URL) string { return p.resolve(n.File, link) })
		if errors.Is(err, notes.ErrTooLarge) || len(all)+len(body) > notesBudget {
			addText(rest, n.Markdown)
			continue
		}
		p.fail(err)
		all += body
	}
	if len(rest.Rows) > 0 {
		all += ui.Note(p.link(p.spill("Notes", rest, 0), "Notes that are too long for this page →"))
	}
	p.used += len(all)
	return ui.If(`<div class="prose">%s</div>`, all)
}

// addText gives each line a row, or several where ui.Text would shorten it.
func addText(t *ui.Table, text string) {
	const longest = 1000
	for line := range strings.Lines(text) {
		for part := range slices.Chunk([]rune(strings.TrimSpace(line)), longest) {
			t.Add(ui.Words(ui.Text(string(part))))
		}
	}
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
