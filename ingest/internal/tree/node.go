// Package tree holds decoded input as values that remember their place. JSON,
// YAML, table rows and console blocks all become trees, so one validator and
// one way of naming a place serve every format.
//
// All methods accept a nil *Node, which stands for a value that is absent.
package tree

import (
	"math"
	"slices"
	"strconv"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// A Node is one value.
type Node struct {
	kind   Kind
	cut    bool
	line   int32
	index  int32
	key    string
	text   string
	number float64
	kids   []*Node
	parent *Node
	// numbers stands in place of kids until an element is asked for.
	numbers *numberList
}

// absent is what the accessors read in place of a nil node.
var absent Node

func (n *Node) orAbsent() *Node {
	if n == nil {
		return &absent
	}
	return n
}

// Kind returns the node's type.
func (n *Node) Kind() Kind { return n.orAbsent().kind }

// Known reports whether the node is there and is not null.
func (n *Node) Known() bool { return n.Kind() > Null }

// Cut reports whether the input ended inside this array or object.
func (n *Node) Cut() bool { return n.orAbsent().cut }

// Line returns the line that the node starts on, from 1.
func (n *Node) Line() int { return int(n.orAbsent().line) }

// Key returns the node's name in its object.
func (n *Node) Key() string { return n.orAbsent().key }

// Index returns the node's place among its siblings, from 0.
func (n *Node) Index() int { return int(n.orAbsent().index) }

// Parent returns the array or object that holds the node.
func (n *Node) Parent() *Node { return n.orAbsent().parent }

// Items returns the elements of an array or the members of an object, in the
// order of the file.
func (n *Node) Items() []*Node {
	if n = n.orAbsent(); n.numbers != nil {
		n.expand()
	}
	return n.kids
}

// Get follows keys down through objects.
func (n *Node) Get(keys ...string) *Node {
next:
	for _, key := range keys {
		if n.Kind() != Object {
			return nil
		}
		for _, kid := range n.kids {
			if kid.key == key {
				n = kid
				continue next
			}
		}
		return nil
	}
	return n
}

// First returns the first of these members that is known.
func (n *Node) First(keys ...string) *Node {
	for _, key := range keys {
		if kid := n.Get(key); kid.Known() {
			return kid
		}
	}
	return nil
}

// Float returns the value of a number.
func (n *Node) Float() (float64, bool) {
	if n.Kind() != Number {
		return 0, false
	}
	return n.number, true
}

// Num returns the value of a number, and NaN for anything else, so that a
// formula over absent values gives no result.
func (n *Node) Num() float64 {
	if v, ok := n.Float(); ok {
		return v
	}
	return math.NaN()
}

// FloatPtr returns the value of a number, or nil.
func (n *Node) FloatPtr() *float64 {
	if v, ok := n.Float(); ok {
		return new(v)
	}
	return nil
}

// IntPtr returns a number rounded to an integer, or nil.
func (n *Node) IntPtr() *int {
	if math.Abs(n.Num()) < 1<<53 {
		return new(n.Count())
	}
	return nil
}

// Count returns a number as an integer, and 0 for anything else.
func (n *Node) Count() int {
	if math.Abs(n.Num()) < 1<<53 {
		return int(math.Round(n.number))
	}
	return 0
}

// Is reports whether the node is that boolean.
func (n *Node) Is(want bool) bool { return n.Kind() == Bool && (n.number == 1) == want }

// Text returns a string, number or boolean as text, and "" for anything else.
func (n *Node) Text() string {
	switch n.Kind() {
	case String:
		return n.text
	case Bool:
		return strconv.FormatBool(n.number == 1)
	case Number:
		if n.text != "" {
			return n.text
		}
		switch v := math.Abs(n.number); {
		case v != 0 && (v >= 1e15 || v < 1e-6):
			return strconv.FormatFloat(n.number, 'g', -1, 64)
		case v == math.Trunc(v):
			return strconv.FormatInt(int64(n.number), 10)
		}
		return strconv.FormatFloat(n.number, 'f', -1, 64)
	}
	return ""
}

// Texts returns the non-empty texts of an array's elements, or of one scalar.
func (n *Node) Texts() []string {
	if s := n.Text(); s != "" {
		return []string{s}
	}
	var texts []string
	for _, kid := range n.Items() {
		if s := kid.Text(); s != "" {
			texts = append(texts, s)
		}
	}
	return texts
}

// Floats returns the numbers among an array's elements. The caller must not change them.
func (n *Node) Floats() []float64 {
	if n != nil && n.numbers != nil {
		return slices.Clip(n.numbers.values)
	}
	var values []float64
	for _, kid := range n.Items() {
		if v, ok := kid.Float(); ok {
			values = append(values, v)
		}
	}
	return values
}
