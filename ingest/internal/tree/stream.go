package tree

import (
	"bytes"
	"iter"
	"regexp"
	"slices"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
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
	// Prose is set if the text has lines outside JSON, or JSON that is broken.
	Prose bool

	blocks []*block
}

// Root returns the only document, or nil.
func (s *Stream) Root() *Node {
	if len(s.Docs) == 1 {
		return s.Docs[0]
	}
	return nil
}

// Exceeded returns the error for a limit that the text has passed, or nil.
func (s *Stream) Exceeded() *Error {
	if n := len(s.Errors); n > 0 && s.Errors[n-1].Limit {
		return s.Errors[n-1]
	}
	return nil
}

// All yields the documents, with top-level arrays flattened.
func (s *Stream) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for i, doc := range s.Docs {
			rows := s.Docs[i : i+1]
			if doc.Kind() == Array {
				rows = doc.Items()
			}
			for _, row := range rows {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// Rows returns what All yields.
func (s *Stream) Rows() []*Node { return slices.Collect(s.All()) }

// opening tells JSON from a log line such as "[12:00] start" or "{name}".
var opening = regexp.MustCompile(`^(\{\s*("|\}|$)|\{[ \t]*\n|\[\s*(\{|\[\s*[\[{"\d]|\]\s*$|$))`)

// ParseJSON finds the JSON in a text. A bare NaN or Infinity reads as null.
// Log lines between an array's rows are passed over.
func ParseJSON(text []byte) *Stream {
	s := parseStream(text, false)
	if len(s.Errors) > 0 && s.Exceeded() == nil {
		if mended, changed, logged := mend(text); changed {
			s = parseStream(mended, true)
			s.Prose = s.Prose || logged
		}
	}
	s.Prose = s.Prose || len(s.Errors) > 0
	return s
}

func parseStream(text []byte, mended bool) *Stream {
	s, p := new(Stream), &parser{text: text, mended: mended, lineEnd: -1, arena: arena{small: len(text) < smallText}}
	for at, prose := 0, 0; len(s.Errors) < maxErrors; {
		if at = len(text) - len(bytes.TrimLeft(text[at:], " \t\r\n")); at == len(text) {
			break
		}
		if !opensJSON(text[at:]) {
			if prose++; prose > limits.ProseLines {
				s.Errors = append(s.Errors, &Error{Line: p.lineAt(at), Limit: true,
					Cause: "the file holds more than the limit of " + plain.Count(limits.ProseLines, "line") + " outside JSON"})
				break
			}
			at, s.Prose = endOfLine(text, at), true
			continue
		}
		var doc *Node
		doc, at = s.next(p, at)
		s.Docs = append(s.Docs, doc)
	}
	s.blocks = p.arena.blocks
	if len(s.Docs) > 1 {
		all := NewArray(1)
		for _, doc := range s.Docs {
			all.Append(doc)
		}
	}
	return s
}

func opensJSON(text []byte) bool {
	return bytes.HasPrefix(text, []byte(`{"`)) || bytes.HasPrefix(text, []byte("{}")) ||
		((text[0] == '{' || text[0] == '[') && opening.Match(text[:min(4096, len(text))]))
}

// next parses the document at an offset, and returns where to go on.
func (s *Stream) next(p *parser, at int) (*Node, int) {
	text := p.text
	line := p.lineAt(at)
	lineEnd := p.lineEnd
	doc, err := p.document(at, len(text))
	if err == nil {
		end := p.end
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
	if i := bytes.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i + 1
	}
	return len(text)
}
