package pages

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// withCode sets the parts of a message that stand between backquotes as code.
func withCode(text string) ui.HTML {
	parts := strings.Split(ui.Plain(text), "`")
	if len(parts)%2 == 0 {
		return ui.Text(text)
	}
	var all ui.HTML
	for i, part := range parts {
		if i%2 == 1 {
			all += ui.F("<code>%s</code>", ui.Text(part))
		} else {
			all += ui.Text(part)
		}
	}
	return all
}

var identifier = regexp.MustCompile(`[a-z0-9]+(_[a-z0-9]+)+`)

// worded replaces the names of the given fields in a message by the words that
// the rest of the site uses for them.
func worded(message string, fields []string) ui.HTML {
	return withCode(identifier.ReplaceAllStringFunc(message, func(name string) string {
		if !slices.Contains(fields, name) {
			return name
		}
		return cmp.Or(show.Noun(name), show.Factor(name))
	}))
}

// nameList lists the different non-empty names of items, the first few by name.
func nameList[T any](items []T, limit int, name func(T) string) ui.HTML {
	var list []ui.HTML
	groups := filter(lo.PartitionBy(items, name), func(g []T) bool { return name(g[0]) != "" })
	for _, g := range first(groups, limit) {
		list = append(list, ui.Name(name(g[0])))
	}
	if len(groups) > limit {
		list = append(list, ui.Int(len(groups)-limit)+" more")
	}
	return ui.List(list)
}

// texts lists what a publisher wrote, up to a number that fits a page.
func texts(list []string) ui.HTML {
	const limit = 20
	var items []ui.HTML
	for _, text := range first(list, limit) {
		items = append(items, ui.Text(text))
	}
	if len(list) > limit {
		items = append(items, ui.F("%s more in the file.", ui.Int(len(list)-limit)))
	}
	return ui.Bullets(items...)
}
