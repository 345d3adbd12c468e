package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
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

// parser turns JSON text into nodes.
type parser struct {
	dec  jsontext.Decoder
	text []byte
	// mended marks a text that comes from mend.
	mended bool
	// base is where the decoder's input starts in text.
	base int
	// line is the line that ends at the offset lineEnd.
	line, lineEnd int
	// values counts the nodes, and listed the numbers that were read into lists.
	values, listed int
	// kids, list and unescaped collect what is then copied at its final size.
	kids      []*Node
	list      numberList
	unescaped []byte
	arena     arena
	// keys holds recent keys by a hash, since rows repeat theirs.
	keys [512]string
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

func (p *parser) offset() int { return p.base + int(p.dec.InputOffset()) }

func (p *parser) lineHere() int { return p.lineAt(p.offset() - 1) }

// document parses the value in text[start:end]. Where that ends early, it
// returns what was whole along with the error.
func (p *parser) document(start, end int) (*Node, *Error) {
	p.base = start
	p.dec.Reset(bytes.NewBuffer(p.text[start:end:end]))
	n, err := p.value(Absent, 0)
	if err == nil {
		return n, nil
	}
	return n, p.explain(err)
}

func (p *parser) count(nodes int) error {
	if p.values += nodes; p.values > limits.Values {
		return p.limitError("the file holds more than the limit of " + plain.Count(limits.Values, "value"))
	}
	return nil
}

func (p *parser) newNode(kind Kind) (*Node, error) {
	if err := p.count(1); err != nil {
		return nil, err
	}
	n := p.arena.node()
	n.kind, n.line = kind, int32(p.lineHere())
	return n, nil
}

func (p *parser) limitError(cause string) *Error {
	return &Error{Line: p.lineHere(), Cause: cause, Limit: true}
}

// value parses a value whose parent is of the kind in.
func (p *parser) value(in Kind, depth int) (*Node, error) {
	kind := p.dec.PeekKind()
	if kind == '{' || kind == '[' {
		return p.container(kind, in, depth)
	}
	raw, err := p.dec.ReadValue()
	if err != nil {
		return nil, err
	}
	n, err := p.newNode(Null)
	if err != nil {
		return nil, err
	}
	switch kind {
	case 't':
		n.kind, n.number = Bool, 1
	case 'f':
		n.kind = Bool
	case '"':
		n.kind = String
		n.text, err = p.unquote(raw)
		if word, marked := strings.CutPrefix(n.text, "\x00"); marked && p.mended && slices.Contains(nonStandard, word) {
			n.kind, n.text = Null, word
		}
	case '0':
		n.kind = Number
		n.number, err = p.number(raw, nil)
	}
	return n, err
}

func (p *parser) number(raw []byte, err error) (float64, error) {
	if err != nil {
		return 0, err
	}
	v, err := strconv.ParseFloat(string(raw), 64)
	if err != nil {
		return 0, &Error{Line: p.lineHere(), Pointer: string(p.dec.StackPointer()),
			Cause: "the number " + plain.Shorten(string(raw), 30) + " is out of range"}
	}
	return v, nil
}

// numbers reads the numbers that an array starts with. They stay a list if it holds nothing else.
func (p *parser) numbers(n *Node) (err error) {
	for err == nil && p.dec.PeekKind() == '0' {
		var v float64
		if v, err = p.number(p.dec.ReadValue()); err == nil {
			p.list.add(v, p.lineHere())
		}
		if p.listed++; p.listed > limits.ListedNumbers {
			err = p.limitError("the file's lists within lists hold more than the limit of " + plain.Count(limits.ListedNumbers, "number"))
		}
	}
	if len(p.list.values) == 0 {
		return err
	}
	if n.numbers = p.list.take(); err != nil || p.dec.PeekKind() == ']' {
		return err
	}
	if err = p.count(len(n.numbers.values)); err == nil {
		n.expand()
	}
	return err
}

func (p *parser) container(open jsontext.Kind, in Kind, depth int) (*Node, error) {
	if _, err := p.dec.ReadToken(); err != nil {
		return nil, err
	}
	if depth >= limits.Nesting {
		return nil, p.limitError(fmt.Sprintf("values are nested deeper than the limit of %d", limits.Nesting))
	}
	kind, closer := Array, jsontext.Kind(']')
	if open == '{' {
		kind, closer = Object, '}'
	}
	n, err := p.newNode(kind)
	if err != nil {
		return nil, err
	}
	if kind == Array && in == Array {
		err = p.numbers(n)
	}
	first := len(p.kids)
	for err == nil && p.dec.PeekKind() != closer {
		var kid *Node
		if kid, err = p.member(kind, depth); err == nil || kid.Cut() {
			kid.parent, kid.index = n, int32(len(n.kids)+len(p.kids)-first)
			p.kids = append(p.kids, kid)
		}
	}
	if n.kids == nil {
		n.kids = p.arena.list(len(p.kids) - first)
	}
	n.kids, p.kids = append(n.kids, p.kids[first:]...), p.kids[:first]
	if err == nil {
		_, err = p.dec.ReadToken()
	}
	n.cut = err != nil
	return n, err
}

func (p *parser) member(of Kind, depth int) (*Node, error) {
	var key string
	if of == Object {
		raw, err := p.dec.ReadValue()
		if err != nil {
			return nil, err
		}
		recent := &p.keys[xxhash.Sum64(raw)%uint64(len(p.keys))]
		if key = *recent; key != string(raw[1:len(raw)-1]) || strings.IndexByte(key, '\\') >= 0 {
			if key, err = p.unquote(raw); err != nil {
				return nil, err
			}
			*recent = key
		}
	}
	kid, err := p.value(of, depth+1)
	if kid != nil {
		kid.key = key
	}
	return kid, err
}

// unquote returns a copy, so that a string does not keep its file in memory.
func (p *parser) unquote(raw []byte) (string, error) {
	if len(raw)-2 > limits.StringBytes {
		return "", p.limitError(fmt.Sprintf("a string is longer than the limit of %d MiB", limits.StringBytes>>20))
	}
	inner := raw[1 : len(raw)-1]
	if bytes.IndexByte(inner, '\\') < 0 {
		return string(inner), nil
	}
	var err error
	p.unescaped, err = jsontext.AppendUnquote(p.unescaped[:0], raw)
	return string(p.unescaped), err
}

func (p *parser) explain(err error) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	e := &Error{Line: p.lineHere(), Cause: err.Error()}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		e.Line, e.Pointer = p.lineAt(p.base+int(syntax.ByteOffset)), string(syntax.JSONPointer)
		e.Cause = "not valid JSON: " + strings.TrimPrefix(syntax.Err.Error(), "jsontext: ")
		if errors.Is(err, jsontext.ErrDuplicateName) {
			e.Cause = fmt.Sprintf("duplicate key %q in one object, so its value is ambiguous", plain.Shorten(syntax.JSONPointer.LastToken(), 60))
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		e.Cut, e.Cause = true, "the JSON is cut off before its end"
	}
	return e
}

// PointerAt returns the pointer of the value that holds an offset, or "" if the
// text up to there is not JSON.
func PointerAt(text []byte, offset int) string {
	dec := jsontext.NewDecoder(bytes.NewReader(text))
	for int(dec.InputOffset()) <= offset {
		if _, err := dec.ReadToken(); err != nil {
			return ""
		}
	}
	return string(dec.StackPointer())
}
