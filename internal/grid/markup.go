package grid

import (
	"html"
	"regexp"
	"strings"
)

var (
	link     = regexp.MustCompile(`(!?)\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])`)
	footnote = regexp.MustCompile(`(?i)<sup>\[?([^<\]]{1,8})\]?</sup>|\[\^([^\]]{1,20})\]`)
	// tag matches only the HTML that READMEs use, so that a name such as <think> stays.
	tag = regexp.MustCompile(`(?i)</?(a|b|i|u|em|strong|span|code|tt|sub|sup|small|kbd|img|font|mark|nobr|center|div|p|details|summary)` +
		`(\s[^<>]*)?/?>`)
	lineTag     = regexp.MustCompile(`(?i)<br ?/?>`)
	boldAndCode = strings.NewReplacer("**", "", "`", "")
	emphasis    = regexp.MustCompile(`^(\*|__?)([^*_\s](?:.*[^*_\s])?)(\*|__?)$`)
)

// Plain returns Markdown's text without links, images, tags, emphasis and footnote marks.
func Plain(markdown string) string {
	if !strings.ContainsAny(markdown, "[<*_`&") {
		return markdown
	}
	s := markdown
	if strings.ContainsAny(s, "[<") {
		s = link.ReplaceAllStringFunc(footnote.ReplaceAllString(s, ""), linkText)
		s = tag.ReplaceAllString(lineTag.ReplaceAllString(s, " "), "")
	}
	s = strings.Join(strings.Fields(html.UnescapeString(boldAndCode.Replace(s))), " ")
	if m := emphasis.FindStringSubmatch(s); m != nil && m[1] == m[3] {
		return m[2]
	}
	return s
}

// linkText returns the text of a link, and none of an image.
func linkText(found string) string {
	if found[0] == '!' {
		return ""
	}
	return link.FindStringSubmatch(found)[2]
}

// FootnoteMarks returns the marks of the footnotes that a cell refers to.
func FootnoteMarks(cell string) (marks []string) {
	if strings.ContainsAny(cell, "<[") {
		for _, m := range footnote.FindAllStringSubmatch(cell, 8) {
			marks = append(marks, m[1]+m[2])
		}
	}
	return marks
}
