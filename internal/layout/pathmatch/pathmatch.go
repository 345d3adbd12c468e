// Package pathmatch matches paths against the patterns of path rules: globs in
// which {name} captures text.
package pathmatch

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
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
	// text is a literal's text, or the glob of one character.
	text string
}

// A Pattern is a compiled pattern. As in `ignore`, one without a slash fits a
// name in any folder, and one that fits a folder fits all that is in it.
type Pattern struct {
	tokens []token
	// Names lists the captures in order.
	Names []string
}

var (
	// tokenText matches stars, a class, a capture, literal text, or else any one character.
	tokenText = regexp.MustCompile(`\*\*/|\*+|\[[^\]/]*\]|\{[^}/]*\}|(?:\\[^/]|[^*?\[{}\\])+|.`)
	escaped   = regexp.MustCompile(`(?s)\\(.)`)
)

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
	if pattern = path.Clean(strings.TrimPrefix(pattern, "/")); path.Base(pattern) == "**" {
		pattern += "/*"
	}
	p, previous := new(Pattern), "/"
	for _, text := range tokenText.FindAllString(pattern, -1) {
		switch name := strings.TrimSuffix(text[1:], "}"); {
		case len(text) == 1 && strings.Contains(`[{}\`, text), text[0] == '[' && !doublestar.ValidatePattern(text):
			return nil, fmt.Errorf(`a %c is out of place or not closed; write \%[1]c for the character itself`, text[0])
		case text == "**/" && strings.HasSuffix(previous, "/"):
			p.tokens = append(p.tokens, token{kind: folders})
		case text == "**/":
			p.tokens = append(p.tokens, token{kind: star}, token{literal, "/"})
		case text[0] == '*':
			p.tokens = append(p.tokens, token{kind: star})
		case text[0] == '?' || text[0] == '[':
			p.tokens = append(p.tokens, token{oneRune, text})
		case text[0] != '{':
			p.tokens = append(p.tokens, token{literal, escaped.ReplaceAllString(text, "$1")})
		case slices.Contains(p.Names, name):
			return nil, fmt.Errorf("%s stands twice", text)
		default:
			p.tokens, p.Names = append(p.tokens, token{kind: capture}), append(p.Names, name)
		}
		previous = text
	}
	return p, nil
}

// Escape returns a pattern's spelling of literal text.
func Escape(text string) string { return escaper.Replace(text) }

var escaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `{`, `\{`, `}`, `\}`)

// Match returns the text of each capture, if the pattern fits the file or else
// the deepest of its folders. From left to right, each capture takes the shortest
// text with which the whole pattern fits, and of two as short, the first. It is
// never empty and holds no slash.
func (p *Pattern) Match(file string) (texts []string, ok bool) {
	rest := file
	for _, t := range p.tokens { // Most paths do not have the literals in their order.
		if t.kind != literal {
			continue
		} else if _, rest, ok = strings.Cut(rest, t.text); !ok {
			return nil, false
		}
	}
	// The best fit of some last tokens depends only on the offset at which they start, so the time is tokens × bytes.
	fits, later := make([]*fit, len(file)+1), make([]*fit, len(file)+1)
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		fits[end] = &fit{stop: end}
	}
	for _, t := range slices.Backward(p.tokens) {
		fits, later = later, fits
		t.precede(file, later, fits)
	}
	for f := fits[0]; f != nil && f.next != nil; f = f.next {
		texts = append(texts, file[f.start:f.end])
	}
	return texts, fits[0] != nil
}

// A fit is a way for the rest of a pattern to fit a path up to stop: its first capture, and the fit that follows that.
// Next is nil if there is no capture.
type fit struct {
	stop, start, end int
	next             *fit
}

// better returns the fit that goes deeper, or else whose captures are shorter and then earlier. Either may be nil.
func better(a, b *fit) *fit {
	for x, y := a, b; x != nil && y != nil && x != y; x, y = x.next, y.next {
		if order := cmp.Or(y.stop-x.stop, (x.end-x.start)-(y.end-y.start), x.start-y.start); order > 0 {
			return b
		} else if order < 0 {
			return a
		}
	}
	return cmp.Or(a, b)
}

// precede fills fits with the best fit from each offset, given those of the tokens after this one.
func (t token) precede(file string, later, fits []*fit) {
	clear(fits)
	if t.kind == literal {
		for at := 0; at+len(t.text) <= len(file); at++ {
			if after := later[at+len(t.text)]; after != nil && strings.HasPrefix(file[at:], t.text) {
				fits[at] = after
			}
		}
		return
	}
	if t.kind == star || t.kind == folders { // They may take nothing.
		copy(fits, later)
	}
	next := len(file) // Where the token's next step ends: after a character, or after a folder.
	for at := len(file) - 1; at >= 0; at-- {
		if t.kind == folders && at > 0 && file[at-1] != '/' {
			continue
		}
		switch after, longer := later[next], fits[next]; {
		case file[at] == '/':
		case t.kind == oneRune:
			if _, size := utf8.DecodeRuneInString(file[at:]); doublestar.MatchUnvalidated(t.text, file[at:at+size]) {
				fits[at] = later[at+size]
			}
		case after == nil && longer == nil, t.kind == folders && next == len(file):
		case t.kind == star, t.kind == folders:
			fits[at] = better(fits[at], longer)
		case longer == nil || after != nil && after.stop >= longer.stop:
			fits[at] = &fit{after.stop, at, next, after}
		default:
			fits[at] = &fit{longer.stop, at, longer.end, longer.next}
		}
		if t.kind == folders || utf8.RuneStart(file[at]) {
			next = at
		}
	}
}
