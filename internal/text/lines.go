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

	rest     []byte
	sameLine bool
	// toNewline counts the bytes of rest before a newline, while sameLine is set.
	toNewline int
}

// NewScanner returns a scanner that stands before the first line.
func NewScanner(text []byte) Scanner { return Scanner{rest: text} }

// Scan moves to the next line, and reports whether there is one.
func (s *Scanner) Scan() bool {
	if len(s.rest) == 0 {
		return false
	}
	if !s.sameLine {
		s.Number++
		if s.toNewline = bytes.IndexByte(s.rest, '\n'); s.toNewline < 0 {
			s.toNewline = len(s.rest)
		}
	}
	end := bytes.IndexByte(s.rest[:s.toNewline], '\r')
	if end < 0 {
		end = s.toNewline
	}
	s.toNewline -= end + 1
	if s.Unended = end == len(s.rest); s.Unended {
		s.Line, s.rest = string(s.rest), nil
		return true
	}
	s.Line, s.sameLine, s.rest = string(s.rest[:end]), s.rest[end] == '\r', s.rest[end+1:]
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
