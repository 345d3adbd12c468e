package text

import (
	"bytes"
	"slices"
	"strings"
)

// A Scanner reads decoded text line by line, whatever a line's length. A copy of
// a Scanner looks ahead without moving the original.
type Scanner struct {
	// Line is the current line, and Number its number from 1. What a progress
	// bar wrote before a carriage return is a line of its own with the same number.
	Line   string
	Number int
	// Unended marks a last line that has no line end.
	Unended bool

	// rest follows the current line's newline. Redrawn follows its carriage return, if it had one.
	rest, redrawn   []byte
	returned, ended bool
}

// NewScanner returns a scanner that stands before the first line.
func NewScanner(text []byte) Scanner { return Scanner{rest: text} }

// Scan moves to the next line, and reports whether there is one.
func (s *Scanner) Scan() bool {
	line := s.redrawn
	if !s.returned {
		if len(s.rest) == 0 {
			return false
		}
		line, s.rest, s.ended = bytes.Cut(s.rest, []byte("\n"))
		s.Number++
	}
	line, s.redrawn, s.returned = bytes.Cut(line, []byte("\r"))
	s.Line, s.Unended = string(line), !s.ended && !s.returned
	return true
}

// HasAny reports whether a text has one of some parts, as they are spelled.
func HasAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Contains reports whether a text has a word in any letter case. The word is
// lower-case ASCII, and starts with a letter.
func Contains[T string | []byte](text T, word string) bool {
	for i := 0; i+len(word) <= len(text); i++ {
		if text[i]|0x20 != word[0] {
			continue
		}
		n := 1
		for n < len(word) && (text[i+n] == word[n] || text[i+n]+'a'-'A' == word[n]) {
			n++
		}
		if n == len(word) {
			return true
		}
	}
	return false
}
