// Package notes renders Markdown for the site. Raw HTML stays text, and nothing
// in a note makes the page load anything.
package notes

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/site/internal/ui"
)

// A Resolver returns the address for a relative link, or "" if it leads nowhere.
type Resolver func(link *url.URL) string

// What Render formats. Markdown's parsers take quadratic time on some text, and
// fill up a table's short rows with cells.
const (
	maxBytes = 64 << 10
	maxCells = 100_000
)

// ErrTooLarge is the error for a note that is too long, too deeply nested, or has
// too large a table to be formatted.
var ErrTooLarge = errors.New("the note is too large to format")

func tooLarge(markdown string) bool {
	if len(markdown) > maxBytes {
		return true
	}
	lines, pipes := 0, 0
	for line := range strings.Lines(markdown) {
		marks := strings.TrimSuffix(line, strings.TrimLeft(line, " \t>-+*.)0123456789"))
		if strings.Count(marks, ">") > limits.Nesting || strings.Count(marks, " ") > 4*limits.Nesting {
			return true
		}
		lines, pipes = lines+1, max(pipes, strings.Count(line, "|"))
	}
	return lines*pipes > maxCells
}

// Render returns a note as HTML whose headings start below the page's own.
// Images become links, and a relative link that leads nowhere becomes its text.
func Render(markdown string, resolve Resolver) (ui.HTML, error) {
	if tooLarge(markdown) {
		return "", ErrTooLarge
	}
	md := goldmark.New(
		// Without the parsers of HTML, "<think>" is text and not dropped.
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		// The default alignment is an inline style, which the site's policy blocks.
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.Linkify),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(links{resolve}, 1))),
	)
	source := []byte(markdown)
	doc := md.Parser().Parse(text.NewReader(source))
	_ = ast.Walk(doc, demote) // demote has no error.
	var out bytes.Buffer
	err := md.Renderer().Render(&out, source, doc)
	return template.HTML(out.String()), err // goldmark escapes all text.
}

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
}

func demote(n ast.Node, _ bool) (ast.WalkStatus, error) {
	if h, ok := n.(*ast.Heading); ok {
		h.Level = max(h.Level, 2)
	}
	return ast.WalkContinue, nil
}

// links renders links and images alike.
type links struct{ resolve Resolver }

func (l links) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindLink, l.render)
	r.Register(ast.KindImage, l.render)
	r.Register(ast.KindAutoLink, l.render)
}

func (l links) render(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	var href string
	switch n := n.(type) {
	case *ast.AutoLink:
		if entering {
			fmt.Fprint(w, ui.External(string(n.URL(source)), ui.Text(string(n.Label(source)))))
		}
	case *ast.Link:
		href = l.address(n.Destination)
	case *ast.Image:
		if n.Parent().Kind() != ast.KindLink {
			href = l.address(n.Destination)
		}
	}
	if href != "" && entering {
		fmt.Fprintf(w, `<a href="%s">`, template.HTMLEscapeString(href))
	} else if href != "" {
		fmt.Fprint(w, "</a>")
	}
	return ast.WalkContinue, nil // The writer keeps its first error.
}

func (l links) address(destination []byte) string {
	u, err := url.Parse(string(util.ResolveEntityNames(util.UnescapePunctuations(destination))))
	switch {
	case err != nil:
		return ""
	case u.Scheme == "http" || u.Scheme == "https" || u.Scheme == "mailto":
		return u.String()
	case u.Scheme == "" && u.Host == "":
		return l.resolve(u)
	}
	return ""
}
