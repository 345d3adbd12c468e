// Package ui holds the blocks that pages are made of, and the inline text within
// them. They become HTML here, as a template takes several times as long for each,
// and this is the one place that escapes users' text.
package ui

import (
	"html"
	"html/template"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/show"
)

// HTML is markup that is safe to put in a page.
type HTML = template.HTML

// literal cannot be named outside this package, so only a constant converts to it.
type literal string

// The most characters shown of a name and of any other text. They keep one
// field from filling a page.
const (
	maxName = 90
	maxText = 1500
)

var (
	escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;")
	spacer  = strings.NewReplacer("\r", "", "\n", " ", "\t", " ")
)

// Plain returns s as one line of bounded length, not yet escaped.
func Plain(s string) string { return plain.Line(spacer.Replace(show.Short(s, maxText))) }

// Label is Plain for a name.
func Label(s string) string { return Plain(show.Short(s, maxName)) }

// Text escapes s for the content of an element or a double-quoted attribute.
func Text(s string) HTML {
	if len(s) <= maxText && harmless(s) {
		return HTML(s) // It holds nothing to escape.
	}
	return escape(Plain(s))
}

// Name is Text for a name, which is cut sooner.
func Name(s string) HTML { return Text(show.Short(s, maxName)) }

func escape(s string) HTML {
	if harmless(s) {
		return HTML(s)
	}
	return HTML(escaper.Replace(s))
}

func harmless(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '&' || c == '<' || c == '>' || c == '"' {
			return false
		}
	}
	return true
}

// F puts each argument in place of a %s of the format, and sets what stands
// between two ** of the format in bold.
func F(format literal, args ...HTML) HTML {
	html, tag, nextTag := make([]byte, 0, 512), "<b>", "</b>"
	for i := 0; i < len(format); i++ {
		switch c, more := format[i], i+1 < len(format); {
		case c == '%' && more && format[i+1] == 's':
			html, args, i = append(html, args[0]...), args[1:], i+1
		case c == '*' && more && format[i+1] == '*':
			html, tag, nextTag, i = append(html, tag...), nextTag, tag, i+1
		default:
			html = append(html, c)
		}
	}
	return HTML(html)
}

// If is F for one argument, and empty if that is.
func If(format literal, arg HTML) HTML {
	if arg == "" {
		return ""
	}
	return F(format, arg)
}

// Join puts sep between the parts that are not empty.
func Join(sep literal, parts ...HTML) HTML { return show.Join(HTML(sep), parts...) }

// List joins parts as "a, b and c".
func List(parts []HTML) HTML { return show.List(parts) }

// Int writes a whole number.
func Int(n int) HTML { return Text(plain.Int(n)) }

// Count writes "1 run" or "1,200 runs".
func Count(n int, noun literal) HTML { return Text(plain.Count(n, string(noun))) }

// Strip returns the text of a fragment made here, for a description.
func Strip(h HTML) string {
	var b strings.Builder
	for rest := string(h); rest != ""; {
		text, tag, _ := strings.Cut(rest, "<")
		b.WriteString(text)
		_, rest, _ = strings.Cut(tag, ">")
	}
	return html.UnescapeString(b.String())
}
