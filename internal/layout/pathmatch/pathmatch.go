// Package pathmatch matches paths against the patterns of path rules: globs in
// which {name} captures text.
package pathmatch

import (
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
	reached := make([]bool, len(file)+1)
	reached[0] = true
	for _, t := range p.tokens {
		reached = t.advance(file, reached)
	}
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if reached[end] {
			return p.captures(file[:end]), true
		}
	}
	return nil, false
}

// advance returns the offsets at which a token can end, given those at which it
// can start. Working on sets of offsets keeps the time at tokens × bytes.
func (t token) advance(s string, starts []bool) []bool {
	ends := make([]bool, len(starts))
	open := false // A start lies before this offset, and the token can reach from it.
	for i, start := range starts {
		boundary := i == len(s) || utf8.RuneStart(s[i])
		switch t.kind {
		case literal, oneRune:
			if start {
				if size := t.width(s[i:]); size > 0 {
					ends[i+size] = true
				}
			}
		case folders:
			ends[i] = start || open && s[i-1] == '/'
			open = open || start
		default:
			ends[i] = boundary && open || start && t.kind == star
			open = (open || start) && i < len(s) && s[i] != '/'
		}
	}
	return ends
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

// retreat is the reverse of advance: it returns the offsets from which a token
// can reach one of the ends.
func (t token) retreat(s string, ends []bool) []bool {
	starts := make([]bool, len(ends))
	open := false // An end lies after this offset, and the token can reach it.
	for i := len(s); i >= 0; i-- {
		switch t.kind {
		case literal, oneRune:
			size := t.width(s[i:])
			starts[i] = size > 0 && ends[i+size]
		case folders:
			starts[i] = ends[i] || open
			open = open || ends[i] && i > 0 && s[i-1] == '/'
		default:
			open = open && s[i] != '/'
			starts[i] = open || ends[i] && t.kind == star
			open = open || ends[i] && (i == len(s) || utf8.RuneStart(s[i]))
		}
	}
	return starts
}

// captures chooses the captured texts of a path that the pattern fits whole.
func (p *Pattern) captures(s string) []string {
	if p.Names == nil {
		return nil
	}
	// fits[i] holds the offsets from which the tokens from i on fit the rest of s.
	fits := make([][]bool, len(p.tokens)+1)
	fits[len(p.tokens)] = make([]bool, len(s)+1)
	fits[len(p.tokens)][len(s)] = true
	for i, t := range slices.Backward(p.tokens) {
		fits[i] = t.retreat(s, fits[i+1])
	}
	var texts []string
	reached := make([]bool, len(s)+1)
	reached[0] = true
	for i, t := range p.tokens {
		if t.kind != capture {
			reached = t.advance(s, reached)
			continue
		}
		start, end := shortest(s, reached, fits[i+1])
		texts = append(texts, s[start:end])
		clear(reached)
		reached[end] = true
	}
	return texts
}

// shortest returns the first of the shortest spans, within one part of the path,
// that lead from one of the starts to one of the ends.
func shortest(s string, starts, ends []bool) (from, to int) {
	latest := -1
	for i := range starts {
		if latest >= 0 && ends[i] && (i == len(s) || utf8.RuneStart(s[i])) && (to == 0 || i-latest < to-from) {
			from, to = latest, i
		}
		if starts[i] {
			latest = i
		}
		if i < len(s) && s[i] == '/' {
			latest = -1
		}
	}
	return from, to
}
