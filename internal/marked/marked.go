// Package marked finds the tables that benchbook writes into a Markdown file, between
// `<!-- benchbook:table NAME -->` and `<!-- /benchbook -->`.
package marked

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"
)

// MaxTables bounds the tables in one Markdown file.
const MaxTables = 100

// A Table is the text between two markers.
type Table struct {
	// View is empty for a marker that names none.
	View string
	// Line is that of the opening marker.
	Line       int
	start, end int
}

var marker = regexp.MustCompile(`<!--[ \t]*(/?benchbook)(:\S*?)?(?:[ \t]+([^>\n]*?))?[ \t]*-->`)

// Find returns the marked tables of a Markdown text. Markers within code are
// examples, and do not count. An error starts with the line concerned.
func Find(text []byte) ([]Table, error) {
	var found []Table
	var open *Table
	prose := withoutCode(text)
	line, counted := 1, 0
	for _, at := range marker.FindAllSubmatchIndex(prose, -1) {
		line, counted = line+bytes.Count(text[counted:at[0]], []byte("\n")), at[0]
		part := func(n int) string { return string(text[max(at[2*n], 0):max(at[2*n+1], 0)]) }
		var err error
		switch kind := part(1) + part(2); {
		case kind == "benchbook":
			// A comment that happens to start with the word.
		case kind == "/benchbook" && open == nil:
			err = errors.New("this marker ends no table; add <!-- benchbook:table NAME --> before it")
		case kind == "/benchbook":
			open.end = at[0]
			found, open = append(found, *open), nil
		case kind != "benchbook:table":
			err = fmt.Errorf("%q is no marker; use <!-- benchbook:table NAME --> and <!-- /benchbook -->", part(0))
		case open != nil:
			err = fmt.Errorf("a table starts here, but that of line %d has not ended; add <!-- /benchbook --> after it", open.Line)
		case len(found) == MaxTables:
			err = fmt.Errorf("the file has more than the limit of %d tables", MaxTables)
		default:
			open = &Table{View: part(3), Line: line, start: at[1]}
		}
		if err != nil {
			return nil, fmt.Errorf("%d: %w", line, err)
		}
	}
	if open != nil {
		return nil, fmt.Errorf("%d: this table has no end; add <!-- /benchbook --> after it", open.Line)
	}
	return found, nil
}

// withoutCode returns a copy of the text in which code blocks and spans are zeroed.
func withoutCode(text []byte) []byte {
	prose := bytes.Clone(text)
	body := bytes.TrimPrefix(prose, []byte("\ufeff"))
	_ = ast.Walk(goldmark.DefaultParser().Parse(gmtext.NewReader(body)), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		if n.Kind() == ast.KindCodeBlock || n.Kind() == ast.KindFencedCodeBlock {
			for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
				clear(body[line.Start:line.Stop])
			}
		} else if span, ok := n.(*ast.Text); ok && n.Parent().Kind() == ast.KindCodeSpan {
			clear(body[span.Segment.Start:span.Segment.Stop])
		}
		return ast.WalkContinue, nil
	})
	return prose
}

// Replace puts one Markdown table in each marked place, with the line end of the text's first line.
// It changes no other byte, and also returns the places that it changed.
func Replace(text []byte, places []Table, tables []string) (updated []byte, stale []Table) {
	lineEnd := "\n"
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		lineEnd = "\r\n"
	}
	done := 0
	for i, p := range places {
		body := strings.ReplaceAll("\n\n"+tables[i]+"\n", "\n", lineEnd)
		if body != string(text[p.start:p.end]) {
			stale = append(stale, p)
		}
		updated, done = append(append(updated, text[done:p.start]...), body...), p.end
	}
	return append(updated, text[done:]...), stale
}

// Blank empties the marked tables, so that benchbook never reads what it wrote. Lines keep their numbers.
func Blank(text []byte) []byte {
	if !bytes.Contains(text, []byte("benchbook:table")) {
		return text
	}
	places, _ := Find(text) // Nothing is written between markers that are in disorder.
	var blanked []byte
	done := 0
	for _, p := range places {
		lineEnds := strings.Repeat("\n", bytes.Count(text[p.start:p.end], []byte("\n")))
		blanked, done = append(append(blanked, text[done:p.start]...), lineEnds...), p.end
	}
	return append(blanked, text[done:]...)
}
