package tree

import "github.com/samber/lo"

// NewObject returns an empty object that starts on a line.
func NewObject(line int) *Node { return &Node{kind: Object, line: int32(line)} }

// NewArray returns an empty array that starts on a line.
func NewArray(line int) *Node { return &Node{kind: Array, line: int32(line)} }

// NewNull returns a null on a line.
func NewNull(line int) *Node { return &Node{kind: Null, line: int32(line)} }

// NewString returns a string on a line.
func NewString(s string, line int) *Node { return &Node{kind: String, text: s, line: int32(line)} }

// NewNumber returns a number on a line. It must be finite. Spelling is how the
// file wrote it, and may be empty.
func NewNumber(v float64, spelling string, line int) *Node {
	return &Node{kind: Number, number: v, text: spelling, line: int32(line)}
}

// NewBool returns a boolean on a line.
func NewBool(b bool, line int) *Node {
	n := &Node{kind: Bool, line: int32(line)}
	if b {
		n.number = 1
	}
	return n
}

// Append adds an element to an array, and returns the element.
func (n *Node) Append(kid *Node) *Node { return n.Put("", kid) }

// Put adds a member to an object, and returns the member. The key must be new.
func (n *Node) Put(key string, kid *Node) *Node {
	kid.key, kid.parent, kid.index = key, n, int32(len(n.kids))
	n.kids = append(n.kids, kid)
	return kid
}

// StandIn gives another value the pointer of this one, and returns it. The tree stays as it is.
func (n *Node) StandIn(other *Node) *Node {
	other.key, other.parent, other.index = n.key, n.parent, n.index
	return other
}

// MarkCut records that the input ended inside this array or object.
func (n *Node) MarkCut() { n.cut = true }

// NewNonFinite returns the null that stands for a word such as NaN or inf.
func NewNonFinite(word string, line int) *Node {
	return &Node{kind: Null, text: word, line: int32(line)}
}

// NonFinite returns the word, such as NaN, that a null stands for, or "".
func (n *Node) NonFinite() string {
	if n.Kind() != Null {
		return ""
	}
	return n.text
}

// Discard makes a value absent, and keeps its place.
func (n *Node) Discard() { n.kind = Absent }

// Discarded reports whether Discard was called.
func (n *Node) Discarded() bool { return n != nil && n.kind == Absent }

// Plain returns the node as maps, slices and scalars, for the schema validator.
// Nodes for which omit holds are left out of their parent, and omit
// may be nil.
func (n *Node) Plain(omit func(*Node) bool) any {
	switch n.Kind() {
	case Bool:
		return n.number == 1
	case Number:
		return n.number
	case String:
		return n.text
	case Array:
		if n.numbers != nil {
			return lo.ToAnySlice(n.numbers.values)
		}
		items := make([]any, 0, len(n.kids))
		for _, kid := range n.kids {
			if omit == nil || !omit(kid) {
				items = append(items, kid.Plain(omit))
			}
		}
		return items
	case Object:
		members := make(map[string]any, len(n.kids))
		for _, kid := range n.kids {
			if omit == nil || !omit(kid) {
				members[kid.key] = kid.Plain(omit)
			}
		}
		return members
	}
	return nil
}
