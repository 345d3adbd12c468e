// Package pathmatch matches paths against the patterns of path rules: globs in
// which {name} captures text.
package pathmatch

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/benchbook/benchbook/internal/limits"
)

type kind uint8

const (
	literal kind = iota
	oneRune      // ? or [a-z]
	star
	folders // **/
	capture
)

type token struct {
	kind kind
	// text is a literal's text, the glob of one character, or a capture's name.
	text string
}

// A Pattern is a compiled pattern. As in `ignore`, one without a slash fits a
// name in any folder, and one that fits a folder fits all that is in it.
type Pattern struct {
	tokens []token
	// Names lists the captures in order.
	Names []string
}

// Compile reads a pattern.
func Compile(pattern string) (*Pattern, error) {
	if len(pattern) > limits.PatternBytes {
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", limits.PatternBytes)
	}
	if pattern = strings.TrimSuffix(pattern, "/"); pattern == "" {
		return nil, errors.New("it is empty")
	}
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	parts := strings.Split(path.Clean(strings.TrimPrefix(pattern, "/")), "/")
	if parts[len(parts)-1] == "**" {
		parts = append(parts, "*")
	}
	p := new(Pattern)
	for i, part := range parts {
		if part == "**" {
			p.add(folders, "")
			continue
		}
		for part != "" {
			size, err := p.scan(part)
			if err != nil {
				return nil, err
			}
			part = part[size:]
		}
		if i < len(parts)-1 {
			p.add(literal, "/")
		}
	}
	return p, nil
}

// scan adds the first token of a part of a pattern, and returns its length.
func (p *Pattern) scan(part string) (int, error) {
	switch part[0] {
	case '*':
		p.add(star, "")
	case '?':
		p.add(oneRune, "?")
	case '[':
		end := strings.IndexByte(part, ']') + 1
		if end == 0 || !doublestar.ValidatePattern(part[:end]) {
			return 0, errors.New("a [ starts no valid class of characters")
		}
		p.add(oneRune, part[:end])
		return end, nil
	case '{':
		name, _, closed := strings.Cut(part[1:], "}")
		if !closed {
			return 0, errors.New("a { is not closed")
		}
		if slices.Contains(p.Names, name) {
			return 0, fmt.Errorf("{%s} stands twice", name)
		}
		p.Names = append(p.Names, name)
		p.add(capture, name)
		return len(name) + 2, nil
	case '}':
		return 0, errors.New("a } closes nothing")
	case '\\':
		if len(part) == 1 {
			return 0, errors.New(`a \ escapes nothing`)
		}
		p.add(literal, part[1:2])
		return 2, nil
	default:
		p.add(literal, part[:1])
	}
	return 1, nil
}

func (p *Pattern) add(k kind, text string) {
	if last := len(p.tokens) - 1; last >= 0 && p.tokens[last].kind == k && k != oneRune && k != capture {
		p.tokens[last].text += text
		return
	}
	p.tokens = append(p.tokens, token{k, text})
}

// Escape returns a pattern's spelling of literal text.
func Escape(text string) string { return escaper.Replace(text) }

var escaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `{`, `\{`, `}`, `\}`)

// Match returns the text of each capture, if the pattern fits the file or else
// the deepest of its folders. From left to right, each capture takes the shortest
// text with which the whole pattern fits, and of two as short, the first. It is
// never empty and holds no slash.
func (p *Pattern) Match(file string) ([]string, bool) {
	for _, t := range p.tokens {
		if t.kind == literal && !strings.Contains(file, t.text) {
			return nil, false
		}
	}
	reached, spare := make([]*route, len(file)+1), make([]*route, len(file)+1)
	reached[0] = new(route)
	for _, t := range p.tokens {
		if !t.advance(file, reached, spare) {
			return nil, false
		}
		reached, spare = spare, reached
	}
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if reached[end] != nil {
			return reached[end].texts(file), true
		}
	}
	return nil, false
}

// A route is a way to an offset of a path: its last capture, and the route to that. Before the first capture it is empty.
type route struct {
	before     *route
	start, end int
}

func (r *route) texts(file string) []string {
	if r.before == nil {
		return nil
	}
	return append(r.before.texts(file), file[r.start:r.end])
}

// compare orders two routes through the same tokens by their captures from the left: the shorter, and then the earlier.
func compare(a, b *route) int {
	if a == b {
		return 0
	}
	return cmp.Or(compare(a.before, b.before), (a.end-a.start)-(b.end-b.start), a.start-b.start)
}

// advance fills ends with the best route to each offset at which a token can end, given those to where it can start, and
// reports whether there is any. What follows depends on the offset alone, so one route for each keeps the time at tokens × bytes.
func (t token) advance(s string, starts, ends []*route) bool {
	clear(ends)
	var open *route // The best route to an earlier offset from which the token reaches this one.
	from := 0
	for i, start := range starts {
		switch {
		case t.kind == literal || t.kind == oneRune:
			if start != nil {
				if size := t.width(s[i:]); size > 0 {
					ends[i+size] = start
				}
			}
			continue
		case open == nil || i < len(s) && !utf8.RuneStart(s[i]):
		case t.kind == capture:
			ends[i] = &route{open, from, i}
		case t.kind == star || s[i-1] == '/':
			ends[i] = open
		}
		if start != nil && t.kind != capture && (ends[i] == nil || compare(start, ends[i]) < 0) {
			ends[i] = start // The token takes nothing.
		}
		if start != nil && (open == nil || compare(start, open) <= 0) {
			open, from = start, i
		}
		if t.kind != folders && i < len(s) && s[i] == '/' {
			open = nil
		}
	}
	return slices.ContainsFunc(ends, func(r *route) bool { return r != nil })
}

// width returns how many bytes a literal or a single character takes at the start
// of s, or 0 if it does not fit.
func (t token) width(s string) int {
	if t.kind == literal {
		if strings.HasPrefix(s, t.text) {
			return len(t.text)
		}
		return 0
	}
	if r, size := utf8.DecodeRuneInString(s); size > 0 && r != '/' && doublestar.MatchUnvalidated(t.text, s[:size]) {
		return size
	}
	return 0
}
