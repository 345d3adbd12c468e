package pages

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/site/internal/notes"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// ownNotes renders what the archive's owner wrote for this page. A note that is
// too large to format stands on further pages, as plain text.
func (p *page) ownNotes(kind, subject string) ui.Block {
	var blocks []ui.Block
	for _, n := range p.notes[noteKey(kind, subject)] {
		body, err := p.markdown(n.Markdown, n.File, p.href)
		if errors.Is(err, notes.ErrTooLarge) {
			lines := oneColumn("Notes, unformatted", nil)
			addText(lines, n.Markdown)
			body, err = ui.Note(p.link(p.continueTable("Notes", lines, 0), "A note that is too long for this page →")), nil
		}
		p.fail(err)
		blocks = append(blocks, body)
	}
	return ui.Stack(blocks...)
}

// markdown renders the text of an archive's file. Href gives the address of a
// path of the site.
func (b *Builder) markdown(text, file string, href func(string) string) (ui.Block, error) {
	body, err := notes.Render(text, func(link *url.URL) string { return b.resolve(file, link, href) })
	return ui.Prose(body), err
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
func (b *Builder) resolve(note string, link *url.URL, href func(string) string) string {
	if target := strings.TrimPrefix(link.Path, "/"); lo.HasKey(b.paths, target) {
		return (&url.URL{Path: href(target), RawQuery: link.RawQuery, Fragment: link.Fragment}).String()
	}
	if link.Path == "" {
		return ""
	}
	return b.sourceURL(path.Join(path.Dir(note), link.Path), 0)
}
