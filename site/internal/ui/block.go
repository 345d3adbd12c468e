package ui

import (
	"bytes"
	"html/template"
	"slices"

	"github.com/benchbook/benchbook/templates"
)

// A Block is a part of a page. A nil Block shows nothing, and the constructors here return
// nil when they have no content, so a section without data disappears with its heading.
type Block = templates.View

// Markup makes a block of HTML as it is.
func Markup(html HTML) Block {
	if html == "" {
		return nil
	}
	return templates.Markup(html)
}

// Stack puts blocks one below the other.
func Stack(blocks ...Block) Block {
	if !slices.ContainsFunc(blocks, func(b Block) bool { return b != nil }) {
		return nil
	}
	return templates.Sequence(blocks)
}

// enclose puts a body between two pieces of markup, unless it is nil.
func enclose(open HTML, body Block, end HTML) Block {
	if body == nil {
		return nil
	}
	return Stack(Markup(open), body, Markup(end))
}

// Paragraph is ordinary text.
func Paragraph(body HTML) Block { return Markup(wrap("<p>", body, "</p>")) }

// Note is a quiet paragraph.
func Note(body HTML) Block { return Markup(wrap(`<p class="note">`, body, "</p>")) }

// Answer is a paragraph that states a result.
func Answer(body HTML) Block { return Markup(wrap(`<p class="answer">`, body, "</p>")) }

// Prose is rendered Markdown.
func Prose(body HTML) Block { return Markup(wrap(`<div class="prose">`, body, "</div>")) }

// Section is a body under a heading.
func Section(id literal, title HTML, body Block) Block {
	return enclose(`<section id="`+HTML(id)+`"><h2>`+title+"</h2>", body, "</section>")
}

// Subsection is a Section within another.
func Subsection(title HTML, body Block) Block { return enclose("<h3>"+title+"</h3>", body, "") }

// Fold hides a body behind a summary.
func Fold(summary HTML, body Block) Block {
	return enclose("<details><summary>"+summary+"</summary>", body, "</details>")
}

// Columns sets two blocks side by side, where the page is wide enough.
func Columns(left, right Block) Block {
	return enclose(`<div class="pair">`, Stack(enclose("<div>", left, "</div>"), enclose("<div>", right, "</div>")), "</div>")
}

// A Term is a name with its value.
type Term struct{ Name, Value HTML }

// Terms lists the terms that have a value.
func Terms(list []Term) Block {
	if !slices.ContainsFunc(list, func(t Term) bool { return t.Value != "" }) {
		return nil
	}
	return terms(list)
}

type terms []Term

func (terms) Template() string { return "" }

func (list terms) WriteHTML(out *bytes.Buffer) {
	write(out, "<dl>")
	for _, t := range list {
		if t.Value != "" {
			write(out, "<dt>", t.Name, "<dd>", t.Value)
		}
	}
	write(out, "</dl>")
}

func write(out *bytes.Buffer, parts ...HTML) {
	for _, part := range parts {
		out.WriteString(string(part))
	}
}

// Bullets lists the items that are not empty.
func Bullets(items ...HTML) Block {
	return enclose("<ul><li>", Markup(Join("<li>", items...)), "</ul>")
}

// Chart is a caption and the options that package chart made, which charts.js draws.
// The workload is for a saved image, where the caption does not name it.
func Chart(caption HTML, options template.JS, workload string) Block {
	return Markup(F(`<figure%s><figcaption>%s</figcaption><script type="application/json">%s</script></figure>`,
		If(` data-workload="%s"`, Text(workload)), caption, HTML(options))) // The options have no "<".
}
