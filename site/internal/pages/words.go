package pages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// withCode sets the parts of a message that stand between backquotes as code.
func withCode(text string) ui.HTML {
	if !strings.Contains(text, "`") || strings.Count(ui.Plain(text), "`")%2 == 1 {
		return ui.Text(text)
	}
	parts := strings.Split(ui.Plain(text), "`")
	var all ui.HTML
	for i, part := range parts {
		if i%2 == 1 {
			all += ui.Code(ui.Text(part))
		} else {
			all += ui.Text(part)
		}
	}
	return all
}

// worded replaces the names of the given fields in a message by the words that
// the rest of the site uses for them.
func worded(message string, fields []string) ui.HTML {
	text := make([]byte, 0, 256)
	for rest := message; rest != ""; {
		word := rest[:max(1, len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz0123456789_")))]
		if rest = rest[len(word):]; strings.Contains(word, "_") && slices.Contains(fields, word) {
			word = cmp.Or(show.Noun(word), show.Factor(word))
		}
		text = append(text, word...)
	}
	return withCode(string(text))
}

// namesOf returns the different non-empty names of items.
func namesOf[T any](items []T, name func(T) string) (names []ui.HTML) {
	var seen compare.Numbering
	for _, item := range items {
		text := name(item)
		if _, isNew := seen.Of(compare.KeyFor(text)); isNew && text != "" {
			names = append(names, ui.Name(text))
		}
	}
	return names
}

// nameList joins all of namesOf, for names from a small vocabulary.
func nameList[T any](items []T, name func(T) string) ui.HTML { return ui.List(namesOf(items, name)) }

// caveats lists what a publisher wrote.
func (p *page) caveats(texts []string) ui.Block {
	return p.list("The publisher's notes", lo.Map(texts, func(text string, _ int) ui.HTML { return ui.Text(text) }), 20)
}
