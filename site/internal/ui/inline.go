package ui

import (
	"math"
	"net/url"

	"github.com/benchbook/benchbook/internal/plain"
)

// This file has the elements that can stand within a cell or a sentence.

// Star marks the best figure among its rivals.
const Star HTML = `<i class="star" title="best"><span class="sr">best</span></i>`

// Noisy marks a figure whose gap to the best is too noisy to tell.
const Noisy HTML = `<i class="noisy"></i>`

// Link links to an address that the site made itself.
func Link(href string, body HTML) HTML { return LinkFrom("", href, body) }

// LinkFrom is Link for an address in two parts, which it spares joining.
func LinkFrom(up, down string, body HTML) HTML {
	return `<a href="` + escape(up) + escape(down) + `">` + body + "</a>"
}

// External links to a user's address if it is a web address, and otherwise
// returns the body alone.
func External(address string, body HTML) HTML {
	if address == "" {
		return body
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
		return body
	}
	return Link(u.String(), body)
}

// wrap puts a body between two tags, unless it is empty.
func wrap(open, body, end HTML) HTML {
	if body == "" {
		return ""
	}
	return open + body + end
}

// Bold stresses text.
func Bold(body HTML) HTML { return wrap("<b>", body, "</b>") }

// Small is a quiet second line, or nothing if the body is empty.
func Small(body HTML) HTML { return wrap("<small>", body, "</small>") }

// Code sets text as code.
func Code(body HTML) HTML { return wrap("<code>", body, "</code>") }

// Unit is quiet text after a figure, or nothing if the body is empty.
func Unit(body HTML) HTML { return wrap(` <span class="unit">`, body, "</span>") }

// Span gives text a class of the style sheet.
func Span(class literal, body HTML) HTML {
	return `<span class="` + HTML(class) + `">` + body + "</span>"
}

// Spoken is text for screen readers only.
func Spoken(body HTML) HTML { return Span("sr", body) }

// Hint adds text that shows on hover.
func Hint(hint string, body HTML) HTML { return F(`<span title="%s">%s</span>`, Text(hint), body) }

// Marked is Span for a class that shows a symbol. The class is also the word for
// it, on hover and to a screen reader.
func Marked(class literal, body HTML) HTML {
	return F(`<span class="%s" title="%s">%s%s</span>`, HTML(class), HTML(class), body, Spoken(" "+HTML(class)))
}

// Tag is a short mark beside a name or figure, or nothing if the text is empty.
func Tag(class literal, text string) HTML {
	if text == "" {
		return ""
	}
	return " " + Span("tag "+class, Name(text))
}

// SourceTag says what stated a fact, and on hover where.
func SourceTag(label HTML, where string) HTML {
	return F(`<span class="tag side" title="%s">%s</span>`, Text(where), label)
}

// Mark is a small mark whose note opens on hover, focus or tap. It is nothing if the note is empty.
func Mark(note string) HTML {
	return wrap(`<small class="mark" tabindex="0"><span>`, Text(note), "</span></small>")
}

// Part is a part of a row's name. A grid's filter of that index, if it has one, goes by it.
func Part(index int, body HTML) HTML { return F(`<span class="part p%s">%s</span>`, Int(index), body) }

// Key is a short line in a colour of the palette.
func Key(colour int) HTML { return F(`<i class="key c%s"></i>`, Int(colour)) }

// Dot is a swatch in a colour of the palette.
func Dot(colour int) HTML { return F(`<i class="dot c%s"></i>`, Int(colour)) }

// Bar draws a value as a share of the largest, in a colour of the palette.
func Bar(value, largest float64, colour int) HTML {
	width := 1
	if value > 0 {
		width = max(1, int(math.Round(100*value/largest)))
	}
	return F(`<svg class="k%s" aria-hidden="true"><rect width="%s%" y="6" height="12" rx="2"/></svg>`, Int(colour), Int(width))
}

// Command is a shell command, which is never shortened.
func Command(text string) HTML { return If(`<code class="cmd">%s</code>`, escape(plain.Line(text))) }
