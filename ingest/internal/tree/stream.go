package tree

import (
	"bytes"
	"regexp"
)

// maxErrors ends the search through a text that is broken throughout.
const maxErrors = 50

// A Stream is the JSON in a text: one document, JSON lines, or documents
// between log lines.
type Stream struct {
	// Docs holds the top-level arrays and objects. If there are several, their
	// pointers count them as an array. A line that does not parse stands there
	// as a null, so that the rows after it keep their numbers.
	Docs   []*Node
	Errors []*Error
}

// Root returns the only document, or nil.
func (s *Stream) Root() *Node {
	if len(s.Docs) == 1 {
		return s.Docs[0]
	}
	return nil
}

// Rows returns the documents, with the elements of each array in its place.
func (s *Stream) Rows() []*Node {
	var rows []*Node
	for _, doc := range s.Docs {
		if doc.Kind() == Array {
			rows = append(rows, doc.Items()...)
		} else {
			rows = append(rows, doc)
		}
	}
	return rows
}

// opening tells JSON from a log line such as "[12:00] start" or "{name}".
var opening = regexp.MustCompile(`^(\{\s*("|\}|$)|\{[ \t]*\n|\[\s*(\{|\[\s*[\[{"\d]|\]\s*$|$))`)

// ParseJSON finds the JSON in a text. Python's bare NaN reads as null, and its
// Infinity as the string "inf".
func ParseJSON(text []byte) *Stream {
	s := parseStream(text)
	if len(s.Errors) > 0 && !s.Errors[0].Limit {
		if standard, changed := standardise(text); changed {
			return parseStream(standard)
		}
	}
	return s
}

func parseStream(text []byte) *Stream {
	p := newParser(text)
	defer p.release()
	s, all := new(Stream), NewArray(1)
	for at := 0; at < len(text) && len(s.Errors) < maxErrors; {
		at = len(text) - len(bytes.TrimLeft(text[at:], " \t\r\n"))
		if at == len(text) {
			break
		}
		if c := text[at]; (c != '{' && c != '[') || !opening.Match(text[at:min(at+4096, len(text))]) {
			at = endOfLine(text, at)
			continue
		}
		var doc *Node
		doc, at = s.next(p, at)
		s.Docs = append(s.Docs, doc)
	}
	if len(s.Docs) > 1 {
		for _, doc := range s.Docs {
			all.Append(doc)
		}
	}
	return s
}

// next parses the document at an offset, and returns where to go on.
func (s *Stream) next(p *parser, at int) (*Node, int) {
	text := p.text
	line := p.lineAt(at)
	lineEnd := p.lineEnd
	doc, err := p.document(at, len(text))
	if err == nil {
		end := p.offset()
		if rest := bytes.TrimSpace(text[end:min(end+64, len(text))]); len(rest) > 0 && bytes.IndexByte([]byte("}],:"), rest[0]) >= 0 {
			s.Errors = append(s.Errors, &Error{Line: p.lineAt(end), Cause: "not valid JSON: " + string(rest[:1]) + " follows the end of the value"})
			return doc, len(text)
		}
		return doc, end
	}
	// In JSON lines, a broken line costs that line alone.
	if !err.Limit && text[at] == '{' && bytes.HasPrefix(bytes.TrimLeft(text[lineEnd:], "\n"), []byte("{")) {
		p.line, p.lineEnd = line, lineEnd
		if _, own := p.document(at, lineEnd); own != nil {
			err = own
		}
		err.Line = line
		s.Errors = append(s.Errors, err)
		return NewNull(line), lineEnd
	}
	s.Errors = append(s.Errors, err)
	if !err.Cut || doc == nil {
		doc = NewNull(line)
	}
	return doc, len(text)
}

func endOfLine(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

var nonStandard = [][2][]byte{
	{[]byte("NaN"), []byte("null")},
	{[]byte("Infinity"), []byte(`"inf"`)},
	{[]byte("-Infinity"), []byte(`"-inf"`)},
}

// standardise rewrites NaN and Infinity outside strings. Lines keep their numbers.
func standardise(text []byte) (out []byte, changed bool) {
	if !bytes.Contains(text, nonStandard[0][0]) && !bytes.Contains(text, nonStandard[1][0]) {
		return text, false
	}
	out = make([]byte, 0, len(text)+64)
	quoted := false
scan:
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n':
			quoted = false
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\' && i+1 < len(text):
			out = append(out, c)
			i++
		case !quoted && (c == 'N' || c == 'I' || c == '-'):
			for _, word := range nonStandard {
				if bytes.HasPrefix(text[i:], word[0]) {
					out, changed = append(out, word[1]...), true
					i += len(word[0]) - 1
					continue scan
				}
			}
		}
		out = append(out, text[i])
	}
	return out, changed
}
