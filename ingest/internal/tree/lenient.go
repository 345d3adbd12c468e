package tree

import (
	"bytes"
	"iter"
	"slices"
)

// nonStandard lists what Python and C print for a number that JSON lacks.
var nonStandard = []string{"NaN", "Infinity", "-Infinity", "nan", "-nan", "inf", "-inf"}

// mend makes JSON of what programs print as such. A word of nonStandard becomes a string with a NUL
// before it. What was logged between the rows of an array goes; such an array opens on a line of its
// own. Lines keep their numbers.
func mend(text []byte) (out []byte, changed, logged bool) {
	holds := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if !holds("[\n") && !slices.ContainsFunc(nonStandard, holds) {
		return text, false, false
	}
	out = make([]byte, 0, len(text)+64)
	depth := 0
	for line := range bytes.Lines(text) {
		if depth > 0 {
			var end int
			if end, depth = jsonPart(line, depth); end < len(line) {
				line, logged = append(line[:end:end], '\n'), true
			}
		} else if string(bytes.TrimSpace(line)) == "[" {
			depth = 1
		}
		done := 0
		for i := range unquoted(line) {
			if word := nonFiniteAt(line[i:]); word != "" && i >= done {
				out = append(out, line[done:i]...)
				out, done, changed = append(out, replacement(out, word)...), i+len(word), true
			}
		}
		out = append(out, line[done:]...)
	}
	return out, changed || logged, logged
}

// unquoted yields the offsets of a line's bytes outside strings.
func unquoted(line []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, quoted := 0, false; i < len(line); i++ {
			switch {
			case quoted && line[i] == '\\':
				i++
			case line[i] == '"':
				quoted = !quoted
			case !quoted && !yield(i):
				return
			}
		}
	}
}

// nonFiniteAt returns the word of nonStandard that a text starts with, or "".
func nonFiniteAt(text []byte) string {
	for i := 0; (text[0] == '-' || isLetter(text[0])) && i < len(nonStandard); i++ {
		if rest, ok := bytes.CutPrefix(text, []byte(nonStandard[i])); ok && (len(rest) == 0 || !isLetter(rest[0])) {
			return nonStandard[i]
		}
	}
	return ""
}

// replacement returns what replaces such a word after this text. It is no measurement,
// except as the rate of a load, where it means all requests at once.
func replacement(before []byte, word string) string {
	if word[0] == 'I' && bytes.HasSuffix(bytes.TrimRight(before, " :"), []byte(`"request_rate"`)) {
		return `"inf"`
	}
	return `"\u0000` + word + `"`
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// jsonPart returns where a log message starts in a line of an array, or the
// line's length, and the depth there.
func jsonPart(line []byte, depth int) (end, after int) {
	for i := range unquoted(line) {
		switch c := line[i]; {
		case depth == 0:
		case depth == 1 && isLog(line[i:]):
			return i, depth
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return len(line), depth
}

// isLog reports whether what stands between two rows can start no row.
func isLog(rest []byte) bool {
	switch c := rest[0]; {
	case c <= ' ' || c == ',' || c == '{' || c == '}' || c == ']':
		return false
	case c == '[': // A time or a level in brackets.
		return len(rest) > 1 && (isLetter(rest[1]) || rest[1]-'0' < 10)
	}
	return true
}
