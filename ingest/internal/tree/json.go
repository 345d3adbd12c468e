package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
)

// An Error is a place where input does not parse.
type Error struct {
	Line    int
	Pointer string
	Cause   string
	// Cut is set if the input ended early, and Limit if it passed a limit.
	Cut, Limit bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// parser turns the tokens of a JSON text into nodes.
type parser struct {
	dec  jsontext.Decoder
	text []byte
	// mended marks a text that comes from mend.
	mended bool
	// base is where the decoder's input starts in text, and end where its last token ends.
	base, end int
	// line is the line that ends at the offset lineEnd.
	line, lineEnd int
	// values counts the nodes, and listed the numbers that were read into lists.
	values, listed int
	// kids, list and unescaped collect what is then copied at its final size.
	kids      []*Node
	list      numberList
	unescaped []byte
	arena     arena
	keys      [limits.Nesting]keyTable
}

// lineAt returns the line of an offset. Offsets must not decrease.
func (p *parser) lineAt(offset int) int {
	for p.lineEnd < min(offset, len(p.text)) {
		p.line++
		if i := bytes.IndexByte(p.text[p.lineEnd+1:], '\n'); i >= 0 {
			p.lineEnd += i + 1
		} else {
			p.lineEnd = len(p.text)
		}
	}
	return p.line
}

// document parses the value in text[start:end]. Where that ends early, it
// returns what was whole along with the error.
func (p *parser) document(start, end int) (n *Node, _ *Error) {
	p.base, p.end = start, start
	p.dec.Reset(bytes.NewBuffer(p.text[start:end:end]), jsontext.AllowDuplicateNames(true)) // See keyTable.
	token, err := p.token()
	if err == nil {
		n, err = p.value(token, Absent, 0)
	}
	if err != nil {
		return n, p.explain(err)
	}
	return n, nil
}

// token returns the text of the next token, and moves to its line.
func (p *parser) token() ([]byte, error) {
	if _, err := p.dec.ReadToken(); err != nil {
		return nil, err
	}
	start := p.end
	for p.text[start] <= ' ' || p.text[start] == ',' || p.text[start] == ':' {
		start++
	}
	if p.end = p.base + int(p.dec.InputOffset()); start > p.lineEnd {
		p.lineAt(start)
	}
	return p.text[start:p.end], nil
}

func (p *parser) limitError(cause string) *Error {
	return &Error{Line: p.line, Cause: cause, Limit: true}
}

func (p *parser) tokenError(cause string) *Error {
	return &Error{Line: p.line, Pointer: string(p.dec.StackPointer()), Cause: cause}
}

func (p *parser) tooManyValues() *Error {
	return p.limitError("the file holds more than the limit of " + plain.Count(limits.Values, "value"))
}

// value parses the value that starts with a token, and whose parent is of the kind in.
func (p *parser) value(token []byte, in Kind, depth int) (n *Node, err error) {
	if p.values++; p.values > limits.Values {
		return nil, p.tooManyValues()
	}
	n = p.arena.node()
	*n = Node{kind: Null, line: int32(p.line)}
	switch token[0] {
	case '{':
		n.kind = Object
		err = p.container(n, in, depth)
	case '[':
		n.kind = Array
		err = p.container(n, in, depth)
	case 'n':
	case 't':
		n.kind, n.number = Bool, 1
	case 'f':
		n.kind = Bool
	case '"':
		n.kind = String
		n.text, err = p.unquote(token)
		if word, marked := strings.CutPrefix(n.text, "\x00"); marked && p.mended && slices.Contains(nonStandard, word) {
			n.kind, n.text = Null, word
		}
	default:
		n.kind = Number
		n.number, err = p.number(token)
	}
	return n, err
}

func (p *parser) number(token []byte) (float64, error) {
	v, err := strconv.ParseFloat(string(token), 64)
	if err != nil {
		return 0, p.tokenError("the number " + plain.Shorten(string(token), 30) + " is out of range")
	}
	return v, nil
}

// numbers reads the numbers that an array starts with. They stay a list if it holds nothing else.
func (p *parser) numbers(n *Node) (err error) {
	for err == nil && p.dec.PeekKind() == '0' {
		err = p.listNumber()
	}
	if len(p.list.values) == 0 {
		return err
	}
	if n.numbers = p.list.take(); err != nil || p.dec.PeekKind() == ']' {
		return err
	}
	if p.values += len(n.numbers.values); p.values > limits.Values {
		return p.tooManyValues()
	}
	n.expand()
	return nil
}

func (p *parser) listNumber() error {
	token, err := p.token()
	if err != nil {
		return err
	}
	if p.listed++; p.listed > limits.ListedNumbers {
		return p.limitError("the file's lists within lists hold more than the limit of " + plain.Count(limits.ListedNumbers, "number"))
	}
	v, err := p.number(token)
	if err == nil {
		p.list.add(v, p.line)
	}
	return err
}

// container reads the members of an array or an object, up to its end.
func (p *parser) container(n *Node, in Kind, depth int) (err error) {
	if depth >= limits.Nesting {
		return p.limitError(fmt.Sprintf("values are nested deeper than the limit of %d", limits.Nesting))
	}
	if n.kind == Array && in == Array {
		err = p.numbers(n)
	}
	first := len(p.kids)
	for err == nil {
		var token []byte
		if token, err = p.token(); err != nil || token[0] == '}' || token[0] == ']' {
			break
		}
		var kid *Node
		if kid, err = p.member(token, n, depth); err == nil || kid.Cut() {
			kid.parent, kid.index = n, int32(len(n.kids)+len(p.kids)-first)
			p.kids = append(p.kids, kid)
		}
	}
	if n.kids == nil {
		n.kids = p.arena.list(len(p.kids) - first)
	}
	n.kids, p.kids = append(n.kids, p.kids[first:]...), p.kids[:first]
	n.cut = err != nil
	return err
}

// member parses the element, or the key and its value, that starts with a token.
func (p *parser) member(token []byte, parent *Node, depth int) (*Node, error) {
	if parent.kind == Array {
		return p.value(token, Array, depth+1)
	}
	key, err := p.key(token, parent, &p.keys[depth])
	if err != nil {
		return nil, err
	}
	if token, err = p.token(); err != nil {
		return nil, err
	}
	kid, err := p.value(token, Object, depth+1)
	if kid != nil {
		kid.key = key
	}
	return kid, err
}

// unquote returns a copy, so that a string does not keep its file in memory.
func (p *parser) unquote(token []byte) (string, error) {
	if len(token)-2 > limits.StringBytes {
		return "", p.limitError(fmt.Sprintf("a string is longer than the limit of %d MiB", limits.StringBytes>>20))
	}
	if bytes.IndexByte(token, '\\') < 0 {
		return string(token[1 : len(token)-1]), nil
	}
	var err error
	p.unescaped, err = jsontext.AppendUnquote(p.unescaped[:0], token)
	return string(p.unescaped), err
}

func (p *parser) explain(err error) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	e := &Error{Line: p.line, Cause: err.Error()}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		e.Line, e.Pointer = p.lineAt(p.base+int(syntax.ByteOffset)), string(syntax.JSONPointer)
		e.Cause = "not valid JSON: " + strings.TrimPrefix(syntax.Err.Error(), "jsontext: ")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		e.Cut, e.Cause = true, "the JSON is cut off before its end"
	}
	return e
}
