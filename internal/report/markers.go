package report

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// MaxMarked bounds the tables in one Markdown file.
const MaxMarked = 100

// A Marked is the text between `<!-- benchbook:table NAME -->` and `<!-- /benchbook -->`.
type Marked struct {
	// View is empty for a marker that names none.
	View string
	// Line is that of the opening marker.
	Line       int
	start, end int
	crlf       bool
}

var (
	marker = regexp.MustCompile(`<!--[ \t]*(/?benchbook)(:\S*?)?(?:[ \t]+([^>]*?))?[ \t]*-->`)
	fence  = regexp.MustCompile("^[ \t]*(`{3,}|~{3,})([^`]*)$")
)

// FindMarked returns the marked tables of a Markdown text. Markers within code are
// examples, and do not count. An error starts with the line concerned.
func FindMarked(text []byte) ([]Marked, error) {
	var s markerScan
	for line := range bytes.Lines(text) {
		s.line++
		if err := s.scan(line); err != nil {
			return nil, fmt.Errorf("%d: %w", s.line, err)
		}
		s.offset += len(line)
	}
	if s.open != nil {
		return nil, fmt.Errorf("%d: this table has no end; add <!-- /benchbook --> after it", s.open.Line)
	}
	return s.found, nil
}

type markerScan struct {
	found        []Marked
	open         *Marked
	fence        string
	line, offset int
	crlf         bool
}

// inCode follows fenced blocks, outside marked text.
func (s *markerScan) inCode(line []byte) bool {
	m := fence.FindSubmatch(line)
	switch {
	case s.open != nil || m == nil:
	case s.fence == "":
		s.fence = string(m[1])
	case strings.HasPrefix(string(m[1]), s.fence) && len(bytes.TrimSpace(m[2])) == 0:
		s.fence = ""
	}
	return s.fence != ""
}

func (s *markerScan) scan(line []byte) error {
	if bytes.HasSuffix(line, []byte("\n")) {
		s.crlf = bytes.HasSuffix(line, []byte("\r\n"))
	}
	if s.inCode(line) {
		return nil
	}
	ticks, counted := 0, 0
	for _, at := range marker.FindAllSubmatchIndex(line, -1) {
		if ticks, counted = ticks+bytes.Count(line[counted:at[0]], []byte("`")), at[0]; ticks%2 == 1 {
			continue
		}
		part := func(n int) string { return string(line[max(at[2*n], 0):max(at[2*n+1], 0)]) }
		switch kind := part(1) + part(2); {
		case kind == "benchbook":
			// A comment that happens to start with the word.
		case kind == "/benchbook" && s.open == nil:
			return errors.New("this marker ends no table; add <!-- benchbook:table NAME --> before it")
		case kind == "/benchbook":
			s.open.end = s.offset + at[0]
			s.found, s.open = append(s.found, *s.open), nil
		case kind != "benchbook:table":
			return fmt.Errorf("%q is no marker; use <!-- benchbook:table NAME --> and <!-- /benchbook -->", part(0))
		case s.open != nil:
			return fmt.Errorf("a table starts here, but that of line %d has not ended; add <!-- /benchbook --> after it", s.open.Line)
		case len(s.found) == MaxMarked:
			return fmt.Errorf("the file has more than the limit of %d tables", MaxMarked)
		default:
			s.open, ticks = &Marked{View: part(3), Line: s.line, start: s.offset + at[1], crlf: s.crlf}, 0
		}
	}
	return nil
}

// ReplaceMarked puts one Markdown table in each marked place, with that place's line
// ends. It changes no other byte, and also returns the places that it changed.
func ReplaceMarked(text []byte, places []Marked, tables []string) (updated []byte, stale []Marked) {
	done := 0
	for i, p := range places {
		body := "\n\n" + tables[i] + "\n"
		if p.crlf {
			body = strings.ReplaceAll(body, "\n", "\r\n")
		}
		if body != string(text[p.start:p.end]) {
			stale = append(stale, p)
		}
		updated, done = append(append(updated, text[done:p.start]...), body...), p.end
	}
	return append(updated, text[done:]...), stale
}
